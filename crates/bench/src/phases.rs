//! Time by phase, from the spans that the feature `tracing` puts in a step.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// Each phase's name, its time so far, and when it was last entered. A span's id is its phase's position, from 1.
#[derive(Default)]
pub(crate) struct Phases(Mutex<Vec<(&'static str, Duration, Instant)>>);

impl Phases {
    /// The time that this thread spends in each phase, while it does `work`.
    pub(crate) fn during(
        work: impl FnOnce() -> Result<()>,
    ) -> Result<Vec<(&'static str, Duration)>> {
        let phases = Arc::new(Self::default());
        tracing::subscriber::with_default(Arc::clone(&phases), work)?;
        Ok(phases.all().iter().map(|(name, spent, _)| (*name, *spent)).collect())
    }

    fn all(&self) -> MutexGuard<'_, Vec<(&'static str, Duration, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Subscriber for Phases {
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
