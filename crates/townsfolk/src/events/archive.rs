//! Events that only the dormant remember, which are paged out with them.
//!
//! When a settlement goes dormant, those of its events that no one awake holds are shelved together, in a
//! volume. Waking someone reopens the events that they hold. Whether an event is shelved
//! is part of the state, and no step reads one that is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use townsfolk_core::{AccountId, EventId, GameTime, Paged, PagingError, SettlementId};
use townsfolk_memory::{Account, Accounts};
use townsfolk_mind::Mind;
use townsfolk_stage::TruePart;

use super::{EventLog, Holding};
use crate::npcs::NpcSet;
use crate::persist::{Owner, Paging};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct EventArchive {
    shelved: Shelved,
    /// The same events, by when they are forgotten.
    ends: BTreeSet<(GameTime, EventId)>,
    pub(super) volumes: BTreeMap<VolumeId, Volume>,
    /// Each event that is open, under the settlement of someone who held it and was awake.
    current: BTreeSet<(SettlementId, EventId)>,
    bound: u32,
}

/// Each event that is shelved, with its volume and the time when the last holder forgets it.
type Shelved = BTreeMap<EventId, (VolumeId, GameTime)>;
/// Whose going dormant made it, and a serial number.
pub(crate) type VolumeId = (SettlementId, u32);
pub(crate) type Stories = BTreeMap<EventId, Story>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Volume {
    /// How many of its stories have been neither reopened nor forgotten. It goes with the last.
    left: usize,
    /// Saved as a block of its own.
    #[serde(skip)]
    pub(super) stories: Paged<Stories>,
}

/// All that there is to know of one event.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Story {
    pub(super) truth: Vec<TruePart>,
    versions: Vec<Option<Account>>,
    pub(super) holds: Vec<Holding>,
}

impl EventArchive {
    /// The events that are shelved, in order.
    pub(super) fn events(&self) -> impl Iterator<Item = EventId> {
        self.shelved.keys().copied()
    }

    /// `None` unless `event` is shelved. Once this has succeeded, it cannot fail before the next step.
    pub(super) fn story(&self, event: EventId) -> Result<Option<&Story>, PagingError> {
        let Some((volume, _)) = self.shelved.get(&event) else { return Ok(None) };
        let stories = self.volumes.get(volume).ok_or(PagingError::FileDamaged)?.stories.get()?;
        stories.get(&event).map(Some).ok_or(PagingError::FileDamaged)
    }

    /// Has `event` shelved with `settlement`, if by then no one elsewhere holds it.
    pub(super) fn file(&mut self, event: EventId, settlement: SettlementId) {
        self.current.insert((settlement, event));
    }

    pub(super) fn unfile(&mut self, event: EventId, settlement: SettlementId) {
        self.current.remove(&(settlement, event));
    }

    /// Frees up to `most` events that are forgotten by `now`, and says how many. It reads nothing.
    pub(super) fn sweep(&mut self, now: GameTime, most: u64) -> u64 {
        let mut freed = 0;
        while let Some(&(_, event)) =
            self.ends.first().filter(|(end, _)| *end <= now && freed < most)
        {
            self.ends.pop_first();
            self.strike(event);
            freed += 1;
        }
        freed
    }

    /// Whether the list of what is shelved agrees with the volumes, which this reads and does not keep.
    pub(super) fn is_sound(&self) -> Result<bool, PagingError> {
        let mut found = 0;
        for (id, volume) in &self.volumes {
            let stories = volume.stories.peek()?;
            if stories.keys().filter(|event| is_in(&self.shelved, **event, *id)).count()
                != volume.left
            {
                return Ok(false);
            }
            found += volume.left;
        }
        let ends = self.shelved.iter().map(|(event, (_, end))| (*end, *event));
        Ok(found == self.shelved.len() && BTreeSet::from_iter(ends) == self.ends)
    }

    /// Strikes out `event`, whose story has been read. If that leaves most of its volume struck out, the volume is
    /// cut down to the rest, and this says which it is.
    fn cut_out(&mut self, event: EventId) -> Option<VolumeId> {
        let id = self.strike(event)?;
        let Volume { left, stories } = self.volumes.get_mut(&id)?;
        if 2 * *left >= stories.get().ok()?.len() {
            return None;
        }
        stories.get_mut().ok()?.retain(|event, _| is_in(&self.shelved, *event, id));
        Some(id)
    }

