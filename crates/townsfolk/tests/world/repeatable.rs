//! Same seed and inputs, same world.

use townsfolk::{Budget, Content, Control, EventDef, GameTime, NpcDef, Outcome, World, WorldDef};

use crate::hamlet::reloaded;

fn world(seed: u64, npcs: usize, threads: usize) -> World {
    let mut world =
        World::new(&Content::village(), WorldDef::seeded(seed).npcs(npcs)).expect("a world");
    world.set_threads(threads.try_into().expect("not zero")).expect("threads start");
    world
}

fn after(days: u64, mut world: World) -> World {
    world.live(GameTime::days(days)).expect("time passes");
    world
}

#[test]
fn the_thread_count_changes_nothing() {
    let [one, two, eight] = [1, 2, 8].map(|threads| after(2, world(1, 600, threads)).state_hash());
    assert!(one == two && one == eight);
}

#[test]
fn nor_does_it_in_a_crowd_whose_thinking_is_split() {
    let hashes = [1, 2, 8].map(|threads| {
        let mut world = world(1, 42, threads);
        for number in 0..900 {
            world
                .spawn(NpcDef::new(
                    format!("extra{number}"),
                    ["farmer", "child", "smith"][number % 3],
                ))
                .unwrap();
        }
        after(1, world).state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn two_days_straight_are_one_day_a_save_and_another() {
    let straight = after(2, world(1, 200, 1));
    let broken = after(1, reloaded(&after(1, world(1, 200, 2))));
    assert_eq!(straight.state_hash(), broken.state_hash());

    let [mut one, mut other] = [Vec::new(), Vec::new()];
    straight.save_to(&mut one).unwrap();
    broken.save_to(&mut other).unwrap();
    assert!(one == other, "byte for byte");
}

#[test]
fn seeds_differ_in_what_people_do_and_not_only_in_the_hash() {
    let [one, other] = [1, 2].map(|seed| after(1, world(seed, 42, 1)));
    assert_ne!(one.state_hash(), other.state_hash());
    assert!(one.npcs().zip(other.npcs()).filter(|(a, b)| a.coins != b.coins).count() > 10);
}

/// A tight budget, a driven character, comings and goings, and a save at any moment.
#[test]
fn a_save_in_the_thick_of_things_changes_nothing() {
    let hashes = [None, Some(7), Some(101)].map(|save_every| {
        let mut world = world(3, 90, 1);
        world.set_control(world.find_npc("tam").unwrap(), Control::Driven).unwrap();
        let mut doing = None;
        for step in 0..1_200 {
            world.step(GameTime::seconds(45), Budget::units(64 + step % 5 * 40)).unwrap();
            doing = world.intents().last().copied().or(doing);
            if let Some(intent) = doing.take_if(|intent| intent.ends <= world.now()) {
                world.report(intent.id, Outcome::Done).unwrap();
            }
            if step % 100 == 99 {
                let last = world.npcs().last().unwrap().id;
                world.despawn(last).unwrap();
                world.spawn(NpcDef::new(format!("new{step}"), "fisher")).unwrap();
            }
            if step % 60 == 0 {
                let (npc, place) =
                    world.npcs().map(|npc| (npc.id, npc.place)).nth(step as usize / 60).unwrap();
                world.happen(EventDef::new("wolves", place).by(npc)).unwrap();
            }
            if save_every.is_some_and(|every| step % every == 0) {
                world = reloaded(&world);
            }
        }
        world.state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn looking_changes_nothing() {
    let mut watched = world(1, 42, 1);
    let cast = Vec::from_iter(watched.npcs().map(|npc| npc.id));
    cast.iter().for_each(|npc| watched.watch(*npc, true).unwrap());
    for _ in 0..24 {
        watched.live(GameTime::hours(1)).unwrap();
        assert!(
            watched.summary().expect("it is all in RAM").memories > 0
                && cast
                    .iter()
                    .all(|npc| !watched.say(&watched.ask(*npc, cast[0]).unwrap()).is_empty())
        );
    }
    assert_eq!(watched.state_hash(), after(1, world(1, 42, 1)).state_hash());
}

#[test]
fn a_world_can_be_handed_to_another_thread_or_shared() {
    let world = world(1, 42, 2);
    let hash = std::thread::scope(|scope| scope.spawn(|| world.state_hash()).join().unwrap());
    assert_eq!(std::thread::spawn(move || world.state_hash()).join().unwrap(), hash);
}
