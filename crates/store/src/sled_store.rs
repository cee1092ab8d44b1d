use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use crate::PageStore;
use crate::paging_folder::PagingFolder;

/// A [`PageStore`] in sled, in a folder that is made for it and deleted with it.
///
/// Neither the folder nor sled's threads exist until the first page is written. The folder is never
/// opened again, since a damaged one can open as if it were empty: what must last is in the world file.
#[derive(Debug)]
pub struct SledStore {
    parent: PathBuf,
    /// Oldest first. A sled database refuses every write after one has failed, so the store then opens another.
    databases: RwLock<Vec<Arc<Database>>>,
}

/// One sled database, for the keys from `first_key` on. `db` is declared first, so that it is closed before its
/// folder is deleted.
#[derive(Debug)]
struct Database {
    db: sled::Db,
    folder: PagingFolder,
    first_key: u64,
    failed: AtomicBool,
}

/// Pages are stored in pieces of this many bytes. With larger values, sled's RAM grows with its data.
const PIECE: usize = 6_000;
/// The size of sled's cache. It is small because the pager does the caching, and because sled overruns it
/// severalfold.
const CACHE: u64 = 8 << 20;

impl SledStore {
    /// A store whose folder will be in `parent`. Any that crashed runs have left there are deleted now.
    pub fn in_folder(parent: impl AsRef<Path>) -> Self {
        let parent = std::path::absolute(&parent).unwrap_or_else(|_| parent.as_ref().to_owned());
        PagingFolder::sweep(&parent);
        Self { parent, databases: RwLock::default() }
    }

    /// The database whose range of keys includes `key`.
    fn database(&self, key: u64) -> Option<Arc<Database>> {
        let databases = self.databases.read().unwrap_or_else(PoisonError::into_inner);
        databases.iter().rfind(|database| database.first_key <= key).cloned()
    }
}

impl Database {
    fn begin(parent: &Path, first_key: u64) -> io::Result<Self> {
        let folder = PagingFolder::create_in(parent)?;
        // A temporary database is never synced to the disk. Off Linux, each flush would otherwise wait for a full sync.
        let config = sled::Config::new().path(folder.data()).temporary(true);
        let config = config.cache_capacity(CACHE).flush_every_ms(None);
        Ok(Self { db: config.open().map_err(io_error)?, folder, first_key, failed: false.into() })
    }

    fn is_sound(&self) -> bool {
        !self.failed.load(Ordering::Relaxed)
    }

    fn write(&self, pages: &[(u64, &[u8])]) -> io::Result<()> {
        self.folder.check()?;
        for (key, page) in pages {
            for (name, piece) in piece_keys(*key).zip(page.chunks(PIECE)) {
                self.db.insert(name, piece).map_err(io_error)?;
            }
        }
        // Without a flush the pages would stay in sled's buffers, and a full disk would show only after the pager
        // had dropped its copies.
        self.db.flush().map(drop).map_err(io_error)
    }

    fn remove(&self, key: u64) -> io::Result<()> {
        for name in piece_keys(key) {
            if self.db.remove(name).map_err(io_error)?.is_none_or(|piece| piece.len() < PIECE) {
                break;
            }
        }
        Ok(())
    }

    fn note_failure(&self, outcome: io::Result<()>) -> io::Result<()> {
        outcome.inspect_err(|_| self.failed.store(true, Ordering::Relaxed))
    }
}

impl Default for SledStore {
    /// A store in the system's folder for temporary files.
    fn default() -> Self {
        Self::in_folder(std::env::temp_dir())
    }
}

impl PageStore for SledStore {
    fn write(&self, pages: &[(u64, &[u8])]) -> io::Result<()> {
        let Some(&(first_key, _)) = pages.first() else { return Ok(()) };
        if let Some(database) = self.database(first_key).filter(|database| database.is_sound()) {
            return database.note_failure(database.write(pages));
        }
        let database = Database::begin(&self.parent, first_key)?;
        database.write(pages)?;
        self.databases.write().unwrap_or_else(PoisonError::into_inner).push(Arc::new(database));
        Ok(())
    }

    fn read(&self, key: u64, page: &mut [u8]) -> io::Result<()> {
        let database = self.database(key).ok_or(ErrorKind::NotFound)?;
        for (name, piece) in piece_keys(key).zip(page.chunks_mut(PIECE)) {
            let kept =
                database.db.get(name).map_err(io_error)?.filter(|kept| kept.len() == piece.len());
            piece.copy_from_slice(&kept.ok_or(ErrorKind::InvalidData)?);
        }
        Ok(())
    }

    fn remove(&self, keys: &[u64]) -> io::Result<()> {
        keys.iter().try_for_each(|key| {
            let database = self.database(*key).filter(|database| database.is_sound());
            database.map_or(Ok(()), |database| database.note_failure(database.remove(*key)))
        })
    }
}

/// The keys of a page's pieces. Pages that are written together, as one mind's are, sort together.
fn piece_keys(key: u64) -> impl Iterator<Item = [u8; 16]> {
    (0..).map(move |piece: u128| (u128::from(key) << 64 | piece).to_be_bytes())
}

fn io_error(error: sled::Error) -> io::Error {
    match error {
        sled::Error::Io(error) => error,
        other => io::Error::new(ErrorKind::InvalidData, other),
    }
}
