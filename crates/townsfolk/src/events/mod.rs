//! What really happened, the accounts of it, and who holds which account until when.
//!
//! Each settlement has the events that are known there, and the accounts of those who are there. A traveller
//! takes their accounts along, with a copy of each event's true record. This set reads no other, and no mind.
//!
//! Forgetting happens at no particular moment, so no mind reports it. Each says instead when it *will*
//! forget an account. A timer then frees the account, and an event goes with its last account.

mod archive;
mod def;
mod directory;
mod local;
mod onlookers;

use std::collections::BTreeSet;
use std::sync::Arc;

use townsfolk_core::{AccountId, EventId, GameTime, NpcId, Paged, PagingError, SettlementId};
use townsfolk_memory::{Account, Accounts};
pub(crate) use townsfolk_stage::TruePart;

pub use self::def::{EventDef, Glimpse};
pub(crate) use self::directory::EventDirectory;
pub(crate) use self::local::{LentAccounts, LocalEvents};
pub(crate) use self::onlookers::{MOST_BYSTANDERS, onlookers};
use crate::Stale;
use crate::table::Table;

/// What really happened, part by part. It is empty for an event that was invented.
pub(crate) type Truth = Arc<[TruePart]>;

/// The accounts of someone who holds none.
static NO_ACCOUNTS: Accounts = Accounts::new();

/// Every event that anyone remembers.
#[derive(Clone, Debug, Default)]
pub(crate) struct EventLog {
    directory: EventDirectory,
    /// By settlement.
    local: Table<LocalSlot>,
    /// Each slot's `check_at`.
    checks: BTreeSet<(GameTime, SettlementId)>,
}

#[derive(Clone, Debug, Default)]
struct LocalSlot {
    events: Paged<LocalEvents>,
    /// Whether no one in the settlement is awake. Only then can its events be out of RAM.
    is_archived: bool,
    /// When anyone there may next have forgotten something, unless it is archived.
    check_at: Option<GameTime>,
}

impl EventLog {
    /// The id that the next event will have.
    pub(crate) fn next_id(&self) -> EventId {
        self.directory.next_id()
    }

    /// An id for an event that a job will record, unless all have been used.
    pub(crate) fn new_id(&mut self) -> Option<EventId> {
        self.directory.new_id()
    }

    /// Records an event for the game. Unless someone comes to hold an account of it, the next step with units to spare frees it.
    pub(crate) fn record(&mut self, truth: Truth) -> Option<EventId> {
        self.new_id().inspect(|event| self.directory.keep_fresh(*event, truth))
    }

    /// Every event, oldest first.
    pub(crate) fn ids(&self) -> impl Iterator<Item = EventId> {
        self.directory.ids()
    }

    /// Whether anyone remembers `event`, or it is too new to tell.
    pub(crate) fn contains(&self, event: EventId) -> bool {
        self.directory.fresh(event).is_some() || self.directory.settlements(event).next().is_some()
    }

    /// What really happened. An archive is read only if the event is known nowhere else.
    pub(crate) fn truth(&self, event: EventId) -> Result<&Truth, Stale> {
        if let Some(truth) = self.directory.fresh(event) {
            return Ok(truth);
        }
        // A backstory's events are known in every settlement, so this stops at the first that will do.
        let settlements = || self.directory.settlements(event);
        let nearest =
            settlements().find(|(_, is_archived)| !is_archived).or_else(|| settlements().next());
        let local = self.local(nearest.ok_or(Stale::Event(event))?.0)?;
        Ok(local.and_then(|local| local.truth(event)).ok_or(PagingError::FileDamaged)?)
    }

    /// Who remembers `event` at `now`, in order of id.
    pub(crate) fn who_knows(&self, event: EventId, now: GameTime) -> Result<Vec<NpcId>, Stale> {
        if event >= self.next_id() {
            return Err(Stale::Event(event));
        }
        let mut knowers = Vec::new();
        for (settlement, _) in self.directory.settlements(event) {
            knowers.extend(
                self.local(settlement)?.into_iter().flat_map(|it| it.who_knows(event, now)),
            );
        }
        knowers.sort_unstable();
        Ok(knowers)
    }

    /// The accounts of `npc`, who is in `settlement`.
    pub(crate) fn accounts(
        &self,
        npc: NpcId,
        settlement: SettlementId,
    ) -> Result<&Accounts, PagingError> {
        Ok(self.local(settlement)?.and_then(|it| it.accounts(npc)).map_or(&NO_ACCOUNTS, |it| it))
    }

