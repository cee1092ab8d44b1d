use serde::{Deserialize, Serialize};
use townsfolk_core::GameTime;

/// The goals that have failed lately, and when each is worth another try.
///
/// The wait doubles with each failure in a row, up to 32 times the first. Only the 8 goals that
/// failed last are kept.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Backoff<K> {
    /// The latest last.
    #[serde(rename = "setbacks")]
    failures: Vec<FailedGoal<K>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct FailedGoal<K> {
    goal: K,
    doublings: u8,
    until: GameTime,
}

const CAPACITY: usize = 8;
const MOST_DOUBLINGS: u8 = 5;

impl<K: PartialEq> Backoff<K> {
    /// Records that `goal` has failed, and returns when it may be tried again. The wait is `first` after one
    /// failure, and doubles with each further failure.
    pub fn fail(&mut self, goal: K, now: GameTime, first: GameTime) -> GameTime {
        let doublings = self.find(&goal).map_or(0, |last| last.doublings.saturating_add(1));
        let doublings = doublings.min(MOST_DOUBLINGS);
        self.forget(&goal);
        if self.failures.len() >= CAPACITY {
            self.failures.remove(0);
        }
        let until = now + GameTime::millis(first.as_millis().saturating_mul(1 << doublings));
        self.failures.push(FailedGoal { goal, doublings, until });
        until
    }

    /// Whether `goal` may be tried now.
    pub fn allows(&self, goal: &K, now: GameTime) -> bool {
        self.find(goal).is_none_or(|failure| now >= failure.until)
    }

    /// Ends the wait for `goal`, as when it has succeeded or something relevant has changed.
    pub fn forget(&mut self, goal: &K) {
        self.failures.retain(|failure| failure.goal != *goal);
    }

    /// Ends the wait for every goal.
    pub fn clear(&mut self) {
        self.failures.clear();
    }

    fn find(&self, goal: &K) -> Option<&FailedGoal<K>> {
        self.failures.iter().find(|failure| failure.goal == *goal)
    }
}

impl<K> Default for Backoff<K> {
    fn default() -> Self {
        Self { failures: Vec::new() }
    }
}
