//! One settlement's part of a wave, which runs on any thread.

use super::stride;
use std::sync::Arc;

use smallvec::SmallVec;
use townsfolk_core::{GameTime, Levels, Meter, Paged, Reads, Roster, SettlementId};
use townsfolk_mind::{Constants, DeedScript, Mind, Situation, Stride};
use townsfolk_scheduler::{Job, Timers};
use townsfolk_social::CommonKnowledge;
use townsfolk_stage::{ActionEnd, Stage};

use super::commit::LocalCommit;
use super::turn::Turn;
use crate::context::WorldContext;
use crate::defs::Definitions;
use crate::events::{LocalEvents, NO_ACCOUNTS};
use crate::npcs::LocalNpcs;
use crate::places::MapState;

/// A settlement with more turns than this has its thinking split into jobs of this size.
pub(super) const CROWD: usize = 32;
/// What a ruling on a deed costs, whichever outcome it has.
pub(super) const RULING_UNITS: u32 = DeedScript::EFFECTS as u32;

/// The turns that one settlement's characters take in one wave of a step, with that settlement's share of each set.
///
/// The turns go through the phases together: all sense, then all think, then all commit, each time in
/// the order that they were picked. So who else thinks, and on which thread, changes no thought.
pub(super) struct SettlementJob {
    pub(super) shared: SharedState,
    pub(super) settlement: SettlementId,
    /// Someone here is awake, so neither this nor `events` is paged out.
    pub(super) stage: Paged<Stage>,
    pub(super) events: Paged<LocalEvents>,
    pub(super) npcs: LocalNpcs,
    pub(super) timers: Timers,
    pub(super) turns: Turns,
    pub(super) phase: Phase,
}

pub(super) type Turns = SmallVec<[Box<Turn>; 8]>;

/// What every job reads, and none changes.
#[derive(Clone)]
pub(super) struct SharedState {
    pub(super) defs: Arc<Definitions>,
    pub(super) map: Arc<MapState>,
    pub(super) roster: Arc<Roster>,
    pub(super) levels: Arc<Levels>,
    pub(super) constants: Arc<Constants>,
    pub(super) common: Arc<CommonKnowledge>,
    pub(super) false_recall: bool,
    /// In days.
    pub(super) stride: u16,
    pub(super) now: GameTime,
}

/// What a job does when it is next run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    /// It senses, and goes on for as long as it needs nothing from another thread.
    Sense,
    /// A crowd has sensed, and waits for its thinking to be split. Or this is one part of such a crowd.
    Think,
    /// It has thought, and waits for its new events to be given ids.
    Commit,
    Done,
}

impl SharedState {
    fn context(&self) -> WorldContext<'_> {
        let Self { defs, levels, constants, roster, false_recall, now, .. } = self;
        WorldContext { defs, levels, constants, roster, false_recall: *false_recall, now: *now }
    }
}

impl Job for SettlementJob {
    fn run(&mut self) {
        match self.phase {
            Phase::Sense => {
                self.sense();
                if self.turns.len() <= CROWD {
                    self.think();
                    if self.turns.iter().all(|turn| turn.caused().is_none()) {
                        self.commit();
                    }
                }
            }
            Phase::Think => self.think(),
            Phase::Commit => self.commit(),
            Phase::Done => {}
        }
    }
}

impl SettlementJob {
    /// A job that only does the thinking for some of this crowd's `turns`.
    pub(super) fn thinking_part(&self, turns: Turns) -> Self {
        Self {
            shared: self.shared.clone(),
            settlement: self.settlement,
            stage: Paged::placeholder(),
            // Every part is gone before the commit, which therefore copies nothing.
            events: self.events.clone(),
            npcs: LocalNpcs::default(),
            timers: Timers::default(),
            turns,
            phase: Phase::Think,
        }
    }

