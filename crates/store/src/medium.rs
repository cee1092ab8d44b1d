//! The places that bytes can be when they are not in RAM.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rkyv::util::AlignedVec;
use townsfolk_core::PagingError;
use xxhash_rust::xxh3::xxh3_64;

use crate::sync::{Mutex, lock};
use crate::{Bytes, WorldFile};

/// Takes the pages that a memory budget has no room for. It serves one world, and need not outlast it.
///
/// Calls come from several threads at once. What is read back is checked.
pub trait PageStore: Send + Sync + 'static {
    /// Keeps each page under its key, which is greater than any before it. Once this succeeds they are dropped from RAM.
    fn write(&self, pages: &[(u64, &[u8])]) -> io::Result<()>;

    /// Fills `page`, which has the right length, with what was written under `key`.
    fn read(&self, key: u64, page: &mut [u8]) -> io::Result<()>;

    /// These will not be read again.
    fn remove(&self, keys: &[u64]) -> io::Result<()>;
}

/// A [`PageStore`] in RAM, for tests and for games with no disk.
#[derive(Debug, Default)]
pub struct RamStore(Mutex<BTreeMap<u64, Box<[u8]>>>);

/// Where one blob's bytes can be read from.
#[derive(Clone)]
pub(crate) enum Home {
    File(WorldFile, u64),
    Store(Store, u64),
}

/// A [`PageStore`] whose panics are errors, since sled can panic on a damaged file.
#[derive(Clone)]
pub(crate) struct Store(Arc<dyn PageStore>);

impl Store {
    pub(crate) fn new(store: impl PageStore) -> Self {
        Self(Arc::new(store))
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn call(
        &self,
        call: impl FnOnce(&dyn PageStore) -> io::Result<()>,
    ) -> io::Result<()> {
        caught(|| call(&*self.0))
    }
}

/// A panic in the game's own I/O must not take the pager's thread with it.
pub(crate) fn caught<T>(io: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    catch_unwind(AssertUnwindSafe(io)).unwrap_or_else(|_| Err(ErrorKind::InvalidData.into()))
}

impl Home {
    /// Reads `size` bytes into a buffer that an archive can be used in, if they have this `digest`.
    pub(crate) fn read(&self, size: u32, digest: u64) -> Result<Bytes, PagingError> {
        let mut bytes = AlignedVec::with_capacity(size as usize);
        bytes.resize(size as usize, 0);
        let (read, damaged, unreadable): (_, _, fn(_) -> _) = match self {
            Self::File(file, offset) => (
                file.read_at(*offset, &mut bytes),
                PagingError::FileDamaged,
                PagingError::FileUnreadable,
            ),
            Self::Store(store, key) => (
                store.call(|store| store.read(*key, &mut bytes)),
                PagingError::StoreDamaged,
                PagingError::StoreUnreadable,
            ),
        };
        match read.map_err(|error| error.kind()) {
            Ok(()) if xxh3_64(&bytes) == digest => Ok(Arc::new(bytes)),
            Ok(()) | Err(ErrorKind::InvalidData | ErrorKind::UnexpectedEof) => Err(damaged),
            Err(kind) => Err(unreadable(kind)),
        }
    }
}

impl PageStore for RamStore {
    fn write(&self, pages: &[(u64, &[u8])]) -> io::Result<()> {
        lock(&self.0).extend(pages.iter().map(|(key, page)| (*key, (*page).into())));
        Ok(())
    }

    fn read(&self, key: u64, page: &mut [u8]) -> io::Result<()> {
        lock(&self.0).get(&key).map(|kept| &**kept).ok_or(ErrorKind::NotFound)?.read_exact(page)
    }

    fn remove(&self, keys: &[u64]) -> io::Result<()> {
        let mut pages = lock(&self.0);
        keys.iter().for_each(|key| _ = pages.remove(key));
        Ok(())
    }
}
