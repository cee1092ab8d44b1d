//! A commitment, as a game sees it.

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, NpcId, PlaceId};

/// Creates a [`Commitment`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CommitmentDef {
    pub(super) npc: NpcId,
    pub(super) place: PlaceId,
    pub(super) at: GameTime,
    pub(super) lasts: GameTime,
    pub(super) priority: u8,
}

/// That a character is to be somewhere, and awake, for a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Commitment {
    /// Its handle.
    pub id: CommitmentId,
    /// Who.
    pub npc: NpcId,
    /// Where.
    pub place: PlaceId,
    /// From when.
    pub at: GameTime,
    /// Until when.
    pub until: GameTime,
    /// Of two that clash, the higher is kept, or else the one that was made first.
    pub priority: u8,
    /// Why it will not be kept, if things stay as they are.
    pub risk: Option<Risk>,
}

/// A [`Commitment`]. The handle survives saving and loading, and goes stale when it is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CommitmentId {
    pub(super) npc: NpcId,
    pub(super) serial: u32,
}

/// Why a [`Commitment`] will not be kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Risk {
    /// They cannot get there in time. They will come late, if that is before it is over.
    TooFar,
    /// There is no way there, or the place is closed.
    NoRoute,
    /// The game has failed their walk there, or is taking longer over it than the travel time.
    Delayed,
    /// This other commitment of theirs comes first.
    Outranked(CommitmentId),
    /// They have died, or been despawned.
    Dead,
}

impl CommitmentDef {
    /// `npc` is at `place` by the time `at`, counted as [`World::now`](crate::World::now) is.
    pub fn new(npc: NpcId, place: PlaceId, at: GameTime) -> Self {
        Self { npc, place, at, lasts: GameTime::hours(1), priority: 0 }
    }

    /// How long they stay. By default, an hour.
    pub fn lasting(self, lasts: GameTime) -> Self {
        Self { lasts, ..self }
    }

    /// Its [`priority`](Commitment::priority). By default 0, the lowest.
    pub fn priority(self, priority: u8) -> Self {
        Self { priority, ..self }
    }

    pub(crate) fn npc(self) -> NpcId {
        self.npc
    }
}

impl CommitmentId {
    /// The handle as a number, to keep in a game's own save. It is never 0.
    pub fn to_bits(self) -> u64 {
        u64::from(self.npc.to_bits()) << 32 | u64::from(self.serial)
    }

    /// The handle that [`to_bits`](Self::to_bits) made this number from, if one could have.
    pub fn from_bits(bits: u64) -> Option<Self> {
        Some(Self { npc: NpcId::from_bits((bits >> 32) as u32)?, serial: bits as u32 })
    }
}
