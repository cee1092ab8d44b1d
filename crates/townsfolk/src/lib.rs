//! Minds for thousands of persistent game characters. [`World`] is all that a game calls.
//!
//! This crate joins minds to stages. It must never decide anything for a character, print, or read
//! the wall clock.
//!
//! | to | call |
//! |---|---|
//! | get a world | [`World::load`], or `World::new` from `Content` |
//! | advance time | [`World::step`] each frame; [`World::live`] to bake |
//! | move characters yourself | [`World::set_control`], [`World::intents`], [`World::report`] |
//! | tell characters what they see | [`World::perceive`] |
//! | hear what happened | [`World::events`], [`World::quests`] |
//! | keep it | [`World::save`] |

mod cue;
mod drive;
mod error;
mod event;
#[cfg(feature = "content")]
mod found;
mod inspect;
mod population;
mod quest;
mod recall;
mod save;
mod shift;
mod step;
mod table;
mod things;
mod world;

pub use cue::Cue;
pub use drive::{Control, Intent, IntentId};
pub use error::{CueError, LoadError, SaveError, SpawnError, Stale, StepError, ThingError};
pub use event::{Event, EventKind};
#[cfg(feature = "content")]
pub use found::{GrowError, WorldDef};
pub use inspect::{NpcInfo, PlaceInfo, Summary};
pub use population::NpcDef;
pub use quest::{ClosedBy, Quest, QuestId};
pub use step::StepReport;
pub use things::{ThingDef, ThingInfo};
#[cfg(feature = "content")]
pub use townsfolk_content::{Content, ContentError, Problem};
pub use townsfolk_core::{
    Action, Concept, DeedId, Failure, GameTime, Holder, NpcId, Outcome, PlaceId, SettlementId,
    Subject, SubjectKind, ThingId, TimeError,
};
pub use townsfolk_memory::{Prefer, Recollection, Source, Strength};
pub use townsfolk_mind::Lead;
pub use townsfolk_scheduler::{Budget, Pace};
pub use townsfolk_store::FormatError;
pub use world::World;

#[cfg(all(doctest, feature = "content"))]
#[doc = include_str!("../../../README.md")]
struct Readme;
