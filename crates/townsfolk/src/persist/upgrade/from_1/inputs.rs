//! Steps for the inputs of a recording.

use super::{SavedValue, Steps};

pub(super) fn steps(steps: &mut Steps) {
    steps.rename_variant("Input", "Stride", "Step");
    steps.add_field("Stride", "put_off", SavedValue::EMPTY);
}
