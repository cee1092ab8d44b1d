//! A long memory is read page by page, so most of it stays on disk.

use std::collections::BTreeSet;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex};

use townsfolk::{
    Budget, Content, GameTime, Notion, NpcId, PagingError, RamStore, Replay, World, WorldDef,
};

use crate::damage::blocks;
use crate::script::{bytes_of, opened};

const MEMORIES: u32 = 10_000;

/// A village early in its third day, in which Tam knows a hundred songs of a hundred verses each.
static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let lore = Content::village_files().chain([("lore.toml", "[concept.verse]")]);
    let mut world = World::new(&Content::from_files(lore).expect("content"), WorldDef::seeded(1))
        .expect("a world");
    world.live(GameTime::hours(52)).expect("time passes");
    let (tam, kind) = (tam(&world), world.find_concept("verse").expect("verses"));
    let verse = |number| Notion { kind, number };
    (0..=MEMORIES)
        .for_each(|number| world.implant(tam, verse(number), verse(number + 1), 0.5).expect("Tam"));
    // Erasing anything folds the rest into pages, as some nights' sleep would.
    world.erase(tam, verse(MEMORIES + 1)).expect("Tam");
    bytes_of(&world)
});

fn tam(world: &World) -> NpcId {
    world.find_npc("tam").expect("Tam")
}

/// Where each of Tam's pages lies in the file. No one else has so many in a row.
fn his_pages() -> Vec<Range<usize>> {
    let all = blocks(&FILE);
    let runs = all.split(|block| !FILE[block.clone()].starts_with(b"PAGE"));
    runs.max_by_key(|run| run.len()).expect("pages").to_vec()
}

#[derive(Default)]
struct Disk {
    /// Where each read has begun.
    read: BTreeSet<usize>,
    /// The bytes that cannot be read.
    failing: Range<usize>,
}

struct Watched(Cursor<&'static [u8]>, Arc<Mutex<Disk>>);

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (mut disk, position) = (self.1.lock().expect("no panic"), self.0.position() as usize);
        if disk.failing.contains(&position) {
            return Err(ErrorKind::TimedOut.into());
        }
        disk.read.insert(position);
        self.0.read(buffer)
    }
}

impl Seek for Watched {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

fn paged(budget: u64) -> (World, Arc<Mutex<Disk>>) {
    let disk = Arc::<Mutex<Disk>>::default();
    let mut world =
        World::open(Watched(Cursor::new(&FILE[..]), Arc::clone(&disk))).expect("it opens");
    world.set_page_store(RamStore::default());
    world.set_memory_budget(Some(budget));
    (world, disk)
}

#[test]
fn an_ordinary_day_reads_under_a_tenth_of_the_pages_and_changes_no_outcome() {
    let (mut plain, pages) = (World::load_from(Cursor::new(&FILE[..])).unwrap(), his_pages());
    assert!(plain.memories(tam(&plain)).unwrap().len() > MEMORIES as usize && pages.len() > 90);
    let (mut world, disk) = paged(64 << 10);
    // These take in a night on which he consolidates.
    for day in 1..=4 {
        disk.lock().unwrap().read.clear();
        assert_eq!(world.live(GameTime::days(1)), plain.live(GameTime::days(1)));
        let read =
            pages.iter().filter(|page| disk.lock().unwrap().read.contains(&page.start)).count();
        println!("day {day}: {read} of {} pages", pages.len());
        assert!(10 * read < pages.len() && (day > 1 || read > 0), "{read} of {}", pages.len());
        assert_eq!(world.state_hash(), plain.state_hash());
    }
}

#[test]
fn a_page_that_fails_in_the_middle_of_a_thought_puts_it_off_and_loses_nothing() {
    let (pages, minute) = (his_pages(), GameTime::minutes(1));
    for hours in [2, 5, 9, 15] {
        let (mut world, disk) = paged(0);
        let (tam, mut plain) = (tam(&world), opened(&FILE));
        world.start_recording();
        for world in [&mut world, &mut plain] {
            world.live(GameTime::hours(hours)).unwrap();
        }
        world.settle_paging().unwrap();
        // Reading ahead can meet the fault first. That fails a step, which changes nothing.
        disk.lock().unwrap().failing = pages[0].start..pages[pages.len() - 1].end;
        let is_put_off = (0..2_000).any(|_| {
            world.step(minute, Budget::UNLIMITED).is_ok_and(|report| report.deferred == 1)
        });
        assert!(is_put_off, "after {hours} hours");

        let (hash, fault) = (world.state_hash(), PagingError::FileUnreadable(ErrorKind::TimedOut));
        for _ in 0..3 {
            assert_eq!(world.step(minute, Budget::UNLIMITED), Err(fault.into()));
            assert_eq!(world.state_hash(), hash);
        }

        disk.lock().unwrap().failing = 0..0;
        _ = world.settle_paging();
        plain.live(world.now() - plain.now()).unwrap();
        let known = world.memories(tam).unwrap().len();
        assert!(known.abs_diff(plain.memories(tam).unwrap().len()) < 10, "{known}");
        let mut actions = Vec::new();
        for _ in 0..24 {
            world.live(GameTime::hours(1)).unwrap();
            actions.push(world.npc(tam).unwrap().action);
        }
        actions.dedup();
        assert!(actions.len() > 5, "he goes on with his day: {actions:?}");
        let mut file = Vec::new();
        world.recording().unwrap().save_to(&mut file).unwrap();
        let mut replay = Replay::open(Cursor::new(file)).unwrap();
        while replay.step().unwrap() {}
        assert_eq!(replay.world().state_hash(), world.state_hash());
    }
}

#[test]
fn a_flood_of_memories_is_folded_into_pages_within_hours() {
    let lore = Content::village_files().chain([("lore.toml", "[concept.verse]")]);
    let mut world = World::new(&Content::from_files(lore).unwrap(), WorldDef::seeded(1)).unwrap();
    world.live(GameTime::hours(8)).unwrap();
    let (tam, kind) = (tam(&world), world.find_concept("verse").unwrap());
    let verse = |number| Notion { kind, number };
    (0..MEMORIES).for_each(|it| world.implant(tam, verse(it), verse(it + 1), 0.5).unwrap());
    let pages = |world: &World| {
        let file = bytes_of(world);
        blocks(&file).into_iter().filter(|block| file[block.clone()].starts_with(b"PAGE")).count()
    };
    let before = pages(&world);
    world.live(GameTime::hours(8)).unwrap();
    assert!(pages(&world) > before + 90, "{before} and then {}", pages(&world));
}
