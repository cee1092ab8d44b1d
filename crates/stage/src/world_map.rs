use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, PlaceId, SettlementId};

use crate::alterations::{Alterations, BuiltPlace};
use crate::roads::{Crossing, RoadNetwork};
use crate::{Layout, PlaceSpec};

/// The map of the whole world. No job changes it, so every job can read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "WorldMapRecord")]
pub struct WorldMap {
    layouts: Vec<Layout>,
    settlements: Vec<SettlementDef>,
    /// The routes that lead from one settlement to another.
    roads: BTreeMap<PlaceId, Vec<(PlaceId, GameTime)>>,
    /// The journeys whose times the game has given, by where they start and end.
    pub journeys: BTreeMap<(PlaceId, PlaceId), GameTime>,
    alterations: BTreeMap<SettlementId, Alterations>,
    /// The layout of each settlement that has alterations. Most generated settlements have only renamed some places, and
    /// theirs is left until it is wanted.
    #[serde(skip)]
    altered: BTreeMap<SettlementId, OnceLock<Arc<Layout>>>,
    /// Worked out when someone first needs a road, and again after a change that could alter a way between two gates.
    #[serde(skip)]
    network: Arc<OnceLock<RoadNetwork>>,
}

#[derive(Deserialize)]
struct WorldMapRecord {
    layouts: Vec<Layout>,
    settlements: Vec<SettlementDef>,
    roads: BTreeMap<PlaceId, Vec<(PlaceId, GameTime)>>,
    journeys: BTreeMap<(PlaceId, PlaceId), GameTime>,
    alterations: BTreeMap<SettlementId, Alterations>,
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

    /// For how many far goals the ways from every gate are kept.
    pub const KEPT_GOALS: usize = 64;

    /// A map with no settlements yet.
    pub fn new(layouts: Vec<Layout>) -> Self {
        Self {
            layouts,
            settlements: Vec::new(),
            roads: BTreeMap::new(),
            journeys: BTreeMap::new(),
            alterations: BTreeMap::new(),
            altered: BTreeMap::new(),
            network: Arc::default(),
        }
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
        self.network = Arc::default();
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
    ) -> impl Iterator<Item = (PlaceId, &PlaceSpec)> + Clone {
        let places = self.layout(settlement).map_or(&[][..], Layout::places);
        (0..=u16::MAX).map(move |index| PlaceId::new(settlement, index)).zip(places)
    }

    /// The definition of `place`.
    pub fn place(&self, place: PlaceId) -> Option<&PlaceSpec> {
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
        self.local_time(from, to).or_else(|| Some(self.crossing(from, to)?.time))
    }

    /// The quickest way by road.
    pub(crate) fn crossing(&self, from: PlaceId, to: PlaceId) -> Option<Crossing<'_>> {
        let local_time = |from, to| self.local_time(from, to);
        let network = self.network.get_or_init(|| RoadNetwork::new(self.roads.iter(), local_time));
        network.crossing(from, to, local_time)
    }

    /// The time of the quickest way between two places that stays within their settlement.
    pub(crate) fn local_time(&self, from: PlaceId, to: PlaceId) -> Option<GameTime> {
        let settlement = Some(from.settlement()).filter(|it| *it == to.settlement())?;
        self.walks(settlement)?.travel_time(from.index(), to.index())
    }

    fn layout(&self, settlement: SettlementId) -> Option<&Layout> {
        let Some(own) = self.altered.get(&settlement) else {
            return self.written_layout(settlement);
        };
        own.get().map(Arc::as_ref).or_else(|| {
            let (written, alterations) =
                (self.written_layout(settlement)?, self.alterations.get(&settlement)?);
            Some(&**own.get_or_init(|| Arc::new(alterations.applied_to(written))))
        })
    }

    /// A layout that has the routes of `settlement`, though perhaps not its names.
    fn walks(&self, settlement: SettlementId) -> Option<&Layout> {
        let own = self.altered.get(&settlement).and_then(OnceLock::get);
        own.map(Arc::as_ref).or_else(|| self.written_layout(settlement))
    }

    fn written_layout(&self, settlement: SettlementId) -> Option<&Layout> {
        self.layouts.get(usize::from(self.settlements.get(settlement.index())?.layout))
    }
}

/// Changing one settlement.
impl WorldMap {
    /// Whether `place` is one that content wrote, or a generated settlement's copy of one.
    pub fn is_written(&self, place: PlaceId) -> bool {
        let alterations = self.alterations.get(&place.settlement());
        self.place(place).is_some() && alterations.is_none_or(|it| it.keeps(place.index() as u16))
    }

    /// Adds a place that no route leads to yet. `None` if the settlement has as many as it can.
    pub fn build_place(&mut self, settlement: SettlementId, spec: PlaceSpec) -> Option<PlaceId> {
        let count = self.layout(settlement)?.places().len();
        let index = (count < Layout::PLACES).then_some(count as u16)?;
        let PlaceSpec { key, name, kind, position, .. } = spec;
        self.alter(settlement, |alterations| {
            alterations.built.insert(index, BuiltPlace { key, kind, position });
            alterations.names.insert(index, name);
        });
        Some(PlaceId::new(settlement, index))
    }

    /// Changes what people call `place`.
    pub fn rename_place(&mut self, place: PlaceId, name: &str) {
        self.alter(place.settlement(), |it| {
            _ = it.names.insert(place.index() as u16, name.to_owned())
        });
    }

    /// Gives some places of one `settlement` new `names`.
    pub fn rename_places(&mut self, settlement: SettlementId, names: Vec<(PlaceId, String)>) {
        if !names.is_empty() {
            self.alter(settlement, |it| {
                it.names.extend(names.into_iter().map(|(place, name)| (place.index() as u16, name)))
            });
        }
    }

