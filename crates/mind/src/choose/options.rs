//! All that a character might do instead of the goal in hand, and the choice among it.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use townsfolk_affect::{
    AffectContext, AffectState, Aspect, Coping, EmotionId, HeldRole, MeansId, NeedId, RoleId,
};
use townsfolk_core::{EventId, GameTime, PlaceId, Rng, Subject};
use townsfolk_planner::{Beliefs, Condition, TaskId};

use super::goal_state::{ActiveMotive, GoalState, Pursuit};
use super::{absorption, drives, novelty};
use crate::MindView;
use crate::context::ThinkContext;
use crate::feel::with_affect_context;
use crate::plan::{PlanState, PlannerView};
use crate::rules::{Goal, Identity, Instinct, TaskValue, Words};

/// The choice before a character at one moment.
pub(crate) struct WeighedOptions {
    pub(crate) candidates: Vec<Candidate>,
    /// What would be a candidate but for a condition. Only an explanation lists these.
    pub(crate) ruled_out: Vec<RuledOut>,
    /// The weight of the goal in hand.
    pub(crate) incumbent: f32,
    /// What a candidate must weigh more than.
    pub(crate) bar: f32,
    /// What every weight but that of getting away is multiplied by. Fear brings it from 1 down to 0.5.
    pub(crate) nerve: f32,
    /// Whether to list the candidates that have no chance too, with their terms, for an explanation.
    pub(super) in_full: bool,
    /// When a need that is not yet pressing enough will be.
    pub(super) review_at: Option<GameTime>,
}

/// One thing that might be done.
pub(crate) struct Candidate {
    pub(crate) motive: Motive,
    /// The place that it is about, if that is not the place that its goal names.
    pub(crate) about: Option<PlaceId>,
    pub(crate) goal: Goal,
    pub(crate) weight: f32,
    pub(crate) terms: WeightTerms,
    /// Whether its goal asks for a stronger feeling than they have. Only an explanation lists such a candidate.
    pub(crate) is_too_weak: bool,
}

/// A task that a motive calls for, and the condition that keeps it from being a [`Candidate`].
pub(crate) struct RuledOut {
    pub(crate) motive: Motive,
    pub(crate) task: TaskId,
    pub(crate) condition: Condition<Words>,
    pub(crate) variables: Vec<TaskValue>,
}

/// Why something might be done.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Motive {
    /// To meet a need: by its task, or by an instinctive step towards or away from what would meet it.
    Need(NeedId, Option<Instinct>),
    /// Fright.
    Panic(Instinct),
    /// One of a role's actions, by its number, towards a target.
    Role(RoleId, Subject, u8),
    /// To undo the harm of an event.
    Remedy(EventId),
    /// To look at a place that is a little strange.
    Novelty(PlaceId),
}

/// The numbers that a weight was worked out from.
pub(crate) type WeightTerms = SmallVec<[(TermLabel, f32); 6]>;

/// What one term of a weight is.
#[derive(Clone, Copy)]
pub(crate) enum TermLabel {
    Plain(&'static str),
    /// What the consequences are worth to one goal or belief of a role.
    Concern(RoleId, u8),
    /// The share of its importance that coping has left one goal or belief.
    Conviction(RoleId, u8),
    /// How strong something is that the goal has an `at_least` for.
    Strength(Aspect),
    /// How strong that must be.
    AtLeast(Aspect),
}

/// The weight of an order or a reaction. Only panic is sure to weigh more.
const ORDER: f32 = 1.5;
/// A conviction of this or more is not worth a mention in an explanation.
const WHOLE: f32 = 0.995;

impl GoalState {
    /// Turns to whatever most outweighs the goal in hand. False if nothing does, in which case a long action
    /// gets a timer for when a need will.
    ///
    /// If the plan has `handed_out` an action, it will hand that out again when they come back to it.
    pub(super) fn choose(
        &mut self,
        plan: &mut PlanState,
        affect: &AffectState,
        cx: &mut ThinkContext<'_>,
        handed_out: bool,
        is_long: bool,
    ) -> bool {
        let (me, now, under_way) = (cx.me, cx.at.now, plan.steps().goal());
        let (mind, rng) = cx.mind_and_rng();
        let WeighedOptions { candidates, bar, review_at, .. } =
            self.options(plan, mind, me, affect, rng, false);
        let is_open = |candidate: &Candidate| {
            let is_in_hand =
                self.motive().map_or(under_way == Some(candidate.goal.task), |motive| {
                    motive == candidate.motive
                });
            let wins = candidate.weight > bar || matches!(candidate.motive, Motive::Panic(_));
            wins && !is_in_hand && self.restraints.objection(candidate, now).is_none()
        };
        let best = candidates
            .into_iter()
            .rev()
            .filter(is_open)
            .max_by(|a, b| a.weight.total_cmp(&b.weight));
        self.review_at = review_at.filter(|_| is_long && best.is_none());
        let Some(Candidate { motive, mut goal, weight, .. }) = best else { return false };

        if let Motive::Need(_, Some(Instinct::Explore)) = motive {
            goal.args =
                Vec::from_iter(drives::explore(&mut self.exploration, cx).map(TaskValue::Place));
        }
        if handed_out {
            plan.put_step_back();
        }
        self.strayed_from.get_or_insert(cx.at.view.here.id);
        self.interrupt(plan, cx, &goal);
        self.active = Some(ActiveMotive { motive, weight, acted: false });
        true
    }

