//! Bodies that are out of play.

use townsfolk_core::{NpcId, PlaceId};

use crate::{Setting, Stage};

impl Stage {
    /// Whether there are bodies here, and all are dormant.
    pub fn is_dormant(&self) -> bool {
        !self.bodies.is_empty() && !self.has_anyone_awake()
    }

    /// Whether any body here is not dormant.
    pub fn has_anyone_awake(&self) -> bool {
        // From the back, since a settlement is lulled from the front and this is asked after each.
        self.bodies.values().rev().any(|body| !body.dormant)
    }

    /// Takes `npc` out of play. Their action is dropped, and has no effect.
    ///
    /// They are taken to keep up what they carry, and what is theirs at their `haunts`.
    pub fn lull(&mut self, npc: NpcId, haunts: [PlaceId; 2], setting: &Setting<'_>) {
        if let Some(body) = self.bodies.get_mut(&npc) {
            (body.dormant, body.driven, body.player) = (true, false, false);
            let place = body.place;
            self.reset(npc, place);
            self.age_belongings(npc, haunts, false, setting);
        }
    }

    /// Brings `npc` back at `place`. Their `haunts` are as they were lulled with.
    pub fn rouse(
        &mut self,
        npc: NpcId,
        place: PlaceId,
        haunts: [PlaceId; 2],
        setting: &Setting<'_>,
    ) {
        self.age_belongings(npc, haunts, true, setting);
        if let Some(mut body) = self.bodies.remove(&npc) {
            (body.dormant, body.place) = (false, place);
            self.enter(npc, body);
        }
    }

    fn age_belongings(
        &mut self,
        npc: NpcId,
        haunts: [PlaceId; 2],
        ages: bool,
        setting: &Setting<'_>,
    ) {
        let carried = self.bodies.get_mut(&npc).into_iter().flat_map(|body| &mut body.carried);
        carried.for_each(|thing| thing.restate(ages, setting));
        let here = self.settlement();
        for haunt in haunts.into_iter().filter(|haunt| haunt.settlement() == here) {
            let things = self.ground.spot_mut(haunt).things.iter_mut();
            things
                .filter(|thing| thing.spec.owner == Some(npc))
                .for_each(|thing| thing.restate(ages, setting));
        }
    }
}
