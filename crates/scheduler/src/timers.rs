//! The timers of one group of sleepers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// At most one timer for each sleeper of a group. A [`TimerQueue`](crate::TimerQueue) serves them.
///
/// Sleepers are numbers, and times are in any unit. A timer that is due simply stays in its urgency's lane
/// until it is served, so a crowd that wakes at once costs nothing to rank.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "TimersRecord")]
pub struct Timers {
    set: BTreeMap<u32, Timer>,
    /// How many times a timer has been set.
    tickets: u64,
    /// For each urgency, sleepers by due time and then by ticket.
    #[serde(skip)]
    pub(crate) lanes: [BTreeMap<(u64, u64), u32>; LANES],
}

/// How badly a timer wants serving when there is no room for all that are due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Urgency {
    /// A delay would be seen.
    Pressing,
    /// Another sleeper is waiting on this one.
    Prompt,
    /// No one would notice a delay.
    Routine,
}

/// How many urgencies there are.
pub(crate) const LANES: usize = 3;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Timer {
    pub(crate) due: u64,
    /// Orders timers that fall due together: first set, first served.
    ticket: u64,
    pub(crate) urgency: Urgency,
}

#[derive(Deserialize)]
struct TimersRecord {
    set: BTreeMap<u32, Timer>,
    tickets: u64,
}

impl Timers {
    /// Has `sleeper` woken by `due`. A timer already set keeps the earlier time and the higher
    /// urgency of the two.
    pub fn wake(&mut self, sleeper: u32, due: u64, urgency: Urgency) {
        let mut timer = Timer { due, ticket: self.tickets, urgency };
        self.tickets = self.tickets.wrapping_add(1);
        if let Some(old) = self.remove(sleeper) {
            timer = Timer {
                urgency: urgency.min(old.urgency),
                ..if old.due <= due { old } else { timer }
            };
        }
        self.insert(sleeper, timer);
    }

    /// Removes the first timer of a `lane`, and names its sleeper.
    pub(crate) fn pop(&mut self, lane: usize) -> Option<u32> {
        let (_, sleeper) = self.lanes[lane].pop_first()?;
        self.set.remove(&sleeper);
        Some(sleeper)
    }

    /// When the first timer of each lane is due.
    pub(crate) fn heads(&self) -> [Option<u64>; LANES] {
        self.lanes.each_ref().map(|lane| lane.first_key_value().map(|((due, _), _)| *due))
    }

    /// Sets the timer of a `sleeper` who has none.
    pub(crate) fn insert(&mut self, sleeper: u32, timer: Timer) {
        self.set.insert(sleeper, timer);
        self.lanes[timer.urgency as usize].insert((timer.due, timer.ticket), sleeper);
    }

    pub(crate) fn remove(&mut self, sleeper: u32) -> Option<Timer> {
        let timer = self.set.remove(&sleeper)?;
        self.lanes[timer.urgency as usize].remove(&(timer.due, timer.ticket));
        Some(timer)
    }

    /// Frees the room that its maps keep, if no timer is left.
    pub(crate) fn shrink(&mut self) {
        if self.set.is_empty() {
            *self = Self { tickets: self.tickets, ..Self::default() };
        }
    }
}

impl From<TimersRecord> for Timers {
    fn from(TimersRecord { set, tickets }: TimersRecord) -> Self {
        let mut timers = Self { tickets, ..Self::default() };
        set.into_iter().for_each(|(sleeper, timer)| timers.insert(sleeper, timer));
        timers
    }
}
