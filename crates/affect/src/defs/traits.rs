use serde::{Deserialize, Serialize};
use townsfolk_core::GameTime;

/// Creates a trait.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TraitDef {
    /// What content calls it.
    pub key: String,
    /// A general trait's value, or a motivational one's set point, for those who are given none.
    pub usual: f32,
    /// What makes it motivational, if it is.
    pub motivation: Option<Motivation>,
}

/// How a motivational trait's value moves.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Motivation {
    /// How long it would take to sink from 1 to 0, at a set point of 0.5. At a set point of 1 it sinks twice as fast.
    pub sinks: GameTime,
    /// Whether too much is unwelcome, rather than of no account.
    pub averse: bool,
}

impl TraitDef {
    /// A trait that is usually 0.5.
    pub fn new(key: &str, motivation: Option<Motivation>) -> Self {
        Self { key: key.to_owned(), usual: 0.5, motivation }
    }
}

impl Default for Motivation {
    fn default() -> Self {
        Self { sinks: GameTime::days(7), averse: false }
    }
}
