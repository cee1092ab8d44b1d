//! The pool beside rayon, on the same rounds of the same jobs: a few minds each, taking in what they see.

use std::num::NonZeroUsize;

use criterion::Criterion;
use rayon::prelude::*;
use townsfolk_core::GameTime;
use townsfolk_memory::{Link, Memory};
use townsfolk_microbench::minds::{NODES, links, mind};
use townsfolk_scheduler::{Job, Pool};

use crate::{Renewed, size};

const THREADS: NonZeroUsize = NonZeroUsize::new(2).unwrap();
/// The jobs that are run before the minds are made afresh.
const JOBS: u32 = 21 * 8_192;

struct Glances {
    memory: Box<Memory>,
    links: Vec<Link>,
    /// Jobs differ in length, as settlements do.
    glances: usize,
    now: GameTime,
}

impl Job for Glances {
    fn run(&mut self) {
        self.now += GameTime::minutes(1);
        let views = self.links.chunks(14).cycle().skip(self.now.as_seconds() as usize / 60 % 28);
        views
            .take(self.glances)
            .for_each(|view| self.memory.observe(self.now, GameTime::seconds(60), view));
    }
}

fn jobs(count: u32) -> Vec<Glances> {
    Vec::from_iter((0..count).map(|who| {
        let links = links(NODES, who);
        let (memory, links) =
            (Box::new(mind(&links)), links.iter().map(|(link, _)| *link).collect());
        Glances { memory, links, glances: 1 + who as usize % 8, now: GameTime::ZERO }
    }))
}

pub(crate) fn rounds(criterion: &mut Criterion) {
    let mut pool = Pool::new(THREADS).unwrap();
    let rayon = rayon::ThreadPoolBuilder::new().num_threads(THREADS.get()).build().unwrap();
    for count in [32, 256, size(2_048, 300)] {
        let mut group = criterion.benchmark_group(format!("pool/{count} jobs"));
        let mut side = |name: &str, round: &mut dyn FnMut(&mut Vec<Glances>)| {
            let mut jobs = Renewed::every(JOBS / count, || jobs(count));
            group.bench_function(name, |bencher| {
                let done = jobs.time(bencher, &mut *round);
                assert!(done.iter().all(|job| job.now == done[0].now), "a job was missed");
                assert!(done[0].now > GameTime::ZERO, "no job was run");
            });
        };
        side("ours", &mut |jobs| pool.run(jobs));
        side("rayon", &mut |jobs| rayon.install(|| jobs.par_iter_mut().for_each(Job::run)));
    }
}
