//! Steps for quests and commitments.

use super::Steps;

pub(super) fn steps(steps: &mut Steps) {
    steps.rename_field("Ledger", "board", "quests");
    steps.rename_field("Ledger", "agenda", "commitments");
    steps.rename_field("Agenda", "books", "schedules");
}
