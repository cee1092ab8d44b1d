//! The history level, the life cycle, the chronicle and its stories.

mod agreement;
mod chronicle;
mod demography;
mod history;
mod lives;

use townsfolk::{Content, GameTime, NpcId, World, WorldDef};

fn village(seed: u64, npcs: usize) -> World {
    World::new(&Content::village(), WorldDef::seeded(seed).npcs(npcs)).expect("a world")
}

fn years(count: u64) -> GameTime {
    GameTime::days(365 * count)
}

/// A village after so many `count` years in strides of half a year, as `bake --years` has them.
fn baked(seed: u64, npcs: usize, count: u64) -> World {
    let mut world = village(seed, npcs);
    world.set_stride(GameTime::days(182)).expect("a stride");
    world.live_as_history(years(count)).expect("time passes");
    world
}

fn reloaded(world: &World) -> World {
    let mut bytes = Vec::new();
    world.save_to(&mut bytes).expect("saves");
    World::load_from(std::io::Cursor::new(bytes)).expect("loads")
}

fn named<const N: usize>(world: &World, keys: [&str; N]) -> [NpcId; N] {
    keys.map(|key| world.find_npc(key).expect("a villager"))
}
