//! The things that could be taken, bought or borrowed.

use smallvec::{SmallVec, smallvec};
use townsfolk_core::{Concept, NpcId, Subject};
use townsfolk_planner::Act;

use super::facts::Fact;
use super::{ProblemBuilder, purse};
use crate::rules::{TaskValue, Verb, Words};
use crate::view::{FRIEND, KnownThing, Version};

/// One thing that they could come by.
pub(super) struct Source {
    known: KnownThing,
    act: Act<Words>,
    place: u32,
    minutes: f32,
    amount: i32,
    price: i32,
}

/// The most sources of one kind.
const SOURCES: usize = 3;
/// What handling a thing, and asking for one that may be refused, are reckoned to take.
const HANDLING: f32 = 2.0;
const ASKING: f32 = 15.0;

impl ProblemBuilder<'_, '_> {
    /// Finds the best few sources of `kind`, if they carry fewer than the `most` that a step needs.
    pub(super) fn find_sources(&mut self, kind: Concept, most: i32) {
        if self.carried(kind) < most {
            let mut known: SmallVec<[KnownThing; 8]> =
                self.view.mind.things_of(kind, Version::Recalled).collect();
            known.sort_by(|a, b| b.opinion.total_cmp(&a.opinion));
            known.into_iter().filter_map(|known| self.find_source(known)).take(SOURCES).count();
        }
    }

    /// If `fact` is that they hold one particular thing, finds the source of that.
    pub(super) fn find_source_of(&mut self, fact: Fact) -> Option<()> {
        let Fact::Holds(thing, kind) = fact else { return None };
        let at = self.view.mind.whereabouts(thing, Version::Recalled)?;
        self.find_source(KnownThing { thing, kind, at, opinion: 1.0 })
    }

    /// What one of everything that is on offer would cost.
    pub(super) fn outlay(&self) -> i32 {
        self.sources.iter().fold(0, |sum, source| sum.saturating_add(source.price))
    }

    pub(super) fn add_sources(&mut self) {
        let concepts = &self.view.mind.at.catalog.concepts;
        for Source { known, act, place, minutes, amount, price } in &self.sources {
            let (cost, used) = (self.cost(*minutes, known.opinion), self.def.flag());
            let mut action = self.def.action(act.clone(), cost);
            action.needs(self.at.is(*place));
            if act.0 != Verb::Buy {
                action.needs(used.is(false)).does(used.set(true));
            }
            if *price > 0 {
                action.needs(self.coins.at_least(*price)).does(self.coins.plus(-price));
            }
            for (_, count, _) in
                self.counts.iter().filter(|(kind, ..)| concepts.is_a(known.kind, *kind))
            {
                action.does(count.plus(*amount));
            }
            let holds_it = Fact::Holds(known.thing, known.kind);
            self.facts
                .iter()
                .filter(|(fact, _)| *fact == holds_it)
                .for_each(|(_, held)| _ = action.does(held.set(1)));
        }
    }

    /// Notes taking, buying or borrowing `known`, if any of those is open to them.
    fn find_source(&mut self, known: KnownThing) -> Option<()> {
        if self.sources.iter().any(|source| source.known.thing == known.thing) {
            return Some(());
        }
        let (view, thing) = (&*self.view, TaskValue::Thing(known.thing, known.kind));
        let (at, looks) = (view.mind.at, view.looks(known.thing)?);
        let goods = at.catalog.concepts.goods(known.kind);
        let (act, place, minutes, amount, price): (Act<Words>, _, _, _, u32) =
            match Subject::from(known.at) {
                Subject::Place(place) if looks.on_sale => {
                    let is_own = looks.owner == Some(view.me.id);
                    let is_refused = view.search.refusals().covers(view.mind, known.thing);
                    (is_own || at.is_within_hours(place) && !is_refused).then_some(())?;
                    let each = if is_own { 0 } else { goods.price };
                    let amount = at
                        .view
                        .coins
                        .checked_div(each)
                        .unwrap_or(u32::MAX)
                        .clamp(1, goods.lot.max(1).into());
                    let price = each.saturating_mul(amount);
                    let minutes = HANDLING + price as f32 * self.archetype.thrift;
                    ((Verb::Buy, smallvec![thing]), place, minutes, amount as i32, price)
                }
                Subject::Place(place) if view.may_take(looks) => {
                    ((Verb::Take, smallvec![thing]), place, HANDLING, 1, 0)
                }
                Subject::Npc(who) if !goods.bulk && self.would_ask(who, known.kind) => {
                    let ask =
                        (Verb::Ask, smallvec![TaskValue::Person(who), TaskValue::Kind(known.kind)]);
                    (ask, self.haunt(who)?, ASKING, 1, 0)
                }
                _ => return None,
            };
        let place = self
            .place(Some(place).filter(|place| at.is_near(*place) && self.could_reach(*place))?)?;
        self.sources.push(Source { known, act, place, minutes, amount, price: purse(price) });
        Some(())
    }

    fn would_ask(&self, who: NpcId, kind: Concept) -> bool {
        let view = &self.view;
        who != view.me.id && view.mind.regard(who) >= FRIEND && !view.has_enquired(who.into(), kind)
    }
}
