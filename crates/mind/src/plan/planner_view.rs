use rand::RngExt;
use smallvec::{SmallVec, smallvec};
use townsfolk_affect::AffectState;
use townsfolk_core::{
    Concept, GameTime, Holder, Looks, NpcId, PlaceId, Rng, Subject, ThingId, ThingSeen,
};
use townsfolk_memory::{Recollection, Strength};
use townsfolk_planner::{Act, Beliefs, Problem, Values};
use townsfolk_social::TieKind;

use super::{Dealings, foresight, problem};
use crate::perceive::{Refusals, SearchLog, worth};
use crate::rules::{Aim, Identity, Query, TaskValue, Test, Words};
use crate::view::{EDGES_READ, FRIEND, Version};
use crate::{MindView, rumour};

/// Answers the planner's questions from memory, ties, dread and the senses alone. It changes only the dice.
pub(crate) struct PlannerView<'a> {
    pub(crate) mind: MindView<'a>,
    pub(crate) me: Identity,
    pub(crate) affect: &'a AffectState,
    pub(crate) rng: &'a mut Rng,
    pub(super) search: &'a SearchLog,
    pub(super) dealings: &'a Dealings,
    pub(super) greeted: &'a [(NpcId, GameTime)],
    pub(super) in_hand: Option<ThingId>,
    /// When the routine moves on.
    pub(super) slot_ends: GameTime,
}

/// Answers to a query, each with a score. The highest will be tried first.
type Scored = SmallVec<[(f32, TaskValue, Option<TaskValue>); 16]>;

/// The regard at which someone's things may be borrowed without asking.
const CLOSE_FRIEND: f32 = 0.6;
/// What the greatest dread takes off an opinion, which is enough to outweigh any whim.
const SHUNNING: f32 = 8.0;

