use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use townsfolk_core::{
    Catalog, Concept, GameTime, Holder, Levels, NpcId, PlaceId, Roster, SettlementId, ThingId,
    ThingSeen, VarId,
};

use crate::{Body, Directives, Thing, ThingSpec, WorldMap};

/// All that changes in one settlement. No two stages share anything, so they commit in parallel.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stage {
    pub(crate) ground: Ground,
    pub(crate) bodies: BTreeMap<NpcId, Body>,
    /// Takings that wait for a seller who is in another settlement, or is dormant.
    pub(crate) takings: BTreeMap<NpcId, u32>,
}

/// What a [`Stage`] reads and never changes.
#[derive(Clone, Copy, Debug)]
pub struct StageContext<'a> {
    /// The kinds of things, and the deeds.
    pub catalog: &'a Catalog,
    /// The map.
    pub map: &'a WorldMap,
    /// What the game has laid down.
    pub directives: &'a Directives,
    /// The variables of all but things.
    pub levels: &'a Levels,
    /// Who exists.
    pub roster: &'a Roster,
    /// The world's seed.
    pub seed: u64,
    /// The time.
    pub now: GameTime,
}

/// What lies at a settlement's places. It is kept apart from the bodies so that both can be borrowed at once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ground {
    pub(crate) settlement: SettlementId,
    /// Only as many as have been needed, by place number.
    spots: Vec<Spot>,
    /// How many things have come to be here.
    made: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub(crate) things: Vec<Thing>,
    /// Those here who are neither asleep nor on their way elsewhere, sorted.
    pub(crate) about: Vec<NpcId>,
}

impl Stage {
    /// An empty settlement.
    pub fn new(settlement: SettlementId) -> Self {
        Self { ground: Ground { settlement, ..Ground::default() }, ..Self::default() }
    }

    /// Which settlement this is.
    pub fn settlement(&self) -> SettlementId {
        self.ground.settlement
    }

    /// Everyone here, in the order of their ids.
    pub fn bodies(&self) -> impl Iterator<Item = (NpcId, &Body)> {
        self.bodies.iter().map(|(npc, body)| (*npc, body))
    }

    /// `npc`'s body, if it is here.
    pub fn body(&self, npc: NpcId) -> Option<&Body> {
        self.bodies.get(&npc)
    }

    /// `npc`'s body, if it is here.
    pub fn body_mut(&mut self, npc: NpcId) -> Option<&mut Body> {
        self.bodies.get_mut(&npc)
    }

    /// Brings in a body that is new, or that has [left](crate::ActionEnd::Left) another stage.
    pub fn enter(&mut self, npc: NpcId, mut body: Body) {
        body.coins = body.coins.saturating_add(self.takings.remove(&npc).unwrap_or(0));
        self.ground.set_about(
            body.place,
            npc,
            !body.in_history && body.doing.is_none_or(|doing| doing.action.deed().is_some()),
        );
        self.bodies.insert(npc, body);
    }

    /// Takes out `npc`'s body, with its action dropped, to [enter](Self::enter) a stage at `place`.
    pub fn withdraw(&mut self, npc: NpcId, place: PlaceId) -> Option<Body> {
        let body = self.bodies.remove(&npc)?;
        self.ground.set_about(body.place, npc, false);
        Some(Body { place, doing: None, focus: None, ..body })
    }

    /// As [`withdraw`](Self::withdraw), for a body that goes on with the deed that it is awake and doing.
    pub fn carry_off(&mut self, npc: NpcId, place: PlaceId) -> Option<Body> {
        let doing = self.body(npc)?.doing;
        self.withdraw(npc, place).map(|body| Body { doing, ..body })
    }

    /// Takes `npc` out of the world. What they carried is left where they were.
    pub fn remove(&mut self, npc: NpcId, cx: &StageContext<'_>) {
        if let Some(body) = self.bodies.remove(&npc) {
            self.ground.set_about(body.place, npc, false);
            body.carried.into_iter().for_each(|thing| self.ground.lay(body.place, thing, cx));
        }
    }

    /// Drops `npc`'s action, with no effect, and stands them at `place`, which is in this settlement.
    pub fn reset(&mut self, npc: NpcId, place: PlaceId) {
        if let Some(body) = self.bodies.get_mut(&npc) {
            self.ground.set_about(body.place, npc, false);
            (body.place, body.doing, body.focus) = (place, None, None);
            self.ground.set_about(place, npc, !body.dormant && !body.in_history);
        }
    }

