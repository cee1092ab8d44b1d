//! Two copies of a world take the same steps in turn. A page looks at one of them through the inspector, as fast as it is answered.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use townsfolk::{Budget, GameTime, World};
use townsfolk_inspector::Inspector;

use crate::game::STEP;
use crate::measure::Spread;
use crate::sheet::Sheet;
use crate::{Options, worlds};

/// A fixed budget, so that both copies do the same work. It is about 2 ms.
const UNITS: Budget = Budget::units(2_000);

/// What each frame gives the inspector.
const SERVING: Duration = Duration::from_micros(250);

/// How many steps each copy takes before the other has its turn.
const TURN: usize = 50;

const TABS: [&str; 10] =
    ["why", "day", "memory", "ties", "rumours", "family", "chronicle", "speed", "map", "choices"];

pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let scratch = worlds::scratch()?;
    let file = worlds::file(options, &scratch)?;
    let (mut unwatched, mut watched) = (morning(options, &file)?, morning(options, &file)?);
    let people = Vec::from_iter(watched.npcs().step_by(97).map(|npc| npc.key.to_owned()));
    let mut inspector = Inspector::start(0)?;
    let (url, is_over) = (inspector.url().to_owned(), AtomicBool::new(false));
    // In milliseconds: the unwatched step, the watched step, and the inspector's own part of the frame.
    let [mut plain, mut steps, mut serving] = [(); 3].map(|()| Vec::new());
    let millis = |start: Instant| start.elapsed().as_secs_f64() * 1e3;

    let answered = std::thread::scope(|scope| {
        let page = scope.spawn(|| look(&url, &people, &is_over));
        let played = (0..options.size(144, 4)).try_for_each(|_| {
            for _ in 0..TURN {
                let start = Instant::now();
                unwatched.step(STEP, UNITS)?;
                plain.push(millis(start));
            }
            for _ in 0..TURN {
                let start = Instant::now();
                inspector.serve(&mut watched, SERVING);
                serving.push(millis(start));
                let start = Instant::now();
                inspector.step(&mut watched, |world| world.step(STEP, UNITS))?;
                steps.push(millis(start));
            }
            anyhow::Ok(())
        });
        is_over.store(true, Ordering::Relaxed);
        while !page.is_finished() {
            inspector.serve(&mut watched, SERVING);
        }
        played.and(page.join().map_err(|_| anyhow!("the page's thread panicked"))?)
    })?;
    ensure!(watched.state_hash() == unwatched.state_hash(), "looking has changed the world");

    sheet.add("people", watched.npcs().count() as f64);
    sheet.add("steps", steps.len() as f64);
    sheet.add("views answered", answered as f64);
    sheet.add("frames a view", steps.len() as f64 / answered.max(1) as f64);
    let frames = Spread::of(steps.iter().zip(&serving).map(|(step, serving)| step + serving));
    let [plain, steps, serving] = [plain, steps, serving].map(Spread::of);
    for (name, share) in [("p50", 0.5), ("p99", 0.99)] {
        sheet
            .add(format!("step, {name}, ms"), steps.at(share))
            .beside("unwatched", plain.at(share));
        sheet
            .add(format!("step and serving, {name}, ms"), frames.at(share))
            .beside("unwatched", plain.at(share));
    }
    for (name, share) in [("p99", 0.99), ("worst", 1.0)] {
        sheet
            .add(format!("serving, {name}, ms"), serving.at(share))
            .beside("its budget", SERVING.as_secs_f64() * 1e3);
    }
    Ok(())
}

/// The world in `file`, which ends at three in the morning, as people are getting up.
fn morning(options: &Options, file: &std::path::Path) -> Result<World> {
    let mut world = worlds::whole(file)?;
    world.set_threads(options.threads)?;
    world.live(GameTime::hours(4))?;
    Ok(world)
}

/// Opens each tab of one person after another, with a page of the directory between, and says how many views it has had.
fn look(url: &str, people: &[String], is_over: &AtomicBool) -> Result<usize> {
    let (mut answered, mut from) = (0, Value::from(0));
    for person in people.iter().cycle() {
        for tab in TABS {
            ask(url, &json!({ "ask": "view", "person": person, "tab": tab, "not": "meal" }))?;
            answered += 1;
            if is_over.load(Ordering::Relaxed) {
                return Ok(answered);
            }
        }
        if !from.is_null() {
            from = ask(url, &json!({ "ask": "directory", "from": from }))?["next"].take();
        }
    }
    Ok(answered)
}

fn ask(url: &str, request: &Value) -> Result<Value> {
    let (host, query) =
        url.trim_start_matches("http://").split_once('/').context("the address has no path")?;
    let (mut stream, body, mut response) =
        (TcpStream::connect(host)?, request.to_string(), String::new());
    let head = format!(
        "POST /ask{query} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\nContent-Length: {}",
        body.len()
    );
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
    stream.read_to_string(&mut response)?;
    let answer: Value =
        serde_json::from_str(response.split_once("\r\n\r\n").context("the answer has no body")?.1)?;
    ensure!(
        answer["error"].is_null() && answer["status"].is_object(),
        "{request} was answered with {answer}"
    );
    Ok(answer)
}
