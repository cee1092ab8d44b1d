//! What each view says.

use serde_json::{Value, json};
use townsfolk::{Control, EventDef, GameTime, NpcDef, Remark, ThingDef, Tie, TieKind};

use crate::game::{Game, TABS, rows, village};

#[test]
fn every_view_answers_for_the_dead_the_dormant_a_player_and_an_animal() {
    let mut world = village();
    let [tam, rolf, odile] = ["tam", "rolf", "odile"].map(|key| world.find_npc(key).unwrap());
    world.spawn(NpcDef::player("you")).unwrap();
    world.kill(tam).unwrap();
    world.set_control(rolf, Control::Dormant).unwrap();
    world.set_control(odile, Control::Driven).unwrap();
    let mut game = Game::new(world);
    game.play(2);
    for person in ["tam", "rolf", "odile", "you", "mog"] {
        TABS.iter().for_each(|tab| drop(game.view(person, tab)));
    }
    let dead = game.view("tam", "ties");
    assert!(
        dead["who"]["fate"] == "is dead"
            && dead["doing"].is_null()
            && !rows(&dead, "ties").is_empty()
    );
    assert_eq!(
        game.view("you", "why")["why"]["note"],
        "They are a player, and decide for themselves."
    );
    assert!(game.view("rolf", "why")["why"]["note"].as_str().unwrap().contains("dormant"));
    assert_eq!(game.world.control(rolf), Ok(Control::Dormant));
}

#[test]
fn memory_tells_being_told_wrong_from_misremembering_and_from_being_out_of_date() {
    let mut world = village();
    let [tam, rolf, odile] = ["tam", "rolf", "odile"].map(|key| world.find_npc(key).unwrap());
    let [barn, inn] = ["barn", "inn"].map(|key| world.find_place(key).unwrap());
    let theft = world.record(EventDef::new("theft", barn).by(rolf)).unwrap();
    world.frame(rolf, theft, odile).unwrap();
    world.tell(rolf, tam, Remark::Event(theft)).unwrap();
    let tale = world.invent(tam, EventDef::new("theft", inn).by(rolf)).unwrap();
    let hammer = world.add_thing(ThingDef::new("hammer", barn)).unwrap();
    world.implant(tam, hammer, inn, 1.0).unwrap();
    let mut game = Game::new(world);
    let memory = game.view("tam", "memory");
    let row = |subject: townsfolk::Subject| {
        rows(&memory, "memory").iter().find(|it| it["subject"] == subject.to_bits()).unwrap()
    };
    let told = row(theft.into());
    assert!(
        told["standing"] == "told_wrong"
            && told["text"].as_str().unwrap().contains("Odile")
            && told["truth"].as_str().unwrap().contains("Rolf"),
        "{told}"
    );
    assert!(told["source"].as_str().unwrap().starts_with("Told by Rolf"));
    assert_eq!(row(tale.into())["standing"], "disbelieved");
    assert_eq!(
        [&row(hammer.into())["standing"], &row(hammer.into())["truth"]],
        ["given", "It is at the tithe barn."]
    );

    game.world.live(GameTime::days(12)).unwrap();
    let keys = Vec::from_iter(game.world.npcs().map(|npc| npc.key.to_owned()));
    let all = Vec::from_iter(
        keys.iter().flat_map(|key| rows(&game.view(key, "memory"), "memory").to_vec()),
    );
    for standing in ["vivid", "faint", "misremembered", "out_of_date"] {
        assert!(all.iter().any(|row| row["standing"] == standing), "{standing}");
    }
    assert_eq!(
        all.iter().find(|row| row.to_string().contains('#')),
        None,
        "nothing is named by a number"
    );
}

#[test]
fn ties_lists_every_dislike_in_both_directions_each_with_a_reason() {
    let mut world = village();
    let people = Vec::from_iter(world.npcs().map(|npc| (npc.id, npc.key.to_owned())));
    let feuding = world.add_group("feuding", "the feuders").unwrap();
    world.set_tie(Tie::new(feuding, TieKind::LIKES, people[40].0, -0.9)).unwrap();
    world.erase(people[0].0, people[40].0).unwrap();
    world.set_tie(Tie::new(people[0].0, TieKind::MEMBER, feuding, 1.0)).unwrap();
    let (mut game, mut reasons) = (Game::new(world), Vec::<Value>::new());
    for (npc, key) in &people {
        let view = game.view(key, "ties");
        for (other, other_key) in people.iter().filter(|(other, _)| other != npc) {
            let row = rows(&view, "ties").iter().find(|row| row["other"]["id"] == **other_key);
            for (side, regard) in [
                ("given", game.world.regard(*npc, *other)),
                ("returned", game.world.regard(*other, *npc)),
            ] {
                if regard.unwrap() <= -0.1 {
                    let given = row.map_or(&[][..], |row| rows(&row[side], "reasons"));
                    assert!(!given.is_empty(), "{key} and {other_key}: {row:?}");
                    reasons.extend_from_slice(given);
                }
            }
        }
    }
    assert!(
        reasons.iter().any(|it| it.as_str().unwrap().contains("belongs to the feuders")),
        "{reasons:#?}"
    );
}

#[test]
fn a_need_has_no_level_while_it_is_being_met() {
    let mut game = Game::new(village());
    game.view("tam", "day");
    game.play(240);
    let day = game.view("tam", "day")["day"].take();
    let rest = |sample: &Value| {
        rows(sample, "needs").iter().find(|it| it[0] == "rest").unwrap()[1].as_f64()
    };
    let levels = Vec::from_iter(rows(&day, "samples").iter().map(rest));
    let awake = Vec::from_iter(levels[1..].iter().flatten());
    assert!(
        levels[0] > Some(0.5) && levels[1].is_none() && awake.is_sorted() && *awake[0] < 0.05,
        "{levels:?}"
    );
}

#[test]
fn the_directory_comes_in_pages_and_has_everyone() {
    let mut world = townsfolk::World::new(
        &townsfolk::Content::village(),
        townsfolk::WorldDef::seeded(1).npcs(4_500),
    )
    .unwrap();
    world.spawn(NpcDef::player("you")).unwrap();
    let (mut game, mut from, mut sizes) = (Game::new(world), json!(0), Vec::new());
    while !from.is_null() {
        let mut page = game.ask(json!({ "ask": "directory", "from": from }));
        sizes.push(rows(&page, "people").len());
        from = page["next"].take();
    }
    assert_eq!(
        (sizes.len(), sizes.iter().sum::<usize>()),
        (2, 4_501 + game.world.animals().count())
    );
}
