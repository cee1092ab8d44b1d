use serde::{Deserialize, Serialize};
use townsfolk_core::Meter;

use crate::explain::NoteLog;
use crate::lookahead::ForeseenChoices;
use crate::plan_context::{PlanContext, WorkCount};
use crate::review::ReviewProgress;
use crate::task_frame::{FrameMove, FrameProgress, TaskFrame};
use crate::{Act, Beliefs, Domain, Note, TaskId, Values, Vocabulary};

/// The tasks that a character is in the middle of, outermost first.
///
/// Call [`advance`](Self::advance) for an action, carry it out, and say if it
/// [`failed`](Self::fail). A plan can be saved at any point, also while paused.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Plan<W: Vocabulary> {
    #[serde(rename = "course")]
    pub(crate) current: CurrentGoal<W>,
    /// The stacks of goals that were interrupted, the latest last.
    #[serde(rename = "shelved")]
    interrupted: Vec<Vec<TaskFrame<W>>>,
    #[serde(rename = "tally")]
    pub(crate) work: WorkCount,
    /// Not saved, since looking must change nothing.
    #[serde(skip)]
    pub(crate) log: NoteLog<W>,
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
    /// The goal is given up, and a bound was met on the way, so there may have been a plan.
    Limit,
    /// The units ran out. Advance again to go on.
    Paused,
}

/// The goal that is being pursued: its stack of tasks, and any look ahead or review for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct CurrentGoal<W: Vocabulary> {
    pub(crate) stack: Vec<TaskFrame<W>>,
    #[serde(rename = "script")]
    pub(crate) foreseen_choices: ForeseenChoices<W>,
    pub(crate) reviewing: Option<ReviewProgress<W>>,
    /// Whether the last thing to happen was that an action was handed out.
    acting: bool,
}

impl<W: Vocabulary> Plan<W> {
    /// How deep tasks can nest. A task that would go deeper fails, which stops an endless recursion.
    pub const DEPTH: usize = 24;
    /// The most that a single move costs. Given fewer units than this, a plan may make no progress.
    pub const MOVE_UNITS: u32 = 3;
    /// How many interrupted goals are kept. Beyond this, the oldest is dropped.
    pub const INTERRUPTIONS: usize = 4;
    /// The most moves between two actions. Depth alone would let a recursion that branches take
    /// millions.
    const MOVES: u16 = 16_384;

    /// Drops what was being done, with all that it had interrupted, and sets out to do `task`.
    pub fn begin(&mut self, task: TaskId, args: Values<W>) {
        self.clear();
        self.current.stack.push(TaskFrame::new(task, args));
    }

    /// Drops what was being done, with all that it had interrupted.
    pub fn clear(&mut self) {
        self.interrupted.clear();
        self.reset_for_new_goal();
        self.current.stack.clear();
    }

    /// Whether there is a goal to [`resume`](Self::resume).
    pub fn is_interruption(&self) -> bool {
        !self.interrupted.is_empty()
    }

    /// Sets aside what was being done, to [`resume`](Self::resume) later, and sets out to do `task`.
    /// If an action is cut short by this, call [`break_off`](Self::break_off) first.
    pub fn interrupt(&mut self, task: TaskId, args: Values<W>) {
        self.reset_for_new_goal();
        let mut stack =
            std::mem::replace(&mut self.current.stack, vec![TaskFrame::new(task, args)]);
        let Some(frame) = stack.last_mut() else { return };
        // A search result or an unfinished look ahead will be out of date when this goal is resumed.
        if let Some(achieving) = frame.achieving() {
            achieving.start_over();
        } else if let FrameProgress::LookingAhead(_) = frame.progress {
            frame.progress = FrameProgress::Starting;
        }
        if self.interrupted.len() >= Self::INTERRUPTIONS {
            self.interrupted.remove(0);
        }
        self.interrupted.push(stack);
    }

    /// Goes back to the goal that was interrupted last, where it left off. If there is none, it
    /// changes nothing and returns false.
    pub fn resume(&mut self) -> bool {
        let Some(stack) = self.interrupted.pop() else { return false };
        self.reset_for_new_goal();
        self.current.stack = stack;
        true
    }

    /// The outermost task, unless the plan is over.
    pub fn goal(&self) -> Option<TaskId> {
        self.current.stack.first().map(|frame| frame.task)
    }

    /// Whether the plan can go on in a new version of its domain, given which tasks are `unchanged` there.
    pub fn survives(&self, unchanged: impl Fn(TaskId) -> bool) -> bool {
        let mut frames = self.interrupted.iter().flatten().chain(&self.current.stack);
        frames.all(|frame| {
            unchanged(frame.task) && !matches!(frame.progress, FrameProgress::LookingAhead(_))
        })
    }

    /// The methods now running, outermost first: the reasons for the current action.
    pub fn methods(&self) -> impl Iterator<Item = (TaskId, u16)> {
        self.current.stack.iter().filter_map(|frame| Some((frame.task, frame.running()?.0)))
    }

    /// Each task that has a method running, with what that was given and has picked, outermost first.
    pub fn tasks(&self) -> impl Iterator<Item = (TaskId, &[W::Value])> {
        self.current.stack.iter().filter_map(|frame| Some((frame.task, frame.running()?.1)))
    }

    /// What the methods now running were given and have picked, outermost first.
    pub fn values(&self) -> impl Iterator<Item = &W::Value> {
        self.current.stack.iter().filter_map(TaskFrame::running).flat_map(|(_, values)| values)
    }

