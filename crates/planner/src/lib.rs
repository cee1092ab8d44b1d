//! Hierarchical task networks, decomposed on beliefs as they are reached.
//!
//! A [`Domain`] is tasks with ordered methods. A [`Plan`] is the stack of tasks that a character is
//! in the middle of. Each task picks its method when its turn comes, on what is believed by then,
//! and falls back to the next when a step fails. Decomposition is paid for in work units, and
//! pauses when they run out.
//!
//! This crate must never know what a test, a query or an action means: see [`Vocabulary`].

mod domain;
mod plan;

pub use domain::{
    Beliefs, Call, Condition, Domain, Ending, MAX_VARIABLES, Method, Pick, Step, Task, TaskId,
    Term, Values, Vocabulary, Word,
};
pub use plan::{Next, Plan};
