//! Steps for a character's mind: feelings, inbox and plan.

use super::Steps;

pub(super) fn steps(_steps: &mut Steps) {}
