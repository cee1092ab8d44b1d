use serde::{Deserialize, Serialize};
use townsfolk_core::GameTime;

/// A value that decays exponentially, stored as what it was at one moment.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Decaying {
    pub(crate) value: f32,
    pub(crate) since: GameTime,
}

impl Decaying {
    pub(crate) fn at(self, now: GameTime, half_life: GameTime) -> f32 {
        // std's exp2 may differ by platform, which would break replays.
        self.value * townsfolk_core::halved((now - self.since).ratio(half_life))
    }

    /// When it will have fallen under `threshold`, with a second to spare.
    pub(crate) fn falls_to(self, threshold: f32, half_life: GameTime) -> GameTime {
        self.since + half_life.scaled(libm::log2f(self.value / threshold)) + GameTime::seconds(1)
    }
}
