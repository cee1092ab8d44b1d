//! Who struck first, as far as a character knows.

use std::cmp::Reverse;

use townsfolk_core::{EventId, GameTime, Part};

use super::HeldAccount;
use super::verdict::PartVerdict;
use crate::MindView;

/// Blows between two people that are this close together are one fight.
const FIGHT: GameTime = GameTime::minutes(30);

/// Whether `part` is one person hurting another.
fn is_blow(mind: MindView<'_>, part: &Part) -> bool {
    let rules = mind.at.rules;
    part.doer.is_some()
        && part.victim.is_some()
        && (rules.affect.pain(part.kind) > 0.0 || rules.is_fatal(part.kind))
}

/// Each blow that they have an account of in the same fight as `blow`, with its event.
fn fight(mind: MindView<'_>, blow: Part) -> impl Iterator<Item = (EventId, Part)> {
    let (now, pair) = (mind.at.now, [blow.doer, blow.victim]);
    let is_of_pair =
        move |part: &Part| pair == [part.doer, part.victim] || pair == [part.victim, part.doer];
    let held =
        is_blow(mind, &blow).then(|| HeldAccount::in_mind(mind, is_of_pair)).into_iter().flatten();
    let told = held.flat_map(|held| held.account.parts.iter().map(move |it| (held.id.event, *it)));
    told.filter(move |(_, other)| {
        let gap = (other.age(now) - blow.age(now)).max(blow.age(now) - other.age(now));
        is_of_pair(other) && gap <= FIGHT && is_blow(mind, other)
    })
}

/// The event and the number of each of those blows.
pub(super) fn blows_around(mind: MindView<'_>, blow: Part) -> impl Iterator<Item = (EventId, u8)> {
    fight(mind, blow).map(|(event, part)| (event, part.number))
}

/// Whether they believe that the victim of `blow`, which is a part of `event`, began the fight.
pub(crate) fn is_self_defence(mind: MindView<'_>, event: EventId, blow: Part) -> bool {
    let order = |event: EventId, part: &Part| (Reverse(part.age(mind.at.now)), event, part.number);
    let earlier =
        fight(mind, blow).filter(|(other, part)| order(*other, part) < order(event, &blow));
    let believed = earlier
        .filter(|(event, part)| PartVerdict::new(mind, *event, part.number).doer == part.doer);
    believed
        .min_by_key(|(event, part)| order(*event, part))
        .is_some_and(|(_, first)| first.doer == blow.victim)
}
