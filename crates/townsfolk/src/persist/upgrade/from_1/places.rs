//! Steps for the map, and for stages with their bodies and things.

use super::{SavedValue, Steps};

pub(super) fn steps(steps: &mut Steps) {
    steps.add_field("PlaceDef", "hours", SavedValue::EMPTY);
    steps.add_field("Atlas", "alterations", SavedValue::EMPTY);
    steps.change("Direction", |direction| {
        let closed = direction.take("closed")?.into_items()?.into_iter();
        direction.put("arisen", SavedValue::EMPTY)?;
        direction.put(
            "obstacles",
            Vec::from_iter(closed.map(|place| SavedValue::Variant("Closed", place.into()))),
        )
    });
    steps.add_field("Body", "detours", SavedValue::EMPTY);
    steps.add_field("Body", "followers", SavedValue::EMPTY);
    steps.add_field("Doing", "work", SavedValue::NONE);
    steps.add_field("Doing", "departure", SavedValue::NONE);
    steps.add_field("Thing", "levels", SavedValue::EMPTY);
}
