//! The planner's notes, in the words that content is written in.

use townsfolk_core::{Catalog, Subject};
use townsfolk_planner::{Finding, Note, Plan};
use townsfolk_social::Kinds;

use crate::rules::{
    Aim, ConstantDef, Measure, MindRules, Relation, Signature, TaskValue, Test, Words,
};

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
        TaskValue::Emotion(id) => rules.affect.emotion(id).map(|def| def.key.clone()),
        TaskValue::Need(id) => rules.affect.need(id).map(|def| def.key.clone()),
        TaskValue::Trait(id) => {
            rules.affect.traits.get(usize::from(id.0)).map(|def| def.key.clone())
        }
        TaskValue::Me => Some("me".to_owned()),
        TaskValue::Here => Some("here".to_owned()),
        TaskValue::Constant(number) => match rules.constants.get(usize::from(number))? {
            ConstantDef::Person(key) | ConstantDef::Thing(key, _) | ConstantDef::Group(key) => {
                Some(key.clone())
            }
            ConstantDef::Place(place) => key((*place).into()).map(str::to_owned),
        },
        TaskValue::Event(event) => Some(format!("event {}", event.0)),
        TaskValue::Var(_) | TaskValue::Archetype(_) | TaskValue::Text(_) => None,
    };
    let list = |values: &[TaskValue]| {
        Vec::from_iter(values.iter().map(|each| value(each).unwrap_or_else(|| "?".to_owned())))
            .join(", ")
    };
    // A given number is worded as the measure on the `other` side has its values.
    let measure = |measure: Measure, args: &[TaskValue], other: (Measure, &[TaskValue])| match (
        measure, args,
    ) {
        (Measure::Var, &[TaskValue::Var(var), holder]) => {
            let def = catalog.var(var)?;
            Some(if holder == TaskValue::Here {
                def.key.clone()
            } else {
                format!("{}({})", def.key, list(&[holder]))
            })
        }
        (Measure::Given, &[TaskValue::Number(level)]) => match other {
            (Measure::Var, &[TaskValue::Var(var), _]) => {
                Some(catalog.var(var)?.value(level).map_or(level.to_string(), |it| it.to_string()))
            }
            (Measure::Weekday, _) => catalog.calendar.week.get(level as usize).cloned(),
            (Measure::Season, _) => {
                catalog.calendar.seasons.get(level as usize).map(|(key, _)| key.clone())
            }
            (Measure::Clock, _) => {
                Some(format!("{:02}:{:02}", level as u32 / 60, level as u32 % 60))
            }
            _ => Some(level.to_string()),
        },
        (_, []) => Some(spelling(Measure::ALL, measure).to_owned()),
        _ => Some(format!("{}({})", spelling(Measure::ALL, measure), list(args))),
    };
    let test = |test: Test, args: &[TaskValue]| match test {
        Test::Compare(it) => {
            let ((left, right), sign) = (it.split(args)?, Relation::ALL[it.relation as usize].0);
            Some(format!(
                "{} {sign} {}",
                measure(it.left, left, (it.right, right))?,
                measure(it.right, right, (it.left, left))?
            ))
        }
        Test::Proposed => Some(format!("proposed({})", list(args))),
        Test::Agreed => Some(format!("agreed({})", list(args))),
        Test::Same => Some(list(args).replace(", ", " == ")),
        _ => Some(format!("{}({})", spelling(Test::ALL, test), list(args))),
    };
    let line = |note: &Note<Words>| {
        let task = rules.domain.task(note.task)?;
        let finding = match &note.finding {
            Finding::Begun(values) => format!("begun ({})", list(values)),
            Finding::Supposed(values) => format!("looked into ({})", list(values)),
            Finding::Unmet { test: unmet, args, expected } => {
                format!("needs {}{}", if *expected { "" } else { "not " }, test(*unmet, args)?)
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

fn spelling<W: PartialEq>(all: &[Signature<W>], word: W) -> &'static str {
    all.iter().find(|signature| signature.word == word).map_or("?", |signature| signature.name)
}
