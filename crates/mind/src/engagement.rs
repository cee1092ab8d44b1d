//! Being somewhere because the game says so. It outranks all that they could choose.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Action, GameTime, Outcome, PlaceId};

use crate::mind::Stance;
use crate::{Mind, Thinker};

/// A place to go to at once, and to stay awake at.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Engagement {
    place: PlaceId,
    until: GameTime,
    /// Whether their action is for this, rather than their plan's.
    pub(crate) is_in_hand: bool,
    /// When to try a way again that has failed.
    retry_at: GameTime,
}

/// What stands for the goal of someone who is only on their way to an engagement, or waiting at it.
pub(crate) const GOAL: &str = "commitment";
/// How long they wait before trying a way again.
const PAUSE: GameTime = GameTime::minutes(1);

impl Mind {
    /// Has them make for a place and stay until a time, or frees them. True if that is a change.
    pub fn engage(&mut self, wanted: Option<(PlaceId, GameTime)>) -> bool {
        let state = &mut self.state;
        let is_change = state.engagement.map(|it| (it.place, it.until)) != wanted;
        if is_change {
            if state.is_held() {
                state.stance = Stance::Deciding;
            }
            let new = |(place, until)| Engagement {
                place,
                until,
                is_in_hand: false,
                retry_at: GameTime::ZERO,
            };
            state.engagement = wanted.map(new);
        }
        is_change
    }
}

impl Thinker<'_> {
    /// Keeps them on the way to their engagement. False if they have none, or are there.
    pub(crate) fn make_for_engagement(&mut self) -> bool {
        let (view, now) = (self.at.view, self.at.now);
        let Some(mut engagement) = self.engagement() else { return false };
        if view.here.id == engagement.place && !view.is_on_the_way() {
            if view.doing.is_some_and(|action| self.would_absent(engagement, action)) {
                self.state.break_off();
            }
            return false;
        }
        let go = Action::Go { place: engagement.place };
        let has_failed = self.at.report.is_some_and(|report| {
            report.action == go && matches!(report.outcome, Outcome::Failed(_))
        });
        if has_failed {
            engagement.retry_at = now + PAUSE;
            self.state.start_afresh();
            self.thought.action = Some(Action::Wait { lasts: PAUSE });
        } else if view.doing.is_none_or(|action| action != go && now >= engagement.retry_at) {
            // What was left of their plan was for where they are now.
            self.state.start_afresh();
            self.thought.action = Some(go);
        }
        self.state.engagement = Some(Engagement { is_in_hand: true, ..engagement });
        true
    }

    /// `action`, or if it would take them from their engagement, waiting until that is over.
    pub(crate) fn within_engagement(&mut self, action: Action) -> Action {
        let Some(engagement) = self.engagement() else { return action };
        let is_in_hand = self.would_absent(engagement, action);
        self.state.engagement = Some(Engagement { is_in_hand, ..engagement });
        if !is_in_hand {
            return action;
        }
        self.state.plan.break_off();
        Action::Wait { lasts: engagement.until - self.at.now }
    }

    fn engagement(&self) -> Option<Engagement> {
        self.state.engagement.filter(|engagement| self.at.now < engagement.until)
    }

    fn would_absent(&self, engagement: Engagement, action: Action) -> bool {
        match action {
            Action::Go { place } => place != engagement.place,
            _ => self.at.is_sleep(action),
        }
    }
}
