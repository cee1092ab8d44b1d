//! What a character feels and wants: emotions, traits, roles, needs and fear.
//!
//! A [`Nature`] holds the definitions that everyone shares, and a [`Heart`] is one character's state.
//! Nothing is updated as time passes: every level is worked out when read, and so is the time at
//! which it will cross a threshold. `docs/feelings.md` has the formulas.
//!
//! This crate must never know how a goal is reached, what is remembered, or who is tied to whom.

mod appraise;
mod emotion;
mod explore;
mod fear;
mod heart;
mod nature;
mod need;
mod renumber;
mod role;
mod temper;
mod traits;
mod utility;

pub use appraise::{Appraisal, Incident, Relevant};
pub use emotion::{Coping, EmotionDef, Emotions, Feeling};
pub use explore::Foray;
pub use fear::{Panic, Threat};
pub use heart::{Context, Heart};
pub use nature::{Consequence, Effects, EmotionId, Means, Nature, NeedId, RoleId, TraitId};
pub use need::{NeedDef, Pull, urge};
pub use renumber::Renumbering;
pub use role::{ActionDef, Concern, Origin, Party, Role, RoleDef, Sort, Watch};
pub use temper::{ConsequenceRule, RangeError, Temper};
pub use traits::{Motivation, TraitDef, desire};
pub use utility::{Aspect, Terms, Utility};
