use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::Problem;

/// The most variables that a method can have: its task's parameters, then what it picks.
pub const MAX_VARIABLES: usize = 8;

/// The arguments of a call, or the variables of a method.
pub type Values<W> = SmallVec<[<W as Vocabulary>::Value; 3]>;

/// An action with its arguments.
pub type Act<W> = (<W as Vocabulary>::Action, Values<W>);

/// What the planner needs of anything in a [`Vocabulary`].
pub trait Word: Copy + Debug + PartialEq + Serialize + DeserializeOwned {}

impl<T: Copy + Debug + PartialEq + Serialize + DeserializeOwned> Word for T {}

/// The words that a domain is written in.
pub trait Vocabulary: Clone + Debug {
    /// What a variable holds.
    type Value: Word;
    /// A yes-or-no question to [`Beliefs`].
    type Test: Word;
    /// A question to [`Beliefs`] that has any number of answers.
    type Query: Word;
    /// A step that is carried out rather than decomposed.
    type Action: Word;
    /// A goal that is reached by search: see [`Beliefs::pose`].
    type Aim: Word;
}

/// All that the planner can ask of the one it plans for.
pub trait Beliefs<W: Vocabulary> {
    /// Whether `test` is believed to hold.
    fn holds(&mut self, test: W::Test, args: &[W::Value]) -> bool;

    /// The answers to `query`, best first. Each answer binds the same number of variables.
    fn answers(
        &mut self,
        query: W::Query,
        args: &[W::Value],
        answers: &mut SmallVec<[Values<W>; 8]>,
    );

    /// Whether `test` is expected to hold once `planned` has been carried out. Only a task that
    /// [looks ahead](Task::look_ahead) asks. By default, actions are expected to change nothing.
    fn holds_after(&mut self, _planned: &[Act<W>], test: W::Test, args: &[W::Value]) -> bool {
        self.holds(test, args)
    }

    /// The answers to `query` that are expected once `planned` has been carried out. By default, actions are
    /// expected to change nothing.
    fn answers_after(
        &mut self,
        _planned: &[Act<W>],
        query: W::Query,
        args: &[W::Value],
        answers: &mut SmallVec<[Values<W>; 8]>,
    ) {
        self.answers(query, args, answers);
    }

    /// The problem of reaching `aim` from what is believed now. With none, the step fails.
    fn pose(&mut self, _aim: W::Aim, _args: &[W::Value]) -> Option<Problem<Act<W>>> {
        None
    }
}

/// Every task that can be planned.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Domain<W: Vocabulary> {
    /// Indexed by [`TaskId`].
    pub tasks: Vec<Task<W>>,
}

/// A task's position in its [`Domain`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TaskId(pub u16);

/// Something to get done, and the ways of doing it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Task<W: Vocabulary> {
    /// Its name.
    pub name: String,
    /// When it counts as done.
    pub ending: Ending<W>,
    /// In order of preference. With none left to try, the task fails.
    pub methods: Vec<Method<W>>,
    /// Whether a method is begun only if its subtasks work out on what its actions are expected to
    /// do. The look goes as far as the first search, loop or subtask that does not look ahead, and
    /// the rest of the plan is decomposed when it is reached.
    pub look_ahead: bool,
}

/// When a [`Task`] counts as done.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub enum Ending<W: Vocabulary> {
    /// When a method has run to its end.
    Once,
    /// When this holds. After each method the task starts from the top, skipping what it has tried.
    Until(Condition<W>),
    /// When this no longer holds. After each method that succeeds the task starts afresh.
    While(Condition<W>),
    /// When every method has been begun with each of its answers. The task succeeds whichever of those fail.
    Each,
}

/// One way of doing a [`Task`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Method<W: Vocabulary> {
    /// Its name, which explains to a reader why its steps are taken.
    pub name: String,
    /// Binds further variables. The method is tried with one answer after another.
    pub pick: Option<Pick<W>>,
    /// All must hold for it to begin.
    pub conditions: Vec<Condition<W>>,
    /// All must hold for it to begin, before each action under it, and at each
    /// [review](crate::Plan::review). If one does not, the method fails.
    pub keep: Vec<Condition<W>>,
    /// Whether a [review](crate::Plan::review) lets it take over from a later method of its task,
    /// or from itself with a later answer.
    pub preempts: bool,
    /// Done in order. If one fails, so does the method.
    pub steps: Vec<Step<W>>,
}

/// How a [`Method`] chooses what to work with.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Pick<W: Vocabulary> {
    /// Where the answers come from.
    pub query: Call<W::Query, W>,
    /// How many answers to try before giving the method up.
    pub tries: u8,
}

/// A test, and the answer that it must give.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Condition<W: Vocabulary> {
    /// The question.
    pub test: Call<W::Test, W>,
    /// The answer.
    pub expected: bool,
}

/// One step of a [`Method`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub enum Step<W: Vocabulary> {
    /// Carry this out.
    Act(Call<W::Action, W>),
    /// Decompose this when it is reached.
    Task(Call<TaskId, W>),
    /// Search for the cheapest actions that reach this, and carry them out.
    Achieve(Call<W::Aim, W>),
}

/// A word with its arguments.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "T: Word")]
pub struct Call<T, W: Vocabulary> {
    /// The word.
    pub word: T,
    /// Its arguments.
    pub args: Vec<Term<W::Value>>,
}

/// An argument as written.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Term<V> {
    /// The method's variable with this number.
    Variable(u8),
    /// This value.
    Constant(V),
}

impl<W: Vocabulary> Domain<W> {
    /// The task with this id.
    pub fn task(&self, id: TaskId) -> Option<&Task<W>> {
        self.tasks.get(usize::from(id.0))
    }
}

impl<T, W: Vocabulary> Call<T, W> {
    /// The arguments' values, or `None` if one names a variable that is not there.
    pub fn bind(&self, variables: &[W::Value]) -> Option<Values<W>> {
        let value = |term: &Term<W::Value>| match term {
            Term::Variable(number) => variables.get(usize::from(*number)).copied(),
            Term::Constant(value) => Some(*value),
        };
        self.args.iter().map(value).collect()
    }
}

impl<W: Vocabulary> Default for Method<W> {
    fn default() -> Self {
        Self {
            name: String::new(),
            pick: None,
            conditions: Vec::new(),
            keep: Vec::new(),
            preempts: false,
            steps: Vec::new(),
        }
    }
}
