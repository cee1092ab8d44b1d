//! Why a character is not doing something.

use townsfolk::{Content, GameTime, GoalError, Hindrance, NpcId, World, WorldDef};

const YARD: &str = r#"
[concept]
yard = {}
mop = {}

[settlement.s]
[place.yard]
kind = "yard"

[deed]
sweep = { name = "sweeps", lasts = "9h" }
hum = { name = "hums", lasts = "5m", when = ["coins >= 4"] }
nibble = { name = "nibbles", lasts = "5m", satisfies = { hunger = 1 } }

[need.hunger]
rises = "100h"
goal = "snack"

[role.poet]
goal.shine = {}
action.recite = { goal = "shine", do = "reciting", when = ["coins > 99"] }

[[task.chores.method]]
name = "is rich"
when = ["coins > 50"]
do = ["perform(hum)"]

[[task.chores.method]]
name = "has a mop"
pick = "$mop in carried(mop)"
do = ["equip($mop)"]

[[task.chores.method]]
name = "by hand"
do = ["perform(sweep)", "tidy_up"]

[[task.chores.method]]
name = "last resort"
do = ["wait(5m)"]

[task]
tidy_up = { do = ["wait(1m)"] }
snack = { do = ["perform(nibble)"] }
supper = { do = ["snack"] }
reciting = { do = ["wait(1m)"] }
errand = { do = ["wait(1m)"] }

[archetype.hand]
needs = ["hunger"]
routine = [{ at = "00:00", goal = "chores", weight = 0.9 }, { at = "18:00", goal = "supper" }]

[person.ann]
archetype = "hand"
home = "yard"
coins = 3
"#;

fn yard() -> (World, NpcId) {
    let content =
        Content::from_files([("yard.toml", YARD)]).unwrap_or_else(|error| panic!("{error}"));
    let mut world = World::new(&content, WorldDef::seeded(1)).expect("a world");
    world.live(GameTime::hours(1)).expect("time passes");
    let ann = world.find_npc("ann").expect("Ann");
    (world, ann)
}

/// Each reason is `goal/way: hindrance`, and must begin as the one that is `expected` does.
#[track_caller]
fn check(world: &World, npc: NpcId, name: &str, expected: &[&str]) {
    let found = world.why_not(npc, name).expect(name).into_iter();
    let found = Vec::from_iter(found.map(|it| {
        format!("{}/{}: {:?}", it.goal, it.way.unwrap_or_default(), it.hindrance).replace('"', "")
    }));
    let fits = found.len() == expected.len()
        && found.iter().zip(expected).all(|(found, expected)| found.starts_with(expected));
    assert!(fits, "{found:#?}");
}

#[test]
fn a_method_is_ruled_out_by_its_condition_its_pick_or_its_place_in_the_list() {
    let (mut world, ann) = yard();
    check(
        &world,
        ann,
        "is rich",
        &["chores/is rich: Unmet { condition: coins > 50, found: Some(3) }"],
    );
    check(&world, ann, "has a mop", &["chores/has a mop: NothingToPick { query: carried(mop) }"]);
    check(&world, ann, "By Hand", &["chores/by hand: UnderWay"]);
    check(&world, ann, "last resort", &["chores/last resort: NotFirst { method: by hand }"]);
    world.set_coins(ann, 60).unwrap();
    check(&world, ann, "is rich", &["chores/is rich: PassedOver { method: by hand }"]);
}

#[test]
fn a_step_leads_up_to_the_goal_that_it_serves() {
    let (world, ann) = yard();
    check(
        &world,
        ann,
        "hum",
        &[
            "hum/: Unmet { condition: coins >= 4",
            "hum/: StepOf { task: chores",
            "chores/is rich: Unmet",
        ],
    );
    check(
        &world,
        ann,
        "tidy_up",
        &["tidy_up/: StepOf { task: chores", "chores/by hand: OtherStep"],
    );
    check(
        &world,
        ann,
        "nibble",
        &[
            "nibble/: StepOf { task: snack",
            "snack/: Weighed",
            "snack/: StepOf { task: supper",
            "supper/: OtherTime",
        ],
    );
    check(&world, ann, "errand", &["errand/: NoMotive"]);
    check(&world, ann, "flee", &["flee/: NoPanic"]);
    check(&world, ann, "keep_away", &["keep_away/: NotTorn"]);
    assert_eq!(world.why_not(ann, "flying"), Err(GoalError::UnknownTask("flying".to_owned())));
}

#[test]
fn a_goal_is_ruled_out_by_its_weight_a_veto_a_role_or_the_condition_of_one() {
    let (mut world, ann) = yard();
    let hash = world.state_hash();
    let Hindrance::Weighed { option, bar, .. } =
        world.why_not(ann, "snack").unwrap().remove(0).hindrance
    else {
        panic!("it is not weighed")
    };
    let why = world.explain(ann).unwrap();
    assert!(
        option == why.options[1]
            && bar == why.bar
            && option.weight < bar
            && world.state_hash() == hash
    );

    check(&world, ann, "reciting", &["reciting/: NoRole { role: poet }"]);
    world.give_role(ann, "poet", ann, 1.0).unwrap();
    check(
        &world,
        ann,
        "reciting",
        &["reciting/role poet, shine: recite: Unmet { condition: coins > 99"],
    );
    world.veto(ann, "snack", GameTime::hours(1)).unwrap();
    check(&world, ann, "snack", &["snack/: Vetoed"]);
}

#[test]
fn every_task_of_the_village_has_a_reason_at_every_hour() {
    let mut world = World::new(&Content::village(), WorldDef::seeded(1)).unwrap();
    for _ in 0..6 {
        world.live(GameTime::hours(5)).unwrap();
        let tasks = world.tasks().flat_map(|(task, methods)| methods.into_iter().chain([task]));
        for name in tasks.chain(world.exchange_kinds().map(|it| it.key)) {
            for npc in world.npcs().step_by(7).chain(world.animals()) {
                assert!(!world.why_not(npc.id, name).unwrap().is_empty(), "{}, {name}", npc.key);
            }
        }
    }
}
