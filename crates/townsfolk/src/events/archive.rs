//! The events of a settlement in which no one is awake, which can leave RAM with its people.
//!
//! While they are archived nothing changes them, and a step reads them only to let someone in or out. The directory alone drops each event
//! when the last person there forgets it, and the archive is brought into line when it is next opened.

use crate::chronicle::Chronicle;
use std::collections::{BTreeMap, BTreeSet};

use townsfolk_core::{EventId, GameTime, NpcId, Paged, PagingError, SettlementId};
use xxhash_rust::xxh3::xxh3_64;

use super::{EventDirectory, EventLog, LocalEvents, LocalSlot};
use crate::persist::codec::encode;
use crate::persist::{Owner, Paging};

/// Later than any world lives.
const NEVER: GameTime = GameTime::millis(u64::MAX);

impl EventLog {
    /// Archives the events of a `settlement` in which no one is awake any more. It reads nothing.
    pub(crate) fn archive(
        &mut self,
        settlement: SettlementId,
        paging: &Paging,
    ) -> Result<(), PagingError> {
        let slot = self.local.slot(settlement.index());
        if std::mem::replace(&mut slot.is_archived, true) {
            return Ok(());
        }
        let mut ends = BTreeMap::<EventId, GameTime>::new();
        for (account, expiry) in slot.events.get()?.all_accounts() {
            // What is still in an inbox will be read when its owner wakes, however late that is.
            let end = ends.entry(account.event).or_default();
            *end = expiry.unwrap_or(NEVER).max(*end);
        }
        ends.into_iter()
            .for_each(|(event, end)| self.directory.insert(event, settlement, Some(end)));
        self.set_check(settlement, None);
        paging.note(Owner::Events(settlement));
        Ok(())
    }

    /// Takes the events of `settlement` out of the archive, if they are in it.
    pub(crate) fn open(&mut self, settlement: SettlementId) -> Result<(), PagingError> {
        let slot = self.local.slot(settlement.index());
        if slot.is_archived {
            let local = slot.events.get_mut()?;
            slot.is_archived = false;
            local.retain_events(|event| self.directory.contains(event, settlement));
            local.events().for_each(|(event, _)| self.directory.insert(event, settlement, None));
            self.reindex(settlement);
        }
        Ok(())
    }

    /// Whether no one in `settlement` is awake. It reads nothing.
    pub(crate) fn is_archived(&self, settlement: SettlementId) -> bool {
        self.local.get(settlement.index()).is_some_and(|slot| slot.is_archived)
    }

    /// The chronicle of `settlement`, which stays in the archive if it is there.
    pub(crate) fn chronicle_mut(
        &mut self,
        settlement: SettlementId,
    ) -> Result<&mut Chronicle, PagingError> {
        Ok(&mut self.local.slot(settlement.index()).events.get_mut()?.chronicle)
    }

    /// Reads the events of `settlement`, so that opening them cannot fail before the next step.
    pub(crate) fn fetch(&self, settlement: SettlementId) -> Result<(), PagingError> {
        self.local(settlement).map(drop)
    }

    /// Has the pager's thread read the events of `settlement`.
    pub(crate) fn prefetch(&mut self, settlement: SettlementId, paging: &Paging) {
        self.local
            .get_mut(settlement.index())
            .into_iter()
            .for_each(|it| paging.prefetch(&mut it.events));
    }

    /// Lets the events of `settlement` leave RAM, if they are archived.
    pub(crate) fn put_away(&mut self, settlement: SettlementId, paging: &mut Paging) {
        if let Some(slot) = self.local.get_mut(settlement.index()).filter(|it| it.is_archived) {
            paging.put_away_if(&mut slot.events, Owner::Events(settlement), |_| true);
        }
    }
}

/// Saving, loading and checking.
impl EventLog {
    /// A saved log, whose settlements have yet to be [restored](Self::restore_local).
    pub(crate) fn restore(directory: EventDirectory) -> Self {
        Self { directory, ..Self::default() }
    }

    /// Adds the saved `events` of a settlement. Unless it `is_archived`, they are in RAM.
    pub(crate) fn restore_local(
        &mut self,
        settlement: SettlementId,
        events: Paged<LocalEvents>,
        is_archived: bool,
    ) {
        *self.local.slot(settlement.index()) = LocalSlot { events, is_archived, check_at: None };
        if !is_archived {
            self.reindex(settlement);
        }
    }

    pub(crate) fn directory(&self) -> &EventDirectory {
        &self.directory
    }

    /// The events of `settlement`, whether or not they are in RAM.
    pub(crate) fn share(&self, settlement: SettlementId) -> Paged<LocalEvents> {
        self.local.get(settlement.index()).map(|slot| slot.events.clone()).unwrap_or_default()
    }

    /// Whether the directory agrees with each settlement's events. It reads them all, and keeps none.
    pub(crate) fn is_sound(&self) -> Result<bool, PagingError> {
        let mut listed = 0;
        for (settlement, slot) in (0..=u16::MAX).map(SettlementId).zip(self.local.iter()) {
            let local = slot.events.peek()?;
            for (event, _) in local.events() {
                let is_listed = self.directory.contains(event, settlement);
                // An archive keeps the events that the directory has dropped.
                if local.truth(event).is_none() || !(is_listed || slot.is_archived) {
                    return Ok(false);
                }
                listed += usize::from(is_listed);
            }
        }
        Ok(listed == self.directory.len())
    }

    /// How many different accounts there are, leaving out the events whose every holder `is_dormant`.
    pub(crate) fn count_versions(
        &self,
        is_dormant: impl Fn(NpcId) -> bool,
    ) -> Result<usize, PagingError> {
        let mut current = BTreeSet::new();
        for slot in self.local.iter().filter(|slot| !slot.is_archived) {
            let events = slot.events.get()?.events();
            current.extend(
                events.filter(|(_, all)| !all.iter().all(|npc| is_dormant(*npc))).map(|it| it.0),
            );
        }
        let (mut digests, buffer) = (BTreeSet::new(), &mut Vec::new());
        let settlements = current.iter().flat_map(|event| self.directory.settlements(*event));
        for settlement in BTreeSet::from_iter(settlements.map(|(settlement, _)| settlement)) {
            let local = self.share(settlement).peek()?;
            let accounts = local.all_accounts().filter(|(it, _)| current.contains(&it.event));
            digests.extend(accounts.map(|(account, _)| xxh3_64(encode(account, buffer))));
        }
        Ok(digests.len())
    }
}
