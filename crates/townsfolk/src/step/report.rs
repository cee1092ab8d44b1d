//! What a step did.

use std::ops::AddAssign;

use townsfolk_core::GameTime;

/// What a step did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepReport {
    /// The work done, which is never more than the budget.
    pub units: u64,
    /// How many characters thought.
    pub thoughts: u64,
    /// How many of them chose a new action.
    pub decisions: u64,
    /// If the budget left anyone waiting, how long ago the first of them fell due.
    pub backlog: Option<GameTime>,
    /// How many thoughts were put off for want of a page: because its read failed, or by [`World::set_deferring`](crate::World::set_deferring).
    pub deferred: u64,
    /// How many things that were said or seen did not get through, because someone already had hundreds
    /// waiting to be taken in. It takes a crowd that all speak to one character at once.
    pub unheard: u64,
}

impl AddAssign for StepReport {
    /// Adds the work of a later step, whose backlog replaces this one's.
    fn add_assign(&mut self, later: Self) {
        self.units += later.units;
        self.thoughts += later.thoughts;
        self.decisions += later.decisions;
        self.deferred += later.deferred;
        self.unheard += later.unheard;
        self.backlog = later.backlog;
    }
}
