//! The roads between settlements, as a network of their own.
//!
//! A **gate** is a place where a road ends. A journey is a walk to a gate, a way through this network, and a walk from
//! a gate, so a search never looks at any other place of the settlements on the way.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use smallvec::SmallVec;
use townsfolk_core::{GameTime, PlaceId, SettlementId};

/// A gate's position in [`RoadNetwork::gates`].
type Gate = usize;

/// A journey that ends within this many gates of its goal is searched for each time.
const NEAR: usize = 32;

/// Every gate, and the legs between them. What it keeps of earlier searches changes no answer.
#[derive(Debug)]
pub(crate) struct RoadNetwork {
    /// In order, so that each settlement's are together.
    gates: Vec<PlaceId>,
    /// From each gate, the roads and the walks to its settlement's other gates.
    legs: Vec<SmallVec<[(Gate, GameTime); 4]>>,
    /// The latest wanted first.
    kept: Mutex<VecDeque<(Gate, AllWays)>>,
}

/// How to go on from a gate towards a goal.
#[derive(Clone, Copy, Debug)]
struct Onward {
    /// What is left of the journey.
    time: GameTime,
    /// At the goal, this is the goal.
    next: Gate,
}

type AllWays = Arc<[Option<Onward>]>;

/// The ways to one goal.
enum Ways {
    Near(Vec<(Gate, Onward)>),
    All(AllWays),
}

/// The quickest way from one place to another by road.
pub(crate) struct Crossing<'a> {
    pub(crate) time: GameTime,
    gates: &'a [PlaceId],
    first: Gate,
    ways: Ways,
}

impl RoadNetwork {
    /// The network of these `roads`, which are in order of the gate that they lead from.
    pub(crate) fn new<'a>(
        roads: impl Iterator<Item = (&'a PlaceId, &'a Vec<(PlaceId, GameTime)>)> + Clone,
        local_time: impl Fn(PlaceId, PlaceId) -> Option<GameTime>,
    ) -> Self {
        let gates = Vec::from_iter(roads.clone().map(|(gate, _)| *gate));
        let legs = roads.map(|(&from, roads)| {
            let by_road =
                roads.iter().filter_map(|(to, time)| Some((gates.binary_search(to).ok()?, *time)));
            let others = gates_of(&gates, from.settlement()).filter(|it| gates[*it] != from);
            by_road
                .chain(others.filter_map(|it| Some((it, local_time(from, gates[it])?))))
                .collect()
        });
        Self { legs: legs.collect(), gates, kept: Mutex::default() }
    }

    /// The quickest way `from` one place `to` another that passes a gate, if there is one.
    pub(crate) fn crossing(
        &self,
        from: PlaceId,
        to: PlaceId,
        local_time: impl Fn(PlaceId, PlaceId) -> Option<GameTime>,
    ) -> Option<Crossing<'_>> {
        let (gates, local_time) = (&self.gates[..], &local_time);
        let walks = |place: PlaceId| {
            gates_of(gates, place.settlement())
                .filter_map(move |gate| Some((gate, local_time(gates[gate], place)?)))
        };
        let pairs = walks(to).flat_map(|last| walks(from).map(move |first| (first, last)));
        let crossings = pairs.filter_map(|((first, walk_out), (last, walk_in))| {
            let ways = self.ways(first, last);
            let time = walk_out + ways.onward(first)?.time + walk_in;
            Some(Crossing { time, gates, first, ways })
        });
        crossings.min_by_key(|it| it.time)
    }

    /// Enough of the ways to `goal` to include the one from `start`, if there is one.
    fn ways(&self, start: Gate, goal: Gate) -> Ways {
        if let Some(all) = self.recall(goal) {
            return Ways::All(all);
        }
        let (mut near, mut seen) = (Vec::new(), BTreeSet::new());
        for (gate, onward) in self.nearest_to(goal, |gate| seen.insert(gate)) {
            near.push((gate, onward));
            if gate == start {
                break;
            } else if near.len() == NEAR {
                return Ways::All(self.search_all(goal));
            }
        }
        Ways::Near(near)
    }

    fn recall(&self, goal: Gate) -> Option<AllWays> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let position = kept.iter().position(|(gate, _)| *gate == goal)?;
        let (_, all) = kept.remove(position)?;
        kept.push_front((goal, Arc::clone(&all)));
        Some(all)
    }

    fn search_all(&self, goal: Gate) -> AllWays {
        let (mut all, mut seen) = (vec![None; self.gates.len()], vec![false; self.gates.len()]);
        for (gate, onward) in self.nearest_to(goal, |it| !std::mem::replace(&mut seen[it], true)) {
            all[gate] = Some(onward);
        }
        let all = AllWays::from(all);
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.truncate(crate::WorldMap::KEPT_GOALS - 1);
        kept.push_front((goal, Arc::clone(&all)));
        all
    }

    /// Dijkstra's search outwards from `goal`, which serves because every leg runs both ways. `is_new` must be true
    /// only the first time that it is asked of a gate.
    fn nearest_to(
        &self,
        goal: Gate,
        mut is_new: impl FnMut(Gate) -> bool,
    ) -> impl Iterator<Item = (Gate, Onward)> {
        let mut frontier = BinaryHeap::from([Reverse((GameTime::ZERO, goal, goal))]);
        std::iter::from_fn(move || {
            loop {
                let Reverse((time, gate, next)) = frontier.pop()?;
                if is_new(gate) {
                    let legs = self.legs[gate].iter().filter(|(to, _)| *to != next);
                    frontier.extend(legs.map(|&(to, leg)| Reverse((time + leg, to, gate))));
                    return Some((gate, Onward { time, next }));
                }
            }
        })
    }
}

