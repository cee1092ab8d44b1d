use serde::{Deserialize, Serialize};

use crate::explain::Site;
use crate::frame::Frame;
use crate::inquiry::{Inquiry, Spent};
use crate::{Act, Beliefs, Ending, Finding, Method, Plan, Step, Task, TaskId, Values, Vocabulary};

/// A depth-first search for a decomposition of one task that works out on planned effects.
///
/// Choices are kept in the order that they were made, and each knows where its caller goes on. So
/// backtracking is a pop, and can go into a subtask that had already been decomposed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Lookahead<W: Vocabulary> {
    points: Vec<Point<W>>,
    planned: Vec<Act<W>>,
    /// The step to take next. With none, the last point is to choose again.
    cursor: Option<Cursor>,
    moves: u16,
}

/// A method for a task, with the task's arguments and then what the method picked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Choice<W: Vocabulary> {
    pub(crate) task: TaskId,
    pub(crate) method: u16,
    pub(crate) variables: Values<W>,
}

/// The choices that a look ahead made and that have not been reached, the next one last.
pub(crate) type Script<W> = Vec<Choice<W>>;

pub(crate) enum Sight<W: Vocabulary> {
    Looking,
    Found(Script<W>),
    Nothing,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
struct Point<W: Vocabulary> {
    choice: Choice<W>,
    args: Values<W>,
    /// The answers that have been supposed for the current method.
    supposed: Vec<(u16, Values<W>)>,
    caller: Option<Cursor>,
    depth: u8,
    /// How many actions were planned before it.
    planned: u16,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Cursor {
    point: u16,
    step: u16,
}

/// A look gives up after this many moves, which also bounds all that it holds.
const MOST_MOVES: u16 = 4096;

impl<W: Vocabulary> Lookahead<W> {
    pub(crate) fn new(root: &Frame<W>, depth: usize) -> Self {
        let points = vec![Point::new(root.task, root.args.clone(), None, depth as u8, 0)];
        Self { points, planned: Vec::new(), cursor: None, moves: 0 }
    }

    pub(crate) fn cost(&self) -> u32 {
        if self.cursor.is_some() { 1 } else { Plan::<W>::MOVE_UNITS }
    }

    /// Makes one move. If `root` is running a method, only what could preempt it is looked for.
    pub(crate) fn proceed(
        &mut self,
        root: &Frame<W>,
        inquiry: &mut Inquiry<'_, W, impl Beliefs<W>>,
    ) -> Sight<W> {
        let Some(first) = self.points.first() else { return Sight::Nothing };
        if self.moves >= MOST_MOVES {
            inquiry.meet_limit(first.site());
            return Sight::Nothing;
        }
        self.moves += 1;
        let is_whole = match self.cursor.take() {
            Some(cursor) => self.step(cursor, inquiry),
            None => self.choose(root, inquiry),
        };
        if is_whole == Some(true) {
            return Sight::Found(self.points.drain(..).rev().map(|point| point.choice).collect());
        }
        Sight::Looking
    }

    /// Moves the last point on to its next alternative, or drops it. True if the look is over.
    fn choose(
        &mut self,
        root: &Frame<W>,
        inquiry: &mut Inquiry<'_, W, impl Beliefs<W>>,
    ) -> Option<bool> {
        let mut point = self.points.pop()?;
        self.planned.truncate(point.planned.into());
        let (task, method) = point.definition(inquiry)?;
        let (site, root) = (point.site(), point.caller.is_none().then_some(root));
        let rival = root.and_then(Frame::running);
        if rival.is_some_and(|(running, _)| site.method > running) {
            return None;
        }
        let spent = Spent {
            tried: [&point.supposed, root.map_or(&[], |root| &root.tried)],
            running: rival
                .filter(|(running, _)| *running == site.method)
                .and_then(|(_, variables)| variables.get(point.args.len()..)),
        };
        let variables = (rival.is_none() || method.preempts)
            .then(|| inquiry.choose(site, method, &point.args, spent, &self.planned))
            .flatten();
        if let Some(variables) = variables {
            inquiry.notebook.write(site, || Finding::Supposed(variables.clone()));
            point.supposed.push((site.method, variables[point.args.len()..].into()));
            point.choice.variables = variables;
            self.cursor = Some(Cursor { point: self.points.len() as u16, step: 0 });
        } else {
            point.supposed.clear();
            point.choice.method = site.method.checked_add(1)?;
        }
        self.points.push(point);
        Some(self.cursor.is_some() && !task.look_ahead)
    }

