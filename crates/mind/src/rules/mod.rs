//! How characters behave: the part of content that minds read.
//!
//! Everything here is shared by all characters, and only a patch changes it. This folder touches no
//! character's state, and uses no other folder.

mod archetype;
mod disposition;
mod dormant_span;
mod initial_memory;
mod instinct;
mod manners;
mod mind_rules;
mod routine;
mod vocabulary;

pub use archetype::{Archetype, ArchetypeId, Identity, MembershipRule, Reaction};
pub use disposition::Disposition;
pub use dormant_span::DormantSpan;
pub use initial_memory::InitialMemory;
pub use instinct::Instinct;
pub use manners::{Judgement, Manners, TieShift, TieSteps};
pub use mind_rules::{MeansDef, MindRules};
pub(crate) use routine::Timetable;
pub use routine::{Routine, RoutineSlot};
pub use vocabulary::{Aim, Goal, Query, Signature, TaskValue, Test, ValueType, Verb, Words};
