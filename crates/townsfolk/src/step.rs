use std::io;
use std::mem::take;
use std::num::NonZeroUsize;
use std::ops::AddAssign;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, GameTime, NpcId, Paged, PagingError, SettlementId};
use townsfolk_mind::Percept;
use townsfolk_scheduler::{Budget, Job, Pool, Urgency};

use crate::character::Tenant;
use crate::input::Input;
use crate::paging::Owner;
use crate::shift::{Phase, Shift, Turn};
use crate::{Control, Stale, StepError, World};

/// Opens a span that lasts to the end of the block, if the feature `tracing` is on.
macro_rules! phase {
    ($name:literal) => {
        #[cfg(feature = "tracing")]
        let _span = tracing::debug_span!(target: "townsfolk", $name).entered();
    };
}

/// What a step did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepReport {
    /// The work done, which is never more than the budget.
    pub units: u64,
    /// How many characters thought.
    pub thoughts: u64,
    /// How many of them chose a new action.
    pub decisions: u64,
    /// If the budget left anyone waiting, how long ago the first of them fell due.
    pub backlog: Option<GameTime>,
    /// How many thoughts were put off for want of a page. See [`World::set_deferring`].
    pub deferred: u64,
    /// How many things that were said or seen did not get through, because someone already had hundreds
    /// waiting to be taken in. It takes a crowd that all speak to one character at once.
    pub unheard: u64,
}

/// One advance of time, with all about it that a replay must be told.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stride {
    pub(crate) to: GameTime,
    pub(crate) units: u64,
    /// The slots of those who sit it out.
    deferred: Vec<u32>,
    /// How many waves it had, if a failed read cut it short.
    waves: Option<u32>,
}

/// The threads, and the buffers that one step leaves for the next.
pub(crate) struct Workshop {
    /// Only ever reached through `&mut`. The lock is what lets a `World` be shared between threads.
    pool: Mutex<Pool<Shift>>,
    picked: Vec<(SettlementId, usize)>,
    shifts: Vec<Shift>,
    #[expect(clippy::vec_box, reason = "turns are large, and move between jobs")]
    spare: Vec<Box<Turn>>,
    #[expect(clippy::vec_box, reason = "as for `spare`")]
    ended: Vec<Box<Turn>>,
    mail: Vec<(NpcId, Percept)>,
    /// How many percepts of this wave found an inbox full.
    pub(crate) unheard: u64,
    /// Each victim of a fatal deed in this wave, and its doer.
    slain: Vec<(NpcId, NpcId)>,
}

