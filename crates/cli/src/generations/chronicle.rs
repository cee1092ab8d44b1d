//! `chronicle` and `stories`: what has happened, and what makes a story.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use townsfolk::spelling::same;
use townsfolk::{ChronicleQuery, Concept, Entry, GameTime, NpcId, Story, Subject, World};

use super::{anyone, year};
use crate::inspect;
use crate::output::{CommandOutput, table};

#[derive(clap::Args)]
pub(crate) struct ChronicleArgs {
    /// A world file
    file: PathBuf,
    /// Only what has happened within this long, such as 30d
    #[arg(long, value_name = "SPAN")]
    since: Option<GameTime>,
    /// Only events of this kind
    #[arg(long, value_name = "K")]
    kind: Option<String>,
    /// Only what this person did, or had done to them
    #[arg(long, value_name = "NPC")]
    who: Option<String>,
    /// Only what happened in this settlement
    #[arg(long, value_name = "KEY")]
    settlement: Option<String>,
    /// History as this character has it, in place of the truth
    #[arg(long, value_name = "NPC")]
    believer: Option<String>,
}

pub(crate) fn run(args: &ChronicleArgs) -> Result<CommandOutput> {
    let world = &World::load(&args.file)?;
    let entries = world.chronicle(query(world, args)?)?;
    let mut lines = table(&Vec::from_iter(entries.iter().map(|entry| row(world, entry))));
    lines.extend(entries.is_empty().then(|| "Nothing of the sort is on record.".to_owned()));
    Ok(CommandOutput::new(
        lines,
        Value::from_iter(entries.iter().map(|entry| to_json(world, entry))),
    ))
}

pub(crate) fn stories(file: &Path) -> Result<CommandOutput> {
    let world = &World::load(file)?;
    let (stories, mut lines) = (world.stories()?, Vec::new());
    for story in &stories {
        lines.push(world.say_story(story));
        let rows = table(&Vec::from_iter(story.events.iter().map(|entry| row(world, entry))));
        lines.extend(rows.iter().map(|row| format!("  {row}")).chain([String::new()]));
    }
    lines.extend(stories.is_empty().then(|| "No story has come to its end yet.".to_owned()));
    let story = |story: &Story| {
        let sentences = story.events.iter().map(|entry| world.say_part(&entry.part));
        json!({
            "pattern": story.pattern.as_str(),
            "people": Value::from_iter(story.people.iter().map(|npc| world.entity_key(*npc))),
            "events": Value::from_iter(story.events.iter().map(|entry| to_json(world, entry))),
            "text": Vec::from_iter([world.say_story(story)].into_iter().chain(sentences)).join(" "),
        })
    };
    Ok(CommandOutput::new(lines, Value::from_iter(stories.iter().map(story))))
}

fn query(world: &World, args: &ChronicleArgs) -> Result<ChronicleQuery> {
    let mut query = ChronicleQuery::default();
    if let Some(span) = args.since {
        query = query.within(span);
    }
    if let Some(key) = &args.kind {
        let kind = world.find_concept(key).filter(|kind| world.is_a(*kind, Concept::EVENT));
        query = query
            .kind(kind.with_context(|| format!("`{key}` is not a kind of event in this world"))?);
    }
    if let Some(key) = &args.settlement {
        let place =
            world.places().find(|it| same(it.settlement_key, key) || same(it.settlement_name, key));
        query = query.settlement(
            place.with_context(|| format!("there is no settlement `{key}`"))?.id.settlement(),
        );
    }
    if let Some(name) = &args.who {
        query = query.who(anyone(world, name)?);
    }
    Ok(args
        .believer
        .as_ref()
        .map(|name| inspect::find(world, name))
        .transpose()?
        .map_or(query, |npc| query.believer(npc)))
}

/// The seconds from the world's first midnight until `entry`, which are negative if it came before.
fn seconds(entry: &Entry) -> i64 {
    entry.part.time.as_seconds() as i64 - entry.part.earlier.as_seconds() as i64
}

fn years(world: &World, entry: &Entry) -> f64 {
    seconds(entry) as f64 / world.year().as_seconds() as f64
}

fn row(world: &World, entry: &Entry) -> [String; 2] {
    let day = entry.part.time.as_days() % world.year().as_days() + 1;
    let day = if seconds(entry) < 0 { String::new() } else { format!(", day {day}") };
    [format!("{}{day}", year(years(world, entry))), world.say_part(&entry.part)]
}

fn to_json(world: &World, entry: &Entry) -> Value {
    let key = |npc: Option<NpcId>| npc.and_then(|npc| world.entity_key(npc));
    json!({
        "time": seconds(entry), "year": years(world, entry), "event": entry.event.0, "kind": world.concept_key(entry.part.kind),
        "doer": key(entry.part.doer), "victim": key(entry.part.victim),
        "place": entry.part.place.map(Subject::from).and_then(|place| world.entity_key(place)),
        "text": world.say_part(&entry.part),
    })
}
