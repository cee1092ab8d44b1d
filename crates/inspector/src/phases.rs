//! Time by phase, from the spans that the feature `tracing` puts in a step.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tracing::span::{Attributes, Id, Record};
use tracing::{Dispatch, Event, Metadata, Subscriber};

/// Each phase's name, its time so far, and when it was last entered. A span's id is its phase's position, from 1.
#[derive(Debug, Default)]
struct Stopwatch(Mutex<Vec<(&'static str, Duration, Instant)>>);

/// The time that has been spent in each phase.
#[derive(Debug)]
pub struct Phases(Dispatch);

impl Phases {
    /// Adds the time that this thread spends in each phase, while it does `work`.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        tracing::dispatcher::with_default(&self.0, work)
    }

    /// Each phase with its time so far, in the order in which they were first entered.
    pub fn spent(&self) -> Vec<(&'static str, Duration)> {
        let all = self.0.downcast_ref().map(Stopwatch::all);
        all.iter().flat_map(|all| all.iter()).map(|(name, spent, _)| (*name, *spent)).collect()
    }
}

impl Default for Phases {
    fn default() -> Self {
        Self(Dispatch::new(Stopwatch::default()))
    }
}

impl Stopwatch {
    fn all(&self) -> MutexGuard<'_, Vec<(&'static str, Duration, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Subscriber for Stopwatch {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_span() && metadata.target() == "townsfolk" && metadata.name() != "step"
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let (name, mut all) = (span.metadata().name(), self.all());
        let position = all.iter().position(|phase| phase.0 == name).unwrap_or_else(|| {
            all.push((name, Duration::ZERO, Instant::now()));
            all.len() - 1
        });
        Id::from_u64(position as u64 + 1)
    }

    fn enter(&self, span: &Id) {
        self.all()[span.into_u64() as usize - 1].2 = Instant::now();
    }

    fn exit(&self, span: &Id) {
        let (_, spent, entered) = &mut self.all()[span.into_u64() as usize - 1];
        *spent += entered.elapsed();
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event<'_>) {}
}
