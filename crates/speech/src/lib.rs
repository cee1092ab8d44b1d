//! Fluent text: the English that comes with the engine, the checks that any text must pass, and the putting of it to use.
//!
//! It must never know what a statement means, or anything of a world.

mod checks;
mod phrasebook;

pub use checks::{Fault, SpeechError, faults, language_of};
pub use fluent_bundle::{FluentArgs as Variables, FluentValue as Variable};
pub use phrasebook::Phrasebook;

/// The messages that lie under any English text. They are not saved, so an old world gets today's.
pub const ENGLISH: &str = concat!(
    include_str!("../english/grammar.ftl"),
    include_str!("../english/people.ftl"),
    include_str!("../english/ties.ftl"),
    include_str!("../english/events.ftl"),
    include_str!("../english/things.ftl"),
    include_str!("../english/brief.ftl"),
    include_str!("../english/thoughts.ftl"),
);

/// The messages that every language must have. A statement that has none of its own is left unsaid.
pub const NEEDED: [&str; 14] = [
    "sentence",
    "dont-know",
    "cant-remember",
    "thing-at",
    "thing-with",
    "kind-at",
    "kind-next",
    "person-at",
    "person-opinion",
    "place-opinion",
    "happened",
    "retracted",
    "tie",
    "tie-past",
];
