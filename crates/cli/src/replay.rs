//! `townsfolk replay`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use townsfolk::{GameTime, Replay, ReplayError};
use townsfolk_narrate::moment;

use crate::destination::{Destination, OutputKind};
use crate::inspect;
use crate::output::{CommandOutput, count};

#[derive(clap::Args)]
pub(crate) struct ReplayArgs {
    /// A recording that a game has saved
    file: PathBuf,
    /// Stop at the first step that reaches this time since the world began, such as 3d8h
    #[arg(long, value_name = "TIME")]
    until: Option<GameTime>,
    /// Write the world as it is at the end, to look into
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(crate) fn run(ReplayArgs { file, until, out }: ReplayArgs) -> Result<CommandOutput> {
    let cannot = || format!("cannot replay {}", file.display());
    let is_input = |out: &PathBuf| {
        out.canonicalize().is_ok_and(|out| file.canonicalize().is_ok_and(|file| file == out))
    };
    anyhow::ensure!(
        !out.as_ref().is_some_and(is_input),
        "--out would replace the recording itself"
    );
    let destination =
        out.as_deref().map(|out| Destination::check(out, OutputKind::World)).transpose()?;
    let mut replay = Replay::load(&file).with_context(cannot)?;
    let start = replay.world().now();
    let (matches, verdict) = loop {
        if until.is_some_and(|until| replay.world().now() >= until) {
            break (
                None,
                format!("It stopped short of the end, which is {}.", moment(replay.end())),
            );
        }
        match replay.step() {
            Ok(true) => {}
            Ok(false) => break (Some(true), "It ends just as it did.".to_owned()),
            Err(error @ ReplayError::Diverged { .. }) => {
                break (Some(false), format!("But {error}."));
            }
            Err(error) => return Err(error).with_context(cannot),
        }
    };
    let mut output = inspect::world(replay.world()).with_context(cannot)?;
    let played = format!(
        "Played {} inputs, from {} to {}. {verdict}",
        count(replay.played()),
        moment(start),
        moment(replay.world().now())
    );
    output.lines.insert(0, played);
    if let Some((out, destination)) = out.zip(destination) {
        destination.write_world_or_rescue(replay.world())?;
        output.lines.insert(1, format!("Wrote {}.", out.display()));
    }
    (output.json["inputs"], output.json["matches"]) = (replay.played().into(), matches.into());
    Ok(output.answering(matches != Some(false)))
}
