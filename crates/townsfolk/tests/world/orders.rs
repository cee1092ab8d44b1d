//! Orders with arguments, and the deeds with parameters that they lead to.

use townsfolk::{
    Budget, Control, Failure, GameTime, GoalError, NpcDef, OrderDef, OrderEnd, Outcome, PatchMode,
    Value, VarHolder,
};

use crate::hamlet::{reloaded, replayed};
use crate::keep::{KEEP, at, content, ends, keep, obey, pass, places, spawn};

#[test]
fn a_healer_treats_a_named_man_and_it_is_an_event() {
    let (mut world, [ada, _, cole]) = keep();
    world.set_var(cole, "wounds", 2.0).unwrap();
    assert_eq!(obey(&mut world, ada, "treat", &[cole.into()]).0, OrderEnd::Done);
    assert_eq!(world.var(cole, "wounds"), Ok(1.0.into()));
    assert_eq!(world.carried_by(ada).unwrap().map(|thing| thing.count).sum::<u16>(), 4);
    assert!(world.regard(cole, ada).unwrap() > 0.05);
}

#[test]
fn a_deed_whose_condition_fails_on_the_way_has_no_effect() {
    let (mut world, [ada, bran, _]) = keep();
    world.set_var(bran, "wounds", 2.0).unwrap();
    pass(&mut world, 1);
    world.order(OrderDef::new(ada, "treat").with(bran)).unwrap();
    pass(&mut world, 10);
    world.move_to(bran, places(&world, ["ford"])[0]).unwrap();
    pass(&mut world, 20);
    assert!(
        matches!(ends(&world)[..], [OrderEnd::Failed(_, Failure::NotThere)]),
        "{:?}",
        ends(&world)
    );
    assert_eq!(world.var(bran, "wounds"), Ok(2.0.into()));
    assert_eq!(world.carried_by(ada).unwrap().map(|thing| thing.count).sum::<u16>(), 5);
}

#[test]
fn a_key_is_fetched_and_a_chest_unlocked_with_no_method_for_it() {
    let (mut world, [ada, bran, _]) = keep();
    let [coffer, key] = ["coffer", "iron_key"].map(|key| world.find_thing(key).unwrap());
    assert_eq!(obey(&mut world, bran, "loot", &[coffer.into()]).0, OrderEnd::Impossible);
    assert_eq!(obey(&mut world, ada, "loot", &[coffer.into()]).0, OrderEnd::Done);
    assert_eq!([coffer, key].map(|it| world.thing(it).unwrap().holder), [ada.into(); 2]);
    assert_eq!(world.var(coffer, "locked"), Ok(false.into()));
}

#[test]
fn outcomes_are_drawn_by_their_chances_and_no_coin_is_lost() {
    let (mut world, [ada, bran, _]) = keep();
    for _ in 0..200 {
        assert_eq!(obey(&mut world, ada, "bet", &[bran.into()]).0, OrderEnd::Done);
    }
    let [hers, his] = [ada, bran].map(|npc| world.npc(npc).unwrap().coins);
    assert_eq!(hers + his, 1000);
    assert!((370..430).contains(&hers), "she has {hers}, where 400 is expected");
}

#[test]
fn a_sword_is_delivered_or_the_order_fails_because_he_is_dead() {
    let (mut world, [ada, _, cole]) = keep();
    let sword = world.find_thing("old_sword").unwrap();
    let mut other = reloaded(&world);
    assert_eq!(obey(&mut world, ada, "deliver", &[sword.into(), cole.into()]).0, OrderEnd::Done);
    assert_eq!(world.thing(sword).unwrap().holder, cole.into());

    other.kill(cole).unwrap();
    let (end, minutes) = obey(&mut other, ada, "deliver", &[sword.into(), cole.into()]);
    assert_eq!(end, OrderEnd::TargetDead(cole));
    assert!(minutes >= 10, "she goes to look for him first");
    assert_eq!(other.orders().count(), 0);
}