    fn bind(&mut self, settlement: SettlementId, stories: Stories) -> VolumeId {
        let id = (settlement, self.bound);
        self.bound = self.bound.wrapping_add(1);
        for (event, story) in &stories {
            let end = story.holds.iter().map(|(.., hold)| hold.end()).max().unwrap_or_default();
            self.shelved.insert(*event, (id, end));
            self.ends.insert((end, *event));
        }
        self.volumes.insert(id, Volume { left: stories.len(), stories: Paged::new(stories) });
        id
    }

    fn strike(&mut self, event: EventId) -> Option<VolumeId> {
        let (id, end) = self.shelved.remove(&event)?;
        self.ends.remove(&(end, event));
        match self.volumes.get_mut(&id) {
            Some(volume) if volume.left > 1 => volume.left -= 1,
            _ => _ = self.volumes.remove(&id),
        }
        Some(id)
    }
}

fn is_in(shelved: &Shelved, event: EventId, volume: VolumeId) -> bool {
    shelved.get(&event).is_some_and(|(own, _)| *own == volume)
}

impl EventLog {
    pub(crate) fn volumes(&self) -> impl Iterator<Item = (VolumeId, &Paged<Stories>)> {
        self.archive.volumes.iter().map(|(id, volume)| (*id, &volume.stories))
    }

    pub(crate) fn restore_volume(&mut self, id: VolumeId, stories: Paged<Stories>) {
        self.archive.volumes.entry(id).and_modify(|volume| volume.stories = stories);
    }

    pub(crate) fn put_away(&mut self, id: VolumeId, paging: &mut Paging) {
        if let Some(volume) = self.archive.volumes.get_mut(&id) {
            paging.put_away_if(&mut volume.stories, Owner::Volume(id.0, id.1), |_| true);
        }
    }

    pub(crate) fn prefetch(&mut self, settlement: SettlementId, paging: &Paging) {
        let volumes = self.archive.volumes.range_mut((settlement, 0)..=(settlement, u32::MAX));
        volumes.for_each(|(_, volume)| paging.prefetch(&mut volume.stories));
    }

    pub(crate) fn is_sound(&self) -> Result<bool, PagingError> {
        self.archive.is_sound()
    }

    /// Shelves what can be of `settlement`'s events. It reads nothing.
    pub(crate) fn archive(&mut self, settlement: SettlementId, npcs: &NpcSet, paging: &Paging) {
        let all = (settlement, EventId(0))..=(settlement, EventId(u32::MAX));
        let mut stories = Stories::new();
        for (_, event) in Vec::from_iter(self.archive.current.range(all).copied()) {
            let awake = self.holds_of(event).find(|(_, npc, _)| npcs.is_awake(*npc));
            match awake.and_then(|(_, npc, _)| npcs.settlement_of(npc).ok()) {
                Some(elsewhere) => self.refile(event, elsewhere),
                None => {
                    self.archive.unfile(event, settlement);
                    let Some((truth, holds)) = self.withdraw(event) else {
                        continue;
                    };
                    let versions = Arc::make_mut(&mut self.accounts).withdraw(event);
                    stories.insert(event, Story { truth, versions, holds });
                }
            }
        }
        if !stories.is_empty() {
            let (_, serial) = self.archive.bind(settlement, stories);
            paging.note(Owner::Volume(settlement, serial));
        }
    }

    /// Takes `event` off the shelf, if it is there, for someone in `settlement`.
    pub(crate) fn reopen(
        &mut self,
        event: EventId,
        settlement: SettlementId,
        now: GameTime,
        paging: &Paging,
    ) -> Result<(), PagingError> {
        if let Some(Story { truth, versions, holds }) = self.archive.story(event)?.cloned() {
            self.archive
                .cut_out(event)
                .inspect(|volume| paging.note(Owner::Volume(volume.0, volume.1)));
            self.restore(event, truth, holds, now);
            Arc::make_mut(&mut self.accounts).restore(event, versions);
            self.refile(event, settlement);
        }
        Ok(())
    }

    /// The accounts that a dormant `mind` holds, shelved or not.
    pub(crate) fn gather_accounts(
        &self,
        mind: &Mind,
        now: GameTime,
    ) -> Result<Accounts, PagingError> {
        let mut gathered = Vec::new();
        for id in held_by(mind, now) {
            let account = match self.archive.story(id.event)? {
                Some(story) => story.versions.get(usize::from(id.number)).and_then(Option::as_ref),
                None => self.accounts.get(id),
            };
            gathered.extend(account.map(|account| (id, account.clone())));
        }
        Ok(Accounts::only(gathered))
    }
}

/// What `mind` remembers, or has yet to take in.
pub(crate) fn held_by(mind: &Mind, now: GameTime) -> impl Iterator<Item = AccountId> {
    mind.accounts(now).map(|(id, _)| id).chain(mind.unread_accounts())
}
