//! Noticing, misremembering, and a designer's hand in both.

use std::collections::BTreeMap;

use townsfolk::{
    Content, Cue, GameTime, MemoryParams, Notion, NpcDef, NpcId, Prefer, Subject, ThingDef, World,
    WorldDef,
};

use crate::hamlet::{Hamlet, reloaded};

/// The hamlet, with `count` newcomers who sit in the cottage.
fn audience(count: usize) -> (Hamlet, Vec<NpcId>) {
    let mut hamlet = Hamlet::new("");
    let home = hamlet.place("cottage");
    let spawn = |number| {
        hamlet
            .world
            .spawn(NpcDef::new(format!("n{number}"), "idler").home(home))
            .expect("a newcomer")
    };
    let audience = (0..count).map(spawn).collect();
    (hamlet, audience)
}

fn pass(world: &mut World, seconds: u64) {
    world.live(GameTime::seconds(seconds)).expect("time passes");
}

fn says(world: &World, npc: NpcId, topic: impl Into<Subject>) -> String {
    crate::hamlet::said(world, npc, topic.into())
}

#[test]
fn only_so_many_cues_get_in_and_the_salient_more_often() {
    let (mut hamlet, audience) = audience(300);
    let barn = hamlet.place("barn");
    // Tools are twice as salient as anything else.
    let things = Vec::from_iter(
        ["hoe", "ore"]
            .repeat(14)
            .into_iter()
            .map(|kind| (hamlet.world.add_thing(ThingDef::new(kind, barn)).unwrap(), kind)),
    );
    let cues = Vec::from_iter(things.iter().map(|(thing, _)| Cue::thing(*thing, barn)));
    audience.iter().for_each(|npc| hamlet.world.enter_view(*npc, &cues).unwrap());
    pass(&mut hamlet.world, 1);

    let mut noticed = BTreeMap::<&str, f32>::new();
    for npc in audience {
        let known = hamlet.world.memories(npc).unwrap();
        let known =
            Vec::from_iter(things.iter().filter(|(thing, _)| known.contains(&(*thing).into())));
        assert_eq!(known.len(), 7);
        known.into_iter().for_each(|(_, kind)| *noticed.entry(kind).or_default() += 1.0);
    }
    assert!((1.6..2.1).contains(&(noticed["hoe"] / noticed["ore"])), "{noticed:?}");
}

#[test]
fn a_cue_is_active_until_it_leaves_and_leaving_takes_a_last_look() {
    let (mut hamlet, audience) = audience(20);
    let [barn, gardens] = ["barn", "gardens"].map(|key| hamlet.place(key));
    let world = &mut hamlet.world;
    let hoe = world.add_thing(ThingDef::new("hoe", barn)).unwrap();
    audience.iter().for_each(|npc| world.enter_view(*npc, &[Cue::thing(hoe, barn)]).unwrap());
    pass(world, 1);
    pass(world, 11);
    let recall = |world: &World, npc| {
        world
            .recall(npc, hoe, Prefer::Best, None)
            .unwrap()
            .map(|belief| (belief.to, belief.strength.value()))
    };
    assert!(audience.iter().all(|npc| {
        recall(world, *npc).is_some_and(|(at, strength)| at == barn.into() && strength < 0.5)
    }));

    *world = reloaded(world);
    world.leave_view(audience[0], Cue::thing(hoe, gardens)).unwrap();
    pass(world, 1);
    let stored = world.associations(audience[0], hoe).unwrap().next().unwrap();
    assert_eq!(
        (stored.to, (stored.strength.value() * 10.0).round()),
        (gardens.into(), 28.0),
        "12 s over 3 edges at scale 7"
    );
}

#[test]
fn a_false_memory_makes_a_wrong_plan_which_fails_and_is_put_right() {
    let scene = r#"remembers = [{ thing = "hammer", at = "barn", strength = 2 }, { thing = "hoe", at = "gardens" }]
        [thing]
        hammer = { kind = "hammer", at = "barn" }
        hoe = { kind = "hoe", at = "gardens" }"#;
    let stories = |false_recall| {
        let story = |seed| {
            let mut hamlet = Hamlet::seeded(scene, seed);
            hamlet.world.set_false_recall(false_recall);
            hamlet.tell(3)
        };
        Vec::from_iter((1..=30).map(story))
    };
    assert_eq!(stories(false), ["go barn, take, go smithy, equip, forge"; 30]);
    let wrong = Vec::from_iter(
        stories(true).into_iter().filter(|story| story.starts_with("go gardens, take, NotThere")),
    );
    assert!(
        wrong.len() > 15
            && wrong.iter().filter(|story| story.ends_with("forge")).count() * 10 > wrong.len() * 8,
        "{wrong:#?}"
    );
}

