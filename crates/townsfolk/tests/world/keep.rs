//! The world of `keep.toml`, and terse ways to direct it.

use townsfolk::{
    Content, GameTime, NewsKind, NpcDef, NpcId, OrderDef, OrderEnd, PlaceId, Value, World, WorldDef,
};

pub(crate) const KEEP: &str = include_str!("keep.toml");

pub(crate) fn content(text: &str) -> Content {
    Content::from_files([("keep.toml", text)]).unwrap_or_else(|error| panic!("{error}"))
}

/// The keep a minute after it began, with Ada, Bran and Cole.
pub(crate) fn keep() -> (World, [NpcId; 3]) {
    keep_from(KEEP)
}

pub(crate) fn keep_from(text: &str) -> (World, [NpcId; 3]) {
    let mut world = World::new(&content(text), WorldDef::seeded(1)).expect("a world");
    let people = ["ada", "bran", "cole"].map(|key| world.find_npc(key).expect("someone"));
    pass(&mut world, 1);
    (world, people)
}

pub(crate) fn places<const N: usize>(world: &World, keys: [&str; N]) -> [PlaceId; N] {
    keys.map(|key| world.find_place(key).expect("a place"))
}

pub(crate) fn spawn(world: &mut World, key: &str, archetype: &str, home: &str) -> NpcId {
    let [home] = places(world, [home]);
    world.spawn(NpcDef::new(key, archetype).home(home)).expect("someone")
}

pub(crate) fn pass(world: &mut World, minutes: u64) {
    world.live(GameTime::minutes(minutes)).expect("time passes");
}

/// The key of the place where `npc` is.
pub(crate) fn at(world: &World, npc: NpcId) -> &str {
    world.place(world.npc(npc).expect("someone").place).expect("a place").key
}

/// Gives an order and lives until it ends. Returns how it ended, and how many minutes that took.
pub(crate) fn obey(world: &mut World, npc: NpcId, task: &str, args: &[Value]) -> (OrderEnd, u64) {
    let def = args.iter().fold(OrderDef::new(npc, task), |def, value| def.with(*value));
    world.order(def).expect("an order");
    let ended = (1..=25 * 60).find_map(|minutes| {
        pass(world, 1);
        Some((*ends(world).first()?, minutes))
    });
    ended.expect("an order ends within its day")
}

/// How the orders in the news ended.
pub(crate) fn ends(world: &World) -> Vec<OrderEnd> {
    let ended = world.news().iter().filter_map(|item| match item.kind {
        NewsKind::OrderEnded { end, .. } => Some(end),
        _ => None,
    });
    ended.collect()
}