    /// Weighs all that they might do. It changes nothing but `rng`.
    pub(crate) fn options(
        &self,
        plan: &PlanState,
        mind: MindView<'_>,
        me: Identity,
        affect: &AffectState,
        rng: &mut Rng,
        in_full: bool,
    ) -> WeighedOptions {
        let (at, temper) = (mind.at, &affect.temper);
        let nerve = 1.0 - affect.mood(&at.rules.affect, at.now, EmotionId::FEAR) / 2.0;
        let incumbent = match (self.active, self.pursuit) {
            (Some(active), _) => active.weight,
            _ if self.is_aside() => ORDER,
            (_, Pursuit::Routine) => {
                self.slot(at, me).and_then(|slot| slot.weight).unwrap_or(temper.duty) * nerve
            }
            (_, Pursuit::Pastime { .. }) => temper.leisure * nerve,
        };
        let bar = incumbent + temper.commitment;
        let mut options = WeighedOptions {
            candidates: Vec::new(),
            ruled_out: Vec::new(),
            incumbent,
            bar,
            nerve,
            in_full,
            review_at: None,
        };

        let view = &mut plan.planner_view(mind, me, affect, self.slot_ends, rng);
        drives::weigh_panic(&mut options, view);
        affect.needs().for_each(|need| drives::weigh_need(&mut options, view, need));
        options.weigh_remedies(view);
        with_affect_context(mind, |cx| options.weigh_roles(view, cx));
        novelty::weigh_novelty(&mut options, view);
        absorption::weaken_other_wants(&mut options, affect, at.now);

        // The motive in hand may have come to weigh more than it did when it was chosen.
        let in_hand = options.candidates.iter().filter(|it| self.motive() == Some(it.motive));
        options.bar = in_hand.map(|it| it.weight + temper.commitment).fold(bar, f32::max);
        options
    }
}

impl WeighedOptions {
    /// A feeling that could be done something about weighs as much as it is felt.
    fn weigh_remedies(&mut self, view: &mut PlannerView<'_>) {
        let (defs, now) = (&view.mind.at.rules.affect, view.mind.at.now);
        for feeling in view.affect.feelings(defs, now) {
            let (Coping::Problem(means), Some((event, incident))) = (feeling.coping, feeling.cause)
            else {
                continue;
            };
            let (intensity, doer) =
                (feeling.intensity(defs, now), incident.doer.unwrap_or(view.me.id));
            let parties = [doer, incident.victim.unwrap_or(doer)].map(TaskValue::Person);
            let terms = smallvec![(TermLabel::Plain("feeling"), intensity)];
            self.offer(view, Motive::Remedy(event), means, &parties, intensity * self.nerve, terms);
        }
    }

