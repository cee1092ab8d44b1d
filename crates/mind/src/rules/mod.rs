//! How characters behave: the part of content that minds read.
//!
//! Everything here is shared by all characters, and only a patch changes it. This folder touches no
//! character's state, and uses no other folder.

mod archetype;
mod comparison;
mod constants;
mod deed_script;
mod disposition;
mod dormant_span;
mod exchange_script;
mod history;
mod initial_memory;
mod instinct;
mod life;
mod manners;
mod mind_rules;
mod routine;
mod story;
mod vocabulary;

pub use archetype::{Archetype, ArchetypeId, Identity, MembershipRule, Reaction};
pub use comparison::{Comparison, Measure, Relation};
pub use constants::{ConstantDef, Constants, Resolved};
pub use deed_script::{DeedEffect, DeedOutcome, DeedScript};
pub use disposition::Disposition;
pub use dormant_span::DormantSpan;
pub use exchange_script::{AcceptRule, ExchangeScript, RoleEffect};
pub use history::{Habit, HistoryRules};
pub use initial_memory::InitialMemory;
pub use instinct::Instinct;
pub use life::{KinTies, LifeEvent, LifeRules, LifeStage, MarriageRules};
pub use manners::{Judgement, Manners, Parties, TieShift, TieSteps};
pub use mind_rules::{MeansDef, MindRules};
pub(crate) use routine::Timetable;
pub use routine::{PersonalRoutine, Routine, RoutineSlot};
pub use story::{Beat, ChronicleRules, StoryPattern};
pub use vocabulary::{
    Aim, Goal, Query, Signature, TaskCall, TaskValue, Test, ValueType, Verb, Words,
};
