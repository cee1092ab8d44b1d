//! Writes the saved worlds that later releases must open, and prints what a release reads in a world.
//!
//! It uses only the public interface of release 0.1.0, so the same source builds with that release and
//! with today's. `docs/format.md` says how the specimens are made and used.
#![allow(clippy::print_stdout, reason = "it is a command")]

mod content;
mod describe;
mod write;

use std::error::Error;
use std::path::Path;

use townsfolk::{Replay, World};

const USAGE: &str = "usage: specimens write FOLDER SEED | describe FILE | describe FILE --full";

fn main() -> Result<(), Box<dyn Error>> {
    let args = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(args.iter().map(String::as_str))[..] {
        ["write", folder, seed] => write::specimens(Path::new(folder), seed.parse()?)?,
        ["describe", file] => print!("{}", describe::brief(&describe::world(open(file)?))),
        ["describe", file, "--full"] => {
            for (label, items) in describe::world(open(file)?) {
                items.iter().for_each(|item| println!("{label}: {item}"));
            }
        }
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

/// A saved world, or the world that a recording starts from.
fn open(file: &str) -> Result<World, Box<dyn Error>> {
    Ok(if file.ends_with(".run") { Replay::load(file)?.into_world() } else { World::load(file)? })
}
