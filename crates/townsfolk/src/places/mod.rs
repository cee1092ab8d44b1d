//! Where everything really is: the map, and each settlement's stage with its bodies and things.
//!
//! This set knows no mind, and nothing that anyone believes. It may read the definitions and the roster.

mod map_state;
mod things;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use townsfolk_core::{NpcId, Paged, PagingError, PlaceId, SettlementId, ThingId};
use townsfolk_stage::{Body, Stage, StageContext, WorldMap};

pub(crate) use self::map_state::MapState;
pub(crate) use self::things::Located;
use crate::Stale;
use crate::context::WorldContext;
use crate::persist::{Owner, Paging};
use crate::table::Table;

/// The map, and a stage for each settlement on it.
///
/// A stage that has anyone awake on it is always in RAM. Any other may have to be read, which can fail.
#[derive(Clone, Debug)]
pub(crate) struct PlaceSet {
    map: Arc<MapState>,
    /// By settlement.
    stages: Table<Paged<Stage>>,
    /// The things that content gave a key.
    named_things: Arc<BTreeMap<String, ThingId>>,
    /// Pairs of a settlement, and another to which things made in it have been carried. A thing's id says
    /// where it was made, so these are the only other stages to look on.
    exports: Exports,
}

pub(crate) type Exports = BTreeSet<(SettlementId, SettlementId)>;

impl PlaceSet {
    /// A set that as yet has no stage for any settlement on `map`.
    pub(crate) fn new(
        map: Arc<MapState>,
        named_things: Arc<BTreeMap<String, ThingId>>,
        exports: Exports,
    ) -> Self {
        Self { map, stages: Table::default(), named_things, exports }
    }

    /// Adds the saved `stage` of a `settlement`.
    pub(crate) fn restore_stage(&mut self, settlement: SettlementId, stage: Paged<Stage>) {
        *self.stages.slot(settlement.index()) = stage;
    }

    pub(crate) fn exports(&self) -> &Exports {
        &self.exports
    }

    /// Adds empty settlements, and `roads` between any.
    #[cfg(feature = "content")]
    pub(crate) fn add_settlements(
        &mut self,
        sites: Vec<townsfolk_stage::SettlementDef>,
        roads: Vec<(PlaceId, PlaceId, townsfolk_core::GameTime)>,
    ) {
        let world_map = &mut Arc::make_mut(&mut self.map).world_map;
        for site in sites {
            let settlement = world_map.add_settlement(site);
            *self.stages.slot(settlement.index()) = Paged::new(Stage::new(settlement));
        }
        roads.into_iter().for_each(|(one, other, time)| world_map.build_road(one, other, time));
    }

    pub(crate) fn map(&self) -> &Arc<MapState> {
        &self.map
    }

    /// The map, which is copied first if a snapshot shares it.
    pub(crate) fn map_mut(&mut self) -> &mut MapState {
        Arc::make_mut(&mut self.map)
    }

    pub(crate) fn world_map(&self) -> &WorldMap {
        self.map.world_map()
    }

    /// Every stage, by settlement, whether or not it is in RAM.
    pub(crate) fn stages(&self) -> impl Iterator<Item = &Paged<Stage>> {
        self.stages.iter()
    }

    pub(crate) fn stage(&self, settlement: SettlementId) -> Result<&Stage, Stale> {
        Ok(self.stages.get(settlement.index()).ok_or(Stale::Settlement(settlement))?.get()?)
    }

    /// A settlement's stage, with what it reads while it changes.
    pub(crate) fn stage_mut<'a>(
        &'a mut self,
        settlement: SettlementId,
        context: WorldContext<'a>,
    ) -> Result<(&'a mut Stage, StageContext<'a>), Stale> {
        let stage = self.stages.get_mut(settlement.index()).ok_or(Stale::Settlement(settlement))?;
        Ok((stage.get_mut()?, context.stage_context(&self.map)))
    }

    /// Everyone who is in `settlement`, dormant or not, in order of id.
    pub(crate) fn everyone_in(&self, settlement: SettlementId) -> Result<Vec<NpcId>, Stale> {
        Ok(self.stage(settlement)?.bodies().map(|(npc, _)| npc).collect())
    }

    /// Puts a body that is new, or has left another stage, on the stage of the place where it stands.
    pub(crate) fn add_body(&mut self, npc: NpcId, body: Body) -> Result<(), Stale> {
        let place: PlaceId = body.place();
        body.carried().iter().for_each(|thing| self.note_export(thing.id(), place.settlement()));
        self.bare_stage_mut(place.settlement()).map(|stage| stage.enter(npc, body))
    }

    /// Hands a stage to its settlement's job. It cannot be reached until it is taken back.
    pub(crate) fn lend(&mut self, settlement: SettlementId) -> Paged<Stage> {
        std::mem::replace(self.stages.slot(settlement.index()), Paged::placeholder())
    }

    pub(crate) fn take_back(&mut self, settlement: SettlementId, stage: Paged<Stage>) {
        *self.stages.slot(settlement.index()) = stage;
    }

    /// Lets a stage leave RAM, if everyone on it is dormant.
    pub(crate) fn put_away(&mut self, settlement: SettlementId, paging: &mut Paging) {
        if let Some(stage) = self.stages.get_mut(settlement.index()) {
            paging.put_away_if(stage, Owner::Stage(settlement), Stage::is_dormant);
        }
    }

    /// How many things and piles there are. This reads every stage, and keeps none.
    pub(crate) fn count_things(&self, context: WorldContext<'_>) -> Result<usize, PagingError> {
        let stage_context = context.stage_context(&self.map);
        let count = |stage: Arc<Stage>| {
            stage.things().filter(|(thing, _)| thing.seen(&stage_context).is_some()).count()
        };
        self.stages.iter().map(|stage| stage.peek().map(count)).sum()
    }

    fn bare_stage_mut(&mut self, settlement: SettlementId) -> Result<&mut Stage, Stale> {
        let stage = self.stages.get_mut(settlement.index()).ok_or(Stale::Settlement(settlement))?;
        Ok(stage.get_mut()?)
    }

    fn note_export(&mut self, thing: ThingId, host: SettlementId) {
        if thing.origin() != host {
            self.exports.insert((thing.origin(), host));
        }
    }
}
