//! What a task that looks ahead expects of the actions that it has planned so far.

use townsfolk_core::Concept;
use townsfolk_planner::Act;

use crate::beliefs::Outlook;
use crate::{Test, Value, Verb, Words};

impl Outlook<'_> {
    /// The answer to `test` once `planned` is done, if it is one that actions are known to change:
    /// where they are, what they hold, and their coins.
    pub(crate) fn foresee(
        &self,
        planned: &[Act<Words>],
        test: Test,
        args: &[Value],
    ) -> Option<bool> {
        let me = self.state.me;
        match (test, args) {
            (Test::At, &[place]) => {
                let (_, last) = planned.iter().rfind(|(verb, _)| *verb == Verb::Go)?;
                Some(me.place(*last.first()?) == me.place(place))
            }
            (Test::Holds, &[Value::Kind(kind)]) => {
                let carried: i64 = self.at.carried(kind).map(|thing| i64::from(thing.count)).sum();
                Some(carried + planned.iter().map(|act| self.gain(act, kind)).sum::<i64>() > 0)
            }
            (Test::HasCoins, &[Value::Number(least)]) => Some(
                (i64::from(self.at.view.coins)
                    + planned.iter().map(|act| self.income(act)).sum::<i64>())
                    as f32
                    >= least,
            ),
            _ => None,
        }
    }

    fn gain(&self, (verb, args): &Act<Words>, kind: Concept) -> i64 {
        let (concepts, catalog) = (&self.at.catalog.concepts, self.at.catalog);
        let amount = |list: &[(Concept, u16)]| -> i64 {
            list.iter()
                .filter(|(each, _)| concepts.is_a(*each, kind))
                .map(|(_, amount)| i64::from(*amount))
                .sum()
        };
        match (verb, args.first()) {
            (Verb::Buy, Some(&Value::Thing(_, each))) => {
                amount(&[(each, concepts.goods(each).lot)])
            }
            (Verb::Take | Verb::Steal, Some(&Value::Thing(_, each))) => amount(&[(each, 1)]),
            (Verb::Put | Verb::Mislay | Verb::Offer, Some(&Value::Thing(thing, each))) => {
                let pile = self.at.view.carried.iter().find(|carried| carried.id == thing);
                -amount(&[(each, pile.map_or(1, |pile| pile.count))])
            }
            (Verb::Perform, Some(&Value::Deed(deed))) => catalog.deed(deed).map_or(
                0,
                |deed| if deed.for_sale { 0 } else { amount(&deed.makes) } - amount(&deed.uses),
            ),
            _ => 0,
        }
    }

    fn income(&self, (verb, args): &Act<Words>) -> i64 {
        match (verb, args.first()) {
            (Verb::Buy, Some(&Value::Thing(_, kind))) => {
                let goods = self.at.catalog.concepts.goods(kind);
                -i64::from(goods.price) * i64::from(goods.lot)
            }
            (Verb::Perform, Some(&Value::Deed(deed))) => {
                self.at.catalog.deed(deed).map_or(0, |deed| deed.earns.into())
            }
            _ => 0,
        }
    }
}
