//! The parameters, conditions and effects of `[deed.*]`.

use std::collections::BTreeMap;

use townsfolk_core::spelling::same;
use townsfolk_core::{Arguments, DeedId};
use townsfolk_mind::{DeedEffect, DeedOutcome, DeedScript, Test, ValueType, Words};
use townsfolk_planner::{Call, Condition};

use crate::compile::affect::AffectBuilder;
use crate::compile::calls::{CallParser, Scope};
use crate::compile::checker::{Checker, SectionEntry};
use crate::compile::exchanges;
use crate::schema::{DeedToml, Text};
use crate::suggest::unknown;

/// How far the chances of a deed's outcomes may be from adding up to 1, as three thirds are.
const ROUNDING: f32 = 0.011;

impl DeedToml {
    /// Whether the world must rule on how it ends.
    pub(crate) fn is_scripted(&self) -> bool {
        !(self.exchange.is_none()
            && self.takes.is_empty()
            && self.when.is_empty()
            && self.effects.is_empty()
            && self.outcome.is_empty())
    }
}

/// The variables that a deed's conditions and effects can use.
pub(crate) fn scope(check: &mut Checker<'_>, def: &DeedToml) -> Scope {
    let mut scope = Scope::of_deed();
    for (position, parameter) in def.takes.iter().enumerate() {
        if position == Arguments::MOST {
            check.report(
                parameter,
                match def.exchange {
                    Some(_) => format!(
                        "an exchange can have at most {} parameters and roles beside its asker",
                        Arguments::MOST
                    ),
                    None => format!("a deed can have at most {} parameters", Arguments::MOST),
                },
            );
        }
        let kind = check.accept(parameter, scope.declare_parameter(parameter.get_ref()));
        if let Some(
            kind @ (ValueType::Tie
            | ValueType::Archetype
            | ValueType::Emotion
            | ValueType::Trait
            | ValueType::Need),
        ) = kind
        {
            check.report(
                parameter,
                format!(
                    "a deed's parameter cannot have the type `{}`; name it in the effect that uses it",
                    kind.key()
                ),
            );
        }
    }
    scope
}

/// What its doer is said to do, with each parameter written as `{$name}`, spelt as it was declared.
pub(crate) fn wording(check: &mut Checker<'_>, says: &Text, parameters: &[String]) -> String {
    let outside = says.get_ref().split('}').map(|piece| piece.split('{').next().unwrap_or(piece));
    for name in
        parameters.iter().filter(|name| outside.clone().any(|it| it.contains(&format!("${name}"))))
    {
        check.report(says, format!("a parameter in `says` needs braces; write `{{ ${name} }}`"));
    }
    let mut pieces = says.get_ref().split('{');
    let mut wording = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let named = piece
            .split_once('}')
            .and_then(|(inner, rest)| Some((inner.trim().strip_prefix('$')?, rest)));
        let Some((name, rest)) =
            check.accept(says, named.ok_or("write a parameter in `says` like `{ $who }`"))
        else {
            continue;
        };
        let known = parameters.iter().find(|known| same(known, name));
        let known =
            known.ok_or_else(|| unknown("parameter", name, parameters.iter().map(String::as_str)));
        wording += &format!("{{${}}}{rest}", check.accept(says, known).map_or("", String::as_str));
    }
    wording
}

pub(crate) fn scripts(
    check: &mut Checker<'_>,
    affect: &AffectBuilder<'_>,
) -> BTreeMap<DeedId, DeedScript> {
    let (calls, mut scripts) = (affect.calls, BTreeMap::new());
    for ((id, entry), scope) in calls.catalog_keys.written_deeds().zip(&calls.deed_scopes) {
        let (def, takes) = (entry.def, scope.types());
        if def.follows && !takes.contains(&ValueType::Person) {
            check.report(
                entry.key,
                "a deed that `follows` needs someone to follow; add `takes = [\"$who: person\"]`",
            );
        }
        if let Some(exchange) = &def.exchange {
            scripts.insert(id, exchanges::proposal(check, calls, id, entry.key, exchange));
        } else if def.is_scripted() || !def.state.is_empty() {
            let (when, outcomes) =
                (conditions(check, calls, &def.when, scope), outcomes(check, calls, entry, scope));
            scripts.insert(
                id,
                DeedScript { takes, when, outcomes, state: affect.terms(check, None, &def.state) },
            );
        }
    }
    scripts
}

pub(super) fn conditions(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    texts: &[Text],
    scope: &Scope,
) -> Vec<Condition<Words>> {
    const DRAWN_TWICE: &str = "a deed's condition is checked twice, so it cannot be `chance`; give the deed an `outcome` with a `chance`";
    let condition =
        |text: &Text| match check.accept(text, calls.condition(text.get_ref(), scope))? {
            it if it.test.word == Test::Chance => check.accept(text, Err(DRAWN_TWICE)),
            it => Some(it),
        };
    texts.iter().filter_map(condition).collect()
}

/// Each outcome, with the effects that all have in front of its own. If their chances leave anything over, one
/// more outcome has that.
fn outcomes(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    entry: &SectionEntry<'_, DeedToml>,
    scope: &Scope,
) -> Vec<DeedOutcome> {
    let (def, mut scope) = (entry.def, scope.clone());
    let always = effects(check, calls, &def.effects, &mut scope);
    let (mut outcomes, mut left) = (Vec::new(), 1.0f32);
    for (position, outcome) in def.outcome.iter().enumerate() {
        let written = outcome.get_ref();
        let chance = match &written.chance {
            Some(chance) => check.number(chance, "a `chance`", 0.0..=1.0).unwrap_or(0.0),
            None if position + 1 == def.outcome.len() => left.max(0.0),
            None => check
                .accept(outcome, Err("only the last outcome can leave out its `chance`"))
                .unwrap_or(0.0),
        };
        if left >= -ROUNDING && left - chance < -ROUNDING {
            check.report(outcome, "the chances of these outcomes add up to more than 1; lower one, or leave out the last one's so that it gets the rest");
        }
        left -= chance;
        let own = effects(check, calls, &written.effects, &mut scope.clone());
        outcomes.push(DeedOutcome { chance, effects: always.iter().cloned().chain(own).collect() });
    }
    outcomes.extend((left > ROUNDING).then_some(DeedOutcome { chance: left, effects: always }));
    outcomes.retain(|outcome| outcome.chance > 0.0);
    if outcomes.iter().any(|outcome| outcome.effects.len() > DeedScript::EFFECTS) {
        check.report(
            entry.key,
            format!("a deed can have at most {} effects at a time", DeedScript::EFFECTS),
        );
    }
    outcomes
}

pub(super) fn effects(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    texts: &[Text],
    scope: &mut Scope,
) -> Vec<Call<DeedEffect, Words>> {
    texts
        .iter()
        .filter_map(|text| check.accept(text, calls.effect(text.get_ref(), scope)))
        .collect()
}
