//! Steps for the dead and the dormant.

use super::Steps;

/// The archetype of someone who was spawned as a player.
const NO_ARCHETYPE: u16 = u16::MAX;

pub(super) fn steps(steps: &mut Steps) {
    steps.rename_field("Card", "absence", "dormancy");
    steps.add_field("Grave", "confirmed", true);
    // Format 1 does not say who was a player when they went dormant. Those with no archetype were made as players.
    steps.change("Absence", |absence| {
        let is_player = absence.get("identity.archetype")?.int::<u16>()? == NO_ARCHETYPE;
        absence.put("player", is_player)
    });
}
