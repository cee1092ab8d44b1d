//! Finding a way across the map, past what is closed or cut.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use townsfolk_core::{Calendar, GameTime, Obstacle, PlaceId, Route, TravelTimes};

use crate::{Directives, WorldMap};

/// How a walk turns out.
#[derive(Clone, Copy, Debug)]
pub struct Walk {
    /// Where it ends: at its goal, or at the last place before the obstacle.
    pub end: PlaceId,
    /// How long it takes.
    pub time: GameTime,
    /// What stops it short.
    pub obstacle: Option<Obstacle>,
}

impl WorldMap {
    /// The walk `from` one place `to` another of someone who keeps clear of the `believed` obstacles, when the real
    /// ones are in `directives`. Those that arose behind someone who `set_out` earlier do not count. `None` if they know
    /// of no route.
    pub fn walk(
        &self,
        from: PlaceId,
        to: PlaceId,
        believed: &[Obstacle],
        set_out: GameTime,
        directives: &Directives,
    ) -> Option<Walk> {
        let Directives { obstacles: real, arisen, .. } = directives;
        let time = self.time_around(from, to, believed)?;
        let unhindered = Walk { end: to, time, obstacle: None };
        if !self.may_meet(from, to, real) && !self.may_meet(from, to, believed) {
            return Some(unhindered);
        }
        // A journey that only the game knows the way of is one step.
        let route = self.route(from, to, believed).unwrap_or_else(|| vec![(to, time)]);
        let (mut end, mut so_far) = (from, GameTime::ZERO);
        for (next, time) in route {
            // A door is found shut on reaching it, and a cut route on coming to its near end.
            let met = |it: &Obstacle| if matches!(it, Obstacle::Cut(..)) { so_far } else { time };
            let is_in_time =
                |it: &Obstacle| arisen.get(it).is_none_or(|since| *since <= set_out + met(it));
            if let Some(obstacle) = real.iter().find(|it| it.bars(end, next) && is_in_time(it)) {
                return Some(Walk { end, time: met(obstacle), obstacle: Some(*obstacle) });
            }
            (end, so_far) = (next, time);
        }
        Some(unhindered)
    }

    /// False if none of `obstacles` lies on the quickest way `from` one place `to` another. This spares most walks a search.
    fn may_meet(&self, from: PlaceId, to: PlaceId, obstacles: &[Obstacle]) -> bool {
        if obstacles.is_empty() {
            return false;
        } else if self.local_time(from, to).is_some() {
            return self.may_meet_locally(from, to, obstacles);
        }
        let Some(crossing) = self.crossing(from, to) else { return true };
        let hindered = BTreeSet::from_iter(obstacles.iter().map(|it| it.place().settlement()));
        let mut last = from;
        crossing.gates().chain([to]).any(|next| {
            let here = std::mem::replace(&mut last, next);
            [here, next].iter().any(|end| hindered.contains(&end.settlement()))
                && (obstacles.iter().any(|it| it.bars(here, next))
                    || self.may_meet_locally(here, next, obstacles))
        })
    }

    /// The same for any of the quickest ways that stay in one settlement. It takes a few look-ups for each obstacle there.
    fn may_meet_locally(&self, from: PlaceId, to: PlaceId, obstacles: &[Obstacle]) -> bool {
        let Some(direct) = self.local_time(from, to) else { return false };
        obstacles.iter().any(|obstacle| {
            let by = obstacle.place();
            let times = self.local_time(by, from).zip(self.local_time(by, to));
            times.is_some_and(|(there, onward)| there + onward <= direct)
        })
    }
}

impl TravelTimes for WorldMap {
    fn travel_time(&self, from: PlaceId, to: PlaceId) -> Option<GameTime> {
        Self::travel_time(self, from, to)
    }

    fn bearing(&self, from: PlaceId, to: PlaceId) -> Option<f32> {
        let ([x, y], [to_x, to_y]) = (self.place(from)?.position?, self.place(to)?.position?);
        Some(libm::atan2f(to_y - y, to_x - x).to_degrees())
    }

    fn route(&self, from: PlaceId, to: PlaceId, obstacles: &[Obstacle]) -> Option<Route> {
        // A walk within a settlement stays in it. Otherwise one locked door would be sought over the whole map.
        let is_local = self.local_time(from, to).is_some();
        let is_open = |here: PlaceId, next: PlaceId| {
            (!is_local || next.settlement() == here.settlement())
                && !obstacles.iter().any(|obstacle| obstacle.bars(here, next))
        };
        let is_shut_off = from != to && self.exits(to).all(|(next, _)| !is_open(next, to));
        if is_shut_off {
            return None;
        }
        // A journey is steered by what would be left of it with nothing in the way, which makes this an A* search.
        let left = |place| match self.local_time(place, to) {
            _ if is_local => Some(GameTime::ZERO),
            local => local.into_iter().chain(self.crossing(place, to).map(|it| it.time)).min(),
        };
        let mut frontier = BinaryHeap::from([Reverse((left(from)?, GameTime::ZERO, from, from))]);
        // Each place that has been reached, with the time to it and the place before it.
        let mut reached = BTreeMap::new();
        while !reached.contains_key(&to) {
            let Reverse((_, time, place, before)) = frontier.pop()?;
            if *reached.entry(place).or_insert((time, before)) == (time, before) {
                let onward = self
                    .exits(place)
                    .filter(|(next, _)| !reached.contains_key(next) && is_open(place, *next));
                frontier.extend(onward.filter_map(|(next, leg)| {
                    Some(Reverse((time + leg + left(next)?, time + leg, next, place)))
                }));
            }
        }
        let backwards = std::iter::successors(Some(to), |place| Some(reached.get(place)?.1));
        let steps =
            backwards.take_while(|place| *place != from).map(|place| (place, reached[&place].0));
        let mut route = Route::from_iter(steps);
        route.reverse();
        Some(route)
    }

    fn time_around(&self, from: PlaceId, to: PlaceId, obstacles: &[Obstacle]) -> Option<GameTime> {
        let usual = Self::travel_time(self, from, to)?;
        if from == to || !self.may_meet(from, to, obstacles) {
            return Some(usual);
        }
        // The game's own time for a journey holds unless they must go round.
        let length = |obstacles| Some(self.route(from, to, obstacles)?.last()?.1);
        match (self.journeys.contains_key(&(from, to)).then(|| length(&[])), length(obstacles)) {
            (Some(clear), around) if clear == around => {
                obstacles.iter().all(|it| around.is_some() || !it.bars(from, to)).then_some(usual)
            }
            (_, around) => around,
        }
    }

    fn are_neighbours(&self, one: PlaceId, other: PlaceId) -> bool {
        self.exits(one).any(|(exit, _)| exit == other)
    }

    fn is_within_hours(&self, place: PlaceId, time: GameTime, calendar: &Calendar) -> Option<bool> {
        let hours = &self.place(place)?.hours;
        (!hours.is_empty()).then(|| hours.iter().any(|hours| hours.include(time, calendar)))
    }
}