#[test]
fn a_follower_keeps_up_with_the_player() {
    let (mut world, [ada, ..]) = keep();
    let [yard] = places(&world, ["yard"]);
    let player = world.spawn(NpcDef::player("hero").home(yard)).unwrap();
    let order = world.order(OrderDef::new(ada, "follow").with(player)).unwrap();
    pass(&mut world, 2);
    for (key, minutes) in [("hall", 0), ("cellar", 1), ("bank", 29), ("ford", 30), ("tower", 95)] {
        world.move_to(player, places(&world, [key])[0]).unwrap();
        assert_eq!(at(&world, ada), key);
        pass(&mut world, minutes);
    }
    world.cancel_order(order).unwrap();
    pass(&mut world, 1);
    assert_eq!(ends(&world), [OrderEnd::Cancelled]);
    world.move_to(player, yard).unwrap();
    assert_eq!(at(&world, ada), "tower");
}

#[test]
fn every_way_that_an_order_can_end_is_in_the_news_once() {
    let (mut world, [ada, bran, cole]) = keep();
    let [ford, tower] = places(&world, ["ford", "tower"]);
    world.set_closed(tower, true).unwrap();
    world.order(OrderDef::new(ada, "walk").with(ford).within(GameTime::minutes(10))).unwrap();
    world.order(OrderDef::new(bran, "walk").with(tower)).unwrap();
    world.order(OrderDef::new(cole, "walk").with(ford)).unwrap();
    pass(&mut world, 1);
    world.kill(cole).unwrap();
    pass(&mut world, 120);
    let ends = ends(&world);
    assert!(
        matches!(
            ends[..],
            [OrderEnd::Died, OrderEnd::Failed(_, Failure::Blocked), OrderEnd::TimedOut]
        ),
        "{ends:?}"
    );
}

#[test]
fn a_dormant_character_is_woken_by_an_order() {
    let (mut world, [ada, ..]) = keep();
    let [hall] = places(&world, ["hall"]);
    world.set_control(ada, Control::Dormant).unwrap();
    assert_eq!(obey(&mut world, ada, "walk", &[hall.into()]).0, OrderEnd::Done);
}

#[test]
fn an_intent_carries_the_arguments_of_a_deed() {
    let (mut world, [ada, bran, _]) = keep();
    world.set_var(bran, "wounds", 1.0).unwrap();
    world.set_control(ada, Control::Driven).unwrap();
    world.order(OrderDef::new(ada, "treat").with(bran)).unwrap();
    let mut deeds = Vec::new();
    for _ in 0..10 {
        world.step(GameTime::seconds(1), Budget::units(500)).unwrap();
        for intent in world.intents().to_vec() {
            deeds.extend(
                intent.action.deed().map(|(deed, args)| (deed, Vec::from_iter(args.iter()))),
            );
            world.report(intent.id, Outcome::Done).unwrap();
        }
    }
    assert_eq!(deeds, [(world.find_deed("heal").unwrap(), vec![Value::from(bran)])]);
    assert_eq!(world.var(bran, "wounds"), Ok(0.0.into()));
}

#[test]
fn a_wrong_order_is_a_typed_error_that_changes_nothing() {
    let (mut world, [ada, bran, cole]) = keep();
    world.despawn(cole).unwrap();
    let ([hall], before) = (places(&world, ["hall"]), world.state_hash());
    let treat = || OrderDef::new(ada, "treat");
    assert!(matches!(world.order(OrderDef::new(ada, "tret")), Err(GoalError::UnknownTask(_))));
    assert!(matches!(world.order(treat()), Err(GoalError::TakesParameters(_))));
    assert!(matches!(world.order(treat().with(hall)), Err(GoalError::Arguments { .. })));
    assert!(matches!(world.order(treat().with(bran).with(bran)), Err(GoalError::Arguments { .. })));
    assert!(matches!(world.order(treat().with(cole)), Err(GoalError::Stale(_))));
    assert_eq!(world.state_hash(), before);
}

