//! The places and routes, with what the game has laid down about them.

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, PlaceId, SettlementId};
use townsfolk_stage::{Ban, Directives, PlaceDef, WorldMap};

use crate::Stale;

/// What every stage reads and none changes. Every job shares one copy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Map {
    pub(super) atlas: WorldMap,
    direction: Directives,
}

impl Map {
    pub(crate) fn atlas(&self) -> &WorldMap {
        &self.atlas
    }

    pub(crate) fn direction(&self) -> &Directives {
        &self.direction
    }

    pub(crate) fn settlements(&self) -> impl Iterator<Item = SettlementId> + use<> {
        (0..=u16::MAX).take(self.atlas.settlements().len()).map(SettlementId)
    }

    pub(crate) fn place(&self, place: PlaceId) -> Result<&PlaceDef, Stale> {
        self.atlas.place(place).ok_or(Stale::Place(place))
    }

    pub(crate) fn is_closed(&self, place: PlaceId) -> bool {
        self.direction.closed.contains(&place)
    }

    pub(crate) fn set_closed(&mut self, place: PlaceId, closed: bool) {
        if closed {
            self.direction.closed.insert(place);
        } else {
            self.direction.closed.remove(&place);
        }
    }

    pub(crate) fn set_banned(&mut self, ban: Ban, banned: bool) {
        if banned {
            self.direction.bans.insert(ban);
        } else {
            self.direction.bans.remove(&ban);
        }
    }

    pub(crate) fn set_patience(&mut self, patience: Option<GameTime>) {
        self.direction.patience = patience;
    }

    pub(crate) fn set_travel_time(&mut self, from: PlaceId, to: PlaceId, time: Option<GameTime>) {
        match time {
            Some(time) => self.atlas.journeys.insert((from, to), time),
            None => self.atlas.journeys.remove(&(from, to)),
        };
    }
}

#[cfg(feature = "content")]
impl Map {
    pub(crate) fn new(atlas: WorldMap) -> Self {
        Self { atlas, direction: Directives::default() }
    }

    /// Takes the `atlas` of patched content, which has the same settlements. What the game has laid down stays.
    pub(crate) fn set_atlas(&mut self, mut atlas: WorldMap) {
        atlas.journeys = std::mem::take(&mut self.atlas.journeys);
        self.atlas = atlas;
    }
}
