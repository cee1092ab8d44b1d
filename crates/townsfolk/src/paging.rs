//! Which bytes are in RAM. Nothing here can change what happens in the world.
//!
//! A mind's pages are attached for a step or a look, and otherwise only the pager has them. All that
//! a step could read is fetched before it begins, so a failure finds nothing half done.

use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use townsfolk_core::{Action, GameTime, NpcId, Paged, PagedSource, PagingError, SettlementId};
use townsfolk_store::{Blob, BlobGroup, PageStore, Pager, PagingStats};

use crate::annals::{Volume, VolumeId};
use crate::character::{Resident, Tenant};
use crate::codec::{decode, encode};
use crate::{Stale, World};

#[derive(Debug, Default)]
pub(crate) struct Paging {
    pub(crate) pager: Pager,
    /// Whether anything has ever been out of RAM. Until then, paging costs a step nothing.
    pub(crate) is_active: bool,
    defers: bool,
    opened: Opened,
    buffer: Vec<u8>,
}

/// What has been brought into RAM or changed, and is to be put away after the next step.
type Opened = Arc<Mutex<Vec<Owner>>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    Npc(NpcId),
    Stage(SettlementId),
    Volume(SettlementId, u32),
}

impl From<VolumeId> for Owner {
    fn from((settlement, serial): VolumeId) -> Self {
        Self::Volume(settlement, serial)
    }
}

/// A circle, a stage or a volume of the annals, as a record in a blob.
#[derive(Clone, Debug)]
pub(crate) struct Bundle {
    /// Just the one.
    pub(crate) lot: BlobGroup,
    owner: Owner,
    opened: Opened,
}

/// Pages are fetched for those who are due within this time, or within two steps if that is longer.
const AHEAD: GameTime = GameTime::minutes(2);

/// After this many steps in a row, a thought is waited for: under a small budget, its pages may never all be in.
const DEFERRALS: u8 = 3;

impl World {
    /// Keeps at most this many `bytes` of long-term memory and of the dormant in RAM, or with `None`,
    /// which is how a world starts, all of it. The least used goes to the page store.
    ///
    /// It changes no outcome. It is soft: those who think in a step have all their pages for that
    /// step, and so do those who have been looked at since the last. This visits everyone.
    pub fn set_memory_budget(&mut self, bytes: Option<u64>) {
        // Not recorded: it changes no outcome.
        #[cfg(feature = "sled")]
        if bytes.is_some() && !self.paging.pager.has_store() {
            self.set_page_store(townsfolk_store::SledStore::default());
        }
        self.paging.pager.set_budget(bytes);
        self.paging.is_active |= bytes.is_some();
        self.put_away_all();
    }

    /// Has pages go to `store` from now on. The default is a `SledStore` among the system's temporary
    /// files; without the feature `sled` there is none, and nothing leaves RAM until one is given.
    pub fn set_page_store(&mut self, store: impl PageStore) {
        // Not recorded: it changes no outcome.
        self.paging.pager.set_store(store);
    }

    /// Has a [`step`](Self::step) put off the thought of someone whose pages are not in RAM, rather than wait
    /// for the disk. They keep their place in the queue, and are put off for at most three steps in a row.
    ///
    /// The world then depends on how quick the disk was. A [recording](Self::start_recording) holds who was
    /// put off, and so still replays exactly. It is off by default, and is not saved.
    pub fn set_deferring(&mut self, defers: bool) {
        // Not recorded: what comes of it is.
        self.paging.defers = defers;
    }

    /// Says that the dormant in `settlement` will soon be woken or looked at, as when the player heads
    /// that way. Its stage is read now, and the pager's thread reads the rest.
    pub fn prefetch(&mut self, settlement: SettlementId) -> Result<(), Stale> {
        // Not recorded: it changes no outcome.
        for npc in self.present_in(settlement)? {
            if let Some(Tenant::Dormant(dormant)) = &mut self.residents.slot(npc.slot()).tenant {
                let blobs = Arc::make_mut(dormant).lot.keep_blobs();
                blobs.iter().for_each(|blob| self.paging.pager.prefetch(blob));
                self.society
                    .kept_mut(npc)
                    .into_iter()
                    .for_each(|circle| self.paging.order_kept(circle));
            }
        }
        let volumes =
            self.ledger.annals.volumes.range_mut((settlement, 0)..=(settlement, u32::MAX));
        volumes.for_each(|(_, volume)| self.paging.order_kept(&mut volume.stories));
        self.paging.pager.trim();
        Ok(())
    }