    /// Removes every thing that `keep` refuses, which is told its kind and where it is.
    pub fn retain_things(&mut self, mut keep: impl FnMut(&Thing, Concept, Holder) -> bool) {
        let settlement = self.settlement();
        let places = (0..=u16::MAX).map(|index| Holder::Place(PlaceId::new(settlement, index)));
        let lying = self.ground.spots.iter_mut().map(|spot| &mut spot.things).zip(places);
        for (things, holder) in lying
            .chain(self.bodies.iter_mut().map(|(npc, body)| (&mut body.carried, Holder::Npc(*npc))))
        {
            things.retain(|thing| keep(thing, thing.spec.kind, holder));
        }
    }

    /// Stores the present condition of each thing whose kind is `changed`, so that a new
    /// shelf life applies only from now on.
    pub fn restate_things(&mut self, changed: impl Fn(Concept) -> bool, cx: &StageContext<'_>) {
        for thing in self.things_mut().filter(|thing| changed(thing.spec.kind)) {
            thing.restate(thing.as_of.is_some(), cx);
        }
    }

    /// A new thing, which is nowhere until it is [placed](Self::place).
    pub fn make(&mut self, spec: ThingSpec, now: GameTime) -> Thing {
        self.ground.make(spec, now)
    }

    /// Puts `thing` at a place or in someone's hands, and returns the thing or the pile that it
    /// now is. What its holder has no room for falls at their feet.
    pub fn place(
        &mut self,
        thing: Thing,
        holder: Holder,
        cx: &StageContext<'_>,
    ) -> Option<ThingSeen> {
        let place = match holder {
            Holder::Npc(npc) => {
                let body = self.bodies.get_mut(&npc)?;
                if body.has_room_for(thing.spec.kind, thing.spec.count, cx) {
                    return body.stow(thing, cx).seen(cx);
                }
                body.place
            }
            Holder::Place(place) => place,
            _ => return None,
        };
        let seen = thing.seen(cx);
        self.ground.lay(place, thing, cx);
        seen
    }

    /// Takes `thing` from `holder`, if it is there.
    pub fn lift(&mut self, thing: ThingId, holder: Holder, cx: &StageContext<'_>) -> Option<Thing> {
        let mut thing = match holder {
            Holder::Npc(npc) => self.bodies.get_mut(&npc)?.unstow(thing, cx),
            Holder::Place(place) => {
                let position = self.ground.position(place, thing, cx)?;
                Some(self.ground.spot_mut(place).things.remove(position))
            }
            _ => None,
        }?;
        thing.as_of.get_or_insert(cx.now);
        Some(thing)
    }

    /// Takes `count` from the pile `thing`, as a new thing that is nowhere yet. Stock that this empties keeps its id.
    pub fn split(&mut self, thing: ThingId, count: u16, cx: &StageContext<'_>) -> Option<Thing> {
        let pile = self.things_mut().find(|pile| pile.id == thing)?;
        pile.spec.count = pile.spec.count.checked_sub(count)?;
        let spec = ThingSpec { count, condition: pile.condition(cx), on_sale: false, ..pile.spec };
        let levels = pile.levels.clone();
        Some(Thing { levels, ..self.make(spec, cx.now) })
    }

    /// Gives a variable of `thing` this `level`, if the thing is here.
    pub fn set_level(&mut self, thing: ThingId, var: VarId, level: f32) {
        if let Some(thing) = self.things_mut().find(|each| each.id == thing) {
            thing.set_level(var, level);
        }
    }

    /// Replaces the level of each variable of each thing, or with `None` unsets it.
    pub fn revise_levels(&mut self, mut revise: impl FnMut(VarId, f32) -> Option<f32>) {
        for thing in self.things_mut() {
            thing
                .levels
                .retain_mut(|(var, level)| revise(*var, *level).map(|new| *level = new).is_some());
        }
    }

