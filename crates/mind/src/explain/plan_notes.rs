//! The planner's notes, in the words that content is written in.

use townsfolk_core::{Catalog, Subject};
use townsfolk_planner::{Finding, Note, Plan};
use townsfolk_social::Kinds;

use crate::rules::{Aim, MindRules, Signature, TaskValue, Test, Words};

/// A line for each method tried and each condition that failed. `key` names places and people.
pub(crate) fn plan_notes<'a>(
    plan: &Plan<Words>,
    rules: &MindRules,
    catalog: &Catalog,
    kinds: &Kinds,
    key: &dyn Fn(Subject) -> Option<&'a str>,
) -> Vec<String> {
    let value = |value: &TaskValue| match *value {
        TaskValue::Kind(kind) | TaskValue::Thing(_, kind) => {
            catalog.concepts.get(kind).map(|def| def.key.clone())
        }
        TaskValue::Deed(deed) => catalog.deed(deed).map(|def| def.key.clone()),
        TaskValue::Person(who) => key(who.into()).map(str::to_owned),
        TaskValue::Place(place) => key(place.into()).map(str::to_owned),
        TaskValue::Group(group) => key(group.into()).map(str::to_owned),
        TaskValue::Tie(kind) => kinds.get(kind).ok().map(|def| def.key.clone()),
        TaskValue::Home => Some("home".to_owned()),
        TaskValue::Work => Some("work".to_owned()),
        TaskValue::Number(number) => Some(number.to_string()),
        TaskValue::Time(time) => Some(time.to_string()),
    };
    let list = |values: &[TaskValue]| {
        Vec::from_iter(values.iter().map(|each| value(each).unwrap_or_else(|| "?".to_owned())))
            .join(", ")
    };
    let line = |note: &Note<Words>| {
        let task = rules.domain.task(note.task)?;
        let finding = match &note.finding {
            Finding::Begun(values) => format!("begun ({})", list(values)),
            Finding::Supposed(values) => format!("looked into ({})", list(values)),
            Finding::Unmet { test, args, expected } => {
                format!(
                    "needs {}{}({})",
                    if *expected { "" } else { "not " },
                    spelling(Test::ALL, *test),
                    list(args)
                )
            }
            Finding::NoPlan(aim) => format!("{} finds no plan", spelling(Aim::ALL, *aim)),
            Finding::NoAnswer => "has nothing to pick".to_owned(),
            Finding::Tried => "has been tried".to_owned(),
            Finding::Replaced => "gave way to a better one".to_owned(),
            Finding::Limit => "met a limit".to_owned(),
            _ => "failed".to_owned(),
        };
        let method =
            task.methods.get(usize::from(note.method)).filter(|method| !method.name.is_empty());
        let method = method.map_or_else(
            || format!("method {}", u32::from(note.method) + 1),
            |method| method.name.clone(),
        );
        Some(format!("{}{}, {method}: {finding}", "  ".repeat(note.depth), task.name))
    };
    plan.notes().filter_map(line).collect()
}

fn spelling<W: PartialEq>(all: &[Signature<W>], word: W) -> &'static str {
    all.iter().find(|signature| signature.word == word).map_or("?", |signature| signature.name)
}
