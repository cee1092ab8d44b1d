//! Steps for the inputs of a recording.

use super::Steps;

pub(super) fn steps(steps: &mut Steps) {
    steps.rename_variant("Input", "Stride", "Step");
}