    /// Passes a carried `thing` from one body to another, if both are up and about at one place and there is room.
    pub fn hand_over(
        &mut self,
        from: NpcId,
        to: NpcId,
        thing: ThingId,
        cx: &StageContext<'_>,
    ) -> Option<ThingSeen> {
        let (giver, taker) = (self.body(from)?, self.body(to)?);
        let offered = &giver.carried[giver.position(thing, cx)?];
        let ThingSpec { kind, count, .. } = offered.spec;
        // Where a driven body is, the game knows better, and it has said that the two have met.
        let together = giver.driven
            || taker.driven
            || [from, to].iter().all(|npc| self.ground.is_about(giver.place, *npc));
        if !(together && taker.has_room_for(kind, count, cx)) || offered.is_kept_from(to, cx) {
            return None;
        }
        let thing = self.lift(thing, Holder::Npc(from), cx)?;
        self.place(thing, Holder::Npc(to), cx)
    }

    /// Those at `place` who are neither asleep nor on their way elsewhere, in order.
    pub fn about(&self, place: PlaceId) -> &[NpcId] {
        self.ground.spot(place).map_or(&[], |spot| &spot.about)
    }

    /// What lies at `place`, which may include things that are gone.
    pub fn things_at(&self, place: PlaceId) -> &[Thing] {
        self.ground.spot(place).map_or(&[], |spot| &spot.things)
    }

    /// Everything in the settlement, which may include things that are gone.
    pub fn things(&self) -> impl Iterator<Item = (&Thing, Holder)> {
        let places =
            (0..=u16::MAX).map(|index| Holder::Place(PlaceId::new(self.settlement(), index)));
        let lying = self.ground.spots.iter().map(|spot| &spot.things).zip(places);
        let carried = self.bodies.iter().map(|(npc, body)| (&body.carried, Holder::Npc(*npc)));
        lying
            .chain(carried)
            .flat_map(|(things, holder)| things.iter().map(move |thing| (thing, holder)))
    }

    pub(crate) fn things_mut(&mut self) -> impl Iterator<Item = &mut Thing> {
        let lying = self.ground.spots.iter_mut().flat_map(|spot| &mut spot.things);
        lying.chain(self.bodies.values_mut().flat_map(|body| &mut body.carried))
    }

    pub(crate) fn pay(&mut self, seller: NpcId, coins: u32) {
        let purse = match self.bodies.get_mut(&seller).filter(|body| !body.dormant) {
            Some(body) => &mut body.coins,
            None => self.takings.entry(seller).or_default(),
        };
        *purse = purse.saturating_add(coins);
    }
}

impl Ground {
    pub(crate) fn spot(&self, place: PlaceId) -> Option<&Spot> {
        self.spots.get(place.index())
    }

    pub(crate) fn spot_mut(&mut self, place: PlaceId) -> &mut Spot {
        if self.spots.len() <= place.index() {
            self.spots.resize_with(place.index() + 1, Spot::default);
        }
        &mut self.spots[place.index()]
    }

    pub(crate) fn is_about(&self, place: PlaceId, npc: NpcId) -> bool {
        self.spot(place).is_some_and(|spot| spot.about.binary_search(&npc).is_ok())
    }

    pub(crate) fn set_about(&mut self, place: PlaceId, npc: NpcId, is_about: bool) {
        let about = &mut self.spot_mut(place).about;
        match (about.binary_search(&npc), is_about) {
            (Err(position), true) => about.insert(position, npc),
            (Ok(position), false) => _ = about.remove(position),
            _ => {}
        }
    }

    pub(crate) fn position(
        &self,
        place: PlaceId,
        id: ThingId,
        cx: &StageContext<'_>,
    ) -> Option<usize> {
        self.spot(place)?.things.iter().position(|thing| thing.id == id && thing.exists(cx))
    }

    pub(crate) fn make(&mut self, spec: ThingSpec, now: GameTime) -> Thing {
        let id = ThingId::new(self.settlement, self.made);
        self.made = self.made.wrapping_add(1);
        Thing { id, spec, as_of: Some(now), claim: None, levels: Vec::new(), trace: None }
    }

    /// Sets `thing` down, and sweeps away what has rotted there, so that no place grows for ever.
    ///
    /// A large heap is swept only each time that it doubles, so that piling things up takes linear time.
    pub(crate) fn lay(&mut self, place: PlaceId, thing: Thing, cx: &StageContext<'_>) {
        let things = &mut self.spot_mut(place).things;
        let is_shelf = |thing: &Thing| {
            thing.spec.on_sale && thing.spec.owner.is_some_and(|owner| cx.roster.is_alive(owner))
        };
        if things.len() < 256 || things.len().is_power_of_two() {
            things.retain(|thing| thing.exists(cx) || is_shelf(thing));
        }
        things.push(thing);
    }
}
