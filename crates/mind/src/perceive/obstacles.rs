//! Beliefs about what is closed, destroyed or cut, and the ways that those leave open.
//!
//! A believed obstacle is always walked round if it can be. If it cannot, they stay away until they have come to doubt
//! that it is still there. Each time that they find it still there, they wait twice as long before doubting it again.
//! The opinion on the belief counts those times.

use smallvec::SmallVec;
use townsfolk_core::{GameTime, Obstacle, PlaceId, Property, Subject};
use townsfolk_memory::{Link, Opinion, Recollection, Source, Strength};

use super::properties::{REFRESH, note_news, remember};
use crate::MindView;
use crate::context::ThinkContext;

pub(crate) type Obstacles = SmallVec<[Obstacle; 4]>;

/// What each further finding takes off the opinion on an obstacle.
const FINDING: f32 = 0.125;

impl MindView<'_> {
    /// What they believe to be closed, destroyed or cut.
    pub fn obstacles(self) -> impl Iterator<Item = (Obstacle, Recollection)> {
        self.stored_obstacles().filter(move |(_, stored)| self.recall(*stored).is_some())
    }

    /// The obstacles that they would keep clear of, in walking `from` one place `to` another. `None` if they are
    /// sure that there is no way.
    pub(crate) fn detours(self, from: PlaceId, to: PlaceId) -> Option<Obstacles> {
        let map = self.at.travel_times;
        let all = Obstacles::from_iter(self.obstacles().map(|(obstacle, _)| obstacle));
        // Where the map itself has no way, that is for the stage or the game to say.
        if all.is_empty()
            || map.time_around(from, to, &all).is_some()
            || map.travel_time(from, to).is_none()
        {
            return Some(all);
        }
        Some(self.sure_obstacles()).filter(|sure| map.time_around(from, to, sure).is_some())
    }

    /// Whether they would set out for `place`.
    pub(crate) fn can_reach(self, place: PlaceId) -> bool {
        self.detours(self.at.view.here.id, place).is_some()
    }

    /// Whether they are sure that `place` is closed or destroyed.
    pub(crate) fn is_closed(self, place: PlaceId) -> bool {
        let sure = self.sure_obstacles();
        sure.contains(&Obstacle::Closed(place)) || sure.contains(&Obstacle::Destroyed(place))
    }

    /// The obstacles that they have not come to doubt.
    pub(crate) fn sure_obstacles(self) -> Obstacles {
        let sure = self
            .obstacles()
            .filter(|(obstacle, belief)| belief.age < trusted_for(*obstacle, belief));
        sure.map(|(obstacle, _)| obstacle).collect()
    }

    fn stored_obstacles(self) -> impl Iterator<Item = (Obstacle, Recollection)> {
        let Self { memory, at, .. } = self;
        let places = memory.leads(at.now, Property::OBSTRUCTED.into());
        let beliefs = places.flat_map(move |place| {
            memory.associations_among(at.now, place, |to| to.property().is_some())
        });
        beliefs.filter_map(|belief| {
            Some((belief.to.property()?.obstacle(belief.from.place()?)?, belief))
        })
    }
}

/// Learns of the obstacles around them, and of those that have gone. True if any of that is news.
///
/// A locked door is found by trying it. After that they can tell from next door whether it is still locked.
pub(super) fn notice(cx: &mut ThinkContext<'_>) -> bool {
    let (at, here) = (cx.at, cx.at.view.here.id);
    if !at.view.is_about {
        return false;
    }
    let believed = Obstacles::from_iter(cx.mind().stored_obstacles().map(|(obstacle, _)| obstacle));
    let is_in_sight = |obstacle: &&Obstacle| match **obstacle {
        Obstacle::Cut(one, other) => here == one || here == other,
        other => other.place() == here || at.travel_times.are_neighbours(here, other.place()),
    };
    let mut is_news = false;
    for gone in believed.iter().filter(is_in_sight).filter(|it| !at.view.obstacles.contains(it)) {
        is_news |= clear(cx, *gone);
    }
    let is_plain = |it: &Obstacle| {
        !matches!(it, Obstacle::Closed(place) if *place != here) || believed.contains(it)
    };
    let met = at.report.and_then(|report| report.obstacle);
    for obstacle in
        at.view.obstacles.iter().copied().filter(|it| Some(*it) != met && is_plain(it)).chain(met)
    {
        is_news |= confirm(cx, obstacle);
    }
    is_news
}

/// Remembers having put `obstacle` there, or having cleared it.
pub(crate) fn know_obstacle(cx: &mut ThinkContext<'_>, obstacle: Obstacle, is_there: bool) {
    if is_there {
        confirm(cx, obstacle);
    } else if cx.mind().stored_obstacles().any(|(believed, _)| believed == obstacle) {
        clear(cx, obstacle);
    }
}

/// Remembers having just seen that `obstacle` is gone, which is always news.
fn clear(cx: &mut ThinkContext<'_>, obstacle: Obstacle) -> bool {
    let (place, cleared) = (obstacle.place(), obstacle.property().cleared());
    remember(cx, Link::new(place, cleared).opinion(Opinion::Is(0.0)), Source::Seen, Strength::FULL);
    note_news(cx, place.into(), cleared, Source::Seen)
}

/// Remembers having just seen `obstacle`. True if they did not know of it.
fn confirm(cx: &mut ThinkContext<'_>, obstacle: Obstacle) -> bool {
    let (place, property) = (Subject::from(obstacle.place()), obstacle.property());
    let held = cx.memory.belief(cx.at.now, place, property.into());
    let opinion = match held {
        None => 0.0,
        Some(held) if held.age >= trusted_for(obstacle, &held).scaled(0.5) => {
            held.opinion - FINDING
        }
        Some(held)
            if held.source != Source::Seen || obstacle.is_lasting() && held.age >= REFRESH =>
        {
            held.opinion
        }
        // Leaving its age alone lets someone who passes a door all day count that as a finding too.
        Some(_) => return false,
    };
    remember(
        cx,
        Link::new(place, property).opinion(Opinion::Is(opinion)),
        Source::Seen,
        Strength::FULL,
    );
    held.is_none() && note_news(cx, place, property, Source::Seen)
}

/// How long after last seeing or hearing of `obstacle` they begin to doubt their `belief` in it.
fn trusted_for(obstacle: Obstacle, belief: &Recollection) -> GameTime {
    let at_first = match obstacle {
        Obstacle::Closed(_) => GameTime::hours(4),
        Obstacle::Cut(..) => GameTime::days(7),
        _ => GameTime::LIMIT,
    };
    at_first.scaled(f32::from(1u16 << (-belief.opinion / FINDING).round().clamp(0.0, 8.0) as u16))
}

/// How striking it is that `place` has `property`. A ruin is remembered for a year, and a locked door for weeks.
pub(super) fn impact(place: Subject, property: Property) -> f32 {
    match place.place().and_then(|place| property.obstacle(place)) {
        Some(obstacle) if obstacle.is_lasting() => 0.95,
        _ => 0.65,
    }
}
