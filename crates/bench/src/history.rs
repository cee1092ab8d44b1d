//! The history level: a century's bake, and a month's sleep.

use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use townsfolk::{Budget, ChronicleQuery, Control, GameTime, World};

use crate::measure::{MB, Spread, rss, seconds};
use crate::sheet::Sheet;
use crate::{Options, bake, population_plot, worlds};

/// The stride of `bake --years`.
const STRIDE: GameTime = GameTime::days(182);
/// The budget of a step while the player sleeps.
const BUDGET: Budget = Budget::units(3_000);

pub(crate) fn century(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let (people, tenth) = (options.people(1_000, 42), options.size(10, 1));
    let mut world = worlds::baked(&alone(options), people, GameTime::ZERO)?;
    world.set_stride(STRIDE)?;
    let (mut times, mut person_years, mut sizes) = (Vec::new(), 0, Sheet::default());
    for year in 1..=10 * tenth {
        person_years += world.npcs().count();
        times.push(seconds(|| world.live_as_history(world.year()))?);
        if [tenth, 5 * tenth, 10 * tenth].contains(&year) {
            note_size(&world, year, &mut sizes)?;
        }
    }
    let all: f64 = times.iter().sum();
    let speed = sheet.add("person-years a second", person_years as f64 / all);
    if let Some(program) = &options.baseline {
        speed.beside("the baseline's --coarse 30", coarse_speed(program, people)?);
    }
    sheet
        .add(format!("{people} people for {} years, s", times.len()), all)
        .beside("the first tenth of those years", times[..tenth].iter().sum());
    sheet.add("peak RSS, MB", rss()[1]);
    sheet.0.extend(sizes.0);
    options.write_plot("century", &population_plot::draw(&world, times.len()))
}

/// The first days are the cheapest to live in full, so scaling them up to the whole month flatters the baseline.
pub(crate) fn sleep(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let (people, days) = (options.people(5_000, 84), options.days(30, 10));
    let mut world = worlds::baked(&alone(options), people, GameTime::days(options.size(3, 1)))?;
    let mut file = Vec::new();
    world.save_to(&mut file)?;
    let in_full = 10.0 * seconds(|| world.live(GameTime::minutes(days * 144)))?;

    let mut world = World::load_from(std::io::Cursor::new(file))?;
    let (morning, mut steps) = (world.now() + GameTime::days(days), Vec::new());
    let mut changing = hand_over(&mut world, Control::History)?;
    while world.now() < morning {
        steps.push(seconds(|| world.skip_towards(morning, BUDGET))?);
    }
    changing += hand_over(&mut world, Control::OffScreen)?;
    sheet
        .add(format!("{people} people for {days} days, s"), changing + steps.iter().sum::<f64>())
        .beside("ten times the first tenth in full", in_full);
    sheet.add("of which handing over and back, s", changing);
    sheet.add(format!("steps of {} units", BUDGET.as_units()), steps.len() as f64);
    let steps = Spread::of(steps);
    for (name, share) in [("median", 0.5), ("p99", 0.99), ("worst", 1.0)] {
        sheet.add(format!("{name} step, ms"), 1e3 * steps.at(share));
    }
    Ok(())
}

fn alone(options: &Options) -> Options {
    Options { threads: NonZeroUsize::MIN, ..options.clone() }
}

/// The seconds that it takes to put every settlement under `control`.
fn hand_over(world: &mut World, control: Control) -> Result<f64> {
    let all = worlds::settlements(world);
    Ok(seconds(|| all.into_iter().try_for_each(|it| world.set_settlement_control(it, control)))?)
}

fn note_size(world: &World, year: usize, sheet: &mut Sheet) -> Result<()> {
    let living = world.npcs().count();
    sheet.add(format!("year {year}: file, MB"), bake::file_size(world)? / MB);
    sheet.add(format!("year {year}: living"), living as f64);
    sheet.add(format!("year {year}: dead or gone"), (world.census().count() - living) as f64);
    let entries = world.chronicle(ChronicleQuery::default())?.len();
    sheet.add(format!("year {year}: entries in the chronicle"), entries as f64);
    Ok(())
}

/// The person-years a second at which `program` bakes two coarse years of so many `people`, on one thread.
fn coarse_speed(program: &Path, people: usize) -> Result<f64> {
    let scratch = worlds::scratch()?;
    let mut bake = Command::new(program);
    bake.args(["bake", "--days", "730", "--coarse", "30", "--threads", "1", "--npcs"]);
    bake.arg(people.to_string()).arg("--out").arg(scratch.path().join("coarse"));
    let time = seconds(|| {
        let output = bake.output().with_context(|| format!("cannot run {}", program.display()))?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    })?;
    Ok(2.0 * people as f64 / time)
}
