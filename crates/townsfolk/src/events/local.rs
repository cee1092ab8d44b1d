//! The events that are known in one settlement, and who there holds which account of them.

use crate::chronicle::Chronicle;
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use townsfolk_core::{AccountId, EventId, GameTime, NpcId};
use townsfolk_memory::{Account, Accounts};

use super::{NO_ACCOUNTS, Truth};

/// One settlement's share of the event log. The settlement's job owns it while that runs.
///
/// An event is here for just as long as someone here has an account of it stored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "LocalEventsRecord")]
pub(crate) struct LocalEvents {
    truths: BTreeMap<EventId, Truth>,
    holders: BTreeMap<NpcId, AccountHolder>,
    pub(super) chronicle: Chronicle,
    // The rest follows from the above.
    /// Who has an account of each event stored, in order of id.
    #[serde(skip)]
    holders_of: BTreeMap<EventId, Vec<NpcId>>,
    /// Each holder's `check_at`.
    #[serde(skip)]
    checks: BTreeSet<(GameTime, NpcId)>,
    /// The events that have come or gone since the log's directory was last brought into step.
    #[serde(skip)]
    changed: Vec<EventId>,
    /// An empty table, which takes the place of each that is lent.
    #[serde(skip)]
    stand_in: Arc<Accounts>,
}

#[derive(Deserialize)]
struct LocalEventsRecord {
    truths: BTreeMap<EventId, Truth>,
    holders: BTreeMap<NpcId, AccountHolder>,
    chronicle: Chronicle,
}

/// One character's accounts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct AccountHolder {
    accounts: Arc<Accounts>,
    /// When to look for accounts that they have forgotten. None is forgotten earlier.
    check_at: Option<GameTime>,
}

/// One character's accounts while they take a turn, which can be on any thread.
#[derive(Default)]
pub(crate) struct LentAccounts {
    /// `None` if they hold none.
    lent: Option<(NpcId, Arc<Accounts>)>,
    /// The earliest time at which an account that has been changed can be freed.
    expiry: Option<GameTime>,
}

impl LentAccounts {
    pub(crate) fn get(&self) -> &Accounts {
        self.lent.as_ref().map_or(&NO_ACCOUNTS, |(_, accounts)| accounts)
    }

    /// They will have forgotten `account` at `until`. If it has just been `read`, a copy has left their inbox.
    pub(crate) fn note_hold(&mut self, account: AccountId, until: GameTime, read: bool) {
        self.change(|accounts| {
            let expiry = accounts.set_expiry(account, until);
            if read { accounts.mark_read(account) } else { expiry }
        });
    }

    /// A copy of `account` has left their inbox without being taken in.
    pub(crate) fn release_unread(&mut self, account: AccountId) {
        self.change(|accounts| accounts.mark_read(account));
    }

    /// `change` says if it makes one of the accounts forgotten at some time.
    fn change(&mut self, change: impl FnOnce(&mut Accounts) -> Option<GameTime>) {
        let expiry = self.lent.as_mut().and_then(|(_, accounts)| change(Arc::make_mut(accounts)));
        self.expiry = self.expiry.into_iter().chain(expiry).min();
    }
}

/// All that a traveller takes from one settlement's events to another's.
pub(super) struct TravellersAccounts(AccountHolder, Vec<(EventId, Truth)>);

impl LocalEvents {
    pub(crate) fn chronicle(&self) -> &Chronicle {
        &self.chronicle
    }

    /// The accounts that `npc` holds, if they hold any.
    pub(crate) fn accounts(&self, npc: NpcId) -> Option<&Arc<Accounts>> {
        self.holders.get(&npc).map(|holder| &holder.accounts)
    }

    /// What really happened, if `event` is known here.
    pub(crate) fn truth(&self, event: EventId) -> Option<&Truth> {
        self.truths.get(&event)
    }

    /// Stores `account` for `npc`, who has yet to read it. `truth` is what really happened.
    pub(crate) fn give(
        &mut self,
        npc: NpcId,
        account: Account,
        truth: &Truth,
        now: GameTime,
    ) -> AccountId {
        self.note_holder(account.event, npc, truth);
        Arc::make_mut(&mut self.holders.entry(npc).or_default().accounts).receive(account, now)
    }

    /// Hands out `npc`'s accounts. They must be taken back before anything else is done here.
    pub(crate) fn lend(&mut self, npc: NpcId) -> LentAccounts {
        let lent = self
            .holders
            .get_mut(&npc)
            .map(|it| (npc, std::mem::replace(&mut it.accounts, Arc::clone(&self.stand_in))));
        LentAccounts { lent, expiry: None }
    }

    pub(crate) fn take_back(&mut self, LentAccounts { lent, expiry }: LentAccounts) {
        let Some((npc, accounts)) = lent else { return };
        let holder = self.holders.entry(npc).or_default();
        holder.accounts = accounts;
        if let Some(expiry) = expiry.filter(|it| holder.check_at.is_none_or(|time| *it < time)) {
            holder.check_at.replace(expiry).map(|time| self.checks.remove(&(time, npc)));
            self.checks.insert((expiry, npc));
        }
    }

    /// Makes a `change` to `npc`'s accounts.
    pub(crate) fn change(&mut self, npc: NpcId, change: impl FnOnce(&mut LentAccounts)) {
        let mut accounts = self.lend(npc);
        change(&mut accounts);
        self.take_back(accounts);
    }

    /// Has `npc` forget everything as of `now`.
    pub(super) fn expire_all(&mut self, npc: NpcId, now: GameTime) {
        self.change(npc, |lent| {
            lent.change(|accounts| {
                accounts.expire_all(now);
                Some(now)
            })
        });
    }

