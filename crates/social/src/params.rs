use serde::{Deserialize, Serialize};

use crate::TieError;

/// How one entity deals with others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SocialParams {
    /// How they take a claim about a tie.
    pub policy: Policy,
    /// From 0, who takes no one's word, to 1, who takes anyone's. The default, 0.5, goes by trust.
    pub gullibility: f32,
    /// The share of a price that they take off for a favourite and add for an enemy, 0 to 1.
    /// Default 0.2.
    pub discount: f32,
    /// How much trust someone loses with them by being caught in a lie, 0 to 1. Default 0.6.
    pub lie_cost: f32,
    /// How many pieces of hearsay about ties they keep when they [tidy](crate::Circle::tidy).
    /// Default 64.
    pub hearsay: u16,
}

/// How a claim about a tie is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Policy {
    /// By trust in its tellers and by gullibility. In a conflict, the surer side wins.
    #[default]
    Weighed,
    /// O'Connor's: it does not matter who speaks. In a conflict, the greater weight wins.
    Plain,
}

impl SocialParams {
    /// Whether every parameter is in its range.
    pub fn check(&self) -> Result<(), TieError> {
        TieError::check("gullibility", self.gullibility, 0.0)?;
        TieError::check("discount", self.discount, 0.0)?;
        TieError::check("lie_cost", self.lie_cost, 0.0)
    }
}

impl Default for SocialParams {
    fn default() -> Self {
        Self {
            policy: Policy::Weighed,
            gullibility: 0.5,
            discount: 0.2,
            lie_cost: 0.6,
            hearsay: 64,
        }
    }
}
