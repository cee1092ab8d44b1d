//! The pool on real threads and the real deques, which loom cannot see into.
#![cfg(not(loom))]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Barrier};
use std::thread::{self, ThreadId};

use townsfolk_scheduler::{Job, Pool};

struct Run<F>(F, usize, Vec<ThreadId>);

impl<F: Fn(usize) + Send + 'static> Job for Run<F> {
    fn run(&mut self) {
        self.0(self.1);
        self.2.push(thread::current().id());
    }
}

fn jobs<F: Clone>(count: usize, work: F) -> Vec<Run<F>> {
    (0..count).map(|number| Run(work.clone(), number, Vec::new())).collect()
}

fn pool<J: Job>(threads: usize) -> Pool<J> {
    Pool::new(threads.try_into().expect("not zero")).expect("threads start")
}

#[test]
fn thousands_of_uneven_rounds_lose_and_repeat_nothing() {
    let uneven = |number: usize| (0..number % 7 * 200).for_each(|n| _ = std::hint::black_box(n));
    for threads in [2, 8] {
        let mut pool = pool(threads);
        for round in 0..2_000 {
            let mut jobs = jobs(round % 150, uneven);
            pool.run(&mut jobs);
            assert!(
                jobs.iter().map(|job| (job.1, job.2.len())).eq((0..round % 150).map(|n| (n, 1)))
            );
        }
    }
}

#[test]
fn workers_really_take_part() {
    let both = Arc::new(Barrier::new(2));
    let mut jobs = jobs(2, move |_| _ = both.wait());
    pool(2).run(&mut jobs);
    assert_ne!(jobs[0].2, jobs[1].2);
}

#[test]
fn one_thread_means_the_callers() {
    let mut jobs = jobs(100, |_| ());
    pool(1).run(&mut jobs);
    assert!(jobs.iter().all(|job| job.2 == [thread::current().id()]));
}

#[test]
fn a_panic_reaches_the_caller_and_spares_the_pool() {
    let fussy = |number: usize| assert_ne!(number, 40);
    let mut pool = pool(3);
    assert!(catch_unwind(AssertUnwindSafe(|| pool.run(&mut jobs(50, fussy)))).is_err());
    let mut jobs = jobs(40, fussy);
    pool.run(&mut jobs);
    assert!(jobs.len() == 40 && jobs.iter().all(|job| job.2.len() == 1));
}
