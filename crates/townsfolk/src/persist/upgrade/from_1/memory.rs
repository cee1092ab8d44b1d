//! Steps for a character's memory graph.

use super::{SavedValue, Steps};

pub(super) fn steps(steps: &mut Steps) {
    // A filter that lets every key through is right for any page.
    steps.add_field("ShelfRecord", "filter", vec![SavedValue::from(u64::MAX); 4]);
    steps.rename_field("MemoryRecord", "drafts", "recent_nodes");
    steps.rename_field("Clock", "spells", "spans");
    steps.rename_field("Telling", "claims", "told_edges");
}
