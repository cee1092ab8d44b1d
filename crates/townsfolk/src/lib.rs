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
//! | give someone a goal, and see how they go about it | [`World::order`], [`World::interrupt`], [`World::explain_plan`] |
//! | tell characters the game's own facts | [`World::set_var`], [`World::believed_var`], [`World::date`] |
//! | change the world | [`World::add_place`], [`World::set_cut`], [`World::set_destroyed`], [`World::set_home`], [`World::set_archetype`] |
//! | make something happen | [`World::happen`], or [`World::record`] and [`World::witness`] |
//! | find out what someone thinks | [`World::ask`], [`World::belief`], [`World::who_knows`], [`World::thought`] |
//! | read and change relationships | [`World::regard`], [`World::ties`], [`World::set_tie`], [`World::reputation`], [`World::price`] |
//! | read and change feelings | [`World::mood`], [`World::need`], [`World::stir`], [`World::give_role`] |
//! | find out why, or forbid it | [`World::explain`], [`World::why_not`], [`World::veto`] |
//! | pass the word | [`World::send`] |
//! | keep a quest on its rails | [`World::pin`], [`World::make_exact`], [`World::forbid_telling`], [`World::erase`] |
//! | hear what happened | [`World::news`], [`World::quests`] |
//! | let years pass, and read what came of them | [`World::live_as_history`], [`World::census`], [`World::chronicle`], [`World::stories`] |
//! | keep it | [`World::save`], [`World::save_in_background`] |
//! | change its content | `World::patch`, or `LiveContent` as it is edited |
//! | hold more than RAM does | [`World::set_memory_budget`], [`World::set_settlement_control`] |

#[macro_use]
mod persist;

mod chronicle;
mod commitments;
mod context;
mod defs;
mod error;
mod events;
mod exchanges;
mod game_ids;
#[cfg(feature = "content")]
mod live_content;
mod lives;
mod membership_rules;
mod namesakes;
mod news;
mod npcs;
mod orders;
mod places;
mod quests;
mod sight_grid;
mod table;
mod variables;
mod world;

pub use chronicle::{Entry, Story};
pub use commitments::{Commitment, CommitmentDef, CommitmentId, Risk};

#[cfg(feature = "content")]
pub use defs::patch::{Change, How, PatchError, PatchMode, PatchReport};
pub use error::{
    ArchetypeError, CommitError, CueError, EventError, ExchangeError, GameIdError, GoalError,
    HeartError, LoadError, MemoryError, MessageError, PlaceError, SaveError, SpawnError, Stale,
    StepError, ThingError, VarError,
};
pub use events::{EventDef, Glimpse};
pub use exchanges::{
    Exchange, ExchangeDef, ExchangeEnd, ExchangeId, ExchangeInfo, Promise, PromiseEnd, PromiseId,
};
#[cfg(feature = "content")]
pub use live_content::LiveContent;
pub use lives::{Kin, LifeInfo};
pub use news::{News, NewsKind, WorldChange};
pub use npcs::NpcDef;
pub use orders::{Order, OrderDef, OrderId};
pub use persist::{Recording, Replay, ReplayError, Saving};
pub use quests::{ClosedBy, Quest, QuestId};
pub use sight_grid::{GridError, SightGrid};
pub use townsfolk_affect::{ConsequenceRule, Origin, RangeError, Temper};
#[cfg(feature = "content")]
#[doc(hidden)]
pub use townsfolk_content::suggest;
#[cfg(feature = "content")]
pub use townsfolk_content::{Content, ContentError, Excerpt, Problem};
#[doc(hidden)]
pub use townsfolk_core::spelling;
pub use townsfolk_core::{
    AccountId, Action, Arguments, Concept, Date, DeedId, EventId, Failure, GameTime, Gender,
    GroupId, Holder, Known, Notion, NpcId, Obstacle, Outcome, PagingError, Part, Payment, PlaceId,
    Property, SettlementId, Subject, SubjectKind, ThingId, TimeError, Value, VarHolder, VarKind,
    VarOf, VarValue,
};
pub use townsfolk_memory::{
    Blame, Cause, Flaw, MemoryParamError, MemoryParams, Prefer, Recollection, Sighting, Source,
    Strength,
};
pub use townsfolk_mind::{
    Answer, Belief, BriefDef, BriefLine, Candour, Clue, ClueKind, DayPart, Explanation, Felt,
    Hindrance, Lead, Mention, OrderEnd, Premise, Question, Reason, Section, Suspect, ThoughtBubble,
    Topic, Utterance, Voice, Weighed, When, WhyNot,
};
pub use townsfolk_scheduler::{Budget, Pace};
pub use townsfolk_social::{
    Audience, Claim, PastWeight, Policy, Reception, Reputation, SocialParams, Tie, TieError,
    TieKind, TieQuery,
};
#[cfg(feature = "speech")]
pub use townsfolk_speech::SpeechError;
pub use townsfolk_stage::Ban;
#[cfg(all(feature = "sled", not(target_family = "wasm")))]
pub use townsfolk_store::SledStore;
pub use townsfolk_store::{FormatError, PageStore, PagingStats, RamStore};
pub use world::World;
pub use world::api::{
    ChronicleQuery, Control, Cue, Hearing, Intent, IntentId, Message, NpcInfo, PlaceDef, PlaceInfo,
    Remark, RoleInfo, Summary, ThingDef, ThingInfo, VarInfo,
};
#[cfg(feature = "content")]
pub use world::api::{GrowError, WorldDef};
pub use world::step::StepReport;

#[cfg(all(doctest, feature = "content"))]
#[doc = include_str!("../../../README.md")]
struct Readme;
