use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use crate::PageStore;
use crate::folder::Folder;

/// A [`PageStore`] in sled, in a folder that is made for it and deleted with it.
///
/// Neither the folder nor sled's threads exist until the first page is written. The folder is never
/// opened again, since a damaged one can open as if it were empty: what must last is in the world file.
#[derive(Debug)]
pub struct SledStore {
    parent: PathBuf,
    /// Oldest first. sled refuses every write after one has failed, so another is then begun.
    volumes: RwLock<Vec<Arc<Volume>>>,
}

/// The database is dropped before its folder.
#[derive(Debug)]
struct Volume {
    db: sled::Db,
    folder: Folder,
    first_key: u64,
    failed: AtomicBool,
}

/// With larger values, sled's RAM grows with its data.
const PIECE: usize = 6_000;
/// What is worth keeping in RAM, the pager keeps. sled overruns this severalfold.
const CACHE: u64 = 8 << 20;

impl SledStore {
    /// A store whose folder will be in `parent`. Any that crashed runs have left there are deleted now.
    pub fn in_folder(parent: impl AsRef<Path>) -> Self {
        let parent = std::path::absolute(&parent).unwrap_or_else(|_| parent.as_ref().to_owned());
        Folder::sweep(&parent);
        Self { parent, volumes: RwLock::default() }
    }

    /// The volume that has `key`, or would.
    fn volume(&self, key: u64) -> Option<Arc<Volume>> {
        let volumes = self.volumes.read().unwrap_or_else(PoisonError::into_inner);
        volumes.iter().rfind(|volume| volume.first_key <= key).cloned()
    }
}

impl Volume {
    fn begin(parent: &Path, first_key: u64) -> io::Result<Self> {
        let folder = Folder::create_in(parent)?;
        let config =
            sled::Config::new().path(folder.data()).cache_capacity(CACHE).flush_every_ms(None);
        Ok(Self { db: config.open().map_err(io_error)?, folder, first_key, failed: false.into() })
    }

    fn is_sound(&self) -> bool {
        !self.failed.load(Ordering::Relaxed)
    }

    fn write(&self, pages: &[(u64, &[u8])]) -> io::Result<()> {
        self.folder.check()?;
        for (key, page) in pages {
            for (name, piece) in names(*key).zip(page.chunks(PIECE)) {
                self.db.insert(name, piece).map_err(io_error)?;
            }
        }
        // Until now they are in sled's buffers, and a full disk would show only after they had left ours.
        self.db.flush().map(drop).map_err(io_error)
    }

    fn remove(&self, key: u64) -> io::Result<()> {
        for name in names(key) {
            if self.db.remove(name).map_err(io_error)?.is_none_or(|piece| piece.len() < PIECE) {
                break;
            }
        }
        Ok(())
    }

    fn noting(&self, outcome: io::Result<()>) -> io::Result<()> {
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
        if let Some(volume) = self.volume(first_key).filter(|volume| volume.is_sound()) {
            return volume.noting(volume.write(pages));
        }
        let volume = Volume::begin(&self.parent, first_key)?;
        volume.write(pages)?;
        self.volumes.write().unwrap_or_else(PoisonError::into_inner).push(Arc::new(volume));
        Ok(())
    }

    fn read(&self, key: u64, page: &mut [u8]) -> io::Result<()> {
        let volume = self.volume(key).ok_or(ErrorKind::NotFound)?;
        for (name, piece) in names(key).zip(page.chunks_mut(PIECE)) {
            let kept =
                volume.db.get(name).map_err(io_error)?.filter(|kept| kept.len() == piece.len());
            piece.copy_from_slice(&kept.ok_or(ErrorKind::InvalidData)?);
        }
        Ok(())
    }

    fn remove(&self, keys: &[u64]) -> io::Result<()> {
        keys.iter().try_for_each(|key| {
            let volume = self.volume(*key).filter(|volume| volume.is_sound());
            volume.map_or(Ok(()), |volume| volume.noting(volume.remove(*key)))
        })
    }
}

/// The keys of a page's pieces. Pages that are written together, as one mind's are, sort together.
fn names(key: u64) -> impl Iterator<Item = [u8; 16]> {
    (0..).map(move |piece: u128| (u128::from(key) << 64 | piece).to_be_bytes())
}

fn io_error(error: sled::Error) -> io::Error {
    match error {
        sled::Error::Io(error) => error,
        other => io::Error::new(ErrorKind::InvalidData, other),
    }
}
