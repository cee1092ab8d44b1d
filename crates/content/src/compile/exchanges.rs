//! `[exchange.*]`.
//!
//! An exchange has two scripts. That of the deed which proposes it has the asker as its doer, and that of the answer has the
//! asker as its first variable.

use std::collections::BTreeMap;

use townsfolk_core::{DeedId, GameTime};
use townsfolk_mind::{
    AcceptRule, DeedEffect, DeedOutcome, DeedScript, ExchangeScript, RoleEffect, TaskValue, Test,
    ValueType, Words,
};
use townsfolk_planner::{Call, Condition, Term};

use crate::compile::calls::{CallParser, Scope};
use crate::compile::checker::Checker;
use crate::compile::deeds;
use crate::schema::{AcceptToml, ExchangeToml, Text};

/// How long until the very same proposal can be made again, unless the exchange says otherwise.
const AGAIN_AFTER: GameTime = GameTime::hours(1);

/// The script of the deed that proposes an exchange.
pub(super) fn proposal(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    id: DeedId,
    key: &Text,
    def: &ExchangeToml,
) -> DeedScript {
    let (roles, own) = (def.roles(key), &calls.deed_scopes[id.index()]);
    let Some(mut scope) = scope(check, &roles, key, own) else {
        return DeedScript {
            takes: own.types(),
            when: Vec::new(),
            outcomes: Vec::new(),
            state: Default::default(),
        };
    };
    let present = (1..roles.len() as u8).map(|role| Condition {
        test: Call { word: Test::Sees, args: vec![Term::Variable(role)] },
        expected: true,
    });
    let mut when =
        Vec::from_iter(present.chain(deeds::conditions(check, calls, &def.when, &scope)));
    when.push(not_proposed_lately(check, id, own, def));
    let mut effects = deeds::effects(check, calls, &def.effects, &mut scope);
    check_count(check, key, effects.len());

    let conditions = when.iter_mut().flat_map(|it| &mut it.test.args);
    for term in conditions.chain(effects.iter_mut().flat_map(|it| &mut it.args)) {
        if let Term::Variable(number) = *term {
            *term = number.checked_sub(1).map_or(Term::Constant(TaskValue::Me), Term::Variable);
        }
    }
    let outcomes = vec![DeedOutcome { chance: 1.0, effects }];
    DeedScript { takes: own.types(), when, outcomes, state: Default::default() }
}

/// How each exchange is answered.
pub(super) fn scripts(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
) -> BTreeMap<DeedId, ExchangeScript> {
    let mut scripts = BTreeMap::new();
    for (id, entry) in calls.catalog_keys.written_deeds() {
        let Some(def) = &entry.def.exchange else { continue };
        let roles = def.roles(entry.key);
        // What is wrong with the roles was reported with the proposal.
        let scope = roles
            .first()
            .and_then(|asker| calls.deed_scopes[id.index()].after(asker.get_ref()).ok());
        let Some(scope) = scope.filter(|_| roles.len() > 1) else { continue };
        let answer = AnswerCompiler { calls, scope: scope.of_a_mind(), roles: roles.len() as u8 };
        if def.accept.is_empty() {
            let advice = "to have it always accepted, write `accept = [{ weight = 1 }]`";
            check.report(
                entry.key,
                format!("the exchange `{}` needs reasons to `accept` it; {advice}", entry.key),
            );
        }
        if let Some(extra) = def.accept.get(ExchangeScript::RULES) {
            check.report(
                extra,
                format!("an exchange can have at most {} reasons", ExchangeScript::RULES),
            );
        }
        let rules =
            def.accept.iter().filter_map(|rule| answer.rule(check, rule.get_ref())).collect();
        let [accepted, refused, broken] =
            [(&def.accepted, false), (&def.refused, false), (&def.broken, true)]
                .map(|(texts, is_broken)| answer.effects(check, texts, is_broken));
        [&accepted, &refused, &broken]
            .iter()
            .for_each(|it| check_count(check, entry.key, it.len()));
        scripts
            .insert(id, ExchangeScript { roles: answer.roles, rules, accepted, refused, broken });
    }
    scripts
}

/// Compiles the parts of one exchange that have the asker as their first variable.
struct AnswerCompiler<'a> {
    calls: &'a CallParser<'a>,
    scope: Scope,
    roles: u8,
}

