//! One settlement's part of a wave, which runs on any thread.

use super::stride;
use std::sync::Arc;

use smallvec::SmallVec;
use townsfolk_core::{GameTime, Levels, Paged, Roster, SettlementId};
use townsfolk_mind::{Constants, DeedScript};
use townsfolk_scheduler::{Job, Timers};
use townsfolk_social::CommonKnowledge;
use townsfolk_stage::{ActionEnd, Stage};

use super::commit::LocalCommit;
use super::turn::Turn;
use crate::context::WorldContext;
use crate::defs::Definitions;
use crate::events::LocalEvents;
use crate::npcs::LocalNpcs;
use crate::places::MapState;

/// A settlement with more turns than this has its thinking split between jobs.
const CROWD: usize = 12;
/// How many forgotten accounts the fixed price of a turn pays for freeing.
const FREED_A_TURN: usize = 2;
/// What a ruling on a deed costs, whichever outcome it has.
pub(super) const RULING_UNITS: u32 = DeedScript::EFFECTS as u32;

/// The turns that one settlement's characters take in one wave of a step, with that settlement's share of each set.
///
/// The turns go through the phases together: all sense, then all think, then all commit, each time in
/// the order that they were picked. So who else thinks, and on which thread, changes no thought.
pub(super) struct SettlementJob {
    pub(super) shared: SharedState,
    pub(super) settlement: SettlementId,
    /// Someone here is awake, so none of these three is paged out.
    pub(super) stage: Paged<Stage>,
    pub(super) events: Paged<LocalEvents>,
    pub(super) npcs: Paged<LocalNpcs>,
    pub(super) timers: Timers,
    pub(super) turns: Turns,
    /// Whether the turns are those of everyone who is due, whose timers are still set.
    pub(super) takes_all_due: bool,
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
    pub(super) fn context(&self) -> WorldContext<'_> {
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
            // Every part is gone before the commit, which therefore copies nothing.
            stage: self.stage.clone(),
            events: Paged::placeholder(),
            npcs: Paged::placeholder(),
            timers: Timers::default(),
            turns,
            takes_all_due: false,
            phase: Phase::Think,
        }
    }

    /// Ends the actions that are due, and hands each turn its character.
    fn sense(&mut self) {
        self.phase = Phase::Think;
        if self.takes_all_due {
            self.timers.remove_due(self.shared.now.as_millis());
        }
        let (Ok(stage), Ok(events), Ok(npcs)) =
            (self.stage.get_mut(), self.events.get_mut(), self.npcs.get_mut())
        else {
            return;
        };
        let stage_context = self.shared.context().stage_context(&self.shared.map);
        // Company is drawn first, while everyone is still on the list.
        for turn in &mut self.turns {
            let striding =
                turn.npc.filter(|npc| stage.body(*npc).is_some_and(|body| body.is_in_history()));
            turn.is_stride = striding.is_some();
            if let Some(me) =
                striding.and_then(|npc| npcs.awake(npc)).map(|it| it.mind().identity())
            {
                stride::draw(
                    me,
                    self.shared.stride,
                    npcs,
                    stage,
                    self.shared.defs.rules(),
                    &stage_context,
                    turn,
                );
            }
        }
        for turn in &mut self.turns {
            let Some(npc) = turn.npc else { continue };
            (turn.character, turn.accounts) = (npcs.check_out(npc), events.lend(npc));
            match stage.finish(npc, &stage_context) {
                ActionEnd::Ended(report) => turn.report = Some(report),
                ActionEnd::Left(body) => turn.left = Some(body),
                ActionEnd::Unruled => turn.is_unruled = true,
                ActionEnd::Nothing => {}
            }
        }
    }

    /// Each mind reads the stage, and changes only itself, its ties and its accounts. So a crowd's thinking can be split between jobs.
    fn think(&mut self) {
        phase!("thinking");
        self.phase = Phase::Commit;
        let Ok(stage) = self.stage.get() else { return };
        for turn in &mut self.turns {
            turn.look(stage, &self.shared);
            turn.think(&self.shared);
        }
    }

    fn commit(&mut self) {
        self.phase = Phase::Done;
        // Everyone is back before any turn is committed, since one turn can post to another's character.
        let (Ok(stage), Ok(events), Ok(npcs)) =
            (self.stage.get_mut(), self.events.get_mut(), self.npcs.get_mut())
        else {
            return;
        };
        for turn in &mut self.turns {
            turn.character.take().into_iter().for_each(|character| npcs.check_in(character));
            events.take_back(std::mem::take(&mut turn.accounts));
        }
        let mut commit = LocalCommit {
            stage_context: self.shared.context().stage_context(&self.shared.map),
            rules: self.shared.defs.rules(),
            stage,
            events,
            npcs,
            timers: &mut self.timers,
        };
        for pass in [LocalCommit::act, LocalCommit::record] {
            for turn in &mut self.turns {
                turn.npc.into_iter().for_each(|npc| pass(&mut commit, npc, turn));
            }
        }
        self.turns.iter_mut().for_each(|turn| commit.speak(turn));
        events.free_forgotten(self.shared.now, FREED_A_TURN * self.turns.len());
    }
}
