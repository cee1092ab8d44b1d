use super::orders::OpenOrder;
use serde::{Deserialize, Serialize};
use townsfolk_affect::{AffectState, Exploration};
use townsfolk_core::{GameTime, Part, PlaceId};
use townsfolk_memory::Account;
use townsfolk_planner::{Backoff, TaskId};

use super::Motive;
use super::appointment::Appointment;
use super::restraints::Restraints;
use crate::Situation;
use crate::context::ThinkContext;
use crate::plan::{PlanState, Waiting};
use crate::rules::{Archetype, Goal, Identity, Reaction, RoutineSlot, Timetable};

/// Which goal a character is pursuing, and why.
///
/// At the bottom is the routine's goal or the pastime. Orders and reactions stack on top of that, and are
/// come back from in turn. At the very top there can be one motive that they chose for themselves, which is
/// dropped rather than set aside when anything else comes up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GoalState {
    /// The number of the routine's slot that they are in, once they have first thought.
    slot: Option<u64>,
    pub(super) slot_ends: GameTime,
    pub(super) pursuit: Pursuit,
    /// The routine's goals that have failed, and when each may be tried again.
    setbacks: Backoff<Goal>,
    /// Whether the goal in hand has interrupted another.
    aside: bool,
    pub(super) active: Option<ActiveMotive>,
    /// Where they were when a motive took them from what is now set aside.
    pub(super) strayed_from: Option<PlaceId>,
    /// When a need will come to outweigh the action in hand.
    pub(super) review_at: Option<GameTime>,
    pub(super) restraints: Restraints,
    pub(super) exploration: Exploration,
    appointment: Option<Appointment>,
    pub(super) orders: Vec<OpenOrder>,
    /// Whether an order has taken them so far from what is set aside that they must begin that again.
    pub(super) is_routine_stale: bool,
}

/// What they are doing with the routine's slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Pursuit {
    /// Its goal.
    #[default]
    Routine,
    /// Passing the rest of it.
    Pastime {
        /// Whether the slot's goal failed, and is worth another try if something turns up.
        thwarted: bool,
        /// Whether the pastime has led to an action since it was last begun.
        acted: bool,
    },
}

/// A motive that is being acted on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct ActiveMotive {
    pub(super) motive: Motive,
    /// Its weight when it was chosen. They hold to that weight while its cause ebbs, so they finish a
    /// meal although the first mouthful has made them less hungry.
    pub(super) weight: f32,
    /// Whether it has led to an action.
    pub(super) acted: bool,
}

/// How long past its slot a goal may run, so that a late breakfast still gets eaten.
const GRACE: GameTime = GameTime::hours(1);
/// How long someone with nothing at all to do waits before thinking again.
pub(super) const IDLE: GameTime = GameTime::minutes(20);
/// An event that is older than this by the time that it is taken in gets no reaction.
const TOO_LATE: GameTime = GameTime::minutes(20);
/// How long a motive that came to nothing is left alone.
const DISCOURAGEMENT: GameTime = GameTime::minutes(30);

impl GoalState {
    pub(crate) fn pursuit(&self) -> Pursuit {
        self.pursuit
    }

    /// Whether the goal in hand has interrupted another.
    pub(crate) fn is_aside(&self) -> bool {
        self.aside
    }

    /// The motive that they are acting on, if they chose the goal in hand for themselves.
    pub(crate) fn motive(&self) -> Option<Motive> {
        self.active.map(|active| active.motive)
    }

    /// When a need will come to outweigh the action in hand.
    pub(crate) fn review_at(&self) -> Option<GameTime> {
        self.review_at
    }

    pub(crate) fn restraints(&self) -> &Restraints {
        &self.restraints
    }

    pub(crate) fn restraints_mut(&mut self) -> &mut Restraints {
        &mut self.restraints
    }

