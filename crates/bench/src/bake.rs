//! Baking: how it scales with threads, in villages and in one city.

use std::io::Cursor;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use townsfolk::{GameTime, World};

use townsfolk_inspector::Phases;

use crate::measure::seconds;

use crate::sheet::Sheet;
use crate::{Options, city, worlds};

pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let people = options.people(5_000, 200);
    let villages = worlds::baked(options, people, GameTime::ZERO)?;
    // A settlement's own job runs on any thread. In a city there is only one such job, and just its thinking is split.
    scale(options, "villages", villages, "jobs", sheet)?;
    scale(
        options,
        "one city",
        city::of(worlds::baked(options, 42, GameTime::ZERO)?, people)?,
        "thinking",
        sheet,
    )
}

/// Copies of `world` take turns, an hour each, so that all meet the same noise from the machine. The phase `parallel` is all that can
/// be shared between threads.
fn scale(
    options: &Options,
    name: &str,
    mut world: World,
    parallel: &str,
    sheet: &mut Sheet,
) -> Result<()> {
    world.live(GameTime::days(options.days(2, 0)))?;
    let mut file = Vec::new();
    world.save_to(&mut file)?;
    let copy = || World::load_from(Cursor::new(&file));
    let (mut alone, mut pair) = (copy()?, [copy()?, copy()?]);

    let hour = |world: &mut World| seconds(|| world.live(GameTime::hours(1)));
    let (mut one, mut several, mut side_by_side, mut shared) = (0.0, 0.0, 0.0, Duration::ZERO);
    for _hour in 0..options.size(24, 9) {
        let phases = Phases::default();
        one += phases.during(|| hour(&mut alone))?;
        shared += phases
            .spent()
            .iter()
            .filter(|(phase, _)| *phase == parallel)
            .map(|it| it.1)
            .sum::<Duration>();
        several += hour(&mut world)?;
        let [first, second] = &mut pair;
        side_by_side += seconds(|| {
            std::thread::scope(|scope| {
                let other = scope.spawn(|| hour(first));
                hour(second)?;
                anyhow::Ok(other.join().map_err(|_| anyhow!("a world has panicked"))??)
            })
        })?;
    }
    ensure!(alone.state_hash() == world.state_hash(), "threads have changed an outcome");

    sheet
        .add(format!("{name}: a day on one thread, s"), one)
        .beside(format!("{} threads", options.threads), several);
    sheet
        .add(format!("{name}: of which serial, s"), one - shared.as_secs_f64())
        .beside("all of it", one);
    // No way of sharing one world between two threads can gain more than this.
    sheet
        .add(format!("{name}: two such worlds in turn, s"), 2.0 * one)
        .beside("side by side", side_by_side);
    Ok(())
}

pub(crate) fn file_size(world: &World) -> Result<f64> {
    let mut file = Vec::new();
    world.save_to(&mut file)?;
    Ok(file.len() as f64)
}
