//! What really happened, the accounts of it, and who holds which account until when.
//!
//! Forgetting happens at no particular moment, so no mind reports it. Each says instead when it
//! will forget, and a timer then frees what no one else holds.

mod archive;
mod def;
mod onlookers;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use townsfolk_core::{AccountId, EventId, GameTime, NpcId, SettlementId};
use townsfolk_memory::{Account, Accounts};
use townsfolk_mind::Mind;
pub(crate) use townsfolk_stage::TruePart;

use self::archive::EventArchive;
pub(crate) use self::archive::{Stories, held_by};
pub use self::def::{EventDef, Glimpse};
pub(crate) use self::onlookers::{MOST_BYSTANDERS, onlookers};
use crate::Stale;

/// Every event that anyone remembers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct EventLog {
    /// The events that are not archived.
    open: BTreeMap<EventId, Record>,
    holds: BTreeMap<(AccountId, NpcId), Hold>,
    /// When to look at a hold, or at an event that has had none yet.
    timers: BTreeSet<(GameTime, AccountId, Option<NpcId>)>,
    recorded: u32,
    /// The versions of the events that are not archived.
    accounts: Arc<Accounts>,
    archive: EventArchive,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Record {
    /// Empty for an event that never happened.
    truth: Vec<TruePart>,
    /// The settlement that it will be archived with, from when it is first held.
    filed: Option<SettlementId>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Hold {
    until: GameTime,
    /// When its timer is set for, which is no later.
    look_at: GameTime,
    /// How many copies are in the holder's inbox.
    unread: u16,
}

type Holding = (AccountId, NpcId, Hold);

impl Hold {
    /// When it is over, if its holder does not wake.
    fn end(self) -> GameTime {
        if self.unread > 0 { GameTime::millis(u64::MAX) } else { self.until }
    }

    /// Looks somewhat early, since drink brings all of a mind's holds a little nearer, and should move no timer.
    fn plan_look(&mut self, now: GameTime) -> GameTime {
        let left = self.until - now;
        self.look_at = if left > GameTime::days(1) { now + left.scaled(0.75) } else { self.until };
        self.look_at
    }
}

impl EventLog {
    /// The id that the next event will have.
    pub(crate) fn next_id(&self) -> EventId {
        EventId(self.recorded)
    }

    /// Records an event. Unless someone comes to hold an account of it, the next step frees it.
    pub(crate) fn record(&mut self, truth: Vec<TruePart>, now: GameTime) -> Option<EventId> {
        let event = self.next_id();
        self.recorded = self.recorded.checked_add(1)?;
        self.open.insert(event, Record { truth, filed: None });
        self.timers.insert((now, AccountId { event, number: 0 }, None));
        Some(event)
    }

    pub(crate) fn accounts(&self) -> &Arc<Accounts> {
        &self.accounts
    }

    pub(crate) fn who_knows(&self, event: EventId, now: GameTime) -> Result<Vec<NpcId>, Stale> {
        if event.0 >= self.recorded {
            return Err(Stale::Event(event));
        }
        let archived = self.archive.story(event)?.into_iter().flat_map(|story| &story.holds);
        let holds = self.holds_of(event).chain(archived.copied());
        let holders = holds.filter(|(.., hold)| hold.until > now).map(|(_, npc, _)| npc);
        Ok(BTreeSet::from_iter(holders).into_iter().collect())
    }

    /// Oldest first.
    pub(crate) fn ids(&self) -> impl Iterator<Item = EventId> {
        let mut open = self.open.keys().copied().peekable();
        let mut archived = self.archive.events().peekable();
        std::iter::from_fn(move || {
            let next = archived.peek();
            open.next_if(|event| next.is_none_or(|next| event < next)).or_else(|| archived.next())
        })
    }

    /// What really happened.
    pub(crate) fn truth(&self, event: EventId) -> Result<&[TruePart], Stale> {
        match self.open.get(&event) {
            Some(record) => Ok(&record.truth),
            None => Ok(&self.archive.story(event)?.ok_or(Stale::Event(event))?.truth),
        }
    }

    /// Stores `account` for `npc`, who is in `settlement` and has yet to take it in.
    pub(crate) fn give(
        &mut self,
        npc: NpcId,
        settlement: SettlementId,
        account: Account,
    ) -> Option<AccountId> {
        if self.open.get(&account.event)?.filed.is_none() {
            self.refile(account.event, settlement);
        }
        let account = Arc::make_mut(&mut self.accounts).intern(account)?;
        let hold = self.holds.entry((account, npc)).or_default();
        hold.unread = hold.unread.saturating_add(1);
        Some(account)
    }

    /// The owner of `mind` is leaving the world.
    pub(crate) fn remove_npc(&mut self, mind: &Mind, now: GameTime) {
        let held = mind.accounts(now).map(|(account, _)| (account, false));
        for (account, read) in held.chain(mind.unread_accounts().map(|account| (account, true))) {
            self.set_expiry(mind.identity().id, account, now, read, now);
        }
    }

    /// `npc` holds `account` until then. `read` is whether a copy has just left their inbox.
    pub(crate) fn set_expiry(
        &mut self,
        npc: NpcId,
        account: AccountId,
        until: GameTime,
        read: bool,
        now: GameTime,
    ) {
        if let Some(hold) = self.holds.get_mut(&(account, npc)) {
            (hold.until, hold.unread) = (until, hold.unread.saturating_sub(read.into()));
            if read || until < hold.look_at {
                self.timers.remove(&(hold.look_at, account, Some(npc)));
                self.timers.insert((hold.plan_look(now), account, Some(npc)));
            }
        }
    }

    /// A copy of `account` has left `npc`'s inbox without being taken in.
    pub(crate) fn release_unread(&mut self, npc: NpcId, account: AccountId, now: GameTime) {
        if let Some(hold) = self.holds.get(&(account, npc)) {
            self.set_expiry(npc, account, hold.until, true, now);
        }
    }

    /// Frees what has been forgotten, at a unit a hold, and returns the units spent.
    pub(crate) fn sweep(&mut self, now: GameTime, units: u64) -> u64 {
        let mut spent = 0;
        while let Some(&(_, account, holder)) =
            self.timers.first().filter(|(due, ..)| *due <= now && spent < units)
        {
            self.timers.pop_first();
            spent += 1;
            if let Some(Entry::Occupied(mut hold)) =
                holder.map(|npc| self.holds.entry((account, npc)))
            {
                if hold.get().until > now {
                    self.timers.insert((hold.get_mut().plan_look(now), account, holder));
                    continue;
                }
                // A hold with a copy still unread gets a new timer when that is read.
                if hold.get().unread == 0 {
                    hold.remove();
                }
            }
            if self.holds_in(account, account).next().is_none() {
                Arc::make_mut(&mut self.accounts).remove(account);
            }
            if self.holds_of(account.event).next().is_none()
                && let Some(Record { filed: Some(settlement), .. }) =
                    self.open.remove(&account.event)
            {
                self.archive.unfile(account.event, settlement);
            }
        }
        spent + self.archive.sweep(now, units - spent)
    }

    /// Has `event`, which is open, archived with `settlement` when the time comes.
    fn refile(&mut self, event: EventId, settlement: SettlementId) {
        if let Some(record) = self.open.get_mut(&event) {
            record.filed.replace(settlement).inspect(|old| self.archive.unfile(event, *old));
            self.archive.file(event, settlement);
        }
    }

    /// Takes out `event`, with its true record and its holds.
    fn withdraw(&mut self, event: EventId) -> Option<(Vec<TruePart>, Vec<Holding>)> {
        let holds = Vec::from_iter(self.holds_of(event));
        for (account, npc, hold) in &holds {
            self.holds.remove(&(*account, *npc));
            self.timers.remove(&(hold.look_at, *account, Some(*npc)));
        }
        Some((self.open.remove(&event)?.truth, holds))
    }

    /// Puts back what was withdrawn.
    fn restore(
        &mut self,
        event: EventId,
        truth: Vec<TruePart>,
        holds: Vec<Holding>,
        now: GameTime,
    ) {
        self.open.insert(event, Record { truth, filed: None });
        for (account, npc, mut hold) in holds {
            self.timers.insert((hold.plan_look(now), account, Some(npc)));
            self.holds.insert((account, npc), hold);
        }
    }

    fn holds_of(&self, event: EventId) -> impl Iterator<Item = Holding> {
        self.holds_in(AccountId { event, number: 0 }, AccountId { event, number: u16::MAX })
    }

    fn holds_in(&self, first: AccountId, last: AccountId) -> impl Iterator<Item = Holding> {
        let from = self.holds.range((first, NpcId::first_in(0))..);
        from.take_while(move |((account, _), _)| *account <= last)
            .map(|((account, npc), hold)| (*account, *npc, *hold))
    }
}
