//! Steps for the definitions: the catalog, the rules, and the pattern for growth.

use super::Steps;

pub(super) fn steps(_steps: &mut Steps) {}
