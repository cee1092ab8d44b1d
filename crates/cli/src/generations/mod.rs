//! `census`, `chronicle` and `stories`: what has come of the years.

pub(crate) mod census;
pub(crate) mod chronicle;
mod family_tree;

use anyhow::Result;
use townsfolk::spelling::same;
use townsfolk::{NpcId, Subject, World};

use crate::inspect;

/// The person with this key or name, who may be dead or have left.
pub(crate) fn anyone(world: &World, name: &str) -> Result<NpcId> {
    let by_key = world.find_entity(name).and_then(Subject::npc);
    by_key.map_or_else(|| inspect::find(world, name), Ok).or_else(|error| {
        let namesakes = Vec::from_iter(world.census().filter(|it| same(it.name, name)));
        if let [only] = &namesakes[..] { Ok(only.id) } else { Err(error) }
    })
}

/// Such as `year 12` or `3 years before`, for a time in `years` since the world began.
fn year(years: f64) -> String {
    match years {
        0.0.. => format!("year {}", years as u64 + 1),
        -1.0.. => "the year before".to_owned(),
        _ => format!("{} years before", (-years).ceil()),
    }
}
