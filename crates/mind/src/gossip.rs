//! Accounts of events: taking them in, passing them on, making them up and taking them back.

use townsfolk_core::{AccountId, Concept, EventId, GameTime, NpcId, Part, Parts};
use townsfolk_memory::{Account, Link, Mark, Opinion, Source, Strength};

use crate::beliefs::opinion_of;
use crate::testimony::{Held, Witness};
use crate::think::Thinker;
use crate::{Mind, Note, Situation, Thought};

/// The most accounts of one event that are worth keeping apart.
const VERSIONS: usize = 6;
/// How many tellings are kept in mind.
const TOLD: usize = 32;
/// News worth less than this is not brought up.
const STALE: f32 = 0.05;
/// How much each recent telling of a story counts against another.
const PALLING: f32 = 0.5;
/// The share of an event's force that it has at second hand.
const HEARSAY: f32 = 0.7;
/// The most tellers that an account can have, and still show someone up as a liar.
const DIRECT: usize = 3;
/// What being found out costs a liar in someone's opinion.
const DISGRACE: f32 = 0.6;

impl Mind {
    /// Takes in `account` at once, rather than at their next thought.
    pub fn learn(
        &mut self,
        at: &Situation<'_>,
        account: AccountId,
        source: Source,
        thought: &mut Thought,
    ) {
        self.thinker(at, thought).learn(account, source);
    }

    /// Makes up that `event` went as `parts` say, to tell in place of whatever they know of it.
    pub fn lie(&mut self, at: &Situation<'_>, event: EventId, parts: Parts, thought: &mut Thought) {
        self.thinker(at, thought).lie(event, parts);
    }

    /// Takes back what they have said of `event`. False if they know nothing of it.
    pub fn retract(&mut self, at: &Situation<'_>, event: EventId, thought: &mut Thought) -> bool {
        self.thinker(at, thought).retract(event)
    }
}

impl Witness<'_> {
    /// How striking the most striking part of `account` is.
    pub(crate) fn striking(self, account: &Account) -> f32 {
        account
            .parts
            .iter()
            .map(|part| self.at.catalog.concepts.presence(part.kind).striking)
            .fold(0.0, f32::max)
    }

    /// How much `account` is worth bringing up: how striking it is, how fresh, and how far it
    /// concerns the `listener` or people whom the teller cares about.
    pub(crate) fn newsworthiness(self, account: &Account, listener: Option<NpcId>) -> f32 {
        let striking = self.striking(account);
        // A hyperbola rather than a half-life: small talk is stale in days, and a disaster in months.
        let age = (self.at.now - account.dated).ratio(GameTime::days(1))
            / (0.5 + 16.0 * striking * striking * striking);
        let worth = striking / (1.0 + age * age);
        if worth * 2.0 < STALE {
            return worth;
        }
        let involved = account.parts.iter().flat_map(|part| [part.doer, part.victim]).flatten();
        let concern = |who: NpcId| {
            if [Some(self.me), listener].contains(&Some(who)) {
                1.0
            } else {
                opinion_of(self.memory, self.at, who).abs()
            }
        };
        worth * (1.0 + involved.map(concern).fold(0.0, f32::max))
    }

    /// Whether they would pass `held` on: it is no secret, and they believe it or mean to deceive.
    pub(crate) fn would_tell(self, held: &Held<'_>) -> bool {
        let is_believed = || {
            let verdict = self.verdict(held.id.event);
            verdict.accounts.iter().any(|(other, _)| other.id == held.id)
                && held.account.doer().is_none_or(|doer| verdict.doer == Some(doer))
        };
        !held.memory.secret && (held.is_own_lie() || held.account.retracts || is_believed())
    }

    /// Whoever is believed to have done a shameful `event`, if they also started a story that another
    /// did. It takes a fairly direct account, since long chains garble who did what.
    fn liar(self, event: EventId) -> Option<NpcId> {
        let verdict = self.verdict(event);
        let (lead, _) = verdict.accounts.first()?;
        let is_shameful = |part: &Part| self.at.catalog.concepts.presence(part.kind).opinion < 0.0;
        let is_proof =
            lead.account.tellers.len() <= DIRECT && lead.account.parts.iter().any(is_shameful);
        let blames_another = |held: &Held<'_>| {
            held.origin() == verdict.doer
                && held.account.doer().is_some_and(|doer| Some(doer) != verdict.doer)
        };
        verdict.doer.filter(|doer| {
            is_proof
                && *doer != self.me
                && verdict.accounts.iter().any(|(held, _)| blames_another(held))
        })
    }

    /// The same rumour by another route is no news, even if it has changed on the way.
    fn is_news(self, account: &Account) -> bool {
        let says_no_less = |held: &Held<'_>| {
            let has = |number| held.account.parts.iter().any(|part| part.number == number);
            held.account.tellers.first() == account.tellers.first()
                && held.account.retracts == account.retracts
                && held.account.dated >= account.dated
                && (account.doer().is_none() || held.account.doer().is_some())
                && account.parts.iter().all(|part| has(part.number))
        };
        let adds_a_name =
            self.held_of(account.event).all(|held| held.account.doer() != account.doer());
        !account.tellers.contains(&self.me)
            && !self.held_of(account.event).any(|held| says_no_less(&held))
            && (account.retracts || adds_a_name || self.held_of(account.event).count() < VERSIONS)
    }
}

