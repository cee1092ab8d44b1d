use std::collections::VecDeque;

use crate::{Domain, TaskId, Values, Vocabulary};

/// One thing that a [`Plan`](crate::Plan) found out about one method.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Note<W: Vocabulary> {
    /// How many tasks enclose this one.
    pub depth: usize,
    /// The task.
    pub task: TaskId,
    /// The method's position in it.
    pub method: u16,
    /// What was found.
    pub finding: Finding<W>,
}

/// What became of a method.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Finding<W: Vocabulary> {
    /// It was begun with these variables.
    Begun(Values<W>),
    /// A look ahead went into it with these variables.
    Supposed(Values<W>),
    /// One of its conditions did not hold.
    Unmet {
        /// The question.
        test: W::Test,
        /// Its arguments.
        args: Values<W>,
        /// The answer that it had to give.
        expected: bool,
    },
    /// Its pick had no answer that has not been tried.
    NoAnswer,
    /// It has had all of its tries.
    Tried,
    /// It was given up on the way.
    Failed,
    /// A better method or answer took over from it.
    Replaced,
    /// No actions reach this aim.
    NoPlan(W::Aim),
    /// A search, a look ahead or the nesting of tasks met its bound.
    Limit,
}

/// The latest notes, if they have been asked for.
#[derive(Clone, Debug)]
pub(crate) struct NoteLog<W: Vocabulary>(pub(crate) Option<VecDeque<Note<W>>>);

/// Which method a note is about, and how many tasks enclose it.
#[derive(Clone, Copy)]
pub(crate) struct MethodPosition {
    pub(crate) depth: usize,
    pub(crate) task: TaskId,
    pub(crate) method: u16,
}

const CAPACITY: usize = 256;

impl<W: Vocabulary> Note<W> {
    /// A line for a person, indented by depth, with words as they print for debugging.
    pub fn describe(&self, domain: &Domain<W>) -> String {
        let task = domain.task(self.task);
        let method = task.and_then(|task| task.methods.get(usize::from(self.method)));
        let finding = match &self.finding {
            Finding::Begun(variables) => format!("begun with {variables:?}"),
            Finding::Supposed(variables) => format!("supposed with {variables:?}"),
            Finding::Unmet { test, args, expected } => {
                format!("needs {test:?} of {args:?} to be {expected}")
            }
            Finding::NoAnswer => "has nothing to pick".into(),
            Finding::Tried => "has been tried".into(),
            Finding::Failed => "failed".into(),
            Finding::Replaced => "gave way to a better one".into(),
            Finding::NoPlan(aim) => format!("has no plan for {aim:?}"),
            Finding::Limit => "met a limit".into(),
        };
        let task = task.map_or("?", |task| &task.name);
        let method = method.map_or("?", |method| &method.name);
        format!("{}{task}/{method}: {finding}", "  ".repeat(self.depth))
    }
}

impl<W: Vocabulary> NoteLog<W> {
    pub(crate) fn write(&mut self, position: MethodPosition, finding: impl FnOnce() -> Finding<W>) {
        let Some(notes) = &mut self.0 else { return };
        if notes.len() == CAPACITY {
            notes.pop_front();
        }
        let MethodPosition { depth, task, method } = position;
        notes.push_back(Note { depth, task, method, finding: finding() });
    }
}

impl<W: Vocabulary> Default for NoteLog<W> {
    fn default() -> Self {
        Self(None)
    }
}
