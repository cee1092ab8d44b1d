use serde::{Deserialize, Serialize};
use townsfolk_core::GameTime;

/// The goals that have failed lately, and when each is worth another try.
///
/// The wait doubles with each failure in a row, up to 32 times the first. Only the 8 goals that
/// failed last are kept.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Backoff<K> {
    /// The latest last.
    setbacks: Vec<Setback<K>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Setback<K> {
    goal: K,
    doublings: u8,
    until: GameTime,
}

const KEPT: usize = 8;
const MOST_DOUBLINGS: u8 = 5;

impl<K: PartialEq> Backoff<K> {
    /// `goal` has failed, and waits for `first` if that is new. Returns when the wait ends.
    pub fn fail(&mut self, goal: K, now: GameTime, first: GameTime) -> GameTime {
        let doublings = self.find(&goal).map_or(0, |last| last.doublings.saturating_add(1));
        let doublings = doublings.min(MOST_DOUBLINGS);
        self.forget(&goal);
        if self.setbacks.len() >= KEPT {
            self.setbacks.remove(0);
        }
        let until = now + GameTime::millis(first.as_millis().saturating_mul(1 << doublings));
        self.setbacks.push(Setback { goal, doublings, until });
        until
    }

    /// Whether `goal` may be tried now.
    pub fn allows(&self, goal: &K, now: GameTime) -> bool {
        self.find(goal).is_none_or(|setback| now >= setback.until)
    }

    /// `goal` has succeeded, or something has turned up that bears on it, so it waits no longer.
    pub fn forget(&mut self, goal: &K) {
        self.setbacks.retain(|setback| setback.goal != *goal);
    }

    /// No goal waits any longer.
    pub fn clear(&mut self) {
        self.setbacks.clear();
    }

    fn find(&self, goal: &K) -> Option<&Setback<K>> {
        self.setbacks.iter().find(|setback| setback.goal == *goal)
    }
}

impl<K> Default for Backoff<K> {
    fn default() -> Self {
        Self { setbacks: Vec::new() }
    }
}
