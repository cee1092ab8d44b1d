//! A character's news, and how they tell of an event.

use townsfolk_core::{Concept, EventId, GameTime, NpcId, Part};
use townsfolk_memory::{Account, Strength};

use super::speaker::Point;
use super::{Speaker, Utterance, When};
use crate::rumour::{self, HeldAccount};

/// How many accounts are thought through for one answer, which bounds its cost.
const CONSIDERED: usize = 32;
/// The most events that are brought up about a person, a place or a thing.
const ANECDOTES: usize = 2;
/// What has been believed for this long is told without its source.
const COMMON_KNOWLEDGE: GameTime = GameTime::days(30);

impl Speaker<'_> {
    /// Their `most` best pieces of news of this `kind`. News is what touches them, so it differs from one person to the next.
    pub(super) fn news(self, kind: Concept, most: usize) -> Vec<Point> {
        let (mind, concepts) = (self.mind, &self.mind.at.catalog.concepts);
        let worth = |held: &HeldAccount<'_>, parts: &[Part]| {
            rumour::freshness(mind, held.account).sqrt()
                * self.closeness(held, parts)
                * self.whim(held.id.event)
        };
        // Asked about one kind of event, they answer even if the listener knows of it.
        let teller = Self { listener: self.listener.filter(|_| kind == Concept::EVENT), ..self };
        teller.best_events(most, |part| concepts.is_a(part.kind, kind), worth)
    }

    /// The events that have a `fitting` part and are best worth telling, for being fresh or for being grave.
    pub(super) fn anecdotes(self, fitting: impl Fn(&Part) -> bool) -> Vec<Point> {
        let worth = |held: &HeldAccount<'_>, parts: &[Part]| {
            let gravity = parts.iter().map(|part| {
                let presence = self.mind.at.catalog.concepts.presence(part.kind);
                0.6 * presence.striking * presence.striking + 0.8 * presence.opinion.min(0.0).abs()
            });
            gravity.fold(0.0, f32::max) + 2.0 * rumour::freshness(self.mind, held.account)
        };
        self.best_events(ANECDOTES, fitting, worth)
    }

    /// What they say of `event`: their lie if they have one, or else what they believe and do not keep to themselves.
    pub(super) fn of_event(self, event: EventId) -> Vec<Utterance> {
        let open =
            || HeldAccount::of_event(self.mind, event).filter(|held| !held.is_withheld(self.mind));
        if let Some(lie) = open().find(HeldAccount::is_own_lie) {
            let told = |part| Utterance {
                opinion: lie.memory.opinion,
                is_lie: true,
                ..self.happened(event, part)
            };
            return lie.account.parts.iter().map(told).collect();
        }
        let mut said = self.believed(event, |held| !held.is_withheld(self.mind));
        let taken_back =
            open().filter(|held| held.account.retracts).max_by_key(|held| held.account.disproves);
        said.extend(taken_back.map(|held| self.of_retraction(held)));
        said
    }

    /// Each part of `event` that they believe in, if the account that it rests on is `wanted`.
    pub(super) fn believed(
        self,
        event: EventId,
        wanted: impl Fn(&HeldAccount<'_>) -> bool,
    ) -> Vec<Utterance> {
        let findings = rumour::findings(self.mind, event).filter(|(_, held, _)| wanted(held));
        let stated = findings.map(|(part, HeldAccount { account, memory, .. }, certainty)| {
            let said = Utterance {
                opinion: memory.opinion,
                certainty,
                source: memory.source,
                tellers: account.tellers.to_vec(),
                ..self.happened(event, &part)
            };
            // A story that has been handed down in the family keeps its teller.
            let is_old = part.age(self.mind.at.now) > COMMON_KNOWLEDGE
                && memory.strength != Strength::Permanent;
            if is_old { Utterance { certainty, ..said.unsourced() } } else { said }
        });
        stated.collect()
    }

    /// That the first teller of `held` has taken their story back, or that its victim is alive after all.
    pub(super) fn of_retraction(self, held: HeldAccount<'_>) -> Utterance {
        let (Account { disproves, dated, .. }, part) = (held.account, held.account.parts.first());
        let whom = part.and_then(|it| if *disproves { it.victim } else { it.doer });
        let said = Utterance {
            who: held.origin().or(Some(self.mind.me)),
            whom: whom.filter(|it| self.mind.at.roster.contains(*it)),
            what: part.map(|it| it.kind),
            place: part.and_then(|it| it.place),
            event: Some(held.id.event),
            tellers: held.account.tellers.to_vec(),
            when: Some(When::of(*dated, self.mind.at.now)),
            ..self.on(if *disproves { "disproved" } else { "retracted" }, &held.memory)
        };
        if held.account.tellers.len() > 1 { said } else { said.unsourced() }
    }

    /// The `most` events that have a `fitting` part and the greatest `worth`, of those that would be news to the listener.
    ///
    /// An event is chosen only if it fits as they would tell it. Otherwise, asked about a doer whom they have forgotten,
    /// they would bring up the deed and so point to him.
    fn best_events(
        self,
        most: usize,
        fitting: impl Fn(&Part) -> bool,
        worth: impl Fn(&HeldAccount<'_>, &[Part]) -> f32,
    ) -> Vec<Point> {
        let mind = self.mind;
        let weighed = self.likeliest(&fitting).into_iter().filter_map(|held| {
            let parts = held.as_told(mind);
            Some((parts.iter().any(&fitting).then(|| worth(&held, &parts))?, held))
        });
        let mut weighed = Vec::from_iter(weighed);
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.id.cmp(&a.1.id)));
        let mut points = Vec::<Point>::new();
        for (worth, held) in weighed.into_iter().filter(|(_, held)| rumour::would_tell(mind, held))
        {
            let mut said = self.of_event(held.id.event);
            // A retraction is news only while there is no story to take its place.
            let has_story = said.iter().any(|it| it.key == "happened");
            said.retain(|it| it.key == "happened" || !has_story);
            // One account can fit although the story that they make of all their accounts does not.
            let fits = !has_story
                || held.is_own_lie()
                || rumour::findings(mind, held.id.event).any(|(part, ..)| fitting(&part));
            if fits
                && !said.is_empty()
                && !self.listener_knows(held.id.event, &said)
                && !points.iter().any(|(_, told)| is_much_the_same(told, &said))
            {
                points.push((worth, said));
            }
            if points.len() == most {
                break;
            }
        }
        points
    }

    /// The few accounts that are worth thinking through, going only by how they are stored. Those that fit come first.
    fn likeliest(&self, fitting: impl Fn(&Part) -> bool) -> Vec<HeldAccount<'_>> {
        let (mind, me) = (self.mind, Some(self.mind.me));
        let promise = |account: &Account| {
            let is_own = account.parts.iter().any(|part| [part.doer, part.victim].contains(&me));
            let fit = if account.parts.iter().any(&fitting) { 100.0 } else { 0.0 };
            let shame = account
                .parts
                .first()
                .map_or(0.0, |it| -mind.at.catalog.concepts.presence(it.kind).opinion);
            fit + rumour::freshness(mind, account) * if is_own { 25.0 } else { 1.0 }
                + 0.05 * shame.max(0.0)
        };
        let mut ranked = Vec::from_iter(
            mind.at.accounts.remembered(mind.at.now).map(|(id, it)| (promise(it), id)),
        );
        let order = |a: &(f32, _), b: &(f32, _)| b.0.total_cmp(&a.0).then(Ord::cmp(&b.1, &a.1));
        if ranked.len() > CONSIDERED {
            ranked.select_nth_unstable_by(CONSIDERED, order);
            ranked.truncate(CONSIDERED);
        }
        HeldAccount::among(mind, ranked.into_iter().map(|(_, id)| id)).collect()
    }

    /// How much an event touches them, from 1 for one that is nothing to do with them.
    fn closeness(self, held: &HeldAccount<'_>, parts: &[Part]) -> f32 {
        let me = self.state.me;
        let concern = |who: NpcId| match self.professed_regard(who).unwrap_or(0.0) {
            _ if who == me.id => 4.0,
            _ if self.kinship(who).is_some() => 3.0,
            regard => 2.0 * regard * regard,
        };
        let people = parts.iter().flat_map(|part| [part.doer, part.victim]).flatten();
        let is_on_their_doorstep =
            parts.iter().any(|part| [Some(me.home), Some(me.work)].contains(&part.place));
        let was_there = held.account.tellers.is_empty();
        1.0 + people.map(concern).fold(0.0, f32::max)
            + f32::from(is_on_their_doorstep)
            + 0.5 * f32::from(was_there)
    }

    /// Whether the listener was in it, passed it on, or has been told it by them already.
    fn listener_knows(self, event: EventId, said: &[Utterance]) -> bool {
        self.listener.is_some_and(|who| {
            said.iter().any(|it| [it.who, it.whom].contains(&Some(who)))
                || self.state.tellings.has_told(who, event)
                || HeldAccount::of_event(self.mind, event)
                    .any(|it| it.account.tellers.contains(&who))
        })
    }

    fn happened(self, event: EventId, part: &Part) -> Utterance {
        let now = self.mind.at.now;
        let when = Some(When::ago(part.age(now), now));
        Utterance { speaker: self.mind.me, event: Some(event), when, ..Utterance::of_part(part) }
    }
}

/// Whether two stories are of one event, or of the same sort of thing among the same people.
fn is_much_the_same(one: &[Utterance], other: &[Utterance]) -> bool {
    one.first().zip(other.first()).is_some_and(|(one, other)| {
        let cast = [other.who, other.whom];
        one.event == other.event
            || one.what == other.what && [one.who, one.whom].iter().all(|it| cast.contains(it))
    })
}
