//! Forbidding a character a task, and seeing why they do what they do.

use townsfolk_core::{Failure, GameTime, NpcId, Outcome, Subject};
use townsfolk_mind::{Explanation, WhyNot};

use crate::{GoalError, Stale, World};

impl World {
    /// Forbids `npc` the `task` for a time, as a goal or as a step towards one, as a drama manager would, so that they choose the next
    /// best. A time of 0 lifts the veto. It does not bind [`interrupt`](Self::interrupt).
    ///
    /// True if they were at it. Their action is then cut short, and has no effect.
    pub fn veto(&mut self, npc: NpcId, task: &str, lasts: GameTime) -> Result<bool, GoalError> {
        recorded!(self.veto(npc, task, lasts));
        let (task, now) = (
            self.defs
                .rules()
                .find_task(task)
                .ok_or_else(|| GoalError::UnknownTask(task.to_owned()))?,
            self.now,
        );
        let was_at_it = self.with_thinker(npc, |mind| mind.veto(task, now + lasts))?;
        if was_at_it {
            self.body_mut(npc)?.conclude(Outcome::Failed(Failure::Blocked), now);
        }
        Ok(was_at_it)
    }

    /// Why `npc` is doing what they do: what they have weighed, their plan, and the beliefs and feelings
    /// behind both, each with its source. It is worked out now, and costs nothing until asked for.
    pub fn explain(&self, npc: NpcId) -> Result<Explanation, Stale> {
        let (view, action) = (self.view(npc)?, self.body(npc)?.doing().map(|doing| doing.action));
        let circle = self.circle(npc)?;
        let mut why = self.mind(npc)?.explain(circle, &self.situation(npc, &view)?, action);
        why.suspects
            .iter_mut()
            .try_for_each(|(event, suspects)| self.trace_names(npc, *event, suspects))?;
        Ok(why)
    }

    /// Why `npc` is not at the goal, the method, the deed or the exchange that has this `name`: each condition or weight
    /// that rules it out just now. If it is a step of another task, the reasons for not being at that follow.
    ///
    /// For why someone would refuse an exchange that is put to them, see [`would_accept`](Self::would_accept).
    pub fn why_not(&self, npc: NpcId, name: &str) -> Result<Vec<WhyNot>, GoalError> {
        let (view, key) = (self.view(npc)?, |subject| self.subject_key(subject));
        let (circle, at) = (self.circle(npc)?, self.situation(npc, &view)?);
        let found = self.mind(npc)?.why_not(circle, &at, name, self.society.kinds(), &key);
        found.ok_or_else(|| GoalError::UnknownTask(name.to_owned()))
    }

    /// The methods that `npc` has tried and the conditions that failed, since they were first
    /// [watched](Self::watch): the latest 256, oldest first, indented by depth. It is for people to
    /// read, and its wording may change.
    pub fn explain_plan(&self, npc: NpcId) -> Result<Vec<String>, Stale> {
        let name = |subject| self.subject_key(subject);
        Ok(self.mind(npc)?.plan_notes(
            self.defs.rules(),
            self.defs.catalog(),
            self.society.kinds(),
            &name,
        ))
    }

    fn subject_key(&self, subject: Subject) -> Option<&str> {
        let place = subject.place().and_then(|place| Some(self.place(place).ok()?.key));
        let group = || Some(self.society.group_names(subject.group()?)?.0);
        place.or_else(group).or_else(|| Some(self.npcs.names(subject.npc()?)?.0))
    }
}
