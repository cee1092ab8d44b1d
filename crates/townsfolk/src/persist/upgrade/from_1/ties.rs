//! Steps for ties and groups.

use super::Steps;

pub(super) fn steps(_steps: &mut Steps) {}
