//! What the page's forms offer: content's names, and the places, things and people of one settlement.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use townsfolk::{Concept, NpcId, PlaceId, SettlementId, VarKind, World};
use townsfolk_narrate::{Narrator, argument_sort};

use super::{bits, map, named};
use crate::draft::{Draft, Result};

pub(crate) fn add(draft: &mut Draft, npc: NpcId, settlement: SettlementId, cast: Vec<NpcId>) {
    draft.set("content", |world| Ok(content(world)));
    draft.set("needs", move |world| {
        Ok(world.needs(npc)?.into_iter().map(|(need, _)| need).collect())
    });
    draft.then(move |world, draft| {
        let places = map::shown(world, settlement, &cast);
        draft.json["people"] = cast.iter().map(|npc| named(world, *npc)).collect();
        draft.json["places"] =
            places.iter().map(|place| json!([bits(*place), world.entity_name(*place)])).collect();
        draft.list("things", places, move |world, place| things_at(world, npc, place));
        draft.list("things", cast, move |world, carrier| {
            let narrator = Narrator::new(world, npc)?;
            let thing = |thing| {
                Ok(json!([
                    bits(thing),
                    format!("{}, really with {}", narrator.thing(thing)?, narrator.name(carrier))
                ]))
            };
            world.carried_by(carrier)?.map(|it| thing(it.id)).collect::<Result<Vec<_>>>()
        });
        Ok(())
    });
}

fn things_at(world: &World, npc: NpcId, place: PlaceId) -> Result<Vec<Value>> {
    let narrator = Narrator::new(world, npc)?;
    let thing = |thing| {
        Ok(json!([
            bits(thing),
            format!("{}, really at {}", narrator.thing(thing)?, narrator.place(place))
        ]))
    };
    world.things_at(place)?.map(|it| thing(it.id)).collect()
}

fn content(world: &World) -> Value {
    let events = world
        .concepts()
        .filter(|kind| *kind != Concept::EVENT && world.is_a(*kind, Concept::EVENT));
    let exchanges = world.exchange_kinds().map(|it| {
        (
            it.key,
            Vec::from_iter(
                it.parameters
                    .iter()
                    .map(|(name, sort)| format!("{name} ({})", argument_sort(sort))),
            ),
        )
    });
    let vars = world.vars().map(|var| {
        let words = match var.kind {
            VarKind::Bool => json!(["true", "false"]),
            VarKind::Choice(words) => json!(words),
            VarKind::Number(..) => Value::Null,
        };
        json!({ "key": var.key, "of": var.of.key(), "words": words })
    });
    json!({
        "goals": BTreeSet::from_iter(world.tasks().map(|(task, _)| task)),
        "methods": BTreeSet::from_iter(world.tasks().flat_map(|(_, methods)| methods)),
        "exchanges": Vec::from_iter(exchanges),
        "events": BTreeSet::from_iter(events.filter_map(|kind| world.concept_key(kind))),
        "ties": Vec::from_iter(world.tie_kinds().filter_map(|kind| world.tie_kind_key(kind))),
        "emotions": Vec::from_iter(world.emotions()),
        "vars": Vec::from_iter(vars),
    })
}
