//! Files that release 0.1.0 wrote, opened by today's code. `docs/format.md` says how they were made.
#![allow(clippy::print_stdout, reason = "a test shows its figures under --nocapture")]

#[path = "../../examples/specimens/content.rs"]
mod content;
mod damage;
#[path = "../../examples/specimens/describe.rs"]
mod describe;
mod memory;
mod recordings;
mod worlds;

use std::io::Cursor;
use std::path::{Path, PathBuf};

use townsfolk::World;
use townsfolk_store::{Reader, Writer};

/// What a character says, weighs or misremembers is worked out by today's code, and need not be what an earlier
/// release worked out. Everything that these answers are made from is compared under other topics.
const FREE_TO_CHANGE: [&str; 3] = ["ask", "options", "recalled_beliefs"];

fn specimen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/upgrade/format-1").join(name)
}

fn read(name: &str) -> Vec<u8> {
    std::fs::read(specimen(name)).expect("a specimen")
}

/// Checks that `world` reads as the specimen `name` did in the release that wrote it.
#[track_caller]
fn check_reads_as(world: World, name: &str) {
    let compared = |text: &str| {
        let is_free =
            |label: &str| label.rsplit(' ').next().is_some_and(|it| FREE_TO_CHANGE.contains(&it));
        let lines = text.lines().filter(|line| !line.split(':').next().is_some_and(is_free));
        Vec::from_iter(lines.map(str::to_owned))
    };
    let was = compared(&String::from_utf8(read(&format!("{name}.txt"))).expect("text"));
    let is = compared(&describe::brief(&describe::world(world)));
    for (was, is) in was.iter().zip(&is) {
        assert_eq!(was, is, "{name}: compare `specimens describe FILE --full` in the two releases");
    }
    assert_eq!(was.len(), is.len());
}

fn blocks_of(file: &[u8]) -> Vec<Vec<u8>> {
    let mut reader = Reader::new(Cursor::new(file)).expect("a world file");
    (0..reader.left()).map(|_| reader.block().expect("a block").to_vec()).collect()
}

/// A format 1 file of these blocks, with checksums that fit.
fn sealed<'a>(blocks: impl IntoIterator<Item = &'a Vec<u8>>) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = Writer::new(&mut file).expect("a header");
    blocks.into_iter().for_each(|block| writer.block(block).expect("a block"));
    writer.finish().expect("an index");
    file[12..16].copy_from_slice(&1u32.to_le_bytes());
    file
}
