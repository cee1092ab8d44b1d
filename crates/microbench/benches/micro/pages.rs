//! What it costs to bring one page of a mind back: reading it from a store, and checking it.

use std::cell::LazyCell;
use std::hint::black_box;

use criterion::{Criterion, Throughput};
use townsfolk_memory::Page;
use townsfolk_microbench::minds::{NODES, links, mind};
use townsfolk_store::{PageStore, RamStore, SledStore};

use crate::size;

/// The largest page of a usual mind.
fn page() -> Vec<u8> {
    let memory = mind(&links(NODES, 0));
    memory.pages().map(Page::as_bytes).max_by_key(|bytes| bytes.len()).unwrap().to_vec()
}

/// A page that arrives is copied, validated and hashed. The baseline only copies it.
pub(crate) fn arrival(criterion: &mut Criterion) {
    let (page, mut group) = (page(), criterion.benchmark_group("pages/arrival"));
    group.throughput(Throughput::Bytes(page.len() as u64));
    group.bench_function("checked", |bencher| {
        bencher.iter(|| Page::from_bytes(black_box(&page)).unwrap());
    });
    group.bench_function("copied", |bencher| bencher.iter(|| black_box(&page).clone()));
}

/// The pages outnumber what sled's cache holds, and are read by a prime stride.
pub(crate) fn read(criterion: &mut Criterion) {
    let (page, count) = (page(), size(10_000, 20));
    let pages = Vec::from_iter((0..count).map(|key| (key, page.as_slice())));
    let mut group = criterion.benchmark_group("pages/read");
    group.throughput(Throughput::Bytes(page.len() as u64));
    let mut side = |name: &str, store: &dyn PageStore| {
        let filled =
            LazyCell::new(|| pages.chunks(100).for_each(|batch| store.write(batch).unwrap()));
        let (mut key, mut buffer) = (0, vec![0; page.len()]);
        group.bench_function(name, |bencher| {
            LazyCell::force(&filled);
            bencher.iter(|| {
                key = (key + 7_919) % count;
                store.read(key, &mut buffer).unwrap();
            });
            assert_eq!(buffer, page);
        });
    };
    side("sled", &SledStore::default());
    side("RAM", &RamStore::default());
}
