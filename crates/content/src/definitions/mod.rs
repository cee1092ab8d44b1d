//! What content compiles to, and what a world is made from. Nothing here reads a file or reports a problem.

mod event_plan;
mod growth;
mod keys;
mod population_plan;
mod variety;

use serde::{Deserialize, Serialize};
use townsfolk_core::Catalog;
use townsfolk_mind::{InitialMemory, MindRules};
use townsfolk_social::Kinds;
use townsfolk_stage::Layout;

pub(crate) use self::event_plan::EventKey;
pub use self::event_plan::EventPlan;
pub use self::growth::Growth;
pub use self::keys::{ContentKeys, KeyedDefinitions};
pub use self::population_plan::{
    GroupPlan, LevelPlan, PersonPlan, PopulationPlan, ThingPlan, TiePlan,
};

pub(crate) use self::variety::Variety;

/// What is inside [`Content`](crate::Content).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CompiledContent {
    /// The kinds of things, and the deeds.
    pub catalog: Catalog,
    /// The kinds of tie.
    pub kinds: Kinds,
    /// How characters behave.
    pub rules: MindRules,
    /// The places of each settlement that was written.
    pub layouts: Vec<Layout>,
    /// For each layout, what everyone who lives in it knows.
    pub lore: Vec<Vec<InitialMemory>>,
    /// The settlements, people and things that were written.
    pub population_plan: PopulationPlan,
    /// The keys of its people, things and groups.
    pub written: ContentKeys,
    /// Whether faint memories can come back wrong.
    pub false_recall: bool,
    /// Fluent text. A later message replaces an earlier one.
    pub speech: Vec<String>,
    /// How to make more.
    pub growth: Option<Growth>,
}