    /// Stores `account` for `npc`, who is awake in `settlement` and has yet to read it.
    pub(crate) fn give(
        &mut self,
        npc: NpcId,
        settlement: SettlementId,
        account: Account,
        now: GameTime,
    ) -> Result<AccountId, Stale> {
        let truth = Arc::clone(self.truth(account.event)?);
        Ok(self.change(settlement, |local| local.give(npc, account, &truth, now))?)
    }

    /// Has `npc`, who is in `settlement`, forget everything. What only they knew is freed as any forgotten account is.
    pub(crate) fn remove_npc(
        &mut self,
        npc: NpcId,
        settlement: SettlementId,
        now: GameTime,
    ) -> Result<(), PagingError> {
        self.change(settlement, |local| local.expire_all(npc, now))
    }

    /// Moves the accounts of a traveller `from` one settlement `to` another.
    pub(crate) fn move_npc(
        &mut self,
        npc: NpcId,
        from: SettlementId,
        to: SettlementId,
    ) -> Result<(), PagingError> {
        self.open(to)?;
        match self.change(from, |local| local.depart(npc))? {
            Some(accounts) => self.change(to, |local| local.arrive(npc, accounts)),
            None => Ok(()),
        }
    }

    /// Makes a `change` to the accounts of `npc`, who is in `settlement`.
    pub(crate) fn change_accounts(
        &mut self,
        npc: NpcId,
        settlement: SettlementId,
        change: impl FnOnce(&mut LentAccounts),
    ) -> Result<(), PagingError> {
        self.change(settlement, |local| local.change(npc, change))
    }

    /// Changes the events of a `settlement`, which takes them out of the archive if they were in it.
    pub(crate) fn change<T>(
        &mut self,
        settlement: SettlementId,
        change: impl FnOnce(&mut LocalEvents) -> T,
    ) -> Result<T, PagingError> {
        self.open(settlement)?;
        let result = change(self.local.slot(settlement.index()).events.get_mut()?);
        self.reindex(settlement);
        Ok(result)
    }

    /// Hands the events of a `settlement` in which someone is awake to its job.
    pub(crate) fn lend(&mut self, settlement: SettlementId) -> Paged<LocalEvents> {
        std::mem::replace(&mut self.local.slot(settlement.index()).events, Paged::placeholder())
    }

    pub(crate) fn take_back(&mut self, settlement: SettlementId, events: Paged<LocalEvents>) {
        self.local.slot(settlement.index()).events = events;
        self.reindex(settlement);
    }

    /// Frees what is forgotten by `now`, at a unit for each account or event, and returns the `units` spent.
    pub(crate) fn sweep(&mut self, now: GameTime, units: u64) -> u64 {
        let mut spent = 0;
        while spent < units && self.directory.drop_one(now) {
            spent += 1;
        }
        while let Some(&(_, settlement)) =
            self.checks.first().filter(|(time, _)| *time <= now && spent < units)
        {
            let most = usize::try_from(units - spent).unwrap_or(usize::MAX);
            // Only events that are in RAM have a check set, so this reads nothing.
            let freed = self.change(settlement, |local| local.free_forgotten(now, most));
            spent += freed.unwrap_or(most).max(1) as u64;
        }
        spent
    }

    /// The events of `settlement`, if it has ever had any. They are read if they are out of RAM.
    fn local(&self, settlement: SettlementId) -> Result<Option<&LocalEvents>, PagingError> {
        self.local.get(settlement.index()).map(|slot| slot.events.get()).transpose()
    }

    /// Brings the directory and the checks into step with the events of `settlement`, which are in RAM.
    fn reindex(&mut self, settlement: SettlementId) {
        let events = &mut self.local.slot(settlement.index()).events;
        let Ok(local) = events.get() else { return };
        let next = local.next_check();
        if local.has_changes()
            && let Ok(local) = events.get_mut()
        {
            for (event, is_known) in local.take_changes() {
                if is_known {
                    self.directory.insert(event, settlement, None);
                } else {
                    self.directory.remove(event, settlement);
                }
            }
        }
        self.set_check(settlement, next);
    }

    fn set_check(&mut self, settlement: SettlementId, time: Option<GameTime>) {
        let was = std::mem::replace(&mut self.local.slot(settlement.index()).check_at, time);
        if was != time {
            was.map(|was| self.checks.remove(&(was, settlement)));
            self.checks.extend(time.map(|time| (time, settlement)));
        }
    }
}
