//! Places that are built, closed and destroyed, routes that are cut, and people who move house.

use townsfolk::{
    Action, Content, Failure, GameTime, NewsKind, Obstacle, OrderDef, OrderEnd, Outcome, PatchMode,
    PlaceDef, PlaceError, PlaceId, World, WorldDef,
};

use crate::hamlet::reloaded;
use crate::keep::{KEEP, at, content, ends, keep, obey, pass, places, spawn};
use crate::script::village;

/// How many walks fail at an obstacle on each of the next `days`.
fn failed_walks(world: &mut World, days: usize) -> Vec<usize> {
    for npc in Vec::from_iter(world.npcs().map(|npc| npc.id)) {
        world.watch(npc, true).expect("someone");
    }
    let mut hour = |_| {
        pass(world, 60);
        let is_blocked = |kind: &NewsKind| {
            matches!(
                kind,
                NewsKind::Ended { action: Action::Go { .. }, outcome: Outcome::Failed(_), .. }
            )
        };
        world.news().iter().filter(|item| is_blocked(&item.kind)).count()
    };
    (0..days).map(|_| (0..24).map(&mut hour).sum()).collect()
}

#[test]
fn a_fallen_bridge_is_seen_come_upon_or_heard_of() {
    let (mut world, [ada, bran, _]) = keep();
    let [yard, bank, far_bank] = places(&world, ["yard", "bank", "far_bank"]);
    let stranger = spawn(&mut world, "dot", "idler", "hall");
    obey(&mut world, ada, "walk", &[bank.into()]);
    world.set_cut(bank, far_bank, true).unwrap();
    obey(&mut world, ada, "walk", &[yard.into()]);
    let known = |world: &World, npc| world.believed_obstacles(npc).unwrap();
    assert_eq!(known(&world, ada), [Obstacle::cut(bank, far_bank)]);
    assert_eq!(known(&world, bran), []);
    obey(&mut world, ada, "natter", &[bran.into()]);
    world.move_to(stranger, yard).unwrap();

    // The way round is an hour, and going to look first adds ten minutes.
    let minutes = [stranger, ada, bran].map(|npc| {
        let (end, minutes) = obey(&mut reloaded(&world), npc, "walk", &[far_bank.into()]);
        (end, minutes / 5 * 5)
    });
    assert_eq!(minutes, [70, 60, 60].map(|minutes| (OrderEnd::Done, minutes)));
}

#[test]
fn a_closed_place_cannot_be_walked_through() {
    let (mut world, [ada, ..]) = keep();
    let [hall, cellar] = places(&world, ["hall", "cellar"]);
    world.set_closed(hall, true).unwrap();
    let (end, _) = obey(&mut world, ada, "walk", &[cellar.into()]);
    assert!(matches!(end, OrderEnd::Failed(_, Failure::Blocked)), "{end:?}");
    assert_eq!(at(&world, ada), "yard");
    world.set_closed(hall, false).unwrap();
    pass(&mut world, 1);
    assert_eq!(obey(&mut world, ada, "walk", &[cellar.into()]).0, OrderEnd::Done);
}

#[test]
fn within_a_week_almost_no_one_tries_a_burnt_inn() {
    let mut world = village(42, GameTime::days(3));
    let [inn] = places(&world, ["inn"]);
    world.set_destroyed(inn, true).unwrap();
    let failed = failed_walks(&mut world, 21);
    println!("failed walks a day: {failed:?}");
    assert!(failed[0] > 0 && failed[7..].iter().sum::<usize>() <= 14, "{failed:?}");
}

#[test]
fn someone_whose_home_is_destroyed_still_sleeps() {
    let (mut world, _) = keep();
    let (sleeper, [tower]) =
        (spawn(&mut world, "dot", "sleeper", "tower"), places(&world, ["tower"]));
    pass(&mut world, 12 * 60);
    world.set_destroyed(tower, true).unwrap();
    pass(&mut world, 13 * 60);
    assert_eq!(
        (at(&world, sleeper), world.thought(sleeper).unwrap().unwrap().key),
        ("yard", "asleep")
    );
}

#[test]
fn a_smith_becomes_a_baker_in_a_new_house_and_remembers_everything() {
    let mut world = village(42, GameTime::days(5));
    let (tam, [square, bakery]) =
        (world.find_npc("tam").unwrap(), places(&world, ["square", "bakery"]));
    let before = world.memories(tam).unwrap();
    let house =
        world.add_place(PlaceDef::new("new_house", "house", square, GameTime::minutes(2))).unwrap();
    world.set_archetype(tam, "baker").unwrap();
    world.set_work(tam, bakery).unwrap();
    world.set_home(tam, house).unwrap();
    let after = world.memories(tam).unwrap();
    assert!(before.len() > 100 && before.iter().all(|subject| after.contains(subject)));

    let mut world = reloaded(&world);
    world.patch(&Content::village(), PatchMode::Strict).unwrap();
    world.watch(tam, true).unwrap();
    pass(&mut world, 26 * 60);
    let deeds = Vec::from_iter(world.news().iter().filter_map(|item| match item.kind {
        NewsKind::Began { action, .. } => world.deed_key(action.deed()?.0),
        _ => None,
    }));
    assert!(deeds.contains(&"bake") && !deeds.contains(&"shoe"), "{deeds:?}");
    assert_eq!(at(&world, tam), "new_house");
}

