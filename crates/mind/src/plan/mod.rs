//! From a goal to the next action, on beliefs alone.
//!
//! This folder owns [`PlanState`]: the plan, what the mind is waiting for, and the search log of the goal
//! in hand. It reads memory, ties and dread. It writes them only for the verbs that happen in the head, such
//! as `blame`. It never picks a goal, which is for `choose`.
//!
//! | file | covers |
//! |---|---|
//! | `planner_view` | the planner's tests and queries |
//! | `conditions` | comparisons, and the tests that are not about things |
//! | `foresight` | those tests, for a task that looks ahead |
//! | `problem` | the search problem behind `plan_to`, `plan_to_have` and `plan_to_do` |
//! | `verbs` | the action that each verb stands for |
//! | `pack` | making room in a full pack |

mod conditions;
mod foresight;
mod pack;
mod plan_state;
mod planner_view;
mod problem;
mod verbs;

pub(crate) use plan_state::{PlanState, Waiting, is_long};
pub(crate) use planner_view::PlannerView;