    /// Has them live by another `timetable` from `now`, as soon as they have carried out their orders.
    pub(crate) fn change_routine(
        &mut self,
        plan: &mut PlanState,
        timetable: &Timetable<'_>,
        now: GameTime,
    ) {
        if self.orders.is_empty() { self.start_afresh(plan) } else { self.skip_to(timetable, now) }
    }

    /// Moves on to the slot that `now` falls in, to be taken up when they come back to the routine.
    fn skip_to(&mut self, timetable: &Timetable<'_>, now: GameTime) {
        let number = timetable.number_at(now);
        (self.slot, self.slot_ends) = (Some(number), timetable.end(number));
        (self.pursuit, self.is_routine_stale) = (Pursuit::Routine, true);
    }

    /// Drops every goal. Their next thought takes up the routine wherever it has got to.
    pub(crate) fn start_afresh(&mut self, plan: &mut PlanState) {
        plan.abandon();
        (self.pursuit, self.slot, self.aside) = (Pursuit::Routine, None, false);
        (self.active, self.strayed_from) = (None, None);
    }
}

/// The routine.
impl GoalState {
    /// The slot of the routine that they are in.
    pub(crate) fn slot<'a>(&self, at: &Situation<'a>, me: Identity) -> Option<&'a RoutineSlot> {
        at.timetable(me)?.slot(self.slot?)
    }

    /// Moves on to the next slot if it is time to, or else gives a failed goal the retry that is due.
    pub(super) fn keep_to_routine(
        &mut self,
        plan: &mut PlanState,
        cx: &ThinkContext<'_>,
        archetype: &Archetype,
    ) {
        let now = cx.at.now;
        let overrun =
            if self.pursuit == Pursuit::Routine || self.aside { GRACE } else { GameTime::ZERO };
        if self.next_deadline().is_some() {
            // The day goes by beneath the order, and they take it up wherever it has got to.
            if let Some(timetable) = cx.at.timetable(cx.me).filter(|_| now >= self.slot_ends) {
                self.skip_to(&timetable, now);
            }
        } else if self.slot.is_none() || now >= self.slot_ends + overrun {
            self.begin_next_slot(plan, cx);
        } else if archetype.retry_after.is_some()
            && self.slot_goal(cx).is_some_and(|goal| self.setbacks.allows(goal, now))
        {
            self.try_again(plan, cx);
        }
    }

    /// Gives the slot's goal another try, if it failed and they are only passing the time.
    pub(crate) fn try_again(&mut self, plan: &mut PlanState, cx: &ThinkContext<'_>) {
        if !self.aside && matches!(self.pursuit, Pursuit::Pastime { thwarted: true, .. }) {
            self.begin(plan, cx, self.slot_goal(cx), Pursuit::Routine);
            if plan.waiting() == (Waiting::ForBody { can_break_off: true }) {
                plan.stop_waiting();
            }
        }
    }

    /// Takes up another goal, now that one is over. Says how long to wait first, if there is nothing to do.
    pub(super) fn move_on(
        &mut self,
        plan: &mut PlanState,
        affect: &mut AffectState,
        cx: &mut ThinkContext<'_>,
        archetype: &Archetype,
        done: bool,
    ) -> Option<GameTime> {
        let now = cx.at.now;
        self.conclude_motive(affect, cx.at, done);
        self.conclude_order(plan, cx, done);
        if self.come_back(plan, cx) {
            return None;
        }
        // They had nothing to set aside for the order, and a slot has begun beneath it.
        if self.aside
            && self.is_routine_stale
            && self.pursuit == Pursuit::Routine
            && now < self.slot_ends
        {
            self.begin(plan, cx, self.slot_goal(cx), Pursuit::Routine);
            return None;
        }
        let (thwarted, fruitful) = match (self.pursuit, self.slot_goal(cx)) {
            (Pursuit::Routine, Some(goal)) if !self.aside => {
                if let Some(first) = archetype.retry_after.filter(|_| !done) {
                    self.setbacks.fail(goal.clone(), now, first);
                } else {
                    self.setbacks.forget(goal);
                }
                (!done, true)
            }
            (Pursuit::Routine, _) => (false, true),
            (Pursuit::Pastime { thwarted, acted }, _) => (thwarted, acted && done),
        };
        if now >= self.slot_ends {
            self.begin_next_slot(plan, cx);
            return None;
        }
        self.begin(
            plan,
            cx,
            archetype.pastime.as_ref(),
            Pursuit::Pastime { thwarted, acted: false },
        );
        (!fruitful).then(|| IDLE.min(self.slot_ends - now))
    }

    fn slot_goal<'a>(&self, cx: &ThinkContext<'a>) -> Option<&'a Goal> {
        Some(&self.slot(cx.at, cx.me)?.goal)
    }

    /// Slots are taken in turn, however late. A slot is skipped only once its grace has run out too.
    fn begin_next_slot(&mut self, plan: &mut PlanState, cx: &ThinkContext<'_>) {
        let (Some(timetable), now) = (cx.at.timetable(cx.me), cx.at.now) else { return };
        let number = match self.slot.map(|last| timetable.next(last)) {
            Some(next) if now < timetable.end(next) + GRACE => next,
            Some(next) => timetable.number_at(now - GRACE).max(next),
            None => timetable.number_at(now),
        };
        (self.slot, self.slot_ends) = (Some(number), timetable.end(number));
        self.begin(plan, cx, timetable.slot(number).map(|slot| &slot.goal), Pursuit::Routine);
    }

    /// Makes `goal` their only one, unless it is vetoed.
    fn begin(
        &mut self,
        plan: &mut PlanState,
        cx: &ThinkContext<'_>,
        goal: Option<&Goal>,
        pursuit: Pursuit,
    ) {
        (self.pursuit, self.aside, self.active, self.strayed_from) = (pursuit, false, None, None);
        self.is_routine_stale = false;
        plan.begin(goal.filter(|goal| self.restraints.allows(goal.task, cx.at.now)));
    }
}

