//! Accounts of events: taking them in, passing them on, making them up and taking them back.

use std::cmp::Reverse;

use rand::RngExt;
use smallvec::SmallVec;
use townsfolk_core::{AccountId, Concept, EventId, GameTime, NpcId, Part, Parts, Subject};
use townsfolk_memory::{Account, BeliefFlag, Link, Opinion, Source, Strength};

use crate::Note;
use crate::testimony::{Held, Verdict, Witness};
use crate::think::Thinker;

/// The most accounts of one event that are worth keeping apart.
const VERSIONS: usize = 6;
/// How many tellings are kept in mind.
const TOLD: usize = 32;
/// How many accounts are looked up together.
const BATCH: usize = 32;
/// News worth less than this is not brought up.
const STALE: f32 = 0.05;
/// How much each recent telling of a story counts against another.
const PALLING: f32 = 0.5;
/// The share of an event's force that it has at second hand.
const HEARSAY: f32 = 0.7;
/// How far the strongest feeling takes the impact of a memory towards the most that it can be.
const POIGNANCY: f32 = 0.5;
/// The most tellers that an account can have, and still show someone up as a liar.
const DIRECT: usize = 3;

impl<'a> Witness<'a> {
    /// Each account that they hold, with its freshness.
    fn stories(self) -> impl Iterator<Item = (AccountId, &'a Account, f32)> {
        let mut ids =
            self.memory.leads(self.at.now, Concept::EVENT.into()).filter_map(Subject::account);
        // Accounts are seldom in cache. In a loop that does nothing else, the waits for them overlap.
        let batches = std::iter::from_fn(move || {
            let batch = SmallVec::<[_; BATCH]>::from_iter(ids.by_ref().take(BATCH));
            let found = batch.iter().filter_map(|id| Some((*id, self.at.accounts.get(*id)?)));
            let found = SmallVec::<[_; BATCH]>::from_iter(found);
            let fresh = found.iter().map(|&(id, account)| (id, account, self.freshness(account)));
            (!batch.is_empty()).then(|| SmallVec::<[_; BATCH]>::from_iter(fresh))
        });
        batches.flatten()
    }

    /// How striking the most striking part of `account` is.
    pub(crate) fn striking(self, account: &Account) -> f32 {
        account
            .parts
            .iter()
            .map(|part| self.at.catalog.concepts.presence(part.kind).striking)
            .fold(0.0, f32::max)
    }

    /// How much `account` is worth bringing up, by how striking it is and how fresh.
    fn freshness(self, account: &Account) -> f32 {
        let striking = self.striking(account);
        // A hyperbola rather than a half-life: small talk is stale in days, and a disaster in months.
        let age = (self.at.now - account.dated).ratio(GameTime::days(1))
            / (0.5 + 16.0 * striking * striking * striking);
        striking / (1.0 + age * age)
    }

    /// The freshness of `account`, and up to as much again for how far its `parts`, as they would be told,
    /// concern the `listener` or people whom the teller cares about.
    pub(crate) fn newsworthiness(
        self,
        account: &Account,
        parts: &[Part],
        listener: Option<NpcId>,
    ) -> f32 {
        let involved = parts.iter().flat_map(|part| [part.doer, part.victim]).flatten();
        let concern = |who: NpcId| {
            if [Some(self.me), listener].contains(&Some(who)) {
                1.0
            } else {
                self.regard(who).abs()
            }
        };
        self.freshness(account) * (1.0 + involved.map(concern).fold(0.0, f32::max))
    }

    /// Whether they would pass `held` on: it is no secret, and they believe it or mean to deceive.
    pub(crate) fn would_tell(self, held: &Held<'_>) -> bool {
        let is_believed = |part: &Part| {
            let verdict = self.verdict(held.id.event, part.number);
            verdict.accounts.iter().any(|(other, _)| other.id == held.id)
                && part.doer.is_none_or(|doer| verdict.doer == Some(doer))
        };
        !held.memory.secret
            && (held.is_own_lie()
                || held.account.retracts
                || self.recalled(held).iter().all(is_believed))
    }

    /// The parts of `held` as they would tell them. A lie is told as it was made up.
    pub(crate) fn parts_told(self, held: &Held<'_>) -> Parts {
        if held.is_own_lie() { held.account.parts.clone() } else { self.recalled(held) }
    }

    /// `held` as it comes out when they tell it.
    fn retold(self, held: &Held<'_>) -> Account {
        Account { parts: self.parts_told(held), ..held.account.clone() }.told_by(self.me)
    }

