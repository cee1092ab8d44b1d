//! The worlds that are measured.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;
use townsfolk::{Content, GameTime, SettlementId, World, WorldDef};

use crate::Options;

/// The stride at which a world is aged. A year of 100,000 people in full would take a day and a half.
const STRIDE: GameTime = GameTime::days(15);

pub(crate) fn content(options: &Options) -> Result<Content> {
    Ok(if options.content.is_empty() {
        Content::village()
    } else {
        Content::from_folders(&options.content)?
    })
}

/// `people` who have lived for `span`.
pub(crate) fn baked(options: &Options, people: usize, span: GameTime) -> Result<World> {
    let mut world = World::new(&content(options)?, WorldDef::seeded(1).npcs(people))?;
    world.set_threads(options.threads)?;
    world.live(span)?;
    Ok(world)
}

/// The file of `--world`, or one in `scratch`. Unless it is there already, it is aged, and baked to three in the morning.
pub(crate) fn file(options: &Options, scratch: &TempDir) -> Result<PathBuf> {
    let path = options.world.clone().unwrap_or_else(|| scratch.path().join("baked"));
    if !path.exists() {
        let span = GameTime::days(options.days(2, 1)) + GameTime::hours(3);
        let mut world = baked(options, options.people(100_000, 300), GameTime::ZERO)?;
        world.set_stride(STRIDE)?;
        world
            .live_as_history(GameTime::days(options.age.unwrap_or(options.size(365, 30)).into()))?;
        world.live(span)?;
        world.save(&path)?;
    }
    Ok(path)
}

/// The world at `path`, all in RAM.
pub(crate) fn whole(path: &Path) -> Result<World> {
    let load = || anyhow::Ok(World::load_from(BufReader::new(File::open(path)?))?);
    load().with_context(|| format!("cannot load {}", path.display()))
}

/// A folder beside this program, since the system's temporary files may be kept in RAM.
pub(crate) fn scratch() -> Result<TempDir> {
    Ok(tempfile::tempdir_in(std::env::current_exe()?.with_file_name(""))?)
}

pub(crate) fn settlements(world: &World) -> Vec<SettlementId> {
    let mut all = Vec::from_iter(world.places().map(|place| place.id.settlement()));
    all.dedup();
    all
}
