//! A hundredth of a world awake and the rest dormant, beside that hundredth alone.
//!
//! Each world is made in one process and played in another, which so has its own RSS.

use std::path::Path;

use anyhow::Result;
use townsfolk::{Control, GameTime, SledStore, World};

use crate::game::{Game, STEP};
use crate::measure::{MB, in_child, rss, seconds};
use crate::sheet::Sheet;
use crate::{Options, worlds};

/// How many are founded at a time.
const BATCH: usize = 50_000;
/// The memory budget, in bytes for each who is awake.
const BUDGET: u64 = 10_000;

pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let people = options.people(1_000_000, 4_200);
    match options.part.as_slice() {
        [part, folder] if part == "found" => return found(options, people, folder.as_ref(), sheet),
        [part, folder] => return play(options, people, &Path::new(folder).join(part), sheet),
        _ => {}
    }
    let scratch = worlds::scratch()?;
    let folder = options.world.as_deref().unwrap_or(scratch.path());
    std::fs::create_dir_all(folder)?;
    let child =
        |part: &str| in_child("million", &["--part".as_ref(), part.as_ref(), folder.as_ref()]);
    if !folder.join("all").exists() {
        *sheet = child("found")?;
    }
    let (all, alone) = (child("all")?, child("alone")?);
    let extra =
        all.get("RSS, MB").zip(alone.get("RSS, MB")).map_or(0.0, |(all, alone)| all - alone);
    sheet.compare(all, "the awake alone", &alone);
    sheet.add(
        "a dormant character, bytes",
        extra * MB / (people - people.div_ceil(100)).max(1) as f64,
    );
    Ok(())
}

fn found(options: &Options, people: usize, folder: &Path, sheet: &mut Sheet) -> Result<()> {
    let awake = people.div_ceil(100);
    let batches = Vec::from_iter((awake..people).step_by(BATCH).chain([people]));
    bake(options, &vec![awake; batches.len()])?.save(folder.join("alone"))?;
    let world = bake(options, &batches)?;
    world.save(folder.join("all"))?;
    let (size, summary) = (std::fs::metadata(folder.join("all"))?.len() as f64, world.summary()?);
    sheet.add("people", people as f64);
    sheet.add("awake", awake as f64);
    sheet.add("memories a person", summary.memories as f64 / people as f64);
    sheet.add("ties a person", summary.ties as f64 / people as f64);
    sheet.add("events remembered", summary.events as f64);
    sheet.add("file, MB", size / MB);
    sheet.add("file, bytes a person", size / people as f64);
    Ok(())
}

/// Grows a world to each of `counts` in turn. Each batch lives for `--days` and goes dormant, and then the first
/// wakes and lives on to a morning.
fn bake(options: &Options, counts: &[usize]) -> Result<World> {
    let mut world = worlds::baked(options, counts[0], GameTime::ZERO)?;
    let first = worlds::settlements(&world);
    for count in counts {
        world.grow((*count).max(world.npcs().count()))?;
        world.live(GameTime::days(options.days(1, 1)))?;
        let all = world.npcs().chain(world.animals());
        for npc in
            Vec::from_iter(all.filter(|npc| npc.control != Control::Dormant).map(|npc| npc.id))
        {
            world.set_control(npc, Control::Dormant)?;
        }
    }
    first.into_iter().try_for_each(|it| world.set_settlement_control(it, Control::OffScreen))?;
    world.live(GameTime::days(options.size(1, 0)) + GameTime::hours(7))?;
    Ok(world)
}

fn play(options: &Options, people: usize, file: &Path, sheet: &mut Sheet) -> Result<()> {
    let mut world = None;
    sheet.add("load, s", seconds(|| World::load(file).map(|loaded| world = Some(loaded)))?);
    let Some(mut world) = world else { return Ok(()) };
    world.set_page_store(SledStore::in_folder(file.with_file_name("")));
    world.set_memory_budget(Some(BUDGET * people.div_ceil(100) as u64));
    let mut game = Game::new(world, options, None)?;
    (0..options.size(6 * 3_600, 600)).try_for_each(|_| game.frame(STEP).map(drop))?;
    game.note_steps(sheet);
    sheet.add("all steps, s", game.frames.iter().map(|frame| frame.millis).sum::<f64>() / 1e3);
    sheet.add("thoughts", game.frames.iter().map(|frame| frame.report.thoughts as f64).sum());
    let [now, peak] = rss();
    sheet.add("RSS, MB", now);
    sheet.add("peak RSS, MB", peak);
    // The system has by now cached what opening reads, whatever the size of the file.
    let mut again = None;
    sheet.add("load again, s", seconds(|| World::load(file).map(|loaded| again = Some(loaded)))?);
    Ok(())
}
