//! A small game: walk the village, borrow, bribe, steal, frame a rival, face the Watch, and see word get round.
//!
//! `cargo run --release --example wayfarer`. It uses nothing but the public API.

mod commands;
mod crimes;
mod exchanges;
mod game;
mod law;
mod names;
mod narration;
mod places;
mod promises;
mod questions;
mod reputation;
mod stories;
mod things;
mod time;
mod words;

use std::io::{self, BufRead, Write};

use crate::game::{Game, Result};

fn main() -> Result<()> {
    play(io::stdin().lock(), io::stdout().lock())
}

fn play(input: impl BufRead, mut out: impl Write) -> Result<()> {
    let mut game = Game::begin()?;
    write!(
        out,
        "You are a stranger here, and no one knows you yet. Type `help` for what you can do.\n\n{}\n\n> ",
        words::wrapped(&game.look()?)
    )?;
    out.flush()?;
    for line in input.split(b'\n') {
        let line = String::from_utf8_lossy(&line?).trim().to_owned();
        if ["quit", "exit", "q"].contains(&line.to_lowercase().as_str()) {
            break;
        }
        let reply = game.obey(&line).unwrap_or_else(|refusal| refusal.to_string());
        write!(out, "{}\n\n> ", words::wrapped(&reply))?;
        out.flush()?;
    }
    Ok(writeln!(out, "Farewell.")?)
}

#[cfg(test)]
mod tests;