    /// Waits until RAM is within the budget and the pager has nothing left to do, as for a loading screen.
    pub fn settle_paging(&mut self) -> Result<(), PagingError> {
        // Not recorded: it changes no outcome.
        self.put_away();
        self.paging.pager.settle()
    }

    /// How paging has gone since this world was made or loaded.
    pub fn paging_stats(&self) -> PagingStats {
        self.paging.pager.stats()
    }

    /// The slots of those who are to sit out a step to `time`. Their pages are asked for.
    pub(crate) fn choose_deferred(&mut self, time: GameTime, turns: usize) -> Vec<u32> {
        if !(self.paging.defers && self.paging.is_active) {
            return Vec::new();
        }
        let is_put_off = |slot: &u32| {
            let resident = self.residents.slot(*slot as usize);
            let Some(Tenant::Awake(character)) = &resident.tenant else { return false };
            let is_out = !character.is_whole() && !character.blobs.iter().all(Blob::is_in_ram);
            let is_put_off = is_out && resident.deferrals < DEFERRALS;
            if is_put_off {
                character.blobs.iter().for_each(|blob| self.paging.pager.prefetch(blob));
            }
            resident.deferrals = if is_put_off { resident.deferrals + 1 } else { 0 };
            is_put_off
        };
        // Twice as many as can think, since others move up into the places of those who are put off.
        self.ledger
            .timers
            .due_by(time.as_millis(), turns.saturating_mul(2))
            .filter(is_put_off)
            .collect()
    }

    /// Fetches all that the next `turns` turns at `time` could read.
    pub(crate) fn fetch_due(&self, time: GameTime, turns: usize) -> Result<(), PagingError> {
        let due = self.ledger.timers.due_by(time.as_millis(), turns);
        let mut thinkers =
            due.filter_map(|slot| self.residents.get(slot as usize)?.tenant.as_ref()?.awake());
        thinkers.try_for_each(|character| match self.fetch_for(character.mind.identity().id) {
            Err(Stale::Paging(error)) => Err(error),
            _ => Ok(()),
        })
    }

