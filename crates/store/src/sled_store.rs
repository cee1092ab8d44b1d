use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::PageStore;
use crate::folder::Folder;

/// A [`PageStore`] in sled, in a folder that is made for it and deleted with it.
///
/// Neither the folder nor sled's threads exist until the first page is written. The folder is never
/// opened again, since a damaged one can open as if it were empty: what must last is in the world file.
#[derive(Debug)]
pub struct SledStore {
    parent: PathBuf,
    open: OnceLock<Open>,
}

/// The database is dropped before its folder.
#[derive(Debug)]
struct Open {
    db: sled::Db,
    folder: Folder,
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
        Self { parent, open: OnceLock::new() }
    }

    fn open(&self) -> io::Result<&Open> {
        if let Some(open) = self.open.get() {
            return Ok(open);
        }
        let folder = Folder::create_in(&self.parent)?;
        let config =
            sled::Config::new().path(folder.data()).cache_capacity(CACHE).flush_every_ms(None);
        let db = config.open().map_err(io_error)?;
        Ok(self.open.get_or_init(|| Open { db, folder }))
    }

    fn db(&self) -> io::Result<&sled::Db> {
        Ok(&self.open.get().ok_or(ErrorKind::NotFound)?.db)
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
        let Open { db, folder } = self.open()?;
        folder.check()?;
        for (key, page) in pages {
            for (name, piece) in names(*key).zip(page.chunks(PIECE)) {
                db.insert(name, piece).map_err(io_error)?;
            }
        }
        // Until now they are in sled's buffers, and a full disk would show only after they had left ours.
        db.flush().map(drop).map_err(io_error)
    }

    fn read(&self, key: u64, page: &mut [u8]) -> io::Result<()> {
        for (name, piece) in names(key).zip(page.chunks_mut(PIECE)) {
            let kept =
                self.db()?.get(name).map_err(io_error)?.filter(|kept| kept.len() == piece.len());
            piece.copy_from_slice(&kept.ok_or(ErrorKind::InvalidData)?);
        }
        Ok(())
    }

    fn remove(&self, keys: &[u64]) -> io::Result<()> {
        for key in keys {
            for name in names(*key) {
                if self
                    .db()?
                    .remove(name)
                    .map_err(io_error)?
                    .is_none_or(|piece| piece.len() < PIECE)
                {
                    break;
                }
            }
        }
        Ok(())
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
