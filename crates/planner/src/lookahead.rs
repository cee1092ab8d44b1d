use serde::{Deserialize, Serialize};

use crate::explain::MethodPosition;
use crate::plan_context::{ExcludedAnswers, PlanContext};
use crate::task_frame::TaskFrame;
use crate::{Act, Beliefs, Ending, Finding, Method, Plan, Step, Task, TaskId, Values, Vocabulary};

/// A depth-first search for a decomposition of one task that works out on planned effects.
///
/// Choice points are kept in the order that they were made, and each records where its caller continues. So
/// backtracking is a pop, and can re-enter a subtask that had already been decomposed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Lookahead<W: Vocabulary> {
    points: Vec<ChoicePoint<W>>,
    planned: Vec<Act<W>>,
    /// The step to take next. If it is `None`, the last choice point tries its next alternative.
    cursor: Option<StepCursor>,
    moves: u16,
}

/// A method for a task, with the task's arguments and then what the method picked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct MethodChoice<W: Vocabulary> {
    pub(crate) task: TaskId,
    pub(crate) method: u16,
    pub(crate) variables: Values<W>,
}

/// The choices that a look ahead made and that have not been reached, the next one last.
pub(crate) type ForeseenChoices<W> = Vec<MethodChoice<W>>;

pub(crate) enum LookaheadStatus<W: Vocabulary> {
    Looking,
    Found(ForeseenChoices<W>),
    Nothing,
}

/// A task at which the look ahead can backtrack and try another method or answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
struct ChoicePoint<W: Vocabulary> {
    choice: MethodChoice<W>,
    args: Values<W>,
    /// The answers that have been supposed for the current method.
    supposed: Vec<(u16, Values<W>)>,
    caller: Option<StepCursor>,
    depth: u8,
    /// How many actions were planned before it.
    planned: u16,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct StepCursor {
    point: u16,
    step: u16,
}

/// A look ahead gives up after this many moves, which also bounds its memory.
const MOST_MOVES: u16 = 4096;

impl<W: Vocabulary> Lookahead<W> {
    pub(crate) fn new(root: &TaskFrame<W>, depth: usize) -> Self {
        let points = vec![ChoicePoint::new(root.task, root.args.clone(), None, depth as u8, 0)];
        Self { points, planned: Vec::new(), cursor: None, moves: 0 }
    }

    pub(crate) fn cost(&self) -> u32 {
        if self.cursor.is_some() { 1 } else { Plan::<W>::MOVE_UNITS }
    }

    /// Makes one move. If `root` is running a method, only what could preempt it is looked for.
    pub(crate) fn proceed(
        &mut self,
        root: &TaskFrame<W>,
        context: &mut PlanContext<'_, W, impl Beliefs<W>>,
    ) -> LookaheadStatus<W> {
        let Some(first) = self.points.first() else { return LookaheadStatus::Nothing };
        if self.moves >= MOST_MOVES {
            context.meet_limit(first.position());
            return LookaheadStatus::Nothing;
        }
        self.moves += 1;
        let is_whole = match self.cursor.take() {
            Some(cursor) => self.step(cursor, context),
            None => self.choose(root, context),
        };
        if is_whole == Some(true) {
            return LookaheadStatus::Found(
                self.points.drain(..).rev().map(|point| point.choice).collect(),
            );
        }
        LookaheadStatus::Looking
    }

    /// Moves the last choice point on to its next alternative. Returns true if the look ahead is complete, and
    /// `None` if the point had no alternative and was dropped.
    fn choose(
        &mut self,
        root: &TaskFrame<W>,
        context: &mut PlanContext<'_, W, impl Beliefs<W>>,
    ) -> Option<bool> {
        let mut point = self.points.pop()?;
        self.planned.truncate(point.planned.into());
        let (task, method) = point.definition(context)?;
        let (position, root) = (point.position(), point.caller.is_none().then_some(root));
        let rival = root.and_then(TaskFrame::running);
        if rival.is_some_and(|(running, _)| position.method > running) {
            return None;
        }
        let excluded = ExcludedAnswers {
            tried: [&point.supposed, root.map_or(&[], |root| &root.tried)],
            running: rival
                .filter(|(running, _)| *running == position.method)
                .and_then(|(_, variables)| variables.get(point.args.len()..)),
        };
        let variables = (rival.is_none() || method.preempts)
            .then(|| context.choose(position, method, &point.args, excluded, &self.planned))
            .flatten();
        if let Some(variables) = variables {
            context.log.write(position, || Finding::Supposed(variables.clone()));
            point.supposed.push((position.method, variables[point.args.len()..].into()));
            point.choice.variables = variables;
            self.cursor = Some(StepCursor { point: self.points.len() as u16, step: 0 });
        } else {
            point.supposed.clear();
            point.choice.method = position.method.checked_add(1)?;
        }
        self.points.push(point);
        Some(self.cursor.is_some() && !task.look_ahead)
    }

