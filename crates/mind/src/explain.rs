//! The planner's notes, in the words that content is written in.

use townsfolk_core::{Catalog, Subject};
use townsfolk_planner::{Finding, Note};

use townsfolk_social::Kinds;

use crate::{Aim, Mind, Rules, Signature, Test, Value, Words};

impl Mind {
    /// Starts or stops keeping notes for [`explanation`](Self::explanation). It changes nothing else.
    pub fn keep_notes(&mut self, on: bool) {
        self.state.plan.explain(on);
    }

    /// A line for each method tried and each condition that failed. `key` names places and people.
    pub fn explanation<'a>(
        &self,
        rules: &Rules,
        catalog: &Catalog,
        kinds: &Kinds,
        key: &dyn Fn(Subject) -> Option<&'a str>,
    ) -> Vec<String> {
        let value = |value: &Value| match *value {
            Value::Kind(kind) | Value::Thing(_, kind) => {
                catalog.concepts.get(kind).map(|def| def.key.clone())
            }
            Value::Deed(deed) => catalog.deed(deed).map(|def| def.key.clone()),
            Value::Person(who) => key(who.into()).map(str::to_owned),
            Value::Place(place) => key(place.into()).map(str::to_owned),
            Value::Tie(kind) => kinds.get(kind).ok().map(|def| def.key.clone()),
            Value::Home => Some("home".to_owned()),
            Value::Work => Some("work".to_owned()),
            Value::Number(number) => Some(number.to_string()),
            Value::Time(time) => Some(time.to_string()),
        };
        let list = |values: &[Value]| {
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
        self.state.plan.notes().filter_map(line).collect()
    }
}

fn spelling<W: PartialEq>(all: &[Signature<W>], word: W) -> &'static str {
    all.iter().find(|signature| signature.word == word).map_or("?", |signature| signature.name)
}
