//! How the whole village talks, once it has lived for a while.

#![expect(clippy::print_stdout, reason = "it prints figures for the manual")]

use std::collections::BTreeMap;

use townsfolk::{GameTime, Question, Source, Utterance, World};

use crate::village;

/// Each fault, with whether an answer has it.
fn faults(world: &World, said: &[Utterance]) -> [(&'static str, bool); 5] {
    let text = world.say(said);
    let is_kin = |it: &Utterance| {
        it.tie.is_some_and(|tie| {
            ["spouse", "parent", "child", "sibling"]
                .map(Some)
                .contains(&world.tie_kind_key(tie.kind))
        })
    };
    let is_met_daily = |it: &Utterance| {
        let seen = it.who.and_then(|who| world.last_seen(it.speaker, who).ok()?);
        seen.is_some_and(|seen| world.now() - seen.until() < GameTime::days(1))
    };
    let stutters = |sentence: &str| {
        let (_, rest) = sentence.split_once("had it from ")?;
        rest.split_once(" that ").map(|(origin, claim)| claim.contains(origin))
    };
    [
        (
            "kinship as rumour",
            said.iter().any(|it| is_kin(it) && matches!(it.source, Source::Told(_))),
        ),
        (
            "by sight, of someone seen in the last day",
            (text.contains("by sight") || text.contains("hardly know")) && is_met_daily(&said[0]),
        ),
        ("had it from Bo that Bo", text.split('.').any(|it| stutters(it) == Some(true))),
        (
            "took back which story",
            said.iter().any(|it| it.key == "retracted" && it.whom.is_none() && it.place.is_none()),
        ),
        ("one kinship both ways", said.iter().filter(|it| is_kin(it)).count() > 1),
    ]
}

/// Asks everyone for their news, and about each of four neighbours.
fn check(seed: u64, days: u64) {
    let mut world = village(seed);
    world.live(GameTime::days(days - 1) + GameTime::hours(3)).expect("time passes");
    let people = Vec::from_iter(world.npcs().map(|it| it.id));
    let (mut first_news, mut counts, mut words) =
        (BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new(), 0);
    for (number, npc) in people.iter().enumerate() {
        *first_news.entry(world.ask(*npc, Question::NEWS).expect("news")[0].event).or_default() +=
            1;
        for step in [1, 5, 11, 23] {
            let said = world.ask(*npc, people[(number + step) % people.len()]).expect("an answer");
            let text = world.say(&said);
            assert!(!text.contains(['{', '}']) && !text.contains("  "), "{text}");
            words += text.split(' ').count();
            faults(&world, &said)
                .into_iter()
                .for_each(|(fault, has)| *counts.entry(fault).or_default() += usize::from(has));
        }
    }
    let (answers, most) = (4 * people.len(), first_news.values().copied().max().unwrap_or(0));
    println!(
        "seed {seed}: {} pieces of news, the commonest from {most}; {} words an answer; {counts:?}",
        first_news.len(),
        words / answers
    );
    assert!(
        2 * most <= people.len()
            && words < 45 * answers
            && counts.values().all(|it| 100 * it < 3 * answers)
    );
}

#[test]
fn after_a_month_news_differs_and_answers_are_short() {
    check(1, 30);
}

#[test]
#[ignore = "takes several minutes, and prints the figures in docs/speech.md"]
fn after_a_year_too_on_three_seeds() {
    std::thread::scope(|scope| (1..=3).for_each(|seed| _ = scope.spawn(move || check(seed, 365))));
}
