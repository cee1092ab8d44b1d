//! The threads that run a wave's jobs, and the buffers that one step leaves for the next.

use std::io;
use std::mem::take;
use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};

use townsfolk_core::EventId;
use townsfolk_scheduler::{Job, Pool};

use super::job::{Phase, SettlementJob};
use super::turn::Turn;

/// How many turns each part of a crowd has.
const PART: usize = 6;
/// Fewer turns than this are over before a sleeping worker could be woken.
const FEW: usize = 8;

/// What a step works with, kept so that a warm step allocates nothing.
#[expect(clippy::vec_box, reason = "turns are large, and move between jobs")]
pub(crate) struct StepScratch {
    /// Only ever reached through `&mut`. The lock is what lets a `World` be shared between threads.
    pool: Mutex<Pool<SettlementJob>>,
    /// The settlement and the slot of each who thinks in this wave, by settlement.
    pub(super) picked: Vec<(u16, u32)>,
    /// Whether that is everyone who is due. Their timers are then left for the jobs to remove.
    pub(super) has_picked_all: bool,
    pub(super) jobs: Vec<SettlementJob>,
    /// The jobs that take a further round.
    waiting: Vec<SettlementJob>,
    pub(super) ended_turns: Vec<Box<Turn>>,
    pub(super) spare_turns: Vec<Box<Turn>>,
    pub(super) is_stepping: bool,
    pub(super) is_merging: bool,
}

impl StepScratch {
    /// Whether the call that is being made is part of a step, and not the game's own.
    pub(crate) fn is_stepping(&self) -> bool {
        self.is_stepping
    }

    /// Whether a wave's merge is making calls of its own. What those set going is left for a later step.
    pub(crate) fn is_merging(&self) -> bool {
        self.is_merging
    }

    pub(super) fn set_threads(&mut self, threads: NonZeroUsize) -> io::Result<()> {
        self.pool = Mutex::new(Pool::new(threads)?);
        Ok(())
    }

    /// Takes every job through all its phases. Most need only one round of the pool.
    ///
    /// In a step that `is_busy`, a worker is worth waking for fewer turns. `new_event` gives the next event's id.
    pub(super) fn run_jobs(
        &mut self,
        is_busy: bool,
        mut new_event: impl FnMut() -> Option<EventId>,
    ) {
        phase!("jobs");
        let pool = self.pool.get_mut().unwrap_or_else(PoisonError::into_inner);
        let mut round = |jobs: &mut Vec<SettlementJob>, fewest: usize| {
            if jobs.iter().map(|job| job.turns.len()).sum::<usize>() < fewest {
                jobs.iter_mut().for_each(Job::run);
            } else {
                pool.run(jobs);
            }
        };
        round(&mut self.jobs, if is_busy { 2 } else { FEW });
        self.waiting.extend(self.jobs.extract_if(.., |job| job.phase != Phase::Done));

        let mut parts = Vec::new();
        for crowd in self.waiting.iter_mut().filter(|job| job.phase == Phase::Think) {
            let mut turns = take(&mut crowd.turns).into_iter();
            while turns.len() > 0 {
                parts.push(crowd.thinking_part(turns.by_ref().take(PART).collect()));
            }
        }
        round(&mut parts, FEW);

        // Events are numbered for the whole world, here and in order of settlement, so that no thread's speed matters.
        let mut parts = parts.into_iter().peekable();
        for job in &mut self.waiting {
            while let Some(part) = parts.next_if(|part| part.settlement == job.settlement) {
                job.turns.extend(part.turns);
            }
            job.turns
                .iter_mut()
                .for_each(|turn| turn.event = turn.caused().and_then(|_| new_event()));
            job.phase = Phase::Commit;
        }
        round(&mut self.waiting, FEW);
        self.jobs.append(&mut self.waiting);
    }
}

impl Default for StepScratch {
    fn default() -> Self {
        Self {
            pool: Mutex::new(Pool::inline()),
            picked: Vec::new(),
            has_picked_all: false,
            jobs: Vec::new(),
            waiting: Vec::new(),
            ended_turns: Vec::new(),
            spare_turns: Vec::new(),
            is_stepping: false,
            is_merging: false,
        }
    }
}
