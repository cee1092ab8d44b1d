//! The threads that run a wave's jobs, and the buffers that one step leaves for the next.

use std::io;
use std::mem::take;
use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};

use townsfolk_core::{NpcId, SettlementId};
use townsfolk_mind::Percept;
use townsfolk_scheduler::{Job, Pool};

use super::job::{CROWD, Phase, SettlementJob, Turn};

/// Fewer turns than this are over before a sleeping worker could be woken.
const FEW: usize = 8;

/// What a step works with, kept so that a warm step allocates nothing.
#[expect(clippy::vec_box, reason = "turns are large, and move between jobs")]
pub(crate) struct StepScratch {
    /// Only ever reached through `&mut`. The lock is what lets a `World` be shared between threads.
    pool: Mutex<Pool<SettlementJob>>,
    /// Those who think in this wave, by settlement.
    pub(super) picked: Vec<(SettlementId, NpcId)>,
    pub(super) jobs: Vec<SettlementJob>,
    pub(super) ended_turns: Vec<Box<Turn>>,
    pub(super) spare_turns: Vec<Box<Turn>>,
    pub(super) mail: Vec<(NpcId, Percept)>,
    pub(super) unheard: u64,
    /// Each victim of a fatal deed in this wave, and its doer.
    pub(super) slain: Vec<(NpcId, NpcId)>,
}

impl StepScratch {
    pub(super) fn set_threads(&mut self, threads: NonZeroUsize) -> io::Result<()> {
        self.pool = Mutex::new(Pool::new(threads)?);
        Ok(())
    }

    /// Takes every job through all its phases. In a step that `is_busy`, a worker is worth waking for fewer `turns`.
    pub(super) fn run_jobs(&mut self, turns: usize, is_busy: bool) {
        phase!("think");
        if turns < if is_busy { 2 } else { FEW } {
            return self.jobs.iter_mut().for_each(Job::run);
        }
        let pool = self.pool.get_mut().unwrap_or_else(PoisonError::into_inner);
        pool.run(&mut self.jobs);
        if self.jobs.iter().all(|job| job.phase == Phase::Whole) {
            return;
        }

        let mut crowds = Vec::from_iter(self.jobs.extract_if(.., |job| job.phase == Phase::Sense));
        let sizes = Vec::from_iter(crowds.iter().map(|crowd| crowd.turns.len()));
        let mut parts = Vec::new();
        for crowd in &mut crowds {
            let mut turns = take(&mut crowd.turns).into_iter();
            while turns.len() > 0 {
                parts.push(crowd.thinking_part(turns.by_ref().take(CROWD).collect()));
            }
        }
        pool.run(&mut parts);

        let mut turns = parts.into_iter().flat_map(|part| part.turns);
        for (crowd, size) in crowds.iter_mut().zip(sizes) {
            crowd.turns.extend(turns.by_ref().take(size));
            crowd.phase = Phase::Commit;
        }
        pool.run(&mut crowds);
        self.jobs.append(&mut crowds);
    }
}

impl Default for StepScratch {
    fn default() -> Self {
        Self {
            pool: Mutex::new(Pool::inline()),
            picked: Vec::new(),
            jobs: Vec::new(),
            ended_turns: Vec::new(),
            spare_turns: Vec::new(),
            mail: Vec::new(),
            unheard: 0,
            slain: Vec::new(),
        }
    }
}
