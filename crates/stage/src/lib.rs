//! The coarse truth: places, routes, things, and who is where.
//!
//! A [`Stage`] is one settlement. It carries out actions for whoever the game is not driving, so
//! off-screen life and baking are the same code, and it works out what each body can see.
//!
//! This crate must never know what anyone believes or wants.

mod act;
mod atlas;
mod body;
mod claim;
mod direction;
mod dormancy;
mod layout;
mod look;
mod stage;
mod thing;
mod witness;
mod work;

pub use act::Finish;
pub use atlas::{Atlas, Site};
pub use body::{Body, Doing};
pub use direction::{Ban, Direction};
pub use layout::{Layout, PlaceDef};
pub use stage::{Setting, Stage};
pub use thing::{Thing, ThingSpec};
pub use witness::Happening;
