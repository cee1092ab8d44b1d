//! A game's own variables: who knows them, whom they wake, and what they cost.

use townsfolk::{
    Budget, Content, GameTime, NpcId, PatchMode, VarError, VarHolder, VarValue, World, WorldDef,
};

use crate::hamlet::reloaded;
use crate::keep::{KEEP, at, content, keep, obey, pass, places, spawn};

/// All that `npc` does and thinks in the next `hours`.
fn diary(world: &mut World, npc: NpcId, hours: u64) -> Vec<String> {
    world.watch(npc, true).expect("someone");
    pass(world, hours * 60);
    world.news().iter().filter(|item| item.npc == npc).map(|item| format!("{item:?}")).collect()
}

#[test]
fn what_is_known_by_all_turns_those_who_went_by_it_at_once() {
    let (mut world, _) = keep();
    let stroller = spawn(&mut world, "dot", "stroller", "tower");
    pass(&mut world, 30);
    assert_eq!(at(&world, stroller), "yard");
    world.set_var(VarHolder::World, "raining", true).unwrap();
    pass(&mut world, 6);
    assert_eq!(at(&world, stroller), "tower");
    let premises = world.explain(stroller).unwrap().premises;
    let premises = Vec::from_iter(premises.iter().map(|it| (it.var.as_str(), &it.value)));
    assert_eq!(premises, [("raining", &VarValue::from(true))]);
}

#[test]
fn a_variable_that_has_not_been_perceived_has_no_effect_on_anything() {
    let lived = |set: bool, seen: bool| {
        let (mut world, [.., cole]) = keep();
        let (sentry, [tower]) =
            (spawn(&mut world, "dot", "sentry", "yard"), places(&world, ["tower"]));
        if set {
            world.set_var(tower, "banner", "red").unwrap();
            world.set_var(cole, "wounds", 3.0).unwrap();
        }
        if seen {
            world.move_to(sentry, tower).unwrap();
        }
        diary(&mut world, sentry, 48)
    };
    assert!(lived(false, false).len() > 100);
    assert_eq!(lived(true, false), lived(false, false));
    assert_ne!(lived(true, true), lived(false, true));
}

#[test]
fn what_is_known_on_sight_is_told_and_goes_stale() {
    let (mut world, [ada, bran, _]) = keep();
    let [yard, tower] = places(&world, ["yard", "tower"]);
    let banner = |world: &World, npc| world.believed_var(npc, tower, "banner").unwrap();
    world.set_var(tower, "banner", "red").unwrap();
    assert_eq!(banner(&world, ada), "none".into());
    obey(&mut world, ada, "walk", &[tower.into()]);
    obey(&mut world, ada, "walk", &[yard.into()]);
    world.set_var(tower, "banner", "blue").unwrap();
    assert_eq!([banner(&world, ada), banner(&world, bran)], ["red".into(), "none".into()]);
    obey(&mut world, ada, "natter", &[bran.into()]);
    pass(&mut world, 5);
    assert_eq!(banner(&reloaded(&world), bran), "red".into());
    assert_eq!(world.var(tower, "banner"), Ok("blue".into()));
}

#[test]
fn what_is_known_by_its_holder_is_not_seen() {
    let (mut world, [ada, bran, _]) = keep();
    world.set_var(ada, "cursed", true).unwrap();
    pass(&mut world, 120);
    let beliefs = [ada, bran].map(|npc| world.believed_var(npc, ada, "cursed").unwrap());
    assert_eq!(beliefs, [true.into(), false.into()]);
}

#[test]
fn a_wrong_call_is_a_typed_error_that_changes_nothing() {
    let (mut world, [ada, ..]) = keep();
    let ([tower], before) = (places(&world, ["tower"]), world.state_hash());
    assert!(matches!(world.set_var(ada, "wonds", 1.0), Err(VarError::Unknown(_))));
    assert!(matches!(world.set_var(tower, "wounds", 1.0), Err(VarError::Holder { .. })));
    for value in [true.into(), "red".into(), 6.0.into(), VarValue::Number(f32::NAN)] {
        assert!(matches!(world.set_var(ada, "wounds", value), Err(VarError::Value { .. })));
    }
    assert!(matches!(world.set_var(tower, "banner", "green"), Err(VarError::Value { .. })));
    assert_eq!(world.state_hash(), before);
}

#[test]
fn values_and_beliefs_follow_their_keys_through_a_patch() {
    let (mut world, [ada, ..]) = keep();
    let [yard] = places(&world, ["yard"]);
    world.set_var(yard, "banner", "red").unwrap();
    world.set_var(ada, "wounds", 2.0).unwrap();
    pass(&mut world, 5);
    let text = KEEP
        .replace("[var]", "[var]\nacid = { of = 'place', type = 'bool' }")
        .replace(r#"["none", "red", "blue"]"#, r#"["none", "blue", "black", "red"]"#);
    world.patch(&content(&text), PatchMode::Strict).unwrap();
    assert_eq!(world.var(yard, "banner"), Ok("red".into()));
    assert_eq!(world.believed_var(ada, yard, "banner"), Ok("red".into()));
    assert_eq!(world.var(ada, "wounds"), Ok(2.0.into()));
    assert_eq!(world.var(yard, "acid"), Ok(false.into()));
}

#[test]
fn a_thousand_variables_that_no_one_reads_cost_no_work() {
    let units = |count: usize| {
        let sorts = ["world", "settlement", "place", "person", "thing"];
        let declare =
            |n: usize| format!("var.v{n} = {{ of = '{}', type = 'number' }}\n", sorts[n % 5]);
        let text = String::from_iter((0..count).map(declare));
        let mut files: Vec<(&str, &str)> = Content::village_files().collect();
        files.push(("vars.toml", &text));
        let mut world =
            World::new(&Content::from_files(files).unwrap(), WorldDef::seeded(1)).unwrap();
        let mut total = 0;
        for step in 0..2 * 24 * 6 {
            for number in (0..count).step_by(5) {
                world.set_var(VarHolder::World, &format!("v{number}"), step as f32).unwrap();
            }
            total += world.step(GameTime::minutes(10), Budget::UNLIMITED).unwrap().units;
        }
        total
    };
    assert!(units(0) > 100_000);
    assert_eq!(units(1000), units(0));
}
