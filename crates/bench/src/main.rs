//! The benchmarks of whole worlds, each beside its baseline in one run. `docs/performance.md` has the methods.
#![allow(clippy::print_stdout, clippy::disallowed_methods, reason = "a benchmark times and prints")]

mod bake;
mod city;
mod dawn;
mod frame;
mod game;
mod history;
mod inspector;
mod measure;
mod million;

mod plot;
mod population_plot;
mod shapes;
mod sheet;
mod sizes;
mod store;
mod talk;
mod worlds;
mod year;
mod years;

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};

use crate::sheet::Sheet;

/// Measures whole worlds; `cargo bench` times the parts. Build nothing while it runs.
#[derive(Clone, Parser)]
#[command(name = "cargo xtask bench")]
struct Options {
    /// Which to run [default: all, which takes about three hours]
    names: Vec<BenchName>,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
    /// Run them small, only to see that they work
    #[arg(long)]
    quick: bool,
    /// A folder of content, and again for each mod [default: the built-in village]
    #[arg(long, value_name = "FOLDER")]
    content: Vec<PathBuf>,
    /// How many people [default: each benchmark's own]
    #[arg(long, value_name = "N")]
    people: Option<NonZeroUsize>,
    /// How many days to bake, or for `year` and `years` to live [default: each benchmark's own]
    #[arg(long, value_name = "D")]
    days: Option<u16>,
    /// For `frame`, `dawn` and `inspector`: a baked world, or for `million` a folder of them. If it is not there, it is baked and kept.
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// For `frame`, `dawn` and `inspector`: how many days to live at the history level before `--days` [default: 365]
    #[arg(long, value_name = "D")]
    age: Option<u16>,
    /// For `frame`: how many of the people are awake, and again for each further day to play [default: all]
    #[arg(long, value_name = "N")]
    awake: Vec<usize>,
    /// How many threads a world has
    #[arg(long, value_name = "T", default_value = "2")]
    threads: NonZeroUsize,
    /// For `frame` and `dawn`: the time that a step may take
    #[arg(long, value_name = "MICROSECONDS", default_value_t = 2_000)]
    budget: u64,
    /// For `frame`: how many game hours to play [default: 24]
    #[arg(long, value_name = "H")]
    hours: Option<u16>,
    /// For `frame`: page out what is past this
    #[arg(long, value_name = "MB")]
    memory_budget: Option<u32>,
    /// For `frame` and `dawn`: wait out each sixtieth of a second, rather than going straight on
    #[arg(long)]
    paced: bool,
    /// For `frame` and `century`: where to draw the steps or the population [default: target/NAME.svg]
    #[arg(long, value_name = "SVG")]
    plot: Option<PathBuf>,
    /// For `year` and `century`: the `townsfolk` command of release 0.1.0, which is their baseline
    #[arg(long, value_name = "PROGRAM")]
    baseline: Option<PathBuf>,
    /// For `shapes`: which to measure, and again for each other [default: all]
    #[arg(long)]
    shape: Vec<shapes::Shape>,
    /// The one benchmark that a child process is to run, whichever its parent was given. It prints JSON.
    #[arg(long, hide = true)]
    only: Vec<BenchName>,
    /// The part that a child process is to play, and the folder that it shares with its parent.
    #[arg(long, hide = true, num_args = 2)]
    part: Vec<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum BenchName {
    /// The bytes of memories and ties, and the work units of plans
    Sizes,
    /// A day under a memory budget, beside the same in RAM
    Store,
    /// Baking on one thread and on several, in villages and in one city
    Bake,
    /// A year of 1,000 people, action by action
    Year,
    /// A game day at 60 steps a second, with a player in it
    Frame,
    /// Everyone waking at once, with a budget and without
    Dawn,
    /// Steps in a city, on a vast map and in other shapes of world, beside plain villages
    Shapes,
    /// 10,000 awake among a million, beside those alone
    Million,
    /// What five years do to a town
    Years,
    /// A century of 1,000 people at the history level
    Century,
    /// Thirty days' sleep among 5,000 people, beside living them in full
    Sleep,
    /// Steps while a page looks through the inspector, beside the same steps unwatched
    Inspector,
    /// Answers and briefs, from a mind with ten times the memories
    Talk,
}

impl Options {
    /// The `full` size, or with `--quick` the `small` one.
    fn size<T>(&self, full: T, small: T) -> T {
        if self.quick { small } else { full }
    }

    fn people(&self, full: usize, small: usize) -> usize {
        self.people.map_or(self.size(full, small), NonZeroUsize::get)
    }

    fn days(&self, full: u16, small: u16) -> u64 {
        self.days.unwrap_or(self.size(full, small)).into()
    }

    /// Writes the picture that the benchmark `name` has drawn.
    fn write_plot(&self, name: &str, svg: &str) -> Result<()> {
        let path = self.plot.clone().unwrap_or_else(|| format!("target/{name}.svg").into());
        let written =
            fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, svg));
        written.with_context(|| format!("cannot write {}", path.display()))
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let names = match (options.only.as_slice(), options.names.as_slice()) {
        ([only, ..], _) => std::slice::from_ref(only),
        ([], []) => BenchName::value_variants(),
        ([], names) => names,
    };
    let is_json = options.json || !options.only.is_empty();
    let mut all = serde_json::Map::new();
    for name in names {
        let key = format!("{name:?}").to_lowercase();
        // Each has a process of its own, so that none inherits another's heap.
        let sheet =
            if names.len() > 1 { measure::in_child(&key, &[]) } else { run(*name, &options) };
        let sheet = sheet.with_context(|| format!("`{key}` failed"))?;
        if !is_json {
            println!("{key}\n{sheet}");
        }
        all.insert(key, serde_json::to_value(sheet)?);
    }
    if is_json {
        println!("{:#}", serde_json::Value::from(all));
    }
    Ok(())
}

fn run(name: BenchName, options: &Options) -> Result<Sheet> {
    let run = match name {
        BenchName::Sizes => sizes::run,
        BenchName::Store => store::run,
        BenchName::Bake => bake::run,
        BenchName::Year => year::run,
        BenchName::Frame => frame::run,
        BenchName::Dawn => dawn::run,
        BenchName::Shapes => shapes::run,
        BenchName::Million => million::run,
        BenchName::Years => years::run,
        BenchName::Century => history::century,
        BenchName::Sleep => history::sleep,
        BenchName::Inspector => inspector::run,
        BenchName::Talk => talk::run,
    };
    let mut sheet = Sheet::default();
    run(options, &mut sheet).map(|()| sheet)
}
