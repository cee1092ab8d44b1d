use std::fmt;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};

use rkyv::util::AlignedVec;
use townsfolk_core::PagingError;

use crate::depot::Depot;
use crate::medium::Home;
use crate::sync::{Mutex, lock};

/// Shared bytes, aligned so that an archive can be read where it lies.
pub type Bytes = Arc<AlignedVec<8>>;

/// Some bytes that never change, wherever they are: in RAM, in a page store, or in a world file.
///
/// They can be read for as long as any clone lasts, also after their [`Pager`](crate::Pager) has gone.
#[derive(Clone)]
pub struct Blob(Arc<Inner>);

/// A blob that may have been dropped.
pub(crate) struct Tag(Weak<Inner>);

struct Inner {
    digest: u64,
    size: u32,
    depot: Arc<Depot>,
    /// Never held during I/O. It is locked before the depot's books, never after.
    state: Mutex<State>,
}

/// Has `ram`, `home` or both. `ram` goes only once there is a `home`.
struct State {
    ram: Option<Bytes>,
    home: Option<Home>,
    /// Whether it has been wanted since it was last up for eviction.
    used: bool,
    /// Whether it is waiting to be fetched ahead.
    ordered: bool,
}

impl Blob {
    pub(crate) fn in_ram(depot: &Arc<Depot>, digest: u64, bytes: Bytes) -> Self {
        let blob = Self::new(depot, digest, bytes.len() as u32, Some(bytes), None);
        depot.books().enter(&blob);
        blob
    }

    pub(crate) fn at_home(depot: &Arc<Depot>, digest: u64, size: u32, home: Home) -> Self {
        Self::new(depot, digest, size, None, Some(home))
    }

    fn new(
        depot: &Arc<Depot>,
        digest: u64,
        size: u32,
        ram: Option<Bytes>,
        home: Option<Home>,
    ) -> Self {
        let state = Mutex::new(State { ram, home, used: true, ordered: false });
        Self(Arc::new(Inner { digest, size, depot: Arc::clone(depot), state }))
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
                self.0.depot.hits.fetch_add(1, Ordering::Relaxed);
                Ok(bytes)
            }
            Err(home) => {
                self.0.depot.books().stats.misses += 1;
                self.read(&home).map(|bytes| self.land(bytes))
            }
        }
    }

    /// The bytes, for a pass over everything. It has no bearing on what is in RAM.
    pub fn peek(&self) -> Result<Bytes, PagingError> {
        self.find(false).or_else(|home| self.read(&home))
    }

    /// Whether [`fetch`](Self::fetch) would have no need to read, just now.
    pub fn is_in_ram(&self) -> bool {
        lock(&self.0.state).ram.is_some()
    }

    /// It will not be wanted soon, and so gets no second chance to stay in RAM.
    pub fn demote(&self) {
        lock(&self.0.state).used = false;
    }

    pub(crate) fn tag(&self) -> Tag {
        Tag(Arc::downgrade(&self.0))
    }

    /// Whether anyone else still has it.
    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// It will be wanted soon. True if that takes a read that has not been asked for yet.
    pub(crate) fn order(&self) -> bool {
        let mut state = lock(&self.0.state);
        state.used = true;
        state.ram.is_none() && !std::mem::replace(&mut state.ordered, true)
    }

    /// Does the read that was ordered, unless a miss has done it first.
    pub(crate) fn deliver(&self) -> Result<(), PagingError> {
        let read = self.find(false).or_else(|home| self.read(&home).map(|bytes| self.land(bytes)));
        lock(&self.0.state).ordered = false;
        read.map(drop)
    }

    /// It has been taken off the clock, and goes back on, or out of RAM, or to be written first.
    pub(crate) fn evict(&self) {
        self.settle(&mut lock(&self.0.state));
    }

    /// It has been written to `home`.
    pub(crate) fn house(&self, home: Home) {
        let mut state = lock(&self.0.state);
        state.home = Some(home);
        self.settle(&mut state);
    }

    fn settle(&self, state: &mut State) {
        let mut books = self.0.depot.books();
        if std::mem::take(&mut state.used) {
            books.clock.push_back(self.tag());
        } else if state.home.is_some() {
            state.ram = None;
            books.leave(self.size());
        } else {
            books.leaving += u64::from(self.size());
            books.writes.push_back(self.clone());
        }
    }

    fn find(&self, wanted: bool) -> Result<Bytes, Home> {
        let mut state = lock(&self.0.state);
        state.used |= wanted && state.ram.is_some();
        state
            .ram
            .clone()
            .ok_or_else(|| state.home.clone().expect("bytes leave RAM only for a home"))
    }

    fn read(&self, home: &Home) -> Result<Bytes, PagingError> {
        let bytes = home.read(self.size(), self.digest())?;
        let stats = &mut self.0.depot.books().stats;
        stats.pages_read += 1;
        stats.bytes_read += u64::from(self.size());
        Ok(bytes)
    }

    /// Two threads can read it at once, and the first to get here is the one that counts.
    fn land(&self, bytes: Bytes) -> Bytes {
        let mut state = lock(&self.0.state);
        if state.ram.is_none() {
            self.0.depot.books().enter(self);
        }
        Arc::clone(state.ram.get_or_insert(bytes))
    }
}

impl Tag {
    /// What this gives must not be dropped while the books are locked.
    pub(crate) fn blob(&self) -> Option<Blob> {
        self.0.upgrade().map(Blob)
    }

    pub(crate) fn is_live(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        let (mut state, mut books) = (lock(&self.state), self.depot.books());
        if state.ram.is_some() {
            books.leave(self.size);
        }
        if let Some(Home::Store(store, key)) = state.home.take() {
            books.stats.stored_bytes -= u64::from(self.size);
            // One that has been replaced is left to go as a whole.
            if books.store.as_ref().is_some_and(|present| present.is(&store)) {
                books.removals.push(key);
            }
        }
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "blob {:016x} of {} bytes", self.digest(), self.size())
    }
}
