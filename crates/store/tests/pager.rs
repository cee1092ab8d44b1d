//! The pager and its stores, with blobs that mean nothing.
#![cfg(all(not(loom), feature = "sled"))]

use std::path::Path;
use std::{fs, io};

use townsfolk_core::PagingError;
use townsfolk_store::{Blob, PageStore, Pager, RamStore, SledStore};

fn pager(budget: u64, store: impl PageStore) -> Pager {
    let mut pager = Pager::default();
    pager.set_store(store);
    pager.set_budget(Some(budget));
    pager
}

fn blobs(pager: &Pager, count: u8, size: usize) -> Vec<Blob> {
    (0..count).map(|number| pager.admit_copy(&vec![number; size])).collect()
}

fn listing(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).expect("a folder").flatten();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.file_name().to_string_lossy().into_owned()));
    names.sort();
    names
}

#[test]
fn what_is_in_use_stays_and_the_rest_goes() {
    let mut pager = pager(4_000, RamStore::default());
    let blobs = blobs(&pager, 20, 1_000);
    for cold in blobs[2..].iter().cycle().take(54) {
        [&blobs[0], &blobs[1], cold].iter().for_each(|blob| _ = blob.fetch().unwrap());
        pager.settle().unwrap();
        assert!(pager.stats().resident_bytes <= 4_000);
    }
    let stats = pager.stats();
    assert_eq!(stats.hits + stats.misses, 3 * 54);
    assert!(
        (50..=60).contains(&stats.misses),
        "the two that are always wanted are nearly always there: {stats:?}"
    );
    assert!(stats.pages_written <= 20, "none is written twice");

    drop(blobs);
    pager.settle().unwrap();
    assert_eq!((pager.stats().resident_bytes, pager.stats().stored_bytes), (0, 0));
}

#[test]
fn a_budget_with_no_store_is_an_error_once_and_nothing_is_lost() {
    let mut pager = Pager::default();
    pager.set_budget(Some(0));
    let blob = pager.admit_copy(b"kept");
    assert_eq!([pager.settle(), pager.settle()], [Err(PagingError::NoStore), Ok(())]);
    assert_eq!((pager.budget(), blob.fetch().unwrap().as_slice()), (None, &b"kept"[..]));
}

#[test]
fn what_is_ordered_is_a_hit() {
    let mut pager = pager(0, RamStore::default());
    let blobs = blobs(&pager, 5, 100);
    pager.settle().unwrap();
    pager.set_budget(Some(500));
    blobs.iter().for_each(|blob| pager.prefetch(blob));
    pager.settle().unwrap();
    blobs.iter().for_each(|blob| _ = blob.fetch().unwrap());
    let stats = pager.stats();
    assert_eq!((stats.hits, stats.misses, stats.pages_read, stats.bytes_read), (5, 0, 5, 500));
}

#[test]
fn a_store_that_panics_or_lies_is_an_error() {
    struct Liar(bool);
    impl PageStore for Liar {
        fn write(&self, _: &[(u64, &[u8])]) -> io::Result<()> {
            assert!(self.0, "a store's own bug");
            Ok(())
        }
        fn read(&self, _: u64, _: &mut [u8]) -> io::Result<()> {
            Ok(())
        }
        fn remove(&self, _: &[u64]) -> io::Result<()> {
            Ok(())
        }
    }
    let mut pager = pager(0, Liar(false));
    let blob = pager.admit_copy(b"kept");
    assert_eq!(pager.settle(), Err(PagingError::StoreUnwritable(io::ErrorKind::InvalidData)));
    assert_eq!(blob.fetch().unwrap().as_slice(), b"kept");
    pager.set_store(Liar(true));
    pager.settle().unwrap();
    assert_eq!(blob.fetch().unwrap_err(), PagingError::StoreDamaged);
}

#[test]
fn sled_takes_any_size_is_opened_only_at_need_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut pager = pager(1 << 20, SledStore::in_folder(&folder));
    let sizes = [0, 1, 5_999, 6_000, 6_001, 12_000, 300_000];
    let bytes = sizes.map(|size| Vec::from_iter((0..size).map(|at| (at % 251) as u8)));
    let blobs = bytes.each_ref().map(|bytes| pager.admit_copy(bytes));
    pager.settle().unwrap();
    assert!(listing(folder.path()).is_empty());

    pager.set_budget(Some(0));
    pager.settle().unwrap();
    drop(pager);
    assert_eq!(listing(folder.path()).len(), 1, "blobs outlive their pager");
    blobs
        .iter()
        .zip(&bytes)
        .for_each(|(blob, bytes)| assert_eq!(blob.peek().unwrap().as_slice(), bytes));
    drop(blobs);
    assert!(listing(folder.path()).is_empty());
}

#[test]
fn a_sweep_takes_only_what_is_ours_and_abandoned() {
    let [running, elsewhere] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let parent = running.path();
    let live = SledStore::in_folder(parent);
    live.write(&[(1, b"live")]).unwrap();
    let marker = fs::read(parent.join(&listing(parent)[0]).join("in-use")).unwrap();
    let make = |folder: &Path, marker: Option<&[u8]>| {
        fs::create_dir_all(folder.join("pages")).unwrap();
        fs::write(folder.join("pages/db"), "data").unwrap();
        marker.inspect(|marker| fs::write(folder.join("in-use"), marker).unwrap());
    };
    make(&parent.join("townsfolk-paging-unmarked"), None);
    make(&parent.join("townsfolk-paging-mismarked"), Some(b"mine"));
    make(&parent.join("a-copy"), Some(&marker));
    make(elsewhere.path(), Some(&marker));
    #[cfg(unix)]
    std::os::unix::fs::symlink(&elsewhere, parent.join("townsfolk-paging-link")).unwrap();
    make(&parent.join("townsfolk-paging-shared"), Some(&marker));
    fs::write(parent.join("townsfolk-paging-shared/notes"), "someone's").unwrap();
    let kept = listing(parent);
    make(&parent.join("townsfolk-paging-crashed"), Some(&marker));

    drop(SledStore::in_folder(parent));
    assert_eq!(listing(parent), kept);
    assert_eq!(listing(&parent.join("townsfolk-paging-shared")), ["notes"]);
    for name in kept.iter().filter(|name| !name.ends_with("shared")) {
        assert!(parent.join(name).join("pages/db").exists(), "{name}");
    }
}
