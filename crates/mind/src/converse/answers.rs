//! What a character would say if the game asked, as data. No language is built in.
//!
//! What they bring up goes by what they recall and are willing to say, so the choice gives nothing away.

use townsfolk_core::{Concept, EventId, GameTime, NpcId, Obstacle, Part, PlaceId, Subject};
use townsfolk_memory::{Blame, Cause, Recollection, Source};
use townsfolk_social::{Claim, Tie, TieKind};

use super::{Utterance, When};
use crate::MindView;
use crate::rumour::{self, HeldAccount};
use crate::view::{FRIEND, clarity};

/// A character who is being asked.
#[derive(Clone, Copy)]
struct Speaker<'a> {
    mind: MindView<'a>,
}

/// The most events that are brought up about a person, a place or a thing.
const ANECDOTES: usize = 2;
/// The most of someone else's ties that are brought up.
const OTHERS_TIES: usize = 3;
/// Someone dear who has not been seen for this long is spoken of as missing.
const MISSED: GameTime = GameTime::days(7);

impl MindView<'_> {
    /// What they would say about `topic`. There is always at least one statement.
    ///
    /// If the topic is a place, the asker says what kind of place it is.
    pub fn speak_of(self, topic: Subject, place_kind: Option<Concept>) -> Vec<Utterance> {
        let (speaker, concepts) = (Speaker { mind: self }, &self.at.catalog.concepts);
        let said = match topic {
            Subject::Event(event) => speaker.of_event(event),
            Subject::Account(account) => speaker.of_event(account.event),
            Subject::Concept(kind) if concepts.is_a(kind, Concept::EVENT) => {
                speaker.of_events(1, |part| concepts.is_a(part.kind, kind))
            }
            Subject::Concept(Concept::PERSON) => speaker.of_people(),
            Subject::Concept(kind) => speaker.of_kind(kind),
            Subject::Thing(thing) => {
                let events = speaker.of_events(ANECDOTES, |part| part.thing == Some(thing));
                speaker.of_thing(topic).into_iter().chain(events).collect()
            }
            Subject::Npc(who) => speaker.of_person(who),
            Subject::Group(_) => speaker.of_ties(topic),
            Subject::Place(place) => speaker.of_place(place, place_kind),
            _ => Vec::new(),
        };
        if said.is_empty() { vec![speaker.say("dont-know")] } else { said }
    }

    /// What they would say if asked why they feel as they do about `who`. There is always at least one statement.
    pub fn speak_of_causes(self, who: NpcId) -> Vec<Utterance> {
        let speaker = Speaker { mind: self };
        let Some(opinion) = speaker.opinion_of(who, false).filter(|_| self.may_speak_of(who))
        else {
            return vec![speaker.say("dont-know")];
        };
        let mut causes = self.causes(who);
        causes.retain(|cause| cause.step * opinion.opinion >= 0.0);
        let mut reasons = Vec::new();
        for cause in &causes {
            let Some(said) = speaker.of_cause(cause) else { continue };
            reasons.push(said);
            let descent =
                Utterance { who: Some(who), whom: Some(cause.doer), ..speaker.say("descends") };
            reasons.extend((cause.blame == Blame::Descends).then_some(descent));
        }
        if reasons.is_empty() {
            // With no event to point to, it is down to kinship, a feud or the like.
            let ties = speaker.of_ties(who.into()).into_iter();
            reasons.extend(ties.filter(|said| said.who == Some(self.me) || said.whom == Some(who)));
        }
        [opinion].into_iter().chain(reasons).collect()
    }

    /// The events that have moved their regard for `who` most, the weightiest first.
    pub fn causes(self, who: NpcId) -> Vec<Cause> {
        let mut causes = Vec::from_iter(
            self.memory
                .causes()
                .iter()
                .copied()
                .filter(|it| it.who == who && self.at.roster.contains(it.doer)),
        );
        causes.sort_by(|a, b| b.step.abs().total_cmp(&a.step.abs()));
        causes
    }
}

