//! The planner beside dogoap, and alone on numbers and on task networks.
//!
//! Every call searches from nothing. All that is kept between them is buffers and the indexed actions.

mod errands;
mod network;
mod puzzle;

use std::hint::black_box;

use anyhow::{Result, ensure};
use townsfolk_core::Meter;
use townsfolk_planner::{Problem, Search, Status};

use self::puzzle::Puzzle;
use crate::Options;
use crate::measure::median_micros;
use crate::sheet::Sheet;

macro_rules! puzzles {
    ($($name:literal),*) => {
        [$(Puzzle::new($name, include_str!(concat!("../../planner/tests/game/", $name, ".json")))),*]
    };
}

pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let samples = options.size(21, 1);
    let puzzles = puzzles!["soldier", "villager", "blacksmith", "heist", "unsolvable"];
    let puzzles = &puzzles[..options.size(puzzles.len(), 2)];
    let mut times = Vec::new();
    for puzzle in puzzles {
        let (name, problem, peer) = (puzzle.name, puzzle.problem(), puzzle.for_dogoap());
        let mut search = Search::new(problem.clone());
        let cost = (search.finish() == Status::Found).then(|| search.cost());
        let agree = cost.zip(peer()).map_or(cost == peer(), |(ours, theirs)| ours <= theirs);
        ensure!(agree, "{name}: the two planners were not given the same problem");
        let cold = median_micros(samples, || Search::new(puzzle.problem()).finish());
        times.push((name, [searching(samples, &problem), cold, median_micros(samples, &peer)]));
    }
    let mean = |column: usize| {
        times.iter().map(|(_, row)| row[column]).product::<f64>().powf(1.0 / times.len() as f64)
    };
    for (name, [warm, cold, theirs]) in
        times.iter().copied().chain([("geometric mean", [0, 1, 2].map(mean))])
    {
        sheet.add(format!("{name}, µs"), warm).beside("dogoap", theirs);
        sheet.add(format!("{name}, from cold, µs"), cold).beside("dogoap", theirs);
    }
    // Never given to dogoap, which takes gigabytes over it.
    let [wide] = puzzles!["open_world"];
    sheet
        .add("open_world, µs", searching(samples, &wide.problem()))
        .beside(times[1].0, times[1].1[0]);

    let mut metered = |name: &str, work: &mut dyn FnMut(&mut Meter)| {
        let mut meter = Meter::new(u32::MAX);
        work(&mut meter);
        sheet
            .add(format!("{name}, µs"), median_micros(samples, || work(&mut Meter::new(u32::MAX))));
        sheet.add(format!("{name}, units"), meter.spent().into());
    };
    for (name, problem) in [("shopping", errands::shopping()), ("crafting", errands::crafting())] {
        let mut search = Search::new(problem.clone());
        metered(name, &mut |meter| {
            search.begin(black_box(&problem));
            assert_eq!(search.run(meter), Status::Found);
        });
    }
    let networks = [
        ("tasks, when reached", network::delivery(false)),
        ("tasks, looking ahead", network::delivery(true)),
        ("tasks, with a search", network::shopping()),
    ];
    for (name, domain) in networks {
        metered(name, &mut |meter| network::carry_out(black_box(&domain), meter));
    }
    Ok(())
}

fn searching<T>(samples: usize, problem: &Problem<T>) -> f64 {
    let mut search = Search::new(problem.clone());
    median_micros(samples, || {
        search.begin(black_box(problem));
        (search.finish(), search.steps().len(), search.cost())
    })
}
