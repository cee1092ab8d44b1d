//! Changing the map: building, renaming, locking and destroying places, and cutting routes.
//!
//! No one is told of a change. Those who stand beside it see it, and the rest come upon it or hear of it.

use serde::{Deserialize, Serialize};
use townsfolk_core::{
    Action, Concept, GameTime, NpcId, Obstacle, PlaceId, TravelTimes, VACANT, spelling,
};
use townsfolk_stage::PlaceSpec;

use crate::{PlaceError, Stale, World};

/// Creates a place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlaceDef {
    key: String,
    kind: String,
    name: Option<String>,
    position: Option<[f32; 2]>,
    routes: Vec<(PlaceId, GameTime)>,
}

impl PlaceDef {
    /// A place of the content's `kind`, a `walk` from its `neighbour` and in the same settlement. No other place
    /// in that settlement may have its `key`.
    pub fn new(
        key: impl Into<String>,
        kind: impl Into<String>,
        neighbour: PlaceId,
        walk: GameTime,
    ) -> Self {
        Self {
            key: key.into(),
            kind: kind.into(),
            name: None,
            position: None,
            routes: vec![(neighbour, walk)],
        }
    }

    /// What people call it. By default, its key.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Where it lies on a map.
    pub fn position(self, position: [f32; 2]) -> Self {
        Self { position: Some(position), ..self }
    }

    /// Adds a route to another `neighbour` in the same settlement.
    pub fn route(mut self, neighbour: PlaceId, walk: GameTime) -> Self {
        self.routes.push((neighbour, walk));
        self
    }
}

impl World {
    /// Adds a place to one settlement. It stays through any patch.
    pub fn add_place(&mut self, def: PlaceDef) -> Result<PlaceId, PlaceError> {
        recorded!(self.add_place(def));
        let PlaceDef { key, kind, name, position, routes } = def;
        let first = routes.first().map(|(neighbour, _)| *neighbour).unwrap_or_default();
        routes
            .iter()
            .try_for_each(|&(neighbour, walk)| self.check_route(first, neighbour, walk))?;
        let found = self.find_concept(&kind).filter(|kind| !self.is_a(*kind, Concept::EVENT));
        let kind = found.ok_or(PlaceError::UnknownKind(kind))?;
        if key.trim().is_empty() || key.contains('/') || key.starts_with(VACANT) {
            return Err(PlaceError::Key(key));
        } else if self.has_place_key(first, &key) {
            return Err(PlaceError::KeyTaken(key));
        } else if position.is_some_and(|xy| !xy.iter().all(|it| it.is_finite())) {
            return Err(PlaceError::Position);
        }
        let spec = PlaceSpec {
            name: name.unwrap_or_else(|| key.replace('_', " ")),
            key,
            kind,
            position,
            ..PlaceSpec::vacant()
        };
        let map = self.places.map_mut().world_map_mut();
        let place = map.build_place(first.settlement(), spec).ok_or(PlaceError::Full)?;
        routes.into_iter().for_each(|(neighbour, walk)| map.lay_route(place, neighbour, walk));
        Ok(place)
    }

    /// Changes what people call `place`. The name stays through any patch.
    pub fn rename_place(&mut self, place: PlaceId, name: &str) -> Result<(), Stale> {
        recorded!(self.rename_place(place, name));
        self.places.map().place(place)?;
        self.places.map_mut().world_map_mut().rename_place(place, name);
        Ok(())
    }

    /// Joins two places of one settlement by a route that takes a `walk` either way, in place of any that there is.
    pub fn add_route(
        &mut self,
        one: PlaceId,
        other: PlaceId,
        walk: GameTime,
    ) -> Result<(), PlaceError> {
        recorded!(self.add_route(one, other, walk));
        self.check_route(one, other, walk)?;
        if one == other {
            return Err(PlaceError::NoRoute(one, other));
        }
        self.places.map_mut().world_map_mut().lay_route(one, other, walk);
        self.commitments.review_all_by(self.now);
        Ok(())
    }

    /// Locks `place`, or unlocks it. No one can walk into it or through it, but those inside can leave.
    ///
    /// No one is told. An off-screen walk that comes to the door stops there, and fails as
    /// [`Blocked`](crate::Failure::Blocked). For a driven character, that is for the game to report. They then
    /// know of it, go round if they can, and tell others. A place that is destroyed stays so.
    pub fn set_closed(&mut self, place: PlaceId, closed: bool) -> Result<(), Stale> {
        recorded!(self.set_closed(place, closed));
        let is_ruin = self.obstacles().contains(&Obstacle::Destroyed(place));
        self.set_obstacle(Obstacle::Closed(place), closed && !is_ruin)
    }

