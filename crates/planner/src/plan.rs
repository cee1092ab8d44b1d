use serde::{Deserialize, Serialize};
use townsfolk_core::Meter;

use crate::explain::Notebook;
use crate::frame::{Frame, Move, Progress};
use crate::inquiry::{Inquiry, Tally};
use crate::lookahead::Script;
use crate::review::Reviewing;
use crate::{Act, Beliefs, Domain, Note, TaskId, Values, Vocabulary};

/// The tasks that a character is in the middle of, outermost first.
///
/// Call [`advance`](Self::advance) for an action, carry it out, and say if it
/// [`failed`](Self::fail). A plan can be saved at any point, also while paused.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Plan<W: Vocabulary> {
    pub(crate) course: Course<W>,
    /// The stacks of goals that were interrupted, the latest last.
    shelved: Vec<Vec<Frame<W>>>,
    pub(crate) tally: Tally,
    /// Not saved, since looking must change nothing.
    #[serde(skip)]
    pub(crate) notebook: Notebook<W>,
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

/// The pursuit of one goal.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Course<W: Vocabulary> {
    pub(crate) stack: Vec<Frame<W>>,
    pub(crate) script: Script<W>,
    pub(crate) reviewing: Option<Reviewing<W>>,
    /// Whether the last thing to happen was that an action was handed out.
    acting: bool,
}

impl<W: Vocabulary> Plan<W> {
    /// How deep tasks can nest. One deeper fails, which ends a recursion without end.
    pub const DEPTH: usize = 24;
    /// The most that a single move costs. With fewer units than this a plan may never get on.
    pub const MOVE_UNITS: u32 = 3;
    /// How many interrupted goals are kept. One more, and the oldest is dropped.
    pub const INTERRUPTIONS: usize = 4;
    /// The most moves between two actions. Depth alone would let a recursion that branches take
    /// millions.
    const MOVES: u16 = 16_384;

    /// Drops what was being done, with all that it had interrupted, and sets out to do `task`.
    pub fn begin(&mut self, task: TaskId, args: Values<W>) {
        self.clear();
        self.course.stack.push(Frame::new(task, args));
    }

    /// Drops what was being done, with all that it had interrupted.
    pub fn clear(&mut self) {
        self.shelved.clear();
        self.turn_afresh();
        self.course.stack.clear();
    }

    /// Whether there is a goal to [`resume`](Self::resume).
    pub fn is_interruption(&self) -> bool {
        !self.shelved.is_empty()
    }

    /// Sets aside what was being done, to [`resume`](Self::resume) later, and sets out to do `task`.
    /// If an action is cut short by this, call [`break_off`](Self::break_off) first.
    pub fn interrupt(&mut self, task: TaskId, args: Values<W>) {
        self.turn_afresh();
        let mut stack = std::mem::replace(&mut self.course.stack, vec![Frame::new(task, args)]);
        let Some(frame) = stack.last_mut() else { return };
        // What was searched for, or half foreseen, will be out of date.
        if let Some(errand) = frame.errand() {
            errand.start_over();
        } else if let Progress::LookingAhead(_) = frame.progress {
            frame.progress = Progress::Starting;
        }
        if self.shelved.len() >= Self::INTERRUPTIONS {
            self.shelved.remove(0);
        }
        self.shelved.push(stack);
    }

    /// Goes back to the goal that was interrupted last, where it left off. If there is none, it
    /// changes nothing and returns false.
    pub fn resume(&mut self) -> bool {
        let Some(stack) = self.shelved.pop() else { return false };
        self.turn_afresh();
        self.course.stack = stack;
        true
    }

    /// The outermost task, unless the plan is over.
    pub fn goal(&self) -> Option<TaskId> {
        self.course.stack.first().map(|frame| frame.task)
    }

    /// Whether it can go on in a new version of its domain, in which these tasks are `unchanged`.
    pub fn survives(&self, unchanged: impl Fn(TaskId) -> bool) -> bool {
        let mut frames = self.shelved.iter().flatten().chain(&self.course.stack);
        frames.all(|frame| {
            unchanged(frame.task) && !matches!(frame.progress, Progress::LookingAhead(_))
        })
    }

    /// The methods now running, outermost first: the reasons for the current action.
    pub fn methods(&self) -> impl Iterator<Item = (TaskId, u16)> {
        self.course.stack.iter().filter_map(|frame| Some((frame.task, frame.running()?.0)))
    }

    /// What the methods now running were given and have picked, outermost first.
    pub fn values(&self) -> impl Iterator<Item = &W::Value> {
        self.course.stack.iter().filter_map(Frame::running).flat_map(|(_, values)| values)
    }

    /// If the action in hand came from a search, that action and the rest that the search found.
    pub fn steps_ahead(&self) -> impl Iterator<Item = &Act<W>> {
        match self.course.stack.last().map(|frame| &frame.progress) {
            Some(Progress::Running { errand: Some(errand), .. }) => errand.steps_ahead().iter(),
            _ => [].iter(),
        }
    }

