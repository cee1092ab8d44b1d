use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, GameTime};

use crate::ids::MeansId;

/// Creates a need.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NeedDef {
    /// What content calls it.
    pub key: String,
    /// How long it takes to rise from 0 to 1.
    pub rises: GameTime,
    /// How it is met.
    pub means: MeansId,
    /// The kind of thing or place that meets it. With none, it can be met anywhere.
    pub seeks: Option<Concept>,
    /// The weight of a whole need, with its incentive at hand.
    pub urgency: f32,
    /// Bryant's `b`: the weight of an incentive's quality.
    pub taste: f32,
    /// Bryant's `c`: the weight of exploring, for a whole need with no incentive known.
    pub curiosity: f32,
    /// An incentive's distance is 1 on the spot, and 1 more for each walk of this length.
    pub range: GameTime,
}

/// How strongly one incentive draws, as a function of the need.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pull {
    /// What the square of the need is multiplied by.
    pub gain: f32,
    /// Its quality and past experience of it, which do not depend on the need.
    pub appeal: f32,
    /// What dread of it takes off.
    pub avoidance: f32,
}

impl NeedDef {
    /// The pull of an incentive that is a `walk` away.
    ///
    /// Avoidance falls with the square of distance, and approach only with distance. So far off a
    /// dreaded incentive draws, close to it repels, and in between is a point at which to stop.
    pub fn pull(&self, walk: GameTime, quality: f32, experience: f32, dread: f32) -> Pull {
        let distance = 1.0 + walk.ratio(self.range);
        Pull {
            gain: self.urgency / distance,
            appeal: self.taste * quality + experience,
            avoidance: dread / (distance * distance),
        }
    }
}

impl Pull {
    /// A pull of `gain` times the square of the need, and no more.
    pub fn bare(gain: f32) -> Self {
        Self { gain, appeal: 0.0, avoidance: 0.0 }
    }

    /// Its weight at some level of `need`. Under 0, it means keep away.
    pub fn weight(self, need: f32) -> f32 {
        self.gain * need * need + self.appeal - self.avoidance
    }
}