#[test]
fn what_a_deed_builds_outlasts_a_patch_that_adds_places() {
    let (mut world, [ada, ..]) = keep();
    assert_eq!(obey(&mut world, ada, "settle", &[]).0, OrderEnd::Done);
    let text =
        KEEP.replace("[place]", "[place]\nattic = { kind = 'room', routes = { hall = '1m' } }");
    world.patch(&content(&text), PatchMode::Strict).unwrap();
    let (hut, [attic]) = (world.npc(ada).unwrap().home, places(&world, ["attic"]));
    assert_eq!(world.place(hut).unwrap().name, "the hut");
    assert_eq!(world.travel_time(hut, attic), Ok(Some(GameTime::minutes(8))));
}

#[test]
fn a_place_that_a_patch_adds_is_in_the_first_settlement_alone() {
    let mut world = World::new(&Content::village(), WorldDef::seeded(1).npcs(120)).unwrap();
    let well = ("well.toml", "place.well = { kind = 'garden', routes = { square = '1m' } }");
    let content = Content::from_files(Content::village_files().chain([well])).unwrap();
    world.patch(&content, PatchMode::Strict).unwrap();
    let wells = world.places().filter(|place| place.key == "well");
    assert_eq!(Vec::from_iter(wells.map(|place| place.settlement_key)), ["aldermere"]);
}

#[test]
fn a_wrong_place_is_a_typed_error_that_changes_nothing() {
    let (mut world, _) = keep();
    let ([yard, cellar], before) = (places(&world, ["yard", "cellar"]), world.state_hash());
    let mut add = |key, kind, minutes| {
        world.add_place(PlaceDef::new(key, kind, yard, GameTime::minutes(minutes)))
    };
    assert!(matches!(add("hall", "room", 1), Err(PlaceError::KeyTaken(_))));
    assert!(matches!(add("shed", "rom", 1), Err(PlaceError::UnknownKind(_))));
    assert!(matches!(add("shed", "room", 0), Err(PlaceError::Walk(_))));
    assert_eq!(world.set_cut(yard, cellar, true), Err(PlaceError::NoRoute(yard, cellar)));
    assert_eq!(world.state_hash(), before);
}

#[test]
fn those_who_know_what_is_in_the_way_say_so() {
    let (mut world, [ada, bran, cole]) = keep();
    let [yard, tower, bank] = places(&world, ["yard", "tower", "bank"]);
    world.set_destroyed(tower, true).unwrap();
    world.set_cut(yard, bank, true).unwrap();
    pass(&mut world, 1);
    let says = |npc, place: PlaceId| world.say(&world.ask(npc, place).unwrap());
    assert_eq!(says(ada, tower), "Tower is in ruins.");
    assert!(says(bran, bank).starts_with("There is no getting from bank to yard."));
    assert!(!says(cole, tower).contains("ruins"));
}

#[test]
fn a_walk_meets_only_what_is_in_the_way_when_the_walker_gets_there() {
    let (mut world, [.., cole]) = keep();
    let [hall, ford] = places(&world, ["hall", "ford"]);
    let mut other = reloaded(&world);
    for (world, is_closed_first) in [(&mut world, true), (&mut other, false)] {
        world.set_closed(hall, is_closed_first).unwrap();
        world.order(OrderDef::new(cole, "walk").with(ford)).unwrap();
        let (first, rest) = if is_closed_first { (3, 35) } else { (20, 18) };
        pass(world, first);
        world.set_closed(hall, !is_closed_first).unwrap();
        pass(world, rest);
        assert_eq!((ends(world), at(world, cole)), (vec![], "cellar"), "the walk takes 40 minutes");
        pass(world, 5);
        assert_eq!((ends(world), at(world, cole)), (vec![OrderEnd::Done], "ford"));
    }
}

#[test]
fn a_doer_knows_what_they_have_changed_out_of_sight() {
    let (mut world, [ada, bran, _]) = keep();
    let [tower] = places(&world, ["tower"]);
    obey(&mut world, ada, "shut", &[tower.into()]);
    let beliefs = [ada, bran].map(|npc| {
        (world.believed_obstacles(npc).unwrap(), world.believed_var(npc, tower, "banner").unwrap())
    });
    assert_eq!(beliefs, [(vec![Obstacle::Closed(tower)], "blue".into()), (vec![], "none".into())]);
}

#[test]
fn a_patch_that_removes_a_built_places_only_neighbour_does_not_strand_it() {
    let (mut world, _) = keep();
    let [yard, ford] = places(&world, ["yard", "ford"]);
    let hut = world.add_place(PlaceDef::new("hut", "house", ford, GameTime::minutes(2))).unwrap();
    let text = KEEP.replace("ford = {", "# {").replace("go(ford)", "go(hall)");
    world.patch(&content(&text), PatchMode::Lenient).unwrap();
    assert_eq!(reloaded(&world).travel_time(hut, yard), Ok(Some(GameTime::minutes(32))));
}
