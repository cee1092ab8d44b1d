//! Serving the timers of many groups as one queue.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::ops::Bound;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::timers::{LANES, Timer};
use crate::{Timers, Urgency};

/// The [`Timers`] of each group, served most urgent first and starving no one.
///
/// A group's timers can be lent to another thread. Only the first timer in each of its lanes is indexed here.
/// Timers of one urgency are served by due time, then by group, and then in the order in which they were set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "TimerQueueRecord")]
pub struct TimerQueue {
    /// A clone shares each until one of the two changes it.
    groups: Vec<Arc<Timers>>,
    /// How many timers have been served.
    served: u64,
    /// For each urgency, the groups that have a timer of it, by when the first is due.
    #[serde(skip)]
    heads: [BTreeSet<(u64, u16)>; LANES],
    /// The times that each group is under in `heads`.
    #[serde(skip)]
    indexed: Vec<[Option<u64>; LANES]>,
}

/// A timer that is out of the queue for the moment.
#[derive(Debug)]
pub struct Withheld(u16, u32, Timer);

#[derive(Deserialize)]
struct TimerQueueRecord {
    groups: Vec<Timers>,
    served: u64,
}

impl TimerQueue {
    /// One turn in this many goes to whoever has waited longest, whatever their urgency.
    pub const FAIR_TURN: u64 = 4;

    /// Does [`Timers::wake`] for a `sleeper` in `group`.
    pub fn wake(&mut self, group: u16, sleeper: u32, due: u64, urgency: Urgency) {
        self.change(group, |timers| timers.wake(sleeper, due, urgency));
    }

    /// Removes `sleeper`'s timer, if there is one.
    pub fn cancel(&mut self, group: u16, sleeper: u32) {
        self.change(group, |timers| {
            timers.remove(sleeper);
            timers.shrink();
        });
    }

    /// Moves `sleeper`'s timer, if there is one, `from` one group `to` another.
    pub fn transfer(&mut self, sleeper: u32, from: u16, to: u16) {
        if let Some(Timer { due, urgency, .. }) = self.change(from, |timers| timers.remove(sleeper))
        {
            self.wake(to, sleeper, due, urgency);
        }
    }

    /// Takes `sleeper`'s timer out of the queue, to be [restored](Self::restore) to its place in it.
    pub fn withhold(&mut self, group: u16, sleeper: u32) -> Option<Withheld> {
        let timer = self.change(group, |timers| timers.take(sleeper))?;
        Some(Withheld(group, sleeper, timer))
    }

    /// Puts a timer back. One that has been set meanwhile only lends it urgency.
    pub fn restore(&mut self, Withheld(group, sleeper, mut timer): Withheld) {
        self.change(group, |timers| {
            timer.urgency =
                timers.take(sleeper).map_or(timer.urgency, |new| new.urgency.min(timer.urgency));
            timers.insert(sleeper, timer);
        });
    }

    /// Removes the next timer to serve among those due by `now`, and names its group and its sleeper.
    pub fn pop(&mut self, now: u64) -> Option<(u16, u32)> {
        let mut due = self.due_heads(now);
        let is_fair_turn = self.served % Self::FAIR_TURN == Self::FAIR_TURN - 1;
        let (_, lane, group) = if is_fair_turn { due.min() } else { due.next() }?;
        self.served = self.served.wrapping_add(1);
        Some((group, self.change(group, |timers| timers.pop(lane))?))
    }

    /// Lists in `due` the group and the sleeper of each timer that is due by `now`, the most urgent first, and leaves the timers
    /// where they are. False if there are over `most`, and then the list is of no use.
    ///
    /// It is far quicker than popping each, and leaves each group to [remove](Timers::remove_due) its own on any thread.
    pub fn list_due(&self, now: u64, most: usize, due: &mut Vec<(u16, u32)>) -> bool {
        due.clear();
        for (lane, heads) in self.heads.iter().enumerate() {
            for &(_, group) in heads.iter().take_while(|(first, _)| *first <= now) {
                let timers = self.groups[usize::from(group)].lanes[lane].iter();
                let sleepers = timers.take_while(|((time, _), _)| *time <= now);
                due.extend(
                    sleepers.map(|(_, sleeper)| (group, *sleeper)).take(most + 1 - due.len()),
                );
                if due.len() > most {
                    return false;
                }
            }
        }
        true
    }

    /// The first `most` sleepers of each urgency who are due by `time`. So it has all that the next
    /// `most` pops can give, unless a timer is set in between.
    pub fn due_by(&self, time: u64, most: usize) -> impl Iterator<Item = u32> {
        (0..LANES).flat_map(move |lane| self.lane_in_order(lane, time).take(most))
    }

    /// When the longest-waiting timer fell due, if any is due by `now`.
    pub fn waiting_since(&self, now: u64) -> Option<u64> {
        self.due_heads(now).map(|(due, ..)| due).min()
    }

    /// Hands out the timers of `group`. The queue must not be used until they are taken back.
    pub fn lend(&mut self, group: u16) -> Timers {
        self.groups
            .get_mut(usize::from(group))
            .map(Arc::make_mut)
            .map(std::mem::take)
            .unwrap_or_default()
    }

    /// Takes back the timers of `group`, however they have changed.
    pub fn take_back(&mut self, group: u16, timers: Timers) {
        self.change(group, |lent| *lent = timers);
    }

    /// The due time, the lane and the group of each lane's first timer, if that is due. The most urgent comes first.
    fn due_heads(&self, now: u64) -> impl Iterator<Item = (u64, usize, u16)> + use<> {
        let heads = self.heads.each_ref().map(|lane| lane.first().copied()).into_iter().enumerate();
        heads.filter_map(move |(lane, head)| {
            head.filter(|(due, _)| *due <= now).map(|(due, group)| (due, lane, group))
        })
    }

