//! The planner beside dogoap, and alone on numbers and on task networks.
//!
//! Every iteration searches from nothing. All that is kept between them is buffers and the indexed
//! actions, and the time to index those is in the table that ends the run.
#![allow(clippy::print_stdout, reason = "this is a report")]

#[path = "planning/errands.rs"]
mod errands;
#[path = "planning/network.rs"]
mod network;
#[path = "planning/puzzle.rs"]
mod puzzle;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};
use townsfolk_core::Meter;
use townsfolk_planner::{Problem, Search, Status};

use crate::puzzle::Puzzle;

const SAMPLES: usize = 20;

macro_rules! puzzles {
    ($($name:literal),*) => {
        [$(Puzzle::new($name, include_str!(concat!("../../planner/tests/game/", $name, ".json")))),*]
    };
}

fn main() {
    let criterion = Criterion::default()
        .sample_size(SAMPLES)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1200))
        .nresamples(2000);
    let mut bench = Bench { criterion: criterion.configure_from_args(), report: Vec::new() };
    bench.beside_dogoap();
    bench.alone();
    bench.criterion.final_summary();
    println!("\n{}", bench.report.join("\n"));
}

struct Bench {
    criterion: Criterion,
    report: Vec<String>,
}

impl Bench {
    fn beside_dogoap(&mut self) {
        self.report.push(format!(
            "{:12}{:>12}{:>12}{:>9}{:>12}{:>9}",
            "median, us", "dogoap", "search", "ratio", "from cold", "ratio"
        ));
        let (mut ratios, mut villager) = (Vec::new(), None);
        let puzzles = puzzles!["soldier", "blacksmith", "heist", "unsolvable", "villager"];
        for puzzle in &puzzles {
            let (name, problem, peer) = (puzzle.name, puzzle.problem(), puzzle.for_dogoap());
            let mut search = Search::new(problem.clone());
            let cost = (search.finish() == Status::Found).then(|| search.cost());
            let agree = cost.zip(peer()).map_or(cost == peer(), |(ours, theirs)| ours <= theirs);
            assert!(agree, "{name}: the two planners were not given the same problem");

            let theirs = self.time(name, "dogoap", &peer);
            let cold = self.time(name, "from cold", || Search::new(puzzle.problem()).finish());
            let warm = self.search(name, &problem);
            villager = warm.filter(|_| name == "villager").or(villager);
            let (Some(theirs), Some(warm), Some(cold)) = (theirs, warm, cold) else { continue };
            let (ratio, cold_ratio) = (theirs / warm, theirs / cold);
            self.report.push(format!(
                "{name:12}{theirs:12.1}{warm:12.2}{ratio:9.0}{cold:12.2}{cold_ratio:9.0}"
            ));
            ratios.push([ratio, cold_ratio]);
        }
        if ratios.len() == puzzles.len() {
            let [mean, cold] = [0, 1].map(|it| geometric_mean(ratios.iter().map(|pair| pair[it])));
            self.report.push(format!("{:36}{mean:9.0}{cold:21.0}", "geometric mean"));
        }

        // Never given to dogoap, which takes gigabytes over it.
        let [wide] = puzzles!["open_world"];
        if let Some((time, villager)) = self.search(wide.name, &wide.problem()).zip(villager) {
            let (name, times) = (wide.name, time / villager);
            self.report.push(format!("{name:24}{time:12.2}   {times:.2} times villager"));
        }
    }

    /// Each of these returns the units that it was charged.
    fn alone(&mut self) {
        self.report
            .push(format!("\n{:24}{:>12}{:>9}{:>12}", "", "median, us", "units", "us a unit"));
        for (name, problem) in
            [("shopping", errands::shopping()), ("crafting", errands::crafting())]
        {
            let mut search = Search::new(problem.clone());
            self.metered("numeric", name, |meter| {
                search.begin(black_box(&problem));
                assert_eq!(search.run(meter), Status::Found);
            });
        }
        for (name, look_ahead) in [("when reached", false), ("looking ahead", true)] {
            let domain = network::delivery(look_ahead);
            self.metered("htn", name, |meter| network::carry_out(black_box(&domain), meter));
        }
        let domain = network::shopping();
        self.metered("htn", "with a search", |meter| network::carry_out(black_box(&domain), meter));
    }

    fn metered(&mut self, group: &str, name: &str, mut work: impl FnMut(&mut Meter)) {
        let mut meter = Meter::new(u32::MAX);
        work(&mut meter);
        if let Some(time) = self.time(group, name, || work(&mut Meter::new(u32::MAX))) {
            let (label, units) = (format!("{group}, {name}"), meter.spent());
            let each = time / f64::from(units);
            self.report.push(format!("{label:24}{time:12.2}{units:9}{each:12.2}"));
        }
    }

    fn search<T>(&mut self, group: &str, problem: &Problem<T>) -> Option<f64> {
        let mut search = Search::new(problem.clone());
        self.time(group, "search", || {
            search.begin(black_box(problem));
            (search.finish(), search.steps().len(), search.cost())
        })
    }

    /// The median of criterion's samples in microseconds, unless it was told to skip them.
    #[expect(clippy::disallowed_methods, reason = "a benchmark reads the clock")]
    fn time<R>(&mut self, group: &str, name: &str, mut work: impl FnMut() -> R) -> Option<f64> {
        let mut samples = Vec::new();
        let mut group = self.criterion.benchmark_group(group);
        group.sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
            bencher.iter_custom(|iterations| {
                let start = Instant::now();
                (0..iterations).for_each(|_| drop(black_box(work())));
                let elapsed = start.elapsed();
                samples.push(elapsed.as_secs_f64() * 1e6 / iterations as f64);
                elapsed
            });
        });
        // Those before the last were the warm-up.
        let mut samples = samples.split_off(samples.len().checked_sub(SAMPLES)?);
        samples.sort_by(f64::total_cmp);
        Some(samples[SAMPLES / 2])
    }
}

#[expect(clippy::disallowed_methods, reason = "this decides nothing in a world")]
fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.product::<f64>().powf(count.recip())
}