impl Ways {
    fn onward(&self, gate: Gate) -> Option<Onward> {
        match self {
            Self::Near(near) => near.iter().find(|it| it.0 == gate).map(|it| it.1),
            Self::All(all) => all[gate],
        }
    }
}

impl Crossing<'_> {
    /// The gates that it passes, in order.
    pub(crate) fn gates(&self) -> impl Iterator<Item = PlaceId> {
        let next = |gate: &Gate| Some(self.ways.onward(*gate)?.next).filter(|next| next != gate);
        std::iter::successors(Some(self.first), next).map(|gate| self.gates[gate])
    }
}

fn gates_of(gates: &[PlaceId], settlement: SettlementId) -> Range<Gate> {
    let start = gates.partition_point(|gate| gate.settlement() < settlement);
    start..start + gates[start..].iter().take_while(|it| it.settlement() == settlement).count()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use townsfolk_core::{Obstacle, Purpose, Rng, TravelTimes};

    use super::*;
    use crate::world_map::nearest_first;
    use crate::{Layout, PlaceSpec, SettlementDef, WorldMap};

    const SETTLEMENTS: u16 = 120;
    const PLACES: u16 = 5;

    fn anywhere(rng: &mut Rng) -> PlaceId {
        PlaceId::new(SettlementId(rng.random_range(0..SETTLEMENTS)), rng.random_range(0..PLACES))
    }

    /// Some settlements have several gates and some none, and some places are cut off.
    fn change(map: &mut WorldMap, rng: &mut Rng) {
        let (one, other) = (anywhere(rng), anywhere(rng));
        let (near, time) =
            (other.moved_to(one.settlement()), GameTime::minutes(rng.random_range(1..30)));
        if other != near && rng.random::<f32>() < 0.3 {
            map.build_road(one, other, time);
        } else if one != near {
            map.lay_route(one, near, time);
        }
    }

    #[test]
    fn a_journey_takes_what_a_search_of_every_place_finds_as_the_map_changes() {
        let mut rng = Rng::new(1, 0, Purpose::Whim, 0);
        let place = PlaceSpec { key: "somewhere".to_owned(), ..PlaceSpec::vacant() };
        let mut map = WorldMap::new(vec![Layout::from(vec![place; PLACES.into()])]);
        for _ in 0..SETTLEMENTS {
            map.add_settlement(SettlementDef {
                key: String::new(),
                name: String::new(),
                layout: 0,
            });
        }
        (0..900).for_each(|_| change(&mut map, &mut rng));
        let (mut clear, mut detours, mut none) = (0, 0, 0);
        for _ in 0..200 {
            change(&mut map, &mut rng);
            let to = anywhere(&mut rng);
            let obstacles = Vec::from_iter((0..40).filter_map(|count| {
                let place = anywhere(&mut rng);
                let cut = || Some(Obstacle::cut(place, map.exits(place).next()?.0));
                if count % 2 == 0 { Some(Obstacle::Closed(place)) } else { cut() }
            }));
            let starts = [(); 5].map(|()| anywhere(&mut rng));
            for from in starts.into_iter().filter(|it| it.settlement() != to.settlement()) {
                let [usual, around] = [&[][..], &obstacles].map(|obstacles| {
                    let exits = |here| {
                        let is_open = move |next| obstacles.iter().all(|it| !it.bars(here, next));
                        map.exits(here).filter(move |(next, _)| is_open(*next))
                    };
                    nearest_first(from, exits).find(|it| it.0 == to).map(|it| it.1)
                });
                assert_eq!(map.travel_time(from, to), usual);
                assert_eq!(map.time_around(from, to, &obstacles), around);
                assert_eq!(map.route(from, to, &obstacles).map(|it| it[it.len() - 1].1), around);
                *match around {
                    None => &mut none,
                    _ if around == usual => &mut clear,
                    _ => &mut detours,
                } += 1;
            }
        }
        assert!(clear > 50 && detours > 50 && none > 50, "{clear} {detours} {none}");
    }
}
