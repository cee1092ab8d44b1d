//! Steps for exchanges, promises and sightings. Format 1 had none of these.

use super::{SavedValue, Steps};

pub(super) fn steps(steps: &mut Steps) {
    let book = ["open", "promises", "dues"].map(|field| (field, SavedValue::EMPTY));
    steps.add_field(
        "Ledger",
        "exchanges",
        SavedValue::of(book.into_iter().chain([("issued", 0.into())])),
    );
    steps.add_field("mind/Rules", "exchanges", SavedValue::EMPTY);
    let dealings = SavedValue::of([("past", SavedValue::EMPTY), ("promises", SavedValue::EMPTY)]);
    steps.add_field("State", "plan.dealings", dealings);
    steps.add_field("MemoryRecord", "sightings", SavedValue::EMPTY);
}