    /// Those here who remember `event` at `now`.
    pub(super) fn who_knows(&self, event: EventId, now: GameTime) -> impl Iterator<Item = NpcId> {
        let remembers =
            move |npc: &NpcId| self.accounts(*npc).is_some_and(|it| it.remembers(event, now));
        self.holders_of.get(&event).into_iter().flatten().copied().filter(remembers)
    }

    /// Each event, with those who have an account of it stored.
    pub(crate) fn events(&self) -> impl Iterator<Item = (EventId, &[NpcId])> {
        self.holders_of.iter().map(|(event, holders)| (*event, holders.as_slice()))
    }

    /// Every account, once for each who holds it, with when it can be freed.
    pub(super) fn all_accounts(&self) -> impl Iterator<Item = (&Account, Option<GameTime>)> {
        self.holders.values().flat_map(|holder| holder.accounts.iter())
    }

    /// When anyone here may next have forgotten something.
    pub(super) fn next_check(&self) -> Option<GameTime> {
        self.checks.first().map(|(time, _)| *time)
    }

    /// Frees up to `most` of the accounts that are forgotten by `now`, and says how many. A check that finds none counts as one.
    pub(crate) fn free_forgotten(&mut self, now: GameTime, most: usize) -> usize {
        let mut spent = 0;
        while spent < most && self.next_check().is_some_and(|time| time <= now) {
            spent += self.check_next(now, most - spent).max(1);
        }
        spent
    }

    /// Does the next check: frees up to `most` of one holder's accounts that are forgotten by `now`, and says how many.
    fn check_next(&mut self, now: GameTime, most: usize) -> usize {
        let Some((_, npc)) = self.checks.pop_first() else { return 0 };
        let Some(holder) = self.holders.get_mut(&npc) else { return 0 };
        let accounts = Arc::make_mut(&mut holder.accounts);
        let mut freed = SmallVec::<[EventId; 4]>::from_iter(accounts.free_expired(now, most));
        let count = freed.len();
        freed.retain(|event| !accounts.has_event(*event));
        holder.check_at = accounts.next_expiry();
        self.checks.extend(holder.check_at.map(|time| (time, npc)));
        if accounts.is_empty() {
            self.holders.remove(&npc);
        }
        freed.into_iter().for_each(|event| self.drop_holder(event, npc));
        count
    }

    /// Frees every account of each event that `keep` refuses.
    pub(super) fn retain_events(&mut self, keep: impl Fn(EventId) -> bool) {
        if self.truths.keys().any(|event| !keep(*event)) {
            let LocalEvents { mut truths, mut holders, chronicle, .. } = std::mem::take(self);
            truths.retain(|event, _| keep(*event));
            holders
                .values_mut()
                .for_each(|it| Arc::make_mut(&mut it.accounts).retain_events(&keep));
            *self = LocalEventsRecord { truths, holders, chronicle }.into();
        }
    }

    /// Takes out the accounts of `npc`, who is leaving for another settlement.
    pub(super) fn depart(&mut self, npc: NpcId) -> Option<TravellersAccounts> {
        let holder = self.holders.remove(&npc)?;
        holder.check_at.map(|time| self.checks.remove(&(time, npc)));
        let mut truths = Vec::new();
        for event in BTreeSet::from_iter(holder.accounts.iter().map(|(account, _)| account.event)) {
            truths.extend(self.truth(event).map(|truth| (event, Arc::clone(truth))));
            self.drop_holder(event, npc);
        }
        Some(TravellersAccounts(holder, truths))
    }

    /// Takes in the accounts of `npc`, who has come from another settlement.
    pub(super) fn arrive(
        &mut self,
        npc: NpcId,
        TravellersAccounts(holder, truths): TravellersAccounts,
    ) {
        truths.iter().for_each(|(event, truth)| self.note_holder(*event, npc, truth));
        self.insert_holder(npc, holder);
    }

    /// Whether [`take_changes`](Self::take_changes) has anything to give.
    pub(super) fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Each event that has come or gone since this was last called, and whether it is here now.
    pub(super) fn take_changes(&mut self) -> impl Iterator<Item = (EventId, bool)> {
        self.changed.drain(..).map(|event| (event, self.truths.contains_key(&event)))
    }

    fn insert_holder(&mut self, npc: NpcId, holder: AccountHolder) {
        if !holder.accounts.is_empty() {
            self.checks.extend(holder.check_at.map(|time| (time, npc)));
            self.holders.insert(npc, holder);
        }
    }

    fn note_holder(&mut self, event: EventId, npc: NpcId, truth: &Truth) {
        let holders = self.holders_of.entry(event).or_default();
        if holders.is_empty() {
            self.truths.insert(event, Arc::clone(truth));
            self.changed.push(event);
        }
        if let Err(position) = holders.binary_search(&npc) {
            holders.insert(position, npc);
        }
    }

    fn drop_holder(&mut self, event: EventId, npc: NpcId) {
        let Some(holders) = self.holders_of.get_mut(&event) else { return };
        if let Ok(position) = holders.binary_search(&npc) {
            holders.remove(position);
        }
        if holders.is_empty() {
            self.holders_of.remove(&event);
            self.truths.remove(&event);
            self.changed.push(event);
        }
    }
}

impl From<LocalEventsRecord> for LocalEvents {
    fn from(LocalEventsRecord { truths, holders, chronicle }: LocalEventsRecord) -> Self {
        let mut local = Self { truths, chronicle, ..Self::default() };
        for (npc, holder) in holders {
            for (account, _) in holder.accounts.iter() {
                let holders = local.holders_of.entry(account.event).or_default();
                holders.extend((holders.last() != Some(&npc)).then_some(npc));
            }
            local.insert_holder(npc, holder);
        }
        local
    }
}
