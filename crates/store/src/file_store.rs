//! The page store of a game that is built with `panic = "abort"`.
#![cfg_attr(panic = "unwind", expect(unreachable_pub, reason = "only its test uses it"))]

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::PageStore;
use crate::paging_folder::PagingFolder;

/// A [`PageStore`] in one plain file, in a folder that is made for it and deleted with it.
///
/// It takes the place of sled where a panic cannot be caught. The file has nothing in it but pages, which the pager
/// checks, so no damage can lead the store astray. The price is about 50 bytes of RAM for each page.
#[derive(Debug)]
pub struct FileStore {
    parent: PathBuf,
    /// There is none until the first page is written.
    open: Mutex<Option<PageFile>>,
}

/// `file` is declared first, so that it is closed before its folder is deleted.
#[derive(Debug)]
struct PageFile {
    file: File,
    /// If someone deletes it, the open file still holds every page.
    _folder: PagingFolder,
    length: u64,
    slots: BTreeMap<u64, Slot>,
    /// The offsets of the slots that are free, by their size.
    free: BTreeMap<u64, Vec<u64>>,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    offset: u64,
    size: u64,
}

impl FileStore {
    /// A store whose folder will be in `parent`. Any that crashed runs have left there are deleted now.
    pub fn in_folder(parent: impl AsRef<Path>) -> Self {
        let parent = std::path::absolute(&parent).unwrap_or_else(|_| parent.as_ref().to_owned());
        PagingFolder::sweep(&parent);
        Self { parent, open: Mutex::default() }
    }

    fn lock(&self) -> MutexGuard<'_, Option<PageFile>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for FileStore {
    /// A store in the system's folder for temporary files.
    fn default() -> Self {
        Self::in_folder(std::env::temp_dir())
    }
}

impl PageFile {
    fn create_in(parent: &Path) -> io::Result<Self> {
        let folder = PagingFolder::create_in(parent)?;
        fs::create_dir(folder.data())?;
        let file = File::create_new(folder.data().join("db"))?;
        Ok(Self { file, _folder: folder, length: 0, slots: BTreeMap::new(), free: BTreeMap::new() })
    }

    fn write(&mut self, key: u64, page: &[u8]) -> io::Result<()> {
        self.remove(key);
        let size = slot_size(page.len() as u64);
        let offset = self.free.get_mut(&size).and_then(Vec::pop).unwrap_or(self.length);
        self.length = self.length.max(offset + size);
        self.slots.insert(key, Slot { offset, size });
        let written =
            self.file.seek(SeekFrom::Start(offset)).and_then(|_| self.file.write_all(page));
        written.inspect_err(|_| self.remove(key))
    }

    fn remove(&mut self, key: u64) {
        if let Some(Slot { offset, size }) = self.slots.remove(&key) {
            self.free.entry(size).or_default().push(offset);
        }
    }
}

/// Slots come in four sizes to each doubling, so a freed one soon fits another page, and under a fifth is wasted.
fn slot_size(length: u64) -> u64 {
    length.max(1).next_multiple_of((length.next_power_of_two() / 8).max(64))
}

impl PageStore for FileStore {
    fn write(&self, pages: &[(u64, &[u8])]) -> io::Result<()> {
        let mut open = self.lock();
        let file = match &mut *open {
            Some(file) => file,
            none => none.insert(PageFile::create_in(&self.parent)?),
        };
        pages.iter().try_for_each(|(key, page)| file.write(*key, page))
    }

    fn read(&self, key: u64, page: &mut [u8]) -> io::Result<()> {
        let mut open = self.lock();
        let open = open.as_mut().ok_or(ErrorKind::NotFound)?;
        let slot = *open.slots.get(&key).ok_or(ErrorKind::NotFound)?;
        open.file.seek(SeekFrom::Start(slot.offset))?;
        open.file.read_exact(page)
    }

    fn remove(&self, keys: &[u64]) -> io::Result<()> {
        if let Some(file) = &mut *self.lock() {
            keys.iter().for_each(|key| file.remove(*key));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_that_come_and_go_read_back_and_the_file_stops_growing() {
        let folder = tempfile::tempdir().unwrap();
        let store = FileStore::in_folder(&folder);
        let page = |key: u64| vec![key as u8; (key * 977 % 9_000) as usize];
        for key in 0..3_000 {
            store.write(&[(key, &page(key))]).unwrap();
            let Some(old) = key.checked_sub(100) else { continue };
            let mut read = vec![0xff; page(old).len()];
            store.read(old, &mut read).unwrap();
            assert!(read == page(old), "page {old}");
            store.remove(&[old]).unwrap();
            assert_eq!(store.read(old, &mut read).unwrap_err().kind(), ErrorKind::NotFound);
        }
        assert!(store.lock().as_ref().unwrap().length < 2 * 100 * 4_500);
        drop(store);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}
