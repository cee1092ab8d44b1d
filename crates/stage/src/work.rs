//! Deeds: what they need, wear out, use up and make.

use rand::RngExt;
use townsfolk_core::{Concept, DeedDef, DeedId, Failure, NpcId, Outcome, PlaceId, Purpose, Rng};

use crate::body::WorkDone;
use crate::stage::Ground;
use crate::{Body, Stage, StageContext, Thing, ThingSpec};

/// The definition of `deed`, if `body` is at the right place and carries all that it needs.
pub(crate) fn check<'a>(
    body: &Body,
    deed: DeedId,
    cx: &StageContext<'a>,
) -> Result<&'a DeedDef, Failure> {
    let deed = cx.catalog.deed(deed).ok_or(Failure::Blocked)?;
    let carries = |(kind, count): (_, u16)| {
        let like = body.carried.iter().filter(|thing| thing.is_a(kind, cx));
        like.map(|thing| u32::from(thing.spec.count)).sum::<u32>() >= count.into()
    };
    let is_at = |kind| {
        cx.map.place(body.place).is_some_and(|place| cx.catalog.concepts.is_a(place.kind, kind))
    };
    if !deed.at.is_none_or(is_at) {
        return Err(Failure::Blocked);
    }
    if deed.needs().all(carries) { Ok(deed) } else { Err(Failure::Lacking) }
}

impl Stage {
    /// Carries out the stage's part of the scripted deed that `npc` is doing, once the world has ruled that it
    /// succeeds. [`finish`](Self::finish) then reports it as done. If this fails, it has changed nothing.
    pub fn carry_out(&mut self, npc: NpcId, cx: &StageContext<'_>) -> Result<(), Failure> {
        let body = self.bodies.get_mut(&npc).ok_or(Failure::NotThere)?;
        let (deed, _) = body.doing.and_then(|doing| doing.action.deed()).ok_or(Failure::Blocked)?;
        let work = perform(npc, body, &mut self.ground, deed, cx)?;
        body.conclude(Outcome::Done, cx.now);
        body.doing.iter_mut().for_each(|doing| doing.work = Some(work));
        Ok(())
    }
}

/// The kind of the first thing that `deed` would use up.
fn first_used(body: &Body, deed: &DeedDef, cx: &StageContext<'_>) -> Option<Concept> {
    let (kind, _) = deed.uses.first()?;
    body.carried.iter().find(|thing| thing.is_a(*kind, cx)).map(|thing| thing.spec.kind)
}

/// Does `deed`.
pub(crate) fn perform(
    npc: NpcId,
    body: &mut Body,
    ground: &mut Ground,
    deed: DeedId,
    cx: &StageContext<'_>,
) -> Result<WorkDone, Failure> {
    let deed = check(body, deed, cx)?;

    let (used, mut broke) = (first_used(body, deed, cx), None);
    if let Some(tool) =
        deed.tool.and_then(|kind| body.carried.iter_mut().find(|thing| thing.is_a(kind, cx)))
    {
        let before = tool.seen(cx);
        let luck =
            Rng::new(cx.seed, npc.to_bits(), Purpose::Wear, body.actions.into()).random::<f32>();
        tool.spec.condition -= deed.wear * 2.0 * luck / f32::from(tool.spec.count);
        broke = before.filter(|_| !tool.exists(cx));
    }

    for &(kind, mut count) in &deed.uses {
        for thing in body.carried.iter_mut().filter(|thing| thing.is_a(kind, cx)) {
            let used = count.min(thing.spec.count);
            thing.spec.count -= used;
            count -= used;
        }
    }
    body.carried.retain(|thing| thing.exists(cx));

    for &(kind, count) in &deed.makes {
        let spec = ThingSpec { kind, owner: Some(npc), count, condition: 1.0, on_sale: false };
        if deed.for_sale {
            restock(ground, body.place, spec, cx);
        } else if body.has_room_for(kind, count, cx) {
            body.stow(ground.make(spec, cx.now), cx);
        } else {
            let thing = ground.make(spec, cx.now);
            ground.lay(body.place, thing, cx);
        }
    }
    body.coins = body.coins.saturating_add(deed.earns);
    Ok(WorkDone { used, broke })
}

/// Adds to one seller's stock of one kind at `place`, as far as there is room. Returns that stock,
/// and how many went in.
pub(crate) fn restock<'a>(
    ground: &'a mut Ground,
    place: PlaceId,
    spec: ThingSpec,
    cx: &StageContext<'_>,
) -> (&'a mut Thing, u16) {
    let is_shelf = |thing: &Thing| {
        thing.spec.on_sale && (thing.spec.kind, thing.spec.owner) == (spec.kind, spec.owner)
    };
    let position = ground.spot_mut(place).things.iter().position(is_shelf).unwrap_or_else(|| {
        let empty = ground.make(ThingSpec { count: 0, on_sale: true, ..spec }, cx.now);
        ground.lay(place, empty, cx);
        ground.spot_mut(place).things.len() - 1
    });
    let shelf = &mut ground.spot_mut(place).things[position];
    if !shelf.exists(cx) {
        shelf.spec = ThingSpec { count: 0, on_sale: true, ..spec };
        shelf.levels.clear();
    }
    let room = cx.catalog.concepts.goods(spec.kind).stock.saturating_sub(shelf.spec.count);
    shelf.pile_on(spec.count.min(room), spec.condition, cx);
    (shelf, spec.count.min(room))
}
