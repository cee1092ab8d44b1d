//! Which goal a character pursues: the routine's, or whatever outweighs it.
//!
//! This folder owns [`GoalState`]. It reads feelings, memory and ties, tells `plan` which goal to work
//! on, and settles the feelings behind a goal that has ended. It never writes memory or ties.
//!
//! | file | covers |
//! |---|---|
//! | `goal_state` | following the routine, turning aside from it, and coming back |
//! | `next_action` | the loop that runs until there is an action for the body |
//! | `options` | weighing remedies and roles, and taking the best of all the options |
//! | `drives` | weighing needs and fright |
//! | `same_way` | picking where to meet a need by what else lies that way |
//! | `novelty` | weighing a look at a strange place |
//! | `absorption` | how pleasure weakens other wants |
//! | `restraints` | what is ruled out, whatever it weighs |
//! | `orders` | carrying out the game's orders, and reporting their ends |
//! | `appointment` | being somewhere because the game says so |

mod absorption;
mod appointment;
mod drives;
mod goal_state;
mod next_action;
mod novelty;
mod options;
mod orders;
mod restraints;
mod same_way;

pub(crate) use appointment::APPOINTMENT_GOAL;
pub(crate) use drives::PANIC;
pub(crate) use goal_state::{GoalState, Pursuit};
pub(crate) use options::{Candidate, Motive, TermLabel, WeighedOptions};
pub use orders::OrderEnd;
