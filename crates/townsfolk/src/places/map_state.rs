//! The places and routes, with what the game has laid down about them.

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, PlaceId, SettlementId};
use townsfolk_stage::{Ban, Directives, PlaceDef, WorldMap};

use crate::Stale;

/// What every stage reads and none changes. Every job shares one copy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MapState {
    pub(super) world_map: WorldMap,
    directives: Directives,
}

impl MapState {
    pub(crate) fn world_map(&self) -> &WorldMap {
        &self.world_map
    }

    pub(crate) fn directives(&self) -> &Directives {
        &self.directives
    }

    pub(crate) fn settlements(&self) -> impl Iterator<Item = SettlementId> + use<> {
        (0..=u16::MAX).take(self.world_map.settlements().len()).map(SettlementId)
    }

    pub(crate) fn place(&self, place: PlaceId) -> Result<&PlaceDef, Stale> {
        self.world_map.place(place).ok_or(Stale::Place(place))
    }

    pub(crate) fn is_closed(&self, place: PlaceId) -> bool {
        self.directives.closed.contains(&place)
    }

    pub(crate) fn set_closed(&mut self, place: PlaceId, closed: bool) {
        if closed {
            self.directives.closed.insert(place);
        } else {
            self.directives.closed.remove(&place);
        }
    }

    pub(crate) fn set_banned(&mut self, ban: Ban, banned: bool) {
        if banned {
            self.directives.bans.insert(ban);
        } else {
            self.directives.bans.remove(&ban);
        }
    }

    pub(crate) fn set_patience(&mut self, patience: Option<GameTime>) {
        self.directives.patience = patience;
    }

    pub(crate) fn set_travel_time(&mut self, from: PlaceId, to: PlaceId, time: Option<GameTime>) {
        match time {
            Some(time) => self.world_map.journeys.insert((from, to), time),
            None => self.world_map.journeys.remove(&(from, to)),
        };
    }
}

#[cfg(feature = "content")]
impl MapState {
    pub(crate) fn new(world_map: WorldMap) -> Self {
        Self { world_map, directives: Directives::default() }
    }

    /// Takes the `world_map` of patched content, which has the same settlements. What the game has laid down stays.
    pub(crate) fn set_world_map(&mut self, mut world_map: WorldMap) {
        world_map.journeys = std::mem::take(&mut self.world_map.journeys);
        self.world_map = world_map;
    }
}
