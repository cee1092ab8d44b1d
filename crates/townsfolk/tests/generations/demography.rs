//! The village's births, marriages and deaths, against those of a pre-industrial one.

#![expect(clippy::print_stdout, reason = "it prints figures for the manual")]

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use townsfolk::{Gender, Kin, LifeInfo, World};

use crate::{baked, village};

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// Each measure after so many `years`, with the band that it must fall in.
fn measures(world: &World, years: f64) -> [(&'static str, f64, RangeInclusive<f64>); 8] {
    let people = Vec::from_iter(world.census());
    let born = |it: &LifeInfo<'_>| it.born.expect("an age");
    let last_age = |it: &LifeInfo<'_>| it.died.or(it.left).unwrap_or(years) - born(it);
    let natives = || people.iter().filter(|it| born(it) >= 0.0 && it.mother.is_some());
    // A life table: those who leave, or are still alive, count for as long as they are seen.
    let alive = Vec::from_iter((0..100).map(f64::from).scan(1.0, |alive, age| {
        let at_risk = natives()
            .filter(|it| last_age(it) >= age + 1.0 || it.died.is_some() && last_age(it) >= age);
        let deaths = mean(at_risk.map(|it| f64::from(last_age(it) < age + 1.0)));
        *alive *= if deaths.is_nan() { 0.0 } else { 1.0 - deaths };
        Some(*alive)
    }));
    let first_marriage = |gender| {
        let ages = people
            .iter()
            .filter(|it| it.gender == gender)
            .filter_map(|it| Some((it, it.marriages.first()?.1)));
        mean(ages.filter(|(_, year)| *year > 0.0).map(|(it, year)| year - born(it)))
    };
    let past_bearing =
        || natives().filter(|it| it.gender == Gender::Feminine && last_age(it) >= 45.0);
    let homes = BTreeSet::from_iter(world.npcs().map(|npc| npc.home));
    [
        ("life expectancy at birth", 0.5 + alive.iter().sum::<f64>(), 30.0..=42.0),
        ("alive at 5, %", 100.0 * alive[4], 60.0..=75.0),
        ("alive at 60, %", 100.0 * alive[59], 22.0..=40.0),
        ("women's age at first marriage", first_marriage(Gender::Feminine), 22.0..=28.0),
        ("men's age at first marriage", first_marriage(Gender::Masculine), 24.0..=30.0),
        (
            "women who never marry, %",
            mean(past_bearing().map(|it| 100.0 * f64::from(it.marriages.is_empty()))),
            5.0..=25.0,
        ),
        ("children a woman", mean(past_bearing().map(|it| it.children.len() as f64)), 3.0..=6.0),
        ("household size", world.npcs().count() as f64 / homes.len() as f64, 3.5..=6.0),
    ]
}

/// No one has married close kin or a child, had two spouses at once, or been born to the dead.
fn assert_decent(world: &World) {
    let people = BTreeMap::from_iter(world.census().map(|it| (it.id, it)));
    let end = |it: &LifeInfo<'_>| it.died.or(it.left).unwrap_or(f64::MAX);
    for life in people.values() {
        let born = life.born.expect("an age");
        for parent in life.mother.into_iter().chain(life.father).map(|it| &people[&it]) {
            assert!(end(parent) >= born && born - parent.born.expect("an age") > 16.0, "{life:?}");
        }
        assert!(
            life.marriages.windows(2).all(|pair| end(&people[&pair[0].0]) <= pair[1].1),
            "{life:?}"
        );
        for &(spouse, year) in &life.marriages {
            let forebears = |it: &LifeInfo<'_>| {
                let parents = it.mother.into_iter().chain(it.father);
                let line =
                    parents.flat_map(|it| [Some(it), people[&it].mother, people[&it].father]);
                BTreeSet::from_iter(line.flatten().chain([it.id]))
            };
            assert!(
                year - born >= 18.0 && forebears(life).is_disjoint(&forebears(&people[&spouse])),
                "{life:?}"
            );
            assert_eq!(world.kin(life.id, spouse), Some(Kin::Spouse));
        }
    }
}

/// Bakes a century, checks it, and gives its population and its measures.
fn century(seed: u64, npcs: usize) -> Vec<(&'static str, f64)> {
    let world = baked(seed, npcs, 100);
    assert_decent(&world);
    let trades = |world: &World| {
        let working =
            world.npcs().filter(|npc| !["infant", "child", "elder"].contains(&npc.archetype));
        BTreeSet::from_iter(working.map(|npc| (npc.home.settlement(), npc.archetype.to_owned())))
    };
    assert_eq!(trades(&world), trades(&village(seed, npcs)));
    let names = BTreeSet::from_iter(world.npcs().map(|npc| (npc.home.settlement(), npc.name)));
    assert_eq!(names.len(), world.npcs().count(), "no two neighbours have one name");
    let spans = Vec::from_iter(
        world.census().map(|it| it.born.expect("an age")..it.died.or(it.left).unwrap_or(f64::MAX)),
    );
    for year in (0..=100).map(f64::from) {
        let alive = spans.iter().filter(|span| span.contains(&year)).count();
        assert!((npcs / 2..=npcs * 2).contains(&alive), "{alive} in year {year}");
    }
    let measures = measures(&world, 100.0);
    assert!(measures.iter().all(|(_, value, band)| band.contains(value)), "{measures:#?}");
    [("people at the end", world.npcs().count() as f64)]
        .into_iter()
        .chain(measures.map(|it| (it.0, it.1)))
        .collect()
}

#[test]
fn a_century_keeps_its_people_its_trades_and_every_band() {
    century(4, 250);
}

#[test]
#[ignore = "takes several minutes, and prints the table in docs/generations.md"]
fn a_century_of_a_thousand_people_does_so_on_three_seeds() {
    let [one, two, three] = [1, 2, 3].map(|seed| century(seed, 1_000));
    for (((name, one), (_, two)), (_, three)) in one.into_iter().zip(two).zip(three) {
        println!("| {name} | {one:.1} | {two:.1} | {three:.1} |");
    }
}
