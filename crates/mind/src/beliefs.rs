//! The planner's questions, answered from memory, ties and the senses alone.

use rand::RngExt;
use smallvec::{SmallVec, smallvec};
use townsfolk_core::{Concept, Holder, Looks, NpcId, PlaceId, Rng, Subject, ThingId, ThingSeen};
use townsfolk_memory::{Memory, RecallNoise, Recollection, Strength};
use townsfolk_planner::{Act, Beliefs, Problem, Values};

use townsfolk_social::Circle;

use crate::mind::State;
use crate::perceive::worth;
use crate::testimony::Witness;
use crate::{Aim, Identity, Query, Situation, Test, Value, Words};

/// The regard at which someone is a friend. As far below zero, they are an enemy.
pub(crate) const FRIEND: f32 = 0.25;
/// The regard at which someone's things may be borrowed without asking.
const CLOSE_FRIEND: f32 = 0.6;
/// What the greatest dread takes off an opinion, which is enough to outweigh any whim.
const SHUNNING: f32 = 8.0;
/// How many edges of one concept a question looks at, which bounds its cost.
const REACH: usize = 32;

pub(crate) struct Outlook<'a> {
    pub(crate) circle: &'a Circle,
    pub(crate) memory: &'a Memory,
    pub(crate) state: &'a State,
    pub(crate) at: &'a Situation<'a>,
    pub(crate) rng: &'a mut Rng,
}

/// A thing whose whereabouts are believed known.
pub(crate) struct Known {
    pub(crate) thing: ThingId,
    pub(crate) kind: Concept,
    pub(crate) at: Holder,
    pub(crate) opinion: f32,
}

/// Answers, each with a score; the highest will be tried first.
type Scored = SmallVec<[(f32, Value, Option<Value>); 16]>;

impl Identity {
    pub(crate) fn place(&self, value: Value) -> Option<PlaceId> {
        match value {
            Value::Place(place) => Some(place),
            Value::Home => Some(self.home),
            Value::Work => Some(self.work),
            _ => None,
        }
    }
}

/// The things of `kind`, or of any kind under it, whose whereabouts are believed known. With a
/// `recall_noise`, as they come back rather than as they are stored.
pub(crate) fn things_of(
    memory: &Memory,
    at: &Situation<'_>,
    kind: Concept,
    recall_noise: Option<RecallNoise<'_>>,
) -> impl Iterator<Item = Known> {
    under(memory, at, kind).filter_map(move |belief| {
        let thing = belief.to.thing()?;
        let holder = whereabouts(memory, at, thing, recall_noise)?;
        Some(Known { thing, kind: belief.from.concept()?, at: holder, opinion: belief.opinion })
    })
}

fn whereabouts(
    memory: &Memory,
    at: &Situation<'_>,
    thing: ThingId,
    recall_noise: Option<RecallNoise<'_>>,
) -> Option<Holder> {
    let stored =
        memory.associations(at.now, thing.into()).find(|belief| belief.to.holder().is_some())?;
    let recalled = recall_noise
        .map_or(Some(stored), |recall_noise| memory.misremember(at.now, stored, recall_noise))?;
    recalled.to.holder().filter(|_| at.roster.admits(recalled.to))
}

/// What `kind`, or any kind under it, brings to mind.
pub(crate) fn under(
    memory: &Memory,
    at: &Situation<'_>,
    kind: Concept,
) -> impl Iterator<Item = Recollection> {
    at.catalog
        .concepts
        .family(kind)
        .iter()
        .flat_map(|kind| memory.associations(at.now, (*kind).into()).take(REACH))
}

