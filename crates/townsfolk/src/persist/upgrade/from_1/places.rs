//! Steps for the map, and for stages with their bodies and things.

use super::Steps;

pub(super) fn steps(_steps: &mut Steps) {}
