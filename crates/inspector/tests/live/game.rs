//! A game's loop, run by hand.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};
use townsfolk::{Budget, Content, GameTime, News, World, WorldDef};
use townsfolk_inspector::Inspector;

pub(crate) struct Game {
    pub(crate) world: World,
    pub(crate) inspector: Inspector,
    /// All that the game has been told.
    pub(crate) news: Vec<News>,
}

pub(crate) const STEP: GameTime = GameTime::minutes(1);

/// The village at five on its third morning.
pub(crate) fn village() -> World {
    let mut world = World::new(&Content::village(), WorldDef::seeded(7)).expect("a world");
    world.live(GameTime::days(2) + GameTime::hours(5)).expect("time passes");
    world
}

impl Game {
    pub(crate) fn new(world: World) -> Self {
        Self { world, inspector: Inspector::start(0).expect("a port"), news: Vec::new() }
    }

    /// Plays so many frames, in which no step is made while it is paused.
    pub(crate) fn play(&mut self, frames: usize) {
        for _ in 0..frames {
            self.inspector.serve(&mut self.world, Duration::ZERO);
            if !self.inspector.is_paused() {
                self.inspector
                    .step(&mut self.world, |world| world.step(STEP, Budget::units(2_000)))
                    .expect("a step");
                self.news.extend_from_slice(self.world.news());
            }
        }
    }

    /// The inspector's host, and the query that holds its token.
    pub(crate) fn address(&self) -> (String, String) {
        let (host, query) =
            self.inspector.url().trim_start_matches("http://").split_once('/').expect("a path");
        (host.to_owned(), query.to_owned())
    }

    /// Sends a request that opens with `head`, and gives the status and the body of the response. No step is made meanwhile.
    pub(crate) fn send(&mut self, head: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(self.address().0).expect("it listens");
        let request = format!("{head}\r\nConnection: close\r\n\r\n{body}");
        let page = std::thread::spawn(move || {
            // A server that refuses a request need not read all of it, and may then reset the connection.
            let (_, mut response) = (stream.write_all(request.as_bytes()), Vec::new());
            let _ = stream.read_to_end(&mut response);
            String::from_utf8(response).expect("UTF-8")
        });
        while !page.is_finished() {
            self.inspector.serve(&mut self.world, Duration::from_millis(1));
            std::thread::yield_now();
        }
        let response = page.join().expect("a response");
        let (head, body) = response.split_once("\r\n\r\n").expect("a body");
        (head.split(' ').nth(1).and_then(|it| it.parse().ok()).expect("a status"), body.to_owned())
    }

    /// What the page would be answered. It waits out a replay.
    pub(crate) fn ask(&mut self, request: Value) -> Value {
        let ((host, query), body) = (self.address(), request.to_string());
        loop {
            let (status, answer) = self.send(
                &format!(
                    "POST /ask{query} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {}",
                    body.len()
                ),
                &body,
            );
            assert_eq!(status, 200, "{answer}");
            let answer: Value = serde_json::from_str(&answer).expect("JSON");
            if answer["replayed_to"].is_null() {
                return answer;
            }
        }
    }

    #[track_caller]
    pub(crate) fn view(&mut self, person: &str, tab: &str) -> Value {
        let view = self.ask(json!({ "ask": "view", "person": person, "tab": tab }));
        assert!(view["error"].is_null(), "{person}, {tab}: {view}");
        view
    }

    /// Makes an edit, and says why it failed if it did.
    pub(crate) fn edit(&mut self, person: &str, edit: Value) -> Option<String> {
        self.ask(json!({ "ask": "edit", "person": person, "edit": edit }))["error"]
            .as_str()
            .map(str::to_owned)
    }

    /// The number by which the page names whatever has this `key`.
    pub(crate) fn bits(&self, key: &str) -> u64 {
        self.world.find_entity(key).expect(key).to_bits()
    }
}

pub(crate) const TABS: [&str; 12] = [
    "why",
    "day",
    "memory",
    "ties",
    "rumours",
    "family",
    "chronicle",
    "edit",
    "breaks",
    "speed",
    "map",
    "choices",
];

/// The rows of the list under `key`.
pub(crate) fn rows<'a>(view: &'a Value, key: &str) -> &'a [Value] {
    view[key].as_array().map_or(&[], Vec::as_slice)
}