    /// Whoever is believed to have done a shameful one of `parts`, if they also started a story that
    /// another did. It takes a fairly direct account, since long chains garble who did what, and one
    /// whose doer they still remember.
    fn liar(self, event: EventId, parts: &[Part]) -> Option<NpcId> {
        parts.iter().filter(|part| self.is_shameful(part)).find_map(|part| {
            let Verdict { accounts, doer, .. } = self.first_verdict(event, part.number);
            let is_direct = accounts.first()?.0.account.tellers.len() <= DIRECT;
            let blames_another = |held: &Held<'_>| {
                held.origin() == doer
                    && held.account.doer(part.number).is_some_and(|named| Some(named) != doer)
            };
            doer.filter(|doer| {
                is_direct
                    && *doer != self.me
                    && accounts.iter().any(|(held, _)| blames_another(held))
                    && self.verdict(event, part.number).doer == Some(*doer)
            })
        })
    }

    fn is_shameful(self, part: &Part) -> bool {
        self.at.catalog.concepts.presence(part.kind).opinion < 0.0
    }

    /// The same rumour by another route is no news, even if it has changed on the way.
    fn is_news(self, account: &Account) -> bool {
        let held = || self.held_of(account.event).map(|held| held.account);
        let says_no_less = |other: &Account| {
            let covers = |part: &Part| {
                other
                    .part(part.number)
                    .is_some_and(|known| known.doer.is_some() || part.doer.is_none())
            };
            other.tellers.first() == account.tellers.first()
                && other.retracts == account.retracts
                && other.dated >= account.dated
                && account.parts.iter().all(covers)
        };
        let is_novel = |part: &Part| {
            held().all(|other| other.part(part.number).is_none_or(|known| known.doer != part.doer))
        };
        !account.tellers.contains(&self.me)
            && !held().any(says_no_less)
            && (account.retracts || account.parts.iter().any(is_novel) || held().count() < VERSIONS)
    }
}

