//! TOML to checked definitions, the built-in village, and the growing of more settlements like it.
//!
//! Loading reports every problem that it can find in one run, each with its file and line.
//! `docs/content.md` describes the files.
//!
//! This crate must never know a running world: it hands over a [`Founding`], and that is all.

mod advice;
mod align;
mod behaviour;
mod calls;
mod catalog;
mod checker;
mod compile;
mod content;
mod customs;
mod disposition;
mod field_names;
mod folder;
mod folk;
mod founding;
mod geography;
mod growth;
mod mods;
mod names;
mod nature;
mod problem;
mod proofread;
mod roles;
mod schema;
mod sheets;
mod source;
mod speech;
mod ties;
mod tree;
mod village;

pub use align::Alignment;
pub use content::{Content, Definitions};
pub use founding::{Founding, GroupPlan, PersonPlan, ThingPlan, TiePlan};
pub use growth::Growth;
pub use names::{Names, Written};
pub use problem::{ContentError, Excerpt, Problem};
