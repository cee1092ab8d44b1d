use serde::{Deserialize, Serialize};
use townsfolk_affect::AffectState;
use townsfolk_core::{Action, DeedId, GameTime, Meter, NpcId, Outcome, Report, Rng, ThingId};
use townsfolk_planner::{Next, Plan, Review};

use super::verbs::{self, Meaning};
use super::{Dealings, PlannerView, pack};
use crate::context::ThinkContext;
use crate::perceive::SearchLog;
use crate::rules::{Aim, ExchangeScript, Goal, Identity, TaskValue, Verb, Words};
use crate::{MindView, Situation};

/// How far a character has got with the goal in hand.
///
/// It keeps the plan in step with the body. An action that is cut short is handed out again, and the end of
/// an action that is no longer waited for moves nothing on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PlanState {
    steps: Plan<Words>,
    waiting: Waiting,
    /// Whether beliefs have changed since the action in hand was chosen.
    needs_review: bool,
    /// The tool that they have taken in hand for this goal.
    in_hand: Option<ThingId>,
    search: SearchLog,
    /// The number of the order that the goal in hand is for, or 0.
    order: u32,
    /// The same for each goal that is set aside, the latest last.
    orders_aside: Vec<u32>,
    dealings: Dealings,
    /// Whom they have lately greeted and when, oldest first.
    greeted: Vec<(NpcId, GameTime)>,
}

/// What a mind is waiting for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Waiting {
    /// Units to decide with.
    #[default]
    ToDecide,
    /// Its body to finish an action.
    ForBody { can_break_off: bool },
    /// An answer `from` someone, `until` they give up.
    ForAnswer { from: NpcId, until: GameTime },
    /// The end of an `exchange` that they have proposed, `until` they give up.
    ForExchange { exchange: DeedId, until: GameTime },
}

/// For how long someone counts as greeted, and how many greetings are kept in mind.
pub(super) const GREETED: GameTime = GameTime::hours(10);
const GREETINGS: usize = 16;
/// How long an answer is waited for.
const PATIENCE: GameTime = GameTime::minutes(10);
/// How long someone who has been woken stays up, if nothing else calls them.
const WAKEFUL: GameTime = GameTime::minutes(20);

/// Whether `action` takes long enough to be worth breaking off.
pub(crate) fn is_long(action: Action) -> bool {
    matches!(action, Action::Wait { .. }) || action.deed().is_some()
}

impl PlanState {
    /// The tasks that are under way.
    pub(crate) fn steps(&self) -> &Plan<Words> {
        &self.steps
    }

    /// The number of the order that the goal in hand is for, or 0.
    pub(crate) fn order(&self) -> u32 {
        self.order
    }

    /// Whether the order with this `number` is in hand, or set aside.
    pub(crate) fn has_order(&self, number: u32) -> bool {
        self.order == number || self.orders_aside.contains(&number)
    }

    pub(crate) fn waiting(&self) -> Waiting {
        self.waiting
    }

    pub(crate) fn needs_review(&self) -> bool {
        self.needs_review
    }

    pub(crate) fn in_hand(&self) -> Option<ThingId> {
        self.in_hand
    }

    pub(crate) fn search(&self) -> &SearchLog {
        &self.search
    }

    pub(crate) fn search_mut(&mut self) -> &mut SearchLog {
        &mut self.search
    }

    pub(crate) fn dealings(&self) -> &Dealings {
        &self.dealings
    }

    pub(crate) fn dealings_mut(&mut self) -> &mut Dealings {
        &mut self.dealings
    }

    pub(crate) fn keep_notes(&mut self, on: bool) {
        self.steps.explain(on);
    }

    /// What a task's conditions are tested against. `slot_ends` is when the routine moves on.
    pub(crate) fn planner_view<'a>(
        &'a self,
        mind: MindView<'a>,
        me: Identity,
        affect: &'a AffectState,
        slot_ends: GameTime,
        rng: &'a mut Rng,
    ) -> PlannerView<'a> {
        PlannerView {
            mind,
            me,
            affect,
            search: &self.search,
            dealings: &self.dealings,
            greeted: &self.greeted,
            in_hand: self.in_hand,
            slot_ends,
            rng,
        }
    }
}

/// Changing the goal.
impl PlanState {
    /// Drops every goal, and starts on `goal` if there is one.
    pub(crate) fn begin(&mut self, goal: Option<&Goal>) {
        match goal {
            Some(goal) => self.steps.begin(goal.task, goal.args.as_slice().into()),
            None => self.steps.clear(),
        }
        (self.in_hand, self.order) = (None, 0);
        self.orders_aside.clear();
        self.search.forget_enquiries();
    }

