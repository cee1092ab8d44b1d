//! The one choice: turning aside for whatever outweighs the routine, and coming back.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_affect::{Foray, RoleId};
use townsfolk_core::{GameTime, Meter, PlaceId};
use townsfolk_planner::TaskId;

use crate::beliefs::Outlook;
use crate::choice::{Candidate, Motive};
use crate::mind::Stance;
use crate::think::Thinker;
use crate::{Goal, Instinct, Value};

/// What a character has chosen, and what is ruled out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Will {
    pub(crate) urge: Option<Urge>,
    /// Where they were when they left off what is now set aside.
    pub(crate) strayed_from: Option<PlaceId>,
    /// Whether something has been felt since they last weighed things up.
    pub(crate) stirred: bool,
    /// When a need will come to outweigh the action in hand.
    review_at: Option<GameTime>,
    /// What they have lately failed at or had their fill of, and until when.
    pub(crate) shelved: Vec<(Motive, GameTime)>,
    /// The tasks that the game has forbidden them, and until when.
    pub(crate) vetoes: Vec<(TaskId, GameTime)>,
    foray: Foray,
}

/// A motive that is being acted on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Urge {
    pub(crate) motive: Motive,
    /// As it was when chosen. Holding to that, while its cause ebbs, is half of commitment.
    pub(crate) weight: f32,
    pub(crate) acted: bool,
}

/// The tariff for weighing everything once.
pub(crate) const WEIGHING_UNITS: u32 = 2;
/// How long something that came to nothing is left alone.
const DISCOURAGEMENT: GameTime = GameTime::minutes(30);

impl Will {
    pub(crate) fn allows(&self, task: TaskId, now: GameTime) -> bool {
        self.vetoes.iter().all(|(vetoed, until)| *vetoed != task || *until <= now)
    }

    /// Why `candidate` cannot be taken up, whatever it weighs.
    pub(crate) fn objection(&self, candidate: &Candidate, now: GameTime) -> Option<&'static str> {
        let is_shelved =
            self.shelved.iter().any(|(motive, until)| *motive == candidate.motive && now < *until);
        if self.allows(candidate.goal.task, now) {
            is_shelved.then_some("done or tried lately")
        } else {
            Some("vetoed")
        }
    }
}

