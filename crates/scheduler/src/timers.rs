//! The timers of one group of sleepers.

use std::collections::BTreeMap;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

/// At most one timer for each sleeper of a group. A [`TimerQueue`](crate::TimerQueue) serves them.
///
/// Sleepers are numbers, and times are in any unit. A timer that is due simply stays in its urgency's lane
/// until it is served, so a crowd that wakes at once costs nothing to rank.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "TimersRecord")]
pub struct Timers {
    /// In order of sleeper. An entry outlasts its timer, since whoever is served soon sets another.
    #[serde(serialize_with = "serialize_as_map")]
    set: Vec<(u32, Option<Timer>)>,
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
        let position = self.find_or_add(sleeper);
        if let Some(old) = self.take_at(position) {
            timer = Timer {
                urgency: urgency.min(old.urgency),
                ..if old.due <= due { old } else { timer }
            };
        }
        self.put_at(position, timer);
    }

    /// Removes every timer that is due by `now`.
    pub fn remove_due(&mut self, now: u64) {
        for lane in 0..LANES {
            while self.lanes[lane].first_key_value().is_some_and(|((due, _), _)| *due <= now) {
                self.pop(lane);
            }
        }
    }

    /// Removes the first timer of a `lane`, and names its sleeper.
    pub(crate) fn pop(&mut self, lane: usize) -> Option<u32> {
        let (_, sleeper) = self.lanes[lane].pop_first()?;
        if let Ok(position) = self.find(sleeper) {
            self.set[position].1 = None;
        }
        Some(sleeper)
    }

    /// When the first timer of each lane is due.
    pub(crate) fn heads(&self) -> [Option<u64>; LANES] {
        self.lanes.each_ref().map(|lane| lane.first_key_value().map(|((due, _), _)| *due))
    }

    /// Sets the timer of a `sleeper` who has none.
    pub(crate) fn insert(&mut self, sleeper: u32, timer: Timer) {
        let position = self.find_or_add(sleeper);
        self.put_at(position, timer);
    }

    /// Takes the timer of a `sleeper` who stays in the group, and keeps their entry.
    pub(crate) fn take(&mut self, sleeper: u32) -> Option<Timer> {
        self.take_at(self.find(sleeper).ok()?)
    }

    /// Takes the timer of a `sleeper` who leaves the group, and drops their entry.
    pub(crate) fn remove(&mut self, sleeper: u32) -> Option<Timer> {
        let position = self.find(sleeper).ok()?;
        let timer = self.take_at(position);
        self.set.remove(position);
        timer
    }

    /// Frees the room that it keeps, if no sleeper is left.
    pub(crate) fn shrink(&mut self) {
        if self.set.is_empty() {
            *self = Self::default();
        }
    }

    fn find(&self, sleeper: u32) -> Result<usize, usize> {
        self.set.binary_search_by_key(&sleeper, |(sleeper, _)| *sleeper)
    }

    fn find_or_add(&mut self, sleeper: u32) -> usize {
        self.find(sleeper).unwrap_or_else(|position| {
            self.set.insert(position, (sleeper, None));
            position
        })
    }

    fn take_at(&mut self, position: usize) -> Option<Timer> {
        let timer = self.set[position].1.take()?;
        self.lanes[timer.urgency as usize].remove(&(timer.due, timer.ticket));
        Some(timer)
    }

    fn put_at(&mut self, position: usize, timer: Timer) {
        let (sleeper, entry) = &mut self.set[position];
        *entry = Some(timer);
        self.lanes[timer.urgency as usize].insert((timer.due, timer.ticket), *sleeper);
    }
}

/// Writes the map that [`TimersRecord`] reads. An entry without a timer leaves no trace in it.
fn serialize_as_map<S: Serializer>(
    set: &[(u32, Option<Timer>)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let timers = || set.iter().filter_map(|(sleeper, timer)| Some((sleeper, timer.as_ref()?)));
    // A binary format needs the length first.
    let mut map = serializer.serialize_map(Some(timers().count()))?;
    timers().try_for_each(|(sleeper, timer)| map.serialize_entry(sleeper, timer))?;
    map.end()
}

impl From<TimersRecord> for Timers {
    fn from(TimersRecord { set, tickets }: TimersRecord) -> Self {
        let mut timers = Self { tickets, ..Self::default() };
        set.into_iter().for_each(|(sleeper, timer)| timers.insert(sleeper, timer));
        timers
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::Urgency::*;
    use super::*;
    use crate::TimerQueue;

    #[test]
    fn only_the_timers_that_are_set_are_saved_and_as_a_map() {
        let mut timers = Timers::default();
        for (sleeper, due) in [(9, 30), (2, 10), (5, 20), (7, 40)] {
            timers.wake(sleeper, due, Routine);
        }
        assert_eq!(timers.pop(Routine as usize), Some(2));
        timers.take(7);

        let timer = |due, ticket| Timer { due, ticket, urgency: Routine };
        let map = BTreeMap::from([(5u32, timer(20, 2)), (9, timer(30, 0))]);
        let bytes = postcard::to_stdvec(&timers).unwrap();
        assert_eq!(bytes, postcard::to_stdvec(&(map, 4u64)).unwrap());
        let mut loaded: Timers = postcard::from_bytes(&bytes).unwrap();
        assert_eq!([(); 3].map(|()| loaded.pop(Routine as usize)), [Some(5), Some(9), None]);
    }

    #[test]
    fn an_entry_stays_until_its_sleeper_is_cancelled_or_transferred() {
        let mut queue = TimerQueue::default();
        (0..6).for_each(|sleeper| queue.wake(0, sleeper, 1, Routine));
        assert_eq!([(); 3].map(|()| queue.pop(1).unwrap().1), [0, 1, 2]);
        queue.withhold(0, 3);
        [0, 4].into_iter().for_each(|sleeper| queue.cancel(0, sleeper));
        [1, 5].into_iter().for_each(|sleeper| queue.transfer(sleeper, 0, 1));

        let mut entries =
            |group| Vec::from_iter(queue.lend(group).set.iter().map(|it| (it.0, it.1.is_some())));
        assert_eq!(entries(0), [(2, false), (3, false)]);
        assert_eq!(entries(1), [(5, true)]);
    }
}
