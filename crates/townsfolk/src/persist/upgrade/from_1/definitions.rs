//! Steps for the definitions: the catalog, the rules, and the pattern for growth.

use townsfolk_core::Calendar;

use super::{SavedValue, Steps};

pub(super) fn steps(steps: &mut Steps) {
    let Calendar { week, seasons } = Calendar::default();
    let season = |(key, days): (String, u16)| SavedValue::from(vec![key.into(), days.into()]);
    let calendar = SavedValue::of([
        ("week", Vec::from_iter(week.into_iter().map(SavedValue::from)).into()),
        ("seasons", Vec::from_iter(seasons.into_iter().map(season)).into()),
    ]);
    steps.add_field("Catalog", "calendar", calendar);
    steps.add_field("Catalog", "vars", SavedValue::EMPTY);

    steps.add_field("DeedDef", "parameters", SavedValue::EMPTY);
    steps.add_field("DeedDef", "is_scripted", false);
    steps.add_field("DeedDef", "follows", false);

    let every_day =
        [("weekdays", u32::MAX.into()), ("seasons", u32::MAX.into()), ("only", SavedValue::NONE)];
    steps.add_field("mind/Slot", "days", SavedValue::of(every_day));
    for field in ["parameters", "scripts", "constants", "texts", "personal_routines"] {
        steps.add_field("mind/Rules", field, SavedValue::EMPTY);
    }
    steps.add_field("Founding", "levels", SavedValue::EMPTY);
}
