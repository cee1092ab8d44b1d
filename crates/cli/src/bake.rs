use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Value, json};
use townsfolk::{
    Change, Content, GameTime, How, PagingError, PatchMode, PatchReport, SledStore, StepError,
    StepReport, World, WorldDef,
};

use crate::destination::{Destination, OutputKind};
use crate::output::{CommandOutput, ExitStatus, count, quoted};
use crate::{inspect, interrupt, unattended};

/// The most threads that are worth asking for.
const THREADS: usize = 1_024;

#[derive(clap::Args)]
pub(crate) struct BakeArgs {
    /// A folder of content, and then those of any mods [default: the built-in village]
    content: Vec<PathBuf>,
    /// How many days to live in full, after any years
    #[arg(long, value_name = "D", value_parser = days, allow_negative_numbers = true, required_unless_present = "years")]
    days: Option<GameTime>,
    /// How many years to live first at the history level, where days pass at a stride
    #[arg(long, value_name = "Y", value_parser = years, allow_negative_numbers = true)]
    years: Option<f64>,
    /// How many days make a stride of those years. A short one is slower, and closer to living in full
    #[arg(long, value_name = "DAYS", default_value = "182", requires = "years", value_parser = |text: &str| at_least_one(text, 365), allow_negative_numbers = true)]
    stride: NonZeroUsize,
    /// Live only one day in every N, and pass over the rest, as for the early years of a long history
    #[arg(long, value_name = "N", value_parser = |text: &str| at_least_one(text, 36_500), allow_negative_numbers = true)]
    coarse: Option<NonZeroUsize>,
    /// The world file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Go on from this world file, which may be the same as --out, under the content if that is given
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
    /// Keep at most this much long-term memory in RAM, such as 64MiB, and page the rest beside --out
    #[arg(long, value_name = "SIZE", value_parser = size, allow_hyphen_values = true)]
    memory_budget: Option<u64>,
    /// With --from and a content folder, refuse to drop anything that the content no longer has
    #[arg(long, requires_all = ["from", "content"])]
    strict: bool,
}

pub(crate) fn run(args: BakeArgs) -> Result<CommandOutput> {
    let destination = Destination::check(&args.out, OutputKind::World)?;
    interrupt::listen("Stopping, to save what has been lived. Interrupt again to give that up.")?;
    let (mut world, patch) = begin(&args, destination.folder())?;
    unattended(&mut world, args.threads)?;
    let years =
        GameTime::days((args.years.unwrap_or(0.0) * world.year().as_days() as f64).round() as u64);
    let (days, history_ends) = (args.days.unwrap_or_default(), world.now() + years);
    let end = history_ends + days;
    ensure!(end <= GameTime::LIMIT, "a world cannot live past day {}", GameTime::LIMIT.as_days());
    let mut report =
        live_years(&mut world, history_ends, GameTime::days(args.stride.get() as u64))?;
    report += live_days(&mut world, end, args.coarse.map_or(1, |every| every.get() as u64))?;
    let paging = world.paging_stats();
    // The summary is made before the save, so that a bake whose summary fails writes no file.
    let mut output = inspect::world(&world)?;
    destination.write_world_or_rescue(&world)?;

    let mut lines = Vec::from_iter(
        patch
            .iter()
            .flat_map(|patch| patch.to_string().lines().map(str::to_owned).collect::<Vec<_>>()),
    );
    lines.push(match report.decisions {
        0 if args.years.is_some() => format!("Wrote {}.", args.out.display()),
        decisions => format!("Wrote {}, after {} decisions.", args.out.display(), count(decisions)),
    });
    if world.now() < end {
        let (out, days) = (
            quoted(&args.out),
            (end - world.now().max(history_ends)).as_seconds() as f64 / 86_400.0,
        );
        let years =
            match (history_ends - world.now()).as_days() as f64 / world.year().as_days() as f64 {
                0.0 => String::new(),
                years => format!(" --years {years:.4} --stride {}", args.stride),
            };
        let budget =
            args.memory_budget.map(|bytes| format!(" --memory-budget {bytes}")).unwrap_or_default();
        let coarse = args.coarse.map(|every| format!(" --coarse {every}")).unwrap_or_default();
        lines.push(format!("It was interrupted. To finish: townsfolk bake --from {out}{years} --days {days:.4} --out {out}{coarse}{budget}"));
        output.status = ExitStatus::Interrupted;
    }
    if args.memory_budget.is_some() {
        lines.push(format!(
            "It paged out {} pages, and read {} back.",
            count(paging.pages_written),
            count(paging.pages_read)
        ));
    }
    output.lines.splice(..0, lines);
    output.json["decisions"] = report.decisions.into();
    output.json["pages_written"] = paging.pages_written.into();
    output.json["pages_read"] = paging.pages_read.into();
    output.json["interrupted"] = (world.now() < end).into();
    output.json["changes"] = patch.iter().flat_map(PatchReport::changes).map(change_json).collect();
    Ok(output)
}

