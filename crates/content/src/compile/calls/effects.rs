//! A deed's effects: `add(wounds($who), -1)`, `pay($who, 3)`.

use std::ops::RangeInclusive;

use townsfolk_core::spelling::fold;
use townsfolk_core::{Concept, VarKind};
use townsfolk_mind::{DeedEffect, TaskValue, ValueType, Words};
use townsfolk_planner::{Call, Term};

use super::syntax::{is_assignment, split};
use super::{CallParser, Scope};
use crate::compile::variables;

impl CallParser<'_> {
    /// Reads an effect. After `build`, `scope` has the new place as `$built`.
    pub(crate) fn effect(
        &self,
        text: &str,
        scope: &mut Scope,
    ) -> Result<Call<DeedEffect, Words>, String> {
        if is_assignment(text) {
            return Err(format!(
                "cannot read `{text}`; change a variable with `set(variable, value)` or `add(variable, amount)`"
            ));
        }
        let (name, args) = split(text)?;
        match (&*fold(name), &args[..]) {
            ("set", [target, value]) => return self.change(DeedEffect::Set, target, value, scope),
            ("add", [target, amount]) => {
                return self.change(DeedEffect::Add, target, amount, scope);
            }
            ("promise", _) => {
                return Ok(Call { word: DeedEffect::Promise, args: self.promise(&args, scope)? });
            }
            ("set" | "add", _) => {
                return Err(format!(
                    "`{name}` takes a variable and a value, as in `{name}(wounds($who), 1)`"
                ));
            }
            _ => {}
        }
        let names = || DeedEffect::ALL.iter().map(|it| it.name).chain(["set", "add", "promise"]);
        let call = self
            .word(DeedEffect::ALL, name, &args, scope)
            .ok_or_else(|| self.unknown_word("effect", name, names()))?;
        // A `build` with a mistake still gives `$built`, so that each use of that is not reported as well.
        if fold(name) == "build" {
            scope
                .declare("$built", ValueType::Place)
                .map_err(|_| "a deed can `build` only one place")?;
        }
        let call = call?;
        match call.word {
            DeedEffect::Nudge | DeedEffect::NudgeBetween => {
                check_last(&call, "a tie's step", -1.0..=1.0)?
            }
            DeedEffect::Stir => check_last(&call, "an amount of an emotion", 0.0..=1.0)?,
            DeedEffect::Pay | DeedEffect::PayBetween | DeedEffect::Spend => {
                check_last(&call, "a payment", 0.0..=1_000_000.0)?
            }
            DeedEffect::Cause | DeedEffect::CauseTo => self.check_event_kinds(&call.args, &args)?,
            DeedEffect::Build => {
                if let Term::Constant(TaskValue::Kind(kind)) = call.args[0]
                    && self.catalog.concepts.is_a(kind, Concept::EVENT)
                {
                    return Err(format!(
                        "`{}` is a kind of event, and `build` takes a kind of place",
                        args[0]
                    ));
                }
            }
            _ => {}
        }
        Ok(call)
    }

    fn change(
        &self,
        word: DeedEffect,
        target: &str,
        value: &str,
        scope: &Scope,
    ) -> Result<Call<DeedEffect, Words>, String> {
        let (mut args, def) = self.variable(target, scope)?;
        let is_number = matches!(def.kind, VarKind::Number(..));
        args.push(match word {
            DeedEffect::Add if !is_number => {
                return Err(format!("`{}` is not a number, so use `set` and not `add`", def.key));
            }
            _ if word == DeedEffect::Add || is_number && value.starts_with('$') => {
                self.term(value, ValueType::Number, scope)?
            }
            _ => Term::Constant(TaskValue::Number(variables::level_of_text(def, value)?)),
        });
        Ok(Call { word, args })
    }
}

/// Checks the last argument of `call`, if that is a number which is written out.
fn check_last(
    call: &Call<DeedEffect, Words>,
    what: &str,
    range: RangeInclusive<f32>,
) -> Result<(), String> {
    match call.args.last() {
        Some(Term::Constant(TaskValue::Number(number))) if !range.contains(number) => {
            Err(format!("{what} must be from {} to {}, not `{number}`", range.start(), range.end()))
        }
        _ => Ok(()),
    }
}
