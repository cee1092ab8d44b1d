//! Why a character is doing what they do, for a designer to read, and what they are thinking, for a player.
//!
//! This folder has no state. It may read every other folder's, and changes nothing: all of it is worked
//! out when it is asked for.

mod accusations;
mod content_words;
mod explanation;
mod inquiry;
mod plan_notes;
mod premises;
mod thought_bubble;
mod why_not;

pub(crate) use content_words::ContentWords;
pub(crate) use explanation::Explainer;
pub use explanation::{Explanation, Felt, Weighed};
pub(crate) use plan_notes::plan_notes;
pub use premises::Premise;
pub use thought_bubble::ThoughtBubble;
pub use why_not::{Hindrance, WhyNot};
