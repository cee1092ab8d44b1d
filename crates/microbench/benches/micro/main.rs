//! The engine's parts, each in one group with its peer or its baseline. `docs/performance.md` has the methods.
#![allow(
    clippy::disallowed_methods,
    clippy::unwrap_used,
    reason = "a benchmark reads the clock, and stops if its workload fails"
)]

mod memory;
mod pages;
mod planning;
mod pool;
mod puzzle;
mod renewed;
mod ties;

use std::time::Duration;

use criterion::Criterion;

use crate::renewed::Renewed;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(3))
        .sample_size(20)
        .configure_from_args();
    let groups = [
        planning::beside_dogoap,
        planning::alone,
        memory::recall,
        memory::upkeep,
        ties::ever_tied,
        ties::broadcast,
        pages::arrival,
        pages::read,
        pool::rounds,
    ];
    groups.into_iter().for_each(|group| group(&mut criterion));
    criterion.final_summary();
}

/// The `full` size, or the `small` one in criterion's test mode, which times nothing.
fn size<T>(full: T, small: T) -> T {
    let has = |flag: &str| std::env::args_os().any(|arg| arg == flag);
    if has("--bench") && !has("--test") { full } else { small }
}
