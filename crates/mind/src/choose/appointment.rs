use serde::{Deserialize, Serialize};
use townsfolk_core::{Action, GameTime, Outcome, PlaceId};

use crate::Situation;
use crate::plan::PlanState;

/// A place to go to at once and stay awake at, because the game has made a commitment for them. It
/// outranks all that they could choose.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Appointment {
    place: PlaceId,
    until: GameTime,
    /// Whether their action is for this, rather than for their plan.
    is_in_hand: bool,
    /// When to try again a walk there that has failed.
    retry_at: GameTime,
}

/// How things stand with getting to an [`Appointment`].
pub(super) enum Journey {
    Arrived,
    /// They are walking there, or pausing before another try.
    UnderWay,
    /// They must drop their plan, and begin this.
    Begin(Action),
}

/// What stands for the goal of someone who is only on their way to an appointment, or waiting at it.
pub(crate) const APPOINTMENT_GOAL: &str = "commitment";
/// How long they wait before trying a walk again.
const PAUSE: GameTime = GameTime::minutes(1);

impl Appointment {
    pub(super) fn new(place: PlaceId, until: GameTime) -> Self {
        Self { place, until, is_in_hand: false, retry_at: GameTime::ZERO }
    }

    /// Where it is, and when it ends.
    pub(super) fn terms(&self) -> (PlaceId, GameTime) {
        (self.place, self.until)
    }

    pub(super) fn is_in_hand(&self) -> bool {
        self.is_in_hand
    }

    /// Keeps them on the way there. Once they are there, it breaks off an action that would take them away.
    pub(super) fn travel(&mut self, plan: &mut PlanState, at: &Situation<'_>) -> Journey {
        let view = at.view;
        if view.here.id == self.place && !view.is_on_the_way() {
            if view.doing.is_some_and(|action| self.is_missed_by(at, action)) {
                plan.break_off();
            }
            return Journey::Arrived;
        }
        self.is_in_hand = true;
        let go = Action::Go { place: self.place };
        if at.report.is_some_and(|report| {
            report.action == go && matches!(report.outcome, Outcome::Failed(_))
        }) {
            self.retry_at = at.now + PAUSE;
            Journey::Begin(Action::Wait { lasts: PAUSE })
        } else if view.doing.is_none_or(|action| action != go && at.now >= self.retry_at) {
            Journey::Begin(go)
        } else {
            Journey::UnderWay
        }
    }

    /// `action`, or if that would take them away, a wait until the appointment is over.
    pub(super) fn confine(
        &mut self,
        plan: &mut PlanState,
        at: &Situation<'_>,
        action: Action,
    ) -> Action {
        self.is_in_hand = self.is_missed_by(at, action);
        if !self.is_in_hand {
            return action;
        }
        plan.put_step_back();
        Action::Wait { lasts: self.until - at.now }
    }

    fn is_missed_by(&self, at: &Situation<'_>, action: Action) -> bool {
        match action {
            Action::Go { place } => place != self.place,
            _ => at.is_sleep(action) || at.catalog.leader_in(action).is_some(),
        }
    }
}