    /// Ends the actions that are due, and then works out what each character sees.
    fn sense(&mut self) {
        self.phase = Phase::Think;
        let Ok(stage) = self.stage.get_mut() else { return };
        let stage_context = self.shared.context().stage_context(&self.shared.map);
        // Company is drawn first, while everyone is still on the list.
        for turn in &mut self.turns {
            let striding =
                turn.npc.filter(|npc| stage.body(*npc).is_some_and(|body| body.is_in_history()));
            turn.is_stride = striding.is_some();
            if let Some(me) =
                striding.and_then(|npc| self.npcs.awake(npc)).map(|it| it.mind().identity())
            {
                stride::draw(
                    me,
                    self.shared.stride,
                    &self.npcs,
                    stage,
                    self.shared.defs.rules(),
                    &stage_context,
                    turn,
                );
            }
        }
        for turn in &mut self.turns {
            let Some(npc) = turn.npc else { continue };
            turn.character = self.npcs.check_out(npc);
            match stage.finish(npc, &stage_context) {
                ActionEnd::Ended(report) => turn.report = Some(report),
                ActionEnd::Left(body) => turn.left = Some(body),
                ActionEnd::Unruled => turn.is_unruled = true,
                ActionEnd::Nothing => {}
            }
        }
        for turn in &mut self.turns {
            let Some(character) = turn.character.as_deref() else { continue };
            let mind = character.mind();
            let capacity = mind.memory().params().sensory_capacity;
            stage.look(mind.identity().id, capacity, &stage_context, &mut turn.view);
            turn.report.iter().for_each(|report| turn.view.agree_with(report));
            if turn.is_stride {
                turn.view.people.append(&mut turn.company);
            }
            turn.watched = character.is_watched() || turn.view.is_player;
        }
    }

    /// Each mind changes only itself and its own ties, so a crowd's thinking can be split between jobs.
    fn think(&mut self) {
        self.phase = Phase::Commit;
        let shared @ SharedState { map, common, roster, .. } = &self.shared;
        let Ok(events) = self.events.get() else { return };
        for turn in &mut self.turns {
            let mut meter = Meter::new(Mind::ALLOWANCE);
            if turn.is_unruled {
                _ = meter.pay(RULING_UNITS);
            } else if let (Some(character), Some(circle), None) =
                (&mut turn.character, &mut turn.circle, &turn.left)
            {
                let accounts = turn.npc.and_then(|npc| events.accounts(npc));
                let accounts = accounts.map_or(&NO_ACCOUNTS, |it| it);
                let reads = Reads::new(std::mem::take(&mut turn.reads));
                let situation = shared.context().situation(map, common, accounts, &turn.view);
                let pace = GameTime::days(shared.stride.into()).ratio(Stride::NATURAL).max(1.0);
                let situation = Situation {
                    report: turn.report,
                    pace: if turn.is_stride { pace } else { 1.0 },
                    is_stride: turn.is_stride,
                    public_levels: shared.levels.public(Some(&reads)),
                    ..situation
                };
                let mind = Arc::make_mut(character).mind_mut();
                // The dead say nothing more. The mind cannot see to that itself, since it must not know who is dead.
                turn.unheard = mind.drop_mail_from(|speaker| !roster.is_alive(speaker));
                let mut thinker = mind.thinker(circle.circle(), &situation, &mut turn.thought);
                if turn.is_stride {
                    thinker.stride(Stride { sights: &turn.sights }, &mut meter);
                    let next =
                        turn.npc.map(|npc| stride::next_turn(npc, shared.stride, shared.now));
                    turn.thought.wake = turn.thought.wake.or(next);
                } else {
                    thinker.think(&mut meter);
                }
                turn.reads = reads.into_inner();
            }
            turn.units = Turn::BASE_UNITS + meter.spent();
        }
    }

    fn commit(&mut self) {
        self.phase = Phase::Done;
        // Everyone is back before any turn is committed, since one turn can post to another's character.
        let characters = self.turns.iter_mut().filter_map(|turn| turn.character.take());
        characters.for_each(|character| self.npcs.check_in(character));
        let (Ok(stage), Ok(events)) = (self.stage.get_mut(), self.events.get_mut()) else { return };
        let mut commit = LocalCommit {
            stage_context: self.shared.context().stage_context(&self.shared.map),
            rules: self.shared.defs.rules(),
            stage,
            events,
            npcs: &mut self.npcs,
            timers: &mut self.timers,
        };
        for pass in [LocalCommit::act, LocalCommit::record] {
            for turn in &mut self.turns {
                turn.npc.into_iter().for_each(|npc| pass(&mut commit, npc, turn));
            }
        }
        self.turns.iter_mut().for_each(|turn| commit.speak(turn));
    }
}