impl Thinker<'_> {
    pub(crate) fn witness(&self) -> Witness<'_> {
        Witness { circle: self.circle, memory: self.memory, me: self.state.me.id, at: self.at }
    }

    /// Takes in the account `id`, which has come from `source`.
    pub fn learn(&mut self, id: AccountId, source: Source) {
        let is_hearsay = matches!(source, Source::Told(_));
        let seen =
            self.at.accounts.get(id).filter(|account| source == Source::Seen && !account.retracts);
        for part in seen.into_iter().flat_map(|account| &account.parts) {
            self.wake_for(part);
            self.suffer(part);
        }
        let is_animal = self.archetype().is_some_and(|archetype| archetype.animal);
        if let Some(account) = self
            .at
            .accounts
            .get(id)
            .filter(|account| !is_animal && (!is_hearsay || self.witness().is_news(account)))
        {
            let known_liar = self.witness().liar(id.event, &account.parts);
            let before = self.witness().reckon(id.event, &account.parts);
            self.remember(id, account, source, 0.0);
            let after = self.witness().reckon(id.event, &account.parts);
            let liar = self.witness().liar(id.event, &account.parts);
            let felt = self.appraise(id.event, &before.readings, &after.readings);
            if felt > 0.0 {
                self.remember(id, account, source, felt);
            }
            self.judge(before, after);
            if source == Source::Seen && !account.retracts && !account.accuses(self.state.me.id) {
                self.react(&account.parts);
            }
            self.thought.notes.push(Note::Learnt { event: id.event, source });
            if let Some(liar) = liar.filter(|liar| known_liar != Some(*liar)) {
                self.circle.distrust(self.at.moment(), liar);
                self.take_steps(&self.at.rules.manners.lie, liar);
                self.thought.notes.push(Note::Exposed { liar, event: id.event });
            }
        }
        self.note_holding(id, true);
    }

    /// What was `felt` about it makes it last the longer.
    fn remember(&mut self, id: AccountId, account: &Account, source: Source, felt: f32) {
        let (witness, now) = (self.witness(), self.at.now);
        let me = Some(witness.me);
        let liking = |who: Option<NpcId>| who.map_or(0.0, |who| witness.sympathy(who));
        let victim = account.parts.iter().find_map(|part| part.victim);
        let usual = account
            .parts
            .first()
            .map_or(0.0, |part| self.at.catalog.concepts.presence(part.kind).opinion);
        let opinion = usual * (1.0 + 0.5 * liking(victim))
            + 0.25 * liking(account.parts.iter().find_map(|part| part.doer));

        let force = if matches!(source, Source::Told(_)) { HEARSAY } else { 1.0 };
        let impact = witness.striking(account) * force + if victim == me { 0.1 } else { 0.0 };
        let impact = impact + (1.0 - impact) * POIGNANCY * felt;
        let is_guilty = account.tellers.is_empty()
            && account.parts.iter().any(|part| part.doer == me && witness.is_shameful(part));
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
        self.memory.mark(now, Concept::EVENT.into(), id.into(), BeliefFlag::Secret(secret));
    }

    /// Tells `listener` the best news that they are not known to have, if there is any.
    pub fn gossip(&mut self, listener: NpcId) {
        let witness =
            Witness { circle: self.circle, memory: self.memory, me: self.state.me.id, at: self.at };
        let told = SmallVec::<[_; TOLD]>::from_iter(self.state.told.iter().map(|(_, id)| id.event));
        // Most of what is held is stale, and what is not is weighed in full only while it could still be the best.
        let mut stories = SmallVec::<[(f32, f32, AccountId, &Account); 64]>::new();
        for (id, account, freshness) in witness.stories() {
            let whim = 0.5 + self.rng.random::<f32>();
            let most = 2.0 * freshness * whim;
            if most > STALE && !account.tellers.contains(&listener) {
                // A story palls with telling, or one disaster would crowd out all else for weeks.
                let tellings: u32 = told.iter().map(|told| u32::from(*told == id.event)).sum();
                let palling = 1.0 + tellings as f32 * PALLING;
                if most / palling > STALE {
                    stories.push((most / palling, whim / palling, id, account));
                }
            }
        }
        stories.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.2.cmp(&b.2)));

        let (mut best, mut bar) = (None, STALE);
        for (most, share, id, account) in stories {
            if most <= bar {
                break;
            } else if self.state.told.contains(&(listener, id)) {
                continue;
            }
            let Some(held) = witness.holding(id) else { continue };
            let parts = witness.parts_told(&held);
            let worth = witness.newsworthiness(account, &parts, Some(listener)) * share;
            // No one is told to their face what they are said to have done.
            let is_about_them = parts.iter().any(|part| part.doer == Some(listener));
            if worth > bar && !is_about_them && witness.would_tell(&held) {
                (best, bar) = (Some(held), worth);
            }
        }
        if let Some((id, account)) = best.map(|held| (held.id, witness.retold(&held))) {
            self.pass_on(listener, id, account);
        }
    }

    /// Tells `listener` what they would of `event`, stale or not. False if that is nothing.
    pub fn tell_of(&mut self, listener: NpcId, event: EventId) -> bool {
        let witness = self.witness();
        let open = witness.held_of(event).filter(|held| witness.would_tell(held));
        let best = open.max_by_key(|held| {
            (held.is_own_lie(), held.account.retracts, Reverse(held.account.tellers.len()))
        });
        let told = best.map(|held| (held.id, witness.retold(&held)));
        told.map(|(id, account)| self.pass_on(listener, id, account)).is_some()
    }

    fn pass_on(&mut self, listener: NpcId, id: AccountId, account: Account) {
        self.thought.accounts.push((listener, account, Source::Told(self.state.me.id)));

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
            held.memory.secret && held.origin().is_none() && held.account.accuses(witness.me)
        };
        let latest = witness.held().filter(is_own_secret).max_by_key(|held| held.account.dated);
        let has_no_story =
            |held: &Held<'_>| witness.held_of(held.id.event).all(|other| !other.is_own_lie());
        let Some(Held { account, .. }) = latest.filter(has_no_story) else { return false };
        let (event, is_victim) =
            (account.event, account.parts.iter().any(|part| part.victim == Some(who)));
        !is_victim && self.frame(event, who)
    }

    /// Starts telling what they believe of `event`, but with `scapegoat` as the doer of their own
    /// parts in it, or else of its first. False if they believe nothing of it.
    pub fn frame(&mut self, event: EventId, scapegoat: NpcId) -> bool {
        let mut parts: Parts = self.witness().findings(event).map(|(part, ..)| part).collect();
        let me = Some(self.state.me.id);
        let is_guilty = parts.iter().any(|part| part.doer == me);
        for (position, part) in parts.iter_mut().enumerate() {
            if part.doer == me || position == 0 && !is_guilty {
                part.doer = Some(scapegoat);
            }
        }
        let has_a_story = !parts.is_empty();
        if has_a_story {
            self.lie(event, parts);
        }
        has_a_story
    }

    /// Takes back their latest lie. False if they have none.
    pub(crate) fn confess(&mut self) -> bool {
        let latest =
            self.witness().held().filter(Held::is_own_lie).max_by_key(|held| held.account.dated);
        latest.map(|held| held.id.event).is_some_and(|event| self.retract(event))
    }

    /// Makes up that `event` went as `parts` say, to tell in place of whatever they know of it.
    pub fn lie(&mut self, event: EventId, parts: Parts) {
        self.hush(event, |held| {
            held.is_own_lie() || held.account.retracts && held.origin().is_none()
        });
        self.thought.accounts.push((
            self.state.me.id,
            Account { invented: true, ..Account::own(event, parts, self.at.now) },
            Source::Invented,
        ));
    }

    /// Takes back what they have said of `event`. False if they can have said nothing of it.
    pub fn retract(&mut self, event: EventId) -> bool {
        let said = self
            .witness()
            .held_of(event)
            .filter(|held| !held.memory.secret)
            .max_by_key(|held| (held.is_own_lie(), held.origin().is_none()));
        let Some(parts) = said.map(|held| self.witness().parts_told(&held)) else { return false };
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
                self.memory.mark(
                    self.at.now,
                    Concept::EVENT.into(),
                    id.into(),
                    BeliefFlag::Secret(true),
                );
            }
        }
    }

    /// Tells the world when each account will now be forgotten, the memory's clock having changed.
    pub(crate) fn note_holdings(&mut self) {
        let held = self.memory.expiries(self.at.now, Concept::EVENT.into());
        self.thought.notes.extend(held.filter_map(|(held, until)| {
            Some(Note::Holds { account: held.account()?, until, read: false })
        }));
    }

    fn note_holding(&mut self, account: AccountId, read: bool) {
        let until = self.memory.expiry(self.at.now, Concept::EVENT.into(), account.into());
        self.thought.notes.push(Note::Holds { account, until, read });
    }
}
