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
//! | `event_words` | the tests and queries about events |
//! | `dealings` | the exchanges and promises that they remember |
//! | `answer` | deciding whether to accept an exchange |
//! | `foresight` | those tests, for a task that looks ahead |
//! | `problem` | the search problem behind `plan_to`, `plan_to_have` and `plan_to_do` |
//! | `verbs` | the action that each verb stands for |
//! | `pack` | making room in a full pack |

mod answer;
mod conditions;
mod dealings;
mod event_words;
mod foresight;
mod pack;
mod plan_state;
mod planner_view;
mod problem;
mod verbs;

pub use answer::{Answer, Reason};
pub use dealings::Dealing;
pub(crate) use dealings::Dealings;
pub(crate) use plan_state::{PlanState, Waiting, is_long};
pub(crate) use planner_view::PlannerView;
pub(crate) use verbs::action_of;