impl Thinker<'_> {
    /// Rules `task` out `until` then. True if they were at it, and have now broken off.
    pub fn veto(&mut self, task: TaskId, until: GameTime) -> bool {
        let (vetoes, now) = (&mut self.state.will.vetoes, self.at.now);
        vetoes.retain(|(vetoed, until)| *vetoed != task && now < *until);
        vetoes.push((task, until));
        let was_at_it = now < until
            && self
                .state
                .plan
                .goal()
                .into_iter()
                .chain(self.state.plan.methods().map(|(task, _)| task))
                .any(|each| each == task);
        if was_at_it {
            self.state.will.urge = None;
            if !self.come_back() {
                self.state.plan.clear();
            }
            (self.state.stance, self.thought.wake) = (Stance::Deciding, Some(now));
        }
        was_at_it
    }

    /// Whether the next action would be for a task that is vetoed, at any depth. Orders are not bound.
    pub(crate) fn is_vetoed(&self) -> bool {
        let (will, is_order) =
            (&self.state.will, self.state.aside && self.state.will.urge.is_none());
        !will.vetoes.is_empty()
            && !is_order
            && self.state.plan.methods().any(|(task, _)| !will.allows(task, self.at.now))
    }

    /// Whether they have anything to weigh against the routine.
    pub(crate) fn has_a_choice(&self) -> bool {
        let (heart, now) = (&self.state.heart, self.at.now);
        heart.needs().next().is_some()
            || !self.at.rules.nature.roles.is_empty()
            || heart.fright(now) > 0.0
    }

    /// When something in them will next change enough to matter, with nothing happening.
    pub(crate) fn next_stirring(&self) -> Option<GameTime> {
        let (will, now) = (&self.state.will, self.at.now);
        let regret = self.state.heart.reappraisal_due(&self.at.rules.nature, now);
        regret.into_iter().chain(will.review_at).chain(will.stirred.then_some(now)).min()
    }

    /// Weighs things up in the middle of an action, if a feeling or a timer calls for it. Only panic
    /// breaks off a walk or a small action.
    pub(crate) fn rethink(&mut self, meter: &mut Meter) {
        let (will, now) = (&self.state.will, self.at.now);
        let Stance::Acting { can_break_off } = self.state.stance else { return };
        if (will.stirred || will.review_at.is_some_and(|due| due <= now))
            && meter.pay(WEIGHING_UNITS)
        {
            if can_break_off || self.state.heart.panic(now, self.at.view.here.id).is_some() {
                self.choose(true, can_break_off);
            }
            self.state.will.stirred = false;
        }
    }

    /// Turns to whatever most outweighs what they are at, if anything does. If not and their action
    /// `is_long`, sets a timer for when a need will.
    ///
    /// If the plan has `handed_out` an action, it will do so again when they come back to it.
    pub(crate) fn choose(&mut self, handed_out: bool, is_long: bool) -> bool {
        let (slot_weight, now, underway) =
            (self.slot().and_then(|slot| slot.weight), self.at.now, self.state.plan.goal());
        let field = self.outlook().field(slot_weight, false);
        let will = &mut self.state.will;
        let is_open = |candidate: &Candidate| {
            let is_in_hand = will.urge.map_or(underway == Some(candidate.goal.task), |urge| {
                urge.motive == candidate.motive
            });
            let wins = candidate.weight > field.bar || matches!(candidate.motive, Motive::Panic(_));
            wins && !is_in_hand && will.objection(candidate, now).is_none()
        };
        let best = field
            .candidates
            .into_iter()
            .rev()
            .filter(is_open)
            .max_by(|a, b| a.weight.total_cmp(&b.weight));
        (will.stirred, will.review_at) =
            (false, field.review_at.filter(|_| is_long && best.is_none()));
        let Some(Candidate { motive, mut goal, weight, .. }) = best else { return false };

        if let Motive::Need(_, Some(Instinct::Explore)) = motive {
            goal.args = Vec::from_iter(self.next_step_of_foray().map(Value::Place));
        }
        if handed_out {
            self.state.plan.break_off();
        }
        self.state.will.strayed_from.get_or_insert(self.at.view.here.id);
        self.obey(&goal);
        self.state.will.urge = Some(Urge { motive, weight, acted: false });
        true
    }

    /// Sets about `goal`. What they were doing is set aside, unless that was an urge, which is dropped.
    pub(crate) fn obey(&mut self, goal: &Goal) {
        if self.state.will.urge.take().is_some() {
            self.state.stance = Stance::Deciding;
            if !self.state.plan.resume() {
                self.state.plan.clear();
            }
        }
        self.turn_aside(goal);
    }

    /// The goal of an urge has ended, if there was one.
    pub(crate) fn conclude_urge(&mut self, done: bool) {
        let Some(Urge { motive, acted, .. }) = self.state.will.urge.take() else { return };
        let (nature, now, heart) = (&self.at.rules.nature, self.at.now, &mut self.state.heart);
        let mut rest = if done && acted { GameTime::ZERO } else { DISCOURAGEMENT };
        let action = |role: RoleId, number: u8| nature.role(role)?.actions.get(usize::from(number));
        match motive {
            Motive::Remedy(event) => heart.settle(nature, now, event, done),
            Motive::Role(role, _, number) if done => {
                if let Some(action) = action(role, number) {
                    action
                        .restores
                        .iter()
                        .for_each(|(id, amount)| heart.restore(nature, now, *id, *amount));
                    rest = rest.max(action.again_after);
                }
            }
            _ => {}
        }
        let shelved = &mut self.state.will.shelved;
        shelved.retain(|(_, until)| now < *until);
        shelved.extend((rest > GameTime::ZERO).then_some((motive, now + rest)));
    }

    fn next_step_of_foray(&mut self) -> Option<PlaceId> {
        let (here, ways) = (self.at.view.here.id, self.at.ways);
        let mut exits: SmallVec<[PlaceId; 12]> = self.outlook().exits().collect();
        exits.sort_unstable();
        // Without a map, the ways on are taken to be spread evenly round the compass.
        let bearing = |(number, exit): (usize, &PlaceId)| {
            (*exit, ways.bearing(here, *exit).unwrap_or(360.0 * number as f32 / exits.len() as f32))
        };
        let exits: SmallVec<[_; 12]> = exits.iter().enumerate().map(bearing).collect();
        self.state.will.foray.step(here, &exits, &mut self.rng)
    }

    pub(crate) fn outlook(&mut self) -> Outlook<'_> {
        Outlook {
            circle: self.circle,
            memory: self.memory,
            state: self.state,
            at: self.at,
            rng: &mut self.rng,
        }
    }
}
