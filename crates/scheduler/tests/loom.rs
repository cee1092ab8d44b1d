//! The pool's latch, parking and shutdown under loom, with a locked queue in place of the deques.
//! Run by `cargo xtask loom`.
#![cfg(loom)]

use townsfolk_scheduler::{Job, Pool};

/// Its name, and how often it has run.
#[derive(Debug, PartialEq)]
struct Tally(u32, u32);

impl Job for Tally {
    fn run(&mut self) {
        self.1 += 1;
    }
}

fn check(threads: usize, rounds: u32, preemptions: usize) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(preemptions);
    model.check(move || {
        let mut pool = Pool::new(threads.try_into().expect("not zero")).expect("threads start");
        let mut jobs = vec![Tally(0, 0), Tally(1, 0)];
        for round in 1..=rounds {
            pool.run(&mut jobs);
            assert_eq!(jobs, [Tally(0, round), Tally(1, round)]);
        }
    });
}

#[test]
fn a_pool_that_never_worked_shuts_down() {
    check(3, 0, 3);
}

#[test]
fn each_job_runs_once_and_comes_back_in_order() {
    check(2, 1, 5);
}

#[test]
fn a_worker_left_over_from_one_round_cannot_upset_the_next() {
    check(2, 2, 3);
}

#[test]
fn two_workers_share_a_round() {
    check(3, 1, 2);
}

/// Finishes only once its twin has begun, which takes a second thread.
struct Twin(loom::sync::Arc<(loom::sync::Mutex<u32>, loom::sync::Condvar)>);

impl Job for Twin {
    fn run(&mut self) {
        let (begun, signal) = &*self.0;
        let mut begun = begun.lock().expect("no poison");
        *begun += 1;
        signal.notify_all();
        while *begun < 2 {
            begun = signal.wait(begun).expect("no poison");
        }
    }
}

/// The caller would hide a lost wake-up by doing all the work itself; here it cannot, and loom
/// would report the deadlock.
#[test]
fn a_parked_worker_always_hears_the_bell() {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(3);
    model.check(|| {
        let meeting = loom::sync::Arc::new(Default::default());
        let mut pool = Pool::new(2.try_into().expect("not zero")).expect("threads start");
        pool.run(&mut vec![
            Twin(loom::sync::Arc::clone(&meeting)),
            Twin(loom::sync::Arc::clone(&meeting)),
        ]);
        assert_eq!(*meeting.0.lock().expect("no poison"), 2);
    });
}