    /// Destroys `place`, or restores it, empty. A ruin is as a closed place is, but can be seen from next door.
    ///
    /// All that lay there is removed, and those who are there are put out to a neighbouring place. Its handle stays
    /// good. Those who lived or worked there still do, until they are given another [home](Self::set_home).
    pub fn set_destroyed(&mut self, place: PlaceId, destroyed: bool) -> Result<(), Stale> {
        recorded!(self.set_destroyed(place, destroyed));
        let things = Vec::from_iter(self.things_at(place)?.map(|thing| thing.id));
        if !destroyed {
            return self.set_obstacle(Obstacle::Destroyed(place), false);
        }
        let bodies = self.places.stage(place.settlement())?.bodies();
        let inside = bodies.filter(|(_, body)| body.place() == place && !body.is_dormant());
        let inside = inside.filter(|(_, body)| {
            body.doing().is_none_or(|it| !matches!(it.action, Action::Go { .. }))
        });
        let inside = Vec::from_iter(inside.map(|(npc, body)| {
            (npc, body.doing().is_some_and(|it| it.action.deed().is_some() && it.verdict.is_some()))
        }));
        inside.iter().try_for_each(|(npc, _)| self.mind(*npc).map(drop))?;
        let is_open = |exit: &PlaceId| {
            exit.settlement() == place.settlement()
                && self.obstacles().iter().all(|it| !it.bars(place, *exit))
        };
        let exits = self.places.world_map().exits(place).filter(|(exit, _)| is_open(exit));
        let outside = exits.min_by_key(|(_, walk)| *walk).map(|(exit, _)| exit);

        self.set_obstacle(Obstacle::Destroyed(place), true)?;
        self.places.map_mut().set_obstacle(Obstacle::Closed(place), false, self.now);
        things.into_iter().try_for_each(|thing| self.remove_thing(thing))?;
        for ((npc, has_ended_deed), outside) in inside.into_iter().zip(outside.into_iter().cycle())
        {
            // A deed that has ended, as the one that destroyed the place has, must not be broken off and done again.
            if has_ended_deed { self.carry(npc, outside)? } else { self.move_to(npc, outside)? }
        }
        Ok(())
    }

    /// Cuts the route between two neighbouring places, or restores it. Those at either end see that at once.
    pub fn set_cut(&mut self, one: PlaceId, other: PlaceId, cut: bool) -> Result<(), PlaceError> {
        recorded!(self.set_cut(one, other, cut));
        self.places.map().place(one).and(self.places.map().place(other))?;
        if !self.places.world_map().are_neighbours(one, other) {
            return Err(PlaceError::NoRoute(one, other));
        }
        Ok(self.set_obstacle(Obstacle::cut(one, other), cut)?)
    }

    /// All that really is closed, destroyed or cut.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.places.map().directives().obstacles
    }

    /// All that `npc` believes to be closed, destroyed or cut.
    pub fn believed_obstacles(&self, npc: NpcId) -> Result<Vec<Obstacle>, Stale> {
        self.question(npc, |mind| mind.obstacles().map(|(obstacle, _)| obstacle).collect())
    }

    /// If `npc` is walking somewhere, the places that they mean to pass through, with their goal last. It goes round
    /// the obstacles that they know of and no others, so a game that drives them can have them walk up to a fallen bridge.
    pub fn route(&self, npc: NpcId) -> Result<Vec<PlaceId>, Stale> {
        let body = self.body(npc)?;
        let Some(Action::Go { place }) = body.doing().map(|doing| doing.action) else {
            return Ok(Vec::new());
        };
        let route = self.places.world_map().route(body.place(), place, body.detours());
        Ok(route.map_or_else(
            || vec![place],
            |route| route.into_iter().map(|(place, _)| place).collect(),
        ))
    }

    /// Whether a place in the same settlement as `near` has this `key`.
    pub(super) fn has_place_key(&self, near: PlaceId, key: &str) -> bool {
        self.places
            .world_map()
            .places(near.settlement())
            .any(|(_, def)| spelling::same(&def.key, key))
    }

    fn set_obstacle(&mut self, obstacle: Obstacle, is_there: bool) -> Result<(), Stale> {
        let (place, map) = (obstacle.place(), self.places.world_map());
        self.places.map().place(place)?;
        if self.obstacles().contains(&obstacle) == is_there {
            return Ok(());
        }
        let beside = match obstacle {
            Obstacle::Cut(one, other) => vec![one, other],
            Obstacle::Closed(_) if is_there => Vec::new(),
            _ => map.exits(place).map(|(exit, _)| exit).collect(),
        };
        let onlookers = beside
            .into_iter()
            .map(|place| self.present_at(place))
            .collect::<Result<Vec<_>, _>>()?
            .concat();
        self.places.map_mut().set_obstacle(obstacle, is_there, self.now);
        self.commitments.review_all_by(self.now);
        self.have_them_look(onlookers)
    }

    fn check_route(&self, one: PlaceId, other: PlaceId, walk: GameTime) -> Result<(), PlaceError> {
        self.places.map().place(one).and(self.places.map().place(other))?;
        match walk {
            _ if one.settlement() != other.settlement() => Err(PlaceError::OtherSettlement(other)),
            _ if walk == GameTime::ZERO || walk > GameTime::LIMIT => Err(PlaceError::Walk(walk)),
            _ => Ok(()),
        }
    }
}
