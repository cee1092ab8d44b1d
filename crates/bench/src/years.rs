//! What five years do to a town, on three seeds. Nothing here is a time.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use townsfolk::{Action, Content, GameTime, NewsKind, NpcId, PlaceId, World, WorldDef};

use crate::measure::MB;
use crate::sheet::Sheet;
use crate::{Options, bake, worlds};

/// How often everyone is looked in on.
const LOOK: GameTime = GameTime::hours(2);
/// A need that is this high is going unmet.
const DIRE: f32 = 0.95;
/// The regard that makes a friend, and below 0 an enemy.
const WARM: f32 = 0.25;

/// Since when someone has been at one action in one place, and since when each need has been dire.
struct Watch {
    doing: (Option<Action>, PlaceId),
    since: GameTime,
    dire: BTreeMap<String, GameTime>,
}

pub(crate) fn run(options: &Options, sheet: &mut Sheet) -> Result<()> {
    let content = &worlds::content(options)?;
    let (people, days) = (options.people(200, 42), options.days(5 * 365, 1));
    let towns = std::thread::scope(|scope| {
        let threads = [1, 2, 3].map(|seed| scope.spawn(move || town(content, seed, people, days)));
        threads.map(|thread| thread.join().unwrap_or_else(|_| Err(anyhow!("a town has panicked"))))
    });
    for (seed, town) in (1..).zip(towns) {
        for figure in town?.0 {
            sheet.add(format!("seed {seed}, {}", figure.measure), figure.value);
        }
    }
    Ok(())
}

/// The figures of each fifth of `days`.
fn town(content: &Content, seed: u64, people: usize, days: u64) -> Result<Sheet> {
    let mut world = World::new(content, WorldDef::seeded(seed).npcs(people))?;
    let (mut sheet, mut watches) = (Sheet::default(), BTreeMap::new());
    for fifth in 1..=5 {
        let (start, end) = (world.now(), GameTime::minutes(days * 288 * fifth));
        let (mut worst, mut posted, mut closed) = (BTreeMap::new(), 0.0, 0.0);
        let (first_event, remembered) = (next_event(&world), Vec::from_iter(world.events()));
        while world.now() < end {
            world.live(LOOK.min(end - world.now()))?;
            for item in world.news() {
                posted += f64::from(matches!(item.kind, NewsKind::QuestPosted(_)));
                closed += f64::from(matches!(item.kind, NewsKind::QuestClosed { .. }));
            }
            look_in(&world, &mut watches, &mut worst)?;
        }

        let mut note = |measure: &str, value: f64| {
            _ = sheet.add(format!("to day {}: {measure}", end.as_days()), value)
        };
        let (summary, [friends, enemies]) = (world.summary()?, standing(&world)?);
        note("file, MB", bake::file_size(&world)? / MB);
        note("memories each", summary.memories as f64 / summary.npcs.max(1) as f64);
        worst.iter().for_each(|(what, time)| {
            note(&format!("longest {what}, h"), time.ratio(GameTime::hours(1)).into())
        });
        note("quests posted", posted);
        note("quests closed", closed);
        note(
            "oldest open quest, days",
            world.quests().map(|quest| (end - quest.posted).as_days()).max().unwrap_or(0) as f64,
        );
        note("neighbours who are friends, %", friends);
        note("neighbours who are enemies, %", enemies);
        note(
            "events begun, a day",
            f64::from(next_event(&world).saturating_sub(first_event))
                / f64::from((end - start).ratio(GameTime::days(1))),
        );
        note("events remembered", summary.events as f64);
        note(
            "of those, from earlier fifths",
            remembered.iter().filter(|event| world.event(**event).is_ok()).count() as f64,
        );
    }
    Ok(sheet)
}

fn next_event(world: &World) -> u32 {
    world.events().last().map_or(0, |event| event.0 + 1)
}

fn look_in(
    world: &World,
    watches: &mut BTreeMap<NpcId, Watch>,
    worst: &mut BTreeMap<String, GameTime>,
) -> Result<()> {
    let now = world.now();
    let mut note = |what: String, since: GameTime| {
        let longest = worst.entry(what).or_default();
        *longest = (now - since).max(*longest);
    };
    for npc in world.npcs() {
        let doing = (npc.action, npc.place);
        let watch =
            watches.entry(npc.id).or_insert(Watch { doing, since: now, dire: BTreeMap::new() });
        if std::mem::replace(&mut watch.doing, doing) != doing {
            watch.since = now;
        }
        note("at one action".to_owned(), watch.since);
        for (need, level) in world.needs(npc.id)? {
            if level < DIRE {
                watch.dire.remove(need);
            } else {
                note(format!("in dire {need}"), *watch.dire.entry(need.to_owned()).or_insert(now));
            }
        }
    }
    Ok(())
}

/// Of all pairs who live in one settlement, the percentages of friends and of enemies.
fn standing(world: &World) -> Result<[f64; 2]> {
    let mut regards = Vec::new();
    for one in world.npcs() {
        for other in world
            .npcs()
            .filter(|other| other.id != one.id && other.home.settlement() == one.home.settlement())
        {
            regards.push(world.regard(one.id, other.id)?);
        }
    }
    let share = |sign: f32| {
        regards.iter().filter(|regard| **regard * sign >= WARM).count() as f64
            / regards.len().max(1) as f64
    };
    Ok([1.0, -1.0].map(|sign| 100.0 * share(sign)))
}
