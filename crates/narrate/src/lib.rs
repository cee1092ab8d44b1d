//! English for a designer: what a character does, what they believe, and why. The command and the inspector share it.
//!
//! The nouns, and the names of deeds and methods, are content's. What a player hears is not here, but in Fluent files.
//!
//! This crate must never change a world, or hold a rule of one.

mod diary;
mod exchanges;
mod facts;
mod narrator;
mod orders;
mod reasons;
mod recalled;
mod regard;
mod why_not;
mod words;

pub use diary::{Diary, DiaryEntry};
pub use narrator::{Narrator, memories, unless_gone};
pub use reasons::{Choice, Feeling, Reasons};
pub use recalled::{Recalled, Standing};
pub use why_not::{Objection, WhyNotError, argument_sort};
pub use words::{capitalised, clock, moment, rounded, spaced};
