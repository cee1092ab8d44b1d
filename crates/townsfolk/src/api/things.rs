//! Adding, moving and looking at things.

use serde::{Deserialize, Serialize};
use townsfolk_core::spelling;
use townsfolk_core::{Concept, Holder, NpcId, PlaceId, SettlementId, Subject, ThingId, ThingSeen};
use townsfolk_mind::Percept;
use townsfolk_stage::{StageContext, Thing, ThingSpec};

use crate::places::Located;
use crate::{Stale, ThingError, TieError, World};

/// Creates a thing, or a pile of like things.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ThingDef {
    kind: String,
    holder: Holder,
    owner: Option<NpcId>,
    count: u16,
    condition: f32,
    on_sale: bool,
}

/// A thing, as it really is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ThingInfo {
    /// Its handle.
    pub id: ThingId,
    /// What it is.
    pub kind: Concept,
    /// Where it is.
    pub holder: Holder,
    /// Whose it is.
    pub owner: Option<NpcId>,
    /// How many are in the pile.
    pub count: u16,
    /// The share of its life left, from 0 to 1.
    pub condition: f32,
    /// Whether it is stock that must be bought.
    pub on_sale: bool,
}

/// Who hands a thing over, and how many of it were not the taker's already.
#[derive(Clone, Copy)]
struct Gift {
    giver: NpcId,
    gained: u16,
}

impl ThingDef {
    /// One thing of the content's `kind`, new and no one's, with `holder`.
    pub fn new(kind: impl Into<String>, holder: impl Into<Holder>) -> Self {
        Self {
            kind: kind.into(),
            holder: holder.into(),
            owner: None,
            count: 1,
            condition: 1.0,
            on_sale: false,
        }
    }

    /// Whose it is.
    pub fn owner(self, owner: NpcId) -> Self {
        Self { owner: Some(owner), ..self }
    }

    /// How many are in the pile.
    pub fn count(self, count: u16) -> Self {
        Self { count, ..self }
    }

    /// The share of its life left: above 0, and at most 1.
    pub fn condition(self, condition: f32) -> Self {
        Self { condition, ..self }
    }

    /// Makes it stock that must be bought, if it lies at a place.
    pub fn on_sale(self) -> Self {
        Self { on_sale: true, ..self }
    }
}

impl ThingInfo {
    fn new(ThingSeen { id, count, looks }: ThingSeen, holder: Holder) -> Self {
        let condition = f32::from(looks.condition) / 100.0;
        Self {
            id,
            kind: looks.kind,
            holder,
            owner: looks.owner,
            count,
            condition,
            on_sale: looks.on_sale,
        }
    }
}

impl World {
    /// Adds a thing. No one knows of it until they see it, or are handed it.
    ///
    /// Bulk goods handed to someone join the pile that they carry, and the handle is that pile's.
    pub fn add_thing(&mut self, def: ThingDef) -> Result<ThingId, ThingError> {
        recorded!(self.add_thing(def));
        let ThingDef { kind, holder, owner, count, condition, on_sale } = def;
        let kind = self.find_concept(&kind).ok_or(ThingError::UnknownKind(kind))?;
        if !(condition > 0.0 && condition <= 1.0) {
            return Err(ThingError::Condition(condition));
        } else if count == 0 {
            return Err(ThingError::EmptyPile);
        }
        owner.map(|owner| self.npcs.state(owner)).transpose()?;
        self.fetch_holder(holder)?;
        let settlement = self.check_room(holder, kind, count)?;
        let spec = ThingSpec { kind, owner, count, condition, on_sale };
        let thing = self.places.make_thing(spec, settlement, self.now)?;
        Ok(self.set_down(thing, holder, settlement, None)?)
    }

    /// Moves a thing. Those who remember it elsewhere go on doing so.
    ///
    /// Returns its handle, which changes only if it joins a carried pile.
    pub fn move_thing(
        &mut self,
        thing: ThingId,
        to: impl Into<Holder>,
    ) -> Result<ThingId, ThingError> {
        let to = to.into();
        recorded!(self.move_thing(thing, to));
        self.relocate(thing, to, None, |thing| thing)
    }

    /// Moves `count` from a pile, or from stock, and returns the handle of what was moved. It is still its
    /// owner's. The pile keeps its own handle, so those who remember it are not led astray.
    pub fn move_some(
        &mut self,
        pile: ThingId,
        count: u16,
        to: impl Into<Holder>,
    ) -> Result<ThingId, ThingError> {
        let to = to.into();
        recorded!(self.move_some(pile, count, to));
        let Located { settlement, seen, .. } = self.locate(pile)?;
        if count == 0 {
            return Err(ThingError::EmptyPile);
        } else if count > seen.count {
            return Err(ThingError::TooFew(seen.count));
        } else if count == seen.count && !seen.looks.on_sale {
            return self.move_thing(pile, to);
        }
        self.fetch_holder(to)?;
        let destination = self.check_room(to, seen.looks.kind, count)?;
        let (stage, stage_context) = self.stage_mut(settlement)?;
        let part = stage.split(pile, count, &stage_context).ok_or(Stale::Thing(pile))?;
        Ok(self.set_down(part, to, destination, None)?)
    }

    /// `giver` makes `taker` a present of a `thing` that they carry. It is then the taker's, who thinks
    /// the better of them by what it is worth to them, and by less for each recent gift. What was theirs already is
    /// no gift. Returns its handle, as [`move_thing`](Self::move_thing) does.
    pub fn give(
        &mut self,
        giver: NpcId,
        taker: NpcId,
        thing: ThingId,
    ) -> Result<ThingId, ThingError> {
        recorded!(self.give(giver, taker, thing));
        self.npcs.state(giver)?;
        if self.locate(thing)?.holder != giver.into() {
            return Err(ThingError::NotCarried(giver));
        }
        self.relocate(thing, taker.into(), Some(giver).filter(|giver| *giver != taker), |thing| {
            thing.owned_by(taker)
        })
    }

