//! Steps for quests, commitments, variables and orders.

use super::{SavedValue, Steps};

pub(super) fn steps(steps: &mut Steps) {
    steps.rename_field("Ledger", "board", "quests");
    steps.rename_field("Ledger", "agenda", "commitments");
    steps.rename_field("Agenda", "books", "schedules");
    steps.add_field(
        "Ledger",
        "variables",
        SavedValue::of([("levels", SavedValue::EMPTY), ("readers", SavedValue::EMPTY)]),
    );
    steps.add_field(
        "Ledger",
        "orders",
        SavedValue::of([
            ("open", SavedValue::EMPTY),
            ("deadlines", SavedValue::EMPTY),
            ("given", 0.into()),
        ]),
    );
}
