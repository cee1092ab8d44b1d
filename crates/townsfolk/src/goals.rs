//! Giving a character something to do, and seeing how they went about it.

use townsfolk_core::{NpcId, Subject};
use townsfolk_mind::Percept;

use crate::{GoalError, Stale, World};

impl World {
    /// Has `npc` break off what they are doing in the next step, do the content's `task`, and then go
    /// back to where they left off. The task takes no parameters.
    ///
    /// It is dropped if it runs an hour past the end of the routine's slot.
    pub fn interrupt(&mut self, npc: NpcId, task: &str) -> Result<(), GoalError> {
        self.character(npc)?;
        let goal = self
            .frozen
            .rules
            .plain_goal(task)
            .ok_or_else(|| GoalError::UnknownTask(task.to_owned()))?;
        // Only cues can overload an inbox.
        let _ = self.deliver(npc, Percept::Order(goal), self.now());
        Ok(())
    }

    /// The methods that `npc` has tried and the conditions that failed, since they were first
    /// [watched](Self::watch): the latest 256, oldest first, indented by depth. It is for people to
    /// read, and its wording may change.
    pub fn explain_plan(&self, npc: NpcId) -> Result<Vec<String>, Stale> {
        let name = |subject| self.subject_key(subject);
        Ok(self.character(npc)?.mind.explanation(
            &self.frozen.rules,
            &self.frozen.catalog,
            self.society.kinds(),
            &name,
        ))
    }

    fn subject_key(&self, subject: Subject) -> Option<&str> {
        let place = subject.place().and_then(|place| Some(self.place(place).ok()?.key));
        place.or_else(|| Some(self.names(subject.npc()?)?.0))
    }
}
