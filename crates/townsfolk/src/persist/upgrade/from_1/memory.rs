//! Steps for a character's memory graph.

use super::Steps;

pub(super) fn steps(steps: &mut Steps) {
    steps.rename_field("MemoryRecord", "drafts", "recent_nodes");
    steps.rename_field("Clock", "spells", "spans");
    steps.rename_field("Telling", "claims", "told_edges");
}
