//! One short line for what a character is thinking.

use std::collections::BTreeSet;

use townsfolk::{Content, Control, EventDef, GameTime, NpcId, RamStore, Stale, World, WorldDef};

use crate::hamlet::Hamlet;

const SPANISH: [&str; 3] = [
    include_str!("../../../../packs/spanish/names.ftl"),
    include_str!("../../../../packs/spanish/speech.ftl"),
    include_str!("../../../../packs/spanish/thoughts.ftl"),
];

fn words(world: &World, npc: NpcId) -> String {
    world.say_thought(&world.thought(npc).expect("someone").expect("no player"))
}

fn village(hours: u64) -> (World, [NpcId; 2]) {
    let mut world = World::new(&Content::village(), WorldDef::seeded(1)).expect("a world");
    world.live(GameTime::hours(hours)).expect("time passes");
    let people = ["odile", "ketil"].map(|key| world.find_npc(key).expect("someone"));
    (world, people)
}

#[test]
fn a_smith_thinks_of_his_hammer_until_he_has_it_and_then_of_work() {
    let more =
        "remembers = [{ thing = 'old', at = 'barn' }]\n[thing.old]\nkind = 'hammer'\nat = 'barn'";
    let Hamlet { mut world, flynn } = Hamlet::new(more);
    let mut thoughts = Vec::from_iter((0..60).map(|_| {
        world.live(GameTime::minutes(1)).unwrap();
        words(&world, flynn)
    }));
    thoughts.dedup();
    thoughts.retain(|it| it != "Hmm...");
    assert_eq!(thoughts, ["I need a hammer.", "Off to work.", "Best get on with this."]);
}

#[test]
fn anger_is_with_whoever_is_believed_to_have_done_it() {
    let check =
        |describe: fn(EventDef) -> EventDef, despawns: bool, english: &str, spanish: &str| {
            let (mut world, [odile, ketil]) = village(9);
            let def =
                EventDef::new("brawl", world.find_place("store").unwrap()).by(ketil).to(odile);
            let event = world.record(describe(def)).unwrap();
            world.witness(event, &[odile]).unwrap();
            (0..2).for_each(|_| world.stir(odile, "anger", 0.2).unwrap());
            if despawns {
                world.despawn(ketil).unwrap();
            }
            let thought = world.thought(odile).unwrap().unwrap();
            assert_eq!(
                (thought.key, thought.topic, thought.event),
                ("feeling", Some("anger"), Some(event))
            );
            assert_eq!(words(&world, odile), english);
            world.set_speech(&SPANISH).unwrap();
            assert_eq!(words(&world, odile), spanish);
        };
    check(
        |it| it,
        false,
        "I am furious with Ketil Underhill.",
        "Estoy furiosa con Ketil Underhill.",
    );
    check(EventDef::masked, false, "I am furious.", "Estoy furiosa.");
    check(|it| it, true, "I am furious.", "Estoy furiosa.");
}

#[test]
fn all_through_two_days_everyone_has_one_short_line_in_each_language_and_looking_changes_nothing() {
    let ((mut world, _), (mut unwatched, _)) = (village(0), village(0));
    let (mut keys, mut of_animals) = (BTreeSet::new(), BTreeSet::new());
    for quarter in 0..192 {
        [&mut world, &mut unwatched]
            .into_iter()
            .for_each(|it| _ = it.live(GameTime::minutes(15)).unwrap());
        world.set_speech(if quarter % 2 == 0 { &[] } else { &SPANISH }).unwrap();
        for npc in world.npcs().chain(world.animals()) {
            let (line, key) = (words(&world, npc.id), world.thought(npc.id).unwrap().unwrap().key);
            assert!((3..60).contains(&line.len()) && !line.contains(['{', '\n']), "{line}");
            if world.animals().any(|it| it.id == npc.id) { &mut of_animals } else { &mut keys }
                .insert(key);
        }
    }
    assert!(
        keys.is_superset(&["asleep", "doing", "going", "idle", "talking", "wants"].into()),
        "{keys:?}"
    );
    assert!(
        of_animals.contains("need") && of_animals.is_subset(&["need", "idle", "fright"].into())
    );
    assert_eq!(world.state_hash(), unwatched.state_hash());
}

#[test]
fn the_dormant_think_of_their_routine_with_nothing_read_and_players_and_the_dead_do_not_think() {
    let (mut world, [odile, ketil]) = village(2);
    world.set_page_store(RamStore::default());
    world.set_memory_budget(Some(0));
    world.set_control(odile, Control::Dormant).unwrap();
    world.settle_paging().unwrap();
    let paging = world.paging_stats();
    let thought = world.thought(odile).unwrap().unwrap();
    assert_eq!((thought.key, thought.topic), ("routine", Some("night")));
    assert_eq!([odile, ketil].map(|npc| words(&world, npc)), ["Zzz...", "Zzz..."]);
    assert_eq!(world.paging_stats(), paging);

    world.set_control(odile, Control::Player).unwrap();
    world.kill(ketil).unwrap();
    assert_eq!([odile, ketil].map(|npc| world.thought(npc)), [Ok(None), Err(Stale::Dead(ketil))]);
}

#[test]
fn a_language_with_no_words_for_thoughts_loads_with_no_warning_and_says_nothing() {
    let needed = String::from_iter(townsfolk_speech::NEEDED.map(|name| format!("{name} = nada\n")));
    let needed = format!("language = es\n{needed}");
    let older = vec![("speech.ftl", &*needed)];
    let content = Content::from_layers([
        Vec::from_iter(Content::village_files().map(|(name, text)| (name, text as &str))),
        older,
    ])
    .unwrap();
    assert!(content.warnings().is_empty());
    let mut world = World::new(&content, WorldDef::seeded(1)).unwrap();
    let tam = world.find_npc("tam").unwrap();
    assert_eq!(words(&world, tam), "");
    world.set_speech(&["language = en-GB\nsentence = { $claim }."]).unwrap();
    assert_eq!(words(&world, tam), "Hmm...", "English has words built in");
}
