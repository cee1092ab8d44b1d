//! A step keeps its budget, the urgent go first, and no one starves.

use townsfolk::{Budget, Content, Control, Cue, CueError, GameTime, ThingDef, World, WorldDef};

use crate::hamlet::{Hamlet, content};

fn crowd() -> World {
    World::new(&Content::village(), WorldDef::seeded(1).npcs(1_000)).expect("a world")
}

#[test]
fn no_step_overruns_and_the_backlog_clears() {
    let mut world = crowd();
    let mut backlogs = 0;
    for step in 0..4_000 {
        let budget = [64, 100, 700, 2_000][step % 4];
        let report = world.step(GameTime::seconds(10), Budget::units(budget)).unwrap();
        assert!(report.units <= budget);
        if report.backlog.is_some() {
            assert!(
                report.units + Budget::MIN.as_units() > budget,
                "someone waits only if there is no room"
            );
            backlogs += 1;
        }
    }
    assert!((10..3_000).contains(&backlogs), "{backlogs}");
    assert!(
        world.npcs().all(|npc| npc.goal.is_some_and(|goal| goal != "night")),
        "everyone is up by eleven"
    );
}

#[test]
fn a_driven_character_passes_a_crowd_that_woke_first() {
    let mut world = crowd();
    let last = world.npcs().last().unwrap().id;
    world.set_control(last, Control::Driven).unwrap();
    let report = world.step(GameTime::seconds(1), Budget::MIN).unwrap();
    assert_eq!((report.thoughts, report.backlog), (1, Some(GameTime::seconds(1))));
    assert_eq!(world.intents()[0].npc, last);
}

#[test]
fn a_flood_of_cues_is_spread_over_steps_and_does_not_stop_him_working() {
    let mut hamlet = Hamlet::new("[thing.hammer]\nkind = 'hammer'\ncarried_by = 'flynn'");
    let (barn, flynn) = (hamlet.place("barn"), hamlet.flynn);
    let hoes = Vec::from_iter(
        (0..257).map(|_| hamlet.world.add_thing(ThingDef::new("hoe", barn)).unwrap()),
    );
    for hoe in hoes[..256].iter().cycle().take(2_000) {
        hamlet.world.perceive(flynn, Cue::thing(*hoe, barn)).unwrap();
    }
    assert_eq!(
        hamlet.world.perceive(flynn, Cue::thing(hoes[256], barn)),
        Err(CueError::Overloaded(flynn))
    );

    let known = |hamlet: &Hamlet| {
        hamlet
            .world
            .memories(flynn)
            .unwrap()
            .iter()
            .filter(|subject| subject.thing().is_some_and(|thing| hoes.contains(&thing)))
            .count()
    };
    hamlet.world.live(GameTime::minutes(15)).unwrap();
    assert!(
        (100..200).contains(&known(&hamlet))
            && hamlet.world.npc(flynn).unwrap().place == hamlet.place("smithy")
    );
    hamlet.tell(1);
    assert_eq!(known(&hamlet), 256);
}

#[test]
fn content_that_thinks_in_circles_keeps_the_budget_and_moves_on() {
    let content = content(
        r#"[task.fret]
        method = [{ do = ["fret"] }, { do = ["fret"] }, { do = ["fret"] }]
        [archetype.worrier]
        routine = [{ at = "00:00", goal = "fret" }, { at = "02:00", goal = "resting" }]
        [person.wilma]
        archetype = "worrier"
        home = "square""#,
    );
    let mut world = World::new(&content, WorldDef::seeded(1)).unwrap();
    let wilma = world.find_npc("wilma").unwrap();
    for _ in 0..200 {
        assert!(world.step(GameTime::minutes(1), Budget::MIN).unwrap().units <= 64);
    }
    assert_eq!(world.npc(wilma).unwrap().goal, Some("resting"));
}
