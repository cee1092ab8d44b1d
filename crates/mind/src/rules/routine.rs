use rand::RngExt;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{Calendar, Days, GameTime, NpcId, Purpose, Rng};

use super::{Goal, Identity, MindRules};

/// A day's goals, each proposed at about its time.
///
/// Slots are numbered on from one day to the next, starting with the day before the world began,
/// so that someone is in the middle of a slot at the first midnight.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Routine {
    /// In order of time. Of slots with the same time, the one for the rarest days is last.
    pub slots: Vec<RoutineSlot>,
}

/// The slots that one person has, laid over those of whatever archetype they have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PersonalRoutine {
    /// The key of the person that content wrote it for. Generated copies of them have it too.
    pub person: String,
    /// The slots.
    pub routine: Routine,
}

/// One part of a [`Routine`]. It lasts until the next begins.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoutineSlot {
    /// The time of day at which it begins.
    pub at: GameTime,
    /// How much earlier or later it may begin. Half of this is a character's habit, and half
    /// changes from day to day.
    pub give_or_take: GameTime,
    /// What to do.
    pub goal: Goal,
    /// What that weighs against needs and roles, if not their temper's `duty`.
    pub weight: Option<f32>,
    /// The days on which it is kept. On other days, the slot before it goes on.
    pub days: Days,
}

/// A [`Routine`] as one character keeps it.
///
/// Every slot has a number on every day, also on a day when it is not kept.
pub(crate) struct Timetable<'a> {
    slots: SmallVec<[&'a RoutineSlot; 16]>,
    calendar: &'a Calendar,
    seed: u64,
    npc: NpcId,
}

impl<'a> Timetable<'a> {
    /// `None` for someone who has no archetype.
    pub(crate) fn new(
        rules: &'a MindRules,
        calendar: &'a Calendar,
        seed: u64,
        who: Identity,
    ) -> Option<Self> {
        let mut slots = SmallVec::from_iter(&rules.archetype(who.archetype)?.routine.slots);
        if let Some(own) =
            who.routine.and_then(|number| rules.personal_routines.get(usize::from(number)))
        {
            slots.extend(&own.routine.slots);
            slots.sort_by_key(|slot: &&RoutineSlot| slot.at);
        }
        Some(Self { slots, calendar, seed, npc: who.id })
    }

    /// Every slot, in order of time, whichever days it is kept on.
    pub(crate) fn slots(&self) -> &[&'a RoutineSlot] {
        &self.slots
    }

    /// Slot `number`, if it is kept on its day. Of those with the same time that could be, only the last is.
    pub(crate) fn slot(&self, number: u64) -> Option<&'a RoutineSlot> {
        let (slot, later) =
            self.slots[number.checked_rem(self.per_day())? as usize..].split_first()?;
        let day = (number / self.per_day()) as i64 - 1;
        let is_today = |slot: &&RoutineSlot| slot.days.include(day, self.calendar);
        let is_replaced = later.iter().take_while(|other| other.at == slot.at).any(is_today);
        (is_today(slot) && !is_replaced).then_some(*slot)
    }

    /// The number of the slot that follows `number`. No slot lasts more than a day, so if none is kept for that
    /// long, this is one that is not kept, and they have only their pastime.
    pub(crate) fn next(&self, number: u64) -> u64 {
        let tomorrow = number.saturating_add(self.per_day().max(1));
        (number.saturating_add(1)..tomorrow)
            .find(|next| self.slot(*next).is_some())
            .unwrap_or(tomorrow)
    }

    /// When slot `number` ends. With no slots at all, never.
    pub(crate) fn end(&self, number: u64) -> GameTime {
        self.start(self.next(number))
    }

    /// The slot that `time` falls in.
    pub(crate) fn number_at(&self, time: GameTime) -> u64 {
        // A slot of tomorrow's can begin before midnight.
        let beyond = (time.as_days() + 3) * self.per_day();
        let begun = (0..beyond).rev().filter(|number| self.start(*number) <= time);
        let mut within_a_day = begun.take(self.slots.len()).peekable();
        let latest = within_a_day.peek().copied().unwrap_or(0);
        within_a_day.find(|number| self.slot(*number).is_some()).unwrap_or(latest)
    }

    fn start(&self, number: u64) -> GameTime {
        let Some(position) = number.checked_rem(self.per_day()) else { return GameTime::LIMIT };
        let slot = self.slots[position as usize];
        let draw = |purpose, counter| {
            Rng::new(self.seed, self.npc.to_bits(), purpose, counter).random::<f32>()
        };
        let lateness = draw(Purpose::Habit, position) + draw(Purpose::Routine, number);
        let latest =
            GameTime::days(number / self.per_day()) + slot.at + slot.give_or_take.scaled(lateness);
        latest - slot.give_or_take - GameTime::days(1)
    }

    fn per_day(&self) -> u64 {
        self.slots.len() as u64
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use townsfolk_planner::TaskId;

    use super::*;

    fn routine() -> Routine {
        let slot = |hour| RoutineSlot {
            at: GameTime::hours(hour),
            give_or_take: GameTime::minutes(30),
            goal: Goal { task: TaskId(0), args: Vec::new() },
            weight: None,
            days: Days::ALL,
        };
        Routine { slots: vec![slot(7), slot(22)] }
    }

    #[test]
    fn times_are_fuzzy_but_within_their_bounds() {
        let (routine, calendar) = (routine(), Calendar::default());
        let mut mornings = BTreeSet::new();
        for (npc, day) in (0..20).flat_map(|npc| (0..20).map(move |day| (npc, day))) {
            let timetable = Timetable {
                slots: routine.slots.iter().collect(),
                calendar: &calendar,
                seed: 1,
                npc: NpcId::first_in(npc),
            };
            let start = timetable.start((day + 1) * 2) - GameTime::days(day);
            assert!((GameTime::minutes(390)..=GameTime::minutes(450)).contains(&start), "{start}");
            mornings.insert(start.clock());
        }
        assert!(mornings.len() > 40);
    }

    #[test]
    fn the_first_midnight_falls_in_the_evening_before() {
        let (routine, calendar) = (routine(), Calendar::default());
        let timetable = Timetable {
            slots: routine.slots.iter().collect(),
            calendar: &calendar,
            seed: 1,
            npc: NpcId::first_in(0),
        };
        let numbers =
            [0, 12, 23, 24 * 100 + 12].map(|hours| timetable.number_at(GameTime::hours(hours)));
        assert_eq!(numbers, [1, 2, 3, 202]);
    }
}
