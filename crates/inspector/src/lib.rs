//! One web page that shows what is in each character's head. `docs/inspector.md` describes it.
//!
//! An [`Inspector`] serves the page for a running game, and lets it pause, question, edit and rewind the world.
//! A [`Report`] is the same page with one day's data inside it, as a file.
//!
//! This crate must never change a world except by a call that a game could make, or make a game wait for a browser.
#![allow(
    clippy::disallowed_methods,
    reason = "the clock decides when a request is answered, and never what happens in a world"
)]

mod draft;
mod journal;
mod live;
mod page;
mod phases;
mod report;
mod views;

pub use live::Inspector;
#[doc(hidden)]
pub use phases::Phases;
pub use report::{Report, ReportDef, ReportError};
