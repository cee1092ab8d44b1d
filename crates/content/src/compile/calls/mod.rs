//! The little language inside tasks and deeds: `get(hammer)`, `not at(home)`, `$who in friends()`.
//!
//! This file reads steps, picks and goals, and matches a call's arguments to a word's parameters.

mod conditions;
mod constants;
mod effects;
mod exchanges;
mod hints;
mod scope;
mod syntax;

use townsfolk_core::spelling::same;
use townsfolk_core::{Catalog, Concept};
use townsfolk_mind::{Aim, Goal, Query, Signature, TaskValue, ValueType, Verb, Words};
use townsfolk_planner::{Call, Step, TaskId, Term};

pub(crate) use self::constants::{ConstantKeys, References};
pub(crate) use self::scope::Scope;
use self::syntax::{split, split_at_in};
use crate::compile::catalog::CatalogKeys;
use crate::compile::checker::Section;
use crate::schema;
use crate::suggest::nearest;

/// Parses calls, and looks up what they name.
pub(crate) struct CallParser<'a> {
    pub(crate) catalog_keys: &'a CatalogKeys<'a>,
    pub(crate) catalog: &'a Catalog,
    pub(crate) keys: &'a ConstantKeys<'a>,
    pub(crate) tasks: &'a Section<'a, schema::TaskToml>,
    /// The parameters of each task.
    pub(crate) scopes: Vec<Scope>,
    /// The parameters of each deed.
    pub(crate) deed_scopes: Vec<Scope>,
    pub(crate) references: References,
}

type Terms = Vec<Term<TaskValue>>;

const PLAN_TO: &str = "plan_to";

