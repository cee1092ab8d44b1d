//! Directed ties between any entities, what each believes of the others' ties, groups, and messages.
//!
//! An entity's [`Circle`] is all that it knows: its own ties, and its beliefs. A [`Society`] holds
//! every circle, and indexes the true ties in both directions. Whatever an entity concludes is a
//! method of its circle, which has no way to reach the society.
//!
//! This crate must never know why a tie changes, or where anyone is.
//!
//! ```
//! use townsfolk_core::{GameTime, NpcId};
//! use townsfolk_social::{Audience, Claim, Kinds, Society, Tie, TieKind, TieQuery};
//!
//! let (mut society, now) = (Society::new(Kinds::default()), GameTime::ZERO);
//! let [guard, bandit, witness] = [0, 1, 2].map(NpcId::first_in);
//! [guard, bandit, witness].into_iter().try_for_each(|npc| society.add(npc))?;
//! let (watch, gang) = (society.add_group("watch", "the Watch")?, society.add_group("gang", "the gang")?);
//! society.set(now, Tie::new(guard, TieKind::MEMBER, watch, 1.0))?;
//! society.set(now, Tie::new(watch, TieKind::LIKES, gang, -0.8))?;
//!
//! // The guard has nothing against a stranger, until told what company he keeps.
//! assert_eq!(society.regard(now, guard, bandit)?, 0.0);
//! let claim = Claim::new(Tie::new(bandit, TieKind::MEMBER, gang, 1.0)).told_by(witness);
//! society.broadcast(now, Audience::Members(watch), claim)?;
//! assert!(society.regard(now, guard, bandit)? < -0.7);
//!
//! // Saying so did not make it true.
//! assert_eq!(society.ties(now, TieQuery::all().from(bandit))?, []);
//! # Ok::<(), townsfolk_social::TieError>(())
//! ```

mod circle;
mod common_knowledge;
mod error;
mod kind;
mod packed;
mod params;
mod society;
mod tie;

pub use circle::Circle;
pub use circle::hear::{Heard, Reception};
pub use common_knowledge::{CommonKnowledge, TieContext};
pub use error::TieError;
pub use kind::{KindDef, Kinds, TieKind};
pub use params::{Policy, SocialParams};
pub use society::audience::Audience;
pub use society::query::{Reputation, TieQuery};
pub use society::saving::SocietyRecord;
pub use society::{Circles, LentCircle, Society};
pub use tie::{Claim, PastWeight, Tie};
