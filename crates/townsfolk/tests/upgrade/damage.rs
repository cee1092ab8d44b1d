//! Old files that are cut, flipped or forged, and files that are too new.

use std::io::Cursor;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use townsfolk::{Budget, FormatError, GameTime, World};

use crate::memory::peak_of;
use crate::{blocks_of, read, sealed};

fn refusals(file: &[u8]) -> [Option<FormatError>; 2] {
    [World::open(Cursor::new(file.to_vec())).err(), World::load_from(Cursor::new(file)).err()]
}

#[test]
fn a_flip_in_any_block_is_damage_and_a_cut_is_a_cut() {
    let (file, mut end) = (read("small.world"), 16);
    for block in blocks_of(&file) {
        end += block.len();
        let mut flipped = file.clone();
        flipped[end - 1] ^= 4;
        assert!(refusals(&flipped).iter().all(|it| matches!(it, Some(FormatError::Damaged(_)))));
        assert!(refusals(&file[..end]).iter().all(|it| matches!(it, Some(FormatError::Truncated))));
    }
}

#[test]
fn a_block_too_few_or_too_many_is_damage() {
    let blocks = blocks_of(&read("small.world"));
    for at in 0..blocks.len() {
        for (before, after) in [(at, at + 1), (at + 1, at)] {
            let file = sealed(blocks[..before].iter().chain(&blocks[after..]));
            let refusal = World::load_from(Cursor::new(file)).err();
            assert!(matches!(refusal, Some(FormatError::Damaged(_))), "{at}: {refusal:?}");
        }
    }
}

#[test]
fn a_newer_format_is_refused_as_newer() {
    let mut file = read("small.world");
    file[12] = townsfolk_store::FORMAT as u8 + 1;
    for refusal in refusals(&file).map(Option::unwrap) {
        assert!(matches!(refusal, FormatError::Version(_)));
        assert!(refusal.to_string().contains("from a newer release"));
    }
}

proptest! {
    #![proptest_config(Config { cases: std::env::var("FUZZ_CASES").map_or(400, |cases| cases.parse().unwrap()), rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    /// The checksums are made to fit, so this reaches all that lies behind them.
    #[test]
    fn a_forged_file_is_damaged_or_lives_and_takes_little_memory(block: Index, at: Index, byte: u8, how in 0..3u8) {
        let mut blocks = blocks_of(&read("small.world"));
        let mut records = Vec::from_iter(blocks.iter_mut().filter(|it| !it.starts_with(b"PAGE")));
        let block = block.get_mut(&mut records);
        let at = at.index(block.len());
        match how {
            0 => block[at] = byte,
            1 => _ = block.splice(at..=at, [0xff, 0xff, 0xff, byte & 0x7f]),
            _ => block[at] = byte % 4,
        }
        let (opened, peak) = peak_of(|| World::load_from(Cursor::new(sealed(&blocks))));
        prop_assert!(peak < 16 << 20, "{peak} bytes");
        match opened {
            Ok(mut world) => (0..4).for_each(|_| _ = world.step(GameTime::hours(1), Budget::units(2_000))),
            Err(error) => prop_assert!(matches!(error, FormatError::Damaged(_)), "{error}"),
        }
    }
}
