//! The planner beside dogoap, and alone on numbers and on task networks.
//!
//! Every call searches from nothing. All that is kept between them is buffers and the indexed actions.

use std::hint::black_box;

use criterion::{Bencher, Criterion};
use townsfolk_core::Meter;
use townsfolk_microbench::{errands, network};
use townsfolk_planner::{Problem, Search, Status};

use crate::puzzle::Puzzle;

macro_rules! puzzle {
    ($name:literal) => {
        Puzzle::new($name, include_str!(concat!("../../../planner/tests/game/", $name, ".json")))
    };
}

/// Each planner is timed warm, on a problem that is already built, and cold, building it too.
pub(crate) fn beside_dogoap(criterion: &mut Criterion) {
    let puzzles = [
        puzzle!("soldier"),
        puzzle!("villager"),
        puzzle!("blacksmith"),
        puzzle!("heist"),
        puzzle!("unsolvable"),
    ];
    for puzzle in puzzles {
        let (name, problem, peer) = (puzzle.name, puzzle.problem(), puzzle.for_dogoap());
        let mut search = Search::new(problem.clone());
        let (cost, theirs) = ((search.finish() == Status::Found).then(|| search.cost()), peer());
        let agree = cost.zip(theirs).map_or(cost == theirs, |(ours, theirs)| ours <= theirs);
        assert!(agree, "{name}: the two planners were not given the same problem");

        let mut group = criterion.benchmark_group(format!("planning/{name}"));
        group.bench_function("warm", |bencher| search_warm(bencher, &problem));
        group.bench_function("dogoap, warm", |bencher| bencher.iter(&peer));
        group.bench_function("cold", |bencher| {
            bencher.iter(|| Search::new(black_box(&puzzle).problem()).finish());
        });
        group.bench_function("dogoap, cold", |bencher| {
            bencher.iter(|| black_box(&puzzle).for_dogoap()());
        });
    }
}

pub(crate) fn alone(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("planning/alone");
    // Never given to dogoap, which takes gigabytes over it.
    let wide = puzzle!("open_world");
    group.bench_function(wide.name, |bencher| search_warm(bencher, &wide.problem()));
    for (name, problem) in errands::all() {
        let mut search = Search::new(problem.clone());
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                search.begin(black_box(&problem));
                assert_eq!(search.run(&mut Meter::new(u32::MAX)), Status::Found);
            });
        });
    }
    for (name, domain) in network::all() {
        group.bench_function(format!("tasks, {name}"), |bencher| {
            bencher.iter(|| network::carry_out(black_box(&domain), &mut Meter::new(u32::MAX)));
        });
    }
}

fn search_warm<T>(bencher: &mut Bencher, problem: &Problem<T>) {
    let mut search = Search::new(problem.clone());
    bencher.iter(|| {
        search.begin(black_box(problem));
        (search.finish(), search.steps().len(), search.cost())
    });
}
