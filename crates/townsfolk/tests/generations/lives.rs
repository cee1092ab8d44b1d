//! Single turns of life.

use std::collections::BTreeSet;

use townsfolk::{Content, Control, GameTime, Kin, NewsKind, World, WorldDef};

use crate::{baked, named, village, years};

#[test]
fn kin_terms_follow_from_parents_and_spouses() {
    let world = village(1, 42);
    let [agatha, garth, sunniva, will, rolf, ketil, sorrel] =
        named(&world, ["agatha", "garth", "sunniva", "will", "rolf", "ketil", "sorrel"]);
    let pairs = [
        (will, agatha),
        (agatha, will),
        (will, garth),
        (garth, sunniva),
        (sunniva, agatha),
        (rolf, ketil),
        (ketil, sorrel),
        (will, rolf),
    ];
    let terms = [
        Kin::Grandparent,
        Kin::Grandchild,
        Kin::Parent,
        Kin::Spouse,
        Kin::InLaw,
        Kin::Sibling,
        Kin::InLaw,
    ];
    assert_eq!(
        Vec::from_iter(pairs.iter().filter_map(|(one, other)| world.kin(*one, *other))),
        terms
    );
}

#[test]
fn with_both_bakers_dead_someone_takes_the_oven_and_their_son_their_coins() {
    let mut world = village(1, 42);
    let [hesper, jory, pip] = named(&world, ["hesper", "jory", "pip"]);
    for baker in [hesper, jory] {
        world.set_coins(baker, 100).unwrap();
        world.kill(baker).unwrap();
    }
    let (coins, home) = (world.npc(pip).unwrap().coins, world.npc(pip).unwrap().home);
    world.live_as_history(GameTime::days(31)).unwrap();
    let baker = world.npcs().find(|npc| npc.archetype == "baker").unwrap();
    let (baker, bakery) = (baker.id, baker.work);
    let pip = world.npc(pip).unwrap();
    assert!(pip.coins >= coins + 190 && pip.home != home, "{pip:?}");
    world.live(GameTime::days(2) + GameTime::hours(10)).unwrap();
    assert!(world.things_at(bakery).unwrap().any(|it| it.on_sale && it.owner == Some(baker)));
}

#[test]
fn the_essential_stay_as_they_are_and_the_game_decides_the_deaths_of_those_it_drives() {
    let mut world = village(1, 42);
    let [tam, agatha, wenna] = named(&world, ["tam", "agatha", "wenna"]);
    world.set_essential(tam, true).unwrap();
    world.set_patience(None);
    world.set_control(agatha, Control::Driven).unwrap();
    world.set_stride(GameTime::days(182)).unwrap();
    world.live_as_history(years(45)).unwrap();
    assert_eq!((world.npc(tam).unwrap().archetype, world.age(tam).unwrap() as u32), ("smith", 97));
    assert!(world.news().iter().any(|it| it.npc == agatha && it.kind == NewsKind::TimeToDie));
    assert!(!world.is_dead(agatha) && world.is_dead(wenna));
}

#[test]
fn the_first_young_people_marry_and_an_essential_child_grows_up() {
    let mut world = village(1, 42);
    let [pip] = named(&world, ["pip"]);
    world.set_essential(pip, true).unwrap();
    world.set_stride(GameTime::days(182)).unwrap();
    world.live_as_history(years(12)).unwrap();
    assert!(
        world.census().filter(|it| it.marriages.iter().any(|(_, year)| *year > 0.0)).count() >= 6
    );
    assert_ne!(world.npc(pip).unwrap().archetype, "child");
    assert!(world.needs(pip).unwrap().iter().all(|(_, level)| *level < 0.9), "he has been fed");
}

#[test]
fn a_patch_changes_how_long_the_living_have() {
    let mut world = baked(1, 42, 3);
    let files = Vec::from_iter(Content::village_files().map(|(name, text)| {
        (name, text.replace("survival = [", "survival = [[200, 1], [201, 0]] # ["))
    }));
    let content =
        Content::from_files(files.iter().map(|(name, text)| (*name, text.as_str()))).unwrap();
    world.patch(&content, townsfolk::PatchMode::Strict).unwrap();
    world.live_as_history(years(15)).unwrap();
    assert!(world.census().all(|it| it.died.is_none_or(|year| year <= 3.0)));
}

