//! Conditions as the requirements of a search.

use townsfolk_core::{Concept, NpcId, PlaceId, Subject, ThingId, VarHolder, VarId, VarKind};
use townsfolk_planner::{Beliefs, Integer, Requirement};

use super::{FACTS, ProblemBuilder, purse};
use crate::rules::{Measure, Relation, TaskValue, Test};
use crate::view::Version;

/// Something that a deed can change, and a condition can ask for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fact {
    /// A variable, in [hundredths](scaled).
    Var(VarHolder, VarId),
    /// 1 unless the place is closed.
    Unlocked(PlaceId),
    /// 1 if they carry the thing, which is of this kind.
    Holds(ThingId, Concept),
}

/// A variable's level as a search has it. A search works in whole numbers.
pub(super) fn scaled(level: f32) -> i32 {
    (f64::from(level) * 100.0).round().clamp(-2e9, 2e9) as i32
}

impl ProblemBuilder<'_, '_> {
    pub(super) fn fact(&mut self, fact: Fact) -> Option<Integer> {
        if self.known_fact(fact).is_none() && self.facts.len() < FACTS {
            self.facts.push((fact, self.def.integer()));
        }
        self.known_fact(fact)
    }

    pub(super) fn known_fact(&self, fact: Fact) -> Option<Integer> {
        self.facts.iter().find(|(known, _)| *known == fact).map(|(_, value)| *value)
    }

    /// The value that they believe `fact` to have now.
    pub(super) fn believed(&self, fact: Fact) -> i32 {
        let mind = self.view.mind;
        match fact {
            Fact::Var(holder, var) => scaled(mind.level(holder, var).unwrap_or(0.0)),
            Fact::Unlocked(place) => (!mind.is_closed(place)).into(),
            Fact::Holds(id, _) => mind.at.view.carried.iter().any(|thing| thing.id == id).into(),
        }
    }

    /// What a search must bring about for `test` to give the `expected` answer. That is nothing, if the test is one
    /// that no action changes and it gives that answer now. If it does not, this returns `None`.
    pub(super) fn requirement(
        &mut self,
        test: Test,
        args: &[TaskValue],
        expected: bool,
    ) -> Option<Option<Requirement>> {
        let at = self.view.mind.at;
        Some(Some(match (test, args) {
            (Test::Compare(comparison), _) if comparison.left == Measure::Var => {
                let (left, right) = comparison.split(args)?;
                let ((holder, var), bound) =
                    (at.variable(left)?, scaled(self.view.measure(comparison.right, right)?));
                let value = self.fact(Fact::Var(holder, var))?;
                // A search lets a number run past its range, where the world would stop it at the end.
                let ends = match at.catalog.var(var)?.kind {
                    VarKind::Number(least, most) => Some((scaled(least), scaled(most))),
                    _ => None,
                };
                match if expected { comparison.relation } else { comparison.relation.opposite() } {
                    Relation::Equal if ends.is_some_and(|(least, _)| bound == least) => {
                        value.at_most(bound)
                    }
                    Relation::Equal if ends.is_some_and(|(_, most)| bound == most) => {
                        value.at_least(bound)
                    }
                    Relation::Equal => value.is(bound),
                    Relation::Unequal => value.is_not(bound),
                    Relation::AtMost => value.at_most(bound),
                    Relation::AtLeast => value.at_least(bound),
                    Relation::Under => value.at_most(bound - 1),
                    Relation::Over => value.at_least(bound + 1),
                }
            }
            (Test::Closed, &[TaskValue::Place(place)]) => {
                self.fact(Fact::Unlocked(place))?.is((!expected).into())
            }
            (Test::Open, &[TaskValue::Place(place)]) if at.is_within_hours(place) => {
                self.fact(Fact::Unlocked(place))?.is(expected.into())
            }
            (Test::HoldsThing, &[TaskValue::Thing(thing, kind)]) => {
                self.fact(Fact::Holds(thing, kind))?.is(expected.into())
            }
            (Test::Holds, &[TaskValue::Kind(kind)]) if expected => self.need(kind, 1)?.at_least(1),
            (Test::HasCoins, &[TaskValue::Number(least)]) if expected => {
                self.coins.at_least(purse(least.ceil() as u32))
            }
            _ => return (self.view.holds(test, args) == expected).then_some(None),
        }))
    }

    /// If `test` is met by being somewhere, the place where they would meet it, if they know of one.
    pub(super) fn place_for(
        &self,
        test: Test,
        args: &[TaskValue],
        expected: bool,
    ) -> Option<Option<PlaceId>> {
        let (mind, here) = (self.view.mind, self.view.mind.at.view.here.id);
        Some(match (test, args) {
            _ if !expected => return None,
            (Test::At, &[TaskValue::Place(place)]) => Some(place),
            (Test::AtA, &[TaskValue::Kind(kind)]) => self.place_of_kind(kind),
            (Test::NextTo, &[TaskValue::Place(place)]) => self.doorstep(place),
            (Test::Sees | Test::SeesThing, [seen])
                if seen.subject().is_some_and(|it| mind.at.view.shows(it)) =>
            {
                Some(here)
            }
            (Test::Sees, &[TaskValue::Person(who)]) => self.haunt(who),
            (Test::SeesThing, &[TaskValue::Thing(thing, _)]) => {
                mind.whereabouts(thing, Version::Recalled).and_then(|at| Subject::from(at).place())
            }
            _ => return None,
        })
    }

    /// The best place of this `kind` that they know in this settlement.
    pub(super) fn place_of_kind(&self, kind: Concept) -> Option<PlaceId> {
        let mut known = self.view.mind.memories_of(kind).filter_map(|belief| belief.to.place());
        known.find(|place| self.view.mind.at.is_near(*place) && self.could_reach(*place))
    }

    /// Where `who` is likeliest to be.
    pub(super) fn haunt(&self, who: NpcId) -> Option<PlaceId> {
        let mind = self.view.mind;
        mind.memory.associations(mind.at.now, who.into()).find_map(|belief| belief.to.place())
    }
}
