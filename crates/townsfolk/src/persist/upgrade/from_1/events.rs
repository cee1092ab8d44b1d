//! Steps for events, accounts, timers, quests and commitments.

use super::Steps;

pub(super) fn steps(_steps: &mut Steps) {}
