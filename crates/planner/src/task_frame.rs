use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::Meter;

use crate::achieve_step::{AchieveMove, AchieveStep};
use crate::explain::{MethodPosition, NoteLog};
use crate::lookahead::{ForeseenChoices, Lookahead, LookaheadStatus, MethodChoice};
use crate::plan_context::{ExcludedAnswers, PlanContext};
use crate::{Act, Beliefs, Ending, Finding, Plan, Step, Task, TaskId, Values, Vocabulary};

/// One task that a character is in the middle of.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct TaskFrame<W: Vocabulary> {
    pub(crate) task: TaskId,
    pub(crate) args: Values<W>,
    pub(crate) progress: FrameProgress<W>,
    /// The methods begun so far, each with the answer that it picked. No pair is begun twice, which guarantees that
    /// a task ends.
    pub(crate) tried: SmallVec<[(u16, Values<W>); 1]>,
    /// Whether an action has been handed out since the task last started afresh.
    pub(crate) acted: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) enum FrameProgress<W: Vocabulary> {
    /// The task's ending is to be checked, and then its methods from the first.
    Starting,
    /// This method is the next to consider.
    Choosing(u16),
    Running {
        method: u16,
        variables: Values<W>,
        step: u16,
        #[serde(rename = "errand")]
        achieving: Option<Box<AchieveStep<W>>>,
    },
    LookingAhead(Box<Lookahead<W>>),
}

/// The result of one move of the innermost task. A move is the smallest piece of planning that is paid for.
pub(crate) enum FrameMove<W: Vocabulary> {
    Stay,
    Paused,
    Act(Act<W>),
    Enter(TaskId, Values<W>),
    Leave { succeeded: bool },
}

impl<W: Vocabulary> TaskFrame<W> {
    pub(crate) fn new(task: TaskId, args: Values<W>) -> Self {
        Self { task, args, progress: FrameProgress::Starting, tried: SmallVec::new(), acted: false }
    }

    /// The method that is running, and its variables.
    pub(crate) fn running(&self) -> Option<(u16, &[W::Value])> {
        match &self.progress {
            FrameProgress::Running { method, variables, .. } => Some((*method, variables)),
            _ => None,
        }
    }

    pub(crate) fn achieving(&mut self) -> Option<&mut AchieveStep<W>> {
        match &mut self.progress {
            FrameProgress::Running { achieving, .. } => achieving.as_deref_mut(),
            _ => None,
        }
    }

    pub(crate) fn position(&self, depth: usize) -> MethodPosition {
        MethodPosition {
            depth,
            task: self.task,
            method: self.running().map_or(0, |(method, _)| method),
        }
    }

    /// What the next move costs.
    pub(crate) fn cost(&self, task: &Task<W>) -> u32 {
        let picks = |method: u16| {
            task.methods.get(usize::from(method)).is_some_and(|method| method.pick.is_some())
        };
        match &self.progress {
            FrameProgress::Choosing(method) if picks(*method) => Plan::<W>::MOVE_UNITS,
            FrameProgress::LookingAhead(look) => look.cost(),
            FrameProgress::Running { achieving: Some(achieving), .. }
                if achieving.is_searching() =>
            {
                0
            }
            _ => 1,
        }
    }

    pub(crate) fn proceed(
        &mut self,
        depth: usize,
        task: &Task<W>,
        foreseen_choices: &mut ForeseenChoices<W>,
        context: &mut PlanContext<'_, W, impl Beliefs<W>>,
        meter: &mut Meter,
    ) -> FrameMove<W> {
        let position = self.position(depth);
        match &mut self.progress {
            FrameProgress::Starting => {
                self.progress = FrameProgress::Choosing(0);
                let is_over = match &task.ending {
                    Ending::Once | Ending::Each => false,
                    Ending::Until(goal) => context.is_met(goal, &self.args, &[]),
                    Ending::While(going) => !context.is_met(going, &self.args, &[]),
                };
                if is_over { FrameMove::Leave { succeeded: true } } else { FrameMove::Stay }
            }
            FrameProgress::Choosing(0) if task.look_ahead => {
                self.follow(depth, task, foreseen_choices, context);
                FrameMove::Stay
            }
            &mut FrameProgress::Choosing(method) => {
                self.consider(MethodPosition { method, ..position }, task, context)
            }
            FrameProgress::LookingAhead(_) => self.look(depth, foreseen_choices, context),
            FrameProgress::Running { achieving: slot @ Some(_), .. } => {
                match slot
                    .as_mut()
                    .map_or(AchieveMove::Done, |it| it.proceed(position, context, meter))
                {
                    AchieveMove::Stay => {}
                    AchieveMove::Paused => return FrameMove::Paused,
                    AchieveMove::Act(act) => return FrameMove::Act(act),
                    AchieveMove::Done => *slot = None,
                    AchieveMove::Failed => self.fail(depth, context.log),
                }
                FrameMove::Stay
            }
            FrameProgress::Running { method, variables, step, achieving } => {
                let next = task
                    .methods
                    .get(usize::from(*method))
                    .and_then(|method| method.steps.get(usize::from(*step)));
                *step = step.saturating_add(1);
                let bound = match next {
                    Some(Step::Act(call)) => {
                        call.bind(variables).map(|args| FrameMove::Act((call.word, args)))
                    }
                    Some(Step::Task(call)) => {
                        call.bind(variables).map(|args| FrameMove::Enter(call.word, args))
                    }
                    Some(Step::Achieve(call)) => call.bind(variables).map(|args| {
                        *achieving = Some(Box::new(AchieveStep::new(call.word, args)));
                        FrameMove::Stay
                    }),
                    None => return self.complete(task),
                };
                bound.unwrap_or(FrameMove::Leave { succeeded: false })
            }
        }
    }

