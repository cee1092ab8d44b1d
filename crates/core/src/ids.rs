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

    pub(crate) fn new(slot: u32, generation: u8) -> Self {
        let bits = (u32::from(generation) * Self::SLOTS) | (slot % Self::SLOTS);
        Self(NonZeroU32::new(bits).unwrap_or(NonZeroU32::MAX))
    }

    /// A small dense number that no other living character has, for indexing arrays.
    pub fn slot(self) -> usize {
        (self.0.get() % Self::SLOTS) as usize
    }

    pub(crate) fn generation(self) -> u8 {
        (self.0.get() / Self::SLOTS) as u8
    }

    /// The handle as a number, to keep in a game's own save. It is at least 2²⁴.
    pub fn to_bits(self) -> u32 {
        self.0.get()
    }

    /// The handle that [`to_bits`](Self::to_bits) made this number from, if one could have.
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
    pub fn new(settlement: SettlementId, index: u16) -> Self {
        Self { settlement, index }
    }

    /// The settlement that the place lies in.
    pub fn settlement(self) -> SettlementId {
        self.settlement
    }

    /// The place's number within its settlement.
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
    pub fn new(origin: SettlementId, serial: u32) -> Self {
        Self { origin, serial }
    }

    /// The settlement in which the thing came to be.
    #[doc(hidden)]
    pub fn origin(self) -> SettlementId {
        self.origin
    }

    /// How many things came to be there before it.
    #[doc(hidden)]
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
    /// The one concept that every world has: characters are remembered under it.
    pub const PERSON: Self = Self(0);

    /// The concept's number, for indexing arrays.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Something to spend time on, as content names it: a piece of work, a meal, a night's sleep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DeedId(#[doc(hidden)] pub u16);

impl DeedId {
    /// The deed's number, for indexing arrays.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Where a thing is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Holder {
    /// It lies at a place.
    Place(PlaceId),
    /// Someone carries it.
    Npc(NpcId),
}

/// Anything that can be thought of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Subject {
    /// A kind of thing or place.
    Concept(Concept),
    /// One place.
    Place(PlaceId),
    /// One character.
    Npc(NpcId),
    /// One thing.
    Thing(ThingId),
}

/// The variants of [`Subject`], for filtering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SubjectKind {
    /// Concepts.
    Concept,
    /// Places.
    Place,
    /// Characters.
    Npc,
    /// Things.
    Thing,
}

impl Subject {
    /// Which variant this is.
    pub fn kind(self) -> SubjectKind {
        match self {
            Self::Concept(_) => SubjectKind::Concept,
            Self::Place(_) => SubjectKind::Place,
            Self::Npc(_) => SubjectKind::Npc,
            Self::Thing(_) => SubjectKind::Thing,
        }
    }

    /// The subject as a number that sorts by kind first. It is never 0, and its top bit is clear.
    pub fn to_bits(self) -> u64 {
        let (tag, high, low): (u64, u16, u32) = match self {
            Self::Concept(concept) => (1, 0, concept.0.into()),
            Self::Place(place) => (2, place.settlement.0, place.index.into()),
            Self::Npc(npc) => (3, 0, npc.to_bits()),
            Self::Thing(thing) => (4, thing.origin.0, thing.serial),
        };
        tag << 48 | u64::from(high) << 32 | u64::from(low)
    }

    /// The subject that [`to_bits`](Self::to_bits) made this number from, if one could have.
    pub fn from_bits(bits: u64) -> Option<Self> {
        let (high, low) = (SettlementId((bits >> 32) as u16), bits as u32);
        match (bits >> 48, high.0) {
            (1, 0) => Some(Concept(low.try_into().ok()?).into()),
            (2, _) => Some(PlaceId::new(high, low.try_into().ok()?).into()),
            (3, 0) => Some(NpcId::from_bits(low)?.into()),
            (4, _) => Some(ThingId::new(high, low).into()),
            _ => None,
        }
    }

    /// The subject as somewhere for a thing to be, if it is a place or a character.
    pub fn holder(self) -> Option<Holder> {
        match self {
            Self::Place(place) => Some(Holder::Place(place)),
            Self::Npc(npc) => Some(Holder::Npc(npc)),
            Self::Concept(_) | Self::Thing(_) => None,
        }
    }
}

macro_rules! subject_variants {
    ($($variant:ident($id:ty) $getter:ident),*) => {$(
        impl From<$id> for Subject {
            fn from(id: $id) -> Self {
                Self::$variant(id)
            }
        }

        impl Subject {
            #[doc = concat!("The [`", stringify!($id), "`] inside, if that is what this is.")]
            pub fn $getter(self) -> Option<$id> {
                if let Self::$variant(id) = self { Some(id) } else { None }
            }
        }
    )*};
}

subject_variants!(Concept(Concept) concept, Place(PlaceId) place, Npc(NpcId) npc, Thing(ThingId) thing);

impl From<PlaceId> for Holder {
    fn from(place: PlaceId) -> Self {
        Self::Place(place)
    }
}

impl From<NpcId> for Holder {
    fn from(npc: NpcId) -> Self {
        Self::Npc(npc)
    }
}

impl From<Holder> for Subject {
    fn from(holder: Holder) -> Self {
        match holder {
            Holder::Place(place) => place.into(),
            Holder::Npc(npc) => npc.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subjects_survive_as_bits_and_keep_their_order() {
        let far = SettlementId(u16::MAX);
        let subjects: [Subject; 5] = [
            Concept(0).into(),
            Concept(u16::MAX).into(),
            PlaceId::new(far, 7).into(),
            NpcId::first_in(0).into(),
            ThingId::new(far, u32::MAX).into(),
        ];
        assert!(subjects.map(Subject::to_bits).is_sorted());
        for subject in subjects {
            assert_eq!(Subject::from_bits(subject.to_bits()), Some(subject));
        }
    }

    #[test]
    fn bits_that_no_subject_makes_are_refused() {
        for bits in [0, 1 << 48 | 1 << 16, 3 << 48 | 5, 5 << 48, u64::MAX] {
            assert_eq!(Subject::from_bits(bits), None, "{bits:#x}");
        }
    }
}
