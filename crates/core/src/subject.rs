use serde::{Deserialize, Serialize};

use crate::{
    AccountId, Concept, EventId, GroupId, Notion, NpcId, PlaceId, Property, SettlementId, ThingId,
    VarId,
};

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
    /// One group.
    Group(GroupId),
    /// One value of a variable, or the state of a place or a route.
    Property(Property),
    /// One place.
    Place(PlaceId),
    /// One character.
    Npc(NpcId),
    /// One thing.
    Thing(ThingId),
    /// An event, whichever accounts of it are held.
    Event(EventId),
    /// One account of an event.
    Account(AccountId),
    /// Something of the game's own.
    Notion(Notion),
}

/// The variants of [`Subject`], for filtering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SubjectKind {
    /// Concepts.
    Concept,
    /// Groups.
    Group,
    /// Places.
    Place,
    /// Characters.
    Npc,
    /// Things.
    Thing,
    /// Events.
    Event,
    /// Accounts of events.
    Account,
    /// The game's own.
    Notion,
    /// Values of variables.
    Property,
}

impl Subject {
    /// Which variant this is.
    #[inline]
    pub fn kind(self) -> SubjectKind {
        match self {
            Self::Concept(_) => SubjectKind::Concept,
            Self::Group(_) => SubjectKind::Group,
            Self::Property(_) => SubjectKind::Property,
            Self::Place(_) => SubjectKind::Place,
            Self::Npc(_) => SubjectKind::Npc,
            Self::Thing(_) => SubjectKind::Thing,
            Self::Event(_) => SubjectKind::Event,
            Self::Account(_) => SubjectKind::Account,
            Self::Notion(_) => SubjectKind::Notion,
        }
    }

    /// The subject as a number that sorts by kind first. It is never 0, and fits in 51 bits.
    #[inline]
    pub fn to_bits(self) -> u64 {
        let (tag, high, low): (u64, u16, u32) = match self {
            Self::Concept(concept) => (1, 0, concept.0.into()),
            Self::Group(group) => (1, 1, group.0),
            Self::Property(Property { var, bits }) => (1, var.0.saturating_add(2), bits),
            Self::Place(place) => (2, place.settlement().0, place.index() as u32),
            Self::Npc(npc) => (3, 0, npc.to_bits()),
            Self::Thing(thing) => (4, thing.origin().0, thing.serial()),
            Self::Event(event) => (5, 0, event.0),
            Self::Account(account) => (6, account.number, account.event.0),
            Self::Notion(notion) => (7, notion.kind.0, notion.number),
        };
        tag << 48 | u64::from(high) << 32 | u64::from(low)
    }

    /// The subject that [`to_bits`](Self::to_bits) made this number from, if one could have.
    #[inline]
    pub fn from_bits(bits: u64) -> Option<Self> {
        let (high, low) = (SettlementId((bits >> 32) as u16), bits as u32);
        match (bits >> 48, high.0) {
            (1, 0) => Some(Concept(low.try_into().ok()?).into()),
            (1, 1) => Some(GroupId(low).into()),
            (1, high) => Some(Property { var: VarId(high - 2), bits: low }.into()),
            (2, _) => Some(PlaceId::new(high, low.try_into().ok()?).into()),
            (3, 0) => Some(NpcId::from_bits(low)?.into()),
            (4, _) => Some(ThingId::new(high, low).into()),
            (5, 0) => Some(EventId(low).into()),
            (6, number) => Some(AccountId { event: EventId(low), number }.into()),
            (7, kind) => Some(Notion { kind: Concept(kind), number: low }.into()),
            _ => None,
        }
    }

    /// The subject as somewhere for a thing to be, if it is a place or a character.
    #[inline]
    pub fn holder(self) -> Option<Holder> {
        match self {
            Self::Place(place) => Some(Holder::Place(place)),
            Self::Npc(npc) => Some(Holder::Npc(npc)),
            _ => None,
        }
    }
}

macro_rules! subject_variants {
    ($($variant:ident($id:ty) $getter:ident),*) => {$(
        impl From<$id> for Subject {
            #[inline]
            fn from(id: $id) -> Self {
                Self::$variant(id)
            }
        }

        impl Subject {
            #[doc = concat!("The [`", stringify!($id), "`] inside, if that is what this is.")]
            #[inline]
            pub fn $getter(self) -> Option<$id> {
                if let Self::$variant(id) = self { Some(id) } else { None }
            }
        }
    )*};
}

subject_variants!(
    Concept(Concept) concept, Place(PlaceId) place, Npc(NpcId) npc, Thing(ThingId) thing,
    Event(EventId) event, Account(AccountId) account, Notion(Notion) notion, Group(GroupId) group,
    Property(Property) property
);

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
        let subjects: [Subject; 10] = [
            Concept(0).into(),
            Concept(u16::MAX).into(),
            GroupId(u32::MAX).into(),
            Property::new(VarId(3), -1.5).into(),
            PlaceId::new(far, 7).into(),
            NpcId::first_in(0).into(),
            ThingId::new(far, u32::MAX).into(),
            EventId(3).into(),
            AccountId { event: EventId(3), number: 9 }.into(),
            Notion { kind: Concept(2), number: 1 }.into(),
        ];
        assert!(subjects.map(Subject::to_bits).is_sorted());
        for subject in subjects {
            assert_eq!(Subject::from_bits(subject.to_bits()), Some(subject));
        }
    }

    #[test]
    fn bits_that_no_subject_makes_are_refused() {
        for bits in [0, 1 << 48 | 1 << 16, 3 << 48 | 5, 8 << 48, u64::MAX] {
            assert_eq!(Subject::from_bits(bits), None, "{bits:#x}");
        }
    }
}
