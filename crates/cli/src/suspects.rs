//! `why FILE NPC TOPIC`: whom a character suspects of an event and on what grounds, or why they feel as they do about someone.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use townsfolk::{EventId, Flaw, NpcId, Subject, Suspect, World};
use townsfolk_narrate::Narrator;

use crate::output::{CommandOutput, table};
use crate::weights::rounded;
use crate::{ask, inspect};

/// The most events of one kind that are gone into.
const EVENTS: usize = 3;

pub(crate) fn run(world: &World, name: &str, topic: &str) -> Result<CommandOutput> {
    let npc = inspect::find(world, name)?;
    let narrator = Narrator::new(world, npc)?;
    let topic = ask::topic(world, npc, topic)?;
    if let Some(who) = topic.npc() {
        return crate::causes::run(world, &narrator, npc, who);
    }
    let (mut lines, mut json) = (Vec::new(), Vec::<Value>::new());
    for event in events(world, npc, topic)? {
        let suspects = world.suspects(npc, event)?;
        lines.push(format!(
            "{}: {}",
            narrator.subject(event.into())?,
            world.say(&world.ask(npc, event)?)
        ));
        lines.extend(rows(&narrator, &suspects).iter().map(|row| format!("  {row}")));
        lines.extend(suspects.is_empty().then(|| "  They have no clue to who did it.".to_owned()));
        json.push(to_json(world, &narrator, event, &suspects));
    }
    ensure!(
        !lines.is_empty(),
        "{name} knows of no such event; give a person, a kind of event, or an event's number"
    );
    Ok(CommandOutput::new(lines, Value::from(json)))
}

/// The events that `npc` believes in and that `topic` names, latest first.
pub(crate) fn events(world: &World, npc: NpcId, topic: Subject) -> Result<Vec<EventId>> {
    let mut events = Vec::new();
    for event in Vec::from_iter(world.events()).into_iter().rev() {
        let is_named =
            |kind| topic == event.into() || topic.concept().is_some_and(|it| world.is_a(kind, it));
        let belief = world.belief(npc, event)?;
        if events.len() < EVENTS
            && belief.is_some_and(|it| it.parts.iter().any(|part| is_named(part.kind)))
        {
            events.push(event);
        }
    }
    Ok(events)
}

/// A line for each suspect, with a line for each clue under it.
pub(crate) fn rows(narrator: &Narrator<'_>, suspects: &[Suspect]) -> Vec<String> {
    let rows = suspects.iter().flat_map(|suspect| {
        let heading = [format!("{:+.2}", suspect.suspicion), narrator.name(suspect.who).to_owned()];
        let clues = suspect.clues.iter().map(|clue| {
            let flaw =
                clue.flaw.map(|flaw| format!(": {}", narrator.flaw(flaw))).unwrap_or_default();
            [String::new(), format!("{:+.2} {}{flaw}", clue.weight, narrator.clue(clue))]
        });
        [heading].into_iter().chain(clues)
    });
    table(&Vec::from_iter(rows))
}

pub(crate) fn to_json(
    world: &World,
    narrator: &Narrator<'_>,
    event: EventId,
    suspects: &[Suspect],
) -> Value {
    let flaw = |flaw: Flaw| match flaw {
        Flaw::Lie(by) => json!({ "kind": "lie", "by": world.entity_key(by) }),
        Flaw::FalseMemory(by) => json!({ "kind": "false_memory", "by": world.entity_key(by) }),
        _ => json!({}),
    };
    let suspects = suspects.iter().map(|suspect| {
        let clues = suspect.clues.iter().map(|clue| {
            let tellers = Vec::from_iter(clue.tellers.iter().map(|it| world.entity_key(*it)));
            json!({ "text": narrator.clue(clue), "weight": rounded(clue.weight), "tellers": tellers, "flaw": clue.flaw.map(flaw) })
        });
        json!({ "who": world.entity_key(suspect.who), "suspicion": rounded(suspect.suspicion), "clues": Vec::from_iter(clues) })
    });
    json!({ "event": event.0, "suspects": Vec::from_iter(suspects) })
}
