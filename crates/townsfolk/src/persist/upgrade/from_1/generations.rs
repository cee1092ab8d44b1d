//! Steps for the history level, the life cycle and the chronicle. Format 1 had none of these.

use super::{SavedValue, Steps};

pub(super) fn steps(steps: &mut Steps) {
    let empty = |field| (field, SavedValue::EMPTY);
    let history = [("chats", 6.0f32.into()), empty("left_out"), empty("habits")];
    steps.add_field("mind/Rules", "history", SavedValue::of(history));
    steps.add_field("mind/Rules", "life", SavedValue::NONE);
    let chronicle = [("least", 0.0f32.into()), ("most", 1_000.into()), empty("patterns")];
    steps.add_field("mind/Rules", "chronicle", SavedValue::of(chronicle));
    let variety = [
        ("sizes", 0.0f32.into()),
        empty("lodgers"),
        empty("place_names"),
        ("keeps_quarrels", 1.0f32.into()),
        ("new_quarrels", 0.into()),
    ];
    steps.add_field("Growth", "variety", SavedValue::of(variety));
    steps.add_field("PersonPlan", "age", SavedValue::NONE);
    steps.add_field("PersonPlan", "essential", false);
    steps.add_field("Charter", "is_public", false);
    steps.add_field("Body", "in_history", false);
    steps.add_field("State", "stride", SavedValue::NONE);
    steps.add_field("Ledger", "stride", 3);
    steps.add_field("Ledger", "lives", SavedValue::of(["lives", "parishes", "due"].map(empty)));
}

/// The chronicle of a settlement, which starts empty.
pub(super) fn chronicle() -> SavedValue {
    SavedValue::of(["entries", "begun", "stories"].map(|field| (field, SavedValue::EMPTY)))
}
