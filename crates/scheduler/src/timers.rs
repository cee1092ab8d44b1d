use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// At most one timer for each sleeper, served most urgent first and starving no one.
///
/// Sleepers are small dense numbers, and times are in any unit. Timers that are due simply stay in
/// their urgency's lane until served, so a crowd that wakes at once costs nothing to rank. Every
/// operation takes logarithmic time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "TimersRecord")]
pub struct Timers {
    set: Vec<Option<Timer>>,
    tickets: u64,
    served: u64,
    /// For each urgency, sleepers by due time and then by ticket.
    #[serde(skip)]
    lanes: [BTreeMap<(u64, u64), u32>; 3],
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

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Timer {
    due: u64,
    /// Orders timers that fall due together: first set, first served.
    ticket: u64,
    urgency: Urgency,
}

/// A timer that is out of the queue for the moment.
#[derive(Debug)]
pub struct Withheld(u32, Timer);

#[derive(Deserialize)]
struct TimersRecord {
    set: Vec<Option<Timer>>,
    tickets: u64,
    served: u64,
}

impl Timers {
    /// One turn in this many goes to whoever has waited longest, whatever their urgency.
    pub const FAIR_TURN: u64 = 4;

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

    /// Removes `sleeper`'s timer, if there is one.
    pub fn cancel(&mut self, sleeper: u32) {
        self.remove(sleeper);
    }

    /// Takes `sleeper`'s timer out of the queue, to be [restored](Self::restore) to its place in it.
    pub fn withhold(&mut self, sleeper: u32) -> Option<Withheld> {
        self.remove(sleeper).map(|timer| Withheld(sleeper, timer))
    }

    /// Puts a timer back. One that has been set meanwhile only lends it urgency.
    pub fn restore(&mut self, Withheld(sleeper, timer): Withheld) {
        let urgency =
            self.remove(sleeper).map_or(timer.urgency, |new| new.urgency.min(timer.urgency));
        self.insert(sleeper, Timer { urgency, ..timer });
    }

    /// Removes the next timer to serve among those due by `now`, and names its sleeper.
    pub fn pop(&mut self, now: u64) -> Option<u32> {
        let mut heads = self.heads(now);
        let fair = self.served % Self::FAIR_TURN == Self::FAIR_TURN - 1;
        let (_, lane) = if fair { heads.min() } else { heads.next() }?;
        let (_, sleeper) = self.lanes[lane].pop_first()?;
        self.set[sleeper as usize] = None;
        self.served = self.served.wrapping_add(1);
        Some(sleeper)
    }

    /// The first `most` sleepers of each urgency who are due by `time`. So it has all that the next
    /// `most` pops can give, unless a timer is set in between.
    pub fn due_by(&self, time: u64, most: usize) -> impl Iterator<Item = u32> {
        self.lanes
            .iter()
            .flat_map(move |lane| lane.range(..=(time, u64::MAX)).take(most))
            .map(|(_, sleeper)| *sleeper)
    }

    /// When the longest-waiting timer fell due, if any is due by `now`.
    pub fn waiting_since(&self, now: u64) -> Option<u64> {
        self.heads(now).map(|((due, _), _)| due).min()
    }

    /// The first timer of each lane that has one due, most urgent lane first.
    fn heads(&self, now: u64) -> impl Iterator<Item = ((u64, u64), usize)> + use<> {
        let heads = self.lanes.each_ref().map(|lane| lane.keys().next().copied());
        heads
            .into_iter()
            .zip(0..)
            .filter_map(move |(head, lane)| Some((head.filter(|(due, _)| *due <= now)?, lane)))
    }

    fn insert(&mut self, sleeper: u32, timer: Timer) {
        if self.set.len() <= sleeper as usize {
            self.set.resize(sleeper as usize + 1, None);
        }
        self.set[sleeper as usize] = Some(timer);
        self.lanes[timer.urgency as usize].insert((timer.due, timer.ticket), sleeper);
    }

    fn remove(&mut self, sleeper: u32) -> Option<Timer> {
        let timer = self.set.get_mut(sleeper as usize)?.take()?;
        self.lanes[timer.urgency as usize].remove(&(timer.due, timer.ticket));
        Some(timer)
    }
}

impl From<TimersRecord> for Timers {
    fn from(TimersRecord { set, tickets, served }: TimersRecord) -> Self {
        let mut lanes = <[BTreeMap<_, _>; 3]>::default();
        for (sleeper, timer) in (0..).zip(&set) {
            if let Some(timer) = timer {
                lanes[timer.urgency as usize].insert((timer.due, timer.ticket), sleeper);
            }
        }
        Self { set, tickets, served, lanes }
    }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Urgency::*;
    use super::*;

    #[test]
    fn the_urgent_pass_a_crowd_that_was_due_first() {
        let mut timers = Timers::default();
        (0..1_000).for_each(|sleeper| timers.wake(sleeper, 1, Routine));
        timers.wake(1_000, 9, Prompt);
        timers.wake(1_001, 9, Pressing);
        timers.wake(1_002, 10, Pressing);
        assert_eq!([(); 4].map(|()| timers.pop(9).unwrap()), [1_001, 1_000, 0, 1]);
    }

    #[test]
    fn endless_urgent_work_starves_no_one() {
        let mut timers = Timers::default();
        (1..=10).for_each(|sleeper| timers.wake(sleeper, 0, Routine));
        let mut served = Vec::new();
        for now in 0..10 * Timers::FAIR_TURN {
            timers.wake(0, now, Pressing);
            served.extend(timers.pop(now).filter(|sleeper| *sleeper != 0));
        }
        assert_eq!(served, Vec::from_iter(1..=10));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn timers_agree_with_a_plain_list(ops in prop::collection::vec((0..4u8, 0..8u32, 0..6u64, 0..3usize), 0..80)) {
            let mut timers = Timers::default();
            // In the order set, which is the order of tickets.
            let mut list: Vec<(u32, u64, Urgency)> = Vec::new();
            let mut served = 0;
            for (op, sleeper, time, urgency) in ops {
                let urgency = [Pressing, Prompt, Routine][urgency];
                let old = list.iter().position(|timer| timer.0 == sleeper);
                match (op, old) {
                    (0, _) => {
                        let fair = served % 4 == 3;
                        let due = list.iter().filter(|timer| timer.1 <= time);
                        let next = due.min_by_key(|timer| (if fair { Routine } else { timer.2 }, timer.1)).map(|timer| timer.0);
                        prop_assert_eq!(timers.pop(time), next);
                        list.retain(|timer| Some(timer.0) != next);
                        served += u64::from(next.is_some());
                        continue;
                    }
                    (1, _) => {
                        timers.cancel(sleeper);
                        list.retain(|timer| timer.0 != sleeper);
                        continue;
                    }
                    (_, Some(old)) if list[old].1 <= time => list[old].2 = list[old].2.min(urgency),
                    (_, Some(old)) => {
                        let old = list.remove(old);
                        list.push((sleeper, time, old.2.min(urgency)));
                    }
                    (_, None) => list.push((sleeper, time, urgency)),
                }
                timers.wake(sleeper, time, urgency);
            }
        }
    }
}
