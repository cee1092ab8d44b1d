//! The words that name an exchange: `promise(repay($other, 5), 7d)`, `agreed(court, $who)`, `$who in promised(visit)`.

use townsfolk_core::spelling::{fold, same};
use townsfolk_mind::{DeedEffect, Query, TaskValue, Test, ValueType, Words};
use townsfolk_planner::{Call, Term};

use super::syntax::split;
use super::{CallParser, Scope, Terms};

/// Their names, which no table of signatures has.
pub(super) const TESTS: [&str; 2] = ["proposed", "agreed"];
pub(super) const QUERIES: [&str; 3] = ["promised", "owed", "proposed"];

/// A query, with the types of its answers.
type TypedQuery = (Call<Query, Words>, Vec<ValueType>);

impl CallParser<'_> {
    /// Reads an effect of an answer, which can also be the call of another exchange.
    pub(crate) fn effect_or_exchange(
        &self,
        text: &str,
        scope: &mut Scope,
    ) -> Result<Call<DeedEffect, Words>, String> {
        match split(text) {
            Ok((name, args))
                if self.catalog_keys.has_exchange(name)
                    && !super::hints::has(DeedEffect::ALL, name) =>
            {
                Ok(Call { word: DeedEffect::Propose, args: self.deed_call(name, &args, scope)? })
            }
            _ => self.effect(text, scope),
        }
    }

    /// The arguments of `promise`.
    pub(super) fn promise(&self, args: &[&str], scope: &Scope) -> Result<Terms, String> {
        let [call, within] = args else {
            return Err(
                "`promise` takes an exchange and a time, as in `promise(repay($other, 5), 7d)`"
                    .to_owned(),
            );
        };
        let (name, own) = split(call)?;
        self.catalog_keys.exchange(name)?;
        let mut terms = self.deed_call(name, &own, scope)?;
        terms.push(self.term(within, ValueType::Time, scope)?);
        Ok(terms)
    }

    /// Reads `proposed` or `agreed`. `None` if `name` is neither.
    pub(super) fn dealing_test(
        &self,
        name: &str,
        args: &[&str],
        scope: &Scope,
    ) -> Option<Result<Call<Test, Words>, String>> {
        let word = [Test::Proposed, Test::Agreed][TESTS.iter().position(|it| same(it, name))?];
        let Some((exchange, involved)) = args.split_first() else {
            return Some(Err(format!(
                "`{name}` takes an exchange, and whom or what it involved, as in `{name}(borrow, $who)`"
            )));
        };
        let term = |text: &&str| match scope.find(text) {
            Ok((number, _)) => Ok(Term::Variable(number)),
            Err(_) if text.starts_with(|letter: char| letter.is_ascii_digit()) => {
                self.term(text, ValueType::Time, scope)
            }
            Err(_) => self.term(text, ValueType::Person, scope),
        };
        let exchange =
            self.catalog_keys.exchange(exchange).map(|it| Term::Constant(TaskValue::Deed(it)));
        let args =
            [exchange].into_iter().chain(involved.iter().map(term)).collect::<Result<Terms, _>>();
        Some(args.and_then(|args| {
            match args[..args.len() - 1]
                .iter()
                .any(|it| matches!(it, Term::Constant(TaskValue::Time(_))))
            {
                true => Err(format!("a time must be the last argument of `{name}`")),
                false => Ok(Call { word, args }),
            }
        }))
    }

    /// Reads one of the [`QUERIES`], with the types of its answers. `None` if `name` is not one.
    pub(super) fn promise_query(
        &self,
        name: &str,
        args: &[&str],
    ) -> Option<Result<TypedQuery, String>> {
        let word = [Query::Promised, Query::Owed, Query::Proposed]
            [QUERIES.iter().position(|it| *it == fold(name))?];
        let [exchange] = args else {
            return Some(Err(format!("`{name}` takes one exchange, as in `{name}(repay)`")));
        };
        Some(self.catalog_keys.exchange(exchange).map(|exchange| {
            let args = vec![Term::Constant(TaskValue::Deed(exchange))];
            (Call { word, args }, self.deed_scopes[exchange.index()].types())
        }))
    }
}