impl Speaker<'_> {
    /// The one whom they profess to think most of, among those whom they may speak of.
    fn of_people(self) -> Vec<Utterance> {
        let seen = self.mind.memories_of(Concept::PERSON).filter_map(|belief| belief.to.npc());
        let people =
            self.mind.acquaintances().chain(seen).filter(|who| self.mind.at.roster.contains(*who));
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

    fn of_thing(self, thing: Subject) -> Option<Utterance> {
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

    fn of_person(self, who: NpcId) -> Vec<Utterance> {
        let known = self.mind.memory.belief(self.mind.at.now, Concept::PERSON.into(), who.into());
        if known.is_some_and(|belief| belief.secret) {
            return Vec::new();
        }
        self.opinion_of(who, known.is_some())
            .into_iter()
            .chain(self.of_ties(who.into()))
            .chain(self.of_whereabouts(who))
            .chain(self.of_events(ANECDOTES, |part| [part.doer, part.victim].contains(&Some(who))))
            .collect()
    }

    /// What they think of `who`, if they have or feign any tie to them, or else if `who` `is_known` by sight.
    fn opinion_of(self, who: NpcId, is_known: bool) -> Option<Utterance> {
        let opinion = self.professed_regard(who).or(is_known.then_some(0.0))?;
        let key =
            if self.mind.speaks_of_as_dead(who) { "person-mourned" } else { "person-opinion" };
        Some(Utterance { who: Some(who), opinion, ..self.say(key) })
    }

    /// Where `who` is usually found and was last seen, or that someone dear has not been seen for long.
    fn of_whereabouts(self, who: NpcId) -> Vec<Utterance> {
        let (mind, now) = (self.mind, self.mind.at.now);
        if who != mind.me
            && !mind.speaks_of_as_dead(who)
            && mind.regard(who) >= 2.0 * FRIEND
            && mind.unseen_for(who) > MISSED
        {
            return vec![Utterance { who: Some(who), ..self.say("person-unseen") }];
        } else if mind.speaks_of_as_dead(who) {
            return Vec::new();
        }
        let mut haunts = mind.memory.associations(now, who.into());
        let haunt = haunts.find(|belief| belief.to.place().is_some() && self.is_open(belief));
        let haunt = haunt.and_then(|belief| self.recall(belief)).map(|belief| Utterance {
            who: Some(who),
            place: belief.to.place(),
            ..self.on("person-at", &belief)
        });
        let seen = mind.last_sighting_told(who).filter(|_| who != mind.me).map(|seen| Utterance {
            who: Some(who),
            place: Some(seen.place),
            source: seen.teller.map_or(Source::Seen, Source::Told),
            tellers: Vec::from_iter(seen.teller),
            when: Some(When::of(seen.until(), now)),
            ..self.say("person-seen")
        });
        haunt.into_iter().chain(seen).collect()
    }

    /// The `cause` as they would put it, unless they keep its event to themselves.
    fn of_cause(self, cause: &Cause) -> Option<Utterance> {
        let (mind, now) = (self.mind, self.mind.at.now);
        let mut gist = Part::new(cause.kind, now);
        (gist.doer, gist.victim) =
            (Some(cause.doer), cause.victim.filter(|it| mind.at.roster.contains(*it)));
        let is_hidden = mind.is_secret_of(&gist, mind.me)
            || mind.would_shield(&gist)
            || HeldAccount::of_event(mind, cause.event).any(|held| held.is_withheld(mind));
        let key = match cause.blame {
            // That much can be said without giving the secret away.
            Blame::Betrayed => return Some(Utterance { who: gist.doer, ..self.say("betrayed") }),
            _ if is_hidden => return None,
            Blame::Lied => "lied",
            _ => "happened",
        };
        let teller = cause.teller.filter(|it| mind.at.roster.contains(*it));
        Some(Utterance {
            who: gist.doer,
            whom: gist.victim,
            what: Some(cause.kind),
            event: Some(cause.event),
            opinion: cause.step.clamp(-1.0, 1.0),
            source: teller.map_or(Source::Seen, Source::Told),
            tellers: Vec::from_iter(teller),
            when: Some(When::ago(cause.age(now), now)),
            ..self.say(key)
        })
    }

    fn of_place(self, place: PlaceId, kind: Option<Concept>) -> Vec<Utterance> {
        let is_ruin = self.mind.sure_obstacles().contains(&Obstacle::Destroyed(place));
        let belief = kind
            .and_then(|kind| self.mind.memory.belief(self.mind.at.now, kind.into(), place.into()));
        let opinion = belief.filter(|belief| !is_ruin && self.is_open(belief)).map(|belief| {
            Utterance { place: Some(place), when: None, ..self.on("place-opinion", &belief) }
        });
        // Nothing leads from a place to what is there, so this reads the whole mind. A thing counts as
        // being wherever they would say that it is.
        let things =
            self.mind.memory.subjects(self.mind.at.now).filter(|subject| subject.thing().is_some());
        let here = things.filter(|_| !is_ruin).filter_map(|thing| {
            let said = self.of_thing(thing).filter(|said| said.place == Some(place))?;
            Some((self.stored_whereabouts(thing)?.strength.value(), thing, said))
        });
        let most_vivid = here.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        let thing = most_vivid.map(|(.., said)| said);
        self.of_obstacles(place)
            .chain(opinion)
            .chain(thing)
            .chain(self.of_events(ANECDOTES, |part| part.place == Some(place)))
            .collect()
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

    /// Up to `count` of the events that have a `fitting` part, best news first.
    ///
    /// The choice goes by what they would say, and never by what is stored. Otherwise, asked about a doer
    /// whom they have forgotten, they would bring up the deed and so point to him.
    fn of_events(self, count: usize, fitting: impl Fn(&Part) -> bool) -> Vec<Utterance> {
        let mut candidates = Vec::from_iter(HeldAccount::all(self.mind).filter_map(|held| {
            let parts = held.as_told(self.mind);
            (parts.iter().any(&fitting) && rumour::would_tell(self.mind, &held))
                .then(|| (rumour::newsworthiness(self.mind, held.account, &parts, None), held))
        }));
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.id.event.cmp(&a.1.id.event)));
        // One account can fit although the story that they make of all their accounts does not.
        let is_told_so = |held: &HeldAccount<'_>| {
            held.is_own_lie()
                || held.account.retracts
                || rumour::findings(self.mind, held.id.event).any(|(part, ..)| fitting(&part))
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
            thing: part.thing,
            payload: part.payload,
            place: part.place,
            count: part.count,
            event: Some(event),
            when: Some(When::ago(part.age(self.mind.at.now), self.mind.at.now)),
            ..self.say("happened")
        };
        let open =
            || HeldAccount::of_event(self.mind, event).filter(|held| !held.is_withheld(self.mind));
        if let Some(lie) = open().find(HeldAccount::is_own_lie) {
            return lie
                .account
                .parts
                .iter()
                .map(|part| Utterance { opinion: lie.memory.opinion, ..happened(part) })
                .collect();
        }

        let findings =
            rumour::findings(self.mind, event).filter(|(_, held, _)| !held.is_withheld(self.mind));
        let mut said = Vec::from_iter(findings.map(
            |(part, HeldAccount { account, memory, .. }, certainty)| Utterance {
                opinion: memory.opinion,
                certainty,
                source: memory.source,
                tellers: account.tellers.to_vec(),
                ..happened(&part)
            },
        ));
        let taken_back =
            open().filter(|held| held.account.retracts).max_by_key(|held| held.account.disproves);
        said.extend(taken_back.map(|held| {
            Utterance {
                whom: held
                    .account
                    .parts
                    .first()
                    .and_then(|it| it.victim)
                    .filter(|_| held.account.disproves),
                who: held.origin().or(Some(self.mind.me)),
                what: held.account.parts.first().map(|part| part.kind),
                event: Some(event),
                tellers: held.account.tellers.to_vec(),
                when: Some(When::of(held.account.dated, self.mind.at.now)),
                ..self.on(
                    if held.account.disproves { "disproved" } else { "retracted" },
                    &held.memory,
                )
            }
        }));
        said
    }

    fn is_open(self, belief: &Recollection) -> bool {
        !belief.secret && self.mind.at.roster.admits(belief.to)
    }

    fn recall(self, belief: Recollection) -> Option<Recollection> {
        self.mind.recall(belief).filter(|recalled| self.mind.at.roster.admits(recalled.to))
    }

    /// A statement that rests on `belief`.
    fn on(self, key: &'static str, belief: &Recollection) -> Utterance {
        let (tellers, trust) = if let Source::Told(teller) = belief.source {
            (vec![teller], 0.7)
        } else {
            (Vec::new(), 1.0)
        };
        let learnt = self.mind.at.now - belief.age;
        Utterance {
            opinion: belief.opinion,
            certainty: trust * clarity(belief.strength.value()),
            source: belief.source,
            tellers,
            when: (belief.source != Source::Authored).then(|| When::of(learnt, self.mind.at.now)),
            ..self.say(key)
        }
    }

    fn say(self, key: &'static str) -> Utterance {
        Utterance::bare(self.mind.me, key)
    }

    /// Their regard for `who` as they would have it believed, if they have or feign any tie to them.
    fn professed_regard(self, who: NpcId) -> Option<f32> {
        let kinds = self.mind.at.tie_context().kinds();
        let shares =
            self.own_words(who.into()).into_iter().map(|tie| tie.weight * kinds.warmth(tie.kind));
        shares.reduce(|sum, share| sum + share).map(|regard| regard.clamp(-1.0, 1.0))
    }

    /// How they stand with `other` and used to, and what they believe or pretend of `other`'s ties.
    fn of_ties(self, other: Subject) -> Vec<Utterance> {
        let (at, me) = (self.mind.at.tie_context(), Subject::from(self.mind.me));
        // Their own liking for a person is said as an opinion.
        let is_said =
            |tie: &Tie| (tie.from, tie.kind) == (me, TieKind::LIKES) && tie.to.npc().is_some();
        let present = self.own_words(other);
        let past = self.mind.circle.ties_ever(at, None, Some(other)).filter_map(|tie| {
            let now = present.iter().find(|now| now.kind == tie.kind).map_or(0.0, |now| now.weight);
            let is_over =
                |weight: &f32| weight.abs() >= 2.0 * FRIEND && now * weight.signum() < FRIEND / 2.0;
            let weight = self
                .mind
                .circle
                .history(at, tie.kind, other)
                .iter()
                .map(|past| past.weight)
                .rfind(is_over)?;
            (!at.kinds().is_secret(tie.kind)).then(|| {
                self.stating("tie-past", Claim::new(Tie::new(me, tie.kind, other, weight)))
            })
        });

        // Of a person, their ties; of a group, who is in it as well.
        let concerns = |tie: &Tie| {
            tie.from != me && (tie.from == other || tie.to == other && other.group().is_some())
        };
        let topics = self
            .mind
            .circle
            .lies(at)
            .chain(self.mind.circle.beliefs(at, None, None).map(|claim| claim.tie));
        let mut words = Vec::from_iter(
            topics
                .filter(concerns)
                .filter_map(|tie| self.mind.circle.word_on(at, tie.from, tie.kind, tie.to)),
        );
        let interest = |claim: &Claim| {
            let is_lie = self.mind.circle.lies(at).any(|lie| lie == claim.tie);
            let spice = 0.5 + at.kinds().warmth(claim.tie.kind).abs();
            if is_lie { f32::MAX } else { claim.certainty * claim.tie.weight.abs() * spice }
        };
        words.sort_by(|a, b| interest(b).total_cmp(&interest(a)));
        words.dedup();
        words.retain(|claim| !self.mind.is_forbidden_topic(claim.tie));

        let own = present
            .iter()
            .filter(|tie| !is_said(tie))
            .map(|tie| self.stating("tie", Claim::new(*tie)));
        let is_own_bond = |said: &Utterance| said.tie.is_some_and(|tie| tie.from == tie.to);
        let others = words.into_iter().take(OTHERS_TIES).map(|claim| self.stating("tie", claim));
        own.filter(|said| !is_own_bond(said)).chain(past).chain(others).collect()
    }

    /// Their stance towards `other`, without what is secret, and with their lies in place of the truth.
    fn own_words(self, other: Subject) -> Vec<Tie> {
        let (at, me) = (self.mind.at.tie_context(), Subject::from(self.mind.me));
        let lies = Vec::from_iter(
            self.mind.circle.lies(at).filter(|lie| (lie.from, lie.to) == (me, other)),
        );
        let is_told = |tie: &Tie| {
            self.mind
                .circle
                .word_on(at, me, tie.kind, other)
                .is_some_and(|word| !lies.contains(&word.tie))
        };
        self.mind
            .circle
            .stance(at, other)
            .into_iter()
            .filter(is_told)
            .chain(lies.iter().copied())
            .collect()
    }

    fn stating(
        self,
        key: &'static str,
        Claim { tie, certainty, teller, origin, .. }: Claim,
    ) -> Utterance {
        let mut tellers = Vec::from_iter(origin.into_iter().chain(teller));
        tellers.dedup();
        let source = teller.map_or(Source::Seen, Source::Told);
        let is_dead = |end: Subject| end.npc().is_some_and(|who| self.mind.speaks_of_as_dead(who));
        let is_over =
            key == "tie" && tie.kind != TieKind::MOURNS && (is_dead(tie.from) || is_dead(tie.to));
        let key = if is_over { "tie-was" } else { key };
        Utterance { key, certainty, source, tellers, ..Utterance::of_tie(self.mind.me, tie) }
    }
}
