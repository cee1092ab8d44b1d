//! `serve`, and `why` in sentences.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};
use townsfolk::{Content, GameTime, World, WorldDef};

use crate::shell::Shell;

/// The command, which is ended when this is dropped.
struct Served(Child, String);

impl Served {
    fn new(shell: &Shell, line: &str) -> Self {
        let (mut child, mut url) =
            (shell.command(line).stdout(Stdio::piped()).spawn().expect("it starts"), String::new());
        BufReader::new(child.stdout.as_mut().expect("a pipe")).read_line(&mut url).expect("a line");
        Self(child, url.trim_end().to_owned())
    }

    /// What the page would be answered. It waits out a replay.
    fn ask(&self, request: &Value) -> Value {
        let (host, query) =
            self.1.strip_prefix("http://").and_then(|it| it.split_once('/')).expect("an address");
        let (mut stream, body, mut response) =
            (TcpStream::connect(host).expect("it listens"), request.to_string(), String::new());
        let head = format!(
            "POST /ask{query} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\nContent-Length: {}",
            body.len()
        );
        write!(stream, "{head}\r\n\r\n{body}")
            .and_then(|()| stream.read_to_string(&mut response))
            .expect("an answer");
        let answer: Value =
            serde_json::from_str(response.split_once("\r\n\r\n").expect("a body").1).expect("JSON");
        if answer["replayed_to"].is_null() { answer } else { self.ask(request) }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_world_is_served_as_a_copy_and_its_port_cannot_be_taken_twice() {
    let shell = Shell::new();
    shell.json("bake --days 0.4 --out w");
    let (file, served) = (shell.read("w"), Served::new(&shell, "serve w --port 0"));
    let edit = json!({ "ask": "edit", "person": "tam", "edit": { "type": "need", "key": "hunger", "level": 1 } });
    assert!(served.ask(&edit)["error"].is_null());
    let view = served.ask(&json!({ "ask": "view", "person": "tam", "tab": "why" }));
    assert!(
        view["who"]["name"] == "Tam Ashdown"
            && view["status"]["since"].is_u64()
            && view["status"]["is_paused"] == false
    );
    assert_eq!(shell.read("w"), file);

    let port = served.1.split([':', '/']).nth(4).unwrap();
    for (line, cause) in [
        (format!("serve w --port {port}"), "cannot listen"),
        ("serve missing".to_owned(), "missing"),
    ] {
        let output = shell.run(&line);
        assert!(
            output.status.code() == Some(2)
                && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{line}"
        );
    }
}

#[test]
fn a_recording_is_served_paused_at_its_end_and_can_be_rewound_to_its_start() {
    let (shell, mut world) =
        (Shell::new(), World::new(&Content::village(), WorldDef::seeded(1)).unwrap());
    world.live(GameTime::hours(2)).unwrap();
    world.start_recording();
    world.live(GameTime::hours(7)).unwrap();
    world.kill(world.find_npc("tam").unwrap()).unwrap();
    world.live(GameTime::hours(1)).unwrap();
    world.recording().unwrap().save(shell.path("run")).unwrap();

    let served = Served::new(&shell, "serve run");
    let at = |hours: Option<u64>| {
        served.ask(&json!({ "ask": "view", "person": "tam", "tab": "why", "time": hours.map(|it| it * 3_600_000) }))
    };
    let (end, start) = (at(None), at(Some(2)));
    assert!(
        end["status"]["is_paused"] == true
            && end["now"] == 36_000_000
            && end["who"]["fate"] == "is dead",
        "{end}"
    );
    assert!(start["now"] == 7_200_000 && start["doing"]["action"] == "sleeps", "{start}");
}

#[test]
fn why_is_in_sentences_and_has_numbers_only_on_request() {
    let shell = Shell::new();
    shell.json("bake --days 3.4 --out w");
    let is_weight = |word: &str| {
        word.contains('.')
            && word.trim_end_matches(';').parse::<f32>().is_ok()
            && !word.ends_with('.')
    };
    let (plain, numbered) = (shell.text("why w tam"), shell.text("why w tam --numbers"));
    assert!(
        plain.contains("Their goal")
            && !plain.split_whitespace().any(is_weight)
            && !plain.contains('#'),
        "{plain}"
    );
    assert!(numbered.starts_with(&plain) && numbered.split_whitespace().any(is_weight));

    assert!(shell.text("why w tam --not singing").contains("the role “patron”"));
    assert_eq!(
        shell.json("why w tam --not borrow --with Rolf+Underhill,5")[0]["about"],
        "Rolf Underhill's answer"
    );
    for (line, cause) in [
        ("--not smiting", "did you mean `smithing`"),
        ("--not borrow --with rolf", "coins (a number)"),
        ("--not meal --with rolf", "not an exchange"),
    ] {
        let output = shell.run(&format!("why w tam {line}"));
        assert!(
            output.status.code() == Some(2)
                && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{line}"
        );
    }
}