/// The grid that [`World::live`] steps on.
const GRID: GameTime = GameTime::minutes(1);
/// What a turn sets going is never due before this long after, so it lands in a later step.
pub(crate) const TICK: GameTime = GameTime::millis(1);
/// Fewer turns than this are over before a sleeping worker could be woken.
const FEW: usize = 8;
/// A settlement with more turns than this has its thinking split into jobs of this size.
const CROWD: usize = 32;
/// The most turns in a wave, which bounds the buffers.
const WAVE: u64 = 4_096;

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
        // Not recorded: its stride is.
        self.step_to(self.now() + elapsed, budget)
    }

    /// As [`step`](Self::step), for a game that keeps the time itself.
    pub fn step_to(&mut self, time: GameTime, budget: Budget) -> Result<StepReport, StepError> {
        // Not recorded: its stride is.
        self.check_step(time, budget)?;
        let deferred = self.choose_deferred(time, turns_in(budget));
        let report = self.advance(Stride { deferred, ..Stride::new(time, budget) })?;
        self.publish();
        Ok(report)
    }

    /// Lives through `span` with no budget, stepping on each whole game minute. This is baking.
    ///
    /// The report and the news cover the whole span. Driven characters wait for the game. If paging
    /// fails, the world stays at the last minute that it reached, and that news comes with the next.
    pub fn live(&mut self, span: GameTime) -> Result<StepReport, StepError> {
        // Not recorded: its strides are.
        self.skip_towards(self.now() + span, Budget::UNLIMITED)
    }

    /// Lives towards `end` as [`live`](Self::live) does, but only as far as `budget` goes. Call it each frame
    /// until [`now`](Self::now) is `end`, and a night's sleep or a month at sea holds up no frame.
    ///
    /// No thought is left out: time does not move on while anyone is waiting to think. Hand driven characters
    /// back first, or they will stand and wait for the game.
    pub fn skip_towards(&mut self, end: GameTime, budget: Budget) -> Result<StepReport, StepError> {
        // Not recorded: its strides are.
        self.check_step(end, budget)?;
        let (mut report, mut left) = (StepReport::default(), budget);
        while self.now() < end && left >= Budget::MIN {
            let is_behind = budget != Budget::UNLIMITED && self.backlog().is_some();
            let next = GameTime::millis(
                (self.now().as_millis() / GRID.as_millis() + 1) * GRID.as_millis(),
            );
            let done = self
                .advance(Stride::new(if is_behind { self.now() } else { next.min(end) }, left))?;
            report += done;
            if budget != Budget::UNLIMITED {
                // An empty minute is not quite free.
                left = Budget::units(left.as_units() - done.units.max(1));
            }
        }
        self.publish();
        Ok(report)
    }

    pub(crate) fn check_step(&self, to: GameTime, budget: Budget) -> Result<(), StepError> {
        match self.now() {
            now if to < now => Err(StepError::Backwards { now, to }),
            _ if to > GameTime::LIMIT => Err(StepError::PastLimit),
            _ if budget < Budget::MIN => Err(StepError::BudgetTooSmall(budget)),
            _ => Ok(()),
        }
    }

    /// Takes one stride, and records it as it turned out.
    pub(crate) fn advance(&mut self, mut stride: Stride) -> Result<StepReport, PagingError> {
        phase!("step");
        let (tape, timers) = (self.tape.take(), &mut self.ledger.timers);
        let withheld =
            Vec::from_iter(stride.deferred.iter().filter_map(|slot| timers.withhold(*slot)));
        let outcome = self.fetch_stride(&stride).map(|()| self.take_turns(&mut stride));
        withheld.into_iter().for_each(|timer| self.ledger.timers.restore(timer));
        self.tape = tape;
        let report = StepReport {
            backlog: self.backlog(),
            deferred: stride.deferred.len() as u64,
            ..outcome?
        };
        if let Some(tape) = &mut self.tape {
            tape.append(&Input::Stride(stride));
        }
        Ok(report)
    }

    fn fetch_stride(&mut self, &Stride { to, units, .. }: &Stride) -> Result<(), PagingError> {
        if self.paging.is_active {
            phase!("fetch");
            let turns = turns_in(Budget::units(units));
            self.paging.pager.check()?;
            if let Err(Stale::Paging(error)) = self.fetch_agenda(to, units) {
                return Err(error);
            }
            self.fetch_due(to, turns)?;
            self.fetch_ahead(to, to - self.now(), turns);
        }
        Ok(())
    }

    /// Each wave reserves the most that its turns could cost, and the next spends what they left.
    /// A counter shared between threads would fill the budget in one, but not repeatably.
    fn take_turns(&mut self, stride: &mut Stride) -> StepReport {
        let (now, units, is_paged) = (stride.to, stride.units, self.paging.is_active);
        self.ledger.now = now;
        let mut report = StepReport::default();
        {
            phase!("commitments");
            report.units = self.review_agenda(units);
        }
        for wave in 0..stride.waves.unwrap_or(u32::MAX) {
            let room = ((units - report.units) / u64::from(Turn::MOST_UNITS)).min(WAVE);
            // Someone who was far back in a queue can have been spoken to, and so moved up.
            if is_paged
                && units != Budget::UNLIMITED.as_units()
                && report.units > 0
                && let Err(error) = self.fetch_due(now, room as usize)
            {
                self.paging.pager.defer(error);
                stride.waves = Some(wave);
                break;
            }
            if !self.pick(room) {
                break;
            }
            self.form_shifts();
            self.workshop.run(wave > 0 || room == self.workshop.picked.len() as u64);
            report += self.take_back();
        }
        if is_paged {
            phase!("put away");
            self.put_away();
        }
        phase!("sweep");
        report.units += self.sweep(units - report.units);
        report
    }

    /// How long ago the first of those who are waiting to think, or for a review, fell due.
    fn backlog(&self) -> Option<GameTime> {
        let thought =
            self.ledger.timers.waiting_since(self.now().as_millis()).map(GameTime::millis);
        let due = thought.into_iter().chain(self.ledger.agenda.waiting_since(self.now())).min()?;
        Some(self.now() - due)
    }

    /// Takes up to `room` due timers. False if there were none.
    fn pick(&mut self, room: u64) -> bool {
        phase!("timers");
        let Self { ledger, residents, workshop, .. } = self;
        let due =
            std::iter::from_fn(|| ledger.timers.pop(ledger.now.as_millis())).take(room as usize);
        let located = due.filter_map(|slot| {
            let resident = residents
                .get(slot as usize)
                .filter(|resident| matches!(resident.tenant, Some(Tenant::Awake(_))))?;
            Some((resident.settlement, slot as usize))
        });
        workshop.picked.clear();
        workshop.picked.extend(located);
        // Stable, so that within a settlement the more urgent still go first.
        workshop.picked.sort_by_key(|(settlement, _)| *settlement);
        !workshop.picked.is_empty()
    }

    /// Lends the picked characters, and their stages, to one shift for each settlement.
    fn form_shifts(&mut self) {
        phase!("lend");
        let Workshop { picked, shifts, spare, .. } = &mut self.workshop;
        for group in picked.chunk_by(|a, b| a.0 == b.0) {
            let turns = group.iter().map(|(_, slot)| {
                let mut turn = spare.pop().unwrap_or_default();
                if let Some(Tenant::Awake(character)) = self.residents.slot(*slot).tenant.take() {
                    turn.character = Some(character);
                }
                // Nothing that is lent is read here, where a cache miss would hold up every thread.
                turn.npc = self.frozen.roster.in_slot(*slot as u32);
                turn.circle = turn.npc.and_then(|npc| self.society.lend(npc).ok());
                turn
            });
            let turns = turns.collect();
            shifts.push(Shift {
                frozen: Arc::clone(&self.frozen),
                customs: Arc::clone(self.society.customs()),
                now: self.ledger.now,
                stage: Some((
                    group[0].0,
                    std::mem::replace(self.stages.slot(group[0].0.index()), Paged::placeholder()),
                )),
                turns,
                phase: if group.len() > CROWD { Phase::Sense } else { Phase::Whole },
            });
        }
    }

    /// The serial part of the commit: timers, news, and whatever crosses between minds or stages.
    fn take_back(&mut self) -> StepReport {
        phase!("commit");
        let mut report = StepReport::default();
        // Every shift is gone before any turn ends, so that nothing shares what is frozen.
        let mut turns = take(&mut self.workshop.ended);
        for shift in self.workshop.shifts.drain(..) {
            if let Some((settlement, stage)) = shift.stage {
                *self.stages.slot(settlement.index()) = stage;
            }
            turns.extend(shift.turns);
        }
        for turn in &mut turns {
            // All are home before any turn ends, since one turn's event has others as witnesses.
            if let Some(npc) = turn.npc {
                self.residents.slot(npc.slot()).tenant = turn.character.take().map(Tenant::Awake);
                self.paging.note(Owner::Npc(npc));
            }
            if let Some(circle) = turn.circle.take() {
                self.society.take_back(circle);
            }
        }
        for turn in &mut turns {
            report.units += u64::from(turn.units);
            report.thoughts += u64::from(turn.left.is_none());
            report.decisions += u64::from(turn.began.is_some());
            self.end_turn(turn);
        }
        self.workshop.spare.append(&mut turns);
        self.workshop.ended = turns;

        let mut mail = take(&mut self.workshop.mail);
        for (to, percept) in mail.drain(..) {
            self.say_in_step(to, percept, self.now() + TICK);
        }
        report.unheard = take(&mut self.workshop.unheard);
        self.workshop.mail = mail;
        for (victim, by) in take(&mut self.workshop.slain) {
            if let Err(Stale::Paging(error)) = self.slay(victim, Some(by)) {
                self.paging.pager.defer(error);
            }
        }
        report
    }

    pub(crate) fn is_fatal(&self, event: Concept) -> bool {
        self.frozen.rules.judgements.get(&event).is_some_and(|judgement| judgement.fatal)
    }

    fn end_turn(&mut self, turn: &mut Turn) {
        let Some(npc) = turn.npc else { return };
        if let Some(body) = turn.left.take() {
            self.land(npc, body);
        }
        if let Some(part) = turn.report.and_then(|report| report.caused) {
            self.caused(part, self.now() + TICK);
            // Whether a driven or a dormant character dies is for the game to say.
            let victim = part.victim.filter(|victim| {
                self.is_fatal(part.kind) && self.control(*victim) == Ok(Control::OffScreen)
            });
            self.workshop.slain.extend(victim.map(|victim| (victim, npc)));
        }
        turn.unheard.drain(..).for_each(|account| self.release_unread(npc, account));
        self.trade(npc, turn);
        self.note_walks(npc, turn);
        self.record_turn(npc, turn);
        self.workshop.mail.append(&mut turn.thought.said);
        if let Some(due) = turn.due.into_iter().chain(turn.thought.wake.take()).min() {
            let urgency = if turn.driven { Urgency::Pressing } else { Urgency::Routine };
            self.wake(npc, due.max(self.now() + TICK), urgency);
        }
    }
}

