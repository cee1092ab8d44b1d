//! A memory budget decides where bytes are, and nothing else.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use townsfolk::{Budget, Content, GameTime, PagingError, PatchMode, RamStore, SledStore, World};

use crate::script::{CALLS, Flaky, Fuse, bytes_of, opened, play, village};

fn paged(mut world: World, folder: &Path, budget: u64) -> World {
    world.set_page_store(SledStore::in_folder(folder));
    world.set_memory_budget(Some(budget));
    world.settle_paging().expect("it pages");
    world
}

fn folders(parent: &Path) -> Vec<PathBuf> {
    fs::read_dir(parent).expect("a folder").flatten().map(|entry| entry.path()).collect()
}

#[test]
fn two_thousand_live_the_same_day_with_no_budget_a_middling_one_and_256_kib() {
    let folder = tempfile::tempdir().unwrap();
    let runs = [None, Some(2 << 20), Some(256 << 10)].map(|budget| {
        let mut world = village(2_000, GameTime::ZERO);
        world.set_page_store(SledStore::in_folder(&folder));
        world.set_memory_budget(budget);
        world.set_threads(2.try_into().unwrap()).unwrap();
        world.live(GameTime::hours(25)).unwrap();
        world.settle_paging().unwrap();
        let stats = world.paging_stats();
        println!("{budget:?}: {:016x} {stats:?}", world.state_hash());
        match budget {
            Some(budget) => assert!(
                stats.pages_written > 2_000
                    && stats.pages_read > 2_000
                    && stats.resident_bytes <= budget
            ),
            None => assert_eq!(stats, Default::default()),
        }
        (world.state_hash(), bytes_of(&world))
    });
    assert!(runs[0] == runs[1] && runs[0] == runs[2]);
}

#[test]
fn every_call_gives_the_same_in_ram_paged_out_and_reopened_at_each_turn() {
    let mut plain = village(100, GameTime::hours(31));
    let (mut tight, mut reopened) = (opened(&bytes_of(&plain)), opened(&bytes_of(&plain)));
    tight.set_page_store(RamStore::default());
    tight.set_memory_budget(Some(0));
    for number in 0..CALLS * 8 {
        let expected = play(&mut plain, number).unwrap();
        for world in [&mut tight, &mut reopened] {
            assert_eq!(play(world, number).unwrap(), expected, "call {number}");
            assert_eq!(world.state_hash(), plain.state_hash(), "call {number}");
        }
        tight.settle_paging().unwrap();
        assert_eq!(tight.paging_stats().resident_bytes, 0);
        reopened = opened(&bytes_of(&reopened));
    }
}

#[test]
fn io_that_fails_at_any_one_call_is_an_error_that_changes_nothing() {
    let (mut world, calls) = (village(5, GameTime::hours(31)), 0..CALLS);
    let file = bytes_of(&world);
    let expected = Vec::from_iter(calls.clone().map(|number| play(&mut world, number).unwrap()));
    let patch =
        Content::from_files(Content::village_files().chain([("more.toml", "[concept.gem]")]))
            .unwrap();
    world.patch(&patch, PatchMode::Strict).unwrap();
    let last = bytes_of(&world);

    for failing in 0.. {
        let (fuse, mut errors) = (Fuse::at(failing), 0);
        let open = || World::open(Flaky(Cursor::new(file.clone()), fuse.clone()));
        let mut world = open()
            .or_else(|_| {
                errors += 1;
                open()
            })
            .unwrap();
        world.set_page_store(Flaky(RamStore::default(), fuse.clone()));
        world.set_memory_budget(Some(0));
        let mut twice_if_need_be = |call: &mut dyn FnMut(&mut World) -> Result<(), String>| {
            let before = world.state_hash();
            if let Err(error) = call(&mut world) {
                errors += 1;
                assert!(error.contains("no storage space"), "{error}");
                assert_eq!(world.state_hash(), before, "call {failing}: {error}");
                call(&mut world).unwrap();
            }
            errors += u32::from(world.settle_paging().is_err());
        };
        for number in calls.clone() {
            twice_if_need_be(&mut |world| {
                play(world, number)
                    .map(|got| assert_eq!(got, expected[number], "call {failing}"))
                    .map_err(|error| error.to_string())
            });
        }
        twice_if_need_be(&mut |world| {
            world.patch(&patch, PatchMode::Strict).map(drop).map_err(|error| error.to_string())
        });
        twice_if_need_be(&mut |world| {
            let mut saved = Vec::new();
            world
                .save_to(Flaky(&mut saved, fuse.clone()))
                .map(|()| assert!(saved == last))
                .map_err(|error| error.to_string())
        });
        assert_eq!(errors, u32::from(fuse.has_blown()), "call {failing}");
        if !fuse.has_blown() {
            println!("the run makes {failing} calls");
            return assert!(failing > 200);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_paging_folder_that_vanishes_is_an_error_and_the_world_can_go_on() {
    use {std::io::ErrorKind, townsfolk::StepError};

    let folder = tempfile::tempdir().unwrap();
    let (mut plain, mut world) =
        (village(200, GameTime::days(1)), paged(village(200, GameTime::days(1)), folder.path(), 0));
    fs::remove_dir_all(&folders(folder.path())[0]).unwrap();
    assert_eq!(
        world.live(GameTime::days(2)),
        Err(StepError::Paging(PagingError::StoreUnwritable(ErrorKind::NotFound)))
    );

    world.settle_paging().unwrap();
    assert_eq!(folders(folder.path()).len(), 1, "it has begun another");
    plain.live(GameTime::days(2)).unwrap();
    world.live(plain.now() - world.now()).unwrap();
    assert!(bytes_of(&world) == bytes_of(&plain));
}

#[test]
fn a_paging_folder_that_is_damaged_is_an_error_and_the_last_save_stands() {
    let [folder, saves] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    // More than sled keeps in its cache.
    let mut world = paged(village(30_000, GameTime::ZERO), folder.path(), 0);
    let (save, db) = (saves.path().join("slot"), folders(folder.path())[0].join("pages/db"));
    village(3, GameTime::ZERO).save(&save).unwrap();
    let (saved, hash) = (fs::read(&save).unwrap(), world.state_hash());
    fs::write(&db, vec![0x55; fs::metadata(&db).unwrap().len() as usize]).unwrap();

    assert_eq!(
        world.step(GameTime::seconds(1), Budget::UNLIMITED),
        Err(PagingError::StoreDamaged.into())
    );
    assert!(world.save(&save).unwrap_err().to_string().ends_with("the page store is damaged"));
    assert!(world.state_hash() == hash && fs::read(&save).unwrap() == saved);
    drop(world);
    assert_eq!((folders(folder.path()).len(), folders(saves.path()).len()), (0, 1));
}

#[test]
fn two_worlds_page_side_by_side() {
    let folder = tempfile::tempdir().unwrap();
    let mut worlds =
        [60, 90].map(|npcs| (npcs, paged(village(npcs, GameTime::ZERO), folder.path(), 0)));
    assert_eq!(folders(folder.path()).len(), 2);
    std::thread::scope(|scope| {
        for (npcs, world) in &mut worlds {
            scope.spawn(|| {
                world.live(GameTime::days(1)).unwrap();
                assert_eq!(world.state_hash(), village(*npcs, GameTime::days(1)).state_hash());
            });
        }
    });
    let [(_, first), (_, second)] = worlds;
    drop(first);
    assert_eq!((second.summary().unwrap().npcs, folders(folder.path()).len()), (90, 1));
    drop(second);
    assert!(folders(folder.path()).is_empty());
}
