//! What a step, reading a page, or a forged file asks of the allocator.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::Cursor;

use townsfolk::{Budget, Content, GameTime, Prefer, SledStore, World, WorldDef};
use townsfolk_store::{Reader, Writer};

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    /// How often this thread has asked, and the most that it has asked for at once.
    static ASKED: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (times, most) = ASKED.get();
        ASKED.set((times + 1, most.max(layout.size())));
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `alloc` had this pointer from the system's allocator, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn asked_by(work: impl FnOnce()) -> (usize, usize) {
    ASKED.set((0, 0));
    work();
    ASKED.get()
}

fn village(npcs: usize) -> World {
    World::new(&Content::village(), WorldDef::seeded(1).npcs(npcs)).expect("a world")
}

#[test]
fn a_recall_from_a_fetched_page_allocates_nothing_and_so_copies_nothing() {
    // A newborn mind has nothing but pages.
    let (mut world, folder) = (village(42), tempfile::tempdir().unwrap());
    let (tam, kinds) = (world.find_npc("tam").unwrap(), Vec::from_iter(world.concepts()));
    let recall = |world: &World| {
        kinds
            .iter()
            .filter_map(|kind| world.recall(tam, *kind, Prefer::Best, None).unwrap())
            .count()
    };
    world.set_false_recall(false);
    world.set_page_store(SledStore::in_folder(&folder));
    world.set_memory_budget(Some(0));
    world.settle_paging().unwrap();
    world.set_memory_budget(Some(1 << 20));

    assert!(
        asked_by(|| _ = recall(&world)).0 > 0 && world.paging_stats().misses > 0,
        "a miss does allocate"
    );
    assert_eq!(asked_by(|| assert!(recall(&world) > 10)), (0, 0));

    // The mind lets go of its pages, and takes the same bytes from the pager again.
    world.settle_paging().unwrap();
    let before = world.paging_stats();
    let (times, most) = asked_by(|| assert!(recall(&world) > 10));
    assert!(times <= 1 && most <= 64, "only the note of whose pages to put away");
    assert!(
        world.paging_stats().hits > before.hits
            && world.paging_stats().bytes_read == before.bytes_read
    );
}

#[test]
fn a_warm_step_that_adds_nothing_to_the_world_allocates_nothing() {
    let text = "
        concept = { house = {}, tool = {} }
        settlement.here = {}
        place.a = { kind = 'house', routes = { b = '2m' } }
        place.b = { kind = 'house' }
        thing.saw = { kind = 'tool', at = 'b' }
        task.pace.while = 'not time_up'
        task.pace.method = [{ pick = '$place in exits()', do = ['go($place)', 'search(tool)', 'wait(1m)'] }]
        archetype.pacer.routine = [{ at = '00:00', goal = 'pace' }]
        person.ann = { archetype = 'pacer', home = 'a' }
        person.bo = { archetype = 'pacer', home = 'a' }";
    let mut world =
        World::new(&Content::from_files([("a.toml", text)]).unwrap(), WorldDef::seeded(1)).unwrap();
    let mut decisions_in = |hours| {
        let steps =
            (0..hours * 60).map(|_| world.step(GameTime::minutes(1), Budget::units(500)).unwrap());
        steps.map(|report| report.decisions).sum::<u64>()
    };
    assert!(asked_by(|| _ = decisions_in(8)).0 > 0, "what is new is allocated for");
    assert_eq!(asked_by(|| assert!(decisions_in(8) > 300)), (0, 0));
}

#[test]
fn no_forged_length_or_id_is_allocated() {
    let (mut world, mut file) = (village(2), Vec::new());
    world.live(GameTime::hours(9)).unwrap();
    world.save_to(&mut file).unwrap();
    let check = |forged: &[u8], what: &dyn std::fmt::Debug| {
        let (_, most) = asked_by(|| _ = World::load_from(Cursor::new(forged)));
        assert!(most <= 8 << 20, "{most} bytes for {what:?}");
    };

    for at in file.len() - 100..file.len() - 4 {
        check(&[&file[..at], &[0xff, 0xff, 0xff, 0x7f], &file[at + 4..]].concat(), &at);
    }
    let mut reader = Reader::new(Cursor::new(&file)).unwrap();
    let blocks = Vec::from_iter(std::iter::from_fn(|| reader.block().ok().map(<[u8]>::to_vec)));
    for (number, block) in
        blocks.iter().enumerate().filter(|(_, block)| !block.starts_with(b"PAGE"))
    {
        // The definitions are long, and made of the same sorts of field as the rest.
        for at in (0..block.len()).step_by(if number == 0 { 29 } else { 1 }) {
            let (huge, mut forged) =
                ([&block[..at], &[0xff, 0xff, 0xff, 0x0f], &block[at + 1..]].concat(), Vec::new());
            let mut writer = Writer::new(&mut forged).unwrap();
            blocks.iter().enumerate().for_each(|(each, block)| {
                writer.block(if each == number { &huge } else { block }).unwrap()
            });
            writer.finish().unwrap();
            check(&forged, &(number, at));
        }
    }
}

#[test]
fn a_place_that_cannot_be_reached_is_not_sought_over_the_whole_map() {
    let base = "
        concept = { spot = {}, row = { is_a = 'event', reach = '2m' } }
        task.rowing = { while = 'not time_up', do = ['cause(row)', 'wait(6h)'] }
        archetype.rower.routine = [{ at = '00:00', goal = 'rowing' }]
        person.ann = { archetype = 'rower', home = 'gate' }
        place.gate.kind = 'spot'
        [growth]
        gate = 'gate'
        road = '70m'
        given_names = ['A', 'B']
        family_names = [['C', 'D']]
        settlement_names = [['E', 'F']]";
    let shed = "place.shed = { kind = 'spot', routes = { gate = '5m' } }";
    let [with, without] =
        [shed, ""].map(|shed| Content::from_files([("a.toml", base), ("b.toml", shed)]).unwrap());
    let [before, after] = [&with, &without].map(|content| {
        let mut world = World::new(&with, WorldDef::seeded(1).npcs(200)).unwrap();
        world.patch(content, townsfolk::PatchMode::Lenient).unwrap();
        // A search of the map allocates as it goes.
        asked_by(|| _ = world.live(GameTime::days(1)).unwrap()).0
    });
    assert!(after < before + before / 10, "{before} allocations became {after}");
}

#[test]
fn a_rumour_while_a_snapshot_is_held_copies_no_rule_and_no_map() {
    let mut world = village(420);
    let (tam, inn) = (world.find_npc("tam").unwrap(), world.find_place("inn").unwrap());
    let rumour = |world: &mut World| {
        asked_by(|| {
            let theft = world.record(townsfolk::EventDef::new("theft", inn)).unwrap();
            world.witness(theft, &[tam]).unwrap();
        })
    };
    let (alone, _) = rumour(&mut world);
    // A recording holds a snapshot, as a background save does.
    world.start_recording();
    let (shared, _) = rumour(&mut world);
    assert!(
        shared < alone + 100,
        "{alone} allocations became {shared}; the rules alone take thousands"
    );
}
