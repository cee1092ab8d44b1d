//! The `routine` of an archetype or of one person.

use townsfolk_core::{Days, GameTime};
use townsfolk_mind::{PersonalRoutine, Routine, RoutineSlot};

use crate::compile::calendar;
use crate::compile::calls::CallParser;
use crate::compile::checker::Checker;
use crate::read::sheets::PersonSource;
use crate::schema::SlotToml;

pub(crate) fn routine(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    written: &[SlotToml],
) -> Routine {
    let mut slots: Vec<RoutineSlot> = Vec::new();
    for def in written {
        let Some(slot) = slot(check, calls, def) else { continue };
        // Of two slots at one time, the one for rarer days wins. These are as rare as each other, and can meet.
        let clashes = |other: &RoutineSlot| {
            let (one, other_days) = (slot.days, other.days);
            other.at == slot.at
                && one.rarity() == other_days.rarity()
                && one.only == other_days.only
                && one.weekdays & other_days.weekdays != 0
                && one.seasons & other_days.seasons != 0
        };
        if slots.iter().any(clashes) {
            check.report(&def.at, format!("this routine already has a goal at {}", def.at));
        }
        slots.push(slot);
    }
    slots.sort_by_key(|slot| (slot.at, slot.days.rarity()));
    Routine { slots }
}

/// The routine of each person who has slots of their own. A sheet cannot give any.
pub(crate) fn personal_routines(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
) -> Vec<PersonalRoutine> {
    let mut routines = Vec::new();
    for entry in &calls.keys.people.entries {
        let PersonSource::Table(def) = entry.def else { continue };
        if !def.routine.is_empty() && routines.len() == usize::from(u16::MAX) {
            check.report(
                entry.key,
                format!("at most {} people can have a `routine` of their own", u16::MAX),
            );
        } else if !def.routine.is_empty() {
            routines.push(PersonalRoutine {
                person: entry.key(),
                routine: routine(check, calls, &def.routine),
            });
        }
    }
    routines
}

fn slot(check: &mut Checker<'_>, calls: &CallParser<'_>, def: &SlotToml) -> Option<RoutineSlot> {
    let at = check.accept(&def.at, calendar::time_of_day(def.at.get_ref()));
    let give_or_take = def.give_or_take.as_ref().map_or(Some(GameTime::ZERO), |text| {
        match text.get_ref().parse() {
            Ok(fuzz) if fuzz > GameTime::hours(12) => {
                check.accept(text, Err("`give_or_take` can be at most 12h"))
            }
            other => check.accept(text, other),
        }
    });
    let weight =
        def.weight.as_ref().and_then(|weight| check.number(weight, "`weight`", 0.0..=10.0));
    let only = def.on_day.as_ref().map(|day| {
        if def.days.is_some() || def.seasons.is_some() {
            check.report(day, "a slot that is kept once, `on_day`, has no `days` or `seasons`");
        }
        u32::from(check.count(day, "`on_day`").saturating_sub(1))
    });
    let days =
        Days { only, ..calendar::days(check, &calls.catalog.calendar, &def.days, &def.seasons) };
    let goal = check.accept(&def.goal, calls.goal(def.goal.get_ref()));
    Some(RoutineSlot { at: at?, give_or_take: give_or_take?, goal: goal?, weight, days })
}
