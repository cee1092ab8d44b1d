//! Who may reach for a thing. Two bodies must never both be seen to pick up one.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Action, Failure, NpcId, Outcome, ThingId};

use crate::{Stage, StageContext, Thing};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum ThingClaim {
    /// They began to pick it up. It lapses with that action, so nothing has to release it.
    Reaching(NpcId),
    /// The game keeps it for them, while they live.
    Reserved(NpcId),
}

impl Thing {
    /// Whom the game keeps it for.
    pub fn reserved_for(&self, cx: &StageContext<'_>) -> Option<NpcId> {
        let Some(ThingClaim::Reserved(npc)) = self.claim else { return None };
        cx.roster.is_alive(npc).then_some(npc)
    }

    pub(crate) fn is_kept_from(&self, npc: NpcId, cx: &StageContext<'_>) -> bool {
        self.reserved_for(cx).is_some_and(|other| other != npc)
    }
}

impl Stage {
    /// Keeps `thing` for one character wherever it goes, or for no one.
    pub fn reserve(&mut self, thing: ThingId, npc: Option<NpcId>) {
        if let Some(thing) = self.things_mut().find(|each| each.id == thing) {
            thing.claim = npc.map(ThingClaim::Reserved);
        }
    }

    /// If `action` would take the last of something, keeps others from reaching for it too.
    pub(crate) fn claim(
        &mut self,
        npc: NpcId,
        action: Action,
        cx: &StageContext<'_>,
    ) -> Result<(), Failure> {
        let (Action::Take { thing: id, .. }
        | Action::Steal { thing: id, .. }
        | Action::Buy { thing: id, .. }) = action
        else {
            return Ok(());
        };
        let Some(place) = self.body(npc).map(|body| body.place) else { return Ok(()) };
        let Some(position) = self.ground.position(place, id, cx) else { return Ok(()) };
        let thing = &self.things_at(place)[position];
        let is_contested = matches!(thing.claim, Some(ThingClaim::Reaching(other)) if other != npc && self.is_reaching(other, id));
        if is_contested || thing.is_kept_from(npc, cx) {
            return Err(Failure::Reserved);
        }
        let goods = cx.catalog.concepts.goods(thing.spec.kind);
        let takes = match action {
            Action::Take { .. } if goods.bulk => thing.spec.count,
            Action::Buy { .. } => goods.lot,
            _ => 1,
        };
        if takes >= thing.spec.count && thing.reserved_for(cx).is_none() {
            self.ground.spot_mut(place).things[position].claim = Some(ThingClaim::Reaching(npc));
        }
        Ok(())
    }

    fn is_reaching(&self, npc: NpcId, thing: ThingId) -> bool {
        self.body(npc).and_then(|body| body.doing).is_some_and(|doing| {
            doing.verdict.is_none_or(|verdict| verdict == Outcome::Done)
                && doing.action.thing().is_some_and(|(id, _)| id == thing)
        })
    }
}
