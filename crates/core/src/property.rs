use serde::{Deserialize, Serialize};

use crate::{PlaceId, SettlementId, VarId};

/// One value of one variable, such as "the colour is red", as a node in a memory.
///
/// A belief about a variable is an edge from its holder to one of these. That a place is shut, or that a route is
/// cut, is remembered in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Property {
    pub(crate) var: VarId,
    pub(crate) bits: u32,
}

/// Something that stands in a walker's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Obstacle {
    /// The place is locked. No one can walk into it or through it.
    Closed(PlaceId),
    /// The place has been destroyed. No one can walk into it or through it.
    Destroyed(PlaceId),
    /// The route between these two places has been cut. The place with the lower id comes first.
    Cut(PlaceId, PlaceId),
}

/// The built-in variable of a place that says whether it is open, closed or destroyed.
const STATE: VarId = VarId(VarId::MOST);
/// The built-in variable of a place that says whether one of its routes is cut. The lowest bit says so, and the
/// other bits say where the route leads.
const ROUTE: VarId = VarId(VarId::MOST + 1);
const INDEX: VarId = VarId(VarId::MOST + 2);

#[doc(hidden)]
impl Property {
    /// The node that leads to every holder of which a property is remembered.
    pub const HOLDERS: Self = Self { var: INDEX, bits: 0 };
    /// The node that leads to every place at which an obstacle is remembered.
    pub const OBSTRUCTED: Self = Self { var: INDEX, bits: 1 };

    /// That `var` has this `level`.
    pub fn new(var: VarId, level: f32) -> Self {
        Self { var, bits: level.to_bits() }
    }

    /// The variable and its level, if it is one of content's.
    pub fn level(self) -> Option<(VarId, f32)> {
        (self.var < STATE).then(|| (self.var, f32::from_bits(self.bits)))
    }

    /// Whether the two are about the same matter, so that a holder can have only one of them.
    pub fn is_rival_of(self, other: Self) -> bool {
        self.var == other.var
            && self.var != INDEX
            && (self.var != ROUTE || self.bits >> 1 == other.bits >> 1)
    }

    /// Whether it says that there is an obstacle, or that one has gone.
    pub fn is_about_the_way(self) -> bool {
        matches!(self.var, STATE | ROUTE)
    }

    /// The obstacle that there is, if `place` has this property.
    pub fn obstacle(self, place: PlaceId) -> Option<Obstacle> {
        match (self.var, self.bits) {
            (STATE, 1) => Some(Obstacle::Closed(place)),
            (STATE, 2) => Some(Obstacle::Destroyed(place)),
            (ROUTE, bits) if bits & 1 == 1 => {
                let other = PlaceId::new(SettlementId((bits >> 16) as u16), bits as u16 >> 1);
                Some(Obstacle::Cut(place, other))
            }
            _ => None,
        }
    }

    /// For a property that says that an obstacle at `place` has gone, that obstacle. For the place itself it is
    /// [`Obstacle::Closed`], whichever it was.
    pub fn former_obstacle(self, place: PlaceId) -> Option<Obstacle> {
        Self { bits: self.bits | 1, ..self }.obstacle(place).filter(|_| self == self.cleared())
    }

    /// For the property of an obstacle, the property that says that the obstacle has gone.
    pub fn cleared(self) -> Self {
        Self { bits: if self.var == ROUTE { self.bits & !1 } else { 0 }, ..self }
    }
}

impl Obstacle {
    /// That the route between two places is cut, whichever is named first.
    pub fn cut(one: PlaceId, other: PlaceId) -> Self {
        Self::Cut(one.min(other), one.max(other))
    }

    /// Whether it stops someone from taking the route `from` one place `to` the next.
    #[doc(hidden)]
    pub fn bars(self, from: PlaceId, to: PlaceId) -> bool {
        match self {
            Self::Closed(place) | Self::Destroyed(place) => place == to,
            Self::Cut(..) => self == Self::cut(from, to),
        }
    }

    /// Whether it takes more than a key to remove.
    #[doc(hidden)]
    pub fn is_lasting(self) -> bool {
        !matches!(self, Self::Closed(_))
    }

    /// The place that it is at, or for a route, the first of its ends.
    pub fn place(self) -> PlaceId {
        let (Self::Closed(place) | Self::Destroyed(place) | Self::Cut(place, _)) = self;
        place
    }

    /// The property by which it is remembered under its [`place`](Self::place).
    #[doc(hidden)]
    pub fn property(self) -> Property {
        match self {
            Self::Closed(_) => Property { var: STATE, bits: 1 },
            Self::Destroyed(_) => Property { var: STATE, bits: 2 },
            Self::Cut(_, to) => {
                let bits = u32::from(to.settlement().0) << 16 | (to.index() as u32) << 1 | 1;
                Property { var: ROUTE, bits }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_obstacle_survives_as_a_property_and_is_a_rival_only_of_its_own_clearing() {
        let [a, b, c] = [0, 7, 4_095].map(|index| PlaceId::new(SettlementId(65_000), index));
        let obstacles = [Obstacle::Closed(a), Obstacle::cut(b, a), Obstacle::cut(a, c)];
        for (one, other) in obstacles.into_iter().flat_map(|one| obstacles.map(|it| (one, it))) {
            assert_eq!(one.property().obstacle(a), Some(one));
            assert_eq!(one.property().cleared().obstacle(a), None);
            assert_eq!(one.property().cleared().is_rival_of(other.property()), one == other);
        }
    }
}
