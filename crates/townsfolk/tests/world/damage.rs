//! World files that are cut, flipped or forged.

use std::fs;
use std::io::Cursor;
use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use townsfolk::{Budget, Control, FormatError, GameTime, PagingError, Stale, World};
use xxhash_rust::xxh3::xxh3_64;

use crate::script::{bytes_of, opened, village};

/// Where each block lies, by `docs/format.md` alone.
pub(crate) fn blocks(file: &[u8]) -> Vec<Range<usize>> {
    let number =
        |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().expect("4 bytes")) as usize;
    let (count, mut end) = (number(file.len() - 12), 16);
    let sizes = (0..count).map(|entry| number(file.len() - 20 - 12 * (count - entry) + 8));
    sizes
        .map(|size| {
            end += size;
            end - size..end
        })
        .collect()
}

/// A file of these blocks, with checksums that fit.
pub(crate) fn sealed(header: &[u8], blocks: &[Vec<u8>]) -> Vec<u8> {
    let entry = |bytes: &[u8], size: usize| {
        [&xxh3_64(bytes).to_le_bytes()[..], &(size as u32).to_le_bytes()].concat()
    };
    let index = Vec::from_iter(blocks.iter().flat_map(|block| entry(block, block.len())));
    [&header[..16], &blocks.concat(), &index, &entry(&index, blocks.len()), b"FOLKEND\n"].concat()
}

fn small_file() -> Vec<u8> {
    let mut world = village(3, GameTime::hours(34));
    world.set_control(world.find_npc("tam").expect("Tam"), Control::Dormant).expect("Tam");
    bytes_of(&world)
}

#[test]
fn every_cut_and_a_flip_in_every_byte_is_caught() {
    let (mut file, folder) = (small_file(), tempfile::tempdir().unwrap());
    let (path, blocks) = (folder.path().join("w"), blocks(&file));
    for at in 0..file.len() {
        assert!(matches!(
            World::load_from(Cursor::new(&file[..at])),
            Err(FormatError::Truncated | FormatError::NotAWorld)
        ));
        file[at] ^= 1 << (at % 8);
        assert!(World::load_from(Cursor::new(&file)).is_err(), "byte {at}");
        if at % 97 == 0 || blocks.iter().any(|block| block.start == at || block.end == at + 1) {
            fs::write(&path, &file).unwrap();
            assert!(World::verify(&path).is_err(), "byte {at}");
        }
        file[at] ^= 1 << (at % 8);
    }
    fs::write(&path, &file).unwrap();
    World::verify(&path).unwrap();
}

#[test]
fn a_damaged_page_is_an_error_when_it_is_wanted_and_never_an_empty_mind() {
    let file = small_file();
    let pages = Vec::from_iter(
        blocks(&file).into_iter().filter(|block| file[block.clone()].starts_with(b"PAGE")),
    );
    assert!(pages.len() >= 3);
    for page in pages {
        let mut damaged = file.clone();
        damaged[page.start + 40] ^= 1;
        let mut world = opened(&damaged);
        let cast = Vec::from_iter(world.npcs().chain(world.animals()).map(|npc| npc.id));
        let errors = Vec::from_iter(cast.iter().filter_map(|npc| world.memories(*npc).err()));
        assert_eq!(errors, [Stale::Paging(PagingError::FileDamaged)]);
        assert!(world.save_to(Vec::new()).is_err() && world.summary().is_err());
        let woken = cast.iter().try_for_each(|npc| world.set_control(*npc, Control::OffScreen));
        assert!(
            woken.is_err() || world.live(GameTime::days(1)) == Err(PagingError::FileDamaged.into())
        );
    }
}

proptest! {
    #![proptest_config(Config { cases: std::env::var("FUZZ_CASES").map_or(1_500, |cases| cases.parse().unwrap()), rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    /// The checksums are made to fit, so this reaches all that lies behind them.
    #[test]
    fn a_forged_file_is_refused_or_lives_without_a_panic(edits in prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>(), any::<u8>(), 0..4u8), 1..3)) {
        static FILE: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(small_file);
        let mut forged = Vec::from_iter(blocks(&FILE).into_iter().map(|block| FILE[block].to_vec()));
        for (block, at, byte, how) in edits {
            let block = block.get_mut(&mut forged);
            let at = at.index(block.len());
            match how {
                0 => block[at] = byte,
                1 => block[at] ^= 1 << (byte % 8),
                2 => _ = block.splice(at..=at, [0xff, 0xff, 0xff, byte & 0x7f]),
                _ => block[at] = byte % 4,
            }
        }
        if let Ok(mut world) = World::load_from(Cursor::new(sealed(&FILE, &forged))) {
            for npc in Vec::from_iter(world.npcs().map(|npc| npc.id)) {
                let _ = (world.explain(npc), world.set_control(npc, Control::OffScreen));
            }
            (0..40).for_each(|_| _ = world.step(GameTime::minutes(30), Budget::units(2_000)));
            prop_assert!(world.save_to(Vec::new()).is_ok());
        }
    }
}
