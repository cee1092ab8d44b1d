//! Saving over a file that is still open. Windows refuses to replace an open file on most file systems.

use std::fs::{self, File};
use std::io::BufReader;

use townsfolk::{GameTime, Replay, World};

use crate::script::{bytes_of, village};

#[test]
fn every_world_that_was_opened_from_a_slot_saves_to_it_and_keeps_its_own_pages() {
    let folder = tempfile::tempdir().unwrap();
    let slot = folder.path().join("slot");
    village(12, GameTime::hours(30)).save(&slot).unwrap();
    let original = fs::read(&slot).unwrap();
    let mut first = World::load(&slot).unwrap();
    let second = World::load(&slot).unwrap();
    let third = World::open(BufReader::new(File::open(&slot).unwrap())).unwrap();

    for _ in 0..2 {
        first.live(GameTime::minutes(10)).unwrap();
        first.save(&slot).unwrap();
        assert!(fs::read(&slot).unwrap() == bytes_of(&first));
    }
    for other in [&second, &third] {
        assert_eq!(other.paging_stats().pages_read, 0);
        other.save(&slot).unwrap();
        assert!(fs::read(&slot).unwrap() == original && other.paging_stats().pages_read > 0);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_game_plays_on_while_it_saves_to_the_slot_that_it_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let slot = folder.path().join("slot");
    let mut unsaved = village(12, GameTime::hours(30));
    unsaved.save(&slot).unwrap();
    for _ in 0..2 {
        let mut world = World::load(&slot).unwrap();
        let saves = [(); 3].map(|()| {
            world.live(GameTime::hours(1)).unwrap();
            unsaved.live(GameTime::hours(1)).unwrap();
            world.save_in_background(&slot)
        });
        world.live(GameTime::hours(2)).unwrap();
        saves.into_iter().for_each(|saving| saving.wait().unwrap());
        assert!(fs::read(&slot).unwrap() == bytes_of(&unsaved));
    }
}

#[test]
fn a_recording_is_saved_over_one_that_is_being_played() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut world) = (folder.path().join("run"), village(12, GameTime::hours(30)));
    world.start_recording();
    world.live(GameTime::hours(1)).unwrap();
    world.recording().unwrap().save(&path).unwrap();
    let (mut replay, expected) = (Replay::load(&path).unwrap(), bytes_of(&world));

    world.start_recording();
    world.recording().unwrap().save(&path).unwrap();
    while replay.step().unwrap() {}
    assert!(bytes_of(replay.world()) == expected);
    assert_eq!(Replay::load(&path).unwrap().world().now(), GameTime::hours(31));
}

#[test]
fn a_game_can_save_over_a_slot_that_is_ruined() {
    let slot = tempfile::tempdir().unwrap();
    let slot = slot.path().join("slot");
    fs::write(&slot, [0; 4_096]).unwrap();
    village(3, GameTime::ZERO).save(&slot).unwrap();
    World::verify(&slot).unwrap();
}

#[cfg(windows)]
#[test]
fn a_slot_that_another_program_holds_is_left_whole_and_can_be_saved_later() {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ_AND_WRITE: u32 = 3;

    let folder = tempfile::tempdir().unwrap();
    let slot = folder.path().join("slot");
    village(12, GameTime::hours(30)).save(&slot).unwrap();
    let (original, mut world) = (fs::read(&slot).unwrap(), World::load(&slot).unwrap());
    world.live(GameTime::minutes(10)).unwrap();

    let held = File::options().read(true).share_mode(SHARE_READ_AND_WRITE).open(&slot).unwrap();
    assert!(world.save(&slot).unwrap_err().to_string().contains("it is open elsewhere"));
    assert!(fs::read(&slot).unwrap() == original && fs::read_dir(&folder).unwrap().count() == 1);
    drop(held);
    world.save(&slot).unwrap();
    assert!(fs::read(&slot).unwrap() == bytes_of(&world));
}
