use rand::RngExt;
use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, NpcId, Purpose, Rng};

use super::{Archetype, Goal};

/// A day's goals, each proposed at about its time.
///
/// Slots are numbered on from one day to the next, starting with the day before the world began,
/// so that someone is in the middle of a slot at the first midnight.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Routine {
    /// In order of time.
    pub slots: Vec<RoutineSlot>,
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
}

/// A [`Routine`] as one character keeps it.
#[derive(Clone, Copy)]
pub(crate) struct Timetable<'a> {
    routine: &'a Routine,
    seed: u64,
    npc: NpcId,
}

impl<'a> Timetable<'a> {
    pub(crate) fn new(archetype: &'a Archetype, seed: u64, npc: NpcId) -> Self {
        Self { routine: &archetype.routine, seed, npc }
    }

    pub(crate) fn slot(self, number: u64) -> Option<&'a RoutineSlot> {
        self.routine.slots.get(number.checked_rem(self.per_day())? as usize)
    }

    /// When slot `number` begins. With no slots at all, never.
    pub(crate) fn start(self, number: u64) -> GameTime {
        let Some(slot) = self.slot(number) else { return GameTime::LIMIT };
        let draw = |purpose, counter| {
            Rng::new(self.seed, self.npc.to_bits(), purpose, counter).random::<f32>()
        };
        let lateness =
            draw(Purpose::Habit, number % self.per_day()) + draw(Purpose::Routine, number);
        let latest =
            GameTime::days(number / self.per_day()) + slot.at + slot.give_or_take.scaled(lateness);
        latest - slot.give_or_take - GameTime::days(1)
    }

    /// The last slot to have begun by `time`.
    pub(crate) fn number_at(self, time: GameTime) -> u64 {
        // A slot of tomorrow's can begin before midnight.
        let beyond = (time.as_days() + 3) * self.per_day();
        (0..beyond).rev().find(|number| self.start(*number) <= time).unwrap_or(0)
    }

    fn per_day(self) -> u64 {
        self.routine.slots.len() as u64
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
        };
        Routine { slots: vec![slot(7), slot(22)] }
    }

    #[test]
    fn times_are_fuzzy_but_within_their_bounds() {
        let routine = routine();
        let mut mornings = BTreeSet::new();
        for (npc, day) in (0..20).flat_map(|npc| (0..20).map(move |day| (npc, day))) {
            let timetable = Timetable { routine: &routine, seed: 1, npc: NpcId::first_in(npc) };
            let start = timetable.start((day + 1) * 2) - GameTime::days(day);
            assert!((GameTime::minutes(390)..=GameTime::minutes(450)).contains(&start), "{start}");
            mornings.insert(start.clock());
        }
        assert!(mornings.len() > 40);
    }

    #[test]
    fn the_first_midnight_falls_in_the_evening_before() {
        let routine = routine();
        let timetable = Timetable { routine: &routine, seed: 1, npc: NpcId::first_in(0) };
        let numbers =
            [0, 12, 23, 24 * 100 + 12].map(|hours| timetable.number_at(GameTime::hours(hours)));
        assert_eq!(numbers, [1, 2, 3, 202]);
    }
}
