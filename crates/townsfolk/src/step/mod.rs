//! Advancing time.
//!
//! A step takes the characters who are due in waves. Each wave **picks** timers, lends each settlement that has any
//! to a **job**, runs the jobs on the pool, and **merges** what they hand back. `docs/architecture.md` has a diagram.

/// Opens a span that lasts to the end of the block, if the feature `tracing` is on.
macro_rules! phase {
    ($name:literal) => {
        #[cfg(feature = "tracing")]
        let _span = tracing::debug_span!(target: "townsfolk", $name).entered();
    };
}

mod commit;
mod fetch;
mod job;
mod merge;
mod pick;
mod report;
mod scratch;
mod stride;
mod think;
mod turn;

use crate::exchanges::Due;
use std::io;
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, PagingError};
use townsfolk_scheduler::Budget;

pub use self::report::StepReport;
pub(super) use self::scratch::StepScratch;
pub(super) use self::stride::next_turn;
use self::turn::Turn;
use crate::persist::Input;
use crate::{Stale, StepError, World};

/// One advance of time, with all about it that a replay must be told.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StepInput {
    pub(crate) to: GameTime,
    pub(crate) units: u64,
    /// The slots of those who sit it out.
    deferred: Vec<u32>,
    /// How many waves it had, if a failed read cut it short.
    waves: Option<u32>,
    /// The slots of those whose thought was put off, because a page could not be read in the middle of it.
    put_off: Vec<u32>,
}

/// What a turn sets going is never due before this long after, so it lands in a later step.
pub(crate) const TICK: GameTime = GameTime::millis(1);
/// The grid that [`World::live`] steps on.
const GRID: GameTime = GameTime::minutes(1);
/// The most turns in a wave, which bounds the buffers.
const WAVE: u64 = 4_096;
/// What it costs to review one character's commitments.
const REVIEW_UNITS: u64 = 8;
/// What it costs to review one life.
const LIFE_UNITS: u64 = 16;

const _: () = assert!(Turn::MOST_UNITS as u64 == Budget::MIN.as_units());

impl World {
    /// Advances time by `elapsed`, and lets those who are due think, as far as `budget` allows.
    ///
    /// Whoever does not fit waits for a later step: driven characters go first, and no one waits
    /// for ever. A character thinks at most once in a step, so keep steps to a game minute or less;
    /// [`live`](Self::live) does. Characters who are not due cost nothing.
    ///
    /// Afterwards, read [`intents`](Self::intents) and [`news`](Self::news).
    pub fn step(&mut self, elapsed: GameTime, budget: Budget) -> Result<StepReport, StepError> {
        // Not recorded: each advance of time is.
        self.step_to(self.now + elapsed, budget)
    }

    /// As [`step`](Self::step), for a game that keeps the time itself.
    pub fn step_to(&mut self, time: GameTime, budget: Budget) -> Result<StepReport, StepError> {
        // Not recorded: each advance of time is.
        self.check_step(time, budget)?;
        let deferred = self.choose_deferred(time, most_turns(budget.as_units()));
        let report = self.advance(StepInput { deferred, ..StepInput::new(time, budget) })?;
        self.publish();
        Ok(report)
    }

    /// Lives through `span` with no budget, stepping on each whole game minute in which anything is due. This is baking.
    ///
    /// The report and the news cover the whole span. Driven characters wait for the game. If paging
    /// fails, the world stays at the last minute that it reached, and that news comes with the next.
    pub fn live(&mut self, span: GameTime) -> Result<StepReport, StepError> {
        // Not recorded: each advance of time is.
        self.skip_towards(self.now + span, Budget::UNLIMITED)
    }

