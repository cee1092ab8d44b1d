//! The little language inside tasks: `get(hammer)`, `not at(home)`, `$who in friends()`.

use townsfolk_core::spelling::{fold, same};
use townsfolk_mind::{Aim, Goal, Query, Signature, TaskValue, Test, ValueType, Verb, Words};
use townsfolk_planner::{Call, Condition, MAX_VARIABLES, Step, TaskId, Term};

use crate::compile::catalog::CatalogKeys;
use crate::compile::checker::{Section, span};
use crate::key::is_key;
use crate::schema;
use crate::suggest::unknown;

const TYPES: [(&str, ValueType); 9] = [
    ("kind", ValueType::Kind),
    ("thing", ValueType::Thing),
    ("person", ValueType::Person),
    ("place", ValueType::Place),
    ("deed", ValueType::Deed),
    ("tie", ValueType::Tie),
    ("number", ValueType::Number),
    ("time", ValueType::Time),
    ("group", ValueType::Group),
];

/// Parses calls, and looks up the concepts, deeds and tasks that they name.
pub(crate) struct CallParser<'a> {
    pub(crate) catalog_keys: &'a CatalogKeys<'a>,
    pub(crate) tasks: &'a Section<'a, schema::TaskToml>,
    /// The parameters of each task.
    pub(crate) scopes: Vec<Scope>,
}

/// The variables that a call can use, in the order of their numbers.
#[derive(Clone, Default)]
pub(crate) struct Scope(Vec<(String, ValueType)>);

impl Scope {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The variables that the engine supplies.
    pub(crate) fn of(variables: &[(&str, ValueType)]) -> Self {
        Self(variables.iter().map(|(name, kind)| ((*name).to_owned(), *kind)).collect())
    }

    /// Adds a parameter, written `$what: kind`.
    pub(crate) fn declare_parameter(&mut self, text: &str) -> Result<(), String> {
        let (name, kind) = text
            .split_once(':')
            .ok_or_else(|| format!("write a parameter like `$what: kind`, not `{text}`"))?;
        let known = TYPES.into_iter().find(|(name, _)| same(name, kind));
        let (_, kind) = known
            .ok_or_else(|| unknown("type", kind.trim(), TYPES.iter().map(|(name, _)| *name)))?;
        self.declare(name.trim(), kind)
    }

    fn declare(&mut self, name: &str, kind: ValueType) -> Result<(), String> {
        if !name.strip_prefix('$').is_some_and(is_key) {
            Err(format!("a variable is `$` and a name, not `{name}`"))
        } else if self.0.iter().any(|(known, _)| same(known, name)) {
            Err(format!("there is already a variable `{name}` here"))
        } else if self.0.len() == MAX_VARIABLES {
            Err(format!("a method can have at most {MAX_VARIABLES} variables"))
        } else {
            self.0.push((name.to_owned(), kind));
            Ok(())
        }
    }

    fn variable(&self, name: &str, wanted: ValueType) -> Result<u8, String> {
        match (0..).zip(&self.0).find(|(_, (known, _))| same(known, name)) {
            Some((number, (_, kind))) if *kind == wanted => Ok(number),
            Some((_, (_, kind))) => Err(format!(
                "`{name}` is a {}, but a {} is needed here",
                type_name(*kind),
                type_name(wanted)
            )),
            None => Err(unknown("variable", name, self.0.iter().map(|(known, _)| known.as_str()))),
        }
    }
}