    /// Weighs the actions of the roles that they hold, and of those that their ties give them towards whoever is in view.
    fn weigh_roles(&mut self, view: &mut PlannerView<'_>, cx: AffectContext<'_>) {
        let (mind, at, affect) = (view.mind, view.mind.at, view.affect);
        let has_actions =
            |id: &RoleId| cx.defs.role(*id).is_some_and(|def| !def.actions.is_empty());
        let mut roles: SmallVec<[HeldRole; 4]> =
            affect.roles(at.now).filter(|role| has_actions(&role.id)).collect();
        for id in at.rules.tie_roles.keys().copied().filter(has_actions) {
            for who in at.view.creatures() {
                roles.retain(|role| (role.id, role.target) != (id, who.into()));
                roles.extend(affect.role(cx, id, who.into()));
            }
        }
        for (role, def) in roles.into_iter().filter_map(|role| Some((role, cx.defs.role(role.id)?)))
        {
            let is_mourned = role.target.npc().is_some_and(|who| mind.mourns(who));
            let Some(target) = mind.target(role.target).filter(|_| !is_mourned) else { continue };
            for (number, action) in (0..=u8::MAX).zip(&def.actions) {
                let goal = def.concerns.get(usize::from(action.goal));
                let floors = goal.into_iter().flat_map(|goal| &goal.at_least);
                let floors = floors
                    .map(|&(aspect, least)| (aspect, affect.strength(cx, role, aspect), least));
                let is_too_weak = floors.clone().any(|(_, strength, least)| strength < least);
                if is_too_weak && !self.in_full {
                    continue;
                }
                let conviction = |role, number| affect.conviction(cx.defs, cx.now, role, number);
                let suits = goal.map_or(0.0, |goal| affect.state_utility(cx, role, &goal.state));
                let utility = affect.weigh(cx, role, action);
                let plain = [
                    ("importance", role.importance),
                    ("goal suits", suits),
                    ("action suits", utility.state),
                    ("care", utility.care),
                ];
                let counted = utility.consequences.iter().map(|&(role, number, term)| {
                    (
                        TermLabel::Concern(role, number),
                        affect.temper.rule.counted(utility.care, term),
                    )
                });
                let plain = plain.into_iter().map(|(name, value)| (TermLabel::Plain(name), value));
                let floors = floors.flat_map(|(aspect, strength, least)| {
                    [(TermLabel::Strength(aspect), strength), (TermLabel::AtLeast(aspect), least)]
                });
                let concerns = utility.consequences.iter().map(|&(role, number, _)| (role, number));
                let concerns = concerns
                    .filter(|it| *it != (role.id, action.goal))
                    .chain([(role.id, action.goal)]);
                let convictions = concerns
                    .map(|(role, number)| {
                        (TermLabel::Conviction(role, number), conviction(role, number))
                    })
                    .filter(|(_, left)| *left < WHOLE);
                let terms = if self.in_full {
                    floors.chain(plain).chain(counted).chain(convictions).collect()
                } else {
                    WeightTerms::new()
                };
                let importance = role.importance * conviction(role.id, action.goal);
                let weight = importance * suits * utility.total * self.nerve;
                let motive = Motive::Role(role.id, role.target, number);
                if let Some(candidate) =
                    self.offer(view, motive, action.means, &[target], weight, terms)
                {
                    candidate.is_too_weak = is_too_weak;
                }
            }
        }
    }

    /// Adds a candidate that is carried out by `means`, if it has a chance and the conditions of `means` hold.
    pub(super) fn offer(
        &mut self,
        view: &mut PlannerView<'_>,
        motive: Motive,
        means: MeansId,
        variables: &[TaskValue],
        weight: f32,
        terms: WeightTerms,
    ) -> Option<&mut Candidate> {
        let def =
            view.mind.at.rules.means_def(means).filter(|_| self.in_full || weight > self.bar)?;
        let mut holds = |Condition { test, expected }: &Condition<Words>| {
            test.bind(variables).is_some_and(|args| view.holds(test.word, &args) == *expected)
        };
        if let Some(unmet) = def.when.iter().find(|condition| !holds(condition)) {
            self.ruled_out.extend(self.in_full.then(|| RuledOut {
                motive,
                task: def.call.word,
                condition: unmet.clone(),
                variables: variables.to_vec(),
            }));
            return None;
        }
        let args = def.call.bind(variables)?;
        let goal = Goal { task: def.call.word, args: args.into_vec() };
        self.candidates.push(Candidate {
            motive,
            about: None,
            goal,
            weight,
            terms,
            is_too_weak: false,
        });
        self.candidates.last_mut()
    }
}
