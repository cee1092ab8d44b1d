//! The words that every other townsfolk crate shares: ids, game time, concepts, keyed randomness,
//! work units, and the actions and sights that pass between a mind and its body.
//!
//! This crate must never know how a mind decides or how the stage keeps the truth.

/// Lets each of these types be given where the enum is wanted.
macro_rules! from_variants {
    ($set:ty: $($variant:ident($from:ty)),*) => {$(
        impl From<$from> for $set {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

mod action;
mod calendar;
mod catalog;
mod chunked;
mod concepts;
mod event;
mod fading;
mod gender;
mod ids;
mod key_index;
mod meter;
mod packed_bytes;
mod paged;
mod property;
mod rng;
mod roster;
mod sorted;
pub mod spelling;
mod subject;
mod time;
mod value;
mod variable;
mod view;

pub use action::{Action, Failure, Outcome, Payment, Report};
pub use calendar::{Calendar, Date, Days, Hours};
pub use catalog::{
    Catalog, DeedDef, Goods, Presence, Route, TravelTimes, VACANT, is_vacant, vacancy_for,
};
pub use chunked::Chunked;
pub use concepts::{ConceptDef, Concepts};
pub use event::{Part, Parts, Wakes};
pub use fading::halved;
pub use gender::Gender;
pub use ids::{
    AccountId, Concept, DeedId, EventId, GroupId, Notion, NpcId, PlaceId, SettlementId, ThingId,
    VarId,
};
pub use key_index::KeyIndex;
pub use meter::Meter;
pub use packed_bytes::PackedBytes;
pub use paged::{Paged, PagedSource, PagingError};
pub use property::{Obstacle, Property};
pub use rng::{Purpose, Rng};
pub use roster::{Roster, RosterView};
pub use sorted::Sorted;
pub use subject::{Holder, Subject, SubjectKind};
pub use time::{GameTime, TimeError};
pub use value::{Arguments, Value};
pub use variable::{
    Known, Levels, PublicLevels, Reads, VarDef, VarHolder, VarKind, VarOf, VarValue,
};
pub use view::{Looks, PlaceSeen, ThingSeen, View};
