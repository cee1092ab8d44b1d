//! Goal-oriented action planning: A* over packed states.
//!
//! `def` is what a game declares, and `tables` is what is worked out from that once. A search drops what is
//! irrelevant to its goal (`focus`), finds a lower bound on the goal's cost (`estimate`), and tries a greedy walk
//! to the goal (`probe`). If the walk fails, `astar` expands states from a `frontier`, using the `precondition_index` to find
//! the actions that can be taken. `search` charges for the work, and saves and loads it.

mod astar;
mod def;
mod error;
mod estimate;
mod fact;
mod focus;
mod frontier;
mod lists;
mod named;
mod precondition_index;
mod probe;
mod problem;
mod queue;
mod search;
mod tables;

pub use def::{ActionDef, ActionId, Actions, ActionsDef};
pub use error::ProblemError;
pub use fact::{Effect, Flag, Integer, Requirement, Symbol};
pub use named::ProblemDef;
pub use problem::{Limits, Problem};
pub use search::{Bound, Search, Status};