impl Stride {
    fn new(to: GameTime, budget: Budget) -> Self {
        Self { to, units: budget.as_units(), deferred: Vec::new(), waves: None }
    }
}

/// The most turns that `budget` could pay for.
fn turns_in(budget: Budget) -> usize {
    usize::try_from(budget.as_units() / u64::from(Turn::BASE_UNITS)).unwrap_or(usize::MAX)
}

impl Workshop {
    pub(crate) fn set_threads(&mut self, threads: NonZeroUsize) -> io::Result<()> {
        self.pool = Mutex::new(Pool::new(threads)?);
        Ok(())
    }

    /// Takes every shift through all its phases. In a step that `is_busy`, a worker is worth waking for less.
    fn run(&mut self, is_busy: bool) {
        phase!("think");
        if self.picked.len() < if is_busy { 2 } else { FEW } {
            return self.shifts.iter_mut().for_each(Job::run);
        }
        let pool = self.pool.get_mut().unwrap_or_else(PoisonError::into_inner);
        pool.run(&mut self.shifts);
        if self.shifts.iter().all(|shift| shift.phase == Phase::Whole) {
            return;
        }

        let mut crowds: Vec<Shift> =
            self.shifts.extract_if(.., |shift| shift.phase == Phase::Sense).collect();
        let sizes: Vec<usize> = crowds.iter().map(|crowd| crowd.turns.len()).collect();
        let mut parts = Vec::new();
        for crowd in &mut crowds {
            let mut turns = take(&mut crowd.turns).into_iter();
            while turns.len() > 0 {
                let (frozen, turns) =
                    (Arc::clone(&crowd.frozen), turns.by_ref().take(CROWD).collect());
                parts.push(Shift {
                    frozen,
                    customs: Arc::clone(&crowd.customs),
                    now: crowd.now,
                    stage: None,
                    turns,
                    phase: Phase::Think,
                });
            }
        }
        pool.run(&mut parts);

        let mut turns = parts.into_iter().flat_map(|part| part.turns);
        for (crowd, size) in crowds.iter_mut().zip(sizes) {
            crowd.turns.extend(turns.by_ref().take(size));
            crowd.phase = Phase::Commit;
        }
        pool.run(&mut crowds);
        self.shifts.append(&mut crowds);
    }
}

impl Default for Workshop {
    fn default() -> Self {
        Self {
            pool: Mutex::new(Pool::inline()),
            picked: Vec::new(),
            shifts: Vec::new(),
            spare: Vec::new(),
            ended: Vec::new(),
            mail: Vec::new(),
            unheard: 0,
            slain: Vec::new(),
        }
    }
}

impl AddAssign for StepReport {
    /// Adds the work of a later step, whose backlog replaces this one's.
    fn add_assign(&mut self, later: Self) {
        self.units += later.units;
        self.thoughts += later.thoughts;
        self.decisions += later.decisions;
        self.deferred += later.deferred;
        self.unheard += later.unheard;
        self.backlog = later.backlog;
    }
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
            let (busy, visits) = counted_step(&mut world);
            assert!(
                busy.thoughts == npcs as u64 + world.animals as u64 && visits > busy.thoughts,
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
