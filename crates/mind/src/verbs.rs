//! What each [`Verb`] asks of the body.

use townsfolk_core::{Action, GameTime};

use crate::think::Thinker;
use crate::{Value, Verb};

pub(crate) enum Meaning {
    Do(Action),
    /// There is nothing to do, and the plan goes on.
    AlreadySo,
    /// The step fails without being tried.
    Impossible,
    /// The task fails.
    GiveUp,
}

impl From<bool> for Meaning {
    /// For a step that is taken in the head, whether it could be.
    fn from(done: bool) -> Self {
        if done { Self::AlreadySo } else { Self::Impossible }
    }
}

/// The least that a deed without a set length lasts, when begun at the very end of its slot.
const MOMENT: GameTime = GameTime::minutes(1);

impl Thinker<'_> {
    pub(crate) fn meaning(&mut self, verb: Verb, args: &[Value]) -> Meaning {
        let rest_of_slot = (self.state.slot_ends - self.at.now).max(MOMENT);
        Meaning::Do(match (verb, args) {
            (Verb::Go, &[place]) => match self.state.me.place(place) {
                Some(place) if place == self.at.view.here.id && !self.at.view.is_on_the_way() => {
                    return Meaning::AlreadySo;
                }
                Some(place) => Action::Go { place },
                None => return Meaning::Impossible,
            },
            (Verb::Search, &[Value::Kind(kind)]) => Action::Search { kind },
            (Verb::Seek, &[Value::Person(who)]) => Action::Seek { who },
            (Verb::Take, &[Value::Thing(thing, kind)]) => Action::Take { thing, kind },
            (Verb::Buy, &[Value::Thing(thing, kind)]) => Action::Buy { thing, kind },
            (Verb::Equip, &[Value::Thing(thing, _)]) if self.state.in_hand == Some(thing) => {
                return Meaning::AlreadySo;
            }
            (Verb::Equip, &[Value::Thing(thing, kind)]) => Action::Equip { thing, kind },
            (Verb::Put, &[Value::Thing(thing, kind)]) => Action::Put { thing, kind },
            (Verb::Mislay, &[Value::Thing(thing, kind)]) => Action::Mislay { thing, kind },
            (Verb::Offer, &[Value::Thing(thing, kind)]) => Action::Offer { thing, kind },
            (Verb::Perform, &[Value::Deed(deed)]) => {
                let lasts = self.at.catalog.deed(deed).and_then(|deed| deed.lasts);
                Action::Perform { deed, lasts: lasts.unwrap_or(rest_of_slot) }
            }
            (Verb::Wait, &[Value::Time(lasts)]) => Action::Wait { lasts: lasts.min(rest_of_slot) },
            (Verb::Ask, &[Value::Person(who), Value::Kind(kind)]) => Action::Ask { who, kind },
            (Verb::Chat, &[Value::Person(who), Value::Kind(topic)]) => Action::Chat { who, topic },
            (Verb::Greet, &[Value::Person(who)]) => Action::Greet { who },
            (Verb::PostQuest, &[Value::Kind(kind)]) => Action::PostQuest { kind },
            (Verb::Steal, &[Value::Thing(thing, kind), Value::Kind(event)]) => {
                Action::Steal { thing, kind, event_kind: event }
            }
            (Verb::Cause, &[Value::Kind(event)]) => Action::Cause { event_kind: event, to: None },
            (Verb::Confront, &[Value::Person(who), Value::Kind(event)]) => {
                Action::Cause { event_kind: event, to: Some(who) }
            }
            (Verb::Blame, &[Value::Person(who)]) => return self.blame(who).into(),
            (Verb::Slander, &[Value::Person(who), Value::Person(whom)]) => {
                return self.slander(who, whom).into();
            }
            (Verb::Confess, []) => return self.confess().into(),
            (Verb::GiveUp, []) => return Meaning::GiveUp,
            _ => return Meaning::Impossible,
        })
    }
}
