//! Baking: how it scales with threads, people and days.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use cpu_time::ProcessTime;
use townsfolk::{GameTime, World, WorldDef};

use crate::measure::{ALLOCATIONS, MB, seconds};
use crate::sheet::Sheet;
use crate::{Options, worlds};

/// What Neighborly 2.5 takes on the same machine for a year of 1,000 people, in twelve monthly steps.
const NEIGHBORLY_CPU_SECONDS: f64 = 25.0;

/// The worlds take turns, an hour each, so that all meet the same noise from the machine.
pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let (people, days, content) =
        (options.people(10_000, 200), options.days(2, 1), worlds::content(options)?);
    let tenth = people.div_ceil(10);
    let world = |people| World::new(&content, WorldDef::seeded(1).npcs(people));
    let mut runs = [(world(people)?, 0.0), (world(people)?, 0.0), (world(tenth)?, 0.0)];
    runs[1].0.set_threads(options.threads)?;
    for _hour in 0..days * 24 {
        for (world, time) in &mut runs {
            *time += seconds(|| world.live(GameTime::hours(1)))?;
        }
    }
    let [(world, one), (threaded, several), (_, small)] = runs;
    ensure!(world.state_hash() == threaded.state_hash(), "threads have changed an outcome");
    sheet
        .add(format!("{people} people for {days} days on one thread, s"), one)
        .beside(format!("{} threads", options.threads), several);
    sheet.add("the same, s", one).beside(format!("{tenth} people"), small);
    sheet.add("file, MB", file_size(&world)? / MB);
    Ok(())
}

pub(crate) fn year(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let (people, days) = (options.people(1_000, 42), options.days(365, 2));
    let start = ProcessTime::try_now()?;
    let alone = Options { threads: NonZeroUsize::MIN, ..options.clone() };
    let (mut world, tenth) =
        (worlds::baked(&alone, people, GameTime::ZERO)?, GameTime::minutes(days * 144));
    let decisions = world.live(tenth)?.decisions;
    let early = start.try_elapsed()?.as_secs_f64();
    let before = ALLOCATIONS.get();
    let rest = world.live(GameTime::days(days) - tenth)?;
    let (all, lived) = (start.try_elapsed()?.as_secs_f64(), (people as u64 * days) as f64);

    sheet
        .add(format!("{people} people for {days} days, CPU s"), all)
        .beside("the first tenth of those days", early);
    sheet
        .add("character-days a CPU second", lived / all)
        .beside("Neighborly, by the month, as recorded", 365_000.0 / NEIGHBORLY_CPU_SECONDS);
    sheet.add("decisions", (decisions + rest.decisions) as f64);
    sheet.add(
        "allocations a thought",
        (ALLOCATIONS.get() - before) as f64 / rest.thoughts.max(1) as f64,
    );
    sheet.add("file, MB", file_size(&world)? / MB);
    Ok(())
}

pub(crate) fn file_size(world: &World) -> Result<f64> {
    let mut file = Vec::new();
    world.save_to(&mut file)?;
    Ok(file.len() as f64)
}
