//! The state that a pager shares with its blobs and its thread, and the work that the thread does.

use std::collections::VecDeque;
use std::sync::PoisonError;
use std::sync::atomic::AtomicU64;

use townsfolk_core::PagingError;

use crate::Blob;
use crate::blob::WeakBlob;
use crate::location::Location;
use crate::page_store::GuardedStore;
use crate::sync::{Condvar, Mutex, MutexGuard, lock};

/// How paging has gone in this run. None of it is part of the world, and it can differ between runs.
///
/// A dormant character's recent memory and ties, and a dormant stage, count as pages too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PagingStats {
    /// Pages that were in RAM when they were wanted.
    pub hits: u64,
    /// Pages that were not in RAM, and were read while the caller waited.
    pub misses: u64,
    /// Times that the caller waited for the page store to catch up with writing.
    pub waits: u64,
    /// Pages read from the page store or the world file, for any reason.
    pub pages_read: u64,
    /// The bytes of the pages that were read.
    pub bytes_read: u64,
    /// Pages written to the page store.
    pub pages_written: u64,
    /// The bytes of the pages that were written.
    pub bytes_written: u64,
    /// The bytes in RAM that count against the budget.
    pub resident_bytes: u64,
    /// The bytes in the page store that are still needed.
    pub stored_bytes: u64,
}

#[derive(Default)]
pub(crate) struct PagerShared {
    state: Mutex<PagerState>,
    /// Notified when there is new work, and when a round of work is over.
    changed: Condvar,
    /// Kept outside the lock, so that a hit takes only its blob's own lock.
    pub(crate) hits: AtomicU64,
}

/// The pager's queues and counters. A blob in RAM is in exactly one place: the `eviction_queue`, the `writes`, or the round
/// of work that is under way.
#[derive(Default)]
pub(crate) struct PagerState {
    /// Blobs in RAM, with the next to be evicted first. A blob that has been used since its last turn goes to the
    /// back instead, as in the clock algorithm.
    pub(crate) eviction_queue: VecDeque<WeakBlob>,
    residents: usize,
    pub(crate) reads: VecDeque<WeakBlob>,
    pub(crate) writes: VecDeque<Blob>,
    pub(crate) removals: Vec<u64>,
    /// The bytes that are being written, or are waiting to be.
    pub(crate) bytes_to_write: u64,
    pub(crate) store: Option<GuardedStore>,
    next_key: u64,
    working: bool,
    pub(crate) closed: bool,
    /// The first failure that has not been reported.
    pub(crate) fault: Option<PagingError>,
    pub(crate) stats: PagingStats,
}

/// The most reads, and the most writes, in one round. The limit stops either kind of work from holding up the
/// other.
const ROUND: usize = 256;

impl PagerState {
    pub(crate) fn add_resident(&mut self, blob: &Blob) {
        // While RAM is within the budget nothing is evicted, so only this removes the entries of dropped blobs.
        if self.eviction_queue.len() > 2 * self.residents + ROUND {
            self.eviction_queue.retain(WeakBlob::is_live);
        }
        self.eviction_queue.push_back(blob.downgrade());
        self.residents += 1;
        self.stats.resident_bytes += u64::from(blob.size());
    }

    pub(crate) fn remove_resident(&mut self, size: u32) {
        self.residents -= 1;
        self.stats.resident_bytes -= u64::from(size);
    }

    pub(crate) fn has_work(&self) -> bool {
        !(self.reads.is_empty() && self.writes.is_empty() && self.removals.is_empty())
    }

    pub(crate) fn is_idle(&self) -> bool {
        !(self.has_work() || self.working)
    }
}

impl PagerShared {
    pub(crate) fn lock(&self) -> MutexGuard<'_, PagerState> {
        lock(&self.state)
    }

    pub(crate) fn notify(&self) {
        self.changed.notify_all();
    }

    pub(crate) fn wait_until(
        &self,
        ready: impl Fn(&PagerState) -> bool,
    ) -> MutexGuard<'_, PagerState> {
        let mut pager = self.lock();
        while !ready(&pager) {
            pager = self.changed.wait(pager).unwrap_or_else(PoisonError::into_inner);
        }
        pager
    }

    /// The main loop of the pager's thread.
    pub(crate) fn work_until_closed(&self) {
        while !self.wait_until(|pager| pager.closed || pager.has_work()).closed {
            self.round();
        }
    }

    /// Does one round of work: some reads ahead, the pending removals, and some writes.
    pub(crate) fn round(&self) {
        let mut pager = self.lock();
        let (reads, writes) = (take_one_round(&mut pager.reads), take_one_round(&mut pager.writes));
        let (store, removals, first_key) =
            (pager.store.clone(), std::mem::take(&mut pager.removals), pager.next_key);
        pager.next_key += writes.len() as u64;
        pager.working = true;
        drop(pager);

        let mut outcome = reads
            .iter()
            .filter_map(WeakBlob::upgrade)
            .map(|blob| blob.finish_prefetch())
            .fold(Ok(()), Result::and);
        if let Some(store) = store {
            let removed = if removals.is_empty() {
                Ok(())
            } else {
                store.call(|store| store.remove(&removals))
            };
            let stored = self.write(&store, first_key, writes).and(removed);
            outcome =
                outcome.and(stored.map_err(|error| PagingError::StoreUnwritable(error.kind())));
        }

        let mut pager = self.lock();
        (pager.fault, pager.working) = (pager.fault.or(outcome.err()), false);
        self.notify();
    }

    /// Writes `blobs` to `store`. If that fails, they and all the other blobs waiting to be written stay in RAM,
    /// and return to the eviction queue.
    fn write(
        &self,
        store: &GuardedStore,
        first_key: u64,
        mut blobs: Vec<Blob>,
    ) -> std::io::Result<()> {
        let mut taken = size_of_all(&blobs);
        blobs.retain(Blob::is_shared);
        let pages: Result<Vec<_>, _> = blobs.iter().map(Blob::peek).collect();
        let written = pages.map_err(std::io::Error::other).and_then(|pages| {
            let slices =
                Vec::from_iter((first_key..).zip(pages.iter().map(|page| page.as_slice())));
            if slices.is_empty() { Ok(()) } else { store.call(|store| store.write(&slices)) }
        });

        let mut pager = self.lock();
        if written.is_ok() {
            pager.stats.pages_written += blobs.len() as u64;
            pager.stats.bytes_written += size_of_all(&blobs);
            pager.stats.stored_bytes += size_of_all(&blobs);
        } else {
            let waiting = Vec::from(std::mem::take(&mut pager.writes));
            taken += size_of_all(&waiting);
            blobs.extend(waiting);
            pager.eviction_queue.extend(blobs.iter().map(Blob::downgrade));
        }
        drop(pager);
        for (key, blob) in (first_key..).zip(blobs).filter(|_| written.is_ok()) {
            blob.written_to(Location::Store(store.clone(), key));
        }
        self.lock().bytes_to_write -= taken;
        written
    }
}

fn take_one_round<T>(queue: &mut VecDeque<T>) -> Vec<T> {
    queue.drain(..queue.len().min(ROUND)).collect()
}

fn size_of_all(blobs: &[Blob]) -> u64 {
    blobs.iter().map(|blob| u64::from(blob.size())).sum()
}
