//! What each [`Verb`] asks of the body.

use townsfolk_core::{Action, GameTime, Obstacle, ThingId};

use crate::context::ThinkContext;
use crate::rules::{TaskValue, Verb};
use crate::{converse, rumour};

/// What one step of a plan comes to.
pub(super) enum Meaning {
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

/// The action that `verb` asks for outside any plan. One that happens in the head is carried out, and asks for none.
pub(crate) fn action_of(
    cx: &mut ThinkContext<'_>,
    verb: Verb,
    args: &[TaskValue],
) -> Option<Action> {
    if let Meaning::Do(action) = meaning(cx, None, cx.at.now, verb, args) {
        Some(action)
    } else {
        None
    }
}

/// What `verb` comes to just now. A verb that happens in the head, such as `blame`, is carried out here.
pub(super) fn meaning(
    cx: &mut ThinkContext<'_>,
    in_hand: Option<ThingId>,
    slot_ends: GameTime,
    verb: Verb,
    args: &[TaskValue],
) -> Meaning {
    let rest_of_slot = (slot_ends - cx.at.now).max(MOMENT);
    Meaning::Do(match (verb, args) {
        (Verb::Go, &[place]) => match cx.me.place(place) {
            Some(place) if cx.at.view.obstacles.contains(&Obstacle::Destroyed(place)) => {
                return Meaning::Impossible;
            }
            Some(place) if place == cx.at.view.here.id && !cx.at.view.is_on_the_way() => {
                return Meaning::AlreadySo;
            }
            Some(place) if cx.mind().can_reach(place) => Action::Go { place },
            _ => return Meaning::Impossible,
        },
        (Verb::Search, &[TaskValue::Kind(kind)]) => Action::Search { kind },
        (Verb::Seek, &[TaskValue::Person(who)]) => Action::Seek { who },
        (Verb::Take, &[TaskValue::Thing(thing, kind)]) => Action::Take { thing, kind },
        (Verb::Buy, &[TaskValue::Thing(thing, kind)]) => Action::Buy { thing, kind },
        (Verb::Equip, &[TaskValue::Thing(thing, _)]) if in_hand == Some(thing) => {
            return Meaning::AlreadySo;
        }
        (Verb::Equip, &[TaskValue::Thing(thing, kind)]) => Action::Equip { thing, kind },
        (Verb::Put, &[TaskValue::Thing(thing, kind)]) => Action::Put { thing, kind },
        (Verb::Mislay, &[TaskValue::Thing(thing, kind)]) => Action::Mislay { thing, kind },
        (Verb::Offer, &[TaskValue::Thing(thing, kind)]) => Action::Offer { thing, kind },
        (Verb::Perform, &[TaskValue::Deed(deed), ref args @ ..]) => {
            let Some(def) =
                cx.at.catalog.deed(deed).filter(|def| def.parameters.len() == args.len())
            else {
                return Meaning::Impossible;
            };
            let lasts = def.lasts.unwrap_or(rest_of_slot);
            match args {
                [] => Action::Perform { deed, lasts },
                _ => Action::PerformWith {
                    deed,
                    lasts,
                    args: args.iter().filter_map(|arg| arg.argument()).collect(),
                },
            }
        }
        (Verb::Wait, &[TaskValue::Time(lasts)]) => Action::Wait { lasts: lasts.min(rest_of_slot) },
        (Verb::Ask | Verb::Chat | Verb::Greet, &[TaskValue::Person(who), ..])
            if cx.at.has_just_missed(who) =>
        {
            return Meaning::Impossible;
        }
        (Verb::Ask, &[TaskValue::Person(who), TaskValue::Kind(kind)]) => Action::Ask { who, kind },
        (Verb::Chat, &[TaskValue::Person(who), TaskValue::Kind(topic)]) => {
            Action::Chat { who, topic }
        }
        (Verb::Greet, &[TaskValue::Person(who)]) => Action::Greet { who },
        (Verb::PostQuest, &[TaskValue::Kind(kind)]) => Action::PostQuest { kind },
        (Verb::Steal, &[TaskValue::Thing(thing, kind), TaskValue::Kind(event)]) => {
            Action::Steal { thing, kind, event_kind: event }
        }
        (Verb::Cause, &[TaskValue::Kind(event)]) => Action::Cause { event_kind: event, to: None },
        (Verb::Confront, &[TaskValue::Person(who), TaskValue::Kind(event)]) => {
            Action::Cause { event_kind: event, to: Some(who) }
        }
        (Verb::Blame, &[TaskValue::Person(who)]) => return rumour::blame(cx, who).into(),
        (Verb::Slander, &[TaskValue::Person(who), TaskValue::Person(whom)]) => {
            return converse::slander(cx, who, whom).into();
        }
        (Verb::Confess, []) => return rumour::confess(cx).into(),
        (Verb::GiveUp, []) => return Meaning::GiveUp,
        _ => return Meaning::Impossible,
    })
}
