//! The coarse truth: places, routes, things, and who is where.
//!
//! A [`Stage`] is one settlement. It carries out actions for whoever the game is not driving, so
//! off-screen life and baking are the same code, and it works out what each body can see.
//!
//! This crate must never know what anyone believes or wants.

mod act;
mod alterations;
mod body;
mod claim;
mod directives;
mod dormancy;
mod layout;
mod look;
mod roads;
mod route;
mod stage;
mod thing;
mod trace;
mod witness;
mod work;
mod world_map;

pub use act::ActionEnd;
pub use body::{Body, CurrentAction};
pub use directives::{Ban, Directives};
pub use layout::{Layout, PlaceSpec};
pub use route::Walk;
pub use stage::{Stage, StageContext};
pub use thing::{Thing, ThingSpec};
pub use trace::Trace;
pub use witness::TruePart;
pub use world_map::{SettlementDef, WorldMap};
