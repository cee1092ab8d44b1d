//! Where feelings meet tasks: how a character starts out, and how what they want gets done.

use serde::{Deserialize, Serialize};
use townsfolk_affect::{EmotionId, Heart, Nature, NeedId, Origin, Role, RoleId, Temper, TraitId};
use townsfolk_core::{GameTime, NpcId};
use townsfolk_planner::{Call, Condition, Method, Step, Task, TaskId, Term};

use crate::{Verb, Words};

/// The heart that a character starts life with.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Disposition {
    /// How they feel and choose.
    pub temper: Temper,
    /// The traits in which they are not as usual. A later entry replaces an earlier one.
    pub traits: Vec<(TraitId, f32)>,
    /// Each role with its target, which is themselves if there is none, and its importance.
    pub roles: Vec<(RoleId, Option<NpcId>, f32)>,
    /// Their needs.
    pub needs: Vec<NeedId>,
    /// What they start out feeling.
    pub mood: Vec<(EmotionId, f32)>,
}

/// What a [`Means`](townsfolk_affect::Means) stands for: a task, and when it can be set about.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Conduct {
    /// The task.
    pub call: Call<TaskId, Words>,
    /// What must hold first.
    pub when: Vec<Condition<Words>>,
}

/// Something that is done in one action, with no planning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Instinct {
    /// Get away from a threat.
    Flee,
    /// Keep still.
    Freeze,
    /// Run anywhere.
    Bolt,
    /// Take a step in search of something that is needed.
    Explore,
    /// Take a step towards something that is both wanted and dreaded.
    Approach,
    /// Go no nearer to it.
    Hesitate,
    /// Take a step away from it.
    Avoid,
}

impl Disposition {
    /// The heart of `me`, born `now`.
    pub fn heart(&self, nature: &Nature, me: NpcId, now: GameTime) -> Heart {
        let mut heart = Heart::new(self.temper, &self.needs, now);
        self.traits.iter().for_each(|(id, level)| heart.set_trait_level(nature, *id, *level));
        self.mood.iter().for_each(|(emotion, amount)| heart.stir(nature, now, *emotion, *amount));
        for &(role, target, importance) in &self.roles {
            heart.take_role(Role::new(
                role,
                target.unwrap_or(me).into(),
                importance,
                Origin::Prescribed,
            ));
        }
        heart
    }
}

impl Instinct {
    /// A task for each, in order, to follow content's own. So they are interrupted, reported and
    /// vetoed as any goal is.
    pub fn tasks() -> impl Iterator<Item = Task<Words>> {
        let (go, wait) = (Verb::Go, Verb::Wait);
        let all = [
            ("flee", go),
            ("freeze", wait),
            ("bolt", go),
            ("cast_about", go),
            ("edge_closer", go),
            ("hesitate", wait),
            ("keep_away", go),
        ];
        all.into_iter().map(|(name, word)| {
            let steps = vec![Step::Act(Call { word, args: vec![Term::Variable(0)] })];
            let methods = vec![Method { steps, ..Method::default() }];
            Task {
                name: name.to_owned(),
                ending: townsfolk_planner::Ending::Once,
                methods,
                look_ahead: false,
            }
        })
    }
}
