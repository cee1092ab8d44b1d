//! The walks between a problem's places, and the locked doors that they pass through.

use smallvec::{SmallVec, smallvec};
use townsfolk_core::{GameTime, Obstacle, PlaceId, Route};

use super::ProblemBuilder;
use super::facts::Fact;
use crate::rules::{TaskValue, Verb};

/// How far out of their way they would go, to keep from a place that they dread utterly.
const DETOUR: f32 = 180.0;

impl ProblemBuilder<'_, '_> {
    /// Whether they could get to `place`, if need be by unlocking doors with a deed that they know.
    pub(super) fn could_reach(&self, place: PlaceId) -> bool {
        let mind = self.view.mind;
        mind.can_reach(place)
            || self.can_unlock() && self.route_through_doors(mind.at.view.here.id, place).is_some()
    }

    /// Makes a fact of each locked door that they would have to pass to get to `place`.
    pub(super) fn find_doors(&mut self, place: PlaceId) {
        if !self.view.mind.can_reach(place) {
            let doors = self.way(self.places[0], place).map(|(_, doors)| doors);
            doors.into_iter().flatten().for_each(|door| _ = self.fact(Fact::Unlocked(door)));
        }
    }

    /// The place from which they would come to `place`.
    pub(super) fn doorstep(&self, place: PlaceId) -> Option<PlaceId> {
        let (map, here) = (self.view.mind.at.travel_times, self.places[0]);
        if map.are_neighbours(here, place) {
            return Some(here);
        }
        let route = self.route_through_doors(here, place)?;
        let before = route.iter().rev().nth(1).map(|(before, _)| *before);
        before.or_else(|| self.view.mind.at.local_exits().next())
    }

    pub(super) fn add_walks(&mut self) {
        for (from, origin) in (0..).zip(&self.places) {
            for (to, goal) in (0..).zip(&self.places).filter(|(to, _)| *to != from) {
                let Some((time, doors)) = self.way(*origin, *goal) else { continue };
                let unlocked = doors
                    .into_iter()
                    .map(|door| Some(self.known_fact(Fact::Unlocked(door))?.is(1)));
                let Some(unlocked) = unlocked.collect::<Option<SmallVec<[_; 2]>>>() else {
                    continue;
                };
                // A minute more for each walk, so that none is split for nothing.
                let minutes =
                    time.ratio(GameTime::minutes(1)) + 1.0 + DETOUR * self.view.dread(*goal);
                let mut walk =
                    self.def.action((Verb::Go, smallvec![TaskValue::Place(*goal)]), minutes.into());
                walk.needs(self.at.is(from)).does(self.at.set(to));
                unlocked.into_iter().for_each(|door| _ = walk.needs(door));
            }
        }
    }

    /// How long it takes `from` one place `to` another, and the doors that must be unlocked first. Doors are
    /// considered only if there is no way round.
    fn way(&self, from: PlaceId, to: PlaceId) -> Option<(GameTime, SmallVec<[PlaceId; 2]>)> {
        let mind = self.view.mind;
        if let Some(detours) = mind.detours(from, to) {
            return Some((mind.at.travel_times.time_around(from, to, &detours)?, SmallVec::new()));
        }
        let route = self.route_through_doors(from, to)?;
        let doors = route.iter().map(|(place, _)| *place).filter(|place| mind.is_closed(*place));
        Some((route.last()?.1, doors.collect()))
    }

    fn route_through_doors(&self, from: PlaceId, to: PlaceId) -> Option<Route> {
        let mut lasting = self.view.mind.sure_obstacles();
        lasting.retain(|obstacle| Obstacle::is_lasting(*obstacle));
        self.view.mind.at.travel_times.route(from, to, &lasting)
    }
}
