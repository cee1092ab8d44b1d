//! One character's commitments: which is in force, when to set out, and which are at risk.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use townsfolk_core::{Action, GameTime, Outcome, PlaceId};
use townsfolk_stage::CurrentAction;

use super::{Commitment, CommitmentId, Risk};
use crate::places::MapState;
use crate::{Control, NewsKind};

/// How early they mean to be. It covers the few steps that setting out and arriving take.
const MARGIN: GameTime = GameTime::minutes(5);
/// How far a driven walk can overrun before that is worth a warning.
const DAWDLE: GameTime = GameTime::minutes(2);

/// One character's commitments.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Schedule {
    /// The highest in rank first.
    entries: Vec<Scheduled>,
    pub(super) review_at: Option<GameTime>,
    /// A place that they have failed to walk to since the last review.
    pub(super) balked_at: Option<PlaceId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Scheduled {
    commitment: Commitment,
    /// When they will be there, if it is in force.
    arrives: Option<GameTime>,
    warned_of: Option<Risk>,
    /// Whether its time has come, and the game has been told how it went.
    is_judged: bool,
}

/// Where someone is, as it bears on getting anywhere else.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub(super) now: GameTime,
    control: Control,
    here: PlaceId,
    /// Where they are walking to, and when they should get there.
    walk: Option<(PlaceId, GameTime)>,
    /// Where else they might be by the next review.
    haunts: [PlaceId; 2],
}

/// What a review asks of the world.
pub(crate) struct ReviewOutcome {
    /// The place that they must make for or stay at, and until when. For someone dormant, this is only set
    /// once they would have got there.
    pub(crate) stay: Option<(PlaceId, GameTime)>,
    pub(crate) news: Vec<NewsKind>,
}

impl Schedule {
    pub(super) fn commitments(&self) -> impl Iterator<Item = Commitment> {
        self.entries.iter().map(|entry| entry.commitment)
    }

    /// The commitments whose time has not come.
    pub(super) fn pending(&self) -> impl Iterator<Item = Commitment> {
        self.entries.iter().filter(|entry| !entry.is_judged).map(|entry| entry.commitment)
    }

    /// Adds `commitment`, and returns any risk to it that is plain already.
    pub(super) fn add(
        &mut self,
        commitment: Commitment,
        position: Position,
        map: &MapState,
    ) -> Option<Risk> {
        self.entries.push(Scheduled {
            commitment,
            arrives: None,
            warned_of: None,
            is_judged: false,
        });
        self.entries.sort_by_key(|entry| Reverse(entry.commitment.priority));
        self.assess(position, map);
        self.commitments().find(|it| it.id == commitment.id)?.risk
    }

    /// Takes out a commitment. Returns it, and whether its time had yet to come.
    pub(super) fn remove(&mut self, id: CommitmentId) -> Option<(Commitment, bool)> {
        let position = self.commitments().position(|it| it.id == id)?;
        let entry = self.entries.remove(position);
        Some((entry.commitment, !entry.is_judged))
    }

    /// Judges and warns. Also returns when the next review is due, unless no commitment is left.
    pub(super) fn review(
        &mut self,
        mut position: Position,
        map: &MapState,
    ) -> (ReviewOutcome, Option<GameTime>) {
        let (mut in_force, next) = self.assess(position, map);
        let now = position.now;
        self.balked_at = None;
        if position.control == Control::Dormant {
            // No one sees the dormant go, so they are put there at once if they would be in time.
            in_force.take_if(|it| it.arrives.is_none_or(|time| time > it.commitment.at.max(now)));
            position.here = in_force.map_or(position.here, |it| it.commitment.place);
        }
        let news = self.entries.iter_mut().filter_map(|entry| entry.judge(position)).collect();
        self.entries.retain(|entry| now < entry.commitment.until);
        let stay = in_force.map(|it| (it.commitment.place, it.commitment.until));
        (ReviewOutcome { stay, news }, (!self.entries.is_empty()).then_some(next))
    }

    /// Works out each entry's risk and arrival. Returns the one in force, and when that could next change.
    fn assess(&mut self, position: Position, map: &MapState) -> (Option<Scheduled>, GameTime) {
        let (now, mut in_force, mut next) = (position.now, None::<Scheduled>, GameTime::LIMIT);
        let mut standing = Vec::<Commitment>::new();
        let all = Vec::from_iter(self.commitments());
        for entry in &mut self.entries {
            let Commitment { place, at, until, .. } = entry.commitment;
            let had_set_out = entry.arrives.take();
            let before = comes_before(entry.commitment, &all, now, map);
            let leaves = position.departure(entry.commitment, before, map);
            let arrives = position.arrival(place, map).map(|fresh| {
                had_set_out
                    .filter(|_| position.control == Control::Dormant)
                    .map_or(fresh, |set| set.min(fresh))
            });
            let is_time = had_set_out.is_some() || leaves <= now;
            let under_way = in_force
                .map(|it| it.commitment)
                .filter(|it| is_time && it.place != place && at <= it.at);
            let rival = standing
                .iter()
                .copied()
                .find(|higher| clashes(*higher, entry.commitment, map))
                .or(under_way);
            let overdue = position
                .walk
                .filter(|(goal, _)| *goal == place && position.control == Control::Driven)
                .map(|(_, ends)| ends + DAWDLE);
            entry.commitment.risk = match (rival, arrives) {
                (Some(rival), _) => Some(Risk::Outranked(rival.id)),
                (_, None) => Some(Risk::NoRoute),
                _ if entry.is_judged && position.is_at(place) => None,
                _ if self.balked_at == Some(place) || overdue.is_some_and(|time| time <= now) => {
                    Some(Risk::Delayed)
                }
                (_, Some(arrives)) => {
                    (arrives > at.max(now) && before.is_none()).then_some(Risk::TooFar)
                }
            };
            // The game may know a way that the map does not.
            let can_go = arrives.is_some_and(|arrives| arrives <= until.max(now))
                || position.control == Control::Driven;
            if rival.is_none() && can_go {
                standing.push(entry.commitment);
            }
            if (rival.is_none() || entry.is_judged)
                && can_go
                && is_time
                && in_force.is_none()
                && (now < until || !entry.is_judged)
            {
                entry.arrives = arrives.or(Some(at));
                in_force = Some(*entry);
            }
            let moments = [leaves, at, until].into_iter().chain(overdue).chain(entry.arrives);
            next = moments.filter(|moment| *moment > now).fold(next, GameTime::min);
        }
        (in_force, next)
    }
}

