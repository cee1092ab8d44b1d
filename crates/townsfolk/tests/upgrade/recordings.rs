//! An old recording opens and plays.

use std::io::Cursor;

use townsfolk::{FormatError, Replay, ReplayError};
use xxhash_rust::xxh3::xxh3_64;

use crate::{check_reads_as, read, specimen};

/// The recording, with a change to its log and a checksum that fits.
fn forged(edit: impl FnOnce(&mut Vec<u8>)) -> Result<Replay, ReplayError> {
    let file = read("played.run");
    let length = u64::from_le_bytes(file[16..24].try_into().expect("8 bytes")) as usize;
    let mut log = file[32..32 + length].to_vec();
    edit(&mut log);
    let numbers = [log.len() as u64, xxh3_64(&log)].map(u64::to_le_bytes);
    Replay::open(Cursor::new(
        [&file[..16], numbers.as_flattened(), &log, &file[32 + length..]].concat(),
    ))
}

/// Plays every input, and returns the verdict on how it ended.
fn play(replay: &mut Replay) -> Result<bool, ReplayError> {
    loop {
        match replay.step() {
            Ok(true) => {}
            end => return end,
        }
    }
}

#[test]
fn it_starts_as_it_did_and_every_input_plays() {
    check_reads_as(Replay::load(specimen("played.run")).unwrap().into_world(), "played.run");
    let mut replay = Replay::load(specimen("played.run")).unwrap();
    let end = play(&mut replay);
    assert!(matches!(
        end,
        Ok(false) | Err(ReplayError::Diverged { is_from_another_release: true, .. })
    ));
    let world = replay.world();
    assert_eq!((world.now(), replay.played()), (replay.end(), 78), "{end:?}");
    let hero = world.find_by_game_id(1).and_then(|it| it.npc()).unwrap();
    assert_eq!(world.npc(hero).unwrap().name, "The Hero");
    assert_eq!((world.commitments().count(), world.bans().count()), (2, 1));
}

#[test]
fn another_end_is_put_down_to_the_other_release() {
    // The log ends with the state hash.
    let mut replay = forged(|log| *log.iter_mut().nth_back(2).unwrap() ^= 1).unwrap();
    let error = play(&mut replay).unwrap_err();
    assert!(matches!(error, ReplayError::Diverged { is_from_another_release: true, .. }));
    assert!(error.to_string().contains("another release (0.1.0) recorded it"), "{error}");
}

#[test]
fn a_forged_log_is_refused_as_damaged() {
    // The release and the length of the inputs take 8 bytes. Then comes the number of the first call.
    for forged in [forged(|log| log[8] = 127), forged(|log| log.truncate(100))] {
        assert!(matches!(forged, Err(ReplayError::Format(FormatError::Damaged(_)))), "{forged:?}");
    }
}
