//! Plays one game that makes every call, and writes its recording to the file that is its argument.
//!
//! `cargo xtask platforms` replays that on each platform.

mod game;
mod script;
#[cfg(test)]
mod tests;

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: tour RECORDING")?;
    let mut game = game::Game::new()?;
    Ok(script::play(&mut game, &path)?)
}
