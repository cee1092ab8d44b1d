//! What a character would say if asked, as data. No language is built in.

use townsfolk_core::{Concept, EventId, NpcId, Part, PlaceId, Subject};
use townsfolk_memory::{Recollection, Source};

use townsfolk_social::Tie;

use crate::When;
use crate::beliefs::under;
use crate::testimony::{Held, Witness, clarity};

/// One statement. Its `key` says which of the other fields it uses.
///
/// | key | says |
/// |---|---|
/// | `thing-at` | there is a `what` at `place` |
/// | `thing-with` | `who` has a `what` |
/// | `kind-at` | `place` is where to look for a `what` |
/// | `kind-next` | `what` is made into `object` |
/// | `person-opinion`, `place-opinion` | their `opinion` of `who`, or of `place` |
/// | `person-at` | `who` is usually at `place` |
/// | `happened` | an event of the kind `what`: `count` of them, by `who`, to `whom`, over an `object`, at `place` |
/// | `retracted` | `who` has taken back what they said of an event of the kind `what` |
/// | `tie`, `tie-past` | there is a `tie`, or there used to be; a weight of 0 denies it |
/// | `cant-remember`, `dont-know` | nothing |
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the table covers them")]
pub struct Utterance {
    pub key: &'static str,
    /// Who says it.
    pub speaker: NpcId,
    pub who: Option<NpcId>,
    pub whom: Option<NpcId>,
    pub what: Option<Concept>,
    pub object: Option<Concept>,
    pub place: Option<PlaceId>,
    pub count: u16,
    /// The event spoken of.
    pub event: Option<EventId>,
    /// The tie spoken of. Those of its ends that are people are also `who` and `whom`.
    pub tie: Option<Tie>,
    /// What they think of it, from -1 to 1.
    pub opinion: f32,
    /// How sure they sound, from 0 to 1.
    pub certainty: f32,
    /// Where they say that they have it from. A liar says that they saw it.
    pub source: Source,
    /// Whom they say that it passed through, from its first teller to its last.
    pub tellers: Vec<NpcId>,
    /// When it happened, or when they learnt it.
    pub when: Option<When>,
}

/// The most events that are brought up about a person or a place.
const ANECDOTES: usize = 2;

