//! Searching for plans on beliefs, and carrying them out while things change.

use townsfolk::{Budget, Cue, EventDef, GameTime, ThingDef};

use crate::hamlet::{Hamlet, reloaded};

/// The hamlet with Finn in Flynn's place, whose working day is the task `job`, with `traits` for his archetype.
fn scene(finn: &str, traits: &str, more: &str) -> Hamlet {
    let more = format!(
        "[person.finn]\narchetype = 'planner'\nhome = 'cottage'\n{finn}
        [archetype.planner]\nworks_at = 'smithy'\nroutine = [{{ at = '08:00', goal = 'job' }}, {{ at = '23:00', goal = 'resting' }}]\n{traits}
        [deed.sweep]\nlasts = '10m'\nearns = 10
        [deed.smelt]\nlasts = '1h'\ntool = 'hammer'\nuses = {{ ore = 1 }}\n{more}"
    );
    let mut hamlet = Hamlet::new(&more);
    hamlet.world.despawn(hamlet.flynn).expect("Flynn");
    hamlet.flynn = hamlet.world.find_npc("finn").expect("Finn");
    hamlet.world.watch(hamlet.flynn, true).expect("Finn");
    hamlet
}

const HAVE_A_HAMMER: &str = "[task.job]\ndo = ['plan_to_have(hammer)']";

/// A free hammer far away, and one on sale nearby.
fn choice(traits: &str) -> Hamlet {
    let things = "[thing]\nfree = { kind = 'hammer', at = 'barn' }\nstock = { kind = 'hammer', at = 'square', on_sale = true }";
    let memories =
        "remembers = [{ thing = 'free', at = 'barn' }, { thing = 'stock', at = 'square' }]";
    scene(memories, traits, &format!("{HAVE_A_HAMMER}\n{things}"))
}

#[test]
fn each_character_finds_what_is_cheapest_for_them() {
    assert_eq!(choice("coins = 20\nthrift = 0").tell(2), "go square, buy");
    assert_eq!(choice("coins = 20\nthrift = 5").tell(2), "go barn, take");
    assert_eq!(
        choice("coins = 0\nthrift = 0").tell(2),
        "go barn, take",
        "he knows no way of earning"
    );
    assert_eq!(choice("coins = 9\nthrift = 0\nknows = ['sweep']").tell(2), "go square, sweep, buy");
}

#[test]
fn the_fussy_walk_further_for_a_better_thing() {
    let story = |traits| {
        let things = "[thing]\npoor = { kind = 'hammer', at = 'square' }\nfine = { kind = 'hammer', at = 'barn' }";
        let memories = "remembers = [{ thing = 'poor', at = 'square', opinion = 0.1 }, { thing = 'fine', at = 'barn', opinion = 1 }]";
        scene(memories, traits, &format!("{HAVE_A_HAMMER}\n{things}")).tell(2)
    };
    assert_eq!(
        ["fussiness = 0", "fussiness = 100"].map(story),
        ["go square, take", "go barn, take"]
    );
}

#[test]
fn a_plan_is_repaired_when_a_belief_proves_false() {
    let mut hamlet = choice("coins = 20\nthrift = 5");
    hamlet.world.remove_thing(hamlet.world.find_thing("free").unwrap()).unwrap();
    assert_eq!(hamlet.tell(2), "go barn, take, NotThere, go square, buy");
}

fn smelter() -> Hamlet {
    scene(
        "likes = { leon = 0.8 }\nremembers = [{ thing = 'ore', at = 'barn' }, { thing = 'dear', at = 'square' }, { thing = 'dearer', at = 'smithy' }, { thing = 'hammer', with = 'leon' }]",
        "knows = ['sweep']\nthrift = 50",
        "[task.job]\ndo = ['plan_to_do(smelt, work)']
        [person.leon]\narchetype = 'idler'\nhome = 'gardens'\nlikes = { finn = 0.8 }
        [thing]\ndear = { kind = 'ore', at = 'square', on_sale = true }\ndearer = { kind = 'hammer', at = 'smithy', on_sale = true }\nore = { kind = 'ore', at = 'barn' }\nhammer = { kind = 'hammer', carried_by = 'leon' }",
    )
}

#[test]
fn a_search_binds_the_thing_and_the_friend_from_memory() {
    let story = smelter().tell(3);
    let orders = [
        "go gardens, ask leon, received, go barn, take",
        "go barn, take, go gardens, ask leon, received",
    ];
    assert!(orders.iter().any(|order| story == format!("{order}, go smithy, smelt")), "{story}");
}

#[test]
fn a_search_that_is_paused_across_a_save_comes_to_the_same() {
    let [straight, broken] = [false, true].map(|save| {
        let mut world = smelter().world;
        let (mut undecided, finn) = (0, world.find_npc("finn").unwrap());
        for _ in 0..400 {
            // Taking these in leaves him few units a turn to think with.
            for place in Vec::from_iter(world.places().map(|place| place.id)) {
                world
                    .leave_view(finn, Cue::place(place))
                    .and(world.leave_view(finn, Cue::place(place)))
                    .unwrap();
            }
            world.step(GameTime::seconds(20), Budget::MIN).unwrap();
            undecided += u32::from(world.npc(finn).is_ok_and(|finn| {
                finn.goal == Some("job") && finn.action.is_none() && finn.place == finn.home
            }));
            world = if save { reloaded(&world) } else { world };
        }
        assert!(undecided > 0, "the search took more than one turn");
        world.state_hash()
    });
    assert_eq!(straight, broken);
}

