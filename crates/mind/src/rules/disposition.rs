use serde::{Deserialize, Serialize};
use townsfolk_affect::{
    AffectDefs, AffectState, EmotionId, HeldRole, NeedId, Origin, RoleId, Temper, TraitId,
};
use townsfolk_core::{GameTime, NpcId, Subject};

/// The temper, traits, roles, needs and mood that a character starts life with.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Disposition {
    /// How they feel and choose.
    pub temper: Temper,
    /// The traits in which they are not as usual. A later entry replaces an earlier one.
    pub traits: Vec<(TraitId, f32)>,
    /// Each role with its target, which is themselves if there is none, and its importance.
    pub roles: Vec<(RoleId, Option<Subject>, f32)>,
    /// Their needs.
    pub needs: Vec<NeedId>,
    /// What they start out feeling.
    pub mood: Vec<(EmotionId, f32)>,
}

impl Disposition {
    /// The feelings of `me`, who is born `now`.
    pub fn affect_state(&self, defs: &AffectDefs, me: NpcId, now: GameTime) -> AffectState {
        let mut state = AffectState::new(self.temper, &self.needs, now);
        self.traits.iter().for_each(|(id, level)| state.set_trait_level(defs, *id, *level));
        self.mood.iter().for_each(|(emotion, amount)| state.stir(defs, now, *emotion, *amount));
        for &(role, target, importance) in &self.roles {
            state.take_role(HeldRole::new(
                role,
                target.unwrap_or(me.into()),
                importance,
                Origin::Prescribed,
            ));
        }
        state
    }
}
