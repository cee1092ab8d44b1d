use serde::{Deserialize, Serialize};
use townsfolk_core::GameTime;
use townsfolk_planner::Condition;

use super::{DeedEffect, Measure, TaskCall, Words};

/// How an exchange is answered, and what follows from the answer.
///
/// An exchange is a deed that others answer. Proposing it is an ordinary scripted deed, whose first arguments are those
/// who are asked. The variables here are the asker, and then that deed's arguments.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExchangeScript {
    /// How many people take part, the asker included.
    pub roles: u8,
    /// Someone who is asked accepts if those of these that apply to them add up to more than 0.
    pub rules: Vec<AcceptRule>,
    /// What happens if all accept.
    pub accepted: Vec<RoleEffect>,
    /// What happens otherwise.
    pub refused: Vec<RoleEffect>,
    /// What happens if it was promised, and was not accepted in time.
    pub broken: Vec<RoleEffect>,
}

/// One reason to accept an exchange, or to refuse it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AcceptRule {
    /// The one role that weighs it, if not all who are asked.
    pub role: Option<u8>,
    /// All must hold, by the beliefs of whoever is asked.
    pub when: Vec<Condition<Words>>,
    /// What it counts for. A negative weight is a reason to refuse.
    pub weight: f32,
    /// What the weight is multiplied by.
    pub by: Option<TaskCall<Measure>>,
    /// The reason in words, such as `is frightened`.
    pub because: String,
}

/// An effect, with the role that counts as its doer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoleEffect {
    /// The role's position, with the asker as 0.
    pub role: u8,
    /// What they do.
    pub effect: TaskCall<DeedEffect>,
}

impl ExchangeScript {
    /// The most rules, which bounds the cost of an answer.
    pub const RULES: usize = 24;
    /// The most exchanges that can follow one from another. No more are proposed after this many.
    pub const TURNS: u8 = 8;
    /// How long an answer is waited for. Silence is then taken for a refusal.
    pub const PATIENCE: GameTime = GameTime::minutes(10);
    /// How long a character remembers having taken part in an exchange.
    pub const REMEMBERED: GameTime = GameTime::days(90);
}
