//! Requests that must come to nothing.

use std::io::Write;
use std::net::TcpStream;

use serde_json::json;
use townsfolk_inspector::Inspector;

use crate::game::{Game, village};

#[test]
fn a_request_with_no_token_or_from_elsewhere_or_too_large_is_refused_and_changes_nothing() {
    let mut game = Game::new(village());
    let ((host, query), hash) = (game.address(), game.world.state_hash());
    let edit = json!({ "ask": "edit", "person": "tam", "edit": { "type": "need", "key": "hunger", "level": 1 } }).to_string();
    let head = |query: &str, headers: &str| {
        format!("POST /ask{query} HTTP/1.1\r\n{headers}\r\nContent-Length: {}", edit.len())
    };
    let (own, port) = (format!("Host: {host}"), host.rsplit(':').next().unwrap());
    let other_token = format!("?token={}", "0".repeat(32));
    for head in [
        head("", &own),
        head("?token=", &own),
        head(&other_token, &own),
        head(&query[..query.len() - 1], &own),
        head(&query, &format!("{own}\r\nOrigin: http://example.test")),
        head(&query, &format!("{own}\r\nOrigin: null")),
        head(&query, &format!("{own}\r\nOrigin: http://127.0.0.1:1")),
        head(&query, &format!("Host: example.test:{port}\r\nOrigin: http://example.test:{port}")),
        head(&query, "Accept: */*"),
        format!("GET / HTTP/1.1\r\n{own}\r\nContent-Length: {}", edit.len()),
    ] {
        assert_eq!(game.send(&head, &edit).0, 403, "{head}");
    }
    let (padded, start) =
        (format!("{edit}{}", " ".repeat(16 << 10)), format!("POST /ask{query} HTTP/1.1\r\n{own}"));
    let chunked = format!("{:x}\r\n{padded}\r\n0\r\n\r\n", padded.len());
    assert_eq!(game.send(&format!("{start}\r\nContent-Length: 99999999999"), &edit).0, 413);
    assert_eq!(game.send(&format!("{start}\r\nTransfer-Encoding: chunked"), &chunked).0, 413);
    assert_eq!(game.send(&format!("{start}\r\nContent-Length: 2"), "{}").0, 400);
    assert_eq!(game.send(&head(&query, &own).replace("POST", "GET"), &edit).0, 404);
    assert_eq!(game.world.state_hash(), hash);

    assert_eq!(game.send(&head(&query, &format!("{own}\r\nOrigin: http://{host}")), &edit).0, 200);
    assert_ne!(game.world.state_hash(), hash, "the edit that was refused is a real one");
}

#[test]
fn an_edit_that_cannot_be_made_says_why_and_changes_nothing() {
    let mut game = Game::new(village());
    let (hash, barn) = (game.world.state_hash(), game.bits("barn"));
    for (person, edit, cause) in [
        (
            "nobody",
            json!({ "type": "need", "key": "hunger", "level": 1 }),
            "no one called `nobody`",
        ),
        ("tam", json!({ "type": "need", "key": "hunger", "level": 7 }), "level"),
        ("tam", json!({ "type": "implant", "thing": 5, "place": barn }), "nothing in this world"),
        ("tam", json!({ "type": "tie", "other": "rolf", "kind": "adores", "weight": 1 }), "adores"),
        (
            "tam",
            json!({ "type": "var", "key": "raining", "value": "buckets" }),
            "`true` or `false`",
        ),
        (
            "tam",
            json!({ "type": "happen", "event": { "kind": "hammer", "place": barn } }),
            "hammer",
        ),
        (
            "tam",
            json!({ "type": "story", "teller": "tam", "event": { "kind": "theft", "place": barn } }),
            "someone else",
        ),
        (
            "tam",
            json!({ "type": "story", "teller": "mog", "event": { "kind": "theft", "place": barn } }),
            "an animal",
        ),
    ] {
        let error = game.edit(person, edit.clone());
        assert!(error.as_ref().is_some_and(|it| it.contains(cause)), "{edit}: {error:?}");
    }
    assert_eq!(game.world.state_hash(), hash);
    let answer =
        game.ask(json!({ "ask": "set_breaks", "breaks": [{ "on": "event", "kind": "harm" }] }));
    assert_eq!(answer["error"], "there is no kind of event `harm`");
}

#[test]
fn browsers_that_stall_or_vanish_hold_up_neither_the_game_nor_another_page() {
    let mut game = Game::new(village());
    let ((host, query), view) =
        (game.address(), json!({ "ask": "view", "tab": "memory" }).to_string());
    let whole = format!(
        "POST /ask{query} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {}\r\n\r\n{view}",
        view.len()
    );
    let open = |sent: &str| {
        let mut stream = TcpStream::connect(&host).unwrap();
        stream.write_all(sent.as_bytes()).map(|()| stream).unwrap()
    };
    let _stalled = ["", &whole[..20], &whole[..whole.len() - 3], &whole.repeat(5)].map(open);
    (0..10).for_each(|_| drop(open(&whole)));
    let start = game.world.now();
    game.play(60);
    assert_eq!(game.view("tam", "why")["now"], start.as_millis() + 3_600_000);
}

#[test]
fn each_inspector_has_a_token_of_its_own_and_frees_its_port() {
    let first = Inspector::start(0).unwrap();
    let url = first.url().to_owned();
    let port = url
        .strip_prefix("http://127.0.0.1:")
        .and_then(|rest| rest.split('/').next())
        .unwrap()
        .parse()
        .unwrap();
    assert!(Inspector::start(port).is_err() && !format!("{first:?}").contains("token"));
    drop(first);
    assert_ne!(Inspector::start(port).unwrap().url(), url);
}
