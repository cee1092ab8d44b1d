use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::Meter;

use crate::{Beliefs, Domain, Ending, Method, Step, Task, TaskId, Values, Vocabulary};

/// The tasks that a character is in the middle of, outermost first.
///
/// Call [`advance`](Self::advance) for an action, carry it out, and say if it
/// [`failed`](Self::fail). A plan can be saved at any point, also while paused.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Plan<W: Vocabulary> {
    stack: Vec<Frame<W>>,
}

/// Where [`Plan::advance`] got to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Next<W: Vocabulary> {
    /// Carry this out, then advance again.
    Act(W::Action, Values<W>),
    /// The goal is done.
    Done,
    /// Every method has been tried.
    Failed,
    /// The units ran out. Advance again to go on.
    Paused,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
struct Frame<W: Vocabulary> {
    task: TaskId,
    args: Values<W>,
    progress: Progress<W>,
    /// The methods begun so far, each with what it picked. None is begun twice, so a task ends.
    tried: Vec<(u16, Values<W>)>,
    /// Whether an action has been handed out since the task last started afresh.
    acted: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
enum Progress<W: Vocabulary> {
    /// The task's ending is to be checked, and then its methods from the first.
    Starting,
    /// This method is the next to consider.
    Choosing(u16),
    Running {
        method: u16,
        variables: Values<W>,
        step: u16,
    },
}

/// What one move of the innermost task comes to.
enum Move<W: Vocabulary> {
    Stay,
    Act(W::Action, Values<W>),
    Enter(TaskId, Values<W>),
    Leave { succeeded: bool },
}

impl<W: Vocabulary> Plan<W> {
    /// How deep tasks can nest. One deeper fails, which ends a recursion without end.
    pub const DEPTH: usize = 24;
    /// The most that a single move costs. With fewer units than this a plan may never get on.
    pub const MOVE_UNITS: u32 = 3;

    /// Drops what was being done, and sets out to do `task`.
    pub fn begin(&mut self, task: TaskId, args: Values<W>) {
        self.stack.clear();
        self.stack.push(Frame::new(task, args));
    }

    /// The outermost task, unless the plan is over.
    pub fn goal(&self) -> Option<TaskId> {
        self.stack.first().map(|frame| frame.task)
    }

    /// The methods now running, outermost first: the reasons for the current action.
    pub fn methods(&self) -> impl Iterator<Item = (TaskId, u16)> {
        self.stack.iter().filter_map(|frame| match frame.progress {
            Progress::Running { method, .. } => Some((frame.task, method)),
            Progress::Starting | Progress::Choosing(_) => None,
        })
    }

    /// The last action failed, so its method is given up.
    pub fn fail(&mut self) {
        if let Some(frame) = self.stack.last_mut() {
            frame.progress = Progress::Starting;
        }
    }

    /// The innermost task fails, with no other method tried.
    pub fn give_up(&mut self) {
        if let Some(frame) = self.stack.last_mut() {
            frame.progress = Progress::Choosing(u16::MAX);
        }
    }

    /// Decomposes as far as the next action.
    pub fn advance(
        &mut self,
        domain: &Domain<W>,
        beliefs: &mut impl Beliefs<W>,
        meter: &mut Meter,
    ) -> Next<W> {
        while let Some(frame) = self.stack.last_mut() {
            let task = domain.task(frame.task);
            if !meter.pay(task.map_or(1, |task| frame.cost(task))) {
                return Next::Paused;
            }
            match task.map_or(Move::Leave { succeeded: false }, |task| frame.proceed(task, beliefs))
            {
                Move::Stay => {}
                Move::Act(action, args) => {
                    self.stack.iter_mut().for_each(|frame| frame.acted = true);
                    return Next::Act(action, args);
                }
                Move::Enter(task, args) if self.stack.len() < Self::DEPTH => {
                    self.stack.push(Frame::new(task, args))
                }
                Move::Enter(..) => self.fail(),
                Move::Leave { succeeded } => {
                    self.stack.pop();
                    match (succeeded, self.stack.is_empty()) {
                        (true, _) => {}
                        (false, true) => return Next::Failed,
                        (false, false) => self.fail(),
                    }
                }
            }
        }
        Next::Done
    }
}

impl<W: Vocabulary> Default for Plan<W> {
    fn default() -> Self {
        Self { stack: Vec::new() }
    }
}

impl<W: Vocabulary> Frame<W> {
    fn new(task: TaskId, args: Values<W>) -> Self {
        Self { task, args, progress: Progress::Starting, tried: Vec::new(), acted: false }
    }

