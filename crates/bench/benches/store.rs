//! A day of a large world in RAM, and the same day under a memory budget. `docs/performance.md` has the method.
//!
//! `cargo bench --bench store -- [PEOPLE]`. Each run is a process of its own, so that it has its own
//! peak RSS, which is read from Linux's `/proc`.
#![allow(
    clippy::print_stdout,
    clippy::disallowed_methods,
    reason = "a benchmark reads the clock, and prints"
)]

use std::error::Error;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};
use townsfolk::{Content, Control, GameTime, Notion, SettlementId, SledStore, World, WorldDef};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What each person is given to remember beyond their own day: this many things, each linked to the next.
const NOTIONS: u32 = 340;
/// The budget, in bytes for each person in the world.
const BUDGET: u64 = 3_000;
/// How many settlements ahead the game says that it is coming.
const NOTICE: usize = 8;
const MB: f64 = 1e6;

fn main() -> Result<()> {
    let args = Vec::from_iter(std::env::args().skip(1).filter(|arg| arg != "--bench"));
    let people = args.first().map_or(Ok(100_000), |text| text.parse())?;
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("store-{people}"));
    if let Some(part) = args.get(1) {
        println!(
            "{}",
            if part == "bake" {
                bake(people, &folder)?
            } else {
                run(people, &folder, part == "paged")?
            }
        );
        return Ok(());
    }

    fs::create_dir_all(&folder)?;
    let child = |part: &str| -> Result<Value> {
        let output = Command::new(std::env::current_exe()?)
            .args([&people.to_string(), part])
            .stderr(std::process::Stdio::inherit())
            .output()?;
        Ok(serde_json::from_slice(&output.stdout)?)
    };
    println!("{:#}", child("bake")?);
    let (plain, paged) = (child("plain")?, child("paged")?);
    fs::remove_dir_all(&folder)?;
    assert_eq!(plain["hash"], paged["hash"], "paging changes no outcome");
    println!("{:<28}{:>12}{:>12}{:>8}", "", "in RAM", "paged", "ratio");
    for (name, value) in plain
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(name, value)| Some((name, value.as_f64()?)))
    {
        let other = paged[name].as_f64().unwrap_or_default();
        let ratio = if value > 0.0 { format!("{:.2}", other / value) } else { String::new() };
        println!("{name:<28}{value:>12.3}{other:>12.3}{ratio:>8}");
    }
    Ok(())
}

/// Everyone lives a day, is given more to remember, and goes dormant.
fn bake(people: usize, folder: &Path) -> Result<Value> {
    let content =
        Content::from_files(Content::village_files().chain([("lore.toml", "[concept.lore]")]))?;
    let mut world = World::new(&content, WorldDef::seeded(1).npcs(people))?;
    world.set_threads(std::thread::available_parallelism()?)?;
    world.live(GameTime::days(1))?;
    let kind = world.concept("lore").ok_or("no lore")?;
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
    Ok(
        json!({ "people": summary.npcs, "pages": summary.pages, "pages, MB": summary.page_bytes as f64 / MB, "file, MB": file as f64 / MB }),
    )
}

/// A tenth of the settlements are awake, and that window crosses the whole world in the day.
fn run(people: usize, folder: &Path, paged: bool) -> Result<Value> {
    let (start, baked) = (Instant::now(), folder.join("baked"));
    let mut world = if paged {
        World::load(baked)?
    } else {
        World::load_from(BufReader::new(File::open(baked)?))?
    };
    world.set_page_store(SledStore::in_folder(folder));
    world.set_memory_budget(paged.then_some(BUDGET * people as u64));
    world.set_threads(std::thread::available_parallelism()?)?;
    let (load, opened, all) = (start.elapsed(), peak_rss()?, settlements(&world));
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

    Ok(json!({
        "hash": format!("{hash:016x}"), "decisions": decisions, "load, s": load.as_secs_f64(), "day, s": day.as_secs_f64(), "RSS once open, MB": opened / MB, "peak RSS, MB": peak_rss()? / MB,
        "hits": stats.hits, "misses": stats.misses, "waits": stats.waits, "read, MB": stats.bytes_read as f64 / MB, "written, MB": stats.bytes_written as f64 / MB,
        "sled holds, MB": stats.stored_bytes as f64 / MB, "sled on disk, MB": on_disk as f64 / MB,
        "save, s": save.as_secs_f64(), "save: snapshot, s": snapshot.as_secs_f64(), "save: with next step, s": held.as_secs_f64(), "save: share held": held.div_duration_f64(save),
    }))
}

fn settlements(world: &World) -> Vec<SettlementId> {
    let mut all = Vec::from_iter(world.places().map(|place| place.id.settlement()));
    all.dedup();
    all
}

fn peak_rss() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
    Ok(line.trim_end_matches("kB").trim().parse::<f64>()? * 1_024.0)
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