    /// Their pages, the stage that they are walking to, and the pages of anyone that they may kill.
    fn fetch_for(&self, npc: NpcId) -> Result<(), Stale> {
        self.character(npc)?;
        match self.body(npc)?.doing().map(|doing| doing.action) {
            Some(Action::Go { place }) => self.stage(place.settlement()).map(drop),
            Some(Action::Cause { event_kind: event, to: Some(victim) })
                if self.is_fatal(event) && self.is_awake(victim) =>
            {
                self.character(victim).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Has the pager's thread fetch for the steps after one to `time`, `elapsed` long and of `turns`.
    pub(crate) fn fetch_ahead(&mut self, time: GameTime, elapsed: GameTime, turns: usize) {
        let horizon = time + AHEAD.max(elapsed + elapsed);
        for slot in self.ledger.timers.due_by(horizon.as_millis(), turns.saturating_mul(4)) {
            if let Some(resident) = self.residents.get_mut(slot as usize) {
                self.paging.order(resident);
            }
        }
        self.paging.pager.trim();
    }

    /// Lets go of all that has been opened, and has the pager keep to its budget.
    pub(crate) fn put_away(&mut self) {
        let mut opened =
            std::mem::take(&mut *self.paging.opened.lock().unwrap_or_else(PoisonError::into_inner));
        opened.sort_unstable();
        opened.dedup();
        for owner in opened {
            match owner {
                Owner::Npc(npc) => self.put_away_npc(npc),
                Owner::Volume(settlement, serial) => {
                    if let Some(Volume { stories, .. }) =
                        self.ledger.annals.volumes.get_mut(&(settlement, serial))
                        && !stories.close()
                    {
                        self.paging.stow(stories, owner);
                    }
                }
                Owner::Stage(settlement) => {
                    let Some(stage) = self.stages.get_mut(settlement.index()) else { continue };
                    if !stage.close() && stage.get().is_ok_and(|stage| stage.is_dormant()) {
                        self.paging.stow(stage, owner);
                    }
                }
            }
        }
        self.paging.pager.trim();
    }

    pub(crate) fn put_away_all(&mut self) {
        self.frozen.roster.iter().for_each(|npc| self.paging.note(Owner::Npc(npc)));
        (0..=u16::MAX)
            .take(self.frozen.atlas.sites().len())
            .for_each(|number| self.paging.note(Owner::Stage(SettlementId(number))));
        self.ledger.annals.volumes.keys().for_each(|id| self.paging.note(Owner::from(*id)));
        self.put_away();
    }

    pub(crate) fn put_away_npc(&mut self, npc: NpcId) {
        let Some(resident) =
            self.residents.get_mut(npc.slot()).filter(|_| self.frozen.roster.contains(npc))
        else {
            return;
        };
        resident.ordered = false;
        match (&mut resident.tenant, self.paging.pager.budget()) {
            (Some(Tenant::Awake(character)), Some(_)) => {
                Arc::make_mut(character).detach(&self.paging.pager)
            }
            // With no budget, pages stay attached for good.
            (Some(Tenant::Awake(character)), None)
                if !character.blobs.is_empty() && character.is_whole() =>
            {
                Arc::make_mut(character).blobs = Vec::new();
            }
            (Some(Tenant::Dormant(_)), _) => {
                resident.copy.take();
                if let Some(circle) = self.society.kept_mut(npc)
                    && !circle.close()
                {
                    self.paging.stow(circle, Owner::Npc(npc));
                }
            }
            _ => {}
        }
    }
}

impl Paging {
    /// Asks for the pages of someone who is about to think.
    pub(crate) fn order(&self, resident: &mut Resident) {
        if let Some(Tenant::Awake(character)) = &resident.tenant
            && !std::mem::replace(&mut resident.ordered, true)
        {
            character.blobs.iter().for_each(|blob| self.pager.prefetch(blob));
        }
    }

    pub(crate) fn note(&self, owner: Owner) {
        if self.is_active {
            note(&self.opened, owner);
        }
    }

    /// `record` in a blob that is among the first to leave RAM.
    pub(crate) fn blob(&mut self, record: &impl Serialize) -> Blob {
        let blob = self.pager.admit_copy(encode(record, &mut self.buffer));
        blob.demote();
        blob
    }

    /// Has the pager's thread read `kept`, if it is stowed.
    fn order_kept<T: Clone + DeserializeOwned + 'static>(&self, kept: &mut Paged<T>) {
        if let Some(mut bundle) = kept.source::<Bundle>().cloned() {
            bundle.lot.keep_blobs().iter().for_each(|blob| self.pager.prefetch(blob));
            kept.set_source(bundle);
        }
    }

    /// The value whose record is in `lot`.
    pub(crate) fn bundle<T: Clone + DeserializeOwned + 'static>(
        &self,
        lot: BlobGroup,
        owner: Owner,
    ) -> Paged<T> {
        Paged::paged_out(Bundle { lot, owner, opened: Arc::clone(&self.opened) })
    }

    fn stow<T: Clone + Serialize + DeserializeOwned + 'static>(
        &mut self,
        kept: &mut Paged<T>,
        owner: Owner,
    ) {
        if let Ok(blob) = kept.get().map(|value| self.blob(value)) {
            *kept = self.bundle(BlobGroup::from_iter([blob]), owner);
        }
    }
}

impl<T: DeserializeOwned> PagedSource<T> for Bundle {
    fn fetch(&self) -> Result<T, PagingError> {
        note(&self.opened, self.owner);
        let bytes = self.lot.blobs().first().ok_or(PagingError::FileDamaged)?.peek()?;
        decode(&bytes).ok_or(PagingError::FileDamaged)
    }
}

fn note(opened: &Opened, owner: Owner) {
    let mut opened = opened.lock().unwrap_or_else(PoisonError::into_inner);
    // A game can look any number of times without stepping.
    if opened.len() == opened.capacity() {
        opened.sort_unstable();
        opened.dedup();
        let count = opened.len();
        opened.reserve(count);
    }
    opened.push(owner);
}
