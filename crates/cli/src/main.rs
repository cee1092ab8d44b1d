//! The `townsfolk` command. `docs/commands.md` describes it.
//!
//! It uses nothing that a game could not: only the `townsfolk` crate, its inspector, and
//! the crates that work alone, `store` among them.

mod ask;
mod bake;
mod causes;
mod check;
mod demo;
mod destination;
mod diary;
mod generations;
mod graph;
mod init;
mod inspect;
mod interrupt;
mod library;

mod output;
mod plan;
mod replay;
mod report;
mod scenario;
mod serve;
mod suspects;
mod ties;
mod weights;
mod why;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use townsfolk::{ContentError, Control, World};

use crate::output::{CommandOutput, ExitStatus};

/// Bakes the lives of game characters, and looks into them.
#[derive(Parser)]
#[command(name = "townsfolk", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON value instead of text
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Bake the built-in village, and show a day in it
    Demo {
        /// Another seed tells another story
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// Where to write the page that shows that day [default: townsfolk-demo.html]
        #[arg(long, value_name = "PAGE")]
        out: Option<PathBuf>,
    },
    /// Write the built-in village to a folder, as content to edit
    Init {
        /// The folder, which is made if need be
        folder: PathBuf,
        /// Write a small game to start your own from, instead of the village
        #[arg(long)]
        minimal: bool,
    },
    /// List the modules of common tasks that content can import, or print one
    Library {
        /// The module to print
        module: Option<String>,
    },
    /// Report every problem in content
    Check {
        /// A folder of content, and then those of any mods
        #[arg(required = true)]
        content: Vec<PathBuf>,
        /// Make a warning a plain no
        #[arg(long)]
        strict: bool,
    },
    /// Print a JSON Schema, for an editor
    Schema {
        /// Which files it is for
        #[arg(default_value = "content")]
        of: init::SchemaKind,
    },
    /// Write one HTML page that shows a day, and what is in each head
    Report(report::ReportArgs),
    /// Run a copy of a world, or a recording, with the live inspector
    Serve(serve::ServeArgs),
    /// Live some years or days, and write a world file
    Bake(bake::BakeArgs),
    /// Sum up a world, or show one character's mind
    Inspect {
        /// A world file
        file: PathBuf,
        /// A character's id or name
        npc: Option<String>,
    },
    /// List who is in a world
    Cast {
        /// A world file
        file: PathBuf,
    },
    /// List everyone who has ever lived in a world, or print their family trees
    Census(generations::census::CensusArgs),
    /// List what has happened, oldest first
    Chronicle(generations::chronicle::ChronicleArgs),
    /// Tell the stories that content's patterns have found
    Stories {
        /// A world file
        file: PathBuf,
    },
    /// Show a character's next day, lived on a copy
    Diary {
        /// A world file
        file: PathBuf,
        /// A character's id or name
        npc: String,
    },
    /// Hear what a character would say of a thing, a person, a place or an event
    Ask(ask::AskArgs),
    /// Sum up who a character is and what they would say, for a writer or a language model
    Brief(ask::BriefArgs),
    /// Show why a character is doing what they do, or is not doing something else
    Why(why::WhyArgs),
    /// Check every byte of a world file
    Verify {
        /// A world file
        file: PathBuf,
    },
    /// Play a recorded run again, and check that it ends as it did
    Replay(replay::ReplayArgs),
    /// List the ties in a world file or a CSV file, true or believed
    Ties(ties::TiesArgs),
    /// Find the cheapest plan for a problem
    Plan(plan::PlanArgs),
    /// Run scenario files
    Test {
        /// A scenario, or a folder of them [default: the built-in scenes]
        path: Option<PathBuf>,
        /// Also print the diaries of these people on the first seed, such as `tam` or `everyone`
        #[arg(long, value_name = "WHO", requires = "path")]
        diary: Option<String>,
    },
}

fn main() -> ExitCode {
    let Cli { command, json } = Cli::parse();
    let printed = run(command, json).and_then(|output| match output.print(json) {
        // A reader that has seen enough, such as `head`, is no failure.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(output.status),
    });
    match printed {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            let faulty = error.downcast_ref::<ContentError>();
            match faulty {
                Some(faulty) => check::show(annotate_snippets::Level::ERROR, faulty.problems()),
                None => _ = writeln!(io::stderr(), "error: {error:#}"),
            }
            ExitCode::from(ExitStatus::Failed as u8)
        }
    }
}

fn run(command: Command, json: bool) -> Result<CommandOutput> {
    interrupt::survive_file_size_limit()?;
    match command {
        Command::Demo { seed, out } => demo::run(seed, out.as_deref()),
        Command::Init { folder, minimal } => init::run(&folder, minimal),
        Command::Library { module } => library::run(module.as_deref()),
        Command::Check { content, strict } => check::run(&content, strict),
        Command::Schema { of } => init::schema(of),
        Command::Report(args) => report::run(&args),
        Command::Serve(args) => serve::run(&args, json),
        Command::Bake(args) => bake::run(args),
        Command::Inspect { file, npc: None } => inspect::world(&World::load(&file)?)
            .with_context(|| format!("cannot read {}", file.display())),
        Command::Inspect { file, npc: Some(npc) } => inspect::mind(&World::load(file)?, &npc),
        Command::Cast { file } => Ok(inspect::cast(&World::load(file)?)),
        Command::Census(args) => generations::census::run(&args),
        Command::Chronicle(args) => generations::chronicle::run(&args),
        Command::Stories { file } => generations::chronicle::stories(&file),
        Command::Diary { file, npc } => diary::run(World::load(file)?, &npc),
        Command::Ask(args) => ask::run(&args),
        Command::Brief(args) => ask::brief(&args),
        Command::Why(args) => why::run(&args),
        Command::Verify { file } => {
            World::verify(&file)?;
            Ok(CommandOutput::new(
                vec![format!("{} is whole.", file.display())],
                serde_json::json!({ "ok": true }),
            ))
        }
        Command::Replay(args) => replay::run(args),
        Command::Ties(args) => ties::run(&args, json),
        Command::Plan(args) => plan::run(args),
        Command::Test { path, diary } => scenario::run(path.as_deref(), diary.as_deref()),
    }
}

/// Readies a world to live with no game attached, on `threads` threads or else one for each core.
fn unattended(world: &mut World, threads: Option<NonZeroUsize>) -> Result<()> {
    let driven: Vec<_> = world
        .npcs()
        .chain(world.animals())
        .filter(|npc| npc.control == Control::Driven)
        .map(|npc| npc.id)
        .collect();
    driven.into_iter().try_for_each(|npc| world.set_control(npc, Control::OffScreen))?;
    let threads =
        threads.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    world.set_threads(threads).with_context(|| format!("cannot start {threads} threads"))
}
