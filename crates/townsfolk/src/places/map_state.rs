//! The places and routes, with what the game has laid down about them.

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, Obstacle, PlaceId, SettlementId, TravelTimes};
use townsfolk_stage::{Ban, Directives, PlaceSpec, WorldMap};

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

    pub(crate) fn place(&self, place: PlaceId) -> Result<&PlaceSpec, Stale> {
        self.world_map.place(place).ok_or(Stale::Place(place))
    }

    pub(crate) fn world_map_mut(&mut self) -> &mut WorldMap {
        &mut self.world_map
    }

    /// How long it really takes to get `from` one place `to` another, if anything lets one.
    pub(crate) fn true_time(&self, from: PlaceId, to: PlaceId) -> Option<GameTime> {
        self.world_map.time_around(from, to, &self.directives.obstacles)
    }

    pub(crate) fn set_obstacle(&mut self, obstacle: Obstacle, is_there: bool, now: GameTime) {
        let Directives { obstacles, arisen, .. } = &mut self.directives;
        match (obstacles.binary_search(&obstacle), is_there) {
            (Err(position), true) => {
                obstacles.insert(position, obstacle);
                arisen.insert(obstacle, now);
            }
            (Ok(position), false) => _ = arisen.remove(&obstacles.remove(position)),
            _ => {}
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
    pub(crate) fn set_world_map(&mut self, world_map: WorldMap) {
        let Directives { obstacles, arisen, .. } = &mut self.directives;
        obstacles.retain(|obstacle| match *obstacle {
            Obstacle::Cut(one, other) => world_map.are_neighbours(one, other),
            other => world_map.place(other.place()).is_some_and(|def| !def.is_vacant()),
        });
        arisen.retain(|obstacle, _| obstacles.contains(obstacle));
        self.world_map = world_map;
    }
}
