//! The hand-off of pages between the game's thread, the pager's and a save's, under loom.
//! Run by `cargo xtask loom`.
#![cfg(loom)]

use std::io;

use townsfolk_core::PagingError;
use townsfolk_store::{Blob, PageStore, Pager, RamStore};

struct Full;

impl PageStore for Full {
    fn write(&self, _: &[(u64, &[u8])]) -> io::Result<()> {
        Err(io::ErrorKind::StorageFull.into())
    }

    fn read(&self, _: u64, _: &mut [u8]) -> io::Result<()> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn remove(&self, _: &[u64]) -> io::Result<()> {
        Ok(())
    }
}

/// Runs `test` on a pager with no room, and a blob that it has just begun to evict.
fn check<S: PageStore>(preemptions: usize, store: fn() -> S, test: fn(Pager, Blob)) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(preemptions);
    model.check(move || {
        let mut pager = Pager::default();
        pager.set_store(store());
        pager.set_budget(Some(0));
        let blob = pager.admit_copy(b"page");
        pager.trim();
        test(pager, blob);
    });
}

fn is_whole(bytes: Result<townsfolk_store::Bytes, PagingError>) -> bool {
    bytes.is_ok_and(|bytes| bytes.as_slice() == b"page")
}

#[test]
fn a_page_can_be_had_at_any_point_on_its_way_out() {
    check(3, RamStore::default, |mut pager, blob| {
        assert!(is_whole(blob.fetch()));
        pager.settle().unwrap();
        let stats = pager.stats();
        assert_eq!((stats.pages_written, stats.resident_bytes, stats.stored_bytes), (1, 0, 4));
    });
}

#[test]
fn a_miss_that_races_a_read_ahead_is_counted_in_ram_once() {
    check(3, RamStore::default, |mut pager, blob| {
        pager.settle().unwrap();
        pager.set_budget(Some(100));
        pager.prefetch(&blob);
        pager.trim();
        assert!(is_whole(blob.fetch()));
        pager.settle().unwrap();
        assert_eq!(pager.stats().resident_bytes, 4);
    });
}

#[test]
fn a_page_whose_write_fails_stays_in_ram_and_that_is_reported() {
    check(
        3,
        || Full,
        |mut pager, blob| {
            assert!(is_whole(blob.fetch()));
            assert_eq!(
                pager.settle(),
                Err(PagingError::StoreUnwritable(io::ErrorKind::StorageFull))
            );
            assert!(is_whole(blob.fetch()));
            assert_eq!(pager.stats().resident_bytes, 4);
        },
    );
}

#[test]
fn a_page_that_is_dropped_on_its_way_out_leaves_nothing() {
    check(3, RamStore::default, |mut pager, blob| {
        drop(blob);
        pager.settle().unwrap();
        assert_eq!((pager.stats().resident_bytes, pager.stats().stored_bytes), (0, 0));
    });
}

#[test]
fn a_save_reads_its_page_while_the_world_is_dropped() {
    check(2, RamStore::default, |pager, blob| {
        let saver = loom::thread::spawn(move || is_whole(blob.peek()));
        drop(pager);
        assert!(saver.join().unwrap());
    });
}
