//! Planning for game characters: hierarchical task networks, and goal-oriented action planning.
//!
//! A [`Domain`] is tasks with ordered methods. A [`Plan`] is the stack of tasks that a character is
//! in the middle of. Each task picks its method when its turn comes, on what is believed by then or
//! by looking ahead, and falls back to the next when a step fails.
//!
//! A [`Search`] finds the cheapest way through some [`Actions`] to a [`Problem`]'s goal. It works
//! alone, or for a method with a [`Step::Achieve`]. Both planners are paid for in work units, pause
//! when those run out, and can be saved while paused.
//!
//! ```
//! use townsfolk_planner::{ActionsDef, Problem, Search, Status};
//!
//! let mut def = ActionsDef::new();
//! let (coins, fed) = (def.integer(), def.flag());
//! def.action("work", 2.0).does(coins.plus(2));
//! def.action("dine", 1.0).needs(coins.at_least(5)).does(coins.plus(-5)).does(fed.set(true));
//! def.action("forage", 9.0).does(fed.set(true));
//!
//! let mut problem = Problem::new(def.build()?);
//! problem.given(coins.set(1))?.want(fed.is(true))?;
//!
//! let mut search = Search::new(problem);
//! assert_eq!(search.finish(), Status::Found);
//! assert!(search.steps().eq(&["work", "work", "dine"]));
//! # Ok::<(), townsfolk_planner::ProblemError>(())
//! ```
//!
//! Games save plans and searches in serde formats of their own, so a field keeps the name that it was first saved under.
//!
//! This crate must never know what a fact, a test or an action means: see [`Vocabulary`].

mod achieve_step;
mod backoff;
mod domain;
mod explain;
mod goap;
mod lookahead;
mod plan;
mod plan_context;
mod review;
mod task_frame;

pub use backoff::Backoff;
pub use domain::{
    Act, Beliefs, Call, Condition, Domain, Ending, MAX_VARIABLES, Method, Pick, Step, Task, TaskId,
    Term, Values, Vocabulary, Word,
};
pub use explain::{Finding, Note};
pub use goap::{
    ActionDef, ActionId, Actions, ActionsDef, Bound, Effect, Flag, Integer, Limits, Problem,
    ProblemDef, ProblemError, Requirement, Search, Status, Symbol,
};
pub use plan::{Next, Plan};
pub use review::Review;
