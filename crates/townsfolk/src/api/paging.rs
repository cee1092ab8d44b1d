//! Holding more than RAM does. Nothing here can change what happens in the world.

use townsfolk_core::{NpcId, PagingError, SettlementId};
use townsfolk_store::{PageStore, PagingStats};

use crate::persist::Owner;
use crate::{Stale, World};

impl World {
    /// Keeps at most this many `bytes` of long-term memory and of the dormant in RAM, or with `None`,
    /// which is how a world starts, all of it. The least used goes to the page store.
    ///
    /// It changes no outcome. It is soft: the pages that a step reads stay until it ends, and those that a
    /// call reads stay until the next step. This visits everyone.
    pub fn set_memory_budget(&mut self, bytes: Option<u64>) {
        // Not recorded: it changes no outcome.
        if bytes.is_some() {
            self.paging.set_active();
            #[cfg(all(feature = "sled", not(target_family = "wasm")))]
            if !self.paging.pager().has_store() {
                self.set_page_store(townsfolk_store::SledStore::default());
            }
        }
        self.paging.pager_mut().set_budget(bytes);
        self.put_away_all();
    }

    /// Has pages go to `store` from now on. The default is a `SledStore` among the system's temporary
    /// files. On the web, or without the feature `sled`, there is no default. A memory budget that has no store by the next
    /// step is then lifted, and that step fails with [`PagingError::NoStore`].
    pub fn set_page_store(&mut self, store: impl PageStore) {
        // Not recorded: it changes no outcome.
        self.paging.pager_mut().set_store(store);
    }

    /// Has a [`step`](Self::step) put off the thought of someone whose pages are not in RAM, rather than wait
    /// for the disk. They keep their place in the queue, and are put off for at most three steps in a row.
    ///
    /// The world then depends on how quick the disk was. A [recording](Self::start_recording) holds who was
    /// put off, and so still replays exactly. It is off by default, and is not saved.
    pub fn set_deferring(&mut self, defers: bool) {
        // Not recorded: what comes of it is.
        self.paging.set_deferring(defers);
    }

    /// Says that the dormant in `settlement` will soon be woken or looked at, as when the player heads
    /// that way. Its stage is read now, and the pager's thread reads the rest.
    pub fn prefetch(&mut self, settlement: SettlementId) -> Result<(), Stale> {
        // Not recorded: it changes no outcome.
        for npc in self.places.everyone_in(settlement)? {
            if self.npcs.prefetch_dormant(npc, &self.paging)
                && let Some(circle) = self.society.paged_circle_mut(npc)
            {
                self.paging.prefetch(circle);
            }
        }
        self.events.prefetch(settlement, &self.paging);
        self.paging.pager_mut().trim();
        Ok(())
    }

    /// Waits until RAM is within the budget and the pager has nothing left to do, as for a loading screen.
    pub fn settle_paging(&mut self) -> Result<(), PagingError> {
        // Not recorded: it changes no outcome.
        self.put_away();
        self.paging.pager_mut().settle()
    }

    /// How paging has gone since this world was made or loaded.
    pub fn paging_stats(&self) -> PagingStats {
        self.paging.pager().stats()
    }

    /// Reads what it takes for someone to enter `settlement` or to leave it.
    pub(crate) fn fetch_settlement(&self, settlement: SettlementId) -> Result<(), Stale> {
        self.places.stage(settlement)?;
        self.npcs.local(settlement)?;
        Ok(self.events.fetch(settlement)?)
    }

    /// Lets go of all that has been read since the last step, and has the pager keep to its budget.
    pub(crate) fn put_away(&mut self) {
        for owner in self.paging.take_noted() {
            match owner {
                Owner::Npc(npc) => self.put_away_npc(npc),
                Owner::Stage(settlement) => self.places.put_away(settlement, &mut self.paging),
                Owner::Events(settlement) => self.events.put_away(settlement, &mut self.paging),
            }
        }
        self.paging.pager_mut().trim();
    }

    /// Lets go of all that can leave RAM, read lately or not.
    pub(super) fn put_away_all(&mut self) {
        self.npcs.unpacked().for_each(|npc| self.paging.note(Owner::Npc(npc)));
        for settlement in self.places.map().settlements() {
            self.paging.note(Owner::Stage(settlement));
            self.paging.note(Owner::Events(settlement));
        }
        self.put_away();
    }

    pub(super) fn put_away_npc(&mut self, npc: NpcId) {
        if self.npcs.put_away(npc, &self.paging)
            && let Some(circle) = self.society.paged_circle_mut(npc)
        {
            self.paging.put_away_if(circle, Owner::Npc(npc), |_| true);
        }
    }
}
