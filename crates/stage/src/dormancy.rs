//! Bodies that are out of play.

use townsfolk_core::{GameTime, NpcId, PlaceId};

use crate::{Stage, Thing};

impl Stage {
    /// Whether there are bodies here, and all are dormant.
    pub fn is_dormant(&self) -> bool {
        !self.bodies.is_empty() && self.bodies.values().all(|body| body.dormant)
    }

    /// Takes `npc` out of play. Their action is dropped, and has no effect.
    pub fn lull(&mut self, npc: NpcId) {
        if let Some(body) = self.bodies.get_mut(&npc) {
            (body.dormant, body.driven) = (true, false);
            let place = body.place;
            self.reset(npc, place);
        }
    }

    /// Brings `npc` back at `place`, `now`, having been dormant `since` some time.
    ///
    /// They have kept up what they carry, and what is theirs at their `haunts`, so that has not aged.
    pub fn rouse(
        &mut self,
        npc: NpcId,
        place: PlaceId,
        haunts: [PlaceId; 2],
        since: GameTime,
        now: GameTime,
    ) {
        let Some(mut body) = self.bodies.remove(&npc) else { return };
        let keep_up = |thing: &mut Thing| {
            if thing.as_of <= since {
                thing.as_of += now - since;
            }
        };
        body.carried.iter_mut().for_each(keep_up);
        for (number, haunt) in haunts.into_iter().enumerate() {
            if haunt.settlement() == self.settlement() && !haunts[..number].contains(&haunt) {
                let things = self.ground.spot_mut(haunt).things.iter_mut();
                things.filter(|thing| thing.spec.owner == Some(npc)).for_each(keep_up);
            }
        }
        (body.dormant, body.place) = (false, place);
        self.enter(npc, body);
    }
}
