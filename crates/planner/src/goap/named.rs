use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use townsfolk_core::spelling::fold;

use super::error::check_cost;
use super::{ActionsDef, Problem, ProblemError};

/// A problem over named flags, as a file gives it. In JSON:
///
/// ```json
/// {"init": ["dark"], "goal": {"dark": false}, "actions": [
///     {"name": "light", "cost": 1, "pre": {"dark": true}, "effect": {"dark": false}}]}
/// ```
///
/// Facts outside `init` start false.
#[derive(Clone, Debug, Deserialize)]
#[serde(expecting = "a problem, with `init`, `goal` and `actions`")]
pub struct ProblemDef {
    #[serde(alias = "Init", alias = "INIT")]
    init: Vec<String>,
    #[serde(alias = "Goal", alias = "GOAL")]
    goal: FactValues,
    #[serde(alias = "Actions", alias = "ACTIONS")]
    actions: Vec<NamedAction>,
}

// Unknown keys are ignored, so every field is required. Otherwise a misspelt `pre` would silently mean no
// preconditions.
#[derive(Clone, Debug, Deserialize)]
#[serde(expecting = "an action, with `name`, `cost`, `pre` and `effect`")]
struct NamedAction {
    #[serde(alias = "Name", alias = "NAME")]
    name: String,
    #[serde(alias = "Cost", alias = "COST")]
    cost: f64,
    #[serde(alias = "Pre", alias = "PRE")]
    pre: FactValues,
    #[serde(alias = "Effect", alias = "EFFECT")]
    effect: FactValues,
}

/// Facts with their values. Unlike a plain map, it refuses a fact that is given both.
#[derive(Clone, Debug, Default)]
struct FactValues(BTreeMap<String, bool>);

impl ProblemDef {
    /// The problem, in which each action carries its name.
    pub fn build(&self) -> Result<Problem<String>, ProblemError> {
        let mut def = ActionsDef::new();
        let literals = self.actions.iter().flat_map(|action| [&action.pre, &action.effect]);
        let facts = literals.chain([&self.goal]).flat_map(|literals| literals.0.keys());
        check_spellings(facts.clone().chain(&self.init))?;
        check_spellings(self.actions.iter().map(|action| &action.name))?;
        let mut flags = BTreeMap::new();
        for name in facts {
            flags.entry(name).or_insert_with(|| def.flag());
        }

        let mut names = BTreeSet::new();
        for NamedAction { name, cost, pre, effect } in &self.actions {
            if !names.insert(name) {
                return Err(ProblemError::DuplicateName(name.clone()));
            }
            let cost = check_cost(*cost)
                .map_err(|error| ProblemError::Action(name.clone(), error.into()))?;
            let mut action = def.action(name.clone(), cost);
            for (fact, value) in &pre.0 {
                action.needs(flags[fact].is(*value));
            }
            for (fact, value) in &effect.0 {
                action.does(flags[fact].set(*value));
            }
        }

        let mut problem = Problem::new(def.build()?);
        for flag in self.init.iter().filter_map(|fact| flags.get(fact)) {
            problem.given(flag.set(true))?;
        }
        for (fact, value) in &self.goal.0 {
            problem.want(flags[fact].is(*value))?;
        }
        Ok(problem)
    }
}

/// Refuses two spellings of one name. Taking `DARK` for a new fact beside `dark` would give a wrong plan.
fn check_spellings<'a>(names: impl Iterator<Item = &'a String>) -> Result<(), ProblemError> {
    let mut spellings = BTreeMap::new();
    for name in names {
        let first = *spellings.entry(fold(name.trim_end_matches(['.', ',']))).or_insert(name);
        if first != name {
            return Err(ProblemError::TwoSpellings(name.clone(), first.clone()));
        }
    }
    Ok(())
}

impl<'de> Deserialize<'de> for FactValues {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for FactValues {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map from facts to true or false")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((fact, value)) = map.next_entry::<String, bool>()? {
            if self.0.get(&fact) == Some(&!value) {
                return Err(A::Error::custom(format!("`{fact}` is given as both true and false")));
            }
            self.0.insert(fact, value);
        }
        Ok(self)
    }
}