    /// Sets the coins in `npc`'s purse. If they are dormant, this wakes them.
    pub fn set_coins(&mut self, npc: NpcId, coins: u32) -> Result<(), Stale> {
        recorded!(self.set_coins(npc, coins));
        self.activate(npc)?;
        self.body_mut(npc).map(|body| body.coins = coins)
    }

    /// Takes a thing out of the world, and every tie with it.
    pub fn remove_thing(&mut self, thing: ThingId) -> Result<(), Stale> {
        recorded!(self.remove_thing(thing));
        if let Err(TieError::Paging(error)) = self.society.holders_of(thing.into()) {
            return Err(error.into());
        }
        self.lift(thing)?;
        self.game_ids.remove(thing.into());
        // Most things have never had a tie, and so are not there to remove.
        if let Err(TieError::Paging(error)) = self.society.remove(thing) {
            return Err(error.into());
        }
        Ok(())
    }

    /// Where and how a thing really is. The time goes with the number of things in its settlement.
    pub fn thing(&self, thing: ThingId) -> Result<ThingInfo, Stale> {
        self.locate(thing).map(|found| ThingInfo::new(found.seen, found.holder))
    }

    /// The thing that content gave this key, which may be gone by now.
    pub fn find_thing(&self, key: &str) -> Option<ThingId> {
        let things = self.places.named_things();
        let alike = || spelling::find(key, things.iter().map(|(own, thing)| (thing, own.as_str())));
        things.get(key).or_else(alike).copied()
    }

    /// What really lies at `place`.
    pub fn things_at(&self, place: PlaceId) -> Result<impl Iterator<Item = ThingInfo>, Stale> {
        self.places.map().place(place)?;
        Ok(infos(
            self.places.stage(place.settlement())?.things_at(place),
            Holder::Place(place),
            self.stage_context(),
        ))
    }

    /// What `npc` really carries.
    pub fn carried_by(&self, npc: NpcId) -> Result<impl Iterator<Item = ThingInfo>, Stale> {
        Ok(infos(self.body(npc)?.carried(), Holder::Npc(npc), self.stage_context()))
    }

    pub(super) fn locate(&self, id: ThingId) -> Result<Located, Stale> {
        self.places.locate(id, self.context())
    }

    /// Moves `thing`, with a `change` on the way.
    pub(super) fn relocate(
        &mut self,
        thing: ThingId,
        to: Holder,
        from: Option<NpcId>,
        change: impl FnOnce(Thing) -> Thing,
    ) -> Result<ThingId, ThingError> {
        let found = self.locate(thing)?;
        self.fetch_holder(to)?;
        let settlement = if found.holder == to {
            found.settlement
        } else {
            self.check_room(to, found.seen.looks.kind, found.seen.count)?
        };
        let thing = change(self.lift(thing)?);
        let was_theirs = found.seen.looks.owner.map(Holder::Npc) == Some(to);
        let gift =
            from.map(|giver| Gift { giver, gained: if was_theirs { 0 } else { found.seen.count } });
        Ok(self.set_down(thing, to, settlement, gift)?)
    }

    /// Reads all that it takes to hand something to `holder`.
    fn fetch_holder(&self, holder: Holder) -> Result<(), Stale> {
        match Subject::from(holder) {
            Subject::Npc(npc) => self.mind(npc).map(drop),
            Subject::Place(place) => self
                .places
                .map()
                .place(place)
                .and_then(|_| self.places.stage(place.settlement()))
                .map(drop),
            _ => Ok(()),
        }
    }

    /// The settlement that `holder` is in, if it can take `count` of `kind`.
    fn check_room(
        &self,
        holder: Holder,
        kind: Concept,
        count: u16,
    ) -> Result<SettlementId, ThingError> {
        let place = match Subject::from(holder) {
            Subject::Npc(npc)
                if !self.body(npc)?.has_room_for(kind, count, &self.stage_context()) =>
            {
                return Err(ThingError::HandsFull(npc));
            }
            Subject::Npc(npc) => self.body(npc)?.place(),
            other => other.place().unwrap_or_default(),
        };
        self.places.map().place(place)?;
        Ok(place.settlement())
    }

    fn lift(&mut self, thing: ThingId) -> Result<Thing, Stale> {
        let (places, context) = self.places_mut();
        places.take_thing(thing, context)
    }

    fn set_down(
        &mut self,
        thing: Thing,
        holder: Holder,
        settlement: SettlementId,
        gift: Option<Gift>,
    ) -> Result<ThingId, Stale> {
        if let Holder::Npc(npc) = holder {
            self.activate(npc)?;
        }
        let (places, context) = self.places_mut();
        let id = thing.id();
        let placed = places.put_thing(thing, holder, settlement, context)?;
        if let (Holder::Npc(npc), Some(thing)) = (holder, placed) {
            let (from, gained) = (gift.map(|it| it.giver), gift.map_or(0, |it| it.gained));
            self.say_for_game(npc, Percept::Received { from, thing, gained })?;
        }
        Ok(placed.map_or(id, |placed| placed.id))
    }
}

fn infos(
    things: &[Thing],
    holder: Holder,
    stage_context: StageContext<'_>,
) -> impl Iterator<Item = ThingInfo> {
    things.iter().filter_map(move |thing| Some(ThingInfo::new(thing.seen(&stage_context)?, holder)))
}
