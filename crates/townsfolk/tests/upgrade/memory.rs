//! How much memory upgrading takes.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use townsfolk::World;

use crate::{blocks_of, read, sealed};

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    /// How many bytes this thread holds, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

fn count(bytes: isize) {
    let (held, peak) = HELD.get();
    HELD.set((held + bytes, peak.max(held + bytes)));
}

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size().cast_signed());
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-layout.size().cast_signed());
        // SAFETY: `alloc` had this pointer from the system's allocator, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// What `work` returns, and the most bytes that it held at once.
pub(crate) fn peak_of<T>(work: impl FnOnce() -> T) -> (T, usize) {
    HELD.set((0, 0));
    (work(), HELD.get().1.cast_unsigned())
}

/// Only the old release could write a large old file, and it would be too large to check in. So this repeats
/// the characters' blocks. They are all upgraded before the loader finds that they belong to no one.
#[test]
fn it_follows_the_largest_block_and_not_the_file() {
    let blocks = blocks_of(&read("lived.world"));
    let largest = blocks.iter().map(Vec::len).max().unwrap();
    let characters = &blocks[blocks.iter().position(|it| it.starts_with(b"PAGE")).unwrap() - 2..];
    let extra = 40 * characters.len();
    let file = sealed(blocks.iter().chain(characters.iter().cycle().take(extra)));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large");
    std::fs::write(&path, &file).unwrap();

    let (refusal, peak) = peak_of(|| World::load(&path).unwrap_err().to_string());
    assert!(refusal.ends_with(&format!("{extra} blocks belong to nothing")), "{refusal}");
    let figures =
        format!("{peak} for {} bytes, {extra} blocks and at most {largest} in one", file.len());
    println!("{figures}");
    assert!(peak < 60 * largest + 100 * extra && peak < file.len() / 5, "{figures}");
}