impl Beliefs<Words> for PlannerView<'_> {
    fn holds(&mut self, test: Test, args: &[TaskValue]) -> bool {
        let (me, at) = (self.me, self.mind.at);
        let Some(args) = at.resolve(me, args) else { return false };
        match (test, &args[..]) {
            (Test::Holds, &[TaskValue::Kind(kind)]) => at.carried(kind).next().is_some(),
            (Test::InHand, &[TaskValue::Thing(thing, _)]) => self.in_hand == Some(thing),
            (Test::At, &[place]) => me.place(place) == Some(at.view.here.id),
            (Test::AtA, &[TaskValue::Kind(kind)]) => {
                at.catalog.concepts.is_a(at.view.here.kind, kind)
            }
            (Test::Abroad, []) => !self.mind.at.is_near(me.home),
            (Test::Sees, &[TaskValue::Person(who)]) => at.view.creatures().any(|seen| seen == who),
            (Test::Likes, &[TaskValue::Person(who)]) => self.mind.regard(who) >= FRIEND,
            (Test::Greeted, &[TaskValue::Person(who)]) => self
                .greeted
                .iter()
                .any(|(it, time)| *it == who && at.now - *time < super::plan_state::GREETED),
            (Test::Dislikes, &[TaskValue::Person(who)]) => self.mind.regard(who) <= -FRIEND,
            (Test::Trusts, &[TaskValue::Person(who)]) => {
                self.mind.circle.credence(at.tie_context(), Some(who)) >= 0.5
            }
            (Test::Tied, &[TaskValue::Person(who), TaskValue::Tie(kind)]) => {
                self.mind.circle.weight(at.tie_context(), kind, who.into()) >= FRIEND
            }
            (Test::Owns, &[TaskValue::Thing(thing, _)]) => {
                self.looks(thing).is_some_and(|looks| looks.owner == Some(me.id))
            }
            (Test::OnSale, &[TaskValue::Thing(thing, _)]) => {
                self.looks(thing).is_some_and(|looks| looks.on_sale)
            }
            (Test::MayTake, &[TaskValue::Thing(thing, _)]) => {
                self.looks(thing).is_some_and(|looks| self.may_take(looks))
            }
            (Test::ThinksAt, &[TaskValue::Thing(thing, _), place]) => self
                .mind
                .whereabouts(thing, Version::Recalled)
                .is_some_and(|holder| me.place(place).map(Holder::Place) == Some(holder)),
            (Test::HasLost, &[TaskValue::Kind(kind)]) => {
                self.mind.memories_of(kind).filter_map(|belief| belief.to.thing()).any(|thing| {
                    let is_own = |looks: Looks| {
                        looks.owner == Some(me.id) && !looks.on_sale && looks.condition > 0
                    };
                    let is_placed = |holder| {
                        holder != Holder::Npc(me.id)
                            || at.carried(kind).any(|carried| carried.id == thing)
                    };
                    self.mind.memory.looks(at.now, thing).is_some_and(is_own)
                        && !self.mind.memory.whereabouts(at.now, thing).is_some_and(is_placed)
                })
            }
            (Test::CanBuy, &[TaskValue::Thing(thing, kind)]) => {
                self.looks(thing).is_some_and(|looks| {
                    looks.on_sale
                        && !self.refusals().covers(self.mind, thing)
                        && (looks.owner == Some(me.id)
                            || at.view.coins >= at.catalog.concepts.goods(kind).price
                                && self.is_sold_now(thing))
                })
            }
            (Test::Stocked, &[TaskValue::Kind(kind), TaskValue::Number(least)]) => {
                at.in_view(kind)
                    .filter(|thing| thing.looks.on_sale)
                    .map(|thing| f32::from(thing.count))
                    .sum::<f32>()
                    >= least
            }
            (Test::Searched, &[place, TaskValue::Kind(kind)]) => {
                me.place(place).is_some_and(|place| self.has_enquired(place.into(), kind))
            }
            (Test::Asked, &[TaskValue::Person(who), TaskValue::Kind(kind)]) => {
                self.has_enquired(who.into(), kind)
            }
            (Test::Wants, &[TaskValue::Kind(kind)]) => self.search.quests().contains(&kind),
            (Test::HasCoins, &[TaskValue::Number(least)]) => at.view.coins as f32 >= least,
            (Test::TimeUp, []) => at.now >= self.slot_ends,
            (Test::Chance, &[TaskValue::Number(p)]) => self.rng.random::<f32>() < p,
            _ => self.holds_in_mind(test, &args),
        }
    }

    fn holds_after(&mut self, planned: &[Act<Words>], test: Test, args: &[TaskValue]) -> bool {
        foresight::foresee(self, planned, test, args).unwrap_or_else(|| self.holds(test, args))
    }

    fn pose(&mut self, aim: Aim, args: &[TaskValue]) -> Option<Problem<Act<Words>>> {
        let args = self.mind.at.resolve(self.me, args)?;
        problem::pose(self, aim, &args)
    }

    fn answers(
        &mut self,
        query: Query,
        args: &[TaskValue],
        answers: &mut SmallVec<[Values<Words>; 8]>,
    ) {
        let Some(args) = self.mind.at.resolve(self.me, args) else { return };
        let is_living = |values: &Values<Words>| {
            let who = values.first().and_then(|it| it.subject()?.npc());
            who.is_some_and(|who| self.mind.at.roster.contains(who) && !self.mind.mourns(who))
        };
        match (query, &args[..]) {
            (Query::Promised, &[TaskValue::Deed(exchange)]) => {
                return answers
                    .extend(self.dealings.promised(self.me.id, exchange).filter(is_living));
            }
            (Query::Proposed, &[TaskValue::Deed(exchange)]) => {
                let proposed = self.dealings.proposed(self.mind.at.now, self.me.id, exchange);
                return answers.extend(proposed.filter(is_living));
            }
            (Query::Owed, &[TaskValue::Deed(exchange)]) => {
                return answers.extend(self.dealings.owed(self.me.id, exchange).filter(is_living));
            }
            _ => {}
        }
        let mut scored = self.scored(query, &args);
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        answers.extend(scored.into_iter().map(|(_, first, second)| match second {
            Some(second) => smallvec![first, second],
            None => smallvec![first],
        }));
    }
}

