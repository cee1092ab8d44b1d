//! The pool beside rayon, on the same rounds of the same jobs: a few minds each, taking in what they see.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use townsfolk_core::GameTime;
use townsfolk_memory::{Link, Memory};
use townsfolk_scheduler::{Job, Pool};

use crate::measure::{Spread, timed};
use crate::sheet::Sheet;
use crate::{Options, memory};

#[derive(Clone)]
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

pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let mut pool = Pool::new(options.threads)?;
    let rayon = rayon::ThreadPoolBuilder::new().num_threads(options.threads.get()).build()?;
    for count in [32, 256, options.size(2_048, 300)] {
        let mut ours = Vec::from_iter((0..count).map(|who| {
            let links = memory::links(200, who);
            let (memory, links) =
                (Box::new(memory::mind(&links)), links.iter().map(|(link, _)| *link).collect());
            Glances { memory, links, glances: 1 + who as usize % 8, now: GameTime::ZERO }
        }));
        let (mut theirs, mut times) = (ours.clone(), Vec::new());
        let rounds = (options.size(8_192, 32) / count).max(1);
        for _ in 0..options.size(21, 1) {
            let pair = [
                timed(|| (0..rounds).for_each(|_| pool.run(&mut ours))),
                timed(|| {
                    (0..rounds)
                        .for_each(|_| rayon.install(|| theirs.par_iter_mut().for_each(Job::run)))
                }),
            ];
            times.push(pair.map(|time| time.as_secs_f64() * 1e6 / f64::from(rounds)));
        }
        ensure!(
            ours.iter().zip(&theirs).all(|(one, other)| one.now == other.now),
            "a job was missed"
        );
        let [ours, theirs] =
            [0, 1].map(|side| Spread::of(times.iter().map(|pair| pair[side])).at(0.5));
        sheet.add(format!("a round of {count} jobs, µs"), ours).beside("rayon", theirs);
    }
    Ok(())
}
