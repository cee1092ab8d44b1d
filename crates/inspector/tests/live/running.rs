//! Pausing, breaking, editing and rewinding.

use std::io::{Cursor, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::json;
use townsfolk::{Budget, Control, EventDef, GameTime, Remark, Replay};

use crate::game::{Game, STEP, TABS, rows, village};

#[test]
fn looking_changes_neither_the_world_nor_the_news_that_the_game_gets() {
    let [mut watched, mut unwatched] = [(); 2].map(|()| Game::new(village()));
    let people = Vec::from_iter(watched.world.npcs().map(|npc| (npc.id, npc.key.to_owned())));
    let theft = watched.world.next_event();
    for game in [&mut watched, &mut unwatched] {
        let barn = game.world.find_place("barn").unwrap();
        game.world.invent(people[20].0, EventDef::new("theft", barn)).unwrap();
        game.world.watch(people[1].0, true).unwrap();
        game.world.set_control(people[3].0, Control::Dormant).unwrap();
    }
    for (turn, (npc, key)) in people.iter().take(14).enumerate() {
        TABS.iter().for_each(|tab| drop(watched.view(key, tab)));
        for game in [&mut watched, &mut unwatched] {
            // The game changes its own mind about whom it watches, while the page is looking at them.
            game.world.watch(*npc, turn % 2 == 0).unwrap();
            game.world.tell(people[20].0, *npc, Remark::Event(theft)).unwrap();
            game.world.watch(*npc, turn % 3 == 2).unwrap();
            game.play(40);
        }
    }
    assert_eq!(watched.world.state_hash(), unwatched.world.state_hash());
    assert!(watched.news == unwatched.news && watched.news.len() > 100);
    assert!(!rows(&watched.view(&people[12].1, "day")["day"], "diary").is_empty());
}

#[test]
fn a_run_with_every_edit_replays_exactly() {
    let (mut game, mut unedited) = (Game::new(village()), Game::new(village()));
    game.ask(json!({ "ask": "record" }));
    let (thing, barn) = (game.view("tam", "choices")["things"][0][0].clone(), game.bits("barn"));
    let theft = json!({ "kind": "theft", "place": barn, "doer": "rolf", "victim": "tam" });
    for edit in [
        json!({ "type": "implant", "thing": thing, "place": barn }),
        json!({ "type": "pin", "subject": thing, "is_pinned": true }),
        json!({ "type": "erase", "subject": game.bits("odile") }),
        json!({ "type": "tie", "other": "brynn", "kind": "likes", "weight": -0.8 }),
        json!({ "type": "var", "key": "raining", "value": "true" }),
        json!({ "type": "need", "key": "hunger", "level": 0.9 }),
        json!({ "type": "stir", "key": "anger", "level": 0.5 }),
        json!({ "type": "story", "teller": "barnaby", "event": theft }),
        json!({ "type": "happen", "event": theft }),
    ] {
        let before = game.world.state_hash();
        assert_eq!(game.edit("tam", edit.clone()), None);
        assert_ne!(game.world.state_hash(), before, "{edit}");
        [&mut game, &mut unedited].into_iter().for_each(|game| game.play(20));
    }
    let mut file = Vec::new();
    game.world.recording().unwrap().save_to(&mut file).unwrap();
    let mut replay = Replay::open(Cursor::new(file)).unwrap();
    while replay.step().unwrap() {}
    assert_eq!(replay.world().state_hash(), game.world.state_hash());
    assert_ne!(unedited.world.state_hash(), game.world.state_hash());
}

#[test]
fn a_pause_holds_a_step_is_one_and_a_run_ends_when_it_was_told_to() {
    let mut game = Game::new(village());
    let start = game.world.now();
    for (request, steps) in [
        (json!({ "ask": "pause" }), 0),
        (json!({ "ask": "step" }), 1),
        (json!({ "ask": "run_for", "millis": 600_000 }), 11),
        (json!({ "ask": "resume" }), 31),
    ] {
        game.ask(request);
        game.play(20);
        assert_eq!(game.world.now() - start, GameTime::minutes(steps));
    }
}

#[test]
fn a_pause_lasts_while_a_page_is_open_and_ends_when_it_has_gone() {
    let mut game = Game::new(village());
    let (host, query) = game.address();
    let mut page = TcpStream::connect(&host).unwrap();
    write!(page, "POST /presence{query} HTTP/1.1\r\nHost: {host}\r\nContent-Length: 0\r\n\r\n")
        .unwrap();
    game.ask(json!({ "ask": "pause" }));
    let mut is_let_go_within = |tenths: usize| {
        (0..tenths).any(|_| {
            std::thread::sleep(Duration::from_millis(100));
            game.play(1);
            !game.inspector.is_paused()
        })
    };
    assert!(!is_let_go_within(60));
    drop(page);
    assert!(is_let_go_within(600));
}

#[test]
fn a_break_pauses_at_the_step_that_hits_it_and_stops_a_replay_there_too() {
    let mut game = Game::new(village());
    game.world.start_recording();
    let (start, tam) = (game.world.now(), game.world.find_npc("tam").unwrap());
    let breaks = json!([{ "on": "goal", "person": "tam", "goal": "smithing" }, { "on": "event", "kind": "brawl", "person": "odile" }]);
    game.ask(json!({ "ask": "set_breaks", "breaks": breaks }));
    game.play(600);
    let (hit, status) = (game.world.now(), game.view("tam", "why")["status"].take());
    assert_eq!(
        (game.world.npc(tam).unwrap().goal, &status["stop"]["text"]),
        (Some("smithing"), &json!("Tam Ashdown has turned to “smithing”."))
    );
    assert_ne!(game.ask(json!({ "ask": "view", "person": "tam", "tab": "why", "time": (hit - STEP).as_millis() }))["why"]["chosen"]["goal"], "smithing");

    game.ask(json!({ "ask": "resume" }));
    let [odile, rolf] = ["odile", "rolf"].map(|key| game.world.find_npc(key).unwrap());
    let barn = game.world.find_place("barn").unwrap();
    for (kind, victim, is_hit) in
        [("song", odile, false), ("brawl", tam, false), ("brawl", odile, true)]
    {
        game.world.happen(EventDef::new(kind, barn).by(rolf).to(victim)).unwrap();
        game.play(2);
        assert_eq!(game.inspector.is_paused(), is_hit, "{kind}");
    }

    game.ask(json!({ "ask": "view", "tab": "why", "time": start.as_millis() }));
    let played = game.ask(json!({ "ask": "view", "tab": "why", "time": (hit + STEP + STEP).as_millis(), "played_from": start.as_millis() }));
    assert_eq!((&played["now"], &played["stop"]), (&json!(hit.as_millis()), &status["stop"]));

    // This replays from the start again, and so passes the hit on its way.
    let time = (hit + STEP + STEP).as_millis();
    let played = game.ask(json!({ "ask": "view", "person": "odile", "tab": "day", "time": time, "played_from": hit.as_millis() }));
    assert_eq!((&played["now"], &played["stop"]), (&json!(time), &json!(null)));
}

#[test]
fn a_break_is_hit_by_a_task_that_is_only_ever_a_step() {
    let mut game = Game::new(village());
    game.ask(json!({ "ask": "set_breaks", "breaks": [{ "on": "goal", "person": "tam", "goal": "get_food" }] }));
    game.play(1440);
    assert_eq!(
        game.view("tam", "why")["status"]["stop"]["text"],
        "Tam Ashdown has turned to “get food”."
    );
}

#[test]
fn stopping_ends_all_that_the_page_began() {
    let mut game = Game::new(village());
    let tam = game.world.find_npc("tam").unwrap();
    game.ask(json!({ "ask": "record" }));
    game.view("tam", "day");
    assert!(game.world.is_listening_to(tam) && game.world.recording().is_some());
    game.inspector.stop(&mut game.world);
    assert!(!game.world.is_listening_to(tam) && game.world.recording().is_none());
}

#[test]
fn a_view_of_the_past_is_the_view_that_there_was_and_leaves_the_game_alone() {
    let mut game = Game::new(village());
    let unrecorded = game.ask(json!({ "ask": "view", "tab": "why", "time": 0 }));
    assert!(unrecorded["error"].as_str().unwrap().contains("not being recorded"));
    game.world.start_recording();
    game.view("tam", "day");
    let mut seen = Vec::new();
    for _ in 0..3 {
        game.play(100);
        seen.extend(["why", "day", "memory", "rumours"].map(|tab| (tab, game.view("tam", tab))));
        assert_eq!(
            game.edit("tam", json!({ "type": "need", "key": "hunger", "level": 0.8 })),
            None
        );
    }
    game.play(1);
    let hash = game.world.state_hash();
    for (tab, mut then) in seen.into_iter().rev() {
        let mut past =
            game.ask(json!({ "ask": "view", "person": "tam", "tab": tab, "time": then["now"] }));
        for key in ["status", "stop"] {
            [&mut then, &mut past].into_iter().for_each(|view| view[key] = json!(null));
        }
        assert_eq!(past, then, "{tab}");
    }
    assert_eq!(game.world.state_hash(), hash);
}

#[test]
fn the_past_of_a_world_that_has_been_loaded_is_its_own() {
    let mut game = Game::new(village());
    let time = (game.world.now() + STEP).as_millis();
    let hungers = [0.0, 1.0].map(|level| {
        game.world = village();
        game.world.start_recording();
        game.world.set_need(game.world.find_npc("tam").unwrap(), "hunger", level).unwrap();
        game.play(5);
        game.world.step(STEP, Budget::UNLIMITED).unwrap();
        let why =
            game.ask(json!({ "ask": "view", "person": "tam", "tab": "why", "time": time }))["why"]
                .to_string();
        why.contains("“hunger” is pressing")
    });
    assert_eq!(hungers, [false, true]);
}
