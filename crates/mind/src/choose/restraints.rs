use serde::{Deserialize, Serialize};
use townsfolk_core::GameTime;
use townsfolk_planner::TaskId;

use super::{Candidate, Motive};
use crate::rules::MindRules;

/// What a character will not take up for a time, whatever it weighs. An entry that has run out is dropped
/// when the next is added.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Restraints {
    /// What they have lately failed at or had their fill of, and until when.
    cooldowns: Vec<(Motive, GameTime)>,
    /// The tasks that the game has forbidden them, each once, and until when.
    vetoes: Vec<(TaskId, GameTime)>,
}

impl Restraints {
    /// Whether `task` is free of any veto.
    pub(crate) fn allows(&self, task: TaskId, now: GameTime) -> bool {
        self.vetoes.iter().all(|(vetoed, until)| *vetoed != task || *until <= now)
    }

    pub(super) fn has_vetoes(&self) -> bool {
        !self.vetoes.is_empty()
    }

    /// Why `candidate` cannot be taken up, if it cannot.
    pub(crate) fn objection(&self, candidate: &Candidate, now: GameTime) -> Option<&'static str> {
        if !self.allows(candidate.goal.task, now) {
            return Some("vetoed");
        }
        if candidate.is_too_weak {
            return Some("not felt strongly enough");
        }
        let is_cooling = self
            .cooldowns
            .iter()
            .any(|(motive, until)| *motive == candidate.motive && now < *until);
        is_cooling.then_some("done or tried lately")
    }

    /// Forbids `task` `until` then, in place of any earlier veto on it.
    pub(super) fn veto(&mut self, task: TaskId, now: GameTime, until: GameTime) {
        self.vetoes.retain(|(vetoed, until)| *vetoed != task && now < *until);
        self.vetoes.push((task, until));
    }

    /// Leaves `motive` alone for a `span`, which may be zero.
    pub(super) fn cool_down(&mut self, motive: Motive, now: GameTime, span: GameTime) {
        self.cooldowns.retain(|(_, until)| now < *until);
        self.cooldowns.extend((span > GameTime::ZERO).then_some((motive, now + span)));
    }

    /// Ends every cooldown, after a patch has renumbered the needs and roles that they name.
    pub(crate) fn end_cooldowns(&mut self) {
        self.cooldowns.clear();
    }

    /// Carries the vetoes on instincts over to `new` rules. Instincts are numbered after content's tasks, so
    /// a patch that adds a task moves them.
    pub(crate) fn renumber_instincts(&mut self, old: &MindRules, new: &MindRules) {
        for (task, _) in &mut self.vetoes {
            if let Some(instinct) = task.0.checked_sub(old.instincts.0) {
                *task = TaskId(new.instincts.0.saturating_add(instinct));
            }
        }
    }
}
