use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::Meter;

use crate::errand::{Errand, Leg};
use crate::explain::{Notebook, Site};
use crate::inquiry::{Inquiry, Spent};
use crate::lookahead::{Choice, Lookahead, Script, Sight};
use crate::{Act, Beliefs, Ending, Finding, Plan, Step, Task, TaskId, Values, Vocabulary};

/// One task that a character is in the middle of.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Frame<W: Vocabulary> {
    pub(crate) task: TaskId,
    pub(crate) args: Values<W>,
    pub(crate) progress: Progress<W>,
    /// The methods begun so far, each with what it picked. None is begun twice, so a task ends.
    pub(crate) tried: SmallVec<[(u16, Values<W>); 1]>,
    /// Whether an action has been handed out since the task last started afresh.
    pub(crate) acted: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) enum Progress<W: Vocabulary> {
    /// The task's ending is to be checked, and then its methods from the first.
    Starting,
    /// This method is the next to consider.
    Choosing(u16),
    Running {
        method: u16,
        variables: Values<W>,
        step: u16,
        errand: Option<Box<Errand<W>>>,
    },
    LookingAhead(Box<Lookahead<W>>),
}

/// What one move of the innermost task comes to.
pub(crate) enum Move<W: Vocabulary> {
    Stay,
    Paused,
    Act(Act<W>),
    Enter(TaskId, Values<W>),
    Leave { succeeded: bool },
}

impl<W: Vocabulary> Frame<W> {
    pub(crate) fn new(task: TaskId, args: Values<W>) -> Self {
        Self { task, args, progress: Progress::Starting, tried: SmallVec::new(), acted: false }
    }

    /// The method that is running, and its variables.
    pub(crate) fn running(&self) -> Option<(u16, &[W::Value])> {
        match &self.progress {
            Progress::Running { method, variables, .. } => Some((*method, variables)),
            _ => None,
        }
    }

    pub(crate) fn errand(&mut self) -> Option<&mut Errand<W>> {
        match &mut self.progress {
            Progress::Running { errand, .. } => errand.as_deref_mut(),
            _ => None,
        }
    }

    pub(crate) fn site(&self, depth: usize) -> Site {
        Site { depth, task: self.task, method: self.running().map_or(0, |(method, _)| method) }
    }

    /// What the next move costs.
    pub(crate) fn cost(&self, task: &Task<W>) -> u32 {
        let picks = |method: u16| {
            task.methods.get(usize::from(method)).is_some_and(|method| method.pick.is_some())
        };
        match &self.progress {
            Progress::Choosing(method) if picks(*method) => Plan::<W>::MOVE_UNITS,
            Progress::LookingAhead(look) => look.cost(),
            Progress::Running { errand: Some(errand), .. } if errand.is_searching() => 0,
            _ => 1,
        }
    }

    pub(crate) fn proceed(
        &mut self,
        depth: usize,
        task: &Task<W>,
        script: &mut Script<W>,
        inquiry: &mut Inquiry<'_, W, impl Beliefs<W>>,
        meter: &mut Meter,
    ) -> Move<W> {
        let site = self.site(depth);
        match &mut self.progress {
            Progress::Starting => {
                self.progress = Progress::Choosing(0);
                let is_over = match &task.ending {
                    Ending::Once => false,
                    Ending::Until(goal) => inquiry.is_met(goal, &self.args, &[]),
                    Ending::While(going) => !inquiry.is_met(going, &self.args, &[]),
                };
                if is_over { Move::Leave { succeeded: true } } else { Move::Stay }
            }
            Progress::Choosing(0) if task.look_ahead => {
                self.follow(depth, task, script, inquiry);
                Move::Stay
            }
            &mut Progress::Choosing(method) => {
                self.consider(Site { method, ..site }, task, inquiry)
            }
            Progress::LookingAhead(_) => self.look(depth, script, inquiry),
            Progress::Running { errand: slot @ Some(_), .. } => {
                match slot.as_mut().map_or(Leg::Done, |it| it.proceed(site, inquiry, meter)) {
                    Leg::Stay => {}
                    Leg::Paused => return Move::Paused,
                    Leg::Act(act) => return Move::Act(act),
                    Leg::Done => *slot = None,
                    Leg::Failed => self.fail(depth, inquiry.notebook),
                }
                Move::Stay
            }
            Progress::Running { method, variables, step, errand } => {
                let next = task
                    .methods
                    .get(usize::from(*method))
                    .and_then(|method| method.steps.get(usize::from(*step)));
                *step = step.saturating_add(1);
                let bound = match next {
                    Some(Step::Act(call)) => {
                        call.bind(variables).map(|args| Move::Act((call.word, args)))
                    }
                    Some(Step::Task(call)) => {
                        call.bind(variables).map(|args| Move::Enter(call.word, args))
                    }
                    Some(Step::Achieve(call)) => call.bind(variables).map(|args| {
                        *errand = Some(Box::new(Errand::new(call.word, args)));
                        Move::Stay
                    }),
                    None => return self.complete(task),
                };
                bound.unwrap_or(Move::Leave { succeeded: false })
            }
        }
    }

