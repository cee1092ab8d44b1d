use serde::{Deserialize, Serialize};

use crate::{Concept, DeedId, EventId, GameTime, GroupId, NpcId, PlaceId, Subject, ThingId};

/// An argument of a deed or of an order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// For a parameter of the type `person`.
    Person(NpcId),
    /// For a `place`.
    Place(PlaceId),
    /// For a `thing`.
    Thing(ThingId),
    /// For a `kind`.
    Kind(Concept),
    /// For a `group`.
    Group(GroupId),
    /// For a `deed`.
    Deed(DeedId),
    /// For a `number`. It must be finite.
    Number(f32),
    /// For a `time`.
    Time(GameTime),
    /// For an `event`.
    Event(EventId),
}

/// The arguments of a deed, in the order of its parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arguments([Option<Value>; Arguments::MOST]);

// Content and orders refuse NaN, so no value that the engine hands out differs from itself.
impl Eq for Value {}

impl Value {
    /// The person, place, thing, kind, group or event, if it is one of those.
    pub fn subject(self) -> Option<Subject> {
        match self {
            Self::Person(npc) => Some(npc.into()),
            Self::Place(place) => Some(place.into()),
            Self::Thing(thing) => Some(thing.into()),
            Self::Kind(kind) => Some(kind.into()),
            Self::Group(group) => Some(group.into()),
            Self::Event(event) => Some(event.into()),
            Self::Deed(_) | Self::Number(_) | Self::Time(_) => None,
        }
    }
}

impl Arguments {
    /// The most parameters that a deed can have.
    pub const MOST: usize = 4;

    /// Each argument in turn.
    pub fn iter(self) -> impl Iterator<Item = Value> {
        self.0.into_iter().flatten()
    }

    /// The first person among them. That is whom the deed is done to.
    pub fn person(self) -> Option<NpcId> {
        self.iter().find_map(|value| value.subject()?.npc())
    }
}

impl FromIterator<Value> for Arguments {
    /// Takes the first [`MOST`](Self::MOST) values.
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut values = values.into_iter().fuse();
        Self(std::array::from_fn(|_| values.next()))
    }
}

from_variants!(Value:
    Person(NpcId), Place(PlaceId), Thing(ThingId), Kind(Concept), Group(GroupId), Deed(DeedId),
    Number(f32), Time(GameTime), Event(EventId)
);
