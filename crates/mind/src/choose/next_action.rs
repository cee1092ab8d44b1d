//! The loop that runs until the body has something to do.

use townsfolk_core::{Action, Meter};
use townsfolk_planner::Next;

use super::appointment::Journey;
use super::goal_state::{GoalState, IDLE, Pursuit};
use crate::context::ThinkContext;
use crate::feel::Feelings;
use crate::plan::{PlanState, Waiting, is_long};

/// What weighing every option once costs.
const WEIGHING_UNITS: u32 = 2;

impl GoalState {
    /// Keeps to the action in hand or finds the next, as far as `meter` allows.
    ///
    /// False if they are not free to decide: they are a player, or are on the way to an appointment.
    pub(crate) fn decide(
        &mut self,
        plan: &mut PlanState,
        feelings: &mut Feelings,
        cx: &mut ThinkContext<'_>,
        meter: &mut Meter,
    ) -> bool {
        plan.lose_patience(cx.at.now);
        if cx.at.view.is_player || self.head_for_appointment(plan, cx) {
            plan.skip_review();
            return false;
        }
        self.reconsider(plan, feelings, cx, meter);
        plan.review(cx, feelings.affect(), self.horizon(plan), meter);
        if plan.waiting() == Waiting::ToDecide {
            self.find_action(plan, feelings, cx, meter);
        }
        true
    }

    /// Keeps them on the way to their appointment. False if they have none, or are there.
    fn head_for_appointment(&mut self, plan: &mut PlanState, cx: &mut ThinkContext<'_>) -> bool {
        match self.appointment(cx.at.now).map(|appointment| appointment.travel(plan, cx.at)) {
            None | Some(Journey::Arrived) => false,
            Some(Journey::UnderWay) => true,
            Some(Journey::Begin(action)) => {
                // What was left of their plan was for the place that they are leaving.
                self.start_afresh(plan);
                cx.thought.action = Some(action);
                true
            }
        }
    }

    /// Weighs things up in the middle of an action, if a feeling or a timer calls for it. Only panic
    /// breaks off a walk or a small action.
    fn reconsider(
        &mut self,
        plan: &mut PlanState,
        feelings: &mut Feelings,
        cx: &mut ThinkContext<'_>,
        meter: &mut Meter,
    ) {
        let (Waiting::ForBody { can_break_off }, now) = (plan.waiting(), cx.at.now) else { return };
        let is_due = feelings.is_stirred() || self.review_at.is_some_and(|due| due <= now);
        if is_due && meter.pay(WEIGHING_UNITS) {
            if can_break_off || feelings.affect().panic(now, cx.at.view.here.id).is_some() {
                self.choose(plan, feelings.affect(), cx, true, can_break_off);
            }
            feelings.mark_weighed();
        }
    }

    /// Advances the plan, going from goal to goal, until it gives an action that nothing outweighs.
    fn find_action(
        &mut self,
        plan: &mut PlanState,
        feelings: &mut Feelings,
        cx: &mut ThinkContext<'_>,
        meter: &mut Meter,
    ) {
        let Some(archetype) = cx.archetype() else {
            return self.act(plan, feelings, cx, Action::Wait { lasts: IDLE });
        };
        self.keep_to_routine(plan, cx, archetype);

        // A unit is paid here as well as in the planner, so that a run of empty goals cannot go on for free.
        while meter.pay(1) {
            let (action, is_planned) =
                match plan.advance(cx, feelings.affect(), self.horizon(plan), meter) {
                    Next::Paused => return,
                    Next::Act(..) if self.is_vetoed(plan, cx.at.now) => {
                        plan.give_up();
                        continue;
                    }
                    Next::Act(verb, args) => match self.way_back(plan, cx, verb) {
                        Some(place) => {
                            plan.put_step_back();
                            (Some(Action::Go { place }), false)
                        }
                        None => {
                            let horizon = self.horizon(plan);
                            (plan.interpret(cx, feelings.affect(), horizon, verb, &args), true)
                        }
                    },
                    end => {
                        let idle = self.move_on(
                            plan,
                            feelings.affect_mut(),
                            cx,
                            archetype,
                            end == Next::Done,
                        );
                        (idle.map(|lasts| Action::Wait { lasts }), false)
                    }
                };
            let Some(action) = action else { continue };
            if has_options(feelings, cx) {
                if !meter.pay(WEIGHING_UNITS) {
                    return plan.put_step_back();
                }
                feelings.mark_weighed();
                if self.choose(plan, feelings.affect(), cx, is_planned, is_long(action)) {
                    continue;
                }
            }
            return self.act(plan, feelings, cx, action);
        }
    }

    fn act(
        &mut self,
        plan: &mut PlanState,
        feelings: &mut Feelings,
        cx: &mut ThinkContext<'_>,
        action: Action,
    ) {
        let appointment = self.appointment(cx.at.now);
        let action =
            appointment.map_or(action, |appointment| appointment.confine(plan, cx.at, action));
        let begun = plan.start(cx, action);
        if let Pursuit::Pastime { acted, .. } = &mut self.pursuit {
            *acted = true;
        }
        if let Some(active) = &mut self.active {
            active.acted = true;
        }
        // Someone who has just been woken weighs things up again once their eyes are open.
        if begun != action && matches!(begun, Action::Wait { .. }) {
            feelings.stir(cx);
        } else {
            feelings.mark_weighed();
        }
    }
}

/// Whether they could have anything to weigh against the routine.
fn has_options(feelings: &Feelings, cx: &ThinkContext<'_>) -> bool {
    let affect = feelings.affect();
    affect.needs().next().is_some()
        || !cx.at.rules.affect.roles.is_empty()
        || affect.fright(cx.at.now) > 0.0
        || affect.temper.novelty > 0.0
}
