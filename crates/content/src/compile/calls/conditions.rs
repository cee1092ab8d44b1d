//! Conditions: `sees($who)`, `not raining`, `wounds($who) > 0`.

use townsfolk_core::spelling::same;
use townsfolk_core::{Known, VarDef, VarKind, VarOf};
use townsfolk_mind::{Comparison, Measure, Relation, TaskValue, Test, ValueType, Words};
use townsfolk_planner::{Call, Condition, Term};

use super::constants::number;
use super::hints::has;
use super::syntax::{split, split_comparison, split_not};
use super::{CallParser, Scope, Terms};
use crate::compile::{calendar, variables};

/// One side of a comparison.
struct Side<'a> {
    call: Call<Measure, Words>,
    /// Its definition, if it is one of the game's variables.
    var: Option<&'a VarDef>,
}

impl CallParser<'_> {
    pub(crate) fn condition(&self, text: &str, scope: &Scope) -> Result<Condition<Words>, String> {
        let (text, expected) = split_not(text);
        if let Some((left, relation, right)) = split_comparison(text)? {
            let (test, agrees) = self.comparison(left, relation, right, scope)?;
            return Ok(Condition { test, expected: expected == agrees });
        }
        let (name, args) = split(text)?;
        let built_in = self
            .dealing_test(name, &args, scope)
            .or_else(|| self.word(Test::ALL, name, &args, scope));
        let test = match (self.catalog.find_var(name), built_in) {
            (_, Some(test)) => self.checked(test?, &args)?,
            (Some((_, def)), _) if def.kind == VarKind::Bool => {
                self.comparison(text, Relation::Equal, "true", scope)?.0
            }
            (None, _) if !has(Measure::ALL, name) => {
                return Err(self.unknown_word(
                    "test",
                    name,
                    Test::ALL
                        .iter()
                        .map(|it| it.name)
                        .chain(super::exchanges::TESTS)
                        .chain(self.measure_names()),
                ));
            }
            (def, _) => {
                let example = match def.map(|(_, def)| &def.kind) {
                    Some(VarKind::Choice(words)) => format!("== {}", words[0]),
                    _ if same(name, "weekday") => format!(
                        "== {}",
                        self.catalog.calendar.week.first().map_or("", String::as_str)
                    ),
                    _ if same(name, "season") => format!(
                        "== {}",
                        self.catalog.calendar.seasons.first().map_or("", |it| &it.0)
                    ),
                    _ if same(name, "clock") => "> 18:00".to_owned(),
                    _ => "> 0".to_owned(),
                };
                return Err(format!(
                    "`{name}` is not true or false, so compare it, as in `{} {example}`",
                    text.trim()
                ));
            }
        };
        Ok(Condition { test, expected })
    }

    /// Reads a measure that a weight is multiplied by.
    pub(crate) fn factor(&self, text: &str, scope: &Scope) -> Result<Call<Measure, Words>, String> {
        if number(text).is_ok() {
            return Err(
                "`times` takes a measure, such as `regard($asker)`; put a plain number in `weight`"
                    .to_owned(),
            );
        }
        let side = self.side(text, scope)?;
        match side.var.filter(|def| matches!(def.kind, VarKind::Choice(_))) {
            Some(def) => {
                Err(format!("`{}` is not a number, so nothing can be multiplied by it", def.key))
            }
            None => Ok(side.call),
        }
    }

    /// Reads `name` or `name(holder)`, as the variable and its holder. The world's and a settlement's need no holder.
    pub(super) fn variable(&self, text: &str, scope: &Scope) -> Result<(Terms, &VarDef), String> {
        let (name, args) = split(text)?;
        let (var, def) = variables::find(self.catalog, name)?;
        let holder = match (def.of, &args[..]) {
            (VarOf::World | VarOf::Settlement, []) => Term::Constant(TaskValue::Here),
            (VarOf::Settlement | VarOf::Place, [place]) => {
                self.term(place, ValueType::Place, scope)?
            }
            (VarOf::Thing, [thing]) => self.term(thing, ValueType::Thing, scope)?,
            (VarOf::Person, [who]) => self.term(who, ValueType::Person, scope)?,
            (VarOf::Event, [event]) => self.term(event, ValueType::Event, scope)?,
            (VarOf::World, _) => {
                return Err(format!(
                    "`{name}` is the world's, so it takes nothing; write just `{name}`"
                ));
            }
            (of, _) => {
                let example = match of {
                    VarOf::Person => "me",
                    VarOf::Thing => "$thing",
                    VarOf::Event => "$event",
                    _ => "here",
                };
                return Err(format!(
                    "`{name}` is a variable of a {}, so say which, as in `{name}({example})`",
                    of.key()
                ));
            }
        };
        Ok((vec![Term::Constant(TaskValue::Var(var)), holder], def))
    }

    /// The test, and whether it holds just when the comparison does, rather than just when it does not.
    fn comparison(
        &self,
        left: &str,
        relation: Relation,
        right: &str,
        scope: &Scope,
    ) -> Result<(Call<Test, Words>, bool), String> {
        let is_equality = matches!(relation, Relation::Equal | Relation::Unequal);
        // In `me == $who`, it is the variable that says what type the two are.
        let is_named =
            |text: &str| scope.find(text).is_ok_and(|(_, kind)| kind != ValueType::Number);
        let is_reversed =
            is_named(right) && !left.starts_with('$') && self.side(left, scope).is_err();
        let (left, right) = if is_reversed { (right, left) } else { (left, right) };
        if left.starts_with('$')
            && let (_, kind) = scope.find(left)?
            && kind != ValueType::Number
        {
            let args = vec![self.term(left, kind, scope)?, self.term(right, kind, scope)?];
            let same = is_equality
                .then_some((Call { word: Test::Same, args }, relation == Relation::Equal));
            return same.ok_or_else(|| {
                format!(
                    "`{left}` is a {}, which can be compared only with `==` or `!=`",
                    kind.key()
                )
            });
        }
        if left.is_empty() || right.is_empty() {
            return Err("a comparison needs something on each side, as in `coins > 5`".to_owned());
        }
        let one = self.side(left, scope)?;
        let other = match self.literal(&one, right) {
            Ok(level) => {
                Call { word: Measure::Given, args: vec![Term::Constant(TaskValue::Number(level))] }
            }
            Err(_)
                if right.starts_with('$')
                    || split(right)
                        .is_ok_and(|(name, _)| self.measure_names().any(|it| same(it, name))) =>
            {
                let other = self.side(right, scope)?;
                let sort = |side: &Side<'_>| {
                    std::mem::discriminant(
                        side.var.map_or(&VarKind::Number(0.0, 0.0), |def| &def.kind),
                    )
                };
                if sort(&one) != sort(&other) {
                    return Err(format!(
                        "`{left}` and `{right}` have different types, and cannot be compared"
                    ));
                }
                other.call
            }
            Err(message) => return Err(message),
        };
        if let Some(def) =
            one.var.filter(|def| !is_equality && !matches!(def.kind, VarKind::Number(..)))
        {
            return Err(format!(
                "`{}` is not a number, so it can be compared only with `==` or `!=`",
                def.key
            ));
        }
        let word = Test::Compare(Comparison { left: one.call.word, relation, right: other.word });
        Ok((Call { word, args: [one.call.args, other.args].concat() }, true))
    }

    fn side(&self, text: &str, scope: &Scope) -> Result<Side<'_>, String> {
        if text.starts_with('$') {
            return Ok(Side {
                call: Call {
                    word: Measure::Given,
                    args: vec![self.term(text, ValueType::Number, scope)?],
                },
                var: None,
            });
        } else if number(text).is_ok() {
            return Err(format!(
                "put what is measured first and `{text}` last, as in `coins > {text}`"
            ));
        }
        let (name, args) = split(text)?;
        if let Some(call) = self.word(Measure::ALL, name, &args, scope) {
            return Ok(Side { call: call?, var: None });
        }
        let (var, _) = self.catalog.find_var(name).ok_or_else(|| match has(Test::ALL, name) {
            true => {
                format!("`{name}` is true or false already; write just `{text}` or `not {text}`")
            }
            false if same(name, "here") => {
                "`here` cannot be compared with a key; write `at(place)`".to_owned()
            }
            false => self.unknown_word("variable", name, self.measure_names()),
        })?;
        let (args, def) = self.variable(text, scope)?;
        if def.known == Known::ByNoOne && !scope.is_of_deed {
            return Err(format!(
                "`{name}` is known `by_no_one`, so only a deed's `when` can ask about it"
            ));
        }
        self.references.read.borrow_mut().insert(var);
        Ok(Side { call: Call { word: Measure::Var, args }, var: Some(def) })
    }

    /// The level of a value that is written out, to compare with `side`.
    fn literal(&self, side: &Side<'_>, text: &str) -> Result<f32, String> {
        let calendar = &self.catalog.calendar;
        match (side.call.word, side.var) {
            (_, Some(def)) => variables::level_of_text(def, text),
            (Measure::Clock, _) => {
                calendar::end_of_hours(text).map(|time| (time.as_seconds() / 60) as f32)
            }
            (Measure::Weekday, _) => {
                calendar::weekday(calendar, text).map(|position| position as f32)
            }
            (Measure::Season, _) => {
                calendar::season(calendar, text).map(|position| position as f32)
            }
            (
                Measure::Mood
                | Measure::Need
                | Measure::Trait
                | Measure::DreadOfPerson
                | Measure::DreadOfPlace,
                _,
            ) => fraction(text, 0.0),
            (Measure::Regard | Measure::Tie | Measure::BelievedTie, _) => fraction(text, -1.0),
            _ => number(text),
        }
    }

    /// `test`, unless it is given a negative number, or a kind that should be of event and is not.
    fn checked(
        &self,
        test: Call<Test, Words>,
        written: &[&str],
    ) -> Result<Call<Test, Words>, String> {
        if matches!(test.word, Test::KnowsOf | Test::KnowsOfLately | Test::Blames) {
            self.check_event_kinds(&test.args, written)?;
        }
        let is_negative = |term: &Term<_>| matches!(term, Term::Constant(TaskValue::Number(number)) if *number < 0.0);
        match test.args.iter().position(is_negative) {
            Some(position) => Err(format!("`{}` is not a number of 0 or more", written[position])),
            None => Ok(test),
        }
    }

    fn measure_names(&self) -> impl Iterator<Item = &str> {
        Measure::ALL
            .iter()
            .map(|it| it.name)
            .chain(self.catalog.vars.iter().map(|def| def.key.as_str()))
    }
}

/// A number to compare with a measure that runs from `least` to 1.
fn fraction(text: &str, least: f32) -> Result<f32, String> {
    let within = Some(number(text)?).filter(|level| (least..=1.0).contains(level));
    within.ok_or_else(|| format!("this is measured from {least} to 1, so it is never `{text}`"))
}
