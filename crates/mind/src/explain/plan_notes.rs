//! The planner's notes, in the words that content is written in.

use townsfolk_planner::{Finding, Note, Plan};

use super::content_words::{ContentWords, spelling};
use crate::rules::{Aim, Words};

/// A line for each method tried and each condition that failed.
pub(crate) fn plan_notes(plan: &Plan<Words>, words: ContentWords<'_, '_>) -> Vec<String> {
    let line = |note: &Note<Words>| {
        let task = words.rules.domain.task(note.task)?;
        let finding = match &note.finding {
            Finding::Begun(values) => format!("begun ({})", words.list(values)),
            Finding::Supposed(values) => format!("looked into ({})", words.list(values)),
            Finding::Unmet { test: unmet, args, expected } => {
                format!("needs {}", words.condition(*unmet, args, *expected)?)
            }
            Finding::NoPlan(Aim::Reach(..) | Aim::Perform) => "plan_to finds no plan".to_owned(),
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