impl PlannerView<'_> {
    fn scored(&mut self, query: Query, args: &[TaskValue]) -> Scored {
        let (me, memory, at) = (self.me.id, self.mind.memory, self.mind.at);
        let seen = |thing: &ThingSeen| {
            (worth(thing.looks, me), TaskValue::Thing(thing.id, thing.looks.kind), None)
        };
        let mind = self.mind;
        let exits = at.view.exits.iter().copied().filter(move |exit| !mind.is_closed(*exit));
        let familiarity =
            |subject: Subject| memory.strength(at.now, subject).map_or(0.0, Strength::value);
        match (query, args) {
            // In the order carried, so that the tool taken in hand is the one that a deed wears.
            (Query::Carried, &[TaskValue::Kind(kind)]) => {
                at.carried(kind).map(|thing| (0.0, seen(thing).1, None)).collect()
            }
            (Query::InView, &[TaskValue::Kind(kind)]) => at.in_view(kind).map(seen).collect(),
            (Query::Remembered | Query::Familiar, &[TaskValue::Kind(kind)]) => {
                let near = self.mind.things_of(kind, Version::Recalled).filter_map(|known| {
                    let place = Subject::from(known.at)
                        .place()
                        .filter(|place| self.is_open_to_them(*place))?;
                    let score = if query == Query::Familiar {
                        familiarity(known.thing.into())
                    } else {
                        known.opinion
                    };
                    Some((
                        score - SHUNNING * self.dread(place),
                        TaskValue::Thing(known.thing, known.kind),
                        Some(TaskValue::Place(place)),
                    ))
                });
                near.collect()
            }
            (Query::FamiliarPlaces, &[TaskValue::Kind(kind)]) => {
                let places = self.places(self.mind.memories_of(kind)).into_iter();
                places
                    .filter_map(|(_, place, _)| Some((familiarity(place.subject()?), place, None)))
                    .collect()
            }
            (Query::FamiliarPeople, []) => {
                let known =
                    self.mind.memories_of(Concept::PERSON).filter_map(|belief| belief.to.npc());
                let living =
                    known.filter(|who| at.roster.contains(*who) && !self.mind.mourns(*who));
                living.map(|who| (familiarity(who.into()), TaskValue::Person(who), None)).collect()
            }
            (Query::Members, &[TaskValue::Group(group)]) => {
                let claims =
                    self.mind.circle.beliefs(at.tie_context(), None, Some(TieKind::MEMBER));
                let members = claims
                    .filter(|claim| claim.tie.to == group.into())
                    .filter_map(|claim| claim.tie.from.npc());
                let living = members.filter(|who| !self.mind.mourns(*who));
                living.map(|who| (self.mind.regard(who), TaskValue::Person(who), None)).collect()
            }
            (Query::Whereabouts, &[TaskValue::Thing(thing, _)]) => {
                let place = self
                    .mind
                    .whereabouts(thing, Version::Recalled)
                    .and_then(|at| Subject::from(at).place());
                place.map(|place| (0.0, TaskValue::Place(place), None)).into_iter().collect()
            }
            (Query::Here, []) => smallvec![(0.0, TaskValue::Place(at.view.here.id), None)],
            (Query::Carriers, &[TaskValue::Kind(kind)]) => {
                let carriers = self
                    .mind
                    .things_of(kind, Version::Recalled)
                    .filter_map(|known| Subject::from(known.at).npc());
                carriers
                    .filter(|who| *who != me)
                    .map(|who| (self.mind.regard(who), TaskValue::Person(who), None))
                    .collect()
            }
            (Query::Places, &[TaskValue::Kind(kind)]) => self.places(self.mind.memories_of(kind)),
            (Query::AnyPlace, &[TaskValue::Kind(kind)]) => {
                self.with_whim(self.places(self.mind.memories_of(kind)))
            }
            (Query::KinPlaces, &[TaskValue::Kind(kind)]) => {
                let wider = at.catalog.concepts.get(kind).and_then(|def| def.parent);
                self.places(wider.into_iter().flat_map(|wider| self.mind.memories_of(wider)))
            }
            (Query::Haunts, &[TaskValue::Person(who)]) => {
                self.places(memory.associations(at.now, who.into()).take(EDGES_READ))
            }
            (Query::Friends, []) => self.strongest(|who| self.mind.regard(who)),
            (Query::Enemies, []) => self.strongest(|who| -self.mind.regard(who)),
            (Query::Ties, &[TaskValue::Tie(kind)]) => {
                self.strongest(|who| self.mind.circle.weight(at.tie_context(), kind, who.into()))
            }
            (Query::InSight, []) => at
                .view
                .creatures()
                .map(|who| (self.mind.regard(who).abs(), TaskValue::Person(who), None))
                .collect(),
            (Query::Suspects | Query::SuspectsSince, &[TaskValue::Kind(kind), ref rest @ ..]) => {
                let within =
                    if let &[TaskValue::Time(within)] = rest { Some(within) } else { None };
                let suspects = rumour::suspects(self.mind, kind, within);
                suspects.map(|(who, certainty)| (certainty, TaskValue::Person(who), None)).collect()
            }
            (Query::Company, []) => {
                let company = at.view.people.iter().map(|who| {
                    (self.mind.regard(*who) - self.dread(*who), TaskValue::Person(*who), None)
                });
                self.with_whim(company.filter(|(opinion, ..)| *opinion > -FRIEND).collect())
            }
            (Query::Exits, []) => {
                let near = exits.filter(|place| self.mind.at.is_near(*place));
                self.with_whim(
                    near.map(|place| {
                        (
                            -familiarity(place.into()) - 10.0 * SHUNNING * self.dread(place),
                            TaskValue::Place(place),
                            None,
                        )
                    })
                    .collect(),
                )
            }
            (Query::Roads, []) => self.with_whim(
                exits
                    .filter(|place| !self.mind.at.is_near(*place))
                    .map(|place| (0.0, TaskValue::Place(place), None))
                    .collect(),
            ),
            _ => {
                self.answers_of_events(query, args).into_iter().map(|it| (0.0, it, None)).collect()
            }
        }
    }

    /// Whether `place` is in this settlement, and they know of a way to it.
    pub(crate) fn is_open_to_them(&self, place: PlaceId) -> bool {
        self.mind.at.is_near(place) && self.mind.can_reach(place)
    }

    /// Whether the place where they take `stock` to be is within its opening hours, if it has any.
    pub(super) fn is_sold_now(&self, stock: ThingId) -> bool {
        let place = match self.mind.whereabouts(stock, Version::Stored) {
            Some(Holder::Place(place)) => place,
            _ => self.mind.at.view.here.id,
        };
        self.mind.at.is_within_hours(place)
    }

    /// The places that `beliefs` lead to, as far as they are [open to them](Self::is_open_to_them).
    fn places(&self, beliefs: impl Iterator<Item = Recollection>) -> Scored {
        let place = |belief: Recollection| {
            Some((belief.opinion, belief.to.place().filter(|place| self.is_open_to_them(*place))?))
        };
        beliefs
            .filter_map(place)
            .map(|(opinion, place)| {
                (opinion - SHUNNING * self.dread(place), TaskValue::Place(place), None)
            })
            .collect()
    }

    /// Adds enough noise that any opinion can come first, though the better more often.
    fn with_whim(&mut self, mut scored: Scored) -> Scored {
        scored.iter_mut().for_each(|(score, ..)| *score += 2.0 * self.rng.random::<f32>());
        scored
    }

    pub(super) fn has_enquired(&self, of: Subject, kind: Concept) -> bool {
        self.search.has_enquired(self.mind.at, of, kind)
    }

    /// How much they have learnt to fear a place or a person.
    pub(crate) fn dread(&self, cue: impl Into<Subject>) -> f32 {
        self.affect.dread(self.mind.at.now, cue.into())
    }

    /// The acquaintances whose `score` is high enough to count.
    fn strongest(&self, score: impl Fn(NpcId) -> f32) -> Scored {
        let scored =
            self.mind.acquaintances().map(|who| (score(who), TaskValue::Person(who), None));
        scored.filter(|(score, ..)| *score >= FRIEND).collect()
    }

    pub(super) fn may_take(&self, looks: Looks) -> bool {
        let owner = looks
            .owner
            .filter(|owner| *owner != self.me.id && self.mind.at.roster.contains(*owner));
        !looks.on_sale && owner.is_none_or(|owner| self.mind.regard(owner) >= CLOSE_FRIEND)
    }

    pub(crate) fn looks(&self, thing: ThingId) -> Option<Looks> {
        self.mind.looks(thing)
    }

    pub(crate) fn refusals(&self) -> &Refusals {
        self.search.refusals()
    }
}
