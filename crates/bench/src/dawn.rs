//! The player sleeps from three until nine, in one step, so that everyone wakes in it.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use townsfolk::{GameTime, Outcome};

use crate::game::{Game, STEP};
use crate::measure::{Spread, timed};
use crate::sheet::Sheet;
use crate::{Options, worlds};

const NIGHT: GameTime = GameTime::hours(6);
/// The steps that follow, and how often in them the player bumps into a driven character.
const STEPS: usize = 7_200;
const BUMP: usize = 10;

pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let scratch = worlds::scratch()?;
    let file = worlds::file(options, &scratch)?;
    let mut plain = Game::new(worlds::whole(&file)?, options, None)?;
    let (people, woken) = (plain.world.npcs().count(), plain.frame(NIGHT)?.thoughts);
    sheet.add("people", people as f64);
    sheet.add("thoughts due at once", woken as f64);
    let unbudgeted = plain.frames[0].millis;
    drop(plain);

    let mut game =
        Game::new(worlds::whole(&file)?, options, Some(Duration::from_micros(options.budget)))?;
    game.frame(NIGHT)?;
    let (dawn, mut bumped, mut reactions) = (game.world.now(), None, Vec::new());
    for step in 1..=options.size(STEPS, 600) {
        game.frame(STEP)?;
        if let Some((_, then)) = bumped.take_if(|(npc, _)| game.world.open_intent(*npc).is_some()) {
            reactions.push((step - then) as f64);
        }
        if bumped.is_none() && step % BUMP == 0 {
            let mut before = step / BUMP % 100;
            let is_chosen = |intent: &townsfolk::Intent| {
                before = before.wrapping_sub(1);
                bumped = bumped.or((before == usize::MAX).then_some((intent.npc, step)));
                before == usize::MAX
            };
            game.answer(Outcome::Interrupted, is_chosen)?;
        }
    }
    game.note_steps(sheet);
    let steps = Spread::of(game.frames.iter().map(|frame| frame.millis));
    sheet.add("worst step, ms", steps.at(1.0)).beside("no budget", unbudgeted);
    sheet.add("p99.9 step, ms", steps.at(0.999)).beside("only waiting", stalls(options).at(0.999));

    let is_served = |frame: &crate::game::Frame| {
        frame.report.backlog.is_none_or(|wait| frame.now - wait > dawn)
    };
    let served = game.frames.iter().position(is_served);
    ensure!(served.is_some(), "some who woke at dawn have still not thought");
    sheet.add("steps until all have thought", served.map_or(0.0, |step| step as f64 + 1.0));
    sheet.add(
        "longest wait to think, at the end, steps",
        game.frames.last().map_or(0.0, |frame| frame.wait()),
    );
    sheet.add("driven characters interrupted", reactions.len() as f64);
    let reactions = Spread::of(reactions);
    sheet.add("their next intent, p50, steps", reactions.at(0.5));
    sheet.add("their next intent, worst, steps", reactions.at(1.0));
    Ok(())
}

/// The machine's own share of the tail: steps that do nothing but watch the clock until their time is up, on each thread.
fn stalls(options: &Options) -> Spread {
    let wait = || {
        let end = Instant::now() + Duration::from_micros(options.budget);
        timed(|| while Instant::now() < end {}).as_secs_f64() * 1e3
    };
    let waits = || Vec::from_iter((0..options.size(STEPS, 10)).map(|_| wait()));
    std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..options.threads.get()).map(|_| scope.spawn(waits)));
        Spread::of(threads.into_iter().flat_map(|thread| thread.join().unwrap_or_default()))
    })
}
