use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use townsfolk::{Content, GameTime, StepReport, World, WorldDef};

use crate::output::{Output, count};
use crate::{inspect, unattended};

/// The most threads that are worth asking for.
const THREADS: usize = 1_024;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder of content [default: the built-in village]
    content: Option<PathBuf>,
    /// How many days to live
    #[arg(long, value_name = "D", value_parser = days, allow_negative_numbers = true)]
    days: GameTime,
    /// The world file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Go on from this world file, which may be the same as --out
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Grow the population to this, over as many linked settlements as it takes
    #[arg(long, value_name = "N", value_parser = |text: &str| at_least_one(text, usize::MAX), allow_negative_numbers = true)]
    npcs: Option<NonZeroUsize>,
    /// What all chance follows from [default: 1]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many threads to use, which changes nothing but speed [default: one for each core]
    #[arg(long, value_name = "T", value_parser = |text: &str| at_least_one(text, THREADS), allow_negative_numbers = true)]
    threads: Option<NonZeroUsize>,
}

pub(crate) fn run(args: Args) -> Result<Output> {
    check_destination(&args.out)?;
    let content = args.content.as_ref().map(Content::from_folder).transpose()?;
    let (mut world, pages_read) = match &args.from {
        Some(file) => resume(file, content, &args)?,
        None => {
            let def = WorldDef::seeded(args.seed.unwrap_or(1));
            let def = args.npcs.map_or(def, |npcs| def.npcs(npcs.get()));
            (World::new(&content.unwrap_or_else(Content::village), def)?, 0)
        }
    };
    unattended(&mut world, args.threads)?;
    let report = live(&mut world, args.days)?;
    world.save(&args.out)?;

    let mut output = inspect::world(&world);
    output.lines.insert(
        0,
        format!("Wrote {}, after {} decisions.", args.out.display(), count(report.decisions)),
    );
    output.json["decisions"] = report.decisions.into();
    output.json["pages_written"] = output.json["pages"].clone();
    output.json["pages_read"] = pages_read.into();
    Ok(output)
}

/// The world in `file`, and how many pages it had.
fn resume(file: &Path, content: Option<Content>, args: &Args) -> Result<(World, u64)> {
    let mut world = World::load(file)?;
    let (name, pages) = (file.display(), world.summary().pages);
    if content.is_some_and(|content| !world.is_made_from(&content)) {
        bail!(
            "{name} was made from other content, and a world cannot change its content; leave the folder out to go on under its own"
        );
    }
    if let Some(seed) = args.seed.filter(|seed| *seed != world.seed()) {
        bail!(
            "{name} has seed {}, and a world keeps its seed; leave out --seed {seed}",
            world.seed()
        );
    }
    if let Some(npcs) = args.npcs {
        world.grow(npcs.get())?;
    }
    Ok((world, pages))
}

/// Lives `span`, with a progress bar if standard error is a terminal.
fn live(world: &mut World, span: GameTime) -> Result<StepReport> {
    let (start, end) = (world.now(), world.now() + span);
    ensure!(end <= GameTime::LIMIT, "a world cannot live past day {}", GameTime::LIMIT.as_days());
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")?;
    let bar =
        ProgressBar::new(span.as_seconds()).with_style(style).with_finish(ProgressFinish::AndClear);
    let mut report = StepReport::default();
    while world.now() < end {
        bar.set_message(crate::output::moment(world.now()));
        // To a whole ten minutes, so that where the bar is redrawn adds no step to the grid.
        let next = GameTime::minutes((world.now().as_seconds() / 600 + 1) * 10);
        report += world.live(next.min(end) - world.now())?;
        bar.set_position((world.now() - start).as_seconds());
    }
    Ok(report)
}

/// Finds the usual mistakes before the bake rather than after it.
fn check_destination(out: &Path) -> Result<()> {
    let cannot = || format!("cannot write {}", out.display());
    ensure!(!out.is_dir(), "{}: it is a folder", cannot());
    let is_content =
        out.extension().is_some_and(|extension| extension == "toml" || extension == "ftl");
    ensure!(!(is_content && out.exists()), "{}: it is a content file", cannot());
    let path = std::path::absolute(out).with_context(cannot)?;
    let folder = path.parent().unwrap_or(&path);
    ensure!(
        folder.is_dir(),
        "{}: there is no folder {}",
        cannot(),
        out.parent().unwrap_or(folder).display()
    );
    tempfile::tempfile_in(folder).map(drop).with_context(cannot)
}

/// A number of days, to the nearest minute.
fn days(text: &str) -> Result<GameTime> {
    let days = text
        .parse()
        .ok()
        .filter(|days: &f64| days.is_finite())
        .context("it must be a number, such as 30 or 0.5")?;
    ensure!(days >= 0.0, "time cannot run backwards");
    Ok(GameTime::minutes((days * 1_440.0).round() as u64))
}

fn at_least_one(text: &str, most: usize) -> Result<NonZeroUsize> {
    let number: NonZeroUsize = text.parse().ok().context("it must be a whole number, 1 or more")?;
    ensure!(number.get() <= most, "it can be at most {most}");
    Ok(number)
}