impl Thinker<'_> {
    fn witness(&self) -> Witness<'_> {
        Witness { memory: self.memory, me: self.state.me.id, at: self.at }
    }

    pub(crate) fn learn(&mut self, id: AccountId, source: Source) {
        let is_hearsay = matches!(source, Source::Told(_));
        if let Some(account) = self
            .at
            .accounts
            .get(id)
            .filter(|account| !is_hearsay || self.witness().is_news(account))
        {
            let known_liar = self.witness().liar(id.event);
            self.remember(id, account, source);
            if source == Source::Seen
                && !account.retracts
                && account.doer() != Some(self.state.me.id)
            {
                self.react(&account.parts);
            }
            self.thought.notes.push(Note::Learnt { event: id.event, source });
            if let Some(liar) =
                self.witness().liar(id.event).filter(|liar| known_liar != Some(*liar))
            {
                let opinion = Opinion::Is(opinion_of(self.memory, self.at, liar) - DISGRACE);
                self.memory.impress(
                    self.at.now,
                    Link::new(Concept::PERSON, liar).opinion(opinion),
                    source,
                    Strength::FULL,
                    0.6,
                );
                self.thought.notes.push(Note::Exposed { liar, event: id.event });
            }
        }
        self.note_holding(id, true);
    }

    fn remember(&mut self, id: AccountId, account: &Account, source: Source) {
        let (witness, now) = (self.witness(), self.at.now);
        let me = Some(witness.me);
        let liking = |who: Option<NpcId>| {
            if who == me {
                1.0
            } else {
                who.map_or(0.0, |who| opinion_of(self.memory, self.at, who))
            }
        };
        let victim = account.parts.iter().find_map(|part| part.victim);
        let usual = account
            .parts
            .first()
            .map_or(0.0, |part| self.at.catalog.concepts.presence(part.kind).opinion);
        let opinion = usual * (1.0 + 0.5 * liking(victim)) + 0.25 * liking(account.doer());

        let force = if matches!(source, Source::Told(_)) { HEARSAY } else { 1.0 };
        let impact = witness.striking(account) * force + if victim == me { 0.1 } else { 0.0 };
        let is_guilty = usual < 0.0 && account.doer() == me && account.tellers.is_empty();
        let is_meant_for_telling =
            source == Source::Invented || account.retracts && account.tellers.is_empty();
        let secret = !is_meant_for_telling
            && (is_guilty || witness.held_of(id.event).any(|held| held.memory.secret));

        let strength =
            Strength::Fading(self.memory.params().scale + if force < 1.0 { 1.0 } else { 3.0 });
        self.memory.impress(
            now,
            Link::new(Concept::EVENT, id).opinion(Opinion::Is(opinion)),
            source,
            strength,
            impact,
        );
        self.memory.mark(now, Concept::EVENT.into(), id.into(), Mark::Secret(secret));
    }

    /// Tells `listener` the best news that they are not known to have, if there is any.
    pub(crate) fn gossip(&mut self, listener: NpcId) {
        let witness = Witness { memory: self.memory, me: self.state.me.id, at: self.at };
        let (mut best, mut bar) = (None, STALE);
        for held in witness.held() {
            let worth =
                witness.newsworthiness(held.account, Some(listener)) * (0.5 + self.rng.unit());
            if worth <= bar {
                continue;
            }
            // A story palls with telling, or one disaster would crowd out all else for weeks.
            let worth = worth
                / (1.0
                    + self.state.told.iter().filter(|(_, told)| told.event == held.id.event).count()
                        as f32
                        * PALLING);
            let is_no_news = || {
                held.account.tellers.contains(&listener)
                    || self.state.told.contains(&(listener, held.id))
            };
            // No one is told to their face what they are said to have done.
            if worth > bar
                && held.account.doer() != Some(listener)
                && !is_no_news()
                && witness.would_tell(&held)
            {
                (best, bar) = (Some(held), worth);
            }
        }
        let Some(held) = best else { return };
        let (id, me) = (held.id, witness.me);
        let parts =
            if held.is_own_lie() { held.account.parts.clone() } else { witness.recalled(&held) };
        self.thought.accounts.push((
            listener,
            Account { parts, ..held.account.clone() }.told_by(me),
            Source::Told(me),
        ));

        if self.state.told.len() >= TOLD {
            self.state.told.remove(0);
        }
        self.state.told.push((listener, id));
        self.memory.rehearse(self.at.now, Concept::EVENT.into(), id.into(), 0.5);
        self.note_holding(id, false);
    }

    /// Makes up that `who` did their latest secret deed. False if there is none without a story.
    pub(crate) fn blame(&mut self, who: NpcId) -> bool {
        let witness = self.witness();
        let is_own_secret = |held: &Held<'_>| {
            held.memory.secret && held.origin().is_none() && held.account.doer() == Some(witness.me)
        };
        let latest = witness.held().filter(is_own_secret).max_by_key(|held| held.account.dated);
        let has_no_story =
            |held: &Held<'_>| witness.held_of(held.id.event).all(|other| !other.is_own_lie());
        let Some(Held { account, .. }) = latest.filter(has_no_story) else { return false };
        if account.parts.iter().any(|part| part.victim == Some(who)) {
            return false;
        }
        let (event, mut parts) = (account.event, account.parts.clone());
        parts.iter_mut().for_each(|part| part.doer = part.doer.map(|_| who));
        self.lie(event, parts);
        true
    }

    /// Takes back their latest lie. False if they have none.
    pub(crate) fn confess(&mut self) -> bool {
        let latest =
            self.witness().held().filter(Held::is_own_lie).max_by_key(|held| held.account.dated);
        latest.map(|held| held.id.event).is_some_and(|event| self.retract(event))
    }

    fn lie(&mut self, event: EventId, parts: Parts) {
        self.hush(event, |held| {
            held.is_own_lie() || held.account.retracts && held.origin().is_none()
        });
        self.thought.accounts.push((
            self.state.me.id,
            Account::own(event, parts, self.at.now),
            Source::Invented,
        ));
    }

    fn retract(&mut self, event: EventId) -> bool {
        let said = self
            .witness()
            .held_of(event)
            .max_by_key(|held| (held.is_own_lie(), held.origin().is_none()));
        let Some(parts) = said.map(|held| held.account.parts.clone()) else { return false };
        self.hush(event, |held| held.is_own_lie());
        let retraction = Account { retracts: true, ..Account::own(event, parts, self.at.now) };
        self.thought.accounts.push((self.state.me.id, retraction, Source::Seen));
        true
    }

    /// Drops the accounts of `event` that are `dropped`, and keeps the rest secret.
    fn hush(&mut self, event: EventId, dropped: impl Fn(&Held<'_>) -> bool) {
        let accounts: Vec<(AccountId, bool)> =
            self.witness().held_of(event).map(|held| (held.id, dropped(&held))).collect();
        for (id, dropped) in accounts {
            if dropped {
                self.memory.refute(self.at.now, Concept::EVENT.into(), id.into());
                self.note_holding(id, false);
            } else {
                self.memory.mark(self.at.now, Concept::EVENT.into(), id.into(), Mark::Secret(true));
            }
        }
    }

    /// Tells the world when each account will now be forgotten, the memory's clock having changed.
    pub(crate) fn note_holdings(&mut self) {
        let held: Vec<AccountId> = self.witness().held().map(|held| held.id).collect();
        held.into_iter().for_each(|id| self.note_holding(id, false));
    }

    fn note_holding(&mut self, account: AccountId, read: bool) {
        let until = self.memory.expiry(self.at.now, Concept::EVENT.into(), account.into());
        self.thought.notes.push(Note::Holds { account, until, read });
    }
}
