//! Values, tests and queries, spelt as content writes them.

use townsfolk_core::{Catalog, Subject};
use townsfolk_social::Kinds;

use crate::rules::{ConstantDef, Measure, MindRules, Relation, Signature, TaskValue, Test};

/// What it takes to spell a word of the planner's.
#[derive(Clone, Copy)]
pub(crate) struct ContentWords<'a, 'k> {
    pub(crate) rules: &'a MindRules,
    pub(crate) catalog: &'a Catalog,
    pub(crate) kinds: &'a Kinds,
    /// The key of a place, a group or a person.
    pub(crate) key: &'a dyn Fn(Subject) -> Option<&'k str>,
}

impl ContentWords<'_, '_> {
    /// Such as `not holds(hammer)`.
    pub(super) fn condition(
        self,
        test: Test,
        args: &[TaskValue],
        expected: bool,
    ) -> Option<String> {
        Some(format!("{}{}", if expected { "" } else { "not " }, self.test(test, args)?))
    }

    /// `values` with commas between them.
    pub(super) fn list(self, values: &[TaskValue]) -> String {
        Vec::from_iter(values.iter().map(|each| self.value(each).unwrap_or_else(|| "?".to_owned())))
            .join(", ")
    }

    /// A given number is worded as the measure on the `other` side has its values.
    pub(super) fn measure(
        self,
        measure: Measure,
        args: &[TaskValue],
        other: (Measure, &[TaskValue]),
    ) -> Option<String> {
        let catalog = self.catalog;
        match (measure, args) {
            (Measure::Var, &[TaskValue::Var(var), holder]) => {
                let def = catalog.var(var)?;
                Some(if holder == TaskValue::Here {
                    def.key.clone()
                } else {
                    format!("{}({})", def.key, self.list(&[holder]))
                })
            }
            (Measure::Given, &[TaskValue::Number(level)]) => match other {
                (Measure::Var, &[TaskValue::Var(var), _]) => Some(
                    catalog.var(var)?.value(level).map_or(level.to_string(), |it| it.to_string()),
                ),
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
            _ => Some(format!("{}({})", spelling(Measure::ALL, measure), self.list(args))),
        }
    }

    fn test(self, test: Test, args: &[TaskValue]) -> Option<String> {
        match test {
            Test::Compare(it) => {
                let ((left, right), sign) =
                    (it.split(args)?, Relation::ALL[it.relation as usize].0);
                Some(format!(
                    "{} {sign} {}",
                    self.measure(it.left, left, (it.right, right))?,
                    self.measure(it.right, right, (it.left, left))?
                ))
            }
            Test::Proposed => Some(format!("proposed({})", self.list(args))),
            Test::Agreed => Some(format!("agreed({})", self.list(args))),
            Test::Same => Some(self.list(args).replace(", ", " == ")),
            _ => Some(format!("{}({})", spelling(Test::ALL, test), self.list(args))),
        }
    }

    fn value(self, value: &TaskValue) -> Option<String> {
        let Self { rules, catalog, kinds, key } = self;
        match *value {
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
        }
    }
}

/// How `word`, which is among `all`, is written.
pub(super) fn spelling<W: PartialEq>(all: &[Signature<W>], word: W) -> &'static str {
    all.iter().find(|signature| signature.word == word).map_or("?", |signature| signature.name)
}