impl Beliefs<Words> for Outlook<'_> {
    fn holds(&mut self, test: Test, args: &[Value]) -> bool {
        let (me, at) = (self.state.me, self.at);
        match (test, args) {
            (Test::Holds, &[Value::Kind(kind)]) => at.carried(kind).next().is_some(),
            (Test::InHand, &[Value::Thing(thing, _)]) => self.state.in_hand == Some(thing),
            (Test::At, &[place]) => me.place(place) == Some(at.view.here.id),
            (Test::AtA, &[Value::Kind(kind)]) => at.catalog.concepts.is_a(at.view.here.kind, kind),
            (Test::Abroad, []) => !self.is_near(me.home),
            (Test::Sees, &[Value::Person(who)]) => at.view.creatures().any(|seen| seen == who),
            (Test::Likes, &[Value::Person(who)]) => self.regard(who) >= FRIEND,
            (Test::Dislikes, &[Value::Person(who)]) => self.regard(who) <= -FRIEND,
            (Test::Trusts, &[Value::Person(who)]) => {
                self.circle.credence(at.moment(), Some(who)) >= 0.5
            }
            (Test::Tied, &[Value::Person(who), Value::Tie(kind)]) => {
                self.circle.weight(at.moment(), kind, who.into()) >= FRIEND
            }
            (Test::Owns, &[Value::Thing(thing, _)]) => {
                self.looks(thing).is_some_and(|looks| looks.owner == Some(me.id))
            }
            (Test::OnSale, &[Value::Thing(thing, _)]) => {
                self.looks(thing).is_some_and(|looks| looks.on_sale)
            }
            (Test::MayTake, &[Value::Thing(thing, _)]) => {
                self.looks(thing).is_some_and(|looks| self.may_take(looks))
            }
            (Test::ThinksAt, &[Value::Thing(thing, _), place]) => {
                whereabouts(self.memory, at, thing, at.recall_noise(me.id))
                    .is_some_and(|holder| me.place(place).map(Holder::Place) == Some(holder))
            }
            (Test::HasLost, &[Value::Kind(kind)]) => {
                under(self.memory, at, kind).filter_map(|belief| belief.to.thing()).any(|thing| {
                    let is_own = |looks: Looks| {
                        looks.owner == Some(me.id) && !looks.on_sale && looks.condition > 0
                    };
                    let is_placed = |holder| {
                        holder != Holder::Npc(me.id)
                            || at.carried(kind).any(|carried| carried.id == thing)
                    };
                    self.memory.looks(at.now, thing).is_some_and(is_own)
                        && !self.memory.whereabouts(at.now, thing).is_some_and(is_placed)
                })
            }
            (Test::CanBuy, &[Value::Thing(thing, kind)]) => {
                self.looks(thing).is_some_and(|looks| {
                    looks.on_sale
                        && (looks.owner == Some(me.id)
                            || at.view.coins >= at.catalog.concepts.goods(kind).price)
                })
            }
            (Test::Stocked, &[Value::Kind(kind), Value::Number(least)]) => {
                at.in_view(kind)
                    .filter(|thing| thing.looks.on_sale)
                    .map(|thing| f32::from(thing.count))
                    .sum::<f32>()
                    >= least
            }
            (Test::Searched, &[place, Value::Kind(kind)]) => {
                me.place(place).is_some_and(|place| self.has_enquired(place.into(), kind))
            }
            (Test::Asked, &[Value::Person(who), Value::Kind(kind)]) => {
                self.has_enquired(who.into(), kind)
            }
            (Test::Wants, &[Value::Kind(kind)]) => self.state.wanted.contains(&kind),
            (Test::HasCoins, &[Value::Number(least)]) => at.view.coins as f32 >= least,
            (Test::TimeUp, []) => at.now >= self.state.slot_ends,
            (Test::Chance, &[Value::Number(p)]) => self.rng.random::<f32>() < p,
            _ => false,
        }
    }

    fn holds_after(&mut self, planned: &[Act<Words>], test: Test, args: &[Value]) -> bool {
        self.foresee(planned, test, args).unwrap_or_else(|| self.holds(test, args))
    }

    fn pose(&mut self, aim: Aim, args: &[Value]) -> Option<Problem<Act<Words>>> {
        self.problem(aim, args)
    }

    fn answers(
        &mut self,
        query: Query,
        args: &[Value],
        answers: &mut SmallVec<[Values<Words>; 8]>,
    ) {
        let mut scored = self.scored(query, args);
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        answers.extend(scored.into_iter().map(|(_, first, second)| match second {
            Some(second) => smallvec![first, second],
            None => smallvec![first],
        }));
    }
}

