//! What a pager shares with its blobs and its thread, and that thread's work.

use std::collections::VecDeque;
use std::sync::PoisonError;
use std::sync::atomic::AtomicU64;

use townsfolk_core::PagingError;

use crate::Blob;
use crate::blob::Tag;
use crate::medium::{Home, Store};
use crate::sync::{Condvar, Mutex, MutexGuard, lock};

/// How paging has gone in this run. None of it is part of the world, and it can differ between runs.
///
/// A dormant character's recent memory and ties, and a dormant stage, count as pages too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PagingStats {
    /// Pages that were in RAM when they were wanted.
    pub hits: u64,
    /// Pages that were not, and were read while the caller waited.
    pub misses: u64,
    /// Times that the caller waited for the page store to catch up with writing.
    pub waits: u64,
    /// Pages read from the page store or the world file, for any reason.
    pub pages_read: u64,
    /// Their bytes.
    pub bytes_read: u64,
    /// Pages written to the page store.
    pub pages_written: u64,
    /// Their bytes.
    pub bytes_written: u64,
    /// The bytes in RAM that count against the budget.
    pub resident_bytes: u64,
    /// The bytes in the page store that are still needed.
    pub stored_bytes: u64,
}

#[derive(Default)]
pub(crate) struct Depot {
    books: Mutex<Books>,
    /// Told when there is work, and when a round of it is over.
    changed: Condvar,
    /// Apart from the books, so that a hit takes only its blob's lock.
    pub(crate) hits: AtomicU64,
}

/// A blob in RAM is in one place: on the `clock`, among the `writes`, or in the round under way.
#[derive(Default)]
pub(crate) struct Books {
    /// Next for eviction first. One that has been used goes round again instead.
    pub(crate) clock: VecDeque<Tag>,
    residents: usize,
    pub(crate) reads: VecDeque<Tag>,
    pub(crate) writes: VecDeque<Blob>,
    pub(crate) removals: Vec<u64>,
    /// The bytes that are being written, or are waiting to be.
    pub(crate) leaving: u64,
    pub(crate) store: Option<Store>,
    keys: u64,
    working: bool,
    pub(crate) closed: bool,
    /// The first failure that has not been reported.
    pub(crate) fault: Option<PagingError>,
    pub(crate) stats: PagingStats,
}

/// The most reads, and the most writes, in one round. Neither then waits long for the other.
const ROUND: usize = 256;

impl Books {
    pub(crate) fn enter(&mut self, blob: &Blob) {
        // With no budget pressing, nothing else clears out the tags of what has been dropped.
        if self.clock.len() > 2 * self.residents + ROUND {
            self.clock.retain(Tag::is_live);
        }
        self.clock.push_back(blob.tag());
        self.residents += 1;
        self.stats.resident_bytes += u64::from(blob.size());
    }

    pub(crate) fn leave(&mut self, size: u32) {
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

impl Depot {
    pub(crate) fn books(&self) -> MutexGuard<'_, Books> {
        lock(&self.books)
    }

    pub(crate) fn notify(&self) {
        self.changed.notify_all();
    }

    pub(crate) fn wait_until(&self, ready: impl Fn(&Books) -> bool) -> MutexGuard<'_, Books> {
        let mut books = self.books();
        while !ready(&books) {
            books = self.changed.wait(books).unwrap_or_else(PoisonError::into_inner);
        }
        books
    }

    /// The pager's thread.
    pub(crate) fn serve(&self) {
        while !self.wait_until(|books| books.closed || books.has_work()).closed {
            self.round();
        }
    }

    /// Does some of each kind of work.
    pub(crate) fn round(&self) {
        let mut books = self.books();
        let (reads, writes) = (some_of(&mut books.reads), some_of(&mut books.writes));
        let (store, removals, first_key) =
            (books.store.clone(), std::mem::take(&mut books.removals), books.keys);
        books.keys += writes.len() as u64;
        books.working = true;
        drop(books);

        let mut outcome =
            reads.iter().filter_map(Tag::blob).map(|blob| blob.deliver()).fold(Ok(()), Result::and);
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

        let mut books = self.books();
        (books.fault, books.working) = (books.fault.or(outcome.err()), false);
        self.notify();
    }

    /// If it fails, these and all that wait behind them go back on the clock, still in RAM.
    fn write(&self, store: &Store, first_key: u64, mut blobs: Vec<Blob>) -> std::io::Result<()> {
        let mut taken = size_of_all(&blobs);
        blobs.retain(Blob::is_shared);
        let pages: Result<Vec<_>, _> = blobs.iter().map(Blob::peek).collect();
        let written = pages.map_err(std::io::Error::other).and_then(|pages| {
            let slices =
                Vec::from_iter((first_key..).zip(pages.iter().map(|page| page.as_slice())));
            if slices.is_empty() { Ok(()) } else { store.call(|store| store.write(&slices)) }
        });

        let mut books = self.books();
        if written.is_ok() {
            books.stats.pages_written += blobs.len() as u64;
            books.stats.bytes_written += size_of_all(&blobs);
            books.stats.stored_bytes += size_of_all(&blobs);
        } else {
            let waiting = Vec::from(std::mem::take(&mut books.writes));
            taken += size_of_all(&waiting);
            blobs.extend(waiting);
            books.clock.extend(blobs.iter().map(Blob::tag));
        }
        drop(books);
        for (key, blob) in (first_key..).zip(blobs).filter(|_| written.is_ok()) {
            blob.house(Home::Store(store.clone(), key));
        }
        self.books().leaving -= taken;
        written
    }
}

fn some_of<T>(queue: &mut VecDeque<T>) -> Vec<T> {
    queue.drain(..queue.len().min(ROUND)).collect()
}

fn size_of_all(blobs: &[Blob]) -> u64 {
    blobs.iter().map(|blob| u64::from(blob.size())).sum()
}