impl CallParser<'_> {
    /// Reads `$a, $b in query(..)`, and adds its variables to `scope`.
    pub(crate) fn pick(&self, text: &str, scope: &mut Scope) -> Result<Call<Query, Words>, String> {
        let (variables, query) = split_at_in(text)
            .ok_or_else(|| format!("write a pick like `$who in friends()`, not `{text}`"))?;
        let (name, args) = split(query)?;
        let (call, gives) =
            self.promise_query(name, &args).unwrap_or_else(|| self.query(name, &args, scope))?;
        let variables: Vec<&str> = variables.split(',').map(str::trim).collect();
        if variables.len() != gives.len() {
            return Err(format!("`{name}` gives {}, so name one variable for each", list(&gives)));
        }
        variables
            .into_iter()
            .zip(gives)
            .try_for_each(|(variable, kind)| scope.declare(variable, kind))?;
        Ok(call)
    }

    /// A query, with the types of its answers.
    fn query(
        &self,
        name: &str,
        args: &[&str],
        scope: &Scope,
    ) -> Result<(Call<Query, Words>, Vec<ValueType>), String> {
        let known = Query::ALL.iter().map(|it| it.name).chain(exchanges::QUERIES);
        let call = self
            .word(Query::ALL, name, args, scope)
            .ok_or_else(|| self.unknown_word("query", name, known))??;
        let gives =
            Query::ALL.iter().find(|it| it.word == call.word).map_or(&[][..], |it| it.gives);
        Ok((call, gives.to_vec()))
    }

    /// Reads a built-in step, or else a task, or else a deed.
    pub(crate) fn step(&self, text: &str, scope: &Scope) -> Result<Step<Words>, String> {
        let (name, args) = split(text)?;
        let perform = |args| Step::Act(Call { word: Verb::Perform, args });
        if let [deed, own @ ..] = &args[..]
            && same(name, "perform")
            && !deed.starts_with('$')
        {
            self.deed_call(deed, own, scope).map(perform)
        } else if let Some(aim) = self.word(Aim::ALL, name, &args, scope) {
            aim.map(Step::Achieve)
        } else if let Some(verb) = self.word(Verb::ALL, name, &args, scope) {
            verb.map(Step::Act)
        } else if let Some(task) = self.tasks.position(name) {
            self.task_call(task, name, &args, scope).map(Step::Task)
        } else if same(name, PLAN_TO) {
            self.aim(&args, scope).map(Step::Achieve)
        } else if self.catalog_keys.has_deed(name) {
            self.deed_call(name, &args, scope).map(perform)
        } else {
            let deeds = self.catalog.deeds.iter().map(|def| def.key.as_str());
            Err(self.unknown_word(
                "action or task",
                name,
                self.tasks.keys().chain(step_words()).chain([PLAN_TO]).chain(deeds),
            ))
        }
    }

    /// Whether the step `text` calls the task `key` by a name that a deed has too.
    pub(crate) fn hides_deed(&self, text: &str, key: &str) -> bool {
        split(text).is_ok_and(|(name, _)| same(name, key)) && self.catalog_keys.has_deed(key)
    }

    pub(crate) fn goal(&self, text: &str) -> Result<Goal, String> {
        let call = self.task(text, &Scope::default())?;
        Ok(Goal { task: call.word, args: call.bind(&[]).unwrap_or_default().into_vec() })
    }

    pub(crate) fn task(&self, text: &str, scope: &Scope) -> Result<Call<TaskId, Words>, String> {
        let (name, args) = split(text)?;
        let is_step = || {
            self.tasks.position(name).is_none()
                && (same(name, PLAN_TO) || self.catalog_keys.has_deed(name))
        };
        if step_words().any(|word| same(word, name)) || is_step() {
            return Err(format!(
                "a goal is a task, and `{name}` is an action; define a task with `do = [\"{text}\"]`"
            ));
        }
        self.task_call(self.tasks.find(name)?, name, &args, scope)
    }

    /// What is inside `plan_to(..)`: a deed to do, or a condition to bring about.
    fn aim(&self, args: &[&str], scope: &Scope) -> Result<Call<Aim, Words>, String> {
        let [inner] = args else {
            return Err(
                "`plan_to` takes one condition or one deed, as in `plan_to(holds(key))`".to_owned()
            );
        };
        match (self.condition(inner, scope), split(inner)) {
            (Ok(it), _) => {
                Ok(Call { word: Aim::Reach(it.test.word, it.expected), args: it.test.args })
            }
            (_, Ok((name, args))) if self.catalog_keys.has_deed(name) => {
                Ok(Call { word: Aim::Perform, args: self.deed_call(name, &args, scope)? })
            }
            (Err(message), call) => {
                let deeds = self.catalog.deeds.iter().map(|def| def.key.as_str());
                let meant = call.ok().and_then(|(name, _)| Some((name, nearest(name, deeds)?)));
                Err(
                    match meant.filter(|(name, _)| {
                        message.starts_with(&format!("there is no test `{name}`"))
                    }) {
                        Some((name, deed)) => {
                            format!("there is no test or deed `{name}`; did you mean `{deed}`?")
                        }
                        None => message,
                    },
                )
            }
        }
    }

    fn task_call(
        &self,
        task: usize,
        name: &str,
        args: &[&str],
        scope: &Scope,
    ) -> Result<Call<TaskId, Words>, String> {
        let args = self.terms(name, &self.scopes[task].types(), args, scope)?;
        // It would mean another place after the task's first walk.
        if args.iter().any(|term| matches!(term, Term::Constant(TaskValue::Here))) {
            return Err(
                "`here` cannot be passed to a task; pick it first, with `$place in here()`"
                    .to_owned(),
            );
        }
        Ok(Call { word: TaskId(task as u16), args })
    }

    /// The deed, and then its own arguments.
    fn deed_call(&self, name: &str, args: &[&str], scope: &Scope) -> Result<Terms, String> {
        let deed = self.catalog_keys.deed(name)?;
        let args = self.terms(name, &self.deed_scopes[deed.index()].types(), args, scope)?;
        Ok([Term::Constant(TaskValue::Deed(deed))].into_iter().chain(args).collect())
    }

    /// The call of the first word with this `name` that the arguments fit. `None` if no word has the name.
    fn word<W: Copy>(
        &self,
        all: &[Signature<W>],
        name: &str,
        args: &[&str],
        scope: &Scope,
    ) -> Option<Result<Call<W, Words>, String>> {
        let forms = Vec::from_iter(all.iter().filter(|it| same(it.name, name)));
        let fitting = forms.iter().filter(|it| it.takes.len() == args.len());
        let calls = fitting.map(|it| {
            self.terms(name, it.takes, args, scope).map(|args| Call { word: it.word, args })
        });
        // A message with a suggestion is the likeliest to be about the form that was meant.
        let best =
            calls.min_by_key(|call| call.as_ref().err().map(|message| !message.ends_with('?')));
        best.or_else(|| {
            let takes = Vec::from_iter(forms.iter().map(|it| list(it.takes))).join(", or ");
            (!forms.is_empty())
                .then(|| Err(format!("`{name}` takes {takes}, but is given {}", args.len())))
        })
    }

    fn terms(
        &self,
        name: &str,
        takes: &[ValueType],
        args: &[&str],
        scope: &Scope,
    ) -> Result<Terms, String> {
        if args.len() != takes.len() {
            return Err(format!("`{name}` takes {}, but is given {}", list(takes), args.len()));
        }
        let fits = |arg: &str, kind: &ValueType| self.term(arg, *kind, scope);
        let terms: Result<Terms, _> =
            args.iter().zip(takes).map(|(arg, kind)| fits(arg, kind)).collect();
        terms.map_err(|message| match (args, takes) {
            ([one, other], [first, second])
                if fits(other, first).and(fits(one, second)).is_ok() =>
            {
                format!("`{name}` takes {}; did you mean `{name}({other}, {one})`?", list(takes))
            }
            _ => message,
        })
    }

    fn term(
        &self,
        text: &str,
        wanted: ValueType,
        scope: &Scope,
    ) -> Result<Term<TaskValue>, String> {
        if !text.starts_with('$') {
            let variable = format!("${text}");
            return self.constant(text, wanted).map(Term::Constant).map_err(|message| match scope
                .find(&variable)
            {
                Ok((_, kind)) if kind == wanted => {
                    format!("`{text}` needs its `$`; write `{variable}`")
                }
                _ => message,
            });
        }
        match scope.find(text)? {
            (number, kind) if kind == wanted => Ok(Term::Variable(number)),
            (_, kind) => Err(format!(
                "`{text}` is {}, but {} is needed here",
                list(&[kind]),
                list(&[wanted])
            )),
        }
    }

    /// Refuses any kind among `args` that is not a kind of event.
    fn check_event_kinds(&self, args: &Terms, written: &[&str]) -> Result<(), String> {
        let is_wrong = |term: &Term<_>| matches!(term, Term::Constant(TaskValue::Kind(kind)) if !self.catalog.concepts.is_a(*kind, Concept::EVENT));
        let wrong = args.iter().position(is_wrong).map(|position| written[position]);
        wrong.map_or(Ok(()), |key| {
            Err(format!("`{key}` is not a kind of event; give it `is_a = \"event\"`"))
        })
    }
}

/// The steps that are built in, and whose names no task can have.
pub(crate) fn step_words<'a>() -> impl Iterator<Item = &'a str> {
    Verb::ALL.iter().map(|verb| verb.name).chain(Aim::ALL.iter().map(|aim| aim.name))
}

fn list(kinds: &[ValueType]) -> String {
    let one = |kind: &ValueType| {
        format!("{} {}", if kind.key().starts_with(['a', 'e']) { "an" } else { "a" }, kind.key())
    };
    match kinds {
        [] => "nothing".to_owned(),
        [only] => one(only),
        [rest @ .., last] => {
            format!("{} and {}", Vec::from_iter(rest.iter().map(one)).join(", "), one(last))
        }
    }
}
