//! Bad input gets an error that names the cause, and leaves the world as it was.

use std::fmt::{Debug, Display};

use townsfolk::{
    Budget, Content, Control, Cue, EventDef, GameTime, Glimpse, MemoryParams, NpcDef, NpcId,
    Prefer, ThingDef, World, WorldDef,
};

use crate::hamlet::Hamlet;

#[track_caller]
pub(crate) fn check<T: Debug, E: Display>(
    world: &mut World,
    call: impl FnOnce(&mut World) -> Result<T, E>,
    expected: &str,
) {
    let before = world.state_hash();
    match call(world) {
        Ok(value) => panic!("accepted, giving {value:?}"),
        Err(error) => assert!(error.to_string().contains(expected), "{error}"),
    }
    assert_eq!(world.state_hash(), before);
}

#[test]
fn time_cannot_run_backwards_or_off_the_end() {
    let world = &mut Hamlet::new("").world;
    check(
        world,
        |world| world.step_to(GameTime::hours(1), Budget::UNLIMITED),
        "time cannot run backwards, from 7h59m to 1h",
    );
    check(
        world,
        |world| world.step(GameTime::millis(u64::MAX), Budget::UNLIMITED),
        "cannot live past 182500d",
    );
    check(world, |world| world.live(GameTime::LIMIT), "cannot live past 182500d");
    check(
        world,
        |world| world.step(GameTime::seconds(1), Budget::units(0)),
        "0 units is too small",
    );
    check(world, |_| GameTime::from_seconds(-0.016), "time cannot run backwards");
}

#[test]
fn a_world_can_live_to_its_last_moment() {
    let mut world = World::new(&Content::village(), WorldDef::seeded(1)).unwrap();
    world.step_to(GameTime::LIMIT - GameTime::hours(14), Budget::UNLIMITED).unwrap();
    assert!(world.live(GameTime::hours(14)).unwrap().decisions > 500);
}

#[test]
fn nan_is_refused() {
    let Hamlet { mut world, flynn } = Hamlet::new("");
    let barn = world.find_place("barn").unwrap();
    check(&mut world, |_| GameTime::from_seconds(f64::NAN), "not NaN");
    check(
        &mut world,
        |world| world.perceive(flynn, Cue::place(barn).opinion(f32::NAN)),
        "an opinion must be from -1 to 1, not NaN",
    );
    check(
        &mut world,
        |world| world.add_thing(ThingDef::new("hoe", barn).condition(f32::NAN)),
        "at most 1, not NaN",
    );
}

#[test]
fn a_stale_handle_is_refused_even_once_its_slot_is_reused() {
    let Hamlet { mut world, flynn } = Hamlet::new("");
    let barn = world.find_place("barn").unwrap();
    let world = &mut world;
    let thing = world.add_thing(ThingDef::new("hoe", barn)).unwrap();
    world.despawn(flynn).unwrap();
    let heir = world.spawn(NpcDef::new("flynn", "smith")).unwrap();
    assert_eq!(heir.slot(), flynn.slot());

    let stale = "npc 0v1 has been despawned";
    check(world, |world| world.despawn(flynn), stale);
    check(world, |world| world.watch(flynn, true), stale);
    check(world, |world| world.npc(flynn).map(|npc| npc.id), stale);
    check(world, |world| world.set_control(flynn, Control::Driven), stale);
    check(world, |world| world.perceive(flynn, Cue::place(barn)), stale);
    check(world, |world| world.perceive(heir, Cue::person(flynn, barn)), stale);
    check(world, |world| world.recall(flynn, barn, Prefer::Best, None), stale);
    check(world, |world| world.move_thing(thing, flynn), stale);
    check(world, |world| world.add_thing(ThingDef::new("hoe", barn).owner(flynn)), stale);
}

#[test]
fn a_place_from_another_world_is_refused() {
    let Hamlet { mut world, flynn } = Hamlet::new("");
    let other = World::new(&Content::village(), WorldDef::seeded(1).npcs(50)).unwrap();
    for place in [other.find_place("almshouse").unwrap(), other.places().last().unwrap().id] {
        let stale = "is not in this world";
        check(&mut world, |world| world.spawn(NpcDef::new("a", "smith").home(place)), stale);
        check(&mut world, |world| world.spawn(NpcDef::new("a", "smith").work(place)), stale);
        check(&mut world, |world| world.add_thing(ThingDef::new("hoe", place)), stale);
        check(&mut world, |world| world.perceive(flynn, Cue::place(place)), stale);
    }
}

#[test]
fn unknown_and_taken_names_are_refused() {
    let Hamlet { mut world, flynn } = Hamlet::new("");
    check(
        &mut world,
        |world| world.spawn(NpcDef::new("flynn", "smith")),
        "already a character or a group with the key `flynn`",
    );
    check(
        &mut world,
        |world| world.spawn(NpcDef::new("merlin", "wizard")),
        "there is no archetype `wizard`",
    );
    check(
        &mut world,
        |world| world.add_thing(ThingDef::new("wand", flynn)),
        "there is no kind of thing `wand`",
    );
    check(&mut world, |world| world.grow(2), "takes `[growth]` in the content");
    check(&mut world, |world| world.grow(0), "already has 1 people");
    let mut village = World::new(&Content::village(), WorldDef::seeded(1)).unwrap();
    check(&mut village, |world| world.grow(usize::MAX), "can have at most");
}

#[test]
fn events_and_memories_that_make_no_sense_are_refused() {
    let Hamlet { mut world, flynn } = Hamlet::new("");
    let (barn, hoe) = (world.find_place("barn").unwrap(), world.find_concept("hoe").unwrap());
    let theft = world.record(EventDef::new("theft", barn).by(flynn)).unwrap();
    check(
        &mut world,
        |world| world.happen(EventDef::new("heist", barn)),
        "there is no kind `heist`",
    );
    check(
        &mut world,
        |world| world.invent(flynn, EventDef::new("hoe", barn)),
        "`hoe` is not a kind of event",
    );
    check(&mut world, |world| world.glimpse(theft, flynn, Glimpse::of_parts([1])), "has no part 1");
    check(
        &mut world,
        |world| world.witness(theft, &[flynn, NpcId::from_bits(u32::MAX).unwrap()]),
        "has been despawned",
    );
    check(&mut world, |world| world.implant(flynn, hoe, barn, f32::NAN), "not NaN");
    check(&mut world, |world| world.implant(flynn, hoe, theft, 0.0), "cannot be implanted");
    let mut params = MemoryParams::good();
    params.fuzzy_edges = f32::NAN;
    check(
        &mut world,
        |world| world.set_memory_params(flynn, params),
        "`fuzzy_edges` must be from 0 to 10, not NaN",
    );
}

#[test]
fn files_that_cannot_be_read_or_written_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let world = &mut Hamlet::new("").world;
    let [missing, cut] = ["nowhere/w", "cut"].map(|name| folder.path().join(name));
    check(world, |_| World::load(&missing), &format!("cannot load {}: ", missing.display()));
    check(world, |world| world.save(&missing), &format!("cannot write {}: ", missing.display()));

    world.save(&cut).unwrap();
    let bytes = std::fs::read(&cut).unwrap();
    std::fs::write(&cut, &bytes[..bytes.len() / 2]).unwrap();
    check(world, |_| World::load(&cut), "cut short");
}
