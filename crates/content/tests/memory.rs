//! Checking a sheet takes under 30 times its size in memory, whatever is in it.

#![expect(unsafe_code, reason = "an allocator that counts")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use townsfolk_content::Content;

const ROWS: usize = 20_000;

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Each block is counted as malloc lays it out, with its header and its padding.
fn count(layout: Layout, sign: isize) {
    let (held, most) = HELD.get();
    let held = held + sign * (layout.size() + 8).next_multiple_of(16).max(32) as isize;
    HELD.set((held, most.max(held)));
}

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout, 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(layout, -1);
        // SAFETY: `alloc` had this pointer from the system's allocator, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn sheet(header: &str, row: impl Fn(usize) -> String) -> String {
    (0..ROWS).fold(format!("{header}\n"), |text, number| text + &row(number) + "\n")
}

fn cast() -> String {
    sheet("id,archetype,home", |n| format!("p{n},smith,inn"))
}

/// Loads the village with each of `sheets` laid over it in turn. Gives its population, if it loads.
#[track_caller]
fn check(sheets: &[String]) -> Option<usize> {
    let peak = |sheets: &[String]| {
        let mods = sheets.iter().map(|sheet| vec![("sheet.csv", sheet.as_str())]);
        HELD.set((0, 0));
        let content =
            Content::from_layers([Content::village_files().collect()].into_iter().chain(mods));
        (HELD.get().1 as usize, content.ok().map(|content| content.population()))
    };
    let ((village, people), (whole, population)) = (peak(&[]), peak(sheets));
    let size: usize = sheets.iter().map(String::len).sum();
    assert!(whole < village + 30 * size, "{} times the input", (whole - village) / size);
    Some(population? - people?)
}

#[test]
fn a_large_cast() {
    assert_eq!(check(&[cast()]), Some(ROWS));
    let full = sheet("name,archetype,home,roles,trait openness", |n| format!("P {n},smith,inn,,1"));
    assert_eq!(check(&[full]), Some(ROWS));
}

#[test]
fn a_mod_that_changes_everyone() {
    assert_eq!(check(&[cast(), cast()]), Some(ROWS));
}

#[test]
fn a_cast_in_which_every_row_is_wrong() {
    for wrong in [
        sheet("id,archetype,home", |n| format!("p{n},smyth,in")),
        sheet("id,archetype,home", |n| format!("p{n},,")),
        sheet("id,archetype,home", |_| "p,smith,inn".to_owned()),
        sheet("id,archtype,home", |n| format!("p{n},smith,inn")),
        sheet("id,archetype,home", |_| "x\nx\nx".to_owned()),
    ] {
        assert_eq!(check(&[wrong]), None);
    }
}

#[test]
fn many_ties_and_memories() {
    let ties = sheet("from,to,kind", |n| format!("p{n},p{},likes", (n + 1) % ROWS));
    assert_eq!(check(&[cast(), ties]), Some(ROWS));
    assert_eq!(check(&[sheet("from,to,kind", |_| "tam,pip,likes".to_owned())]), Some(0));
    assert_eq!(check(&[sheet("from,to,kind", |_| "a,b,c".to_owned())]), None);
    assert_eq!(check(&[sheet("who,place", |_| "tam,inn".to_owned())]), Some(0));
    assert_eq!(check(&[sheet("who,place", |_| "a,b".to_owned())]), None);
}

#[test]
fn a_large_cast_is_whole_when_a_world_asks_for_it() {
    let content =
        Content::from_files(Content::village_files().chain([("z.csv", &*cast().leak())])).unwrap();
    let founding = &content.definitions().population_plan;
    assert_eq!(founding.population(), content.population());
    assert_eq!(founding.people.last().unwrap().key, "p19999");
}