    /// Lives towards `end` as [`live`](Self::live) does, but only as far as `budget` goes. Call it each frame
    /// until [`now`](Self::now) is `end`, and a night's sleep or a month at sea holds up no frame.
    ///
    /// No thought is left out: time does not move on while anyone is waiting to think. Hand driven characters
    /// back first, or they will stand and wait for the game.
    pub fn skip_towards(&mut self, end: GameTime, budget: Budget) -> Result<StepReport, StepError> {
        // Not recorded: each advance of time is.
        self.check_step(end, budget)?;
        let (mut report, mut left) = (StepReport::default(), budget);
        while self.now < end && left >= Budget::MIN {
            let is_behind = budget != Budget::UNLIMITED && self.backlog().is_some();
            let next = (self.now.as_millis() / GRID.as_millis() + 1) * GRID.as_millis();
            // Nothing but forgetting happens before the next thing that is due, and one step sees to all of that.
            let quiet = self.next_due(end).unwrap_or(end) - TICK;
            let next = next.max(quiet.as_millis() / GRID.as_millis() * GRID.as_millis());
            let to = if is_behind { self.now } else { GameTime::millis(next).min(end) };
            let done = self.advance(StepInput::new(to, left))?;
            report += done;
            if budget != Budget::UNLIMITED {
                // An empty minute is not quite free.
                left = Budget::units(left.as_units() - done.units.max(1));
            }
        }
        self.publish();
        Ok(report)
    }

    /// Has steps use `threads` threads, of which the caller's is one. A world starts with one, and
    /// then starts none of its own. The number changes nothing but speed.
    pub fn set_threads(&mut self, threads: NonZeroUsize) -> io::Result<()> {
        // Not recorded: it changes no outcome.
        self.scratch.set_threads(threads)
    }

    pub(crate) fn check_step(&self, to: GameTime, budget: Budget) -> Result<(), StepError> {
        match self.now {
            now if to < now => Err(StepError::Backwards { now, to }),
            _ if to > GameTime::LIMIT => Err(StepError::PastLimit),
            _ if budget < Budget::MIN => Err(StepError::BudgetTooSmall(budget)),
            _ => Ok(()),
        }
    }

    /// Advances time once, and records that as it turned out.
    pub(crate) fn advance(&mut self, mut input: StepInput) -> Result<StepReport, PagingError> {
        phase!("step");
        let withheld = self.withhold(&input.deferred);
        self.scratch.is_stepping = true;
        let outcome = self.fetch_step(&input).map(|()| self.take_turns(&mut input));
        self.scratch.is_stepping = false;
        self.restore_withheld(withheld);
        let deferred = (input.deferred.len() + input.put_off.len()) as u64;
        let report = StepReport { backlog: self.backlog(), deferred, ..outcome? };
        if let Some(recorder) = &mut self.recorder {
            recorder.append(&Input::Step(input));
        }
        Ok(report)
    }

    /// Each wave reserves the most that its turns could cost, and the next spends what they left.
    /// A counter shared between threads would fill the budget in one wave, but not repeatably.
    fn take_turns(&mut self, input: &mut StepInput) -> StepReport {
        let units = input.units;
        self.now = input.to;
        self.time_out_dormant_orders();
        let spent =
            self.review_commitments(units) + self.settle_dealings(units) + self.review_lives(units);
        let mut report = StepReport { units: spent, ..Default::default() };
        for wave in 0..input.waves.unwrap_or(u32::MAX) {
            let room = ((units - report.units) / u64::from(Turn::MOST_UNITS)).min(WAVE) as usize;
            // Someone who was far back in a queue can have been spoken to, and so have moved up.
            if self.paging.is_active()
                && units != Budget::UNLIMITED.as_units()
                && report.units > 0
                && let Err(error) = self.fetch_due(self.now, room)
            {
                self.paging.pager_mut().defer(error);
                input.waves = Some(wave);
                break;
            }
            let turns = self.pick(room);
            if turns == 0 {
                break;
            }
            self.lend(&input.put_off);
            self.scratch.run_jobs(wave > 0 || turns == room, || self.events.new_id());
            report += self.merge(&mut input.put_off);
        }
        if self.paging.is_active() {
            phase!("put away");
            self.put_away();
        }
        phase!("sweep");
        report.units += self.events.sweep(self.now, units - report.units);
        report
    }

    /// Does the reviews that are due, as far as their share of `units` goes, and returns what they cost.
    fn review_commitments(&mut self, units: u64) -> u64 {
        phase!("commitments");
        let mut spent = 0;
        for _ in 0..most_reviews(units) {
            let Some((due, npc)) = self.commitments.due(self.now).next() else { break };
            let reviewed = self.review(due, npc);
            self.report_later(reviewed);
            spent += REVIEW_UNITS;
        }
        spent
    }

