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
//! | give someone a goal, and see how they go about it | [`World::interrupt`], [`World::explain_plan`] |
//! | make something happen | [`World::happen`], or [`World::record`] and [`World::witness`] |
//! | find out what someone thinks | [`World::ask`], [`World::belief`], [`World::who_knows`] |
//! | read and change relationships | [`World::regard`], [`World::ties`], [`World::set_tie`], [`World::reputation`], [`World::price`] |
//! | read and change feelings | [`World::mood`], [`World::need`], [`World::stir`], [`World::give_role`] |
//! | find out why, or forbid it | [`World::explain`], [`World::veto`] |
//! | pass the word | [`World::send`] |
//! | keep a quest on its rails | [`World::pin`], [`World::make_exact`], [`World::forbid_telling`], [`World::erase`] |
//! | hear what happened | [`World::news`], [`World::quests`] |
//! | keep it | [`World::save`], [`World::save_in_background`] |
//! | change its content | `World::patch` |
//! | hold more than RAM does | [`World::set_memory_budget`], [`World::set_settlement_control`] |

mod character;
mod chronicle;
mod codec;
mod control;
mod cue;
mod dormancy;
mod drive;
mod entity;
mod error;
mod event;
mod feelings;
#[cfg(feature = "content")]
mod found;
mod goals;
mod groups;
mod inspect;
#[cfg(feature = "content")]
mod introduce;
mod load;
mod message;
mod news;
mod paging;
#[cfg(feature = "content")]
mod patch;
#[cfg(feature = "speech")]
mod phrasebook;
mod population;
mod quest;
mod recall;
mod save;
mod shift;
mod snapshot;
mod step;
mod table;
mod things;
mod ties;
mod trade;
mod world;

pub use cue::Cue;
pub use drive::{Control, Intent, IntentId};
pub use error::{
    CueError, EventError, GoalError, HeartError, LoadError, MemoryError, MessageError, SaveError,
    SpawnError, Stale, StepError, ThingError,
};
pub use event::{EventDef, Glimpse};
pub use feelings::RoleInfo;
#[cfg(feature = "content")]
pub use found::{GrowError, WorldDef};
pub use inspect::{NpcInfo, PlaceInfo, Summary};
pub use message::Message;
pub use news::{News, NewsKind};
#[cfg(feature = "content")]
pub use patch::{Change, How, PatchError, PatchMode, PatchReport};
pub use population::NpcDef;
pub use quest::{ClosedBy, Quest, QuestId};
pub use save::Saving;
pub use step::StepReport;
pub use things::{ThingDef, ThingInfo};
pub use townsfolk_affect::{ConsequenceRule, Origin, Temper, TemperError};
#[cfg(feature = "content")]
pub use townsfolk_content::{Content, ContentError, Problem};
pub use townsfolk_core::{
    AccountId, Action, Concept, DeedId, EventId, Failure, GameTime, GroupId, Holder, Notion, NpcId,
    Outcome, PagingError, Part, Payment, PlaceId, SettlementId, Subject, SubjectKind, ThingId,
    TimeError,
};
pub use townsfolk_memory::{MemoryParams, ParamError, Prefer, Recollection, Source, Strength};
pub use townsfolk_mind::{Belief, DayPart, Explanation, Felt, Lead, Utterance, Weighed, When};
pub use townsfolk_scheduler::{Budget, Pace};
pub use townsfolk_social::{
    Audience, Claim, PastWeight, Policy, Reception, Reputation, SocialParams, Tie, TieError,
    TieKind, TieQuery,
};
#[cfg(feature = "sled")]
pub use townsfolk_store::SledStore;
pub use townsfolk_store::{FormatError, PageStore, PagingStats, RamStore};
pub use world::World;

#[cfg(all(doctest, feature = "content"))]
#[doc = include_str!("../../../README.md")]
struct Readme;