impl Witness<'_> {
    /// What they would say about `topic`. There is always at least one statement.
    ///
    /// If the topic is a place, the asker says what kind of place it is.
    pub fn speak_of(self, topic: Subject, place_kind: Option<Concept>) -> Vec<Utterance> {
        let concepts = &self.at.catalog.concepts;
        let said = match topic {
            Subject::Event(event) => self.of_event(event),
            Subject::Account(account) => self.of_event(account.event),
            Subject::Concept(kind) if concepts.is_a(kind, Concept::EVENT) => {
                self.of_events(1, |part| concepts.is_a(part.kind, kind))
            }
            Subject::Concept(Concept::PERSON) => self.of_people(),
            Subject::Concept(kind) => self.of_kind(kind),
            Subject::Thing(_) => Vec::from_iter(self.of_thing(topic)),
            Subject::Npc(who) => self.of_person(who),
            Subject::Group(_) => self.of_ties(topic),
            Subject::Place(place) => self.of_place(place, place_kind),
            _ => Vec::new(),
        };
        if said.is_empty() { vec![self.say("dont-know")] } else { said }
    }

    /// The one whom they profess to think most of, among those whom they may speak of.
    fn of_people(self) -> Vec<Utterance> {
        let seen =
            under(self.memory, self.at, Concept::PERSON).filter_map(|belief| belief.to.npc());
        let people = self.acquaintances().chain(seen).filter(|who| self.at.roster.contains(*who));
        // By what they let on, or the choice would give away a secret tie.
        let mut people =
            Vec::from_iter(people.map(|who| (who, self.professed_regard(who).unwrap_or(0.0))));
        people.sort_by(|a, b| b.1.total_cmp(&a.1));
        people
            .into_iter()
            .map(|(who, _)| self.of_person(who))
            .find(|said| !said.is_empty())
            .unwrap_or_default()
    }

    fn of_kind(self, kind: Concept) -> Vec<Utterance> {
        let mut beliefs =
            Vec::from_iter(under(self.memory, self.at, kind).filter(|belief| self.is_open(belief)));
        beliefs.sort_by(|a, b| b.opinion.total_cmp(&a.opinion));
        let has_a_place = |belief: &&Recollection| {
            belief
                .to
                .thing()
                .is_some_and(|thing| self.memory.whereabouts(self.at.now, thing).is_some())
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

    fn of_thing(self, thing: Subject) -> Option<Utterance> {
        let kind = self.memory.looks(self.at.now, thing.thing()?)?.kind;
        if self.memory.belief(self.at.now, kind.into(), thing).is_some_and(|belief| belief.secret) {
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
        let mut beliefs = self.memory.associations(self.at.now, thing);
        beliefs.find(|belief| belief.to.holder().is_some() && self.is_open(belief))
    }

    fn of_person(self, who: NpcId) -> Vec<Utterance> {
        let known = self.memory.belief(self.at.now, Concept::PERSON.into(), who.into());
        if known.is_some_and(|belief| belief.secret) {
            return Vec::new();
        }
        let opinion = self.professed_regard(who).or(known.map(|_| 0.0)).map(|opinion| Utterance {
            who: Some(who),
            opinion,
            ..self.say("person-opinion")
        });
        let haunt = self
            .memory
            .associations(self.at.now, who.into())
            .find(|belief| belief.to.place().is_some() && self.is_open(belief));
        let haunt = haunt.filter(|_| !self.mourns(who)).and_then(|belief| self.recall(belief));
        let haunt = haunt.map(|belief| Utterance {
            who: Some(who),
            place: belief.to.place(),
            ..self.on("person-at", &belief)
        });
        opinion
            .into_iter()
            .chain(self.of_ties(who.into()))
            .chain(haunt)
            .chain(self.of_events(ANECDOTES, |part| [part.doer, part.victim].contains(&Some(who))))
            .collect()
    }

    fn of_place(self, place: PlaceId, kind: Option<Concept>) -> Vec<Utterance> {
        let belief =
            kind.and_then(|kind| self.memory.belief(self.at.now, kind.into(), place.into()));
        let opinion = belief.filter(|belief| self.is_open(belief)).map(|belief| Utterance {
            place: Some(place),
            when: None,
            ..self.on("place-opinion", &belief)
        });
        // Nothing leads from a place to what is there, so this reads the whole mind. A thing counts as
        // being wherever they would say that it is.
        let things = self.memory.subjects(self.at.now).filter(|subject| subject.thing().is_some());
        let here = things.filter_map(|thing| {
            let said = self.of_thing(thing).filter(|said| said.place == Some(place))?;
            Some((self.stored_whereabouts(thing)?.strength.value(), thing, said))
        });
        let most_vivid = here.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        let thing = most_vivid.map(|(.., said)| said);
        opinion
            .into_iter()
            .chain(thing)
            .chain(self.of_events(ANECDOTES, |part| part.place == Some(place)))
            .collect()
    }

    /// Up to `count` of the events that have a `fitting` part, best news first.
    ///
    /// The choice goes by what they would say, and never by what is stored. Otherwise, asked about a doer
    /// whom they have forgotten, they would bring up the deed and so point to him.
    fn of_events(self, count: usize, fitting: impl Fn(&Part) -> bool) -> Vec<Utterance> {
        let mut candidates = Vec::from_iter(self.held().filter_map(|held| {
            let parts = self.parts_told(&held);
            (parts.iter().any(&fitting) && self.would_tell(&held))
                .then(|| (self.newsworthiness(held.account, &parts, None), held))
        }));
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.id.event.cmp(&a.1.id.event)));
        // One account can fit although the story that they make of all their accounts does not.
        let is_told_so = |held: &Held<'_>| {
            held.is_own_lie()
                || held.account.retracts
                || self.findings(held.id.event).any(|(part, ..)| fitting(&part))
        };
        let mut chosen = Vec::new();
        for (_, held) in candidates {
            if chosen.len() < count && !chosen.contains(&held.id.event) && is_told_so(&held) {
                chosen.push(held.id.event);
            }
        }
        chosen.into_iter().flat_map(|event| self.of_event(event)).collect()
    }

    fn of_event(self, event: EventId) -> Vec<Utterance> {
        let happened = |part: &Part| Utterance {
            who: part.doer,
            whom: part.victim,
            what: Some(part.kind),
            object: part.object,
            place: part.place,
            count: part.count,
            event: Some(event),
            when: Some(When::of(part.time, self.at.now)),
            ..self.say("happened")
        };
        let open = || self.held_of(event).filter(|held| !held.memory.secret);
        if let Some(lie) = open().find(Held::is_own_lie) {
            return lie
                .account
                .parts
                .iter()
                .map(|part| Utterance { opinion: lie.memory.opinion, ..happened(part) })
                .collect();
        }

        let findings = self.findings(event).filter(|(_, lead, _)| !lead.memory.secret);
        let mut said =
            Vec::from_iter(findings.map(|(part, Held { account, memory, .. }, certainty)| {
                Utterance {
                    opinion: memory.opinion,
                    certainty,
                    source: memory.source,
                    tellers: account.tellers.to_vec(),
                    ..happened(&part)
                }
            }));
        said.extend(open().filter(|held| held.account.retracts).take(1).map(|held| Utterance {
            who: held.origin().or(Some(self.me)),
            what: held.account.parts.first().map(|part| part.kind),
            event: Some(event),
            tellers: held.account.tellers.to_vec(),
            when: Some(When::of(held.account.dated, self.at.now)),
            ..self.on("retracted", &held.memory)
        }));
        said
    }

    fn is_open(self, belief: &Recollection) -> bool {
        !belief.secret && self.at.roster.admits(belief.to)
    }

    fn recall(self, belief: Recollection) -> Option<Recollection> {
        let recalled = self.at.recall_noise(self.me).map_or(Some(belief), |recall_noise| {
            self.memory.misremember(self.at.now, belief, recall_noise)
        });
        recalled.filter(|recalled| self.at.roster.admits(recalled.to))
    }

    /// A statement that rests on `belief`.
    fn on(self, key: &'static str, belief: &Recollection) -> Utterance {
        let (tellers, trust) = if let Source::Told(teller) = belief.source {
            (vec![teller], 0.7)
        } else {
            (Vec::new(), 1.0)
        };
        let learnt = self.at.now - belief.age;
        Utterance {
            opinion: belief.opinion,
            certainty: trust * clarity(belief.strength.value()),
            source: belief.source,
            tellers,
            when: (belief.source != Source::Authored).then(|| When::of(learnt, self.at.now)),
            ..self.say(key)
        }
    }

    pub(crate) fn say(self, key: &'static str) -> Utterance {
        Utterance::bare(self.me, key)
    }
}

impl Utterance {
    /// `speaker` stating `tie` as a fact, for putting a claim into words.
    pub fn of_tie(speaker: NpcId, tie: Tie) -> Self {
        Self {
            who: tie.from.npc(),
            whom: tie.to.npc(),
            tie: Some(tie),
            opinion: tie.weight,
            ..Self::bare(speaker, "tie")
        }
    }

    fn bare(speaker: NpcId, key: &'static str) -> Self {
        Self {
            key,
            speaker,
            who: None,
            whom: None,
            what: None,
            object: None,
            place: None,
            count: 1,
            event: None,
            tie: None,
            opinion: 0.0,
            certainty: 1.0,
            source: Source::Seen,
            tellers: Vec::new(),
            when: None,
        }
    }
}
