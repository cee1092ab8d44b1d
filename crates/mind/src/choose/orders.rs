//! The game's orders, from when each is taken up to when its end is reported.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Action, Failure, GameTime, NpcId, Outcome, PlaceId, Report};

use super::GoalState;
use crate::ThoughtNote;
use crate::context::ThinkContext;
use crate::perceive::Order;
use crate::plan::PlanState;
use crate::rules::Verb;

/// How an order ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OrderEnd {
    /// It was carried out.
    Done,
    /// They ran out of ways to try. This is the last action that failed, and why.
    Failed(Action, Failure),
    /// They knew of no way to set about it.
    Impossible,
    /// They could not carry it out, and this person, who is among its arguments, is dead. They may not know that.
    TargetDead(NpcId),
    /// Its time ran out.
    TimedOut,
    /// Something else took its place for good, such as a commitment, a patch, or more later
    /// orders than can be kept in mind.
    Dropped,
    /// The game cancelled it.
    Cancelled,
    /// They died, or were despawned.
    Died,
}

/// An order that has been taken up, and has not ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct OpenOrder {
    number: u32,
    deadline: Option<GameTime>,
    last_failure: Option<(Action, Failure)>,
    /// Where they were when they set it aside, until they have taken it up again.
    left_at: Option<PlaceId>,
}

impl GoalState {
    /// Sets about `order`, before they go on with what they were doing.
    pub(crate) fn take_order(
        &mut self,
        plan: &mut PlanState,
        cx: &mut ThinkContext<'_>,
        order: &Order,
    ) {
        let &Order { ref goal, number, deadline } = order;
        if !cx.at.view.is_player {
            self.interrupt(plan, cx, goal);
            plan.set_order(number);
            self.is_routine_stale |= deadline.is_some();
        }
        self.orders.extend((number != 0).then_some(OpenOrder {
            number,
            deadline,
            last_failure: None,
            left_at: None,
        }));
    }

    /// Keeps the reason why an action for the order in hand has failed.
    pub(crate) fn note_failure(&mut self, plan: &PlanState, report: &Report) {
        if let (Outcome::Failed(failure), Some(order)) =
            (report.outcome, self.orders.iter_mut().find(|it| it.number == plan.order()))
        {
            order.last_failure = Some((report.action, failure));
        }
    }

    /// Notes that the order in hand, if there is one, is being set aside at this `place`.
    pub(super) fn leave_order(&mut self, plan: &PlanState, place: PlaceId) {
        if let Some(order) = self.orders.iter_mut().find(|it| it.number == plan.order()) {
            order.left_at.get_or_insert(place);
        }
    }

    /// Where they must walk back to before the `next` step of an order that they set aside there. Beginning it
    /// again, as a routine's goal is, would repeat whatever they had paid or handed over.
    pub(super) fn way_back(
        &mut self,
        plan: &PlanState,
        cx: &ThinkContext<'_>,
        next: Verb,
    ) -> Option<PlaceId> {
        let order = self.orders.iter_mut().find(|it| it.number == plan.order())?;
        order.left_at.take_if(|place| {
            next == Verb::Go || *place == cx.at.view.here.id || !cx.mind().can_reach(*place)
        });
        order.left_at
    }

    /// Reports the end of the order in hand, if there is one, now that its goal is `done` or has failed.
    pub(super) fn conclude_order(
        &mut self,
        plan: &PlanState,
        cx: &mut ThinkContext<'_>,
        done: bool,
    ) {
        let failure = self.open_order(plan.order()).and_then(|order| order.last_failure);
        let end = match failure {
            _ if done => OrderEnd::Done,
            Some((action, failure)) => OrderEnd::Failed(action, failure),
            None => OrderEnd::Impossible,
        };
        self.report(cx, plan.order(), end);
    }

    /// Ends the order with this `number` before its goal has. If they are at it, they go back to what they were doing.
    pub(crate) fn call_off(
        &mut self,
        plan: &mut PlanState,
        cx: &mut ThinkContext<'_>,
        number: u32,
        end: OrderEnd,
    ) {
        self.report(cx, number, end);
        if plan.order() == number {
            if !self.come_back(plan, cx) {
                plan.abandon();
            }
            plan.stop_waiting();
        }
    }

    /// Ends each order that is overdue, or that the plan has lost.
    pub(crate) fn sweep_orders(&mut self, plan: &mut PlanState, cx: &mut ThinkContext<'_>) {
        let now = cx.at.now;
        let end = |plan: &PlanState, order: &OpenOrder| match order.deadline {
            _ if !plan.has_order(order.number) => Some((order.number, OrderEnd::Dropped)),
            Some(deadline) if deadline <= now => Some((order.number, OrderEnd::TimedOut)),
            _ => None,
        };
        while let Some((number, end)) = self.orders.iter().find_map(|order| end(plan, order)) {
            self.call_off(plan, cx, number, end);
        }
    }

    /// When the first of their orders runs out of time, if any has a deadline. Until then the routine waits.
    pub(crate) fn next_deadline(&self) -> Option<GameTime> {
        self.orders.iter().filter_map(|order| order.deadline).min()
    }

    /// When time is up for the goal in hand: at its order's deadline, or else when the routine moves on.
    pub(crate) fn horizon(&self, plan: &PlanState) -> GameTime {
        self.open_order(plan.order()).and_then(|order| order.deadline).unwrap_or(self.slot_ends)
    }

    /// Whether the goal in hand is for an order that ended while it was set aside.
    pub(super) fn is_called_off(&self, plan: &PlanState) -> bool {
        plan.order() != 0 && self.open_order(plan.order()).is_none()
    }

    fn open_order(&self, number: u32) -> Option<&OpenOrder> {
        self.orders.iter().find(|order| order.number == number)
    }

    fn report(&mut self, cx: &mut ThinkContext<'_>, number: u32, end: OrderEnd) {
        if self.open_order(number).is_some() {
            self.orders.retain(|order| order.number != number);
            cx.note(ThoughtNote::OrderEnded { number, end });
        }
    }
}