/// Turning aside, and coming back.
impl GoalState {
    /// Sets about `goal`. What they were doing is set aside, unless it was a motive of their own, which is dropped.
    pub(crate) fn interrupt(&mut self, plan: &mut PlanState, cx: &ThinkContext<'_>, goal: &Goal) {
        if self.active.take().is_some() {
            plan.stop_waiting();
            if !plan.resume() {
                plan.abandon();
            }
        }
        let is_slot_over = self.slot.is_none() || cx.at.now >= self.slot_ends + GRACE;
        if is_slot_over && self.next_deadline().is_none() {
            self.begin_next_slot(plan, cx);
        }
        self.leave_order(plan, cx.at.view.here.id);
        plan.interrupt(goal);
        self.aside = true;
    }

    /// Breaks off for the first of their reactions that `account` calls for, if it is happening now or they have just found its trace.
    pub(crate) fn react(
        &mut self,
        plan: &mut PlanState,
        cx: &mut ThinkContext<'_>,
        account: &Account,
    ) {
        let at = cx.at;
        let is_fresh = |part: &Part| {
            let is_find = part.doer.is_none() && at.rules.leaves(part.kind).is_some();
            (if is_find { account.age(at.now) } else { part.age(at.now) }) < TOO_LATE
        };
        let is_called_for = |reaction: &&Reaction| {
            account
                .parts
                .iter()
                .any(|part| is_fresh(part) && at.catalog.concepts.is_a(part.kind, reaction.on))
        };
        if let Some(reaction) =
            cx.archetype().and_then(|archetype| archetype.reactions.iter().find(is_called_for))
        {
            self.interrupt(plan, cx, &reaction.goal);
            cx.think_again();
        }
    }

