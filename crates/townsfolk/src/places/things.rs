//! Finding things, and moving them between places and bodies on any stage.

use std::collections::BTreeMap;
use std::sync::Arc;

use townsfolk_core::{GameTime, Holder, NpcId, SettlementId, ThingId, ThingSeen, VarId};
use townsfolk_stage::{Thing, ThingSpec};

use super::PlaceSet;
use crate::Stale;
use crate::context::WorldContext;

/// A thing that has been found.
#[derive(Clone, Copy)]
pub(crate) struct Located {
    pub(crate) settlement: SettlementId,
    pub(crate) holder: Holder,
    pub(crate) seen: ThingSeen,
    /// Whom the game keeps it for.
    pub(crate) reserved_for: Option<NpcId>,
}

impl PlaceSet {
    /// Where a thing is. The time goes with the number of things in its settlement.
    pub(crate) fn locate(&self, id: ThingId, context: WorldContext<'_>) -> Result<Located, Stale> {
        self.find(id, context).map(|(_, found)| found)
    }

    /// The level of a variable of a thing, if that has been set.
    pub(crate) fn thing_level(
        &self,
        id: ThingId,
        var: VarId,
        context: WorldContext<'_>,
    ) -> Result<Option<f32>, Stale> {
        self.find(id, context).map(|(thing, _)| thing.level(var))
    }

    pub(crate) fn set_thing_level(
        &mut self,
        id: ThingId,
        var: VarId,
        level: f32,
        context: WorldContext<'_>,
    ) -> Result<(), Stale> {
        let settlement = self.locate(id, context)?.settlement;
        self.bare_stage_mut(settlement).map(|stage| stage.set_level(id, var, level))
    }

    fn find(&self, id: ThingId, context: WorldContext<'_>) -> Result<(&Thing, Located), Stale> {
        let (origin, stage_context) = (id.origin(), context.stage_context(&self.map));
        let abroad =
            self.exports.range((origin, SettlementId(0))..=(origin, SettlementId(u16::MAX)));
        let hosts = [origin].into_iter().chain(abroad.map(|(_, host)| *host));
        for settlement in hosts.filter(|host| host.index() < self.world_map().settlements().len()) {
            let found = self.stage(settlement)?.things().find(|(thing, _)| thing.id() == id);
            if let Some((thing, holder)) = found
                && let Some(seen) = thing.seen(&stage_context)
            {
                return Ok((
                    thing,
                    Located {
                        settlement,
                        holder,
                        seen,
                        reserved_for: thing.reserved_for(&stage_context),
                    },
                ));
            }
        }
        Err(Stale::Thing(id))
    }

    /// A new thing from `settlement`, which is nowhere until it is [put](Self::put_thing) somewhere.
    pub(crate) fn make_thing(
        &mut self,
        spec: ThingSpec,
        settlement: SettlementId,
        now: GameTime,
    ) -> Result<Thing, Stale> {
        Ok(self.bare_stage_mut(settlement)?.make(spec, now))
    }

    /// Takes a thing off its stage.
    pub(crate) fn take_thing(
        &mut self,
        id: ThingId,
        context: WorldContext<'_>,
    ) -> Result<Thing, Stale> {
        let Located { settlement, holder, .. } = self.locate(id, context)?;
        let (stage, stage_context) = self.stage_mut(settlement, context)?;
        stage.lift(id, holder, &stage_context).ok_or(Stale::Thing(id))
    }

    /// Gives `thing` to a `holder` in `settlement`. Returns it as it now is, since it may have joined a pile.
    pub(crate) fn put_thing(
        &mut self,
        thing: Thing,
        holder: Holder,
        settlement: SettlementId,
        context: WorldContext<'_>,
    ) -> Result<Option<ThingSeen>, Stale> {
        self.note_export(thing.id(), settlement);
        let (stage, stage_context) = self.stage_mut(settlement, context)?;
        Ok(stage.place(thing, holder, &stage_context))
    }

    /// The things that content gave a key, which may be gone by now.
    pub(crate) fn named_things(&self) -> &Arc<BTreeMap<String, ThingId>> {
        &self.named_things
    }

    #[cfg(feature = "content")]
    pub(crate) fn name_thing(&mut self, key: String, thing: ThingId) {
        Arc::make_mut(&mut self.named_things).insert(key, thing);
    }

    /// Frees a `key`, and returns the thing that had it.
    #[cfg(feature = "content")]
    pub(crate) fn unname_thing(&mut self, key: &str) -> Option<ThingId> {
        Arc::make_mut(&mut self.named_things).remove(key)
    }
}
