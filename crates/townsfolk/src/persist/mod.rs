//! A world as bytes: saved, loaded, paged out, upgraded from an older format, and recorded.
//!
//! This folder may read and rebuild every set, through the sets' own methods. Nothing here changes what
//! happens in a world.

#[macro_use]
mod input;

pub(crate) mod codec;
mod load;
mod packed;
mod paging;
mod recording;
mod records;
mod save;
mod sets;
mod snapshot;
mod upgrade;

pub(crate) use self::input::{CallResult, Input};
pub(crate) use self::load::{Loaded, load, load_from, open};
pub(crate) use self::paging::{Owner, Paging};
pub(crate) use self::recording::Recorder;
pub use self::recording::{Recording, Replay, ReplayError};
pub(crate) use self::save::SaveQueue;
pub use self::save::Saving;
pub(crate) use self::sets::{Sets, SetsRef};
pub(crate) use self::snapshot::Snapshot;
