//! Who someone is, where they are, and what they are doing.

use serde_json::{Value, json};
use townsfolk::{Action, NpcId, PlaceId, SettlementId, World};
use townsfolk_narrate::{Narrator, spaced};

use super::{bits, named};
use crate::draft::Result;

/// What does not change from one minute to the next. They may be dead.
pub(crate) fn identity(world: &World, npc: NpcId) -> Result<Value> {
    let (life, mut json) = (world.life(npc)?, named(world, npc));
    json["trade"] = spaced(life.archetype).into();
    json["age"] = world.age(npc).map(|age| age as u32).into();
    json["settlement"] =
        life.home.and_then(|home| world.place(home).ok()).map(|home| home.settlement_name).into();
    json["fate"] = world
        .is_dead(npc)
        .then(|| if life.left.is_some() { "has left for good" } else { "is dead" })
        .into();
    Ok(json)
}

/// What someone living is doing and thinking.
pub(crate) fn doing(world: &World, npc: NpcId) -> Result<Value> {
    let (who, narrator) = (world.npc(npc)?, Narrator::new(world, npc)?);
    let is_walking = matches!(who.action, Some(Action::Go { .. }));
    Ok(json!({
        "action": who.action.map(|action| narrator.action(action)),
        "place": (!is_walking).then(|| narrator.place(who.place)),
        "thought": world.thought(npc)?.map(|it| world.say_thought(&it)).filter(|it| !it.is_empty()),
    }))
}

pub(crate) fn reasons(world: &World, npc: NpcId) -> Result<Value> {
    Ok(json!(Narrator::new(world, npc)?.reasons(npc)?))
}

/// Their dot on the map.
pub(crate) fn dot(world: &World, npc: NpcId) -> Result<Value> {
    let (who, mut json) = (world.npc(npc)?, named(world, npc));
    json["at"] = bits(who.place).into();
    if let Some(Action::Go { place }) = who.action {
        json["to"] = bits(place).into();
        json["arrives"] = world.action_ends(npc).map(|time| time.as_millis()).into();
    }
    Ok(json)
}

/// A row for each of `npcs`, who are in `settlement`, for the page to search.
pub(crate) fn directory(
    world: &World,
    settlement: SettlementId,
    npcs: &[NpcId],
) -> Result<Vec<Value>> {
    let place = world.place(PlaceId::new(settlement, 0))?.settlement_name;
    let living = npcs.iter().filter_map(|npc| world.life(*npc).ok());
    Ok(living.map(|life| json!([life.key, life.name, spaced(life.archetype), place])).collect())
}
