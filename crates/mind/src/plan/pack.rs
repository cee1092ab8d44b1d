//! Making room in a full pack, so that it never keeps a character from what they need.
//!
//! A thing is put down by an ordinary [`Action::Put`]. So the game sees it done, nothing is destroyed,
//! and the character remembers where they left it.

use std::collections::BTreeSet;

use smallvec::SmallVec;
use townsfolk_core::{Action, Concept, DeedDef, ThingId, ThingSeen, View};
use townsfolk_planner::{Plan, Step, Term};

use crate::Situation;
use crate::rules::{TaskValue, Words};

/// An amount of a kind of thing.
type Amount = (Concept, u16);

/// Putting down what they can best spare, if their pack has too little room for `action`.
pub(super) fn make_room_for(
    action: Action,
    at: &Situation<'_>,
    plan: &Plan<Words>,
    in_hand: Option<ThingId>,
    quests: &[Concept],
) -> Option<Action> {
    // Someone who has a quest open keeps a hand free for whoever brings the thing.
    let is_expecting = !quests.is_empty() && action.thing().is_none()
        || matches!(action, Action::PostQuest { .. } | Action::Ask { .. });
    let room = room_for(action, at).max(is_expecting.into());
    if room == 0 || at.view.carried.len() + room <= View::MOST_CARRIED {
        return None;
    }

    let in_use = enough_for(deed_of(action, at).into_iter().flat_map(DeedDef::needs), at);
    let for_goal = enough_for(needed_for_goal(plan, at), at);
    let worth_keeping = |thing: &&ThingSeen| {
        let is_tool =
            at.catalog.deeds.iter().filter_map(|deed| deed.tool).any(|tool| at.is_a(thing, tool));
        let price = at.catalog.concepts.goods(thing.looks.kind).price;
        (
            for_goal.contains(&thing.id) || in_hand == Some(thing.id),
            at.view.reserved.contains(&thing.id),
            is_tool,
            u64::from(price) * u64::from(thing.count),
        )
    };
    // Of equals, the one that has been carried longest goes.
    let spare = at.view.carried.iter().filter(|thing| !in_use.contains(&thing.id));
    let thing = spare.min_by_key(worth_keeping)?;
    Some(Action::Put { thing: thing.id, kind: thing.looks.kind })
}

/// All that the goal in hand may call for, by any method. Without this they could put down the flour
/// to pick up the water, and the water to pick up the flour, for ever.
fn needed_for_goal(plan: &Plan<Words>, at: &Situation<'_>) -> Vec<Amount> {
    let domain = &at.rules.domain;
    let searched = plan.steps_ahead().flat_map(|(_, args)| args);
    let mut named = Vec::from_iter(plan.values().chain(searched).copied());
    let (mut unread, mut read) = (Vec::from_iter(plan.goal()), BTreeSet::new());
    while let Some(id) = unread.pop() {
        let task = domain.task(id).filter(|_| read.insert(id.0));
        for step in task.iter().flat_map(|task| &task.methods).flat_map(|method| &method.steps) {
            let args = match step {
                Step::Act(call) => &call.args,
                Step::Achieve(call) => &call.args,
                Step::Task(call) => {
                    unread.push(call.word);
                    &call.args
                }
                _ => continue,
            };
            named.extend(args.iter().filter_map(|term| match term {
                Term::Constant(value) => Some(*value),
                _ => None,
            }));
        }
    }
    let mut needed = Vec::new();
    for value in named {
        match value {
            TaskValue::Kind(kind) | TaskValue::Thing(_, kind) => needed.push((kind, 1)),
            TaskValue::Deed(deed) => {
                needed.extend(at.catalog.deed(deed).into_iter().flat_map(DeedDef::needs))
            }
            _ => {}
        }
    }
    needed
}

/// How many more things or piles they will be carrying after `action`.
fn room_for(action: Action, at: &Situation<'_>) -> usize {
    let joins_a_pile = |kind: Concept, carried: &[ThingSeen]| {
        at.catalog.concepts.goods(kind).bulk
            && carried.iter().any(|thing| thing.looks.kind == kind && thing.count > 0)
    };
    if let Action::Take { kind, .. } | Action::Buy { kind, .. } | Action::Steal { kind, .. } =
        action
    {
        return usize::from(!joins_a_pile(kind, &at.view.carried));
    }
    let Some(deed) = deed_of(action, at).filter(|deed| !deed.for_sale && !deed.makes.is_empty())
    else {
        return 0;
    };
    let mut left = SmallVec::<[ThingSeen; View::MOST_CARRIED]>::from_slice(&at.view.carried);
    for &(kind, mut count) in &deed.uses {
        for thing in left.iter_mut().filter(|thing| at.is_a(thing, kind)) {
            let used = count.min(thing.count);
            (thing.count, count) = (thing.count - used, count - used);
        }
    }
    let made = deed.makes.iter().filter(|(kind, _)| !joins_a_pile(*kind, &left)).count();
    made.saturating_sub(left.iter().filter(|thing| thing.count == 0).count())
}

fn deed_of<'a>(action: Action, at: &Situation<'a>) -> Option<&'a DeedDef> {
    at.catalog.deed(action.deed()?.0)
}

/// The carried things that make up each of `amounts`, taking the latest to be come by first.
fn enough_for(amounts: impl IntoIterator<Item = Amount>, at: &Situation<'_>) -> BTreeSet<ThingId> {
    let mut enough = BTreeSet::new();
    for (kind, mut lacking) in amounts {
        for thing in at.view.carried.iter().rev().filter(|thing| at.is_a(thing, kind)) {
            enough.extend((lacking > 0).then_some(thing.id));
            lacking = lacking.saturating_sub(thing.count);
        }
    }
    enough
}
