//! An exchange, as a game sees it.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Action, DeedId, Failure, GameTime, NpcId, PlaceId, Value};
use townsfolk_mind::Answer;

/// Something that one character has proposed to others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exchange {
    /// Its handle.
    pub id: ExchangeId,
    /// The deed of proposing it, which has the exchange's key.
    pub deed: DeedId,
    /// Who proposed it.
    pub asker: NpcId,
    /// Who were asked.
    pub asked: Vec<NpcId>,
    /// Those who were asked, and then its other arguments.
    pub args: Vec<Value>,
    /// The answers so far, in the order given.
    pub answers: Vec<Answer>,
    /// Where it was proposed.
    pub place: PlaceId,
    /// When silence will be taken for a refusal.
    pub until: GameTime,
    /// How many exchanges have led to this one.
    pub turn: u8,
    pub(crate) opening: Opening,
}

/// The first of a run of exchanges. Its asker waits for the end of the last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Opening {
    pub(crate) asker: NpcId,
    pub(crate) deed: DeedId,
}

/// An [`Exchange`]. The handle survives saving and loading, and goes stale when the exchange ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ExchangeId(pub(crate) u32);

/// How an [`Exchange`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExchangeEnd {
    /// All who were asked accepted, and it had its `accepted` effects.
    Accepted,
    /// Someone refused, and it had its `refused` effects.
    Refused,
    /// Someone did not answer in time. That counts as a refusal.
    Unanswered,
    /// All accepted, but what they agreed to could not be done, as for want of coins. That counts as a refusal.
    Unable(Failure),
    /// One of those in it died or went dormant, or the content was patched. It had no effects.
    Abandoned,
}

/// Creates an [`Exchange`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExchangeDef {
    pub(crate) key: String,
    pub(crate) asker: NpcId,
    pub(crate) args: Vec<Value>,
}

/// A kind of exchange, as content defines it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExchangeInfo<'a> {
    /// What content calls it.
    pub key: &'a str,
    /// How many are asked. They are its first parameters.
    pub asked: usize,
    /// The name and the type of each parameter, such as `("coins", "number")`.
    pub parameters: Vec<(&'a str, &'static str)>,
}

impl Exchange {
    /// The action of proposing it, which [`World::describe_deed`](crate::World::describe_deed) puts into words.
    pub fn action(&self) -> Action {
        let args = self.args.iter().copied().collect();
        Action::PerformWith { deed: self.deed, lasts: GameTime::ZERO, args }
    }

    /// Whether `npc` has been asked, and has yet to answer.
    pub fn awaits(&self, npc: NpcId) -> bool {
        self.asked.contains(&npc) && self.answers.iter().all(|answer| answer.npc != npc)
    }

    pub(crate) fn is_answered(&self) -> bool {
        self.answers.len() == self.asked.len()
    }

    /// The asker, and then those who were asked.
    pub(crate) fn parties(&self) -> impl Iterator<Item = NpcId> {
        [self.asker].into_iter().chain(self.asked.iter().copied())
    }
}

impl ExchangeDef {
    /// `asker` puts the content's exchange `key` to `other`.
    pub fn new(key: impl Into<String>, asker: NpcId, other: NpcId) -> Self {
        Self { key: key.into(), asker, args: vec![other.into()] }
    }

    /// Gives its next argument. Any further roles come before its other parameters.
    pub fn with(mut self, argument: impl Into<Value>) -> Self {
        self.args.push(argument.into());
        self
    }
}

impl ExchangeId {
    /// The handle as a number, to keep in a game's own save. It is never 0.
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// The handle that [`to_bits`](Self::to_bits) made this number from, if one could have.
    pub fn from_bits(bits: u32) -> Option<Self> {
        (bits != 0).then_some(Self(bits))
    }
}
