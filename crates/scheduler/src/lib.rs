//! Who works when, and on which thread: a timer queue, a budget of work units, and a work-stealing
//! pool.
//!
//! This crate must never know what a character is, and never reads the wall clock.

mod budget;
mod pool;
mod queues;
mod sync;
mod timer_queue;
mod timers;

pub use budget::{Budget, Pace};
pub use pool::{Job, Pool};
pub use timer_queue::{TimerQueue, Withheld};
pub use timers::{Timers, Urgency};
