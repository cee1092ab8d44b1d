//! `serve`: a copy of a world, run with the live inspector.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use townsfolk::{GameTime, Pace, Replay, ReplayError, World};
use townsfolk_inspector::Inspector;

use crate::output::CommandOutput;
use crate::{interrupt, unattended};

#[derive(clap::Args)]
pub(crate) struct ServeArgs {
    /// A world file, or a recording
    file: PathBuf,
    /// The port to listen on, or 0 for any that is free
    #[arg(long, value_name = "P", default_value_t = 0)]
    port: u16,
    /// How many game seconds pass in a real second
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1_200))]
    speed: u32,
}

/// How long a frame lasts. Up to half of it goes on the step, and as much on the page.
const FRAME: Duration = Duration::from_millis(50);

/// Runs until it is interrupted. The file is never written to.
pub(crate) fn run(
    ServeArgs { file, port, speed }: &ServeArgs,
    json: bool,
) -> Result<CommandOutput> {
    interrupt::listen("Stopping.")?;
    let mut inspector =
        Inspector::start(*port).with_context(|| format!("cannot listen on port {port}"))?;
    let mut world = match Replay::load(file) {
        Ok(replay) => {
            inspector.pause();
            play(replay, file)?
        }
        Err(ReplayError::NotARecording) => World::load(file).map(|mut world| {
            world.start_recording();
            world
        })?,
        Err(error) => return Err(error).with_context(|| format!("cannot read {}", file.display())),
    };
    unattended(&mut world, None)?;
    let address = if json {
        serde_json::json!({ "url": inspector.url() }).to_string()
    } else {
        inspector.url().to_owned()
    };
    writeln!(io::stdout(), "{address}").context("cannot write to standard output")?;

    let mut pace = Pace::default();
    #[expect(
        clippy::disallowed_methods,
        reason = "it picks only the budget, which is a recorded input"
    )]
    while !interrupt::is_asked() {
        let frame = Instant::now();
        inspector.serve(&mut world, FRAME / 2);
        if !inspector.is_paused() {
            // To get somewhere sooner it takes more steps, and not longer ones.
            let (elapsed, start) =
                (GameTime::millis(u64::from(*speed) * FRAME.as_millis() as u64), Instant::now());
            let report =
                inspector.step(&mut world, |world| world.step(elapsed, pace.budget(FRAME / 2)))?;
            pace.record(report.units, start.elapsed());
        }
        if !inspector.is_skipping() {
            std::thread::sleep(FRAME.saturating_sub(frame.elapsed()));
        }
    }
    Ok(CommandOutput::silent())
}

/// The world at the end of a recording, with all of that in a recording of its own.
fn play(mut replay: Replay, file: &Path) -> Result<World> {
    replay.world_mut().start_recording();
    while !interrupt::is_asked() {
        match replay.step() {
            Ok(true) => {}
            Ok(false) => break,
            Err(error @ ReplayError::Diverged { .. }) => {
                writeln!(
                    io::stderr(),
                    "warning: {} is shown only as far as it could be played: {error}",
                    file.display()
                )?;
                break;
            }
            Err(error) => {
                return Err(error).with_context(|| format!("cannot replay {}", file.display()));
            }
        }
    }
    Ok(replay.into_world())
}