    /// The sleepers in `lane` who are due by `time`, as they would be served. It merges the groups, and looks
    /// into one only when its first timer is reached.
    fn lane_in_order(&self, lane: usize, time: u64) -> impl Iterator<Item = u32> {
        let first_after = move |group: u16, after: Bound<(u64, u64)>| {
            let mut rest =
                self.groups[usize::from(group)].lanes[lane].range((after, Bound::Unbounded));
            let (&(due, ticket), &sleeper) = rest.next().filter(|((due, _), _)| *due <= time)?;
            Some(Reverse(((due, group), ticket, sleeper)))
        };
        let mut unopened = self.heads[lane].range(..=(time, u16::MAX)).peekable();
        let mut open = BinaryHeap::<Reverse<((u64, u16), u64, u32)>>::new();
        std::iter::from_fn(move || {
            let is_next =
                |head: &&(u64, u16)| open.peek().is_none_or(|Reverse((top, ..))| *head < top);
            if let Some((_, group)) = unopened.next_if(is_next) {
                open.extend(first_after(*group, Bound::Unbounded));
            }
            let Reverse(((due, group), ticket, sleeper)) = open.pop()?;
            open.extend(first_after(group, Bound::Excluded((due, ticket))));
            Some(sleeper)
        })
    }

    /// Changes the timers of `group`, and then brings the index into step with them.
    fn change<T>(&mut self, group: u16, change: impl FnOnce(&mut Timers) -> T) -> T {
        let position = usize::from(group);
        if self.groups.len() <= position {
            self.groups.resize_with(position + 1, Arc::default);
            self.indexed.resize(position + 1, [None; LANES]);
        }
        let result = change(Arc::make_mut(&mut self.groups[position]));
        let heads = self.groups[position].heads();
        let before = std::mem::replace(&mut self.indexed[position], heads);
        for ((index, was), is) in self.heads.iter_mut().zip(before).zip(heads) {
            if was != is {
                was.map(|due| index.remove(&(due, group)));
                index.extend(is.map(|due| (due, group)));
            }
        }
        result
    }
}

impl From<TimerQueueRecord> for TimerQueue {
    fn from(TimerQueueRecord { groups, served }: TimerQueueRecord) -> Self {
        let mut queue = Self { served, ..Self::default() };
        (0..=u16::MAX).zip(groups).for_each(|(group, timers)| queue.take_back(group, timers));
        queue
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
        let mut timers = TimerQueue::default();
        (0..1_000).for_each(|sleeper| timers.wake(0, sleeper, 1, Routine));
        timers.wake(1, 1_000, 9, Prompt);
        timers.wake(2, 1_001, 9, Pressing);
        timers.wake(0, 1_002, 10, Pressing);
        assert_eq!([(); 4].map(|()| timers.pop(9).unwrap().1), [1_001, 1_000, 0, 1]);
    }

    #[test]
    fn endless_urgent_work_starves_no_one() {
        let mut timers = TimerQueue::default();
        (1..=10).for_each(|sleeper| timers.wake(sleeper as u16, sleeper, 0, Routine));
        let mut served = Vec::new();
        for now in 0..10 * TimerQueue::FAIR_TURN {
            timers.wake(0, 0, now, Pressing);
            served.extend(timers.pop(now).map(|(_, sleeper)| sleeper).filter(|it| *it != 0));
        }
        assert_eq!(served, Vec::from_iter(1..=10));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_queue_agrees_with_a_plain_list(ops in prop::collection::vec((0..4u8, 0..12u32, 0..6u64, 0..3usize), 0..80)) {
            let group_of = |sleeper: u32| (sleeper % 3) as u16;
            let mut timers = TimerQueue::default();
            // In the order set, which is the order of tickets.
            let mut list: Vec<(u32, u64, Urgency)> = Vec::new();
            let mut served = 0;
            for (op, sleeper, time, urgency) in ops {
                let mut due = Vec::from_iter(list.iter().filter(|timer| timer.1 <= time).copied());
                due.sort_by_key(|&(sleeper, due, urgency)| (urgency, due, group_of(sleeper)));
                prop_assert_eq!(Vec::from_iter(timers.due_by(time, 99)), Vec::from_iter(due.iter().map(|timer| timer.0)));

                let (mut listed, mut all) = (Vec::new(), Vec::from_iter(due.iter().map(|timer| (group_of(timer.0), timer.0))));
                prop_assert_eq!(timers.list_due(time, 4, &mut listed), due.len() <= 4);
                if due.len() <= 4 {
                    [&mut listed, &mut all].into_iter().for_each(|list| list.sort_by_key(|(group, _)| *group));
                    prop_assert_eq!(listed, all);
                }
                let urgency = [Pressing, Prompt, Routine][urgency];
                let old = list.iter().position(|timer| timer.0 == sleeper);
                match (op, old) {
                    (0, _) => {
                        let next = if served % 4 == 3 { due.iter().min_by_key(|timer| timer.1) } else { due.first() };
                        let next = next.map(|timer| timer.0);
                        prop_assert_eq!(timers.pop(time), next.map(|sleeper| (group_of(sleeper), sleeper)));
                        list.retain(|timer| Some(timer.0) != next);
                        served += u64::from(next.is_some());
                        continue;
                    }
                    (1, _) => {
                        timers.cancel(group_of(sleeper), sleeper);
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
                if op == 2 {
                    timers.wake(group_of(sleeper), sleeper, time, urgency);
                } else {
                    let mut lent = timers.lend(group_of(sleeper));
                    lent.wake(sleeper, time, urgency);
                    timers.take_back(group_of(sleeper), lent);
                }
            }
        }
    }
}
