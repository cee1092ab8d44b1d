//! A promise, as a game sees it.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Action, DeedId, GameTime, NpcId, Value};

/// That a character is to propose some exchange, and have it accepted, by a time. A debt is a promise to repay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Promise {
    /// Its handle.
    pub id: PromiseId,
    /// Who made it.
    pub by: NpcId,
    /// Whom it was made to, who is the first of its arguments.
    pub to: NpcId,
    /// The deed of proposing that exchange, which has the exchange's key.
    pub deed: DeedId,
    /// The arguments that the exchange must have.
    pub args: Vec<Value>,
    /// When it was made.
    pub made: GameTime,
    /// When it is broken, if it has not been kept.
    pub due: GameTime,
}

/// A [`Promise`]. The handle survives saving and loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PromiseId(pub(crate) u32);

/// How a [`Promise`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PromiseEnd {
    /// The exchange was accepted in time.
    Kept,
    /// It was not, and the exchange had its `broken` effects.
    Broken,
    /// One of the two had died by the time that it fell due, or a patch had removed the exchange.
    Void,
}

impl Promise {
    /// The most promises that one character can have open.
    pub const MOST: usize = 32;

    /// The action that would keep it, which [`World::describe_deed`](crate::World::describe_deed) puts into words.
    pub fn action(&self) -> Action {
        let args = self.args.iter().copied().collect();
        Action::PerformWith { deed: self.deed, lasts: GameTime::ZERO, args }
    }
}

impl PromiseId {
    /// The handle as a number, to keep in a game's own save. It is never 0.
    pub fn to_bits(self) -> u32 {
        self.0
    }
}