    /// Sets the goal in hand aside, to [`resume`](Self::resume) later, and starts on `goal`.
    pub(crate) fn interrupt(&mut self, goal: &Goal) {
        self.break_off();
        let order = std::mem::take(&mut self.order);
        if self.steps.goal().is_some() {
            if self.orders_aside.len() >= Plan::<Words>::INTERRUPTIONS {
                self.orders_aside.remove(0);
            }
            self.orders_aside.push(order);
        }
        self.steps.interrupt(goal.task, goal.args.as_slice().into());
    }

    /// Marks the goal in hand as being for the order with this `number`.
    pub(crate) fn set_order(&mut self, number: u32) {
        self.order = number;
    }

    /// Goes back to the goal that was set aside last. False if there is none.
    pub(crate) fn resume(&mut self) -> bool {
        self.order = self.orders_aside.pop().unwrap_or(0);
        self.steps.resume()
    }

    /// Drops every goal, and stops waiting.
    pub(crate) fn abandon(&mut self) {
        self.steps.clear();
        self.order = 0;
        self.orders_aside.clear();
        self.stop_waiting();
    }
}

/// Working through the goal.
impl PlanState {
    /// Works towards the next step, as far as `meter` allows.
    pub(crate) fn advance(
        &mut self,
        cx: &mut ThinkContext<'_>,
        affect: &AffectState,
        slot_ends: GameTime,
        meter: &mut Meter,
    ) -> Next<Words> {
        let domain = &cx.at.rules.domain;
        let (steps, mut view) = self.split(cx, affect, slot_ends);
        steps.advance(domain, &mut view, meter)
    }

    /// The action that a step stands for. `None` if the step has been dealt with in the head, for better or
    /// worse, so that the plan can be advanced again.
    pub(crate) fn interpret(
        &mut self,
        cx: &mut ThinkContext<'_>,
        affect: &AffectState,
        slot_ends: GameTime,
        verb: Verb,
        args: &[TaskValue],
    ) -> Option<Action> {
        let Some(args) = cx.at.resolve(cx.me, args) else {
            self.steps.fail();
            return None;
        };
        if let (Verb::Perform, [TaskValue::Deed(deed), args @ ..]) = (verb, &args[..])
            && let Some(script) = cx.at.rules.scripts.get(deed)
        {
            let (steps, mut view) = self.split(cx, affect, slot_ends);
            if let Some((condition, args)) = view.unmet(script, args) {
                steps.fail_unmet(condition.test.word, args, condition.expected);
                return None;
            }
        }
        match verbs::meaning(cx, self.in_hand, slot_ends, verb, &args) {
            Meaning::Do(Action::Buy { thing, .. })
                if self.search.refusals().covers(cx.mind(), thing) =>
            {
                self.steps.fail()
            }
            Meaning::Do(action) => return Some(action),
            Meaning::AlreadySo => {}
            Meaning::Impossible => self.steps.fail(),
            Meaning::GiveUp => self.give_up(),
        }
        None
    }

    /// Fails the innermost task, with no other method tried.
    pub(crate) fn give_up(&mut self) {
        self.steps.give_up();
    }

    /// Puts back the step that was last handed out, so that it is handed out again.
    pub(crate) fn put_step_back(&mut self) {
        self.steps.break_off();
    }

    /// Has the body begin `action`, or first whatever must come before it: a spell awake for someone
    /// who has just been woken, or putting a thing down to make room. Returns what was begun.
    pub(crate) fn start(&mut self, cx: &mut ThinkContext<'_>, action: Action) -> Action {
        let first = lie_awake_before(cx.at, action).or_else(|| {
            pack::make_room_for(action, cx.at, &self.steps, self.in_hand, self.search.quests())
        });
        if first.is_some() {
            self.put_step_back();
        }
        let action = first.unwrap_or(action);
        self.waiting = Waiting::ForBody { can_break_off: is_long(action) };
        cx.thought.action = Some(action);
        action
    }

    /// Moves on past the action that has ended. Returns that action, if it was waited for and was done.
    pub(crate) fn conclude(&mut self, at: &Situation<'_>, report: &Report) -> Option<Action> {
        // An action that was broken off can end before the next has been chosen.
        let Waiting::ForBody { .. } = std::mem::take(&mut self.waiting) else { return None };
        match (report.outcome, report.action) {
            (Outcome::Done, Action::Equip { thing, .. }) => self.in_hand = Some(thing),
            (Outcome::Done, Action::Greet { who }) => {
                self.greeted.retain(|(_, time)| at.now - *time < GREETED);
                self.greeted.drain(..self.greeted.len().saturating_sub(GREETINGS - 1));
                self.greeted.push((who, at.now));
            }
            // A search took the deed to turn out well. They search again, from how it did turn out.
            (Outcome::Done, action) if self.was_a_gamble(at, action) => self.put_step_back(),
            (Outcome::Done, _) => {}
            (Outcome::Interrupted, _) => self.put_step_back(),
            // They know of the obstacle now, and will go round it or give up.
            _ if report.obstacle.is_some() => self.put_step_back(),
            _ => self.steps.fail(),
        }
        (report.outcome == Outcome::Done).then_some(report.action)
    }

