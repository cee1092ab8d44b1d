//! The truth about things: contested, worn out, rotted and carried abroad.

use townsfolk::{Content, GameTime, Holder, Stale, ThingDef, ThingError, World, WorldDef};

use crate::hamlet::{Hamlet, reloaded};

#[test]
fn of_two_who_reach_for_one_hammer_one_gets_it() {
    let mut hamlet = Hamlet::new(
        r#"remembers = [{ thing = "hammer", at = "square" }]
        [person.twin]
        archetype = "smith"
        home = "cottage"
        remembers = [{ thing = "hammer", at = "square" }]
        [thing.hammer]
        kind = "hammer"
        at = "square""#,
    );
    hamlet.world.live(GameTime::minutes(12)).unwrap();
    let carried = hamlet.world.npcs().map(|npc| hamlet.world.carried_by(npc.id).unwrap().count());
    assert_eq!(Vec::from_iter(carried), [1, 0]);
    assert_eq!(hamlet.world.summary().expect("it is all in RAM").things, 1);
}

#[test]
fn food_rots_with_no_one_looking() {
    let mut hamlet = Hamlet::new("");
    let barn = hamlet.place("barn");
    let fish = hamlet.world.add_thing(ThingDef::new("fish", barn).count(5)).unwrap();
    hamlet.world.live(GameTime::hours(36)).unwrap();
    assert_eq!(hamlet.world.thing(fish).unwrap().condition, 0.5);
    hamlet.world.live(GameTime::hours(36)).unwrap();
    assert_eq!(hamlet.world.thing(fish), Err(Stale::Thing(fish)));
    assert_eq!(hamlet.world.things_at(barn).unwrap().count(), 0);
}

#[test]
fn bulk_goods_pile_up_and_hands_fill() {
    let Hamlet { mut world, flynn } = Hamlet::new("");
    let [pile, more] =
        [2, 3].map(|count| world.add_thing(ThingDef::new("bread", flynn).count(count)).unwrap());
    assert_eq!((more, world.thing(pile).unwrap().count), (pile, 5));
    (0..15).for_each(|_| _ = world.add_thing(ThingDef::new("hoe", flynn)).unwrap());
    assert_eq!(world.add_thing(ThingDef::new("hoe", flynn)), Err(ThingError::HandsFull(flynn)));

    let cottage = world.npc(flynn).unwrap().place;
    world.despawn(flynn).unwrap();
    assert_eq!(world.things_at(cottage).unwrap().count(), 16, "nothing is lost with him");
}

#[test]
fn a_thing_is_found_in_whichever_settlement_it_has_reached() {
    let mut world = World::new(&Content::village(), WorldDef::seeded(1).npcs(200)).unwrap();
    let (near, far) = (world.find_place("barn").unwrap(), world.places().last().unwrap());
    assert_eq!(world.find_place(&format!("{}/{}", far.settlement_key, far.key)), Some(far.id));
    let far = far.id;
    let thing = world.add_thing(ThingDef::new("saw", near)).unwrap();
    assert_eq!(world.move_thing(thing, far), Ok(thing));
    assert_eq!(reloaded(&world).thing(thing).unwrap().holder, Holder::Place(far));
    world.remove_thing(thing).unwrap();
    assert_eq!(world.remove_thing(thing), Err(Stale::Thing(thing)));
}

#[test]
fn one_is_taken_from_a_heap_of_tools_and_a_pile_cannot_overflow() {
    let mut hamlet = Hamlet::new(
        "remembers = [{ thing = 'heap', at = 'barn' }]\n[thing.heap]\nkind = 'hammer'\nat = 'barn'\ncount = 5",
    );
    hamlet.tell(1);
    let Hamlet { mut world, flynn } = hamlet;
    assert_eq!(world.thing(world.find_thing("heap").unwrap()).unwrap().count, 4);
    world.add_thing(ThingDef::new("ore", flynn).count(60_000)).unwrap();
    assert_eq!(
        world.add_thing(ThingDef::new("ore", flynn).count(60_000)),
        Err(ThingError::HandsFull(flynn))
    );
}

#[test]
fn two_who_sell_at_one_place_each_have_their_own_stock() {
    let mut hamlet = Hamlet::new(
        r#"[deed.bake]
        lasts = "1h"
        makes = { bread = 1 }
        for_sale = true
        [task.baking]
        do = ["perform(bake)"]
        [archetype.baker]
        routine = [{ at = "01:00", goal = "baking" }, { at = "23:00", goal = "resting" }]
        [person.a]
        archetype = "baker"
        home = "barn"
        [person.b]
        archetype = "baker"
        home = "barn""#,
    );
    hamlet.tell(1);
    let owners = hamlet.world.things_at(hamlet.place("barn")).unwrap().map(|stock| stock.owner);
    assert_eq!(Vec::from_iter(owners), ["a", "b"].map(|key| hamlet.world.find_npc(key)));
}

#[test]
fn part_of_a_pile_is_moved_and_the_rest_keeps_its_handle() {
    let Hamlet { mut world, flynn } = Hamlet::new("");
    let barn = world.find_place("barn").unwrap();
    let stock =
        world.add_thing(ThingDef::new("bread", barn).count(5).condition(0.5).on_sale()).unwrap();
    let taken = world.move_some(stock, 2, flynn).unwrap();
    let state =
        |thing| world.thing(thing).map(|it| (it.holder, it.count, it.condition, it.on_sale));
    assert_eq!(
        [stock, taken].map(state),
        [Ok((barn.into(), 3, 0.5, true)), Ok((flynn.into(), 2, 0.5, false))]
    );
    assert_eq!(world.move_some(stock, 4, flynn), Err(townsfolk::ThingError::TooFew(3)));
    assert_eq!(
        [world.move_some(stock, 3, flynn), world.move_some(taken, 5, barn)],
        [Ok(taken), Ok(taken)]
    );
}