    /// Supposes that the step at `cursor` is done. Returns true if the look ahead is complete, and `None` at a dead
    /// end.
    fn step(
        &mut self,
        cursor: StepCursor,
        context: &mut PlanContext<'_, W, impl Beliefs<W>>,
    ) -> Option<bool> {
        let point = self.points.get(usize::from(cursor.point))?;
        let (task, method) = point.definition(context)?;
        let next = Some(StepCursor { step: cursor.step.checked_add(1)?, ..cursor });
        match method.steps.get(usize::from(cursor.step)) {
            Some(Step::Act(call)) => {
                let args = call.bind(&point.choice.variables)?;
                self.are_kept(cursor, context).then_some(())?;
                self.planned.push((call.word, args));
                self.cursor = next;
            }
            Some(Step::Task(call)) => {
                let args = call.bind(&point.choice.variables)?;
                let inner = context.domain.task(call.word)?;
                match &inner.ending {
                    _ if !inner.look_ahead => return Some(true),
                    Ending::While(_) | Ending::Each => return Some(true),
                    Ending::Until(goal) if context.is_met(goal, &args, &self.planned) => {
                        self.cursor = next;
                    }
                    _ if usize::from(point.depth) + 1 >= Plan::<W>::DEPTH => {
                        context.meet_limit(point.position());
                    }
                    _ => {
                        let (depth, planned) = (point.depth + 1, self.planned.len() as u16);
                        self.points.push(ChoicePoint::new(call.word, args, next, depth, planned));
                    }
                }
            }
            Some(Step::Achieve(_)) => return Some(true),
            None => {
                if let Ending::Until(goal) = &task.ending {
                    let goal = std::slice::from_ref(goal);
                    context
                        .are_met(point.position(), goal, &point.args, &self.planned)
                        .then_some(())?;
                }
                self.cursor = point.caller;
                return Some(point.caller.is_none());
            }
        }
        Some(false)
    }

    /// Whether the `keep` conditions of every method that encloses `cursor` are expected to hold there.
    fn are_kept(
        &self,
        cursor: StepCursor,
        context: &mut PlanContext<'_, W, impl Beliefs<W>>,
    ) -> bool {
        let at = |cursor: StepCursor| self.points.get(usize::from(cursor.point));
        let callers = std::iter::successors(at(cursor), |point| at(point.caller?));
        callers.take(Plan::<W>::DEPTH).all(|point| {
            point.definition(context).is_some_and(|(_, method)| {
                context.work.owe(usize::from(!method.keep.is_empty()));
                context.are_met(
                    point.position(),
                    &method.keep,
                    &point.choice.variables,
                    &self.planned,
                )
            })
        })
    }
}

impl<W: Vocabulary> ChoicePoint<W> {
    fn new(
        task: TaskId,
        args: Values<W>,
        caller: Option<StepCursor>,
        depth: u8,
        planned: u16,
    ) -> Self {
        let choice = MethodChoice { task, method: 0, variables: Values::<W>::new() };
        Self { choice, args, supposed: Vec::new(), caller, depth, planned }
    }

    fn position(&self) -> MethodPosition {
        MethodPosition {
            depth: self.depth.into(),
            task: self.choice.task,
            method: self.choice.method,
        }
    }

    fn definition<'a, B>(
        &self,
        context: &PlanContext<'a, W, B>,
    ) -> Option<(&'a Task<W>, &'a Method<W>)> {
        let task = context.domain.task(self.choice.task)?;
        Some((task, task.methods.get(usize::from(self.choice.method))?))
    }
}
