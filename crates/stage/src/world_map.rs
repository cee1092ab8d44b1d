use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, PlaceId, SettlementId, TravelTimes};

use crate::{Layout, PlaceDef};

/// The map of the whole world. No step changes it, so every job can read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorldMap {
    layouts: Vec<Layout>,
    settlements: Vec<SettlementDef>,
    /// The routes that lead from one settlement to another.
    roads: BTreeMap<PlaceId, Vec<(PlaceId, GameTime)>>,
    /// The journeys whose times the game has given, by where they start and end.
    pub journeys: BTreeMap<(PlaceId, PlaceId), GameTime>,
}

/// A settlement's entry in the [`WorldMap`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SettlementDef {
    /// What content and commands call it.
    pub key: String,
    /// What people call it.
    pub name: String,
    /// Which of the map's layouts it has.
    pub layout: u16,
}

impl WorldMap {
    /// The most settlements that a world can have.
    pub const SETTLEMENTS: usize = u16::MAX as usize;

    /// A map with no settlements yet.
    pub fn new(layouts: Vec<Layout>) -> Self {
        Self { layouts, settlements: Vec::new(), roads: BTreeMap::new(), journeys: BTreeMap::new() }
    }

    /// Adds a settlement. The caller keeps their number within [`Self::SETTLEMENTS`].
    pub fn add_settlement(&mut self, def: SettlementDef) -> SettlementId {
        self.settlements.push(def);
        SettlementId((self.settlements.len() - 1) as u16)
    }

    /// Whether `settlement` was generated, and so has the layout of another.
    pub fn is_generated(&self, settlement: SettlementId) -> bool {
        self.settlements.get(settlement.index()).is_some_and(|def| def.layout != settlement.0)
    }

    /// Gives `settlement` another key.
    pub fn set_key(&mut self, settlement: SettlementId, key: &str) {
        if let Some(def) = self.settlements.get_mut(settlement.index()) {
            key.clone_into(&mut def.key);
        }
    }

    /// Joins two settlements, both ways.
    pub fn build_road(&mut self, one: PlaceId, other: PlaceId, time: GameTime) {
        self.roads.entry(one).or_default().push((other, time));
        self.roads.entry(other).or_default().push((one, time));
    }

    /// The layouts, in the order of their numbers.
    pub fn layouts(&self) -> &[Layout] {
        &self.layouts
    }

    /// Every road, once.
    pub fn roads(&self) -> impl Iterator<Item = (PlaceId, PlaceId, GameTime)> {
        let ways = self
            .roads
            .iter()
            .flat_map(|(from, roads)| roads.iter().map(|(to, time)| (*from, *to, *time)));
        ways.filter(|(from, to, _)| from < to)
    }

    /// The settlements, in the order of their numbers.
    pub fn settlements(&self) -> &[SettlementDef] {
        &self.settlements
    }

    /// The places of `settlement`, in the order of their numbers.
    pub fn places(
        &self,
        settlement: SettlementId,
    ) -> impl Iterator<Item = (PlaceId, &PlaceDef)> + Clone {
        let places = self.layout(settlement).map_or(&[][..], Layout::places);
        (0..=u16::MAX).map(move |index| PlaceId::new(settlement, index)).zip(places)
    }

    /// The definition of `place`.
    pub fn place(&self, place: PlaceId) -> Option<&PlaceDef> {
        self.layout(place.settlement())?.places().get(place.index())
    }

    /// The places one route from `place`, those in other settlements first.
    pub fn exits(&self, place: PlaceId) -> impl Iterator<Item = (PlaceId, GameTime)> {
        let local = self.place(place).into_iter().flat_map(|def| &def.routes);
        let local =
            local.map(move |(index, time)| (PlaceId::new(place.settlement(), *index), *time));
        self.roads.get(&place).into_iter().flatten().copied().chain(local)
    }

    /// How long it takes to get `from` one place `to` another, if there is a way.
    ///
    /// Within a settlement this is a look-up, of the quickest way that stays in it.
    pub fn travel_time(&self, from: PlaceId, to: PlaceId) -> Option<GameTime> {
        self.place(to)?;
        if let Some(given) = self.journeys.get(&(from, to)) {
            return Some(*given);
        }
        let layout =
            self.layout(from.settlement()).filter(|_| from.settlement() == to.settlement());
        layout.and_then(|layout| layout.travel_time(from.index(), to.index())).or_else(|| {
            // Without this, a place that is cut off would be sought over the whole map.
            self.can_enter_for(to).then_some(())?;
            nearest_first(from, |place| self.exits(place))
                .find(|(place, _)| *place == to)
                .map(|(_, time)| time)
        })
    }

    /// Whether any road into the settlement of `place` leads on to it.
    fn can_enter_for(&self, place: PlaceId) -> bool {
        let [first, last] = [0, u16::MAX].map(|index| PlaceId::new(place.settlement(), index));
        let mut gates = self.roads.range(first..=last).map(|(gate, _)| gate.index());
        self.layout(place.settlement()).is_some_and(|layout| {
            gates.any(|gate| layout.travel_time(gate, place.index()).is_some())
        })
    }

    fn layout(&self, settlement: SettlementId) -> Option<&Layout> {
        self.layouts.get(usize::from(self.settlements.get(settlement.index())?.layout))
    }
}

impl TravelTimes for WorldMap {
    fn travel_time(&self, from: PlaceId, to: PlaceId) -> Option<GameTime> {
        Self::travel_time(self, from, to)
    }

    fn bearing(&self, from: PlaceId, to: PlaceId) -> Option<f32> {
        let ([x, y], [to_x, to_y]) = (self.place(from)?.position?, self.place(to)?.position?);
        Some(libm::atan2f(to_y - y, to_x - x).to_degrees())
    }
}

/// Dijkstra's search: all that can be reached from `start`, with the time to each, nearest first.
pub(crate) fn nearest_first<P: Copy + Ord, I: Iterator<Item = (P, GameTime)>>(
    start: P,
    exits: impl Fn(P) -> I,
) -> impl Iterator<Item = (P, GameTime)> {
    let mut frontier = BinaryHeap::from([Reverse((GameTime::ZERO, start))]);
    let mut reached = BTreeSet::new();
    std::iter::from_fn(move || {
        loop {
            let Reverse((time, place)) = frontier.pop()?;
            if reached.insert(place) {
                let onward = exits(place).filter(|(next, _)| !reached.contains(next));
                frontier.extend(onward.map(|(next, leg)| Reverse((time + leg, next))));
                return Some((place, time));
            }
        }
    })
}
