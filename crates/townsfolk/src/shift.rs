//! The jobs that the pool runs.

use std::sync::Arc;

use smallvec::SmallVec;
use townsfolk_core::{
    AccountId, GameTime, Holder, Meter, NpcId, Paged, Report, SettlementId, View,
};
use townsfolk_mind::{Mind, Percept, Sight, Situation, Thought};
use townsfolk_scheduler::Job;
use townsfolk_social::{Customs, Loan};
use townsfolk_stage::{Body, Doing, Finish, Stage};

use crate::character::Character;
use crate::world::Frozen;

/// The turns that one settlement's characters take in one wave of a step.
///
/// They go through the phases together: all sense, then all think, then all commit, each time in
/// the order that they were picked. So who else thinks, and on which thread, changes no thought.
pub(crate) struct Shift {
    pub(crate) frozen: Arc<Frozen>,
    pub(crate) customs: Arc<Customs>,
    pub(crate) now: GameTime,
    /// A part of a crowd, which only thinks, has none.
    pub(crate) stage: Option<(SettlementId, Paged<Stage>)>,
    pub(crate) turns: SmallVec<[Box<Turn>; 8]>,
    pub(crate) phase: Phase,
}

/// What a [`Shift`] does when it is next run.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    /// All three phases in one go, which saves two meetings of the threads.
    Whole,
    Sense,
    Think,
    Commit,
}

/// One character's turn. Emptied and used again, to keep its buffers.
#[derive(Default)]
pub(crate) struct Turn {
    pub(crate) character: Option<Arc<Character>>,
    /// Their ties, on loan from the society.
    pub(crate) circle: Option<Loan>,
    pub(crate) npc: Option<NpcId>,
    /// Copied out of the character by the job, which has them in cache.
    pub(crate) watched: bool,
    view: View,
    pub(crate) report: Option<Report>,
    /// Their body, if it has left for another settlement. They think once it has landed.
    pub(crate) left: Option<Body>,
    /// The accounts in their inbox whose tellers died before they were taken in.
    pub(crate) unheard: Vec<AccountId>,
    pub(crate) thought: Thought,
    pub(crate) units: u32,
    pub(crate) began: Option<Doing>,
    /// When their body next needs a turn.
    pub(crate) due: Option<GameTime>,
    pub(crate) driven: bool,
}

impl Turn {
    /// The units for all that is not metered by the mind: the timer, ending an action, looking
    /// about, remembering the view, and the commit. Each has a bound of its own.
    pub(crate) const BASE_UNITS: u32 = 16;
    /// The most that a turn can cost.
    pub(crate) const MOST_UNITS: u32 = Self::BASE_UNITS + Mind::ALLOWANCE;
}

impl Job for Shift {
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

impl Shift {
    /// Ends the actions that are due, and then works out what each character sees.
    fn sense(&mut self) {
        let Some(Ok(stage)) = self.stage.as_mut().map(|(_, stage)| stage.get_mut()) else { return };
        let setting = self.frozen.setting(self.now);
        for turn in &mut self.turns {
            turn.watched = turn.character.as_ref().is_some_and(|character| character.watched);
            match turn.npc.map(|npc| stage.finish(npc, &setting)) {
                Some(Finish::Ended(report)) => turn.report = Some(report),
                Some(Finish::Left(body)) => turn.left = Some(body),
                Some(Finish::Nothing) | None => {}
            }
        }
        for turn in &mut self.turns {
            let Some(Character { mind, .. }) = turn.character.as_deref() else { continue };
            stage.look(
                mind.identity().id,
                mind.memory().params().sensory_capacity,
                &setting,
                &mut turn.view,
            );
            turn.report.iter().for_each(|report| turn.view.agree_with(report));
            turn.watched |= turn.view.is_player;
        }
    }

    /// Touches no stage, so a crowd's thinking can be split between jobs.
    fn think(&mut self) {
        for turn in &mut self.turns {
            let mut meter = Meter::new(Mind::ALLOWANCE);
            if let (Some(character), Some(circle), None) =
                (&mut turn.character, &mut turn.circle, &turn.left)
            {
                let situation = Situation {
                    report: turn.report,
                    ..self.frozen.situation(&self.customs, self.now, &turn.view)
                };
                let mind = &mut Arc::make_mut(character).mind;
                turn.unheard = mind.drop_mail_from(|speaker| !self.frozen.roster.is_alive(speaker));
                mind.thinker(circle.circle(), &situation, &mut turn.thought).think(&mut meter);
            }
            turn.units = Turn::BASE_UNITS + meter.spent();
        }
    }

    fn commit(&mut self) {
        let Some(Ok(stage)) = self.stage.as_mut().map(|(_, stage)| stage.get_mut()) else { return };
        let setting = self.frozen.setting(self.now);
        for turn in &mut self.turns {
            let Some(npc) = turn.npc else { continue };
            for (borrower, thing) in turn.thought.loans.drain(..) {
                if let Some(thing) = stage.hand_over(npc, borrower, thing, &setting) {
                    let sight = Sight::Thing(thing, Holder::Npc(borrower));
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
