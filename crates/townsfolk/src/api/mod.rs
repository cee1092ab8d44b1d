//! The public calls of `World`, by topic.
//!
//! Each call checks its arguments, records itself, and has the sets do the work. A call that can fail reads
//! all that it needs before it changes anything.

#[cfg(feature = "content")]
mod backstory;
mod commitments;
mod concepts;
mod cues;
mod direction;
mod dormancy;
mod driving;
mod entities;
mod events;
mod feelings;
mod game_ids;
mod goals;
mod groups;
mod memory;
mod messages;
mod minds;
mod news;
mod npcs;
mod paging;
mod past;
#[cfg(feature = "content")]
mod patch;
mod places;
#[cfg(feature = "content")]
mod populating;
mod quests;
mod recall;
mod saving;
mod speech;
mod summary;
mod things;
mod thoughts;
mod ties;
#[cfg(feature = "speech")]
mod wording;

pub use self::cues::Cue;
pub use self::driving::{Control, Intent, IntentId};
pub use self::feelings::RoleInfo;
pub use self::messages::Message;
pub use self::npcs::NpcInfo;
pub use self::places::PlaceInfo;
#[cfg(feature = "content")]
pub use self::populating::{GrowError, WorldDef};
pub use self::speech::Remark;
pub use self::summary::Summary;
pub use self::things::{ThingDef, ThingInfo};