#[test]
fn with_no_plan_he_backs_off_and_does_not_stall_when_the_world_changes() {
    let mut hamlet = scene(
        "",
        "retry_after = '30m'\npastime = 'potter'",
        &format!("{HAVE_A_HAMMER}\n[task.potter]\ndo = ['wait(1m)']"),
    );
    let mut tries = Vec::new();
    for minute in 0..240 {
        hamlet
            .world
            .watch(hamlet.flynn, false)
            .and(hamlet.world.watch(hamlet.flynn, true))
            .unwrap();
        hamlet.world.live(GameTime::minutes(1)).unwrap();
        let notes = hamlet.world.explain_plan(hamlet.flynn).unwrap();
        tries.extend(
            notes
                .contains(&"job, method 1: plan_to_have finds no plan".to_owned())
                .then_some(minute),
        );
    }
    assert_eq!(tries, [0, 30, 90, 210]);
    let barn = hamlet.place("barn");
    let hammer = hamlet.world.add_thing(ThingDef::new("hammer", barn)).unwrap();
    hamlet.world.perceive(hamlet.flynn, Cue::thing(hammer, barn)).unwrap();
    assert_eq!(hamlet.tell(5), "go barn, take");
}

/// The village's chain, a minute into the long walk for a poor hammer.
fn on_his_way() -> Hamlet {
    let mut hamlet = Hamlet::new(
        "remembers = [{ thing = 'poor', at = 'barn', opinion = 0.1 }]\n[thing.poor]\nkind = 'hammer'\nat = 'barn'",
    );
    hamlet.world.live(GameTime::minutes(2)).expect("time passes");
    hamlet
}

#[test]
fn word_of_a_better_hammer_turns_him_round_and_of_a_worse_does_not() {
    for (opinion, expected) in
        [(0.9, "go square, take, go smithy, equip, forge"), (0.05, "take, go smithy, equip, forge")]
    {
        let mut hamlet = on_his_way();
        let square = hamlet.place("square");
        let hammer = hamlet.world.add_thing(ThingDef::new("hammer", square)).unwrap();
        hamlet.world.perceive(hamlet.flynn, Cue::thing(hammer, square).opinion(opinion)).unwrap();
        assert_eq!(hamlet.tell(2), expected);
    }
}

#[test]
fn conditions_are_rechecked_on_the_way() {
    let mut hamlet = on_his_way();
    hamlet.world.add_thing(ThingDef::new("hammer", hamlet.flynn)).unwrap();
    assert_eq!(hamlet.tell(2), "received, go smithy, equip, forge");

    let mut hamlet = on_his_way();
    hamlet
        .world
        .perceive(
            hamlet.flynn,
            Cue::missing(hamlet.world.find_thing("poor").unwrap(), hamlet.place("barn")),
        )
        .unwrap();
    assert!(hamlet.tell(1).starts_with("go square, search"));
}

#[test]
fn a_goal_is_interrupted_by_the_game_or_by_an_event_and_then_resumed() {
    let tasks = "[task.job]\ndo = ['go(work)', 'perform(sweep)']\n[task.run_home]\ndo = ['go(home)', 'search(ore)']";
    for by_the_game in [true, false] {
        let mut hamlet = scene("", "reactions = { disaster = 'run_home' }", tasks);
        hamlet.world.live(GameTime::minutes(15)).unwrap();
        if by_the_game {
            hamlet.world.interrupt(hamlet.flynn, "run_home").unwrap();
        } else {
            hamlet.world.happen(EventDef::new("fire", hamlet.place("smithy"))).unwrap();
        }
        hamlet.world = reloaded(&hamlet.world);
        hamlet.world.watch(hamlet.flynn, true).unwrap();
        assert_eq!(hamlet.tell(2), "go cottage, search, sweep");
        assert_eq!(
            hamlet.world.interrupt(hamlet.flynn, "get").unwrap_err().to_string(),
            "the task `get` takes parameters"
        );
    }
}

#[test]
fn a_task_that_looks_ahead_does_not_begin_what_it_could_not_finish() {
    let story = |look_ahead| {
        let tasks = format!(
            "[task.job]\nlook_ahead = {look_ahead}\nmethod = [{{ do = ['perform(sweep)', 'feast'] }}, {{ do = ['perform(sweep)', 'perform(sweep)', 'feast'] }}]
            [task.feast]\nlook_ahead = {look_ahead}\nmethod = [{{ when = ['has_coins(20)'], do = ['go(work)'] }}]"
        );
        let mut hamlet = scene("", "", &tasks);
        (hamlet.tell(2), hamlet.world.explain_plan(hamlet.flynn).unwrap())
    };
    assert_eq!(story(false).0, "sweep, sweep, sweep, go smithy");
    let (story, notes) = story(true);
    assert_eq!(story, "sweep, sweep, go smithy");
    assert!(notes.contains(&"  feast, method 1: needs has_coins(20)".to_owned()), "{notes:#?}");
}

#[test]
fn whoever_is_despawned_in_mid_action_the_other_carries_on() {
    for minutes in 0..60 {
        for key in ["finn", "leon"] {
            let mut hamlet = smelter();
            hamlet.world.live(GameTime::minutes(minutes)).unwrap();
            hamlet.world.despawn(hamlet.world.find_npc(key).unwrap()).unwrap();
            hamlet.world.live(GameTime::hours(4)).unwrap();
            let world = reloaded(&hamlet.world);
            assert!(
                world.npcs().all(|npc| npc.action.is_some() && npc.goal != Some("job")),
                "{key} at {minutes}"
            );
            assert_eq!(
                world.thing(world.find_thing("hammer").unwrap()).map(|hammer| hammer.count),
                Ok(1)
            );
        }
    }
}