#[test]
fn an_order_under_way_survives_a_save_a_patch_and_a_replay() {
    let (mut world, [ada, bran, cole]) = keep();
    let ([bank, far_bank], coffer) =
        (places(&world, ["bank", "far_bank"]), world.find_thing("coffer").unwrap());
    world.start_recording();
    world.set_var(VarHolder::World, "raining", true).unwrap();
    world.set_cut(bank, far_bank, true).unwrap();
    world.set_archetype(cole, "stroller").unwrap();
    world.order(OrderDef::new(ada, "loot").with(coffer)).unwrap();
    world.order(OrderDef::new(bran, "settle")).unwrap();
    pass(&mut world, 7);
    let [mut copy, mut patched] = [reloaded(&world), reloaded(&world)];
    let text = KEEP.replace("[deed.heal]", "[deed.abide]\nlasts = '1m'\n[deed.heal]");
    patched.patch(&content(&text), PatchMode::Strict).unwrap();
    for world in [&mut world, &mut copy, &mut patched] {
        pass(world, 120);
        assert_eq!(ends(world), [OrderEnd::Done; 2]);
        assert_eq!(world.thing(coffer).unwrap().holder, ada.into());
    }
    assert_eq!([copy.state_hash(), replayed(&world).state_hash()], [world.state_hash(); 2]);
}

#[test]
fn a_follower_keeps_up_through_a_long_walk() {
    let (mut world, [ada, bran, _]) = keep();
    let [ford, cellar] = places(&world, ["ford", "cellar"]);
    world.order(OrderDef::new(ada, "follow").with(bran)).unwrap();
    pass(&mut world, 20);
    for (place, key) in [(ford, "ford"), (cellar, "cellar")] {
        assert_eq!(obey(&mut world, bran, "walk", &[place.into()]).0, OrderEnd::Done);
        pass(&mut world, 5);
        assert_eq!((at(&world, ada), world.orders().count()), (key, 1));
    }
}

#[test]
fn an_order_that_was_set_aside_is_taken_up_where_it_was_left() {
    for archetype in ["idler", "drone"] {
        let (mut world, _) = keep();
        let ([tower, hall], guard) =
            (places(&world, ["tower", "hall"]), spawn(&mut world, "dot", archetype, "yard"));
        pass(&mut world, 5);
        world.order(OrderDef::new(guard, "watch").with(tower)).unwrap();
        pass(&mut world, 20);
        assert_eq!(obey(&mut world, guard, "walk", &[hall.into()]).0, OrderEnd::Done);
        pass(&mut world, 15);
        assert_eq!((at(&world, guard), world.orders().count()), ("tower", 1), "{archetype}");
        pass(&mut world, 90);
        assert_eq!(ends(&world), [OrderEnd::Done]);
    }
}

#[test]
fn a_slot_that_begins_beneath_an_order_is_not_skipped() {
    let (mut world, _) = keep();
    let ([tower], drone) = (places(&world, ["tower"]), spawn(&mut world, "dot", "drone", "yard"));
    pass(&mut world, 100);
    obey(&mut world, drone, "watch", &[tower.into()]);
    pass(&mut world, 15);
    assert_eq!(at(&world, drone), "bank");
}

#[test]
fn the_order_of_someone_dormant_times_out_once() {
    let (mut world, [ada, ..]) = keep();
    let [ford] = places(&world, ["ford"]);
    world.order(OrderDef::new(ada, "watch").with(ford).within(GameTime::hours(1))).unwrap();
    pass(&mut world, 5);
    world.set_control(ada, Control::Dormant).unwrap();
    pass(&mut world, 60);
    assert_eq!(ends(&world), [OrderEnd::TimedOut]);
    world.set_control(ada, Control::OffScreen).unwrap();
    pass(&mut world, 60);
    assert_eq!(ends(&world), []);
}

#[test]
fn a_driven_doer_is_out_of_sight_of_someone_who_is_elsewhere() {
    let (mut world, [ada, _, cole]) = keep();
    world.set_control(ada, Control::Driven).unwrap();
    world.order(OrderDef::new(ada, "creep").with(cole)).unwrap();
    let mut ended = Vec::new();
    for _ in 0..10 {
        world.step(GameTime::seconds(1), Budget::units(500)).unwrap();
        ended.extend(ends(&world));
        for intent in world.intents().to_vec() {
            world.report(intent.id, Outcome::Done).unwrap();
        }
    }
    assert_eq!(ended, [OrderEnd::Done]);
}

#[test]
fn a_search_hopes_for_any_outcome_and_knows_that_a_range_ends() {
    let (mut world, [ada, ..]) = keep();
    world.set_var(ada, "wounds", 3.0).unwrap();
    assert_eq!(obey(&mut world, ada, "mend", &[]).0, OrderEnd::Done);
    assert_eq!(world.var(ada, "wounds"), Ok(0.0.into()));
}
