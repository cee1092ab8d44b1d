//! The public calls of `World`, by topic.
//!
//! Each call checks its arguments, records itself, and has the sets do the work. A call that can fail reads
//! all that it needs before it changes anything.

#[cfg(feature = "content")]
mod backstory;
mod building;
mod census;
mod chronicle;
mod commitments;
mod concepts;
#[cfg(feature = "content")]
mod constants;
mod cues;
mod dialogue;
mod direction;
mod dormancy;
mod driving;
mod effects;
mod entities;
mod events;
mod evidence;
mod exchanges;
mod feelings;
mod following;
mod game_ids;
mod goals;
mod groups;
mod history;
mod inspection;
mod lives;
mod memory;
mod messages;
mod minds;
mod news;
mod npcs;
mod orders;
mod paging;
mod past;
#[cfg(feature = "content")]
mod patch;
mod places;
#[cfg(feature = "content")]
mod populating;
mod promises;
mod quests;
mod recall;
mod rulings;
mod saving;
mod speech;
mod summary;
mod things;
mod thoughts;
mod ties;
mod traces;
mod variables;
#[cfg(feature = "speech")]
mod wording;

pub use self::building::PlaceDef;
pub use self::chronicle::ChronicleQuery;
pub use self::cues::Cue;
pub use self::driving::{Control, Intent, IntentId};
pub use self::feelings::RoleInfo;
pub use self::messages::Message;
pub use self::npcs::NpcInfo;
pub use self::places::PlaceInfo;
#[cfg(feature = "content")]
pub use self::populating::{GrowError, WorldDef};
pub use self::recall::Hearing;
pub use self::speech::Remark;
pub use self::summary::Summary;
pub use self::things::{ThingDef, ThingInfo};
pub use self::variables::VarInfo;
#[cfg(feature = "speech")]
pub(crate) use self::wording::Language;
