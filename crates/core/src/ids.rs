use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

/// A character. The handle survives saving and loading, and goes stale for good at despawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NpcId(NonZeroU32);

impl NpcId {
    /// How many slots there can be. The rest of the bits hold a generation, which is never 0.
    pub(crate) const SLOTS: u32 = 1 << 24;

    /// The handle of the first character to live in `slot`.
    #[doc(hidden)]
    pub fn first_in(slot: u32) -> Self {
        Self::new(slot, 1)
    }

    #[inline]
    pub(crate) fn new(slot: u32, generation: u8) -> Self {
        let bits = (u32::from(generation) * Self::SLOTS) | (slot % Self::SLOTS);
        Self(NonZeroU32::new(bits).unwrap_or(NonZeroU32::MAX))
    }

    /// A small dense number that no other living character has, for indexing arrays.
    #[inline]
    pub fn slot(self) -> usize {
        (self.0.get() % Self::SLOTS) as usize
    }

    #[inline]
    pub(crate) fn generation(self) -> u8 {
        (self.0.get() / Self::SLOTS) as u8
    }

    /// The handle as a number, to keep in a game's own save. It is at least 2²⁴.
    #[inline]
    pub fn to_bits(self) -> u32 {
        self.0.get()
    }

    /// The handle that [`to_bits`](Self::to_bits) made this number from, if one could have.
    #[inline]
    pub fn from_bits(bits: u32) -> Option<Self> {
        NonZeroU32::new(bits).filter(|_| bits >= Self::SLOTS).map(Self)
    }
}

impl fmt::Debug for NpcId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "npc {}v{}", self.slot(), self.generation())
    }
}

/// A settlement, numbered from 0 in the order of founding.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct SettlementId(#[doc(hidden)] pub u16);

impl SettlementId {
    /// The settlement's number, for indexing arrays.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A place in a settlement.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlaceId {
    settlement: SettlementId,
    index: u16,
}

impl PlaceId {
    #[doc(hidden)]
    #[inline]
    pub fn new(settlement: SettlementId, index: u16) -> Self {
        Self { settlement, index }
    }

    /// The settlement that the place lies in.
    #[inline]
    pub fn settlement(self) -> SettlementId {
        self.settlement
    }

    /// The place's number within its settlement.
    #[inline]
    pub fn index(self) -> usize {
        self.index.into()
    }

    /// The place with the same number in another settlement.
    #[doc(hidden)]
    pub fn moved_to(self, settlement: SettlementId) -> Self {
        Self { settlement, ..self }
    }
}

impl fmt::Debug for PlaceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "place {}.{}", self.settlement.0, self.index)
    }
}

/// A thing, or a pile of like things. No handle is ever given out twice.
///
/// Each settlement numbers what is made in it, so settlements can commit in parallel.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ThingId {
    origin: SettlementId,
    serial: u32,
}

impl ThingId {
    #[doc(hidden)]
    #[inline]
    pub fn new(origin: SettlementId, serial: u32) -> Self {
        Self { origin, serial }
    }

    /// The settlement in which the thing came to be.
    #[doc(hidden)]
    #[inline]
    pub fn origin(self) -> SettlementId {
        self.origin
    }

    /// How many things came to be there before it.
    #[doc(hidden)]
    #[inline]
    pub fn serial(self) -> u32 {
        self.serial
    }
}

impl fmt::Debug for ThingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "thing {}.{}", self.origin.0, self.serial)
    }
}

/// A kind of thing or place, as content names it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Concept(#[doc(hidden)] pub u16);

impl Concept {
    /// Every world has it, and characters are remembered under it.
    pub const PERSON: Self = Self(0);
    /// Every world has it: kinds of event lie under it, and so do a character's accounts of them.
    pub const EVENT: Self = Self(1);

    /// The concept's number, for indexing arrays.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Something to spend time on, as content names it: a piece of work, a meal, a night's sleep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DeedId(#[doc(hidden)] pub u16);

impl DeedId {
    /// The deed's number, for indexing arrays.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A variable that content defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VarId(pub u16);

impl VarId {
    /// How many variables content can define. The numbers from here up are the engine's.
    pub const MOST: u16 = 60_000;
}

/// A household, a guild, a faction or a settlement's people. No handle is ever given out twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GroupId(#[doc(hidden)] pub u32);

impl GroupId {
    /// The group's number, for indexing arrays.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Something that happened, or is said to have. No handle is ever given out twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EventId(#[doc(hidden)] pub u32);

/// One version of an event, as perceived or as told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AccountId {
    /// The event that it is a version of.
    pub event: EventId,
    #[doc(hidden)]
    pub number: u16,
}

/// Something of the game's own for characters to remember: a colour, a song, a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Notion {
    /// What kind of thing it is.
    pub kind: Concept,
    /// The game's number for it.
    pub number: u32,
}