    fn cost(&self, task: &Task<W>) -> u32 {
        let picks = |method: u16| {
            task.methods.get(usize::from(method)).is_some_and(|method| method.pick.is_some())
        };
        match self.progress {
            Progress::Choosing(method) if picks(method) => Plan::<W>::MOVE_UNITS,
            _ => 1,
        }
    }

    fn proceed(&mut self, task: &Task<W>, beliefs: &mut impl Beliefs<W>) -> Move<W> {
        match &mut self.progress {
            Progress::Starting => {
                self.progress = Progress::Choosing(0);
                match &task.ending {
                    Ending::Until(goal) if goal.is_met(&self.args, beliefs) => {
                        Move::Leave { succeeded: true }
                    }
                    Ending::While(going) if !going.is_met(&self.args, beliefs) => {
                        Move::Leave { succeeded: true }
                    }
                    _ => Move::Stay,
                }
            }
            &mut Progress::Choosing(number) => {
                let Some(method) =
                    task.methods.get(usize::from(number)).filter(|_| number < u16::MAX)
                else {
                    return Move::Leave { succeeded: false };
                };
                self.progress = match self.choose(number, method, beliefs) {
                    Some(variables) => Progress::Running { method: number, variables, step: 0 },
                    None => Progress::Choosing(number + 1),
                };
                Move::Stay
            }
            Progress::Running { method, variables, step } => {
                let next = task
                    .methods
                    .get(usize::from(*method))
                    .and_then(|method| method.steps.get(usize::from(*step)));
                *step = step.saturating_add(1);
                let bound = match next {
                    Some(Step::Act(call)) => {
                        call.bind(variables).map(|args| Move::Act(call.word, args))
                    }
                    Some(Step::Task(call)) => {
                        call.bind(variables).map(|args| Move::Enter(call.word, args))
                    }
                    None => return self.complete(task),
                };
                bound.unwrap_or(Move::Leave { succeeded: false })
            }
        }
    }

    /// The variables to begin `method` with, if it applies in some way that has not been tried.
    fn choose(
        &mut self,
        number: u16,
        method: &Method<W>,
        beliefs: &mut impl Beliefs<W>,
    ) -> Option<Values<W>> {
        let tried =
            || self.tried.iter().filter(|(method, _)| *method == number).map(|(_, picked)| picked);
        let mut answers = SmallVec::new();
        match &method.pick {
            Some(pick) if tried().count() >= pick.tries.into() => return None,
            Some(pick) => {
                beliefs.answers(pick.query.word, &pick.query.bind(&self.args)?, &mut answers)
            }
            None => answers.push(SmallVec::new()),
        }
        let (picked, variables) = answers
            .into_iter()
            .filter(|answer| !tried().any(|old| old == answer))
            .find_map(|answer| {
                let variables: Values<W> = self.args.iter().chain(&answer).copied().collect();
                method
                    .conditions
                    .iter()
                    .all(|condition| condition.is_met(&variables, beliefs))
                    .then_some((answer, variables))
            })?;
        self.tried.push((number, picked));
        Some(variables)
    }

    /// A method has run to its end.
    fn complete(&mut self, task: &Task<W>) -> Move<W> {
        self.progress = Progress::Starting;
        match task.ending {
            Ending::Until(_) => Move::Stay,
            Ending::While(_) if std::mem::take(&mut self.acted) => {
                self.tried.clear();
                Move::Stay
            }
            // A round of a loop that did nothing would be followed by others without end.
            Ending::Once | Ending::While(_) => Move::Leave { succeeded: true },
        }
    }
}
