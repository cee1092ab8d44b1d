//! "Mara is at the inn at 8", as a game sees it. `agenda.rs` sees to it.

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, NpcId, PlaceId};

use crate::{CommitError, Stale, World};

/// Creates a [`Commitment`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CommitmentDef {
    npc: NpcId,
    place: PlaceId,
    at: GameTime,
    lasts: GameTime,
    priority: u8,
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
    pub(crate) npc: NpcId,
    pub(crate) serial: u32,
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
    /// `npc` is at `place` by the time `at`, counted as [`World::now`] is.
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

impl World {
    /// Has a character be somewhere at a time, whether driven, off-screen or dormant.
    ///
    /// They live as usual until it is time to set out, with five minutes to spare. Nothing then turns them
    /// aside, not even panic. Once there, they do what they like but leave or sleep.
    ///
    /// The [news](Self::news) has any [`Risk`] as soon as it is known, and at the time whether it was kept.
    /// A risk that is plain already is in what this returns.
    pub fn commit(&mut self, def: CommitmentDef) -> Result<Commitment, CommitError> {
        recorded!(self.commit(def));
        let (CommitmentDef { npc, place, at, lasts, priority }, now) = (def, self.now());
        self.tenant(npc)?;
        self.place_def(place)?;
        if at < now {
            return Err(CommitError::Past { at, now });
        } else if at + lasts > GameTime::LIMIT {
            return Err(CommitError::PastLimit);
        }
        let id = self.ledger.agenda.next_id(npc)?;
        Ok(self.enter_commitment(Commitment {
            id,
            npc,
            place,
            at,
            until: at + lasts,
            priority,
            risk: None,
        }))
    }

    /// Frees a character from a commitment, before it begins or during it.
    pub fn release(&mut self, commitment: CommitmentId) -> Result<(), Stale> {
        recorded!(self.release(commitment));
        self.ledger.agenda.remove(commitment).ok_or(Stale::Commitment(commitment))?;
        self.rethink_commitments(commitment.npc);
        Ok(())
    }

    /// The commitments that are not over, by character and then by rank, as of the last step.
    pub fn commitments(&self) -> impl Iterator<Item = Commitment> {
        self.ledger.agenda.commitments()
    }
}
