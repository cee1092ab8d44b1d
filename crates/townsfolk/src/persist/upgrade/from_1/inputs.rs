//! Steps for the inputs of a recording.

use super::Steps;

pub(super) fn steps(_steps: &mut Steps) {}
