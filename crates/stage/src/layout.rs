use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, GameTime, Hours};

/// The places of a settlement and the routes between them. Many settlements can share one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<PlaceSpec>", into = "Vec<PlaceSpec>")]
pub struct Layout {
    places: Vec<PlaceSpec>,
    /// From each place, the time to every other. Worked out when it is first needed.
    times: Arc<[OnceLock<Box<[GameTime]>>]>,
}

/// With up to this many places, a search takes no longer than a thought.
const SMALL: usize = 256;
/// The time to a place that cannot be reached.
const NO_WAY: GameTime = GameTime::millis(u64::MAX);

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

    /// A layout of `places`, which shares this one's times if it has the same routes.
    pub(crate) fn varied(&self, places: Vec<PlaceSpec>) -> Self {
        let is_alike =
            places.iter().map(|it| &it.routes).eq(self.places.iter().map(|it| &it.routes));
        if is_alike { Self { places, times: Arc::clone(&self.times) } } else { places.into() }
    }

    pub(crate) fn travel_time(&self, from: usize, to: usize) -> Option<GameTime> {
        if from == to {
            return self.places.get(from).map(|_| GameTime::ZERO);
        }
        // Most places are at the end of a lane, and can use the times of the place that it leads to.
        let way_out = |place: usize| match self.places.get(place)?.routes[..] {
            [(next, leg)] if ![from, to].contains(&next.into()) => Some((next.into(), leg)),
            _ => Some((place, GameTime::ZERO)),
        };
        let ((from, first), (to, last)) = (way_out(from)?, way_out(to)?);
        // Every route runs both ways.
        let time = match self.times.get(to)?.get() {
            Some(back) => back.get(from),
            None => self.times.get(from)?.get_or_init(|| self.times_from(from)).get(to),
        };
        time.filter(|it| **it != NO_WAY).map(|it| first + *it + last)
    }

    /// In a large layout, works out now the times that would otherwise fall to the first steps.
    pub(crate) fn prepare(&self) {
        let junctions = self.places.iter().enumerate().filter(|(_, it)| it.routes.len() > 1);
        for (place, _) in junctions.filter(|_| self.places.len() > SMALL) {
            self.times[place].get_or_init(|| self.times_from(place));
        }
    }

    /// Dijkstra's search.
    fn times_from(&self, start: usize) -> Box<[GameTime]> {
        let mut times = vec![NO_WAY; self.places.len()];
        let mut frontier = BinaryHeap::from([Reverse((GameTime::ZERO, start))]);
        times[start] = GameTime::ZERO;
        while let Some(Reverse((time, place))) = frontier.pop() {
            if time > times[place] {
                continue;
            }
            for &(next, leg) in &self.places[place].routes {
                let (next, arrival) = (usize::from(next), time + leg);
                if let Some(best) = times.get_mut(next).filter(|best| arrival < **best) {
                    *best = arrival;
                    frontier.extend(
                        (self.places[next].routes.len() > 1).then_some(Reverse((arrival, next))),
                    );
                }
            }
        }
        times.into()
    }
}

impl From<Vec<PlaceSpec>> for Layout {
    fn from(places: Vec<PlaceSpec>) -> Self {
        Self { times: places.iter().map(|_| OnceLock::new()).collect(), places }
    }
}

impl From<Layout> for Vec<PlaceSpec> {
    fn from(layout: Layout) -> Self {
        layout.places
    }
}