/// Loads or creates the world to bake, with the report of any patch. Its pages go to `folder`.
fn begin(args: &BakeArgs, folder: &Path) -> Result<(World, Option<PatchReport>)> {
    let content =
        (!args.content.is_empty()).then(|| Content::from_folders(&args.content)).transpose()?;
    content.iter().for_each(crate::check::show_warnings);
    let npcs = args.npcs.map(NonZeroUsize::get);
    let mut world = match &args.from {
        Some(file) => World::load(file)?,
        None => {
            // Only the content's own people are made here. The rest are added below, once the memory budget is set.
            let content = content.clone().unwrap_or_else(Content::village);
            let written = content.population();
            World::new(
                &content,
                WorldDef::seeded(args.seed.unwrap_or(1))
                    .npcs(npcs.map_or(written, |npcs| npcs.min(written))),
            )?
        }
    };
    if let Some((file, seed)) =
        args.from.as_ref().zip(args.seed).filter(|(_, seed)| *seed != world.seed())
    {
        bail!(
            "{} has seed {}, and a world keeps its seed; leave out --seed {seed}",
            file.display(),
            world.seed()
        );
    }
    world.set_page_store(SledStore::in_folder(folder));
    world.set_memory_budget(args.memory_budget);

    let mut report = None;
    if let Some(content) =
        content.filter(|content| args.from.is_some() && !world.is_made_from(content))
    {
        let mode = if args.strict { PatchMode::Strict } else { PatchMode::Lenient };
        report = Some(world.patch(&content, mode)?);
    }
    npcs.map(|npcs| world.grow(npcs)).transpose()?;
    Ok((world, report))
}

fn change_json(change: &Change) -> Value {
    let (how, from) = match &change.how {
        How::Added => ("added", None),
        How::Renamed { from, .. } => ("renamed", Some(from)),
        _ => ("removed", None),
    };
    json!({ "change": how, "table": change.table, "key": change.key, "from": from, "dropped": change.dropped })
}

/// Lives at the history level until `end`, a `stride` at a time.
fn live_years(world: &mut World, end: GameTime, stride: GameTime) -> Result<StepReport> {
    if world.now() >= end {
        return Ok(StepReport::default());
    }
    let usual = world.stride();
    world.set_stride(stride)?;
    let report = live_in_stretches(world, end, |world| {
        // Each stretch ends at a midnight, where pausing changes nothing.
        let next = GameTime::days(world.now().as_days()) + world.year().min(stride.scaled(4.0));
        world.live_as_history(GameTime::days(next.as_days()).min(end) - world.now())
    })?;
    world.set_stride(usual)?;
    Ok(report)
}

/// Lives one day in `every` until `end`.
fn live_days(world: &mut World, end: GameTime, every: u64) -> Result<StepReport> {
    live_in_stretches(world, end, |world| {
        // Each stretch ends on a whole ten minutes, so that pausing adds no step to the simulation.
        let next = GameTime::minutes((world.now().as_seconds() / 600 + 1) * 10);
        let day = world.now().as_days();
        if day.is_multiple_of(every) {
            world.live(next.min(end) - world.now())
        } else {
            world.pass_over(GameTime::days(day.next_multiple_of(every)).min(end) - world.now())
        }
    })
}

/// Lives one `stretch` after another until `end` or an interruption, with a progress bar if standard error is a terminal.
fn live_in_stretches(
    world: &mut World,
    end: GameTime,
    stretch: impl Fn(&mut World) -> Result<StepReport, StepError>,
) -> Result<StepReport> {
    let (start, mut report) = (world.now(), StepReport::default());
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")?;
    let bar = ProgressBar::new((end - start).as_seconds())
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    while world.now() < end && !interrupt::is_asked() {
        let is_long = end - start > world.year();
        bar.set_message(if is_long {
            format!("year {}", world.date().year)
        } else {
            townsfolk_narrate::moment(world.now())
        });
        match stretch(world) {
            Err(StepError::Paging(error @ PagingError::StoreUnwritable(_))) => {
                // Nothing has been lost yet, and stopping would lose the whole bake.
                let _ = bar.suspend(|| {
                    writeln!(io::stderr(), "warning: {error}; going on with no memory budget")
                });
                world.set_memory_budget(None);
            }
            lived => report += lived?,
        }
        bar.set_position((world.now() - start).as_seconds());
    }
    Ok(report)
}

fn years(text: &str) -> Result<f64> {
    let years = text
        .parse()
        .ok()
        .filter(|years: &f64| years.is_finite())
        .context("it must be a number, such as 100 or 0.5")?;
    ensure!(years >= 0.0, "time cannot run backwards");
    Ok(years)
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

fn size(text: &str) -> Result<u64> {
    let size = text
        .trim()
        .parse::<bytesize::ByteSize>()
        .ok()
        .context("it must be a size, such as 256KiB, 64MiB or 2GB")?;
    Ok(size.as_u64())
}

fn at_least_one(text: &str, most: usize) -> Result<NonZeroUsize> {
    let number: NonZeroUsize = text.parse().ok().context("it must be a whole number, 1 or more")?;
    ensure!(number.get() <= most, "it can be at most {most}");
    Ok(number)
}