impl Outlook<'_> {
    fn scored(&mut self, query: Query, args: &[Value]) -> Scored {
        let (me, memory, at) = (self.state.me.id, self.memory, self.at);
        let seen = |thing: &ThingSeen| {
            (worth(thing.looks, me), Value::Thing(thing.id, thing.looks.kind), None)
        };
        let exits = at.view.exits.iter().copied();
        match (query, args) {
            // In the order carried, so that the tool taken in hand is the one that a deed wears.
            (Query::Carried, &[Value::Kind(kind)]) => {
                at.carried(kind).map(|thing| (0.0, seen(thing).1, None)).collect()
            }
            (Query::InView, &[Value::Kind(kind)]) => at.in_view(kind).map(seen).collect(),
            (Query::Remembered, &[Value::Kind(kind)]) => {
                let near = things_of(memory, at, kind, at.recall_noise(me)).filter_map(|known| {
                    let place =
                        Subject::from(known.at).place().filter(|place| self.is_near(*place))?;
                    Some((
                        known.opinion - SHUNNING * self.dread(place),
                        Value::Thing(known.thing, known.kind),
                        Some(Value::Place(place)),
                    ))
                });
                near.collect()
            }
            (Query::Carriers, &[Value::Kind(kind)]) => {
                let carriers = things_of(memory, at, kind, at.recall_noise(me))
                    .filter_map(|known| Subject::from(known.at).npc());
                carriers
                    .filter(|who| *who != me)
                    .map(|who| (self.regard(who), Value::Person(who), None))
                    .collect()
            }
            (Query::Places, &[Value::Kind(kind)]) => self.places(under(memory, at, kind)),
            (Query::AnyPlace, &[Value::Kind(kind)]) => {
                self.shaken(self.places(under(memory, at, kind)))
            }
            (Query::KinPlaces, &[Value::Kind(kind)]) => {
                let wider = at.catalog.concepts.get(kind).and_then(|def| def.parent);
                self.places(wider.into_iter().flat_map(|wider| under(memory, at, wider)))
            }
            (Query::Haunts, &[Value::Person(who)]) => {
                self.places(memory.associations(at.now, who.into()).take(REACH))
            }
            (Query::Friends, []) => self.strongest(|who| self.regard(who)),
            (Query::Enemies, []) => self.strongest(|who| -self.regard(who)),
            (Query::Ties, &[Value::Tie(kind)]) => {
                self.strongest(|who| self.circle.weight(at.moment(), kind, who.into()))
            }
            (Query::InSight, []) => at
                .view
                .creatures()
                .map(|who| (self.regard(who).abs(), Value::Person(who), None))
                .collect(),
            (Query::Suspects, &[Value::Kind(kind)]) => {
                let suspects = self.witness().suspects(kind);
                suspects.map(|(who, certainty)| (certainty, Value::Person(who), None)).collect()
            }
            (Query::Company, []) => {
                let company =
                    at.view.people.iter().map(|who| {
                        (self.regard(*who) - self.dread(*who), Value::Person(*who), None)
                    });
                self.shaken(company.filter(|(opinion, ..)| *opinion > -FRIEND).collect())
            }
            (Query::Exits, []) => {
                let familiarity = |place: PlaceId| {
                    memory.strength(at.now, place.into()).map_or(0.0, Strength::value)
                };
                let near = exits.filter(|place| self.is_near(*place));
                self.shaken(
                    near.map(|place| {
                        (
                            -familiarity(place) - 10.0 * SHUNNING * self.dread(place),
                            Value::Place(place),
                            None,
                        )
                    })
                    .collect(),
                )
            }
            (Query::Roads, []) => self.shaken(
                exits
                    .filter(|place| !self.is_near(*place))
                    .map(|place| (0.0, Value::Place(place), None))
                    .collect(),
            ),
            _ => Scored::new(),
        }
    }

    /// The places in this settlement that `beliefs` lead to.
    fn places(&self, beliefs: impl Iterator<Item = Recollection>) -> Scored {
        let place = |belief: Recollection| {
            Some((belief.opinion, belief.to.place().filter(|place| self.is_near(*place))?))
        };
        beliefs
            .filter_map(place)
            .map(|(opinion, place)| {
                (opinion - SHUNNING * self.dread(place), Value::Place(place), None)
            })
            .collect()
    }

    /// Adds enough noise that any opinion can come first, though the better more often.
    fn shaken(&mut self, mut scored: Scored) -> Scored {
        scored.iter_mut().for_each(|(score, ..)| *score += 2.0 * self.rng.random::<f32>());
        scored
    }

    pub(crate) fn has_enquired(&self, of: Subject, kind: Concept) -> bool {
        let concepts = &self.at.catalog.concepts;
        self.state
            .enquiries
            .iter()
            .any(|(tried, sought)| *tried == of && concepts.is_a(kind, *sought))
    }

    pub(crate) fn is_near(&self, place: PlaceId) -> bool {
        place.settlement() == self.at.view.here.id.settlement()
    }

    pub(crate) fn dread(&self, cue: impl Into<Subject>) -> f32 {
        self.state.heart.dread(self.at.now, cue.into())
    }

    pub(crate) fn regard(&self, who: NpcId) -> f32 {
        self.witness().regard(who)
    }

    pub(crate) fn witness(&self) -> Witness<'_> {
        Witness { circle: self.circle, memory: self.memory, me: self.state.me.id, at: self.at }
    }

    /// The acquaintances whose `score` is high enough to count.
    fn strongest(&self, score: impl Fn(NpcId) -> f32) -> Scored {
        let scored =
            self.witness().acquaintances().map(|who| (score(who), Value::Person(who), None));
        scored.filter(|(score, ..)| *score >= FRIEND).collect()
    }

    pub(crate) fn may_take(&self, looks: Looks) -> bool {
        let owner = looks
            .owner
            .filter(|owner| *owner != self.state.me.id && self.at.roster.contains(*owner));
        !looks.on_sale && owner.is_none_or(|owner| self.regard(owner) >= CLOSE_FRIEND)
    }

    pub(crate) fn looks(&self, thing: ThingId) -> Option<Looks> {
        let seen =
            self.at.view.carried.iter().chain(&self.at.view.things).find(|seen| seen.id == thing);
        seen.map(|seen| seen.looks).or_else(|| self.memory.looks(self.at.now, thing))
    }
}