impl AnswerCompiler<'_> {
    fn rule(&self, check: &mut Checker<'_>, def: &AcceptToml) -> Option<AcceptRule> {
        let Self { calls, scope, .. } = self;
        let conditions = def.condition.iter().chain(&def.and);
        let when = conditions
            .filter_map(|it| check.accept(it, calls.condition(it.get_ref(), scope)))
            .collect();
        let by =
            def.times.as_ref().and_then(|it| check.accept(it, calls.factor(it.get_ref(), scope)));
        let role = def.role.as_ref().and_then(|name| {
            match check.accept(name, self.role(name.get_ref()))? {
                0 => check.accept(
                    name,
                    Err(format!("`{name}` proposes the exchange, and does not answer it")),
                ),
                role => Some(role),
            }
        });
        let weight = check.number(&def.weight, "a `weight`", -1_000.0..=1_000.0)?;
        Some(AcceptRule { role, when, weight, by, because: def.because.clone() })
    }

    /// What follows an answer, or if it `is_broken`, a broken promise.
    fn effects(&self, check: &mut Checker<'_>, texts: &[Text], is_broken: bool) -> Vec<RoleEffect> {
        let mut effects = Vec::<RoleEffect>::new();
        for text in texts {
            let leads_on = effects.iter().any(|it| it.effect.word == DeedEffect::Propose);
            let effect = self.effect(text.get_ref()).and_then(|it| match it.effect.word {
                DeedEffect::Propose | DeedEffect::Promise if is_broken => {
                    Err("a broken promise cannot lead to an exchange or another promise, since that could go on for ever; have a task take it up".to_owned())
                }
                DeedEffect::Propose if leads_on => Err("an answer can lead to only one other exchange".to_owned()),
                DeedEffect::Build => Err("an exchange cannot `build`; have a deed do that".to_owned()),
                _ => Ok(it),
            });
            effects.extend(check.accept(text, effect));
        }
        effects
    }

    /// Reads `effect(..)` or `$role: effect(..)`.
    fn effect(&self, text: &str) -> Result<RoleEffect, String> {
        let prefixed = text.split_once(':').filter(|(role, _)| role.trim().starts_with('$'));
        let (role, text) = match prefixed {
            Some((role, rest)) => (self.role(role.trim())?, rest),
            None => (0, text),
        };
        Ok(RoleEffect {
            role,
            effect: self.calls.effect_or_exchange(text, &mut self.scope.clone())?,
        })
    }

    fn role(&self, name: &str) -> Result<u8, String> {
        let number = Some(self.scope.find(name)?.0).filter(|number| *number < self.roles);
        number.ok_or_else(|| format!("`{name}` is not one of the exchange's `roles`"))
    }
}

/// The asker, and then the variables of the deed's `own` scope.
fn scope(check: &mut Checker<'_>, roles: &[Text], key: &Text, own: &Scope) -> Option<Scope> {
    let [asker, _, ..] = roles else {
        let usual = "as in `roles = [\"$asker\", \"$other\"]`";
        return check
            .accept(key, Err(format!("the exchange `{key}` needs at least two roles, {usual}")));
    };
    let scope = check.accept(asker, own.after(asker.get_ref()))?;
    // A role that could not be declared has been reported.
    let types = scope.types();
    types.get(..roles.len())?.iter().all(|it| *it == ValueType::Person).then_some(scope)
}

fn not_proposed_lately(
    check: &mut Checker<'_>,
    id: DeedId,
    own: &Scope,
    def: &ExchangeToml,
) -> Condition<Words> {
    let written = def.again_after.as_ref().and_then(|text| {
        let time = Some(check.time(text)?).filter(|time| *time <= ExchangeScript::REMEMBERED);
        let longest = ExchangeScript::REMEMBERED;
        check.accept(text, time.ok_or(format!("`again_after` can be at most {longest}, which is how long an exchange is remembered")))
    });
    let args = [Term::Constant(TaskValue::Deed(id))].into_iter();
    let args = args.chain((1..=own.types().len() as u8).map(Term::Variable));
    let args = args.chain([Term::Constant(TaskValue::Time(written.unwrap_or(AGAIN_AFTER)))]);
    Condition { test: Call { word: Test::Proposed, args: args.collect() }, expected: false }
}

fn check_count(check: &mut Checker<'_>, key: &Text, effects: usize) {
    if effects > DeedScript::EFFECTS {
        check.report(
            key,
            format!("an exchange can have at most {} effects at a time", DeedScript::EFFECTS),
        );
    }
}
