//! Watches a whole village, and tells the day of whoever had the best story in it.

use std::cmp::Reverse;
use std::io::{self, Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;
use townsfolk::{Action, Concept, Content, GameTime, NewsKind, NpcId, Outcome, World, WorldDef};
use townsfolk_inspector::{Report, ReportDef};
use townsfolk_narrate::Narrator;

use crate::destination::{Destination, OutputKind};
use crate::diary;
use crate::output::{CommandOutput, count};

const DEFAULT_PAGE: &str = "townsfolk-demo.html";
/// Days lived before anyone is watched, so that the story is the simulation's and not the designer's.
const PAST: u64 = 10;
/// The most days to watch for a story.
const PATIENCE: u64 = 1_000;
/// The least regard for a friend.
const FRIEND: f32 = 0.25;

/// Someone needed a tool, looked for a friend, was told where one was, fetched it, and got to work.
struct ToolStory {
    npc: NpcId,
    friend: NpcId,
    kind: Concept,
    /// How many actions it took, from first setting out.
    length: usize,
}

pub(crate) fn run(seed: u64, out: Option<&Path>) -> Result<CommandOutput> {
    let destination = Destination::check(out.unwrap_or(Path::new(DEFAULT_PAGE)), OutputKind::Page);
    let destination = warn_unless_asked_for(destination, out)?;
    let mut world = World::new(&Content::village(), WorldDef::seeded(seed))?;
    world.live(GameTime::days(PAST))?;
    let cast: Vec<NpcId> = world.npcs().map(|npc| npc.id).collect();
    cast.iter().try_for_each(|npc| world.watch(*npc, true))?;

    let (mut found, mut morning) = (None, Vec::new());
    while found.is_none() && world.now() < GameTime::days(PAST + PATIENCE) {
        morning.clear();
        world.save_to(&mut morning)?;
        let report = world.live(GameTime::days(1))?;
        let stories = cast.iter().filter_map(|npc| story(&world, *npc));
        // Long enough for a setback or two, and short enough to read.
        found = stories
            .max_by_key(|story| Reverse(story.length.abs_diff(12)))
            .map(|story| (story, report));
    }
    let (story, report) = found.with_context(|| {
        format!("no one went looking for anything in {PATIENCE} days; try another --seed")
    })?;

    let (who, narrator) = (world.npc(story.npc)?, Narrator::new(&world, story.npc)?);
    let (village, day, summary) =
        (world.place(who.home)?.settlement_name, world.now().as_days(), world.summary()?);
    let diary = diary::of(&world, story.npc, world.news())?;
    let mut lines = vec![
        format!(
            "{village}, day {day}. Its {} people have been left to themselves since day 1.",
            summary.npcs
        ),
        format!(
            "Today {}, {}, needs {} and cannot find one. {} has seen one.",
            who.name,
            who.archetype,
            narrator.kind(story.kind),
            narrator.name(story.friend)
        ),
    ];
    lines.extend(diary.lines);
    lines.extend([
        String::new(),
        format!(
            "That was one life of {}. Between them they made {} decisions today, on {} memories.",
            summary.npcs,
            count(report.decisions),
            count(summary.memories)
        ),
        format!(
            "None of it is scripted: `demo --seed {}` tells another story.",
            seed.wrapping_add(1)
        ),
    ]);
    let page = Report::new(
        World::load_from(Cursor::new(morning))?,
        ReportDef::default().focus(story.npc),
    )?;
    let written = destination.map(|destination| destination.write_page(&page.html)).transpose();
    let written = warn_unless_asked_for(written, out)?.flatten();
    lines.extend(written.iter().map(|path| {
        format!("To see the whole day, and inside every head, open {}", path.display())
    }));
    let json = json!({ "report": written.map(|path| path.display().to_string()), "seed": seed, "day": day, "id": who.key, "name": who.name, "friend": narrator.name(story.friend), "diary": diary.json });
    Ok(CommandOutput::new(lines, json))
}

/// A failure to write the page is an error if `--out` asked for it. Otherwise it is a warning, because the story is
/// worth having also in a folder where nothing can be written.
fn warn_unless_asked_for<T>(outcome: Result<T>, out: Option<&Path>) -> Result<Option<T>> {
    match outcome {
        Err(error) if out.is_none() => {
            Ok(writeln!(io::stderr(), "warning: {error:#}").map(|()| None)?)
        }
        outcome => outcome.map(Some),
    }
}

/// The first story in `npc`'s part of the world's news.
fn story(world: &World, npc: NpcId) -> Option<ToolStory> {
    let is_friend = |who: NpcId| world.regard(npc, who).is_ok_and(|regard| regard >= FRIEND);
    let (mut pursuing, mut length) = ("", 0);
    let [mut sought, mut asked] = [None; 2];
    let (mut told, mut fetched, mut readied) = (None, None, None);
    for item in world.news().iter().filter(|item| item.npc == npc) {
        match item.kind {
            NewsKind::Began { ref goal, action, .. } => {
                if goal != pursuing {
                    (pursuing, length) = (goal, 0);
                    (sought, asked, told, fetched, readied) = (None, None, None, None, None);
                }
                length += 1;
                if let (Some(_), Some((friend, kind))) = (action.deed(), readied) {
                    return Some(ToolStory { npc, friend, kind, length });
                }
            }
            NewsKind::Ended { action, outcome: Outcome::Done, .. } => match action {
                Action::Search { .. } => told = None,
                Action::Seek { who } => sought = Some(who).filter(|who| is_friend(*who)),
                Action::Ask { who, .. } => asked = sought.filter(|sought| *sought == who),
                Action::Take { thing, kind } | Action::Buy { thing, kind } => {
                    fetched =
                        told.filter(|(_, lead)| *lead == thing).map(|(friend, _)| (friend, kind));
                }
                Action::Equip { kind, .. } => readied = fetched.filter(|(_, got)| *got == kind),
                _ => {}
            },
            // The lead was no good, or they remembered it wrongly.
            NewsKind::Ended { .. } => told = None,
            NewsKind::Heard { from, lead: Some(lead), .. } if asked == Some(from) => {
                told = Some((from, lead.thing))
            }
            _ => {}
        }
    }
    None
}
