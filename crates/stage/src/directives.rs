//! The game's rules for how actions go: bans, obstacles, and how long to wait for it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use townsfolk_core::{Catalog, Concept, GameTime, NpcId, Obstacle, Part, PlaceId};

/// The game's standing orders to every stage.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Directives {
    /// How long past its usual end a driven action is waited for, if not for ever.
    pub patience: Option<GameTime>,
    /// What may not happen off-screen.
    pub bans: BTreeSet<Ban>,
    /// What is closed, destroyed or cut, in order.
    pub obstacles: Vec<Obstacle>,
    /// When each of those arose. One that is not listed has always been there.
    pub arisen: BTreeMap<Obstacle, GameTime>,
}

/// A sort of event that off-screen characters may not bring about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ban {
    /// The kind of event, which covers the kinds under it.
    pub kind: Concept,
    /// If only one character may not do it, who.
    pub doer: Option<NpcId>,
    /// If it may not be done to just one, who.
    pub victim: Option<NpcId>,
    /// If it may not happen at just one place, which.
    pub place: Option<PlaceId>,
}

impl Ban {
    /// Any event of this `kind`, by anyone, to anyone, anywhere. [`Concept::EVENT`] is every kind.
    pub fn on(kind: Concept) -> Self {
        Self { kind, doer: None, victim: None, place: None }
    }

    /// Only when `doer` would do it.
    pub fn by(self, doer: NpcId) -> Self {
        Self { doer: Some(doer), ..self }
    }

    /// Only when it would be done to `victim`, or to what is theirs.
    pub fn to(self, victim: NpcId) -> Self {
        Self { victim: Some(victim), ..self }
    }

    /// Only at `place`.
    pub fn at(self, place: PlaceId) -> Self {
        Self { place: Some(place), ..self }
    }
}

impl Directives {
    /// Whether a ban covers `part`.
    pub fn forbids(&self, part: &Part, catalog: &Catalog) -> bool {
        self.bans.iter().any(|ban| {
            catalog.concepts.is_a(part.kind, ban.kind)
                && ban.doer.is_none_or(|doer| part.doer == Some(doer))
                && ban.victim.is_none_or(|victim| part.victim == Some(victim))
                && ban.place.is_none_or(|place| part.place == Some(place))
        })
    }
}

impl Default for Directives {
    fn default() -> Self {
        Self {
            patience: Some(GameTime::hours(1)),
            bans: BTreeSet::new(),
            obstacles: Vec::new(),
            arisen: BTreeMap::new(),
        }
    }
}
