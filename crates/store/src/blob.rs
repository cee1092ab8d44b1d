use std::fmt;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};

use rkyv::util::AlignedVec;
use townsfolk_core::{PagedSource, PagingError};

use crate::location::Location;
use crate::pager_shared::PagerShared;
use crate::sync::{Mutex, lock};

/// Shared bytes, aligned so that an archive can be read where it lies.
pub type Bytes = Arc<AlignedVec<8>>;

/// Some bytes that never change, wherever they are: in RAM, in a page store, or in a world file.
///
/// They can be read for as long as any clone lasts, also after their [`Pager`](crate::Pager) has gone.
#[derive(Clone)]
pub struct Blob(Arc<BlobShared>);

/// A reference that does not keep its blob alive.
pub(crate) struct WeakBlob(Weak<BlobShared>);

struct BlobShared {
    digest: u64,
    size: u32,
    shared: Arc<PagerShared>,
    /// Never held during I/O. To avoid a deadlock, it is locked before the pager's lock and never after.
    state: Mutex<BlobState>,
}

/// A blob has `ram`, `location` or both. Its `ram` is dropped only once it has a `location`.
struct BlobState {
    ram: Option<Bytes>,
    location: Option<Location>,
    /// Whether the blob has been fetched since its last turn for eviction.
    used: bool,
    /// Whether it is waiting to be fetched ahead.
    prefetch_pending: bool,
}

impl Blob {
    pub(crate) fn in_ram(shared: &Arc<PagerShared>, digest: u64, bytes: Bytes) -> Self {
        let blob = Self::new(shared, digest, bytes.len() as u32, Some(bytes), None);
        shared.lock().add_resident(&blob);
        blob
    }

    pub(crate) fn stored_at(
        shared: &Arc<PagerShared>,
        digest: u64,
        size: u32,
        location: Location,
    ) -> Self {
        Self::new(shared, digest, size, None, Some(location))
    }

    fn new(
        shared: &Arc<PagerShared>,
        digest: u64,
        size: u32,
        ram: Option<Bytes>,
        location: Option<Location>,
    ) -> Self {
        let state = Mutex::new(BlobState { ram, location, used: true, prefetch_pending: false });
        Self(Arc::new(BlobShared { digest, size, shared: Arc::clone(shared), state }))
    }

    /// The XXH3-64 of the bytes.
    pub fn digest(&self) -> u64 {
        self.0.digest
    }

    /// How many bytes there are.
    pub fn size(&self) -> u32 {
        self.0.size
    }

    /// The bytes, which then stay in RAM while there is room. A miss reads them on this thread.
    pub fn fetch(&self) -> Result<Bytes, PagingError> {
        match self.find(true) {
            Ok(bytes) => {
                self.0.shared.hits.fetch_add(1, Ordering::Relaxed);
                Ok(bytes)
            }
            Err(location) => {
                self.0.shared.lock().stats.misses += 1;
                self.read(&location).map(|bytes| self.keep_in_ram(bytes))
            }
        }
    }

    /// The bytes, without bringing them into RAM or marking them as used. It is meant for a pass over every blob,
    /// such as a save.
    pub fn peek(&self) -> Result<Bytes, PagingError> {
        self.find(false).or_else(|location| self.read(&location))
    }

    /// Whether [`fetch`](Self::fetch) would have no need to read, just now.
    pub fn is_in_ram(&self) -> bool {
        lock(&self.0.state).ram.is_some()
    }

    /// Marks the blob as unused, so that it is evicted at its next turn.
    pub fn demote(&self) {
        lock(&self.0.state).used = false;
    }

    pub(crate) fn downgrade(&self) -> WeakBlob {
        WeakBlob(Arc::downgrade(&self.0))
    }

    /// Whether another clone of the blob exists.
    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// Marks the blob as about to be used. Returns true if the caller should queue a read, because the blob is
    /// neither in RAM nor already queued.
    pub(crate) fn request_prefetch(&self) -> bool {
        let mut state = lock(&self.0.state);
        state.used = true;
        state.ram.is_none() && !std::mem::replace(&mut state.prefetch_pending, true)
    }

    /// Does a queued read, unless a miss has already brought the bytes into RAM.
    pub(crate) fn finish_prefetch(&self) -> Result<(), PagingError> {
        let read = self
            .find(false)
            .or_else(|location| self.read(&location).map(|bytes| self.keep_in_ram(bytes)));
        lock(&self.0.state).prefetch_pending = false;
        read.map(drop)
    }

    /// Takes the blob's turn for eviction. A used blob gets a second chance. An unused one leaves RAM, or is queued
    /// for writing if RAM has its only copy.
    pub(crate) fn evict(&self) {
        self.evict_or_requeue(&mut lock(&self.0.state));
    }

    /// Records that the bytes have been written to `location`, and finishes the eviction.
    pub(crate) fn written_to(&self, location: Location) {
        let mut state = lock(&self.0.state);
        state.location = Some(location);
        self.evict_or_requeue(&mut state);
    }

    fn evict_or_requeue(&self, state: &mut BlobState) {
        let mut pager = self.0.shared.lock();
        if std::mem::take(&mut state.used) {
            pager.eviction_queue.push_back(self.downgrade());
        } else if state.location.is_some() {
            state.ram = None;
            pager.remove_resident(self.size());
        } else {
            pager.bytes_to_write += u64::from(self.size());
            pager.writes.push_back(self.clone());
        }
    }

    fn find(&self, wanted: bool) -> Result<Bytes, Location> {
        let mut state = lock(&self.0.state);
        state.used |= wanted && state.ram.is_some();
        state.ram.clone().ok_or_else(|| {
            state.location.clone().expect("bytes leave RAM only once they are stored")
        })
    }

    fn read(&self, location: &Location) -> Result<Bytes, PagingError> {
        let bytes = location.read(self.size(), self.digest())?;
        let stats = &mut self.0.shared.lock().stats;
        stats.pages_read += 1;
        stats.bytes_read += u64::from(self.size());
        Ok(bytes)
    }

    /// Keeps `bytes` in RAM. If two threads have read the blob at once, the first copy to arrive is kept.
    fn keep_in_ram(&self, bytes: Bytes) -> Bytes {
        let mut state = lock(&self.0.state);
        if state.ram.is_none() {
            self.0.shared.lock().add_resident(self);
        }
        Arc::clone(state.ram.get_or_insert(bytes))
    }
}

impl PagedSource<Bytes> for Blob {
    fn fetch(&self) -> Result<Bytes, PagingError> {
        self.fetch()
    }
}

impl WeakBlob {
    /// The blob, if it still exists. Dropping a blob takes the pager's lock, so do not drop the result while
    /// holding that lock.
    pub(crate) fn upgrade(&self) -> Option<Blob> {
        self.0.upgrade().map(Blob)
    }

    pub(crate) fn is_live(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl Drop for BlobShared {
    fn drop(&mut self) {
        let (mut state, mut pager) = (lock(&self.state), self.shared.lock());
        if state.ram.is_some() {
            pager.remove_resident(self.size);
        }
        if let Some(Location::Store(store, key)) = state.location.take() {
            pager.stats.stored_bytes -= u64::from(self.size);
            // A store that has been replaced is dropped as a whole, so its keys need no removal.
            if pager.store.as_ref().is_some_and(|present| present.is(&store)) {
                pager.removals.push(key);
            }
        }
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "blob {:016x} of {} bytes", self.digest(), self.size())
    }
}
