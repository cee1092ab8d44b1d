//! What the chronicle keeps, and the stories that are looked for in it.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, GameTime};

/// What each settlement's chronicle keeps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChronicleRules {
    /// How striking a kind of event must be to go in.
    pub least: f32,
    /// The most entries.
    pub most: u32,
    /// The stories to look for.
    pub patterns: Vec<StoryPattern>,
}

/// A run of events among some people that makes a story.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoryPattern {
    /// What content calls it.
    pub key: String,
    /// What it calls each of the people in it, who are all different.
    pub roles: Vec<String>,
    /// The events, in order.
    pub beats: Vec<Beat>,
    /// After how many of them the game is told that it may be under way.
    pub hook_after: u8,
}

/// One event of a [`StoryPattern`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Beat {
    /// It is of one of these kinds.
    pub kinds: Vec<Concept>,
    /// The position of the role of its doer, if that matters.
    pub by: Option<u8>,
    /// The same for its victim.
    pub to: Option<u8>,
    /// The positions of the roles whose children the doer and the victim must be, if that matters.
    pub parents: [Option<u8>; 2],
    /// Whether the two can be the other way round.
    pub either_way: bool,
    /// The position of an earlier beat that it must have been about, as a fine is about a theft.
    pub about: Option<u8>,
    /// How soon after the last it must come.
    pub within: GameTime,
}

impl Default for ChronicleRules {
    fn default() -> Self {
        Self { least: 0.0, most: 1_000, patterns: Vec::new() }
    }
}
