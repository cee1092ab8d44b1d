//! An old world opens whole, and is from then on like any other.

use std::fs::{self, File};
use std::io::Cursor;

use townsfolk::{Budget, Control, GameTime, How, Outcome, PatchMode, RamStore, World};

use crate::content::{CLOCKMAKER, RELICS, village_with};
use crate::{blocks_of, check_reads_as, read, specimen};

const WORLDS: [&str; 2] = ["small.world", "lived.world"];

fn loaded(name: &str) -> World {
    World::load(specimen(name)).expect("it opens")
}

/// By `load`, by `open` from the middle of a larger file, and by `load_from`; each with and without a budget.
fn opened_in_every_way(name: &str) -> impl Iterator<Item = World> {
    (0..6).map(move |way| {
        let mut within = Cursor::new([b"the game's own data", &read(name)[..]].concat());
        within.set_position(19);
        let mut world = match way / 2 {
            0 => loaded(name),
            1 => World::open(within).expect("it opens"),
            _ => World::load_from(within).expect("it opens"),
        };
        if way % 2 == 1 {
            world.set_page_store(RamStore::default());
            world.set_memory_budget(Some(20_000));
            world.settle_paging().expect("it pages out");
        }
        world
    })
}

fn wake_everyone(world: &mut World) {
    for npc in Vec::from_iter(world.npcs().chain(world.animals()).map(|npc| npc.id)) {
        world.set_control(npc, Control::OffScreen).expect("someone");
    }
}

#[test]
fn each_reads_as_it_did_however_it_is_opened() {
    for name in WORLDS {
        World::verify(specimen(name)).unwrap();
        opened_in_every_way(name).for_each(|world| check_reads_as(world, name));
    }
}

#[test]
fn each_lives_on_alike_however_it_is_opened() {
    for name in WORLDS {
        let hashes = Vec::from_iter(opened_in_every_way(name).map(|mut world| {
            world.live(GameTime::hours(1)).unwrap();
            wake_everyone(&mut world);
            let decisions = world.live(GameTime::hours(24)).unwrap().decisions;
            assert!(decisions > 10 * world.npcs().count() as u64, "{name}: {decisions}");
            world.state_hash()
        }));
        assert_eq!(hashes, [hashes[0]; 6]);
    }
}

#[test]
fn each_saves_in_todays_format_and_the_old_file_is_untouched() {
    for name in WORLDS {
        let folder = tempfile::tempdir().unwrap();
        let [old, new] = ["old", "new"].map(|file| folder.path().join(file));
        fs::copy(specimen(name), &old).unwrap();
        let mut world = World::load(&old).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "its folder could be read-only");
        world.save(&new).unwrap();
        assert_eq!(townsfolk_store::format_of(&mut File::open(&new).unwrap()).unwrap(), 2);
        check_reads_as(World::load(&new).unwrap(), name);

        let pages = |file: &[u8]| {
            let blocks = blocks_of(file).into_iter();
            let mut pages = Vec::from_iter(blocks.filter(|block| block.starts_with(b"PAGE")));
            // Today's format has them by settlement, and the old one by character.
            pages.sort();
            pages
        };
        assert!(pages(&fs::read(&new).unwrap()) == pages(&read(name)));

        let mut reloaded = World::load(&new).unwrap();
        assert_eq!(reloaded.state_hash(), world.state_hash());
        for world in [&mut world, &mut reloaded] {
            wake_everyone(world);
            world.live(GameTime::hours(6)).unwrap();
        }
        assert_eq!(reloaded.state_hash(), world.state_hash());
        assert!(fs::read(&old).unwrap() == read(name));

        world.save(&old).unwrap();
        assert_eq!(World::load(&old).unwrap().state_hash(), world.state_hash());
    }
}

#[test]
fn each_can_be_grown_and_patched() {
    for name in WORLDS {
        let mut world = loaded(name);
        let (people, settlements) = (world.npcs().count(), world.summary().unwrap().settlements);
        world.grow(people + 5).unwrap();
        assert_eq!(world.summary().unwrap().settlements, settlements + 1);

        let content = village_with(&[CLOCKMAKER, RELICS]).unwrap();
        let report = world.patch(&content, PatchMode::Lenient).unwrap();
        assert!(report.changes().iter().any(|it| it.key == "relic" && it.how == How::Added));
        assert!(!report.changes().iter().any(|it| it.key == "tam"), "he was founded before");
        assert!(world.find_thing("relic").is_some() && world.is_made_from(&content));
        assert!(world.live(GameTime::hours(12)).unwrap().decisions > 50);
    }
}

#[test]
fn what_was_under_way_goes_on() {
    let mut world = loaded("lived.world");
    let open = Vec::from_iter(world.npcs().filter_map(|npc| world.open_intent(npc.id)));
    let song = world.events().max().unwrap();
    let believers = |world: &World| {
        world.npcs().filter(|npc| world.belief(npc.id, song).unwrap().is_some()).count()
    };
    assert_eq!(believers(&world), 0);

    world.step(GameTime::millis(1), Budget::UNLIMITED).unwrap();
    assert!(!open.is_empty() && open.iter().all(|intent| world.intents().contains(intent)));
    open.iter().for_each(|intent| world.report(intent.id, Outcome::Done).unwrap());
    (0..50).for_each(|_| _ = world.step(GameTime::millis(1), Budget::UNLIMITED).unwrap());
    assert!(believers(&world) > 1, "the accounts in their inboxes are taken in");
    let orla = world.explain(world.find_npc("orla").unwrap()).unwrap();
    assert!(orla.plan[0].0 == "clockmaking" && orla.action.is_some(), "her search ends in a plan");

    let kept = world.commitments().find(|it| it.risk.is_none()).unwrap();
    world.live(kept.at + GameTime::minutes(5) - world.now()).unwrap();
    assert_eq!(world.npc(kept.npc).unwrap().place, kept.place);
}

#[test]
fn a_pinned_memory_outlasts_the_upgrade_and_twenty_days() {
    let mut world = loaded("small.world");
    let [victim, _, thief, ..] = Vec::from_iter(world.npcs().map(|npc| npc.id))[..] else {
        panic!("too few people")
    };
    let is_the_theft =
        |part: &townsfolk::Part| (part.doer, part.victim) == (Some(thief), Some(victim));
    let theft =
        world.events().find(|it| world.event(*it).unwrap().iter().any(is_the_theft)).unwrap();
    wake_everyone(&mut world);
    assert!(world.live(GameTime::days(20)).unwrap().decisions > 2_000);
    assert!(world.who_knows(theft).unwrap().contains(&victim));
    assert_eq!(world.belief(victim, theft).unwrap().unwrap().parts[0].doer, Some(thief));
}
