//! A game day, frame by frame. A studio can run it on its own content, or its own baked world.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use townsfolk::{Control, SledStore, World};

use townsfolk_inspector::Phases;

use crate::game::{Frame, Game, STEP};
use crate::measure::{MB, Spread, rss};

use crate::sheet::Sheet;
use crate::{Options, plot, worlds};

pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let scratch = worlds::scratch()?;
    let file = worlds::file(options, &scratch)?;
    let all = [usize::MAX];
    let counts = if options.awake.is_empty() { &all[..] } else { &options.awake };
    counts.iter().try_for_each(|awake| play(options, &file, *awake, scratch.path(), sheet))
}

/// Plays a day of the world in `file`, in which all settlements are dormant but those of the first `awake` people.
fn play(
    options: &Options,
    file: &Path,
    awake: usize,
    scratch: &Path,
    sheet: &mut Sheet,
) -> Result<()> {
    let mut world =
        if options.memory_budget.is_some() { World::load(file)? } else { worlds::whole(file)? };
    let first_dormant = world.npcs().nth(awake).map(|npc| npc.home.settlement());
    if let Some(first) = first_dormant {
        let mut rest = worlds::settlements(&world).into_iter().filter(|it| *it >= first);
        rest.try_for_each(|it| world.set_settlement_control(it, Control::Dormant))?;
    }
    if let Some(megabytes) = options.memory_budget {
        world.set_page_store(SledStore::in_folder(scratch));
        world.set_memory_budget(Some(u64::from(megabytes) * MB as u64));
        world.set_deferring(true);
    }
    let summary = world.summary()?;
    let people = world.npcs().filter(|npc| npc.control != Control::Dormant).count();
    sheet.add("people who are awake", people as f64);
    sheet.add("memories each", summary.memories as f64 / summary.npcs.max(1) as f64);
    sheet.add("ties each", summary.ties as f64 / summary.npcs.max(1) as f64);

    let time = Duration::from_micros(options.budget);
    let mut game = Game::new(world, options, Some(time))?;
    let steps = u32::from(options.hours.unwrap_or(options.size(24, 5))) * 3_600;
    let phases = Phases::default();
    phases.during(|| (0..steps).try_for_each(|_| game.frame(STEP).map(drop)))?;

    game.note_steps(sheet);
    let total = |part: fn(&Frame) -> f64| game.frames.iter().map(part).sum::<f64>();
    let millis = total(|frame| frame.millis);
    sheet
        .add("all steps, s", millis / 1e3)
        .beside("their budgets", time.as_secs_f64() * f64::from(steps));
    for (phase, spent) in phases.spent() {
        sheet.add(format!("  {phase}, s"), spent.as_secs_f64()).beside("all steps", millis / 1e3);
    }
    sheet.add("thoughts each", total(|frame| frame.report.thoughts as f64) / people.max(1) as f64);
    sheet.add("a unit, ns", millis * 1e6 / total(|frame| frame.report.units as f64).max(1.0));

    let (waits, reactions) =
        (Spread::of(game.frames.iter().map(Frame::wait)), Spread::of(game.reactions));
    for (name, share) in [("p50", 0.5), ("p99", 0.99), ("worst", 1.0)] {
        sheet.add(format!("longest wait to think, {name}, steps"), waits.at(share));
    }
    sheet.add(
        "longest wait to think, at the end, steps",
        game.frames.last().map_or(0.0, Frame::wait),
    );
    for (name, share) in [("p50", 0.5), ("p99", 0.99), ("worst", 1.0)] {
        sheet.add(format!("a driven character's next intent, {name}, steps"), reactions.at(share));
    }

    let paging = game.world.paging_stats();
    sheet.add("RSS, MB", rss()[0]);
    sheet.add("pages missed", paging.misses as f64).beside("hit", paging.hits as f64);
    sheet.add("pages read, MB", paging.bytes_read as f64 / MB);
    sheet.add("pages written, MB", paging.bytes_written as f64 / MB);
    sheet.add("thoughts deferred", total(|frame| frame.report.deferred as f64));

    let svg = plot::draw(&game.frames, time, &format!("{people} people"));
    options.write_plot("frame", &svg)
}
