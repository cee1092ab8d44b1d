//! How long the game's steps take, and where that time goes.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use townsfolk::{StepError, StepReport};

use crate::Phases;

#[derive(Debug, Default)]
pub(super) struct Timing {
    /// The latest steps, oldest first.
    steps: VecDeque<(Duration, StepReport)>,
    /// Only while someone looks at it, since it takes the place of the game's own subscriber to `tracing`.
    profile: Option<Profile>,
}

#[derive(Debug)]
struct Profile {
    phases: Phases,
    steps: u32,
    stepping: Duration,
    answering: Duration,
    last_seen: Instant,
}

const STEPS: usize = 600;

/// A profile ends when no one has looked at it for this long.
const UNSEEN: Duration = Duration::from_secs(5);

impl Timing {
    pub(super) fn step(
        &mut self,
        step: impl FnOnce() -> Result<StepReport, StepError>,
    ) -> Result<StepReport, StepError> {
        self.profile.take_if(|profile| profile.last_seen.elapsed() > UNSEEN);
        let start = Instant::now();
        let report = match &self.profile {
            Some(profile) => profile.phases.during(step),
            None => step(),
        }?;
        let took = start.elapsed();
        if let Some(profile) = &mut self.profile {
            (profile.steps, profile.stepping) =
                (profile.steps.saturating_add(1), profile.stepping + took);
        }
        self.steps.drain(..self.steps.len().saturating_sub(STEPS - 1));
        self.steps.push_back((took, report));
        Ok(report)
    }

    pub(super) fn note_answering(&mut self, took: Duration) {
        self.profile.iter_mut().for_each(|profile| profile.answering += took);
    }

    /// Times are in microseconds, and those of phases are for an average step.
    pub(super) fn view(&mut self) -> Value {
        let (none, now) = (Duration::ZERO, Instant::now());
        let profile = self.profile.get_or_insert_with(|| Profile {
            phases: Phases::default(),
            steps: 0,
            stepping: none,
            answering: none,
            last_seen: now,
        });
        profile.last_seen = now;
        let each = |spent: Duration| spent.as_secs_f64() * 1e6 / f64::from(profile.steps.max(1));
        // Thinking is part of the jobs, and only this thread's share of it is seen.
        let phases = profile.phases.spent().into_iter().filter(|(phase, _)| *phase != "thinking");
        let reports = || self.steps.iter().map(|(_, report)| report);
        json!({
            "steps": Vec::from_iter(self.steps.iter().map(|(took, _)| took.as_micros() as u64)),
            "thoughts": reports().map(|report| report.thoughts).sum::<u64>(),
            "backlog": reports().filter_map(|report| report.backlog).max().map(|wait| wait.as_millis()),
            "profiled": profile.steps,
            "step": each(profile.stepping),
            "phases": Vec::from_iter(phases.map(|(phase, spent)| (phase, each(spent)))),
            "answering": each(profile.answering),
        })
    }
}