#[test]
fn a_memory_can_be_implanted_hushed_and_erased() {
    let (mut hamlet, audience) = audience(1);
    let (npc, [barn, gardens]) = (audience[0], ["barn", "gardens"].map(|key| hamlet.place(key)));
    let world = &mut hamlet.world;
    let (hoe, tools) =
        (world.add_thing(ThingDef::new("hoe", barn)).unwrap(), world.find_concept("tool").unwrap());
    world.implant(npc, hoe, gardens, 0.0).unwrap();
    assert_eq!(says(world, npc, tools), "There was a hoe at gardens.");
    world.forbid_telling(npc, hoe, true).unwrap();
    assert_eq!(says(&reloaded(world), npc, tools), "I know nothing about that.");
    world.pin(npc, hoe, true).unwrap();
    world.erase(npc, hoe).unwrap();
    assert_eq!(
        world.memories(npc).unwrap(),
        [world.find_concept("garden").unwrap().into(), gardens.into()]
    );
}

#[test]
fn a_games_own_notions_are_remembered_in_order() {
    let (Hamlet { mut world, .. }, audience) = audience(1);
    let notes = [1, 2, 3]
        .map(|number| Subject::from(Notion { kind: world.find_concept("song").unwrap(), number }));
    notes.windows(2).for_each(|pair| world.implant(audience[0], pair[0], pair[1], 0.0).unwrap());
    assert_eq!(world.reminded_of(audience[0], &notes[1..2]).unwrap(), notes[1..]);
}

#[test]
fn an_opinion_that_the_game_gave_outlasts_another_look() {
    let (mut hamlet, audience) = audience(1);
    let (npc, barn) = (audience[0], hamlet.place("barn"));
    let hoe = hamlet.world.add_thing(ThingDef::new("hoe", barn)).unwrap();
    for cue in
        [Cue::thing(hoe, barn).opinion(-1.0), Cue::thing(hoe, barn).attention(GameTime::millis(16))]
    {
        hamlet.world.perceive(npc, cue).unwrap();
        pass(&mut hamlet.world, 1);
    }
    let kind = hamlet.world.find_concept("hoe").unwrap();
    assert_eq!(
        hamlet
            .world
            .associations(npc, kind)
            .unwrap()
            .last()
            .map(|belief| (belief.to, belief.opinion)),
        Some((hoe.into(), -1.0))
    );
}

#[test]
fn one_characters_memory_can_be_changed_while_the_world_runs() {
    let (mut hamlet, audience) = audience(2);
    let barn = hamlet.place("barn");
    audience.iter().for_each(|npc| hamlet.world.perceive(*npc, Cue::place(barn)).unwrap());
    pass(&mut hamlet.world, 1);
    let mut params = MemoryParams::medium();
    params.half_life = GameTime::hours(1);
    hamlet.world.set_memory_params(audience[0], params).unwrap();
    let mut world = reloaded(&hamlet.world);
    pass(&mut world, 8 * 3_600);
    assert_eq!(
        Vec::from_iter(
            audience.iter().map(|npc| world.memories(*npc).unwrap().contains(&barn.into()))
        ),
        [false, true]
    );
    assert_eq!(world.memory_params(audience[0]), Ok(params));
}

#[test]
fn contents_own_fluent_replaces_the_english_and_travels_with_the_world() {
    let french =
        ("zz.ftl", "language = fr\nsentence = { $claim } !\ndont-know = je n'en sais rien");
    let mut files = Vec::from_iter(Content::village_files());
    files.push(french);
    let world =
        reloaded(&World::new(&Content::from_files(files).unwrap(), WorldDef::seeded(1)).unwrap());
    assert_eq!(
        says(&world, world.find_npc("tam").unwrap(), world.find_concept("hammer").unwrap()),
        "Je n'en sais rien !"
    );
}

#[test]
fn a_patch_to_a_half_life_that_is_out_of_range_takes_the_nearest() {
    let Hamlet { mut world, flynn } = Hamlet::new("");
    let patched = crate::hamlet::content("[memory]\nscale = 2\nhalf_life = \"10s\"");
    world.patch(&patched, townsfolk::PatchMode::Strict).unwrap();
    let params = world.memory_params(flynn).unwrap();
    assert_eq!((params.scale, params.half_life.as_seconds() / 60), (2.0, 2));
}