    /// Supposes one step done. True if the look is over, and `None` at a dead end.
    fn step(
        &mut self,
        cursor: Cursor,
        inquiry: &mut Inquiry<'_, W, impl Beliefs<W>>,
    ) -> Option<bool> {
        let point = self.points.get(usize::from(cursor.point))?;
        let (task, method) = point.definition(inquiry)?;
        let next = Some(Cursor { step: cursor.step.checked_add(1)?, ..cursor });
        match method.steps.get(usize::from(cursor.step)) {
            Some(Step::Act(call)) => {
                let args = call.bind(&point.choice.variables)?;
                self.are_kept(cursor, inquiry).then_some(())?;
                self.planned.push((call.word, args));
                self.cursor = next;
            }
            Some(Step::Task(call)) => {
                let args = call.bind(&point.choice.variables)?;
                let inner = inquiry.domain.task(call.word)?;
                match &inner.ending {
                    _ if !inner.look_ahead => return Some(true),
                    Ending::While(_) => return Some(true),
                    Ending::Until(goal) if inquiry.is_met(goal, &args, &self.planned) => {
                        self.cursor = next;
                    }
                    _ if usize::from(point.depth) + 1 >= Plan::<W>::DEPTH => {
                        inquiry.meet_limit(point.site());
                    }
                    _ => {
                        let (depth, planned) = (point.depth + 1, self.planned.len() as u16);
                        self.points.push(Point::new(call.word, args, next, depth, planned));
                    }
                }
            }
            Some(Step::Achieve(_)) => return Some(true),
            None => {
                if let Ending::Until(goal) = &task.ending {
                    let goal = std::slice::from_ref(goal);
                    inquiry.are_met(point.site(), goal, &point.args, &self.planned).then_some(())?;
                }
                self.cursor = point.caller;
                return Some(point.caller.is_none());
            }
        }
        Some(false)
    }

    /// Whether what the methods around `cursor` must keep is expected to hold there.
    fn are_kept(&self, cursor: Cursor, inquiry: &mut Inquiry<'_, W, impl Beliefs<W>>) -> bool {
        let at = |cursor: Cursor| self.points.get(usize::from(cursor.point));
        let callers = std::iter::successors(at(cursor), |point| at(point.caller?));
        callers.take(Plan::<W>::DEPTH).all(|point| {
            point.definition(inquiry).is_some_and(|(_, method)| {
                inquiry.tally.owe(usize::from(!method.keep.is_empty()));
                inquiry.are_met(point.site(), &method.keep, &point.choice.variables, &self.planned)
            })
        })
    }
}

impl<W: Vocabulary> Point<W> {
    fn new(task: TaskId, args: Values<W>, caller: Option<Cursor>, depth: u8, planned: u16) -> Self {
        let choice = Choice { task, method: 0, variables: Values::<W>::new() };
        Self { choice, args, supposed: Vec::new(), caller, depth, planned }
    }

    fn site(&self) -> Site {
        Site { depth: self.depth.into(), task: self.choice.task, method: self.choice.method }
    }

    fn definition<'a, B>(
        &self,
        inquiry: &Inquiry<'a, W, B>,
    ) -> Option<(&'a Task<W>, &'a Method<W>)> {
        let task = inquiry.domain.task(self.choice.task)?;
        Some((task, task.methods.get(usize::from(self.choice.method))?))
    }
}
