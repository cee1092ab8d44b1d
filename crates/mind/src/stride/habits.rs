//! What a character gets up to in a stride.

use rand::RngExt;
use smallvec::SmallVec;
use townsfolk_affect::AffectState;
use townsfolk_core::{Action, GameTime, Rng};
use townsfolk_planner::{Beliefs, Values};

use super::Sketch;
use crate::context::ThinkContext;
use crate::plan::{self, PlanState, PlannerView};
use crate::rules::{Habit, Query, TaskCall, TaskValue, Words};

/// The most answers to one pick that are tried.
const TRIES: usize = 4;
/// The share of long strides in which an event that is done to no one is kept.
const KEPT_ALONE: f32 = 0.2;

/// Draws which of their habits come into their head in a `span`, each at most once, and acts on those that they have cause for.
pub(crate) fn draw_habits(
    plan: &PlanState,
    affect: &AffectState,
    cx: &mut ThinkContext<'_>,
    span: GameTime,
) {
    let (me, now) = (cx.me, cx.at.now);
    let years = span.ratio(GameTime::days(cx.at.catalog.calendar.year_length() as u64));
    let mut drawn = SmallVec::new();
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
            drawn.push((habit.a_year, Sketch { action, at: habit.at, onlookers: habit.onlookers }));
        }
    }
    if cx.at.pace > 1.0 {
        keep_one_event(&mut drawn, &mut cx.rng);
    }
    cx.thought.sketches.extend(drawn.into_iter().map(|(_, sketch)| sketch));
}

/// In a long stride nearly every habit comes up. Only one event is kept, so that a century is not all songs and sprains:
/// the rarest of those that are done to someone, or now and then, if there is none, the rarest of the rest.
fn keep_one_event(drawn: &mut SmallVec<[(f32, Sketch); 4]>, rng: &mut Rng) {
    let is_alone = |sketch: &Sketch| matches!(sketch.action, Action::Cause { to: None, .. });
    let is_event = |sketch: &Sketch| matches!(sketch.action, Action::Cause { .. });
    let events = drawn.iter().filter(|(_, it)| is_event(it));
    let kept = events
        .min_by(|a, b| is_alone(&a.1).cmp(&is_alone(&b.1)).then(a.0.total_cmp(&b.0)))
        .copied();
    drawn.retain(|(_, it)| !is_event(it));
    drawn.extend(kept.filter(|(_, it)| !is_alone(it) || rng.random::<f32>() < KEPT_ALONE));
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
