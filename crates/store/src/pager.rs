use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use rkyv::util::AlignedVec;
use townsfolk_core::PagingError;
use xxhash_rust::xxh3::xxh3_64;

use crate::page_store::GuardedStore;
use crate::pager_shared::PagerShared;
use crate::sync::thread;
use crate::{Blob, Bytes, FileBlocks, PageStore, PagingStats, Reader, WorldFile};

/// Keeps the [`Blob`]s in RAM within a budget, by sending the least used to a [`PageStore`].
///
/// It writes behind and reads ahead on a thread of its own, which starts when first there is work.
#[derive(Default)]
pub struct Pager {
    shared: Arc<PagerShared>,
    budget: Option<u64>,
    worker: Option<thread::JoinHandle<()>>,
}

/// The most bytes that wait to be written before the caller waits too.
const BACKLOG: u64 = 16 << 20;

impl Pager {
    /// The most bytes of blobs that it keeps in RAM.
    pub fn budget(&self) -> Option<u64> {
        self.budget
    }

    /// Sets the budget, which applies from the next [`trim`](Self::trim). With no store, the next [`check`](Self::check) fails.
    pub fn set_budget(&mut self, bytes: Option<u64>) {
        self.budget = bytes;
    }

    /// Whether it has been given a store.
    pub fn has_store(&self) -> bool {
        self.shared.lock().store.is_some()
    }

    /// Writes to `store` from now on. Blobs that are in the previous store stay there while they are needed.
    pub fn set_store(&mut self, store: impl PageStore) {
        self.start_work();
        let mut pager = self.shared.wait_until(|pager| pager.bytes_to_write == 0);
        pager.removals.clear();
        pager.store = Some(GuardedStore::new(store));
    }

    /// Makes a blob of `bytes`, which are under 4 GiB and have this `digest`.
    pub fn admit(&self, digest: u64, bytes: Bytes) -> Blob {
        Blob::in_ram(&self.shared, digest, bytes)
    }

    /// Makes a blob of a copy of `bytes`.
    pub fn admit_copy(&self, bytes: &[u8]) -> Blob {
        let mut copy = AlignedVec::with_capacity(bytes.len());
        copy.extend_from_slice(bytes);
        self.admit(xxh3_64(bytes), Arc::new(copy))
    }

    /// Lets the blocks of `file`, which `reader` has opened, be read as blobs.
    pub fn adopt<R>(&self, file: WorldFile, reader: &Reader<R>) -> Arc<FileBlocks> {
        Arc::new(FileBlocks {
            shared: Arc::clone(&self.shared),
            file,
            index: Arc::clone(&reader.index),
        })
    }

    /// Asks the pager's thread to read `blob` into RAM. It starts at the next [`trim`](Self::trim).
    pub fn prefetch(&self, blob: &Blob) {
        if blob.request_prefetch() {
            self.shared.lock().reads.push_back(blob.downgrade());
        }
    }

    /// Evicts blobs until the rest fit the budget, and wakes the pager's thread to write them out. The caller waits
    /// only if that thread has more than 16 MiB still to write.
    pub fn trim(&mut self) {
        let next = |budget: u64| {
            let mut pager = self.shared.lock();
            let is_over = pager.stats.resident_bytes.saturating_sub(pager.bytes_to_write) > budget;
            // After a failed write, eviction pauses until `check` has reported the failure.
            if is_over && pager.store.is_some() && pager.fault.is_none() {
                pager.eviction_queue.pop_front()
            } else {
                None
            }
        };
        while let Some(weak) = self.budget.and_then(next) {
            weak.upgrade().iter().for_each(Blob::evict);
        }
        self.start_work();
        if self.shared.lock().bytes_to_write > BACKLOG {
            self.shared.wait_until(|pager| pager.bytes_to_write <= BACKLOG).stats.waits += 1;
        }
    }

    /// Trims and waits, until there is nothing left to do or something has failed.
    pub fn settle(&mut self) -> Result<(), PagingError> {
        loop {
            self.trim();
            let pager = self.shared.wait_until(|pager| pager.is_idle());
            let is_over = self.budget.is_some_and(|budget| pager.stats.resident_bytes > budget);
            if !is_over || pager.fault.is_some() || pager.store.is_none() {
                drop(pager);
                return self.check();
            }
        }
    }

    /// Reports, once, the first thing that has failed in the background since the last call.
    pub fn check(&mut self) -> Result<(), PagingError> {
        if self.budget.is_some() && !self.has_store() {
            self.budget = None;
            return Err(PagingError::NoStore);
        }
        self.shared.lock().fault.take().map_or(Ok(()), Err)
    }

    /// Stores `fault`, for the next [`check`](Self::check) to report.
    pub fn defer(&mut self, fault: PagingError) {
        self.shared.lock().fault.get_or_insert(fault);
    }

    /// How paging has gone so far.
    pub fn stats(&self) -> PagingStats {
        PagingStats { hits: self.shared.hits.load(Ordering::Relaxed), ..self.shared.lock().stats }
    }

    fn start_work(&mut self) {
        if !self.shared.lock().has_work() {
            return;
        }
        if self.worker.is_none() {
            let shared = Arc::clone(&self.shared);
            self.worker = thread::Builder::new()
                .name("townsfolk pager".to_owned())
                .spawn(move || shared.work_until_closed())
                .ok();
        }
        self.shared.notify();
        // Where no thread can be started, the caller does the work.
        while self.worker.is_none() && self.shared.lock().has_work() {
            self.shared.round();
        }
    }
}

impl Drop for Pager {
    fn drop(&mut self) {
        self.shared.lock().closed = true;
        self.shared.notify();
        let _ = self.worker.take().map(thread::JoinHandle::join);
        // Unwritten blobs and the shared state hold each other, so the cycle is broken here. Dropping a blob takes
        // the pager's lock, so the blobs are taken out first and dropped after it is released.
        let unwritten = std::mem::take(&mut self.shared.lock().writes);
        drop(unwritten);
    }
}

impl fmt::Debug for Pager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pager").field("budget", &self.budget).finish_non_exhaustive()
    }
}
