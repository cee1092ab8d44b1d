//! What a character says of someone, and to someone's face.

use townsfolk_core::{Concept, GameTime, NpcId, Part};
use townsfolk_memory::{Blame, Cause, Recollection, Sighting, Source};

use super::speaker::{Point, best_of};
use super::{Speaker, Utterance, When};
use crate::rumour::HeldAccount;
use crate::view::FRIEND;

/// Someone dear who has not been seen for this long is spoken of as missing.
const MISSED: GameTime = GameTime::days(7);
/// Someone who was last seen between these two times ago is greeted with "again". Any later, and this is the same meeting.
const AGAIN: (GameTime, GameTime) = (GameTime::minutes(20), GameTime::hours(3));
/// A cause that has moved their regard this far is brought up on meeting.
const RANKLES: f32 = 0.1;
/// The most causes that are given for an opinion.
const REASONS: usize = 2;

impl Speaker<'_> {
    /// The one whom they profess to think most of, among those whom they may speak of.
    pub(super) fn of_dearest(self) -> Vec<Point> {
        let people = self.by_regard().into_iter().filter(|(who, _)| Some(*who) != self.listener);
        people.map(|(who, _)| self.of_person(who)).find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// Those whom they know and may speak of, best liked first. It goes by what they let on, or the order would give away a secret tie.
    pub(super) fn by_regard(self) -> Vec<(NpcId, f32)> {
        let (mind, at) = (self.mind, self.mind.at);
        let tied = mind
            .circle
            .ties(at.tie_context(), None, None)
            .filter(|it| !at.tie_context().kinds().is_secret(it.kind));
        let tied = tied.filter_map(|tie| tie.to.npc()).filter(|who| at.roster.contains(*who));
        let people = std::collections::BTreeSet::from_iter(
            tied.take(2 * super::speaker::CIRCLE).chain(self.known_people()),
        );
        let people = people.into_iter().filter(|who| mind.may_speak_of(*who));
        let mut people =
            Vec::from_iter(people.map(|who| (who, self.professed_regard(who).unwrap_or(0.0))));
        people.sort_by(|a, b| b.1.total_cmp(&a.1));
        people
    }

    pub(super) fn of_person(self, who: NpcId) -> Vec<Point> {
        let concerns = |part: &Part| [part.doer, part.victim].contains(&Some(who));
        if who == self.mind.me {
            return [(f32::MAX, self.of_self())]
                .into_iter()
                .chain(self.anecdotes(concerns))
                .collect();
        } else if !self.mind.may_speak_of(who) {
            return Vec::new();
        }
        let opening = self.kin_statement(who).into_iter().chain(self.opinion_of(who));
        let mut points = Vec::from_iter(opening.map(|it| (f32::MAX, vec![it])));
        if Some(who) == self.listener {
            points.extend(self.reasons(who).take(1).map(|it| (2.0, it)));
        } else {
            points.extend(self.of_ties(who.into()));
            points.extend(self.of_haunts(who));
            points.extend(self.anecdotes(concerns));
        }
        points
    }

    /// Where they live and work.
    pub(super) fn of_self(self) -> Vec<Utterance> {
        let me = self.state.me;
        let at = |key, place| Utterance { place: Some(place), ..self.say(key) };
        let work = (me.work != me.home).then(|| at("self-work", me.work));
        [at("self-home", me.home)].into_iter().chain(work).collect()
    }

    /// What `who` is to them, unless that is the listener, who knows.
    pub(super) fn kin_statement(self, who: NpcId) -> Option<Utterance> {
        self.kinship(who).filter(|_| Some(who) != self.listener).map(|tie| self.stating_own(tie))
    }

    /// What they think of `who`, if they know them at all, or feign any tie to them.
    pub(super) fn opinion_of(self, who: NpcId) -> Option<Utterance> {
        let face = self.mind.memory.belief(self.mind.at.now, Concept::PERSON.into(), who.into());
        let opinion = self.professed_regard(who).or(face.map(|_| 0.0))?;
        let key =
            if self.mind.speaks_of_as_dead(who) { "person-mourned" } else { "person-opinion" };
        Some(Utterance { opinion, ..self.say_of(key, who) })
    }

    /// Their opinion of `who`, and the causes that bear it out.
    pub(super) fn why(self, who: NpcId) -> Vec<Utterance> {
        let Some(opinion) = self.opinion_of(who).filter(|_| self.mind.may_speak_of(who)) else {
            return Vec::new();
        };
        let (kin, mut reasons) =
            (self.kin_statement(who), Vec::from_iter(self.reasons(who).take(REASONS).flatten()));
        if reasons.is_empty() && kin.is_none() {
            // With no event to point to, it is down to a feud or the like, or to nothing much.
            let bears_out =
                |(_, said): &Point| said.iter().all(|it| it.opinion * opinion.opinion > 0.0);
            let none = Utterance { opinion: opinion.opinion, ..self.say_of("no-reason", who) };
            let ties = self.own_ties(who.into()).into_iter().filter(bears_out);
            reasons = best_of(ties.chain([(0.0, vec![none])]).collect(), 1);
        }
        kin.into_iter().chain([opinion]).chain(reasons).collect()
    }

    /// How they greet the listener, with whatever lies between the two.
    pub(super) fn greeting(self) -> Vec<Utterance> {
        let (mind, now) = (self.mind, self.mind.at.now);
        let hello =
            |key| Utterance { who: self.listener, when: Some(When::today(now)), ..self.say(key) };
        let Some(who) = self.listener else { return vec![hello("greeting")] };
        let (opinion, sightings) = (self.opinion_of(who), mind.sightings());
        let met =
            sightings.filter(|it| it.who == who && it.teller.is_none()).map(|it| now - it.until());
        let apart = met.filter(|it| *it >= AGAIN.0).min();
        let key = match apart {
            _ if mind.speaks_of_as_dead(who) => "greeting-risen",
            None if opinion.as_ref().is_none_or(|it| it.opinion.abs() < 0.01)
                && !self.is_familiar(who) =>
            {
                "greeting-stranger"
            }
            Some(apart) if apart < AGAIN.1 => "greeting-again",
            _ if self.has_long_been_away(who) => "greeting-long",
            _ => "greeting",
        };
        let opinion = opinion.map_or(0.0, |it| it.opinion);
        let reason =
            self.reasons(who).next().filter(|it| it.iter().any(|it| it.opinion.abs() >= RANKLES));
        [Utterance { opinion, ..hello(key) }]
            .into_iter()
            .chain(reason.into_iter().flatten())
            .collect()
    }

    /// Where they last saw or heard of `who`.
    pub(super) fn last_seen(self, who: NpcId) -> Vec<Utterance> {
        match self.mind.last_sighting_told(who) {
            _ if !self.mind.may_speak_of(who) => Vec::new(),
            _ if self.mind.speaks_of_as_dead(who) => vec![self.say_of("person-dead", who)],
            Some(seen) => vec![self.of_sighting(seen)],
            None if self.opinion_of(who).is_none() => Vec::new(),
            None => {
                let unseen = (!self.has_long_been_away(who)).then(|| self.say("cant-remember"));
                [unseen.unwrap_or(self.say_of("person-unseen", who))]
                    .into_iter()
                    .chain(self.haunt(who))
                    .collect()
            }
        }
    }

    pub(super) fn of_sighting(self, seen: Sighting) -> Utterance {
        Utterance {
            place: Some(seen.place),
            source: seen.teller.map_or(Source::Seen, Source::Told),
            tellers: Vec::from_iter(seen.teller),
            when: Some(When::of(seen.until(), self.mind.at.now)),
            ..self.say_of("person-seen", seen.who)
        }
    }

    /// Whether `who` is dear to them, and has not been seen for long.
    pub(super) fn misses(self, who: NpcId) -> bool {
        let is_dear =
            self.kinship(who).is_some() || self.professed_regard(who) >= Some(2.0 * FRIEND);
        is_dear && !self.mind.speaks_of_as_dead(who) && self.has_long_been_away(who)
    }

    /// Each cause of their opinion of `who` that they will speak of, the weightiest first.
    pub(super) fn reasons(self, who: NpcId) -> impl Iterator<Item = Vec<Utterance>> {
        let opinion = self.professed_regard(who).unwrap_or(0.0);
        let causes = self.mind.causes(who).into_iter().filter(move |it| it.step * opinion >= 0.0);
        let mut told = Vec::new();
        causes.filter_map(move |cause| {
            // Three quarrels are one reason.
            let sort = (cause.kind, cause.doer, cause.victim, cause.blame);
            let said = self.of_cause(&cause).filter(|_| !told.contains(&sort))?;
            told.push(sort);
            let descent = Utterance { whom: Some(cause.doer), ..self.say_of("descends", who) };
            Some(
                [said]
                    .into_iter()
                    .chain((cause.blame == Blame::Descends).then_some(descent))
                    .collect(),
            )
        })
    }

    fn has_long_been_away(self, who: NpcId) -> bool {
        self.mind.unseen_for(who) > MISSED
    }

    /// Where `who` is to be found, or that they are missed.
    fn of_haunts(self, who: NpcId) -> Option<Point> {
        if self.misses(who) {
            return Some((2.5, vec![self.say_of("person-unseen", who)]));
        }
        let worth = if self.listener.is_some_and(|it| self.is_familiar(it)) { 0.2 } else { 0.5 };
        Some((worth * self.whim(who), vec![self.haunt(who)?]))
    }

    /// Where `who` is usually found outside their own home, unless they are dead, or have not been seen there for a season.
    fn haunt(self, who: NpcId) -> Option<Utterance> {
        let mut haunts = self.mind.memory.associations(self.mind.at.now, who.into());
        let is_abroad =
            |belief: &Recollection| belief.to.place().is_some_and(|it| it != self.state.me.home);
        let haunt = haunts.find(|belief| is_abroad(belief) && self.is_open(belief))?;
        let is_about = !self.mind.speaks_of_as_dead(who)
            && haunt.age.min(self.mind.unseen_for(who)) < GameTime::days(90);
        let belief = self.recall(haunt).filter(|_| is_about)?;
        Some(
            Utterance { who: Some(who), place: belief.to.place(), ..self.on("person-at", &belief) }
                .unsourced(),
        )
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
        let opinion = cause.step.clamp(-1.0, 1.0);
        let key = match cause.blame {
            // That much can be said without giving the secret away.
            Blame::Betrayed => {
                return Some(Utterance { opinion, ..self.say_of("betrayed", cause.doer) });
            }
            _ if is_hidden => return None,
            Blame::Lied => "lied",
            _ => "happened",
        };
        let teller =
            cause.teller.filter(|it| mind.at.roster.contains(*it) && gist.victim != Some(mind.me));
        Some(Utterance {
            whom: gist.victim,
            what: Some(cause.kind),
            event: Some(cause.event),
            opinion,
            source: teller.map_or(Source::Seen, Source::Told),
            tellers: Vec::from_iter(teller),
            when: Some(When::ago(cause.age(now), now)),
            ..self.say_of(key, cause.doer)
        })
    }
}

impl crate::MindView<'_> {
    /// The events that have moved their regard for `who` most, the weightiest first.
    pub fn causes(self, who: NpcId) -> Vec<Cause> {
        let kept = self.memory.causes().iter().copied();
        let mut causes =
            Vec::from_iter(kept.filter(|it| it.who == who && self.at.roster.contains(it.doer)));
        causes.sort_by(|a, b| b.step.abs().total_cmp(&a.step.abs()));
        causes
    }
}
