//! What a character says of a thing, a kind of thing or a place.

use townsfolk_core::{Concept, Obstacle, PlaceId, Subject};
use townsfolk_memory::Recollection;

use super::speaker::Point;
use super::{Speaker, Utterance};
use crate::MindView;

/// How many things of each kind are thought of, in looking for one that is at some place.
const OF_A_KIND: usize = 12;

impl Speaker<'_> {
    pub(super) fn of_kind(self, kind: Concept) -> Vec<Utterance> {
        let mut beliefs =
            Vec::from_iter(self.mind.memories_of(kind).filter(|belief| self.is_open(belief)));
        beliefs.sort_by(|a, b| b.opinion.total_cmp(&a.opinion));
        let has_a_place = |belief: &&Recollection| {
            belief.to.thing().is_some_and(|thing| {
                self.mind.memory.whereabouts(self.mind.at.now, thing).is_some()
            })
        };
        let thing = beliefs.iter().find(has_a_place).map(|belief| {
            let recalled = self.recall(*belief).and_then(|recalled| self.of_thing(recalled.to));
            recalled.unwrap_or_else(|| self.say("cant-remember"))
        });
        let place = || {
            let belief =
                self.recall(*beliefs.iter().find(|belief| belief.to.place().is_some())?)?;
            Some(Utterance {
                what: belief.from.concept(),
                place: belief.to.place(),
                when: None,
                ..self.on("kind-at", &belief)
            })
        };
        let next = beliefs.iter().find(|belief| belief.to.concept().is_some());
        let next = next.map(|belief| Utterance {
            what: belief.from.concept(),
            object: belief.to.concept(),
            when: None,
            ..self.on("kind-next", belief)
        });
        thing.or_else(place).into_iter().chain(next).collect()
    }

    pub(super) fn of_thing(self, thing: Subject) -> Option<Utterance> {
        let kind = self.mind.memory.looks(self.mind.at.now, thing.thing()?)?.kind;
        if self
            .mind
            .memory
            .belief(self.mind.at.now, kind.into(), thing)
            .is_some_and(|belief| belief.secret)
        {
            return None;
        }
        let stored = self.stored_whereabouts(thing)?;
        let Some(belief) = self.recall(stored) else { return Some(self.say("cant-remember")) };
        let key = if belief.to.place().is_some() { "thing-at" } else { "thing-with" };
        Some(Utterance {
            what: Some(kind),
            place: belief.to.place(),
            who: belief.to.npc(),
            ..self.on(key, &belief)
        })
    }

    fn stored_whereabouts(self, thing: Subject) -> Option<Recollection> {
        let mut beliefs = self.mind.memory.associations(self.mind.at.now, thing);
        beliefs.find(|belief| belief.to.holder().is_some() && self.is_open(belief))
    }

    pub(super) fn of_place(self, place: PlaceId, kind: Option<Concept>) -> Vec<Point> {
        let is_ruin = self.mind.sure_obstacles().contains(&Obstacle::Destroyed(place));
        let belief = kind
            .and_then(|kind| self.mind.memory.belief(self.mind.at.now, kind.into(), place.into()));
        let opinion = belief.filter(|belief| !is_ruin && self.is_open(belief)).map(|belief| {
            Utterance { place: Some(place), when: None, ..self.on("place-opinion", &belief) }
        });
        let thing = self.most_vivid_at(place).filter(|_| !is_ruin).map(|it| (0.6, vec![it]));
        let opening = self.of_obstacles(place).chain(opinion).map(|it| (f32::MAX, vec![it]));
        opening.chain(thing).chain(self.anecdotes(|part| part.place == Some(place))).collect()
    }

    /// The thing that they best remember at `place`. A thing counts as being wherever they would say that it is.
    fn most_vivid_at(self, place: PlaceId) -> Option<Utterance> {
        let MindView { memory, at, .. } = self.mind;
        // Nothing leads from a place to what is there, so this looks at the first few things of each kind.
        let kinds = (0..=u16::MAX)
            .map(Concept)
            .take_while(|kind| at.catalog.concepts.get(*kind).is_some())
            .filter(|kind| !at.catalog.concepts.is_a(*kind, Concept::EVENT));
        let things = kinds.flat_map(|kind| memory.leads(at.now, kind.into()).take(OF_A_KIND));
        let here = things.filter(|it| it.thing().is_some()).filter_map(|thing| {
            let said = self.of_thing(thing).filter(|said| said.place == Some(place))?;
            Some((self.stored_whereabouts(thing)?.strength.value(), thing, said))
        });
        here.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1))).map(|(.., said)| said)
    }

    /// What they are sure is in the way, at `place` or on a route from it.
    fn of_obstacles(self, place: PlaceId) -> impl Iterator<Item = Utterance> {
        let sure = self.mind.sure_obstacles();
        let open =
            self.mind.obstacles().filter(move |(it, belief)| sure.contains(it) && !belief.secret);
        open.filter_map(move |(obstacle, belief)| {
            let key = match obstacle {
                Obstacle::Closed(it) if it == place => "way-closed",
                Obstacle::Destroyed(it) if it == place => "way-destroyed",
                Obstacle::Cut(one, other) if one == place || other == place => "way-cut",
                _ => return None,
            };
            Some(Utterance {
                place: Some(place),
                obstacle: Some(obstacle),
                opinion: 0.0,
                ..self.on(key, &belief)
            })
        })
    }
}
