//! A game with the inspector in it. It prints the address to open, and runs until it is stopped.
#![allow(clippy::print_stdout, reason = "this is an example")]

use std::time::Duration;

use townsfolk::{Budget, Content, GameTime, World, WorldDef};
use townsfolk_inspector::Inspector;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new(&Content::village(), WorldDef::seeded(7))?;
    world.live(GameTime::days(2))?;
    world.start_recording(); // Only rewinding needs this.

    let mut inspector = Inspector::start(0)?;
    println!("{}", inspector.url());
    loop {
        inspector.serve(&mut world, Duration::from_millis(1));
        if !inspector.is_paused() {
            let elapsed = GameTime::seconds(if inspector.is_skipping() { 60 } else { 1 });
            inspector.step(&mut world, |world| world.step(elapsed, Budget::units(2_000)))?;
            // Here a game reads the intents and the news.
        }
        std::thread::sleep(Duration::from_millis(16));
    }
}