    /// Joins two places of one settlement both ways, in place of any route between them.
    pub fn lay_route(&mut self, one: PlaceId, other: PlaceId, time: GameTime) {
        let ends = (one.min(other).index() as u16, one.max(other).index() as u16);
        self.alter(one.settlement(), |alterations| _ = alterations.routes.insert(ends, time));
        let [first, last] = [0, u16::MAX].map(|index| PlaceId::new(one.settlement(), index));
        if self.roads.range(first..=last).nth(1).is_some() {
            self.network = Arc::default();
        }
    }

    /// The layouts, with a vacancy for each place that has been built in a written settlement. A patch numbers
    /// its new places after these.
    pub fn numbered_layouts(&self) -> Vec<Layout> {
        let padded = |(number, layout): (u16, &Layout)| {
            let (mut places, own) = (layout.places().to_vec(), self.layout(SettlementId(number)));
            let count = own
                .filter(|_| !self.is_generated(SettlementId(number)))
                .map_or(0, |it| it.places().len());
            places.resize(places.len().max(count), PlaceSpec::vacant());
            Layout::from(places)
        };
        (0..=u16::MAX).zip(&self.layouts).map(padded).collect()
    }

    /// Takes over the changes that have been made to `old`, the same map before a patch. The places that the patch
    /// adds to a layout go only into the settlement that the layout was written for.
    pub fn inherit(&mut self, old: &Self) {
        (self.alterations, self.journeys) = (old.alterations.clone(), old.journeys.clone());
        for (settlement, def) in (0..=u16::MAX).map(SettlementId).zip(&old.settlements) {
            let count = |map: &Self| {
                map.layouts.get(usize::from(def.layout)).map(|it| it.places().len() as u16)
            };
            if old.is_generated(settlement) && count(old) != count(self) {
                let extent = &mut self.alterations.entry(settlement).or_default().extent;
                *extent = extent.or(count(old));
            }
        }
        self.apply_alterations();
        for (one, other, time) in self.bypasses(old) {
            self.lay_route(one, other, time);
        }
    }

    /// For each route that was laid to a place that a patch has removed, the ways that led on from there in the `old`
    /// map. Without them, a house that was built beside such a place would be cut off for good.
    fn bypasses(&self, old: &Self) -> Vec<(PlaceId, PlaceId, GameTime)> {
        let is_kept = |place: PlaceId| self.place(place).is_some_and(|it| !it.is_vacant());
        let ends = self.alterations.iter().flat_map(|(settlement, alterations)| {
            let routes =
                alterations.routes.keys().flat_map(|&(one, other)| [[one, other], [other, one]]);
            routes.map(|ends| ends.map(|end| PlaceId::new(*settlement, end)))
        });
        let mut bypasses = Vec::new();
        for [from, _] in ends.filter(|&[from, to]| is_kept(from) && !is_kept(to)) {
            let is_near = move |(to, _): &(PlaceId, GameTime)| to.settlement() == from.settlement();
            let onward = |place| {
                old.exits(place).filter(is_near).filter(move |_| place == from || !is_kept(place))
            };
            let is_new = |to: PlaceId| {
                to != from && is_kept(to) && self.exits(from).all(|(known, _)| known != to)
            };
            bypasses.extend(
                nearest_first(from, onward)
                    .filter(|(to, _)| is_new(*to))
                    .map(|(to, time)| (from, to, time)),
            );
        }
        bypasses
    }

    fn alter(&mut self, settlement: SettlementId, change: impl FnOnce(&mut Alterations)) {
        change(self.alterations.entry(settlement).or_default());
        let alterations = &self.alterations[&settlement];
        let written = self.written_layout(settlement).filter(|_| !self.can_wait(settlement));
        let own = written.map(|layout| Arc::new(alterations.applied_to(layout)));
        self.altered.insert(settlement, own.map_or_else(OnceLock::new, OnceLock::from));
    }

    /// Whether the layout of `settlement` can be left until it is wanted.
    fn can_wait(&self, settlement: SettlementId) -> bool {
        self.is_generated(settlement)
            && self.alterations.get(&settlement).is_some_and(Alterations::only_renames)
    }

    /// Works out every altered layout. After a patch thousands of settlements can differ in the same way, and
    /// those share one.
    fn apply_alterations(&mut self) {
        let mut last: Option<((u16, &Alterations), Arc<Layout>)> = None;
        self.altered.clear();
        self.network = Arc::default();
        for (settlement, alterations) in &self.alterations {
            let Some(def) = self.settlements.get(settlement.index()) else { continue };
            let Some(layout) = self.layouts.get(usize::from(def.layout)) else { continue };
            if self.can_wait(*settlement) {
                self.altered.insert(*settlement, OnceLock::new());
                continue;
            }
            let made_from = (def.layout, alterations);
            last.take_if(|(same, _)| *same != made_from);
            let (_, own) =
                last.get_or_insert_with(|| (made_from, Arc::new(alterations.applied_to(layout))));
            self.altered.insert(*settlement, Arc::clone(own).into());
        }
        (0..=u16::MAX).map_while(|it| self.walks(SettlementId(it))).for_each(Layout::prepare);
    }
}

impl From<WorldMapRecord> for WorldMap {
    fn from(record: WorldMapRecord) -> Self {
        let WorldMapRecord { layouts, settlements, roads, journeys, alterations } = record;
        let mut map = Self { settlements, roads, journeys, alterations, ..Self::new(layouts) };
        map.apply_alterations();
        map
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
