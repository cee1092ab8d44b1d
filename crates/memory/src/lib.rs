//! One character's memory: a directed graph whose nodes and edges fade in closed form.
//!
//! A [`Memory`] is a small mutable recent part in front of immutable [`Page`]s, which are rkyv
//! archives read in place. No pass ever decays it: strength is worked out when read.
//!
//! This crate must never know what is true, or why anything is being remembered.
//!
//! ```
//! use townsfolk_core::{Concept, GameTime, Subject};
//! use townsfolk_memory::{Link, Memory, MemoryParams, Prefer, Strength};
//!
//! let [smith, iron] = [1, 2].map(|number| Subject::from(Concept(number)));
//! let mut memory = Memory::new(MemoryParams::default())?;
//! memory.implant(GameTime::ZERO, Link::new(smith, iron), Strength::Fading(10.0));
//!
//! assert!(memory.recall(GameTime::days(7), smith, Prefer::Best, None).is_some());
//! assert!(memory.recall(GameTime::days(14), smith, Prefer::Best, None).is_none());
//! # Ok::<(), townsfolk_memory::MemoryParamError>(())
//! ```

mod account;
mod accounts;
mod causes;
mod consolidate;
mod control;
mod key_filter;
mod learn;
mod memory;
mod memory_clock;
mod node;
mod page;
mod params;
mod recall;
mod recall_noise;
mod record;
mod sightings;
mod telling;
mod trace;

pub use account::Account;
pub use accounts::Accounts;
pub use causes::{Blame, Cause};
pub use control::BeliefFlag;
pub use learn::{Link, Opinion};
pub use memory::Memory;
pub use node::Source;
pub use page::{Page, PageBytes, PageError};
pub use params::{MemoryParamError, MemoryParams};
pub use recall::{Prefer, Recollection};
pub use recall_noise::RecallNoise;
pub use record::{MemoryRecord, RestoreError};
pub use sightings::{Flaw, Sighting};
pub use telling::Telling;
pub use trace::Strength;
