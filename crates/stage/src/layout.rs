use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, GameTime, Hours};

use crate::world_map::nearest_first;

/// The places of a settlement and the routes between them. Many settlements can share one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<PlaceSpec>", into = "Vec<PlaceSpec>")]
pub struct Layout {
    places: Vec<PlaceSpec>,
    /// From each place, the time to every other. Worked out when someone first sets out from it.
    times: Vec<OnceLock<Box<[Option<GameTime>]>>>,
}

/// Creates a place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlaceSpec {
    /// What content calls it.
    pub key: String,
    /// What people call it.
    pub name: String,
    /// What kind of place it is.
    pub kind: Concept,
    /// Where it lies on a map, in any units, if that is given.
    pub position: Option<[f32; 2]>,
    /// The places in this layout that are one route away, and how long each takes to reach.
    pub routes: Vec<(u16, GameTime)>,
    /// When things are sold there. With none, that is whenever the seller is awake.
    pub hours: Vec<Hours>,
}

impl Layout {
    /// The most places that a settlement can have.
    pub const PLACES: usize = 4_096;

    /// The places, in the order of their numbers.
    pub fn places(&self) -> &[PlaceSpec] {
        &self.places
    }

    pub(crate) fn travel_time(&self, from: usize, to: usize) -> Option<GameTime> {
        let times = self.times.get(from)?.get_or_init(|| {
            let routes = |place: usize| {
                let routes = self.places.get(place).into_iter().flat_map(|place| &place.routes);
                routes.map(|(next, time)| (usize::from(*next), *time))
            };
            let mut times = vec![None; self.places.len()];
            for (place, time) in nearest_first(from, routes) {
                if let Some(slot) = times.get_mut(place) {
                    *slot = Some(time);
                }
            }
            times.into()
        });
        *times.get(to)?
    }
}

impl From<Vec<PlaceSpec>> for Layout {
    fn from(places: Vec<PlaceSpec>) -> Self {
        Self { times: vec![OnceLock::new(); places.len()], places }
    }
}

impl From<Layout> for Vec<PlaceSpec> {
    fn from(layout: Layout) -> Self {
        layout.places
    }
}
