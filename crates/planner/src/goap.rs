//! Goal-oriented action planning: A* over packed states.
//!
//! `def` is what a game writes, and `tables` is what is worked out from it once. A search narrows
//! that to what bears on its goal (`focus`), prices the goal (`estimate`), and tries to walk
//! straight there (`probe`). Failing that, `astar` expands states out of a `frontier`, with a
//! `sieve` to find the actions that can be taken. `search` meters and saves it.

mod astar;
mod def;
mod error;
mod estimate;
mod fact;
mod focus;
mod frontier;
mod lists;
mod named;
mod probe;
mod problem;
mod queue;
mod search;
mod sieve;
mod tables;

pub use def::{ActionDef, ActionId, Actions, ActionsDef};
pub use error::ProblemError;
pub use fact::{Effect, Flag, Integer, Requirement, Symbol};
pub use named::ProblemDef;
pub use problem::{Limits, Problem};
pub use search::{Bound, Search, Status};
