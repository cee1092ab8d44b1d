//! Steps for exchanges, promises, secrets, sightings, traces and causes. Format 1 had none of these.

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
    steps.add_field("MemoryRecord", "causes", SavedValue::EMPTY);
    steps.add_field("State", "feelings.gratitude", SavedValue::EMPTY);
    steps.add_field("Account", "disproves", false);
    steps.add_field("Account", "confided", false);
    steps.add_field("Judgement", "secret_to", SavedValue::NONE);
    steps.add_field("Judgement", "leaves", SavedValue::NONE);
    steps.add_field("Judgement", "is_found_by_victim", false);
    steps.add_field("Thing", "trace", SavedValue::NONE);
    steps.add_field("Percept::Received", "gained", 1);
    // The kinds 1 and 2 are `likes` and `trusts`.
    let step = |kind: u16, step: f32| SavedValue::from(vec![kind.into(), step.into()]);
    steps.add_field("Manners", "betrayal", vec![step(1, -0.4), step(2, -0.5)]);
}
