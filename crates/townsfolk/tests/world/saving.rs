//! Saves in the background, and slots.

use std::fs;
use std::io::{self, Write};
use std::sync::mpsc;

use townsfolk::{Control, GameTime, RamStore, World};

use crate::script::{CALLS, Flaky, Fuse, bytes_of, opened, play, village};

/// Writes nothing until its sender is dropped.
struct Held(Vec<u8>, mpsc::Receiver<()>);

impl Write for Held {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _ = self.1.recv();
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_background_save_is_of_its_moment_whatever_the_game_does_next() {
    let mut world = village(100, GameTime::hours(31));
    world.set_page_store(RamStore::default());
    world.set_memory_budget(Some(50_000));
    (0..4).for_each(|number| _ = play(&mut world, number).unwrap());
    let (expected, (hold, held)) = (bytes_of(&world), mpsc::channel());
    let saving = world.save_to_in_background(Held(Vec::new(), held));

    let mut unsaved = opened(&expected);
    for world in [&mut world, &mut unsaved] {
        (4..CALLS * 2).for_each(|number| _ = play(world, number).unwrap());
        world.live(GameTime::days(1)).unwrap();
    }
    assert!(world.state_hash() == unsaved.state_hash() && !saving.is_finished());
    drop((world, hold));
    assert!(saving.wait().unwrap().0 == expected);
}

#[test]
fn a_background_save_that_fails_says_so() {
    let world = village(42, GameTime::ZERO);
    let failed = world.save_to_in_background(Flaky(Vec::new(), Fuse::at(2))).wait();
    assert_eq!(failed.err().map(|error| error.kind()), Some(io::ErrorKind::StorageFull));
    assert!(
        world
            .save_in_background("no/such/folder/w")
            .wait()
            .unwrap_err()
            .to_string()
            .starts_with("cannot write no/such/folder/w")
    );
}

#[test]
fn slots_are_independent_and_the_last_save_to_each_stands() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
    let mut plain = village(200, GameTime::days(1));
    plain.save(&first).unwrap();
    let (shipped, mut world) = (fs::read(&first).unwrap(), World::load(&first).unwrap());
    let saves = [(); 4].map(|()| {
        [&mut world, &mut plain]
            .into_iter()
            .for_each(|world| _ = world.live(GameTime::minutes(1)).unwrap());
        world.save_in_background(&second)
    });
    saves.into_iter().rev().for_each(|saving| saving.wait().unwrap());
    assert!(fs::read(&first).unwrap() == shipped && fs::read(&second).unwrap() == bytes_of(&plain));

    // Its pages are still in the file that it was loaded from.
    village(3, GameTime::ZERO).save(&first).unwrap();
    for mut world in [world, World::load(&second).unwrap()] {
        world.save(&second).unwrap();
        world.live(GameTime::hours(12)).unwrap();
        assert_eq!(
            world.state_hash(),
            village(200, GameTime::hours(36) + GameTime::minutes(4)).state_hash()
        );
    }
}

#[test]
fn opening_reads_no_page() {
    let mut world = village(84, GameTime::days(2));
    world
        .set_settlement_control(world.npcs().last().unwrap().home.settlement(), Control::Dormant)
        .unwrap();
    let (mut file, summary) = (bytes_of(&world), world.summary().unwrap());
    let pages = Vec::from_iter(
        crate::damage::blocks(&file)
            .into_iter()
            .filter(|block| file[block.clone()].starts_with(b"PAGE")),
    );
    assert!(pages.len() > 84);
    let whole = opened(&file);
    assert_eq!((whole.paging_stats().pages_read, whole.summary().unwrap()), (0, summary));
    pages.into_iter().for_each(|page| file[page].fill(0));
    assert_eq!(opened(&file).state_hash(), world.state_hash());
}

#[test]
fn opening_reads_one_block_of_a_dormant_settlement_and_none_of_its_people() {
    let reads = [84, 840].map(|npcs| {
        let mut world = village(npcs, GameTime::hours(9));
        let settlements =
            std::collections::BTreeSet::from_iter(world.places().map(|it| it.id.settlement()));
        settlements
            .iter()
            .skip(1)
            .for_each(|it| world.set_settlement_control(*it, Control::Dormant).unwrap());
        let counter = crate::script::Fuse::at(u64::MAX);
        let file = crate::script::Flaky(std::io::Cursor::new(bytes_of(&world)), counter.clone());
        let reopened = World::open(file).unwrap();
        let reads = counter.calls() as usize;
        assert_eq!(reopened.state_hash(), world.state_hash());
        assert!(
            reopened
                .npcs()
                .map(|it| (it.id, it.key, it.place))
                .eq(world.npcs().map(|it| (it.id, it.key, it.place)))
        );
        (reads, settlements.len())
    });
    let [(few, small), (many, large)] = reads;
    assert!(large > small + 10 && many - few <= 2 * (large - small), "{reads:?}");
}
