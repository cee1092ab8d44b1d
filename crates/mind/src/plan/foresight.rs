//! What a task that looks ahead expects of the actions that it has planned so far.

use townsfolk_core::Concept;
use townsfolk_planner::Act;

use super::PlannerView;
use crate::Situation;
use crate::rules::{TaskValue, Test, Verb, Words};

/// The answer to `test` once `planned` is done, if it is one that actions are known to change:
/// where they are, what they hold, and their coins.
pub(super) fn foresee(
    view: &PlannerView<'_>,
    planned: &[Act<Words>],
    test: Test,
    args: &[TaskValue],
) -> Option<bool> {
    let (me, at) = (view.me, view.mind.at);
    match (test, args) {
        (Test::At, &[place]) => {
            let (_, last) = planned.iter().rfind(|(verb, _)| *verb == Verb::Go)?;
            Some(at.resolve(me, last) == at.resolve(me, &[place]))
        }
        (Test::Holds, &[TaskValue::Kind(kind)]) => {
            let carried: i64 = at.carried(kind).map(|thing| i64::from(thing.count)).sum();
            Some(carried + planned.iter().map(|act| gain(at, act, kind)).sum::<i64>() > 0)
        }
        (Test::HasCoins, &[TaskValue::Number(least)]) => Some(
            (i64::from(at.view.coins) + planned.iter().map(|act| income(at, act)).sum::<i64>())
                as f32
                >= least,
        ),
        _ => None,
    }
}

/// How many more of `kind` they expect to carry after an action.
fn gain(at: &Situation<'_>, (verb, args): &Act<Words>, kind: Concept) -> i64 {
    let (concepts, catalog) = (&at.catalog.concepts, at.catalog);
    let amount = |list: &[(Concept, u16)]| -> i64 {
        list.iter()
            .filter(|(each, _)| concepts.is_a(*each, kind))
            .map(|(_, amount)| i64::from(*amount))
            .sum()
    };
    match (verb, args.first()) {
        (Verb::Buy, Some(&TaskValue::Thing(_, each))) => {
            amount(&[(each, concepts.goods(each).lot)])
        }
        (Verb::Take | Verb::Steal, Some(&TaskValue::Thing(_, each))) => amount(&[(each, 1)]),
        (Verb::Put | Verb::Mislay | Verb::Offer, Some(&TaskValue::Thing(thing, each))) => {
            let pile = at.view.carried.iter().find(|carried| carried.id == thing);
            -amount(&[(each, pile.map_or(1, |pile| pile.count))])
        }
        (Verb::Perform, Some(&TaskValue::Deed(deed))) => catalog.deed(deed).map_or(
            0,
            |deed| if deed.for_sale { 0 } else { amount(&deed.makes) } - amount(&deed.uses),
        ),
        _ => 0,
    }
}

/// How many more coins they expect to have after an action.
fn income(at: &Situation<'_>, (verb, args): &Act<Words>) -> i64 {
    match (verb, args.first()) {
        (Verb::Buy, Some(&TaskValue::Thing(_, kind))) => {
            let goods = at.catalog.concepts.goods(kind);
            -i64::from(goods.price) * i64::from(goods.lot)
        }
        (Verb::Perform, Some(&TaskValue::Deed(deed))) => {
            at.catalog.deed(deed).map_or(0, |deed| deed.earns.into())
        }
        _ => 0,
    }
}