    /// Settles the exchanges and promises that are due, in up to a quarter of `units`, and returns what they cost.
    fn settle_dealings(&mut self, units: u64) -> u64 {
        let (cost, mut spent) = (u64::from(job::RULING_UNITS), 0);
        while let Some((_, due)) =
            self.exchanges.due(self.now).filter(|_| spent + cost <= units / 4)
        {
            self.within_step(|world| match due {
                Due::Exchange(id) => world.settle_exchange(id),
                Due::Promise(by, id) => world.settle_promise(by, id),
            });
            spent += cost;
        }
        spent
    }

    /// Reviews the people whose settlements are due, in up to a quarter of `units`, and returns what that cost.
    fn review_lives(&mut self, units: u64) -> u64 {
        let mut spent = 0;
        while let Some((_, settlement)) = self.lives.due(self.now) {
            if self.events.is_archived(settlement) {
                self.lives.unlist_first();
            } else if spent + LIFE_UNITS <= units / 4 {
                self.within_step(|world| world.review_next_in(settlement));
                spent += LIFE_UNITS;
            } else {
                break;
            }
        }
        spent
    }

    /// How long ago the first of those who are waiting to think, or for a review, fell due.
    fn backlog(&self) -> Option<GameTime> {
        // An exchange that was answered in this very step is settled in the next, whatever the budget.
        let dealing = self.exchanges.due(self.now).map(|it| it.0).filter(|due| *due < self.now);
        Some(self.now - self.first_due(self.now).into_iter().chain(dealing).min()?)
    }

    /// When the first thought or review falls due, if any does by `end`.
    fn first_due(&self, end: GameTime) -> Option<GameTime> {
        let thought = self.timers.waiting_since(end.as_millis()).map(GameTime::millis);
        let review = self.commitments.due(end).next().map(|(due, _)| due);
        [thought, review, self.lives.due(end).map(|it| it.0)].into_iter().flatten().min()
    }

    /// The same, or when an exchange, a promise or an order next runs out of time if that is sooner.
    fn next_due(&self, end: GameTime) -> Option<GameTime> {
        let dealing = self.exchanges.due(end).map(|it| it.0);
        [self.first_due(end), dealing, self.orders.next_deadline()].into_iter().flatten().min()
    }

    /// A step has read all that it needs before it begins, and cannot stop half way. Should a read fail all the same,
    /// the next step reports it.
    fn report_later(&mut self, outcome: Result<(), Stale>) {
        if let Err(Stale::Paging(error)) = outcome {
            self.paging.pager_mut().defer(error);
        }
    }
}

impl StepInput {
    fn new(to: GameTime, budget: Budget) -> Self {
        Self {
            to,
            units: budget.as_units(),
            deferred: Vec::new(),
            waves: None,
            put_off: Vec::new(),
        }
    }
}

/// The most turns that `units` could pay for.
fn most_turns(units: u64) -> usize {
    usize::try_from(units / u64::from(Turn::BASE_UNITS)).unwrap_or(usize::MAX)
}

/// The most reviews in a step of so many `units`, of which they may take a quarter.
fn most_reviews(units: u64) -> usize {
    usize::try_from(units / 4 / REVIEW_UNITS).unwrap_or(usize::MAX)
}

#[cfg(all(test, feature = "content"))]
mod tests {
    use super::*;
    use crate::table::VISITS;
    use crate::{Content, WorldDef};

    /// The report of one step, and how often it touched a character or a stage.
    fn counted_step(world: &mut World) -> (StepReport, u64) {
        VISITS.set(0);
        let report = world.step(GameTime::seconds(1), Budget::UNLIMITED).expect("time passes");
        (report, VISITS.get())
    }

    #[test]
    fn a_step_with_no_one_due_does_the_same_work_for_100_as_for_100_000() {
        let content = Content::village();
        let [few, many] = [100, 100_000].map(|npcs| {
            let mut world = World::new(&content, WorldDef::seeded(1).npcs(npcs)).unwrap();
            let (everyone, (busy, visits)) =
                (npcs + world.animals().count(), counted_step(&mut world));
            assert!(
                busy.thoughts == everyone as u64 && visits > busy.thoughts,
                "the counters see work"
            );
            while counted_step(&mut world).0.thoughts > 0 {}
            // Everyone is now asleep until morning.
            counted_step(&mut world)
        });
        assert_eq!(few, many);
        assert_eq!(many, (StepReport::default(), 0));
    }
}