    /// The last action failed, so its method is given up. If the action came from a search, up to
    /// three more searches try to do without it first.
    pub fn fail(&mut self) {
        let errand = self.course.stack.last_mut().and_then(Frame::errand);
        if errand.is_some_and(|errand| errand.repair()) {
            self.course.turn();
        } else {
            self.course.fail(&mut self.notebook);
        }
    }

    /// The innermost task fails, with no other method tried.
    pub fn give_up(&mut self) {
        self.course.fail(&mut self.notebook);
        if let Some(frame) = self.course.stack.last_mut() {
            frame.progress = Progress::Choosing(u16::MAX);
        }
    }

    /// The last action was cut short through no fault of its own, and is still to be done.
    pub fn break_off(&mut self) {
        let Course { stack, acting, reviewing, .. } = &mut self.course;
        let Some(frame) = stack.last_mut().filter(|_| std::mem::take(acting)) else { return };
        *reviewing = None;
        match &mut frame.progress {
            Progress::Running { errand: Some(errand), .. } => errand.start_over(),
            Progress::Running { step, .. } => *step = step.saturating_sub(1),
            _ => {}
        }
    }

    /// Starts or stops keeping [`notes`](Self::notes), and drops those so far. It changes no
    /// outcome and costs no units.
    pub fn explain(&mut self, on: bool) {
        self.notebook.0 = on.then(Default::default);
    }

    /// The methods that were tried and the conditions that failed, oldest first: the latest 256.
    pub fn notes(&self) -> impl Iterator<Item = &Note<W>> {
        self.notebook.0.iter().flatten()
    }

    /// Decomposes as far as the next action.
    pub fn advance(
        &mut self,
        domain: &Domain<W>,
        beliefs: &mut impl Beliefs<W>,
        meter: &mut Meter,
    ) -> Next<W> {
        let Self { course, tally, notebook, .. } = self;
        let inquiry = &mut Inquiry { domain, beliefs, notebook, tally };
        (course.acting, course.reviewing) = (false, None);
        while let Some((frame, outer)) = course.stack.split_last_mut() {
            let (depth, task) = (outer.len(), domain.task(frame.task));
            let cost = task.map_or(1, |task| frame.cost(task));
            if !inquiry.tally.pay(meter, cost) {
                return Next::Paused;
            }
            if inquiry.tally.moves >= Self::MOVES {
                inquiry.meet_limit(frame.site(depth));
                course.stack.clear();
                return Next::Limit;
            }
            // How often a search is resumed depends on the allowance, and must decide nothing.
            inquiry.tally.moves += u16::from(cost > 0);
            let made = task.map_or(Move::Leave { succeeded: false }, |task| {
                frame.proceed(depth, task, &mut course.script, inquiry, meter)
            });
            match made {
                Move::Stay => {}
                Move::Paused => return Next::Paused,
                Move::Act((action, args)) => {
                    if course.hand_out(inquiry) {
                        return Next::Act(action, args);
                    }
                }
                Move::Enter(task, args) if depth + 1 < Self::DEPTH => {
                    course.stack.push(Frame::new(task, args));
                }
                Move::Enter(..) => {
                    inquiry.meet_limit(frame.site(depth));
                    course.fail(inquiry.notebook);
                }
                Move::Leave { succeeded } => {
                    course.stack.pop();
                    match (succeeded, depth) {
                        (true, _) => {}
                        (false, 0) if inquiry.tally.met_limit => return Next::Limit,
                        (false, 0) => return Next::Failed,
                        (false, _) => course.fail(inquiry.notebook),
                    }
                }
            }
        }
        Next::Done
    }

    fn turn_afresh(&mut self) {
        self.course.turn();
        self.tally = Tally { owed: self.tally.owed, ..Tally::default() };
    }
}

impl<W: Vocabulary> Default for Plan<W> {
    fn default() -> Self {
        let course =
            Course { stack: Vec::new(), script: Vec::new(), reviewing: None, acting: false };
        Self { course, shelved: Vec::new(), tally: Tally::default(), notebook: Notebook::default() }
    }
}

impl<W: Vocabulary> Course<W> {
    /// Things are not going as foreseen.
    pub(crate) fn turn(&mut self) {
        self.script.clear();
        (self.reviewing, self.acting) = (None, false);
    }

    /// Gives up the innermost method.
    pub(crate) fn fail(&mut self, notebook: &mut Notebook<W>) {
        self.turn();
        if let Some((frame, outer)) = self.stack.split_last_mut() {
            frame.fail(outer.len(), notebook);
        }
    }

    /// Whether an action may go out. If not, the outermost method that forbids it has failed.
    fn hand_out(&mut self, inquiry: &mut Inquiry<'_, W, impl Beliefs<W>>) -> bool {
        let mut frames = self.stack.iter().enumerate();
        if let Some(depth) = frames.position(|(depth, frame)| !frame.is_kept(depth, inquiry)) {
            self.stack.truncate(depth + 1);
            self.fail(inquiry.notebook);
            return false;
        }
        self.stack.iter_mut().for_each(|frame| frame.acted = true);
        self.acting = true;
        (inquiry.tally.moves, inquiry.tally.met_limit) = (0, false);
        true
    }
}