    /// Begins a method. If this preempts a running method, that method has not failed, so it may be tried again
    /// later.
    pub(crate) fn begin(&mut self, depth: usize, choice: MethodChoice<W>, log: &mut NoteLog<W>) {
        let MethodChoice { task, method, variables } = choice;
        if self.running().is_some() {
            log.write(self.position(depth), || Finding::Replaced);
            self.tried.pop();
        }
        log.write(MethodPosition { depth, task, method }, || Finding::Begun(variables.clone()));
        self.tried.push((method, variables.iter().skip(self.args.len()).copied().collect()));
        self.progress = FrameProgress::Running { method, variables, step: 0, achieving: None };
    }

    /// Gives up the running method.
    pub(crate) fn fail(&mut self, depth: usize, log: &mut NoteLog<W>) {
        if self.running().is_some() {
            log.write(self.position(depth), || Finding::Failed);
        }
        self.progress = FrameProgress::Starting;
    }

    /// Whether the running method's `keep` conditions still hold.
    pub(crate) fn is_kept(
        &self,
        depth: usize,
        context: &mut PlanContext<'_, W, impl Beliefs<W>>,
    ) -> bool {
        let Some((method, variables)) = self.running() else { return true };
        let task = context.domain.task(self.task);
        task.and_then(|task| task.methods.get(usize::from(method))).is_none_or(|method| {
            context.work.owe(usize::from(!method.keep.is_empty()));
            context.are_met(self.position(depth), &method.keep, variables, &[])
        })
    }

    /// Begins the method at `position` if it applies, and otherwise goes on to the next.
    fn consider(
        &mut self,
        position: MethodPosition,
        task: &Task<W>,
        context: &mut PlanContext<'_, W, impl Beliefs<W>>,
    ) -> FrameMove<W> {
        let number = position.method;
        let Some(method) = task.methods.get(usize::from(number)).filter(|_| number < u16::MAX)
        else {
            return FrameMove::Leave {
                succeeded: matches!(task.ending, Ending::Each) && number < u16::MAX,
            };
        };
        let excluded = ExcludedAnswers { tried: [&self.tried, &[]], running: None };
        match context.choose(position, method, &self.args, excluded, &[]) {
            Some(variables) => {
                let choice = MethodChoice { task: self.task, method: number, variables };
                self.begin(position.depth, choice, context.log);
            }
            None => self.progress = FrameProgress::Choosing(number + 1),
        }
        FrameMove::Stay
    }

    /// Begins the method that a look ahead chose for this task if it still applies, and otherwise starts a new look
    /// ahead.
    fn follow(
        &mut self,
        depth: usize,
        task: &Task<W>,
        foreseen_choices: &mut ForeseenChoices<W>,
        context: &mut PlanContext<'_, W, impl Beliefs<W>>,
    ) {
        let foreseen = foreseen_choices.pop().filter(|choice| {
            let position = MethodPosition { depth, task: self.task, method: choice.method };
            choice.task == self.task
                && choice.variables.starts_with(&self.args)
                && self.tried.is_empty()
                && (task.methods.get(usize::from(choice.method))).is_some_and(|method| {
                    context.can_begin(position, method, &choice.variables, &[])
                })
        });
        match foreseen {
            Some(choice) => self.begin(depth, choice, context.log),
            None => {
                foreseen_choices.clear();
                self.progress = FrameProgress::LookingAhead(Box::new(Lookahead::new(self, depth)));
            }
        }
    }

    fn look(
        &mut self,
        depth: usize,
        foreseen_choices: &mut ForeseenChoices<W>,
        context: &mut PlanContext<'_, W, impl Beliefs<W>>,
    ) -> FrameMove<W> {
        let mut progress = std::mem::replace(&mut self.progress, FrameProgress::Starting);
        if let FrameProgress::LookingAhead(look) = &mut progress {
            match look.proceed(self, context) {
                LookaheadStatus::Looking => self.progress = progress,
                LookaheadStatus::Nothing => return FrameMove::Leave { succeeded: false },
                LookaheadStatus::Found(found) => {
                    *foreseen_choices = found;
                    if let Some(choice) = foreseen_choices.pop() {
                        self.begin(depth, choice, context.log);
                    }
                }
            }
        }
        FrameMove::Stay
    }

    /// A method has run to its end.
    fn complete(&mut self, task: &Task<W>) -> FrameMove<W> {
        self.progress = FrameProgress::Starting;
        match task.ending {
            Ending::Until(_) | Ending::Each => FrameMove::Stay,
            Ending::While(_) if std::mem::take(&mut self.acted) => {
                self.tried.clear();
                FrameMove::Stay
            }
            // A loop ends after a round with no action, because the following rounds would do nothing for ever.
            Ending::Once | Ending::While(_) => FrameMove::Leave { succeeded: true },
        }
    }
}
