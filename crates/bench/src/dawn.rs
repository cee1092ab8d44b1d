//! The player sleeps from three until nine, in one step, so that everyone wakes in it.

use std::time::Duration;

use anyhow::{Result, ensure};
use townsfolk::{GameTime, Outcome};

use crate::game::{Game, STEP};
use crate::measure::Spread;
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
    let worst = Spread::of(game.frames.iter().map(|frame| frame.millis)).at(1.0);
    sheet.add("worst step, ms", worst).beside("no budget", unbudgeted);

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
