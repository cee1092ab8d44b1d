//! What characters choose to say, how it is worded, and their briefs.

mod brief;
mod languages;
mod privacy;
mod questions;
mod village_talk;

use townsfolk::{Content, EventDef, EventId, GameTime, NpcId, Question, World, WorldDef};

/// The village at nine on its first morning.
fn village(seed: u64) -> World {
    let mut world = World::new(&Content::village(), WorldDef::seeded(seed)).expect("a world");
    world.live(GameTime::hours(9)).expect("time passes");
    world
}

fn named<const N: usize>(world: &World, keys: [&str; N]) -> [NpcId; N] {
    keys.map(|key| world.find_npc(key).expect("a villager"))
}

fn reply(world: &World, npc: NpcId, question: impl Into<Question>, listener: NpcId) -> String {
    world.say(&world.ask_by(npc, question, listener).expect("a reply"))
}

/// Has `by` do something of this `kind` `to` another at the store, before these `witnesses`.
fn deed(world: &mut World, kind: &str, [by, to]: [NpcId; 2], witnesses: &[NpcId]) -> EventId {
    let store = world.find_place("store").expect("a store");
    let event = world.record(EventDef::new(kind, store).by(by).to(to)).expect("an event");
    world.witness(event, witnesses).expect("witnesses");
    event
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} should be in: {text}");
}
