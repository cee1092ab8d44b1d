//! `why`: what a character is doing and why, or why they are not doing something else.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use townsfolk::{NpcId, World};
use townsfolk_narrate::{Choice, Narrator, Objection, Reasons, Recalled, moment, spaced};

use crate::output::CommandOutput;
use crate::{inspect, suspects, weights};

#[derive(clap::Args)]
pub(crate) struct WhyArgs {
    /// A world file
    file: PathBuf,
    /// A character's id or name
    npc: String,
    /// An event or a kind of event, to show whom they suspect of it; or a person, to show why they feel as they do about them
    topic: Option<String>,
    /// Show why they are not at this goal, method, deed or exchange
    #[arg(long, value_name = "NAME", conflicts_with = "topic")]
    not: Option<String>,
    /// Whom that exchange would be put to, and its other arguments, with commas between
    #[arg(long, value_name = "NPC,..", value_delimiter = ',', requires = "not")]
    with: Vec<String>,
    /// Also show the numbers behind the sentences
    #[arg(long)]
    numbers: bool,
}

pub(crate) fn run(
    WhyArgs { file, npc, topic, not, with, numbers }: &WhyArgs,
) -> Result<CommandOutput> {
    let world = &World::load(file)?;
    match (topic, not) {
        (Some(topic), _) => suspects::run(world, npc, topic),
        (_, Some(name)) => why_not(world, inspect::find(world, npc)?, name, with, *numbers),
        _ => of(world, inspect::find(world, npc)?, *numbers),
    }
}

pub(crate) fn of(world: &World, npc: NpcId, with_numbers: bool) -> Result<CommandOutput> {
    let (who, narrator, mut output) =
        (world.npc(npc)?, Narrator::new(world, npc)?, weights::of(world, npc)?);
    let action = who
        .action
        .map_or_else(|| "is making up their mind".to_owned(), |action| narrator.action(action));
    let mut lines = vec![format!("{}, on {}, {action}.", who.name, moment(world.now()))];
    lines.extend(output.json["thought"].as_str().map(|thought| format!("Thinks: \"{thought}\"")));
    lines.extend(sentences(narrator.reasons(npc)?));
    output.json["text"] = lines.join("\n").into();
    let tables = std::mem::replace(&mut output.lines, lines);
    output.lines.extend(tables.into_iter().filter(|_| with_numbers));
    Ok(output)
}

fn sentences(
    Reasons { note, chosen, plan, rivals, grounds, feelings, dealings, .. }: Reasons,
) -> Vec<String> {
    let choice = |Choice { goal, text, .. }| format!("{}: {text}", spaced(&goal));
    let step = |(task, method): &(String, String)| {
        if method.is_empty() { task.clone() } else { format!("{task}: {method}") }
    };
    let ground = |Recalled { text, source, standing, truth, .. }| {
        let fault = standing
            .fault()
            .zip(truth)
            .map(|(fault, truth)| format!(" {}. {truth}", fault.to_uppercase()));
        format!("{}. {source}.{}", text.trim_end_matches('.'), fault.unwrap_or_default())
    };
    let has_steps = plan.len() > 1 || plan.iter().any(|(_, method)| !method.is_empty());
    let nothing = (chosen.is_some() && grounds.is_empty()).then(|| {
        "Nothing that could be mistaken: only the hour, and what is in front of them.".to_owned()
    });
    let sections: [(&str, Vec<String>); 6] = [
        ("Their goal", chosen.map(choice).into_iter().chain(note).collect()),
        ("How they go about it", plan.iter().filter(|_| has_steps).map(step).collect()),
        ("Weighed against it", rivals.into_iter().map(choice).collect()),
        ("What they go by", grounds.into_iter().map(ground).chain(nothing).collect()),
        ("What they feel", feelings.into_iter().map(|it| it.text).collect()),
        ("Their dealings", dealings),
    ];
    let section = |(title, rows): (&str, Vec<String>)| {
        [String::new(), title.to_owned()]
            .into_iter()
            .chain(rows.into_iter().map(|row| format!("  {row}")))
    };
    sections.into_iter().filter(|(_, rows)| !rows.is_empty()).flat_map(section).collect()
}

fn why_not(
    world: &World,
    npc: NpcId,
    name: &str,
    with: &[String],
    with_numbers: bool,
) -> Result<CommandOutput> {
    // An argument that is someone's name stands for their key.
    let key = |text: &String| {
        world
            .find_entity(text)
            .is_none()
            .then(|| world.entity_key(inspect::find(world, text).ok()?))
            .flatten()
    };
    let with = Vec::from_iter(with.iter().map(|text| key(text).unwrap_or_else(|| text.clone())));
    let objections = Narrator::new(world, npc)?.why_not(
        npc,
        name,
        &Vec::from_iter(with.iter().map(String::as_str)),
    )?;
    let mut lines = Vec::new();
    for Objection { about, text, terms } in &objections {
        lines.push(format!("{about}: {text}"));
        lines.extend(
            terms
                .iter()
                .filter(|_| with_numbers)
                .map(|(term, value)| format!("  {value:+.2}  {term}")),
        );
    }
    Ok(CommandOutput::new(lines, json!(objections)))
}
