//! Bodies that are out of play.

use townsfolk_core::{NpcId, PlaceId};

use crate::{Stage, StageContext, ThingSpec};

impl Stage {
    /// Whether there are bodies here, and all are dormant.
    pub fn is_dormant(&self) -> bool {
        !self.bodies.is_empty() && !self.has_anyone_awake()
    }

    /// Whether any body here is not dormant.
    pub fn has_anyone_awake(&self) -> bool {
        // From the back, since a settlement is made dormant from the front, and this is asked after each body.
        self.bodies.values().rev().any(|body| !body.dormant)
    }

    /// Takes `npc` out of play. Their action is dropped, and has no effect.
    ///
    /// What they carry, and what they own at their `haunts`, stops ageing: they are taken to look after it.
    pub fn make_dormant(&mut self, npc: NpcId, haunts: [PlaceId; 2], cx: &StageContext<'_>) {
        if let Some(body) = self.bodies.get_mut(&npc) {
            (body.dormant, body.driven, body.player, body.in_history) = (true, false, false, false);
            let place = body.place;
            self.reset(npc, place);
            self.age_belongings(npc, haunts, false, cx);
        }
    }

    /// Brings `npc` back at `place`. `haunts` must be those that they were made dormant with.
    pub fn activate(
        &mut self,
        npc: NpcId,
        place: PlaceId,
        haunts: [PlaceId; 2],
        cx: &StageContext<'_>,
    ) {
        self.age_belongings(npc, haunts, true, cx);
        if let Some(mut body) = self.bodies.remove(&npc) {
            (body.dormant, body.place) = (false, place);
            self.enter(npc, body);
        }
    }

    /// Puts `npc` at the history level, or takes them out of it. Their belongings do not age there, as in dormancy.
    pub fn set_in_history(
        &mut self,
        npc: NpcId,
        in_history: bool,
        haunts: [PlaceId; 2],
        cx: &StageContext<'_>,
    ) {
        if let Some(body) = self.bodies.get_mut(&npc) {
            (body.in_history, body.driven, body.player) = (in_history, false, false);
            let place = body.place;
            self.reset(npc, place);
            self.age_belongings(npc, haunts, !in_history, cx);
        }
    }

    /// Gives each thing that lies about and whose owner `is_owner` accepts to whomever `heir` names for it and its place. It ages from now on.
    pub fn bequeath(
        &mut self,
        is_owner: impl Fn(NpcId) -> bool,
        heir: impl Fn(&ThingSpec, PlaceId) -> Option<NpcId>,
        cx: &StageContext<'_>,
    ) {
        for (place, _) in cx.map.places(self.settlement()) {
            for thing in &mut self.ground.spot_mut(place).things {
                if let Some(heir) = thing
                    .spec
                    .owner
                    .filter(|it| is_owner(*it))
                    .and_then(|_| heir(&thing.spec, place))
                {
                    thing.spec.owner = Some(heir);
                    thing.restate(true, cx);
                }
            }
        }
    }

    fn age_belongings(
        &mut self,
        npc: NpcId,
        haunts: [PlaceId; 2],
        ages: bool,
        cx: &StageContext<'_>,
    ) {
        let carried = self.bodies.get_mut(&npc).into_iter().flat_map(|body| &mut body.carried);
        carried.for_each(|thing| thing.restate(ages, cx));
        let here = self.settlement();
        for haunt in haunts.into_iter().filter(|haunt| haunt.settlement() == here) {
            let things = self.ground.spot_mut(haunt).things.iter_mut();
            things
                .filter(|thing| thing.spec.owner == Some(npc))
                .for_each(|thing| thing.restate(ages, cx));
        }
    }
}
