//! `[history]`.

use townsfolk_mind::{ArchetypeId, Habit, HistoryRules, TaskValue, Verb};
use townsfolk_planner::{Step, Term};

use crate::compile::calls::{CallParser, Scope};
use crate::compile::checker::Checker;
use crate::schema::{HabitToml, Text};

pub(super) fn rules(check: &mut Checker<'_>, calls: &CallParser<'_>) -> HistoryRules {
    let usual = HistoryRules::default();
    let Some(def) = check.single("history", |file| &file.history) else { return usual };
    HistoryRules {
        chats: def
            .chats
            .as_ref()
            .and_then(|it| check.number(it, "`chats`", 0.0..=100.0))
            .unwrap_or(usual.chats),
        left_out: def.leaves_out.iter().filter_map(|name| archetype(check, calls, name)).collect(),
        habits: def.habit.iter().filter_map(|def| habit(check, calls, def)).collect(),
    }
}

pub(super) fn archetype(
    check: &mut Checker<'_>,
    calls: &CallParser<'_>,
    name: &Text,
) -> Option<ArchetypeId> {
    check.find(calls.keys.archetypes, name).map(|position| ArchetypeId(position as u16))
}

fn habit(check: &mut Checker<'_>, calls: &CallParser<'_>, def: &HabitToml) -> Option<Habit> {
    let mut scope = Scope::default();
    // If a pick is wrong its variables are unknown, and every use of them would be reported too.
    let picks =
        def.picks.iter().map(|text| check.accept(text, calls.pick(text.get_ref(), &mut scope)));
    let picks = picks.collect::<Option<_>>()?;
    let when = def
        .when
        .iter()
        .filter_map(|it| check.accept(it, calls.condition(it.get_ref(), &scope)))
        .collect();
    let is_exchange = |deed: &Term<TaskValue>| {
        let key = if let Term::Constant(TaskValue::Deed(deed)) = deed {
            calls.catalog.deed(*deed)
        } else {
            None
        };
        key.is_some_and(|def| calls.catalog_keys.has_exchange(&def.key))
    };
    let step = calls.step(def.step.get_ref(), &scope).and_then(|step| match step {
        Step::Act(call) if call.word == Verb::Perform && call.args.first().is_some_and(is_exchange) => Ok(call),
        Step::Act(call) if matches!(call.word, Verb::Cause | Verb::Confront | Verb::Blame | Verb::Slander | Verb::Confess) => Ok(call),
        _ => Err("a habit is an exchange, or one of `cause`, `confront`, `blame`, `slander` and `confess`".to_owned()),
    });
    let (step, a_year) =
        (check.accept(&def.step, step), check.number(&def.a_year, "`a_year`", 0.0..=1_000.0));
    Some(Habit {
        left_out: def.leaves_out.iter().filter_map(|name| archetype(check, calls, name)).collect(),
        archetypes: def
            .archetypes
            .iter()
            .filter_map(|name| archetype(check, calls, name))
            .collect(),
        at: def.at.as_ref().and_then(|kind| calls.catalog_keys.find(check, kind)),
        a_year: a_year?,
        picks,
        when,
        step: step?,
        onlookers: def.onlookers,
    })
}
