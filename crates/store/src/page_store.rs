//! The interface to whatever takes evicted pages, and a store in RAM.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::sync::{Mutex, lock};

/// Takes the pages that a memory budget has no room for. It serves one world, and need not outlast it.
///
/// Calls come from several threads at once. What is read back is checked.
pub trait PageStore: Send + Sync + 'static {
    /// Stores each page under its key. Keys only ever rise. Once this succeeds, the pager drops the pages from RAM.
    fn write(&self, pages: &[(u64, &[u8])]) -> io::Result<()>;

    /// Fills `page`, which has the right length, with what was written under `key`.
    fn read(&self, key: u64, page: &mut [u8]) -> io::Result<()>;

    /// Deletes the pages with these keys, which will not be read again.
    fn remove(&self, keys: &[u64]) -> io::Result<()>;
}

/// A [`PageStore`] in RAM, for tests and for games with no disk.
#[derive(Debug, Default)]
pub struct RamStore(Mutex<BTreeMap<u64, Box<[u8]>>>);

/// A [`PageStore`] whose panics are errors, since sled can panic on a damaged file.
#[derive(Clone)]
pub(crate) struct GuardedStore(Arc<dyn PageStore>);

impl GuardedStore {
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
        catch_panic(|| call(&*self.0))
    }
}

/// A panic in the game's own I/O must not take the pager's thread with it.
pub(crate) fn catch_panic<T>(io: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    catch_unwind(AssertUnwindSafe(io)).unwrap_or_else(|_| Err(ErrorKind::InvalidData.into()))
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