#[test]
fn children_take_after_their_parents() {
    let mut world = village(2, 130);
    let is_first = |npc: &townsfolk::NpcInfo<'_>| npc.home.settlement().index() == 0;
    for (npc, level) in Vec::from_iter(world.npcs().map(|npc| (npc.id, f32::from(is_first(&npc)))))
    {
        world.set_trait_level(npc, "openness", level).unwrap();
    }
    world.set_stride(GameTime::days(91)).unwrap();
    world.live_as_history(years(8)).unwrap();
    let [first, others] = [true, false].map(|wanted| {
        let young =
            world.npcs().filter(|npc| is_first(npc) == wanted && world.age(npc.id).unwrap() < 5.0);
        let levels =
            Vec::from_iter(young.map(|npc| world.trait_level(npc.id, "openness").unwrap()));
        levels.iter().sum::<f32>() / levels.len() as f32
    });
    assert!(first > others + 0.3, "{first} {others}");
}

#[test]
fn content_with_no_life_cycle_has_none() {
    let without = ["life.toml", "history.toml", "stories.toml", "stories.ftl"];
    let content =
        Content::from_files(Content::village_files().filter(|(name, _)| !without.contains(name)))
            .unwrap();
    let mut world = World::new(&content, WorldDef::seeded(1)).unwrap();
    world.set_stride(GameTime::days(365)).unwrap();
    world.live_as_history(years(60)).unwrap();
    assert_eq!((world.npcs().count(), world.census().count()), (42, 42));

    world.patch(&Content::village(), townsfolk::PatchMode::Strict).unwrap();
    world.live_as_history(years(3)).unwrap();
    assert!(world.census().any(|it| it.died.is_some()), "a patch gives it one");
}

#[test]
fn people_age_when_time_is_passed_over() {
    let mut world = village(1, 42);
    let [moss] = named(&world, ["moss"]);
    for _ in 0..12 {
        world.pass_over(GameTime::days(100)).unwrap();
        world.live(GameTime::hours(1)).unwrap();
    }
    assert_eq!(world.life(moss).unwrap().stage, Some("adult"));
    assert_ne!(world.npc(moss).unwrap().archetype, "child");
}

#[test]
fn the_long_dead_are_nearly_free() {
    let size = |world: &World| {
        let mut bytes = Vec::new();
        world.save_to(&mut bytes).unwrap();
        (bytes.len() as f64 / world.npcs().count() as f64, world.census().count())
    };
    let [(early, few), (late, many)] = [90, 270].map(|count| size(&baked(1, 42, count)));
    assert!(
        many > 2 * few && late < 1.5 * early,
        "{early} and {late} bytes for each of the living"
    );
}

#[test]
fn generated_settlements_differ() {
    let world = village(1, 420);
    let settlements = BTreeSet::from_iter(world.npcs().map(|npc| npc.home.settlement()));
    let distinct = |describe: &dyn Fn(Vec<townsfolk::NpcInfo<'_>>) -> String| {
        let people = |settlement| {
            Vec::from_iter(world.npcs().filter(|npc| npc.home.settlement() == settlement))
        };
        BTreeSet::from_iter(settlements.iter().map(|it| describe(people(*it)))).len()
    };
    let enemies = |people: Vec<townsfolk::NpcInfo<'_>>| {
        let counts = people.iter().map(|one| {
            people.iter().filter(|it| world.regard(one.id, it.id).unwrap() < -0.25).count()
        });
        format!("{:?}", Vec::from_iter(counts))
    };
    assert!(distinct(&|people| people.len().to_string()) >= 5);
    assert!(
        distinct(&|people| format!(
            "{:?}",
            Vec::from_iter(people.iter().map(|it| (it.archetype, it.home.index())))
        )) >= 7
    );
    assert_eq!((distinct(&enemies), world.npcs().count()), (settlements.len(), 420));
    assert!(
        BTreeSet::from_iter(world.places().filter(|it| it.key == "inn").map(|it| it.name)).len()
            >= 8
    );
}
