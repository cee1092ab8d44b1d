//! What a character gets up to in a stride.

use rand::RngExt;
use smallvec::SmallVec;
use townsfolk_affect::AffectState;
use townsfolk_core::GameTime;
use townsfolk_planner::{Beliefs, Values};

use super::Sketch;
use crate::context::ThinkContext;
use crate::plan::{self, PlanState, PlannerView};
use crate::rules::{Habit, Query, TaskCall, TaskValue, Words};

/// The most answers to one pick that are tried.
const TRIES: usize = 4;

/// Draws which of their habits come into their head in a `span`, each at most once, and acts on those that they have cause for.
pub(crate) fn draw_habits(
    plan: &PlanState,
    affect: &AffectState,
    cx: &mut ThinkContext<'_>,
    span: GameTime,
) {
    let (me, now) = (cx.me, cx.at.now);
    let years = span.ratio(GameTime::days(cx.at.catalog.calendar.year_length() as u64));
    for habit in &cx.at.rules.history.habits {
        let is_theirs = habit.archetypes.is_empty() || habit.archetypes.contains(&me.archetype);
        if !is_theirs
            || habit.left_out.contains(&me.archetype)
            || cx.rng.random::<f32>() >= habit.a_year * years
        {
            continue;
        }
        let (mind, rng) = cx.mind_and_rng();
        let bound =
            bind(&mut plan.planner_view(mind, me, affect, now, rng), habit, &habit.picks, &[]);
        let args = bound.and_then(|variables| cx.at.resolve(me, &habit.step.bind(&variables)?));
        if let Some(action) = args.and_then(|args| plan::action_of(cx, habit.step.word, &args)) {
            cx.thought.sketches.push(Sketch { action, at: habit.at, onlookers: habit.onlookers });
        }
    }
}

/// The first answers to `picks` for which the habit's conditions hold, after the `variables` that are bound already.
fn bind(
    view: &mut PlannerView<'_>,
    habit: &Habit,
    picks: &[TaskCall<Query>],
    variables: &[TaskValue],
) -> Option<Values<Words>> {
    let Some((pick, rest)) = picks.split_first() else {
        let holds = habit.when.iter().all(|it| {
            it.test
                .bind(variables)
                .is_some_and(|args| view.holds(it.test.word, &args) == it.expected)
        });
        return holds.then(|| variables.into());
    };
    let mut answers = SmallVec::new();
    view.answers(pick.word, &pick.bind(variables)?, &mut answers);
    answers.dedup();
    answers
        .into_iter()
        .take(TRIES)
        .find_map(|answer| bind(view, habit, rest, &[variables, &answer].concat()))
}