    /// If the action in hand came from a search, that action and the rest that the search found.
    pub fn steps_ahead(&self) -> impl Iterator<Item = &Act<W>> {
        match self.current.stack.last().map(|frame| &frame.progress) {
            Some(FrameProgress::Running { achieving: Some(achieving), .. }) => {
                achieving.steps_ahead().iter()
            }
            _ => [].iter(),
        }
    }

    /// The last action failed, so its method is given up. If the action came from a search, up to
    /// three more searches try to do without it first.
    pub fn fail(&mut self) {
        let achieving = self.current.stack.last_mut().and_then(TaskFrame::achieving);
        if achieving.is_some_and(|achieving| achieving.repair()) {
            self.current.drop_foresight();
        } else {
            self.current.fail(&mut self.log);
        }
    }

    /// The innermost task fails, with no other method tried.
    pub fn give_up(&mut self) {
        self.current.fail(&mut self.log);
        if let Some(frame) = self.current.stack.last_mut() {
            frame.progress = FrameProgress::Choosing(u16::MAX);
        }
    }

    /// The last action was cut short through no fault of its own, and is still to be done.
    pub fn break_off(&mut self) {
        let CurrentGoal { stack, acting, reviewing, .. } = &mut self.current;
        let Some(frame) = stack.last_mut().filter(|_| std::mem::take(acting)) else { return };
        *reviewing = None;
        match &mut frame.progress {
            FrameProgress::Running { achieving: Some(achieving), .. } => achieving.start_over(),
            FrameProgress::Running { step, .. } => *step = step.saturating_sub(1),
            _ => {}
        }
    }

    /// Starts or stops keeping [`notes`](Self::notes), and drops those so far. It changes no
    /// outcome and costs no units.
    pub fn explain(&mut self, on: bool) {
        self.log.0 = on.then(Default::default);
    }

    /// The methods that were tried and the conditions that failed, oldest first: the latest 256.
    pub fn notes(&self) -> impl Iterator<Item = &Note<W>> {
        self.log.0.iter().flatten()
    }

    /// Decomposes as far as the next action.
    pub fn advance(
        &mut self,
        domain: &Domain<W>,
        beliefs: &mut impl Beliefs<W>,
        meter: &mut Meter,
    ) -> Next<W> {
        let Self { current, work, log, .. } = self;
        let context = &mut PlanContext { domain, beliefs, log, work };
        (current.acting, current.reviewing) = (false, None);
        while let Some((frame, outer)) = current.stack.split_last_mut() {
            let (depth, task) = (outer.len(), domain.task(frame.task));
            let cost = task.map_or(1, |task| frame.cost(task));
            if !context.work.pay(meter, cost) {
                return Next::Paused;
            }
            if context.work.moves >= Self::MOVES {
                context.meet_limit(frame.position(depth));
                current.stack.clear();
                return Next::Limit;
            }
            // Resuming a search is not counted as a move. The number of pauses depends on the allowance, which must
            // not affect the plan.
            context.work.moves += u16::from(cost > 0);
            let made = task.map_or(FrameMove::Leave { succeeded: false }, |task| {
                frame.proceed(depth, task, &mut current.foreseen_choices, context, meter)
            });
            match made {
                FrameMove::Stay => {}
                FrameMove::Paused => return Next::Paused,
                FrameMove::Act((action, args)) => {
                    if current.hand_out(context) {
                        return Next::Act(action, args);
                    }
                }
                FrameMove::Enter(task, args) if depth + 1 < Self::DEPTH => {
                    current.stack.push(TaskFrame::new(task, args));
                }
                FrameMove::Enter(..) => {
                    context.meet_limit(frame.position(depth));
                    current.fail(context.log);
                }
                FrameMove::Leave { succeeded } => {
                    current.stack.pop();
                    match (succeeded, depth) {
                        (true, _) => {}
                        (false, 0) if context.work.met_limit => return Next::Limit,
                        (false, 0) => return Next::Failed,
                        (false, _) => current.fail(context.log),
                    }
                }
            }
        }
        Next::Done
    }

    fn reset_for_new_goal(&mut self) {
        self.current.drop_foresight();
        self.work = WorkCount { owed: self.work.owed, ..WorkCount::default() };
    }
}

impl<W: Vocabulary> Default for Plan<W> {
    fn default() -> Self {
        let current = CurrentGoal {
            stack: Vec::new(),
            foreseen_choices: Vec::new(),
            reviewing: None,
            acting: false,
        };
        Self {
            current,
            interrupted: Vec::new(),
            work: WorkCount::default(),
            log: NoteLog::default(),
        }
    }
}

impl<W: Vocabulary> CurrentGoal<W> {
    /// Drops the foreseen choices and any review under way, because the plan has changed course.
    pub(crate) fn drop_foresight(&mut self) {
        self.foreseen_choices.clear();
        (self.reviewing, self.acting) = (None, false);
    }

    /// Gives up the innermost method.
    pub(crate) fn fail(&mut self, log: &mut NoteLog<W>) {
        self.drop_foresight();
        if let Some((frame, outer)) = self.stack.split_last_mut() {
            frame.fail(outer.len(), log);
        }
    }

    /// Checks every running method's `keep` conditions before an action is handed out. If one does not hold, the
    /// outermost such method fails and this returns false.
    fn hand_out(&mut self, context: &mut PlanContext<'_, W, impl Beliefs<W>>) -> bool {
        let mut frames = self.stack.iter().enumerate();
        if let Some(depth) = frames.position(|(depth, frame)| !frame.is_kept(depth, context)) {
            self.stack.truncate(depth + 1);
            self.fail(context.log);
            return false;
        }
        self.stack.iter_mut().for_each(|frame| frame.acted = true);
        self.acting = true;
        (context.work.moves, context.work.met_limit) = (0, false);
        true
    }
}
