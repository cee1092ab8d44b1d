//! What a game lays down about the map, and about what may happen where no one is looking.

use townsfolk_core::{GameTime, NpcId, PlaceId, ThingId, TravelTimes};
use townsfolk_stage::Ban;

use crate::{EventError, Stale, World};

impl World {
    /// Keeps off-screen characters from bringing about an event that fits `ban`, or lets them again. They try, fail
    /// as [`Banned`](crate::Failure::Banned) with nothing to see, and turn to something else.
    ///
    /// It does not bind the game, or those whom it drives. Only an equal ban lifts one.
    pub fn set_banned(&mut self, ban: Ban, banned: bool) -> Result<(), EventError> {
        recorded!(self.set_banned(ban, banned));
        if banned {
            self.defs.check_event_kind(ban.kind)?;
            ban.doer
                .into_iter()
                .chain(ban.victim)
                .try_for_each(|npc| self.npcs.check_exists(npc))?;
            ban.place.map(|place| self.places.map().place(place)).transpose()?;
        }
        self.places.map_mut().set_banned(ban, banned);
        Ok(())
    }

    /// The bans that are in force.
    pub fn bans(&self) -> impl Iterator<Item = Ban> {
        self.places.map().directives().bans.iter().copied()
    }

    /// Keeps `thing` for `npc` while they live, or with `None`, for no one. Anyone else who goes to take,
    /// buy or steal it fails as [`Reserved`](crate::Failure::Reserved), and no one lends it to another.
    ///
    /// The world itself keeps a thing for whoever has begun to pick it up.
    pub fn reserve(&mut self, thing: ThingId, npc: Option<NpcId>) -> Result<(), Stale> {
        recorded!(self.reserve(thing, npc));
        npc.map(|npc| self.npcs.state(npc)).transpose()?;
        let settlement = self.locate(thing)?.settlement;
        self.stage_mut(settlement)?.0.reserve(thing, npc);
        Ok(())
    }

    /// Gives the `time` that the game's own navigation takes `from` one place `to` another, or with `None`
    /// goes back to the map's. Plans, commitments and off-screen walks all go by it.
    ///
    /// It is for that journey alone: not the way back, and not those that pass through.
    pub fn set_travel_time(
        &mut self,
        from: PlaceId,
        to: PlaceId,
        time: Option<GameTime>,
    ) -> Result<(), Stale> {
        recorded!(self.set_travel_time(from, to, time));
        self.places.map().place(from).and(self.places.map().place(to))?;
        self.places.map_mut().set_travel_time(from, to, time);
        self.commitments.review_place_by(to, self.now);
        Ok(())
    }

    /// How long it takes to get `from` one place `to` another, going round ruins and cut routes, if there is a
    /// way. Like [`exits`](Self::exits), it takes no notice of locks.
    pub fn travel_time(&self, from: PlaceId, to: PlaceId) -> Result<Option<GameTime>, Stale> {
        self.places.map().place(from).and(self.places.map().place(to))?;
        let lasting = Vec::from_iter(self.obstacles().iter().copied().filter(|it| it.is_lasting()));
        Ok(self.places.world_map().time_around(from, to, &lasting))
    }

    /// The places that are one route from `place` on the map, unless the route is cut or the place is destroyed.
    pub fn exits(&self, place: PlaceId) -> Result<impl Iterator<Item = PlaceId>, Stale> {
        self.places.map().place(place)?;
        let is_there = move |exit: &PlaceId| {
            self.obstacles().iter().all(|it| !(it.is_lasting() && it.bars(place, *exit)))
        };
        Ok(self.places.world_map().exits(place).map(|(exit, _)| exit).filter(is_there))
    }
}
