//! What a character feels and wants: emotions, traits, roles, needs and fear.
//!
//! [`AffectDefs`] holds the definitions that everyone shares, and an [`AffectState`] is one character's state.
//! Nothing is updated as time passes: every level is worked out when read, and so is the time at
//! which it will cross a threshold. `docs/feelings.md` has the formulas.
//!
//! The modules are in layers, and each imports only from those before it: `ids`, `defs`, `records`, `state`, and
//! then one module for each thing that a state does, such as `fear` or `appraise`.
//!
//! This crate must never know how a goal is reached, what is remembered, or who is tied to whom.

mod appraise;
mod bounded;
mod context;
mod conviction;
mod decaying;
mod defs;
mod exploration;
mod fear;
mod ids;
mod involvement;
mod mood;
mod needs;
mod records;
mod renumber;
mod roles;
mod state;
mod temper;
mod traits;
mod utility;

pub use appraise::{Appraisal, TouchedConcern};
pub use context::AffectContext;
pub use defs::{
    AffectDefs, Aspect, ConcernDef, ConcernKind, Effects, EmotionDef, Emotions, EventPattern,
    GivingWay, IdealLevels, Motivation, NeedDef, Party, Pull, RoleActionDef, RoleDef, Towards,
    TraitDef,
};
pub use exploration::Exploration;
pub use fear::Panic;
pub use ids::{ConsequenceId, EmotionId, MeansId, NeedId, RoleId, TraitId};
pub use needs::urge;
pub use records::{ActiveFeeling, Coping, HeldRole, Incident, Origin, Threat};
pub use renumber::Renumbering;
pub use state::AffectState;
pub use temper::{ConsequenceRule, RangeError, Temper};
pub use traits::desire;
pub use utility::Utility;
