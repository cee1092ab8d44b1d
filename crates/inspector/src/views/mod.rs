//! What the page shows, as JSON. `page/types.d.ts` has the shape of each view.
//!
//! A view only reads a world, and only the part of it that one settlement needs. The one exception is a person's dealings, which are
//! picked out of all the orders, exchanges and promises that are open.

pub(crate) mod choices;
pub(crate) mod chronicle;
pub(crate) mod family;
pub(crate) mod map;
pub(crate) mod memory;
pub(crate) mod person;
pub(crate) mod rumours;
pub(crate) mod ties;

use serde_json::{Value, json};
use townsfolk::{NpcId, Part, SettlementId, Subject, World};

/// The most people that a map or a rumour shows.
pub(crate) const PEOPLE: usize = 200;

/// The people in `settlement`. In a crowd, they are `chosen` and those who come nearest to them in the order of ids.
pub(crate) fn cast(world: &World, settlement: SettlementId, chosen: NpcId) -> Vec<NpcId> {
    let all = Vec::from_iter(world.everyone_in(settlement));
    let first = all
        .partition_point(|npc| *npc < chosen)
        .saturating_sub(PEOPLE / 2)
        .min(all.len().saturating_sub(PEOPLE));
    all.into_iter()
        .skip(first)
        .take(PEOPLE)
        .filter(|npc| *npc == chosen || !world.is_animal(*npc))
        .collect()
}

/// Where `npc` is, or if they are dead, where they last lived.
pub(crate) fn settlement_of(world: &World, npc: NpcId) -> SettlementId {
    let place = world.npc(npc).ok().map(|who| who.place).or_else(|| world.life(npc).ok()?.home);
    place.map(|place| place.settlement()).unwrap_or_default()
}

/// Someone, living or dead, as the page links to them.
pub(crate) fn named(world: &World, npc: NpcId) -> Value {
    json!({ "id": world.entity_key(npc), "name": world.entity_name(npc).unwrap_or("someone") })
}

/// The number by which the page names a place, a thing or any other subject.
fn bits(subject: impl Into<Subject>) -> u64 {
    subject.into().to_bits()
}

/// When `part` happened, in milliseconds that are negative if that was before the world began.
fn time_of(part: &Part) -> i64 {
    part.time.as_millis().cast_signed() - part.earlier.as_millis().cast_signed()
}
