//! One settlement's part of a wave, which runs on any thread.

use std::sync::Arc;

use smallvec::SmallVec;
use townsfolk_core::{
    AccountId, GameTime, Holder, Meter, NpcId, Paged, Report, Roster, SettlementId, View,
};
use townsfolk_memory::Accounts;
use townsfolk_mind::{Mind, Observation, Percept, Situation, Thought};
use townsfolk_scheduler::Job;
use townsfolk_social::{CommonKnowledge, LentCircle};
use townsfolk_stage::{ActionEnd, Body, CurrentAction, Stage};

use crate::context::WorldContext;
use crate::defs::Definitions;
use crate::npcs::{Character, LocalNpcs};
use crate::places::Map;

/// A settlement with more turns than this has its thinking split into jobs of this size.
pub(super) const CROWD: usize = 32;

/// The turns that one settlement's characters take in one wave of a step.
///
/// They go through the phases together: all sense, then all think, then all commit, each time in
/// the order that they were picked. So who else thinks, and on which thread, changes no thought.
pub(super) struct SettlementJob {
    pub(super) shared: SharedState,
    pub(super) settlement: SettlementId,
    pub(super) stage: Paged<Stage>,
    pub(super) npcs: LocalNpcs,
    pub(super) turns: Turns,
    pub(super) phase: Phase,
}

pub(super) type Turns = SmallVec<[Box<Turn>; 8]>;

/// What every job reads, and none changes.
#[derive(Clone)]
pub(super) struct SharedState {
    pub(super) defs: Arc<Definitions>,
    pub(super) map: Arc<Map>,
    pub(super) roster: Arc<Roster>,
    pub(super) customs: Arc<CommonKnowledge>,
    pub(super) accounts: Arc<Accounts>,
    pub(super) false_recall: bool,
    pub(super) now: GameTime,
}

/// What a job does when it is next run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    /// All three phases in one go, which saves two meetings of the threads.
    Whole,
    Sense,
    Think,
    Commit,
}

/// One character's turn. It is emptied and used again, to keep its buffers.
#[derive(Default)]
pub(super) struct Turn {
    pub(super) npc: Option<NpcId>,
    character: Option<Arc<Character>>,
    /// Their ties, on loan from the society.
    pub(super) circle: Option<LentCircle>,
    /// Whether the game wants news of all that they do.
    pub(super) watched: bool,
    view: View,
    /// The action that has just ended.
    pub(super) report: Option<Report>,
    /// Their body, if it has left for another settlement. They think once it has arrived.
    pub(super) left: Option<Body>,
    /// The accounts in their inbox whose tellers died before they were taken in.
    pub(super) unheard: Vec<AccountId>,
    pub(super) thought: Thought,
    pub(super) units: u32,
    pub(super) began: Option<CurrentAction>,
    /// When their body next needs a turn.
    pub(super) due: Option<GameTime>,
    pub(super) driven: bool,
}

impl Turn {
    /// The units for all that is not metered by the mind: the timer, ending an action, looking
    /// about, remembering the view, and the commit. Each has a bound of its own.
    pub(super) const BASE_UNITS: u32 = 16;
    /// The most that a turn can cost.
    pub(super) const MOST_UNITS: u32 = Self::BASE_UNITS + Mind::ALLOWANCE;
}

impl Phase {
    /// How a job of so many `turns` begins.
    pub(super) fn first_for(turns: usize) -> Self {
        if turns > CROWD { Self::Sense } else { Self::Whole }
    }
}

impl SharedState {
    fn context(&self) -> WorldContext<'_> {
        let Self { defs, roster, false_recall, now, .. } = self;
        WorldContext { defs, roster, false_recall: *false_recall, now: *now }
    }
}

impl Job for SettlementJob {
    fn run(&mut self) {
        match self.phase {
            Phase::Sense => self.sense(),
            Phase::Think => self.think(),
            Phase::Commit => self.commit(),
            Phase::Whole => {
                self.sense();
                self.think();
                self.commit();
            }
        }
    }
}

impl SettlementJob {
    /// A job that only does the thinking for some of a crowd's `turns`.
    pub(super) fn thinking_part(&self, turns: Turns) -> Self {
        let (shared, settlement) = (self.shared.clone(), self.settlement);
        Self {
            shared,
            settlement,
            stage: Paged::placeholder(),
            npcs: LocalNpcs::default(),
            turns,
            phase: Phase::Think,
        }
    }

    /// Ends the actions that are due, and then works out what each character sees.
    fn sense(&mut self) {
        let Ok(stage) = self.stage.get_mut() else { return };
        let setting = self.shared.context().setting(&self.shared.map);
        for turn in &mut self.turns {
            turn.character = turn.npc.and_then(|npc| self.npcs.check_out(npc));
            match turn.npc.map(|npc| stage.finish(npc, &setting)) {
                Some(ActionEnd::Ended(report)) => turn.report = Some(report),
                Some(ActionEnd::Left(body)) => turn.left = Some(body),
                Some(ActionEnd::Nothing) | None => {}
            }
        }
        for turn in &mut self.turns {
            let Some(character) = turn.character.as_deref() else { continue };
            let mind = character.mind();
            let capacity = mind.memory().params().sensory_capacity;
            stage.look(mind.identity().id, capacity, &setting, &mut turn.view);
            turn.report.iter().for_each(|report| turn.view.agree_with(report));
            turn.watched = character.is_watched() || turn.view.is_player;
        }
    }

    /// Touches no stage, so a crowd's thinking can be split between jobs.
    fn think(&mut self) {
        let shared @ SharedState { map, customs, accounts, roster, .. } = &self.shared;
        for turn in &mut self.turns {
            let mut meter = Meter::new(Mind::ALLOWANCE);
            if let (Some(character), Some(circle), None) =
                (&mut turn.character, &mut turn.circle, &turn.left)
            {
                let situation = shared.context().situation(map, customs, accounts, &turn.view);
                let situation = Situation { report: turn.report, ..situation };
                let mind = Arc::make_mut(character).mind_mut();
                turn.unheard = mind.drop_mail_from(|speaker| !roster.is_alive(speaker));
                mind.thinker(circle.circle(), &situation, &mut turn.thought).think(&mut meter);
            }
            turn.units = Turn::BASE_UNITS + meter.spent();
        }
    }

    fn commit(&mut self) {
        let Ok(stage) = self.stage.get_mut() else { return };
        let setting = self.shared.context().setting(&self.shared.map);
        for turn in &mut self.turns {
            turn.character.take().into_iter().for_each(|character| self.npcs.check_in(character));
            let Some(npc) = turn.npc else { continue };
            for (borrower, thing) in turn.thought.loans.drain(..) {
                if let Some(thing) = stage.hand_over(npc, borrower, thing, &setting) {
                    let sight = Observation::Thing(thing, Holder::Npc(borrower));
                    turn.thought.said.push((
                        npc,
                        Percept::Saw { sight, attention: GameTime::seconds(20), opinion: None },
                    ));
                    turn.thought
                        .said
                        .push((borrower, Percept::Received { from: Some(npc), thing }));
                }
            }
            turn.began =
                turn.thought.action.take().and_then(|action| stage.begin(npc, action, &setting));
            let body = turn.left.as_ref().or_else(|| stage.body(npc));
            turn.due = body.and_then(Body::due);
            turn.driven = body.is_some_and(|body| body.is_driven());
        }
    }
}