impl CallParser<'_> {
    pub(crate) fn condition(&self, text: &str, scope: &Scope) -> Result<Condition<Words>, String> {
        let negated = text
            .trim()
            .split_once(char::is_whitespace)
            .filter(|it| same(it.0, "not"))
            .map(|it| it.1);
        let (name, args) = split(negated.unwrap_or(text))?;
        let test = word("test", Test::ALL, name)?;
        Ok(Condition {
            test: self.call(test.word, name, test.takes, &args, scope)?,
            expected: negated.is_none(),
        })
    }

    /// Reads `$a, $b in query(..)`, and adds its variables to `scope`.
    pub(crate) fn pick(&self, text: &str, scope: &mut Scope) -> Result<Call<Query, Words>, String> {
        let (variables, query) = split_at_in(text)
            .ok_or_else(|| format!("write a pick like `$who in friends()`, not `{text}`"))?;
        let (name, args) = split(query)?;
        let query = word("query", Query::ALL, name)?;
        let call = self.call(query.word, name, query.takes, &args, scope)?;
        let variables: Vec<&str> = variables.split(',').map(str::trim).collect();
        if variables.len() != query.gives.len() {
            return Err(format!(
                "`{name}` gives {}, so name one variable for each",
                list(query.gives)
            ));
        }
        variables
            .into_iter()
            .zip(query.gives)
            .try_for_each(|(variable, kind)| scope.declare(variable, *kind))?;
        Ok(call)
    }

    pub(crate) fn step(&self, text: &str, scope: &Scope) -> Result<Step<Words>, String> {
        let (name, args) = split(text)?;
        if let Ok(aim) = word("action", Aim::ALL, name) {
            return Ok(Step::Achieve(self.call(aim.word, name, aim.takes, &args, scope)?));
        }
        match (word("action", Verb::ALL, name), self.tasks.position(name)) {
            (Ok(verb), _) => Ok(Step::Act(self.call(verb.word, name, verb.takes, &args, scope)?)),
            (_, Some(task)) => Ok(Step::Task(self.task_call(task, name, &args, scope)?)),
            _ => Err(unknown("action or task", name, self.tasks.keys().chain(step_words()))),
        }
    }

    pub(crate) fn goal(&self, text: &str) -> Result<Goal, String> {
        let call = self.task(text, &Scope::default())?;
        Ok(Goal { task: call.word, args: call.bind(&[]).unwrap_or_default().into_vec() })
    }

    pub(crate) fn task(&self, text: &str, scope: &Scope) -> Result<Call<TaskId, Words>, String> {
        let (name, args) = split(text)?;
        if step_words().any(|word| same(word, name)) {
            return Err(format!(
                "a goal is a task, and `{name}` is an action; define a task with `do = [\"{text}\"]`"
            ));
        }
        self.task_call(self.tasks.find(name)?, name, &args, scope)
    }

    fn task_call(
        &self,
        task: usize,
        name: &str,
        args: &[&str],
        scope: &Scope,
    ) -> Result<Call<TaskId, Words>, String> {
        let takes: Vec<ValueType> = self.scopes[task].0.iter().map(|(_, kind)| *kind).collect();
        self.call(TaskId(task as u16), name, &takes, args, scope)
    }

    fn call<T>(
        &self,
        word: T,
        name: &str,
        takes: &[ValueType],
        args: &[&str],
        scope: &Scope,
    ) -> Result<Call<T, Words>, String> {
        if args.len() != takes.len() {
            return Err(format!("`{name}` takes {}, but is given {}", list(takes), args.len()));
        }
        let term = |(arg, kind): (&&str, &ValueType)| match arg.starts_with('$') {
            true => scope.variable(arg, *kind).map(Term::Variable),
            false => self.constant(arg, *kind).map(Term::Constant),
        };
        Ok(Call { word, args: args.iter().zip(takes).map(term).collect::<Result<_, _>>()? })
    }

    fn constant(&self, text: &str, kind: ValueType) -> Result<TaskValue, String> {
        match (kind, &*fold(text)) {
            (ValueType::Kind, _) => self.catalog_keys.concept(text).map(TaskValue::Kind),
            (ValueType::Deed, _) => self.catalog_keys.deed(text).map(TaskValue::Deed),
            (ValueType::Tie, _) => self.catalog_keys.tie_kind(text).map(TaskValue::Tie),
            (ValueType::Time, _) => span(text).map(TaskValue::Time),
            (ValueType::Number, _) => {
                let number =
                    text.parse().ok().filter(|number: &f32| number.is_finite() && *number >= 0.0);
                number
                    .map(TaskValue::Number)
                    .ok_or_else(|| format!("`{text}` is not a number of 0 or more"))
            }
            (ValueType::Place, "home") => Ok(TaskValue::Home),
            (ValueType::Place, "work") => Ok(TaskValue::Work),
            (ValueType::Place, _) => Err(format!(
                "a place here is `home`, `work` or a variable, not `{text}`; pick one with `places(..)`"
            )),
            (ValueType::Thing | ValueType::Person | ValueType::Group, _) => {
                Err(format!("a {} here is a variable, not `{text}`", type_name(kind)))
            }
        }
    }
}

/// The steps that are built in.
pub(crate) fn step_words<'a>() -> impl Iterator<Item = &'a str> {
    Verb::ALL.iter().map(|verb| verb.name).chain(Aim::ALL.iter().map(|aim| aim.name))
}

/// `name(a, b)` or a bare `name`, as its name and its arguments.
fn split(text: &str) -> Result<(&str, Vec<&str>), String> {
    let (name, rest) = text.trim().split_once('(').unwrap_or((text, ")"));
    match rest.strip_suffix(')').filter(|args| is_key(name.trim()) && !args.contains(['(', ')'])) {
        Some(args) if args.trim().is_empty() => Ok((name.trim(), Vec::new())),
        Some(args) => Ok((name.trim(), args.split(',').map(str::trim).collect())),
        None => Err(format!("cannot read `{text}`; write it like `name(first, second)`")),
    }
}

/// What comes before and after the word `in`.
fn split_at_in(text: &str) -> Option<(&str, &str)> {
    text.match_indices(char::is_whitespace).find_map(|(at, _)| {
        let (word, after) = text[at..].trim_start().split_once(char::is_whitespace)?;
        same(word, "in").then_some((&text[..at], after))
    })
}

fn word<W: Copy>(what: &str, all: &[Signature<W>], name: &str) -> Result<Signature<W>, String> {
    let found = all.iter().find(|signature| same(signature.name, name));
    found.copied().ok_or_else(|| unknown(what, name, all.iter().map(|signature| signature.name)))
}

fn type_name(kind: ValueType) -> &'static str {
    TYPES.into_iter().find(|(_, known)| *known == kind).map_or("value", |(name, _)| name)
}

fn list(kinds: &[ValueType]) -> String {
    match kinds {
        [] => "nothing".to_owned(),
        _ => {
            Vec::from_iter(kinds.iter().map(|kind| format!("a {}", type_name(*kind)))).join(" and ")
        }
    }
}
