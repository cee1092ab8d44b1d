//! The history level, against living in full.

#![expect(clippy::print_stdout, reason = "it prints figures for the manual")]

use std::collections::BTreeMap;

use townsfolk::{Control, EventDef, GameTime, NewsKind, World};

use crate::{named, village};

/// Lives so many `days` from the same start, in full or at a `stride`, and gives each measure of how they went.
fn measures(seed: u64, stride: Option<u64>, days: u64) -> BTreeMap<String, f64> {
    let (mut world, mut found) = (village(seed, 42), BTreeMap::<String, f64>::new());
    world.live(GameTime::days(3)).expect("time passes");
    let inn = world.find_place("inn").expect("an inn");
    let [thief, victim, witness] = named(&world, ["corvin", "barnaby", "dunstan"]);
    let theft = world.record(EventDef::new("theft", inn).by(thief).to(victim)).expect("a theft");
    world.witness(theft, &[victim, witness]).expect("witnesses");
    if let Some(stride) = stride {
        world.set_stride(GameTime::days(stride)).expect("a stride");
        world.set_settlement_control(inn.settlement(), Control::History).expect("a settlement");
    }
    let mut heard = std::collections::BTreeSet::new();
    for day in 1..=days {
        world.live(GameTime::days(1)).expect("time passes");
        // Animals stand still at the history level.
        for news in world.news().iter().filter(|it| world.animals().all(|beast| beast.id != it.npc))
        {
            if let NewsKind::Caused { kind, .. } = news.kind {
                *found
                    .entry(format!("events: {}", world.concept_key(kind).expect("a kind")))
                    .or_default() += 1.0;
            }
        }
        heard.extend(world.who_knows(theft).expect("an event"));
        if [7, 30].contains(&day) {
            found.insert(format!("have heard a rumour after {day} days"), heard.len() as f64);
        }
    }
    found.extend(standing(&world));
    found
}

fn standing(world: &World) -> [(String, f64); 3] {
    let people = Vec::from_iter(world.npcs().map(|npc| npc.id));
    let pairs = people.iter().flat_map(|one| {
        people.iter().filter(move |it| *it != one).map(move |other| (*one, *other))
    });
    let regards =
        Vec::from_iter(pairs.map(|(one, other)| world.regard(one, other).expect("two people")));
    let memories: usize =
        people.iter().map(|npc| world.memories(*npc).expect("someone").len()).sum();
    [
        ("friendships".to_owned(), regards.iter().filter(|it| **it >= 0.25).count() as f64),
        ("enmities".to_owned(), regards.iter().filter(|it| **it <= -0.25).count() as f64),
        ("memories a person".to_owned(), memories as f64 / people.len() as f64),
    ]
}

/// The mean of each measure over so many `seeds`.
fn means(seeds: u64, stride: Option<u64>, days: u64) -> BTreeMap<String, f64> {
    let mut means = BTreeMap::<String, f64>::new();
    for (name, value) in (1..=seeds).flat_map(|seed| measures(seed, stride, days)) {
        *means.entry(name).or_default() += value / seeds as f64;
    }
    means
}

/// The measures that are more than 1.5 times apart, of those of which living in full has at least `least`. Rarer events are too few to compare.
fn compare(seeds: u64, days: u64, least: f64) -> Vec<String> {
    let [full, short, long] = [None, Some(3), Some(182)].map(|stride| means(seeds, stride, days));
    let mut apart = Vec::new();
    for (name, full) in full {
        let [short, long] = [&short, &long].map(|it| it.get(&name).copied().unwrap_or(0.0));
        println!("| {name} | {full:.1} | {short:.1} | {long:.1} |");
        apart.extend(
            (full >= least && !(1.0 / 1.5..=1.5).contains(&(short / full))).then_some(name),
        );
    }
    apart
}

#[test]
fn two_months_at_the_history_level_agree_with_living_in_full() {
    assert_eq!(compare(6, 60, 15.0), [""; 0]);
}

#[test]
#[ignore = "takes several minutes, and prints the table in docs/generations.md"]
fn a_year_at_the_history_level_agrees_with_living_in_full() {
    // The Watch is seldom misled at the history level, so it pardons few. Rockfalls, at three a year, are too few to compare
    // closely. The manual says so.
    assert_eq!(compare(4, 360, 3.0), ["events: pardon", "events: rockfall"]);
}
