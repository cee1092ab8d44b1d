use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use rkyv::util::AlignedVec;
use townsfolk_core::PagingError;
use xxhash_rust::xxh3::xxh3_64;

use crate::depot::Depot;
use crate::medium::Store;
use crate::sync::thread;
use crate::{Blob, Bytes, FileBlocks, PageStore, PagingStats, Reader, WorldFile};

/// Keeps the [`Blob`]s in RAM within a budget, by sending the least used to a [`PageStore`].
///
/// It writes behind and reads ahead on a thread of its own, which starts when first there is work.
#[derive(Default)]
pub struct Pager {
    depot: Arc<Depot>,
    budget: Option<u64>,
    worker: Option<thread::JoinHandle<()>>,
}

/// The most bytes that wait to be written before the caller waits too.
const BACKLOG: u64 = 16 << 20;

impl Pager {
    /// The most bytes that it keeps in RAM.
    pub fn budget(&self) -> Option<u64> {
        self.budget
    }

    /// Changes that, as of the next [`trim`](Self::trim). With no store, nothing is evicted.
    pub fn set_budget(&mut self, bytes: Option<u64>) {
        self.budget = bytes;
    }

    /// Whether it has been given a store.
    pub fn has_store(&self) -> bool {
        self.depot.books().store.is_some()
    }

    /// Writes to `store` from now on. What is in the last one stays there while it is needed.
    pub fn set_store(&mut self, store: impl PageStore) {
        self.start_work();
        let mut books = self.depot.wait_until(|books| books.leaving == 0);
        books.removals.clear();
        books.store = Some(Store::new(store));
    }

    /// Takes charge of `bytes`, which are under 4 GiB and have this `digest`.
    pub fn admit(&self, digest: u64, bytes: Bytes) -> Blob {
        Blob::in_ram(&self.depot, digest, bytes)
    }

    /// Takes charge of a copy of `bytes`.
    pub fn admit_copy(&self, bytes: &[u8]) -> Blob {
        let mut copy = AlignedVec::with_capacity(bytes.len());
        copy.extend_from_slice(bytes);
        self.admit(xxh3_64(bytes), Arc::new(copy))
    }

    /// Takes charge of the blocks of `file`, which `reader` has opened.
    pub fn adopt<R>(&self, file: WorldFile, reader: &Reader<R>) -> Arc<FileBlocks> {
        Arc::new(FileBlocks {
            depot: Arc::clone(&self.depot),
            file,
            index: Arc::clone(&reader.index),
        })
    }

    /// Has `blob` read ahead, from the next [`trim`](Self::trim).
    pub fn prefetch(&self, blob: &Blob) {
        if blob.order() {
            self.depot.books().reads.push_back(blob.tag());
        }
    }

    /// Evicts until what is in RAM, less what is on its way out, is within the budget, and sets the
    /// thread to work. It waits only if that is 16 MiB behind with writing.
    pub fn trim(&mut self) {
        let next = |budget: u64| {
            let mut books = self.depot.books();
            let is_over = books.stats.resident_bytes.saturating_sub(books.leaving) > budget;
            // After a failure, there is no use in trying again until it has been heard of.
            if is_over && books.store.is_some() && books.fault.is_none() {
                books.clock.pop_front()
            } else {
                None
            }
        };
        while let Some(tag) = self.budget.and_then(next) {
            tag.blob().iter().for_each(Blob::evict);
        }
        self.start_work();
        if self.depot.books().leaving > BACKLOG {
            self.depot.wait_until(|books| books.leaving <= BACKLOG).stats.waits += 1;
        }
    }

    /// Trims and waits, until there is nothing left to do or something has failed.
    pub fn settle(&mut self) -> Result<(), PagingError> {
        loop {
            self.trim();
            let books = self.depot.wait_until(|books| books.is_idle());
            let is_over = self.budget.is_some_and(|budget| books.stats.resident_bytes > budget);
            if !is_over || books.fault.is_some() || books.store.is_none() {
                drop(books);
                return self.check();
            }
        }
    }

    /// Reports, once, the first thing that has failed in the background since the last call.
    pub fn check(&mut self) -> Result<(), PagingError> {
        self.depot.books().fault.take().map_or(Ok(()), Err)
    }

    /// Leaves `fault` for the next [`check`](Self::check).
    pub fn defer(&mut self, fault: PagingError) {
        self.depot.books().fault.get_or_insert(fault);
    }

    /// The counters.
    pub fn stats(&self) -> PagingStats {
        PagingStats { hits: self.depot.hits.load(Ordering::Relaxed), ..self.depot.books().stats }
    }

    fn start_work(&mut self) {
        if !self.depot.books().has_work() {
            return;
        }
        if self.worker.is_none() {
            let depot = Arc::clone(&self.depot);
            self.worker = thread::Builder::new()
                .name("townsfolk pager".to_owned())
                .spawn(move || depot.serve())
                .ok();
        }
        self.depot.notify();
        // Where no thread can be started, the caller does the work.
        while self.worker.is_none() && self.depot.books().has_work() {
            self.depot.round();
        }
    }
}

impl Drop for Pager {
    fn drop(&mut self) {
        self.depot.books().closed = true;
        self.depot.notify();
        let _ = self.worker.take().map(thread::JoinHandle::join);
        // They hold the depot that holds them. The books are unlocked before they go.
        let unwritten = std::mem::take(&mut self.depot.books().writes);
        drop(unwritten);
    }
}

impl fmt::Debug for Pager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pager").field("budget", &self.budget).finish_non_exhaustive()
    }
}