    /// Rules `task` out `until` then. True if they were at it, and have now broken off.
    pub(crate) fn veto(
        &mut self,
        plan: &mut PlanState,
        cx: &mut ThinkContext<'_>,
        task: TaskId,
        until: GameTime,
    ) -> bool {
        self.restraints.veto(task, cx.at.now, until);
        let steps = plan.steps();
        let was_at_it = cx.at.now < until
            && (steps.goal() == Some(task) || steps.methods().any(|(each, _)| each == task));
        if was_at_it {
            self.active = None;
            if !self.come_back(plan, cx) {
                plan.abandon();
            }
            plan.stop_waiting();
            cx.think_again();
        }
        was_at_it
    }

    /// Whether the next action would be for a task that is vetoed, at any depth. A veto does not bind an order.
    pub(super) fn is_vetoed(&self, plan: &PlanState, now: GameTime) -> bool {
        let is_order = self.aside && self.active.is_none();
        self.restraints.has_vetoes()
            && !is_order
            && plan.steps().methods().any(|(task, _)| !self.restraints.allows(task, now))
    }

    /// Goes back to what was set aside. False if nothing was.
    ///
    /// If a motive has taken them elsewhere, the steps that were left no longer follow, so that goal is begun again.
    pub(super) fn come_back(&mut self, plan: &mut PlanState, cx: &ThinkContext<'_>) -> bool {
        if !(self.aside && plan.resume()) {
            return false;
        }
        self.aside = plan.steps().is_interruption() || plan.order() != 0;
        if self.is_called_off(plan) {
            if !self.come_back(plan, cx) {
                plan.abandon();
            }
        } else if !self.aside
            && (self.strayed_from.take().is_some_and(|from| from != cx.at.view.here.id)
                || self.is_routine_stale)
        {
            let goal = match self.pursuit {
                Pursuit::Routine => self.slot_goal(cx),
                Pursuit::Pastime { .. } => {
                    cx.archetype().and_then(|archetype| archetype.pastime.as_ref())
                }
            };
            self.begin(plan, cx, goal, self.pursuit);
        }
        true
    }

    /// Ends the active motive, if there is one, now that its goal is `done` or has failed.
    fn conclude_motive(&mut self, affect: &mut AffectState, at: &Situation<'_>, done: bool) {
        let Some(ActiveMotive { motive, acted, .. }) = self.active.take() else { return };
        let (defs, now) = (&at.rules.affect, at.now);
        let mut cooldown = if done && acted { GameTime::ZERO } else { DISCOURAGEMENT };
        match motive {
            Motive::Remedy(event) => affect.settle(defs, now, event, done),
            Motive::Novelty(_) => cooldown = super::novelty::SATED,
            Motive::Role(role, _, number) if done => {
                if let Some(action) =
                    defs.role(role).and_then(|def| def.actions.get(usize::from(number)))
                {
                    for &(id, amount) in &action.restores {
                        affect.restore(defs, now, id, amount);
                    }
                    cooldown = cooldown.max(action.again_after);
                }
            }
            _ => {}
        }
        self.restraints.cool_down(motive, now, cooldown);
    }
}

/// The appointment.
impl GoalState {
    /// Whether their action is for an appointment.
    pub(crate) fn is_keeping_appointment(&self) -> bool {
        self.appointment.as_ref().is_some_and(Appointment::is_in_hand)
    }

    /// Has them make for a place and stay until a time, or frees them. True if that is a change.
    pub(crate) fn set_appointment(
        &mut self,
        plan: &mut PlanState,
        wanted: Option<(PlaceId, GameTime)>,
    ) -> bool {
        let is_change = self.appointment.as_ref().map(Appointment::terms) != wanted;
        if is_change {
            if self.is_keeping_appointment() {
                plan.stop_waiting();
            }
            self.appointment = wanted.map(|(place, until)| Appointment::new(place, until));
        }
        is_change
    }

    /// Their appointment, unless it is over.
    pub(super) fn appointment(&mut self, now: GameTime) -> Option<&mut Appointment> {
        self.appointment.as_mut().filter(|appointment| now < appointment.terms().1)
    }
}
