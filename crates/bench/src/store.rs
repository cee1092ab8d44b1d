//! A day of a large world in RAM, and the same day under a memory budget. `docs/performance.md` has the method.
//!
//! Each run is a process of its own, so that it has its own peak RSS.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use townsfolk::{Content, Control, GameTime, Notion, SledStore, World, WorldDef};

use crate::Options;
use crate::measure::{MB, in_child, rss};
use crate::sheet::Sheet;
use crate::worlds::{self, settlements};

/// What each person is given to remember beyond their own day: this many things, each linked to the next.
const NOTIONS: u32 = 340;
/// The budget, in bytes for each person in the world.
const BUDGET: u64 = 3_000;
/// How many settlements ahead the game says that it is coming.
const NOTICE: usize = 8;
/// Whole numbers up to this many bits are exact as figures.
const HASH_BITS: u32 = 48;

pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let people = options.people(100_000, 420);
    match options.part.as_slice() {
        [part, folder] if part == "bake" => return bake(options, people, folder.as_ref(), sheet),
        [part, folder] => return live(options, people, folder.as_ref(), part == "paged", sheet),
        _ => {}
    }
    let folder = worlds::scratch()?;
    let child =
        |part: &str| in_child("store", &["--part".as_ref(), part.as_ref(), folder.path().as_ref()]);
    *sheet = child("bake")?;
    let (plain, mut paged) = (child("plain")?, child("paged")?);
    ensure!(
        paged.0.pop().map(|hash| hash.value) == plain.get("hash"),
        "paging has changed an outcome"
    );
    sheet.compare(paged, "in RAM", &plain);
    Ok(())
}

/// Everyone lives a day, is given more to remember, and goes dormant.
fn bake(options: &Options, people: usize, folder: &Path, sheet: &mut Sheet) -> Result<()> {
    let content =
        Content::from_files(Content::village_files().chain([("lore.toml", "[concept.lore]")]))?;
    let mut world = World::new(&content, WorldDef::seeded(1).npcs(people))?;
    world.set_threads(options.threads)?;
    world.live(GameTime::days(1))?;
    let kind = world.find_concept("lore").context("no lore")?;
    for npc in Vec::from_iter(world.npcs().map(|npc| npc.id)) {
        let notion = |number: u32| Notion { kind, number: npc.slot() as u32 * 512 + number };
        (0..NOTIONS)
            .try_for_each(|number| world.implant(npc, notion(number), notion(number + 1), 0.5))?;
        // Erasing anything folds the rest into pages, as some nights' sleep would.
        world.erase(npc, notion(NOTIONS))?;
    }
    settlements(&world)
        .into_iter()
        .try_for_each(|settlement| world.set_settlement_control(settlement, Control::Dormant))?;
    world.save(folder.join("baked"))?;
    let summary = world.summary()?;
    let file = fs::metadata(folder.join("baked"))?.len();
    sheet.add("people", summary.npcs as f64);
    sheet.add("pages", summary.pages as f64);
    sheet.add("pages, MB", summary.page_bytes as f64 / MB);
    sheet.add("file, MB", file as f64 / MB);
    Ok(())
}

/// A tenth of the settlements are awake, and that window crosses the whole world in the day.
fn live(
    options: &Options,
    people: usize,
    folder: &Path,
    paged: bool,
    sheet: &mut Sheet,
) -> Result<()> {
    let (start, baked) = (Instant::now(), folder.join("baked"));
    let mut world = if paged { World::load(baked)? } else { worlds::whole(&baked)? };
    world.set_page_store(SledStore::in_folder(folder));
    world.set_memory_budget(paged.then_some(BUDGET * people as u64));
    world.set_threads(options.threads)?;
    let (load, opened, all) = (start.elapsed(), rss()[0], settlements(&world));
    let (width, mut awake, mut decisions) = (all.len().div_ceil(10), 0..0, 0);

    let start = Instant::now();
    for minute in 1..=1_440 {
        let first = (all.len() - width) * minute / 1_440;
        (awake.start..first)
            .try_for_each(|behind| world.set_settlement_control(all[behind], Control::Dormant))?;
        (awake.end.max(first)..first + width)
            .try_for_each(|ahead| world.set_settlement_control(all[ahead], Control::OffScreen))?;
        all.iter()
            .take(first + width + NOTICE)
            .skip(awake.end + NOTICE)
            .try_for_each(|nearing| world.prefetch(*nearing))?;
        awake = first..first + width;
        decisions += world.live(GameTime::minutes(1))?.decisions;
    }
    world.settle_paging()?;
    let (day, stats, hash) = (start.elapsed(), world.paging_stats(), world.state_hash());
    let on_disk = size_of_folder(folder)? - fs::metadata(folder.join("baked"))?.len();

    // The first step after a snapshot copies what it changes, so that counts as being held too.
    let start = Instant::now();
    let saving = world.save_in_background(folder.join("saved"));
    let snapshot = start.elapsed();
    world.live(GameTime::minutes(1))?;
    let held = start.elapsed();
    saving.wait()?;
    let save = start.elapsed();
    fs::remove_file(folder.join("saved"))?;

    let figures = [
        ("decisions", decisions as f64),
        ("load, s", load.as_secs_f64()),
        ("day, s", day.as_secs_f64()),
        ("RSS once open, MB", opened),
        ("peak RSS, MB", rss()[1]),
        ("hits", stats.hits as f64),
        ("misses", stats.misses as f64),
        ("waits", stats.waits as f64),
        ("read, MB", stats.bytes_read as f64 / MB),
        ("written, MB", stats.bytes_written as f64 / MB),
        ("sled holds, MB", stats.stored_bytes as f64 / MB),
        ("sled on disk, MB", on_disk as f64 / MB),
        ("save, s", save.as_secs_f64()),
        ("save: snapshot, s", snapshot.as_secs_f64()),
        ("save: with next step, s", held.as_secs_f64()),
        ("hash", (hash >> (u64::BITS - HASH_BITS)) as f64),
    ];
    figures.into_iter().for_each(|(measure, value)| _ = sheet.add(measure, value));
    Ok(())
}

fn size_of_folder(folder: &Path) -> Result<u64> {
    let size = |entry: fs::DirEntry| {
        if entry.file_type()?.is_dir() {
            size_of_folder(&entry.path())
        } else {
            Ok(entry.metadata()?.len())
        }
    };
    fs::read_dir(folder)?.map(|entry| size(entry?)).sum()
}
