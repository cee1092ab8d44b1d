//! Minds for thousands of persistent game characters. [`World`] is all that a game calls.
//!
//! This crate joins minds to stages. It must never decide anything for a character, print, or read
//! the wall clock.
//!
//! | to | call |
//! |---|---|
//! | get a world | [`World::load`], or `World::new` from `Content` |
//! | advance time | [`World::step`] each frame; [`World::live`] to bake; [`World::skip_towards`] to pass days |
//! | move characters yourself | [`World::set_control`], [`World::intents`], [`World::report`] |
//! | tell characters what they see | [`World::perceive`], [`World::enter_view`], or a [`SightGrid`] |
//! | put the player among them | [`NpcDef::player`], [`World::move_to`], [`World::tell`], [`World::give`] |
//! | direct them | [`World::commit`], [`World::set_banned`], [`World::reserve`], [`World::give_past`] |
//! | reproduce a run | [`World::start_recording`], [`Replay`] |
//! | give someone a goal, and see how they go about it | [`World::interrupt`], [`World::explain_plan`] |
//! | make something happen | [`World::happen`], or [`World::record`] and [`World::witness`] |
//! | find out what someone thinks | [`World::ask`], [`World::belief`], [`World::who_knows`], [`World::thought`] |
//! | read and change relationships | [`World::regard`], [`World::ties`], [`World::set_tie`], [`World::reputation`], [`World::price`] |
//! | read and change feelings | [`World::mood`], [`World::need`], [`World::stir`], [`World::give_role`] |
//! | find out why, or forbid it | [`World::explain`], [`World::veto`] |
//! | pass the word | [`World::send`] |
//! | keep a quest on its rails | [`World::pin`], [`World::make_exact`], [`World::forbid_telling`], [`World::erase`] |
//! | hear what happened | [`World::news`], [`World::quests`] |
//! | keep it | [`World::save`], [`World::save_in_background`] |
//! | change its content | `World::patch`, or `LiveContent` as it is edited |
//! | hold more than RAM does | [`World::set_memory_budget`], [`World::set_settlement_control`] |

#[macro_use]
mod persist;

mod commitments;
mod context;
mod defs;
mod error;
mod events;
mod game_ids;
#[cfg(feature = "content")]
mod live_content;
mod membership_rules;
mod news;
mod npcs;
mod places;
mod quests;
mod sight_grid;
mod table;
mod world;

pub use commitments::{Commitment, CommitmentDef, CommitmentId, Risk};
#[cfg(feature = "speech")]
pub use defs::SpeechError;
#[cfg(feature = "content")]
pub use defs::patch::{Change, How, PatchError, PatchMode, PatchReport};
pub use error::{
    CommitError, CueError, EventError, GameIdError, GoalError, HeartError, LoadError, MemoryError,
    MessageError, SaveError, SpawnError, Stale, StepError, ThingError,
};
pub use events::{EventDef, Glimpse};
#[cfg(feature = "content")]
pub use live_content::LiveContent;
pub use news::{News, NewsKind};
pub use npcs::NpcDef;
pub use persist::{Recording, Replay, ReplayError, Saving};
pub use quests::{ClosedBy, Quest, QuestId};
pub use sight_grid::{GridError, SightGrid};
pub use townsfolk_affect::{ConsequenceRule, Origin, RangeError, Temper};
#[cfg(feature = "content")]
pub use townsfolk_content::{Content, ContentError, Excerpt, Problem};
#[doc(hidden)]
pub use townsfolk_core::spelling;
pub use townsfolk_core::{
    AccountId, Action, Concept, DeedId, EventId, Failure, GameTime, Gender, GroupId, Holder,
    Notion, NpcId, Outcome, PagingError, Part, Payment, PlaceId, SettlementId, Subject,
    SubjectKind, ThingId, TimeError,
};
pub use townsfolk_memory::{
    MemoryParamError, MemoryParams, Prefer, Recollection, Source, Strength,
};
pub use townsfolk_mind::{
    Belief, DayPart, Explanation, Felt, Lead, ThoughtBubble, Utterance, Weighed, When,
};
pub use townsfolk_scheduler::{Budget, Pace};
pub use townsfolk_social::{
    Audience, Claim, PastWeight, Policy, Reception, Reputation, SocialParams, Tie, TieError,
    TieKind, TieQuery,
};
pub use townsfolk_stage::Ban;
#[cfg(feature = "sled")]
pub use townsfolk_store::SledStore;
pub use townsfolk_store::{FormatError, PageStore, PagingStats, RamStore};
pub use world::World;
pub use world::api::{
    Control, Cue, Intent, IntentId, Message, NpcInfo, PlaceInfo, Remark, RoleInfo, Summary,
    ThingDef, ThingInfo,
};
#[cfg(feature = "content")]
pub use world::api::{GrowError, WorldDef};
pub use world::step::StepReport;

#[cfg(all(doctest, feature = "content"))]
#[doc = include_str!("../../../README.md")]
struct Readme;