impl Scheduled {
    /// What there is to tell the game: that it was kept or missed, if its time has just come, or else of a new risk.
    fn judge(&mut self, position: Position) -> Option<NewsKind> {
        let commitment = self.commitment;
        if self.is_judged {
            return None;
        }
        self.is_judged = commitment.at <= position.now;
        match commitment.risk {
            _ if self.is_judged && position.is_at(commitment.place) => {
                Some(NewsKind::Kept(Commitment { risk: None, ..commitment }))
            }
            risk if self.is_judged => {
                Some(NewsKind::Missed(Commitment { risk: risk.or(self.warned_of), ..commitment }))
            }
            None => {
                // Being late comes and goes with each try at the way, so that warning is not given twice.
                self.warned_of.take_if(|risk| matches!(risk, Risk::NoRoute | Risk::Outranked(_)));
                None
            }
            // Once it is too late, each try at a blocked way would bring another warning.
            Some(Risk::Delayed) if self.warned_of == Some(Risk::TooFar) => None,
            Some(risk) => {
                (self.warned_of.replace(risk) != Some(risk)).then_some(NewsKind::AtRisk(commitment))
            }
        }
    }
}

impl Position {
    /// Someone awake, who is `here` or has set out from here, and may be `doing` something.
    pub(crate) fn awake(
        control: Control,
        here: PlaceId,
        doing: Option<CurrentAction>,
        map: &MapState,
        now: GameTime,
    ) -> Self {
        let standing = Self { now, control, here, walk: None, haunts: [here; 2] };
        let Some(CurrentAction { action: Action::Go { place }, ends, verdict, .. }) = doing else {
            return standing;
        };
        let walking = Self { haunts: [place; 2], ..standing };
        // A walk that is over takes effect later in this step.
        let is_over =
            control == Control::OffScreen && ends <= now && map.true_time(here, place).is_some();
        match verdict {
            Some(Outcome::Done) => Self { here: place, ..walking },
            Some(_) => walking,
            None if is_over => Self { here: place, ..walking },
            None => Self { walk: Some((place, ends)), ..walking },
        }
    }

    /// Someone dormant, who is taken to be `here`, and whose routine may move them to their `haunts`.
    pub(crate) fn dormant(here: PlaceId, haunts: [PlaceId; 2], now: GameTime) -> Self {
        Self { now, control: Control::Dormant, here, walk: None, haunts }
    }

    fn is_at(self, place: PlaceId) -> bool {
        self.here == place && self.walk.is_none()
    }

    /// When they must set out for `it`, wherever they are by then. A walk that leaves too little time must be
    /// given up now.
    fn departure(self, it: Commitment, before: Option<PlaceId>, map: &MapState) -> GameTime {
        let from = |origin| it.at - allowance(origin, it.place, map);
        match (before, self.walk) {
            (Some(before), _) => from(before),
            (_, Some((goal, ends))) if ends > from(goal) => self.now,
            _ => self.haunts.into_iter().map(from).fold(from(self.here), GameTime::min),
        }
    }

    /// When they would be at `place` if they made for it now.
    fn arrival(self, place: PlaceId, map: &MapState) -> Option<GameTime> {
        match self.walk {
            _ if self.is_at(place) => Some(self.now),
            _ if !map.directives().obstacles.is_empty()
                && map.true_time(self.here, place).is_none() =>
            {
                None
            }
            Some((goal, ends)) if goal == place => Some(ends.max(self.now)),
            _ => Some(self.now + map.true_time(self.here, place)?),
        }
    }
}

/// The time that they allow for a journey.
fn allowance(from: PlaceId, to: PlaceId, map: &MapState) -> GameTime {
    map.true_time(from, to).or_else(|| map.world_map().travel_time(from, to)).unwrap_or_default()
        + MARGIN
}

/// Whether keeping `higher` has them elsewhere when `lower` begins.
fn clashes(higher: Commitment, lower: Commitment, map: &MapState) -> bool {
    higher.place != lower.place
        && higher.at < lower.at + allowance(lower.place, higher.place, map)
        && lower.at < higher.until + allowance(higher.place, lower.place, map)
}

/// The place of the last of `all` that they can keep on the way to `it`.
fn comes_before(
    it: Commitment,
    all: &[Commitment],
    now: GameTime,
    map: &MapState,
) -> Option<PlaceId> {
    let fits = |other: &&Commitment| {
        other.at < it.at && now < other.until && other.risk.is_none() && !clashes(it, **other, map)
    };
    all.iter().filter(fits).max_by_key(|other| other.at).map(|other| other.place)
}
