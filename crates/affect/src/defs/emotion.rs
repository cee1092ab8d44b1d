use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::GameTime;

use crate::ids::{EmotionId, RoleId};

/// Creates an emotion.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EmotionDef {
    /// What content calls it.
    pub key: String,
    /// What each appraisal of it is multiplied by.
    pub rise: f32,
    /// How long it takes to halve in mood.
    pub half_life: GameTime,
    /// How long it takes to halve towards a role's target.
    pub lingers: GameTime,
    /// The role that it belongs to, if it is not a basic emotion. A role's emotion has no part in mood.
    pub role: Option<RoleId>,
}

/// An amount of each of some emotions.
pub type Emotions = SmallVec<[(EmotionId, f32); 2]>;

impl EmotionDef {
    /// A basic emotion that lingers six times as long towards someone as it does in mood.
    pub fn new(key: &str, half_life: GameTime) -> Self {
        Self {
            key: key.to_owned(),
            rise: 1.0,
            half_life,
            lingers: half_life.scaled(6.0),
            role: None,
        }
    }
}