    /// Whether a search chose `action` for an effect that it may not have had.
    fn was_a_gamble(&self, at: &Situation<'_>, action: Action) -> bool {
        let script = action.deed().and_then(|(deed, _)| at.rules.scripts.get(&deed));
        let is_the_aim =
            |aim| matches!(aim, Aim::Do | Aim::Perform) && self.steps.steps_ahead().count() == 1;
        script.is_some_and(|script| script.outcomes.len() > 1)
            && self.steps.aim().is_some_and(|aim| !is_the_aim(aim))
    }

    /// Has the plan checked against their beliefs at the next [`review`](Self::review).
    pub(crate) fn note_new_beliefs(&mut self) {
        self.needs_review = true;
    }

    /// Drops a review that is due, since they are not following their plan just now.
    pub(crate) fn skip_review(&mut self) {
        self.needs_review = false;
    }

    /// Checks the plan against what has been learnt in the middle of an action, which may be cut short.
    pub(crate) fn review(
        &mut self,
        cx: &mut ThinkContext<'_>,
        affect: &AffectState,
        slot_ends: GameTime,
        meter: &mut Meter,
    ) {
        if std::mem::take(&mut self.needs_review) && matches!(self.waiting, Waiting::ForBody { .. })
        {
            let domain = &cx.at.rules.domain;
            let (steps, mut view) = self.split(cx, affect, slot_ends);
            let review = steps.review(domain, &mut view, meter);
            self.needs_review = review == Review::Paused;
            if review == Review::Changed {
                self.stop_waiting();
            }
        }
    }

    fn split<'a>(
        &'a mut self,
        cx: &'a mut ThinkContext<'_>,
        affect: &'a AffectState,
        slot_ends: GameTime,
    ) -> (&'a mut Plan<Words>, PlannerView<'a>) {
        let (me, Self { steps, in_hand, search, dealings, greeted, .. }) = (cx.me, self);
        let (mind, rng) = cx.mind_and_rng();
        (
            steps,
            PlannerView {
                mind,
                me,
                affect,
                search,
                dealings,
                greeted,
                in_hand: *in_hand,
                slot_ends,
                rng,
            },
        )
    }
}

/// Waiting.
impl PlanState {
    /// Stops waiting. An action that is cut short by this is still to be done.
    pub(crate) fn break_off(&mut self) {
        if let Waiting::ForBody { .. } = std::mem::take(&mut self.waiting) {
            self.put_step_back();
        }
    }

    /// Stops waiting, when the action in hand is no longer wanted.
    pub(crate) fn stop_waiting(&mut self) {
        self.waiting = Waiting::ToDecide;
    }

    pub(crate) fn await_answer(&mut self, from: NpcId, now: GameTime) {
        self.waiting = Waiting::ForAnswer { from, until: now + PATIENCE };
    }

    /// Stops waiting, if it was for an answer from `who`.
    pub(crate) fn take_answer(&mut self, who: NpcId) {
        if matches!(self.waiting, Waiting::ForAnswer { from, .. } if from == who) {
            self.stop_waiting();
        }
    }

    /// Waits to hear how `exchange` ends, with any others that it leads to.
    pub(crate) fn await_exchange(&mut self, exchange: DeedId, now: GameTime) {
        let longest = ExchangeScript::PATIENCE.scaled(f32::from(ExchangeScript::TURNS + 1));
        self.waiting = Waiting::ForExchange { exchange, until: now + longest };
    }

    /// Stops waiting, if it was for `ended`. The step that proposed it fails unless it `is_agreed`.
    pub(crate) fn end_exchange(&mut self, ended: DeedId, is_agreed: bool) {
        if matches!(self.waiting, Waiting::ForExchange { exchange, .. } if exchange == ended) {
            self.stop_waiting();
            if !is_agreed {
                self.steps.fail();
            }
        }
    }

    /// Stops waiting, if it was for an answer that is overdue.
    pub(crate) fn lose_patience(&mut self, now: GameTime) {
        match self.waiting {
            Waiting::ForAnswer { until, .. } if until <= now => self.stop_waiting(),
            Waiting::ForExchange { exchange, until } if until <= now => {
                self.end_exchange(exchange, false)
            }
            _ => {}
        }
    }
}

/// A spell awake, if `action` would go straight back to a sleep that has been broken off.
fn lie_awake_before(at: &Situation<'_>, action: Action) -> Option<Action> {
    let is_resumed = at.view.doing?.deed()?.0 == action.deed()?.0;
    (is_resumed && at.is_sleep(action)).then_some(Action::Wait { lasts: WAKEFUL })
}
