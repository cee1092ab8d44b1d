//! What people are taken to do at the history level, where days pass at a stride.

use serde::{Deserialize, Serialize};
use townsfolk_core::Concept;
use townsfolk_planner::Condition;

use super::{ArchetypeId, Query, TaskCall, Verb, Words};

/// How life goes at the history level.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HistoryRules {
    /// How many chats someone has in a day, if all whom they meet are friends.
    pub chats: f32,
    /// Those who take no part, such as infants.
    pub left_out: Vec<ArchetypeId>,
    /// What people do now and then.
    pub habits: Vec<Habit>,
}

/// Something that people do now and then at the history level, if they have cause to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Habit {
    /// How many times a year it comes into their heads.
    pub a_year: f32,
    /// Who has it. If there are none, everyone does.
    pub archetypes: Vec<ArchetypeId>,
    /// Who does not.
    pub left_out: Vec<ArchetypeId>,
    /// The queries that bind its variables, in order.
    pub picks: Vec<TaskCall<Query>>,
    /// All must hold.
    pub when: Vec<Condition<Words>>,
    /// What they do: cause an event, propose an exchange, or tell or take back a lie.
    pub step: TaskCall<Verb>,
    /// The kind of place where an event happens, if not where they work.
    pub at: Option<Concept>,
    /// How many others are there.
    pub onlookers: u8,
}

impl Default for HistoryRules {
    fn default() -> Self {
        Self { chats: 6.0, left_out: Vec::new(), habits: Vec::new() }
    }
}
