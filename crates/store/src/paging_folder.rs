//! A folder for one process's paging. It is deleted when it is dropped, or after a crash by a later process.
//!
//! A folder is deleted only if it has our prefix, holds our marker, and no process has that locked.
//! Even then only the marker and the data go, so it stays if anything else has been put in it.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::file_lock;

const PREFIX: &str = "townsfolk-paging-";
const MARKER: &str = "in-use";
const MARK: &str =
    "A running townsfolk world pages to this folder. Once that has ended, it is safe to delete.\n";
const DATA: &str = "pages";

#[derive(Debug)]
pub(crate) struct PagingFolder {
    path: PathBuf,
    /// Open and locked until the folder is deleted. The system releases the lock however the process ends.
    marker: Option<File>,
}

impl PagingFolder {
    pub(crate) fn create_in(parent: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
        let mut marker = File::create_new(folder.path().join(MARKER))?;
        // Locked before it is marked, so that no sweep finds it marked and free.
        file_lock::lock(&marker)?;
        marker.write_all(MARK.as_bytes())?;
        Ok(Self { path: folder.keep(), marker: Some(marker) })
    }

    /// Deletes what runs that crashed have left in `parent`.
    pub(crate) fn sweep(parent: &Path) {
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            let is_ours = entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX));
            if is_ours && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                drop(Self::abandoned(entry.path()));
            }
        }
    }

    pub(crate) fn data(&self) -> PathBuf {
        self.path.join(DATA)
    }

    /// Fails if someone has deleted the data. Writes to its open files would still succeed, and hide the loss.
    #[cfg(panic = "unwind")]
    pub(crate) fn check(&self) -> io::Result<()> {
        fs::metadata(self.data()).map(drop)
    }

    fn abandoned(path: PathBuf) -> Option<Self> {
        fs::symlink_metadata(path.join(MARKER)).ok().filter(fs::Metadata::is_file)?;
        let (marker, mut text) = (File::open(path.join(MARKER)).ok()?, String::new());
        file_lock::try_lock(&marker).then_some(())?;
        (&marker).take(MARK.len() as u64 + 1).read_to_string(&mut text).ok()?;
        (text == MARK).then(|| Self { path, marker: Some(marker) })
    }
}

impl Drop for PagingFolder {
    fn drop(&mut self) {
        // The marker goes last, so that what cannot be deleted now is swept up later.
        let left = fs::remove_dir_all(self.data())
            .is_err_and(|error| error.kind() != io::ErrorKind::NotFound);
        if !left && fs::remove_file(self.path.join(MARKER)).is_ok() {
            // On Windows a deleted file can stay in its folder until it is closed.
            self.marker = None;
            // This fails if someone has put a file of their own here, and the folder should then stay.
            let _ = fs::remove_dir(&self.path);
        }
    }
}
