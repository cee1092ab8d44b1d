//! The places of one settlement, and the routes between them.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use townsfolk::{NpcId, Obstacle, PlaceId, SettlementId, World};
use townsfolk_narrate::Narrator;

use super::bits;
use crate::draft::{Draft, Result};

/// The most places that a map has room for.
pub(crate) const PLACES: usize = 120;

/// The places to show. If there are too many, they are those where the `cast` are, live and work.
pub(crate) fn shown(world: &World, settlement: SettlementId, cast: &[NpcId]) -> Vec<PlaceId> {
    let mut places = Vec::from_iter(world.places_in(settlement));
    if places.len() > PLACES {
        let people = cast.iter().filter_map(|npc| world.npc(*npc).ok());
        let haunts = BTreeSet::from_iter(people.flat_map(|who| [who.place, who.home, who.work]));
        places.sort_by_key(|place| !haunts.contains(place));
        places.truncate(PLACES);
    }
    places
}

pub(crate) fn add(draft: &mut Draft, settlement: SettlementId, cast: Vec<NpcId>) {
    draft.then(move |world, draft| {
        draft.json["title"] = world.place(PlaceId::new(settlement, 0))?.settlement_name.into();
        draft.list("places", shown(world, settlement, &cast), |world, id| {
            place(world, id).map(Some)
        });
        Ok(())
    });
}

fn place(world: &World, place: PlaceId) -> Result<Value> {
    let info = world.place(place)?;
    let barred =
        world.obstacles().iter().find(|it| !matches!(it, Obstacle::Cut(..)) && it.place() == place);
    let name = barred.map_or_else(
        || info.name.to_owned(),
        |it| format!("{} ({})", info.name, Narrator::barring(*it, true)),
    );
    let mut exits = Vec::new();
    for exit in world.exits(place)?.filter(|exit| exit.settlement() == place.settlement()) {
        exits.extend(world.travel_time(place, exit)?.map(|time| (bits(exit), time.as_millis())));
    }
    Ok(json!({ "id": bits(place), "name": name, "position": info.position, "exits": exits }))
}