    /// Begins a method. One that was running has not failed, so it may be come back to.
    pub(crate) fn begin(&mut self, depth: usize, choice: Choice<W>, notebook: &mut Notebook<W>) {
        let Choice { task, method, variables } = choice;
        if self.running().is_some() {
            notebook.write(self.site(depth), || Finding::Replaced);
            self.tried.pop();
        }
        notebook.write(Site { depth, task, method }, || Finding::Begun(variables.clone()));
        self.tried.push((method, variables.iter().skip(self.args.len()).copied().collect()));
        self.progress = Progress::Running { method, variables, step: 0, errand: None };
    }

    /// Gives up the running method.
    pub(crate) fn fail(&mut self, depth: usize, notebook: &mut Notebook<W>) {
        if self.running().is_some() {
            notebook.write(self.site(depth), || Finding::Failed);
        }
        self.progress = Progress::Starting;
    }

    /// Whether what the running method must keep still holds.
    pub(crate) fn is_kept(
        &self,
        depth: usize,
        inquiry: &mut Inquiry<'_, W, impl Beliefs<W>>,
    ) -> bool {
        let Some((method, variables)) = self.running() else { return true };
        let task = inquiry.domain.task(self.task);
        task.and_then(|task| task.methods.get(usize::from(method))).is_none_or(|method| {
            inquiry.tally.owe(usize::from(!method.keep.is_empty()));
            inquiry.are_met(self.site(depth), &method.keep, variables, &[])
        })
    }

    /// Begins the method at `site` if it applies, and otherwise goes on to the next.
    fn consider(
        &mut self,
        site: Site,
        task: &Task<W>,
        inquiry: &mut Inquiry<'_, W, impl Beliefs<W>>,
    ) -> Move<W> {
        let number = site.method;
        let Some(method) = task.methods.get(usize::from(number)).filter(|_| number < u16::MAX)
        else {
            return Move::Leave { succeeded: false };
        };
        let spent = Spent { tried: [&self.tried, &[]], running: None };
        match inquiry.choose(site, method, &self.args, spent, &[]) {
            Some(variables) => {
                let choice = Choice { task: self.task, method: number, variables };
                self.begin(site.depth, choice, inquiry.notebook);
            }
            None => self.progress = Progress::Choosing(number + 1),
        }
        Move::Stay
    }

    /// Begins the method that was foreseen for this task if it still applies, or else looks again.
    fn follow(
        &mut self,
        depth: usize,
        task: &Task<W>,
        script: &mut Script<W>,
        inquiry: &mut Inquiry<'_, W, impl Beliefs<W>>,
    ) {
        let foreseen = script.pop().filter(|choice| {
            let site = Site { depth, task: self.task, method: choice.method };
            choice.task == self.task
                && choice.variables.starts_with(&self.args)
                && self.tried.is_empty()
                && (task.methods.get(usize::from(choice.method)))
                    .is_some_and(|method| inquiry.can_begin(site, method, &choice.variables, &[]))
        });
        match foreseen {
            Some(choice) => self.begin(depth, choice, inquiry.notebook),
            None => {
                script.clear();
                self.progress = Progress::LookingAhead(Box::new(Lookahead::new(self, depth)));
            }
        }
    }

    fn look(
        &mut self,
        depth: usize,
        script: &mut Script<W>,
        inquiry: &mut Inquiry<'_, W, impl Beliefs<W>>,
    ) -> Move<W> {
        let mut progress = std::mem::replace(&mut self.progress, Progress::Starting);
        if let Progress::LookingAhead(look) = &mut progress {
            match look.proceed(self, inquiry) {
                Sight::Looking => self.progress = progress,
                Sight::Nothing => return Move::Leave { succeeded: false },
                Sight::Found(found) => {
                    *script = found;
                    if let Some(choice) = script.pop() {
                        self.begin(depth, choice, inquiry.notebook);
                    }
                }
            }
        }
        Move::Stay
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
