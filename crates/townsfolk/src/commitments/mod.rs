//! "Mara is at the inn at 8": what the game has committed characters to, and when each is next reviewed.
//!
//! A character's commitments are reviewed together, on a timer and after whatever moves them. Between reviews
//! they cost nothing. This set reads the map, and is told where a character is. It moves no one.

mod commitment;
mod schedule;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use townsfolk_core::{Action, GameTime, NpcId, Outcome, PlaceId, Report};

pub use self::commitment::{Commitment, CommitmentDef, CommitmentId, Risk};
use self::schedule::Schedule;
pub(crate) use self::schedule::{Position, ReviewOutcome};
use crate::CommitError;
use crate::places::MapState;

/// The most commitments that one character can have, which bounds a review.
pub(crate) const MOST: usize = 32;

/// Every commitment that is not over.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Commitments {
    /// A schedule outlasts its last commitment by one review, which frees the character.
    schedules: BTreeMap<NpcId, Schedule>,
    /// Each schedule's `review_at`.
    reviews: BTreeSet<(GameTime, NpcId)>,
    /// How many commitments have been made.
    made: u32,
}

impl Commitments {
    /// By character, and then by rank.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Commitment> {
        self.schedules.values().flat_map(Schedule::commitments)
    }

    pub(crate) fn of(&self, npc: NpcId) -> impl Iterator<Item = Commitment> {
        self.schedules.get(&npc).into_iter().flat_map(Schedule::commitments)
    }

    /// Commits someone who is now in this `position`. What it returns has any risk that is plain already.
    pub(crate) fn add(
        &mut self,
        def: CommitmentDef,
        position: Position,
        map: &MapState,
    ) -> Result<Commitment, CommitError> {
        let CommitmentDef { npc, place, at, lasts, priority } = def;
        map.place(place)?;
        if at < position.now {
            return Err(CommitError::Past { at, now: position.now });
        } else if at + lasts > GameTime::LIMIT {
            return Err(CommitError::PastLimit);
        } else if self.of(npc).count() >= MOST {
            return Err(CommitError::TooMany(npc));
        }
        self.made = self.made.wrapping_add(1);
        let id = CommitmentId { npc, serial: self.made };
        let new = Commitment { id, npc, place, at, until: at + lasts, priority, risk: None };
        let risk = self.schedules.entry(npc).or_default().add(new, position, map);
        self.review_by(npc, position.now);
        Ok(Commitment { risk, ..new })
    }

    /// Drops a commitment. Returns it, and whether the game has yet to be told if it was kept.
    pub(crate) fn remove(&mut self, id: CommitmentId, now: GameTime) -> Option<(Commitment, bool)> {
        let removed = self.schedules.get_mut(&id.npc)?.remove(id)?;
        self.review_by(id.npc, now);
        Some(removed)
    }

    /// Drops all of `npc`'s commitments, and returns those whose time had not come.
    pub(crate) fn remove_npc(&mut self, npc: NpcId) -> Vec<Commitment> {
        let Some(schedule) = self.schedules.remove(&npc) else { return Vec::new() };
        schedule.review_at.map(|time| self.reviews.remove(&(time, npc)));
        schedule.pending().collect()
    }

    /// Has `npc`'s commitments, if they have any, reviewed no later than `time`.
    pub(crate) fn review_by(&mut self, npc: NpcId, time: GameTime) {
        let schedule = self.schedules.get_mut(&npc);
        if let Some(schedule) = schedule.filter(|it| it.review_at.is_none_or(|set| time < set)) {
            schedule.review_at.replace(time).map(|set| self.reviews.remove(&(set, npc)));
            self.reviews.insert((time, npc));
        }
    }

    /// Has everyone who has a commitment reviewed no later than `time`, because the map has changed.
    pub(crate) fn review_all_by(&mut self, time: GameTime) {
        Vec::from_iter(self.schedules.keys().copied())
            .into_iter()
            .for_each(|npc| self.review_by(npc, time));
    }

    /// Has all who are committed to `place` reviewed no later than `time`.
    pub(crate) fn review_place_by(&mut self, place: PlaceId, time: GameTime) {
        let bound = Vec::from_iter(self.iter().filter(|it| it.place == place));
        bound.into_iter().for_each(|it| self.review_by(it.npc, time));
    }

    /// Has `npc` reviewed by `time` if the action that they `ended`, or the one that they `began`, is a walk.
    pub(crate) fn note_turn(
        &mut self,
        npc: NpcId,
        ended: Option<&Report>,
        began: Option<Action>,
        time: GameTime,
    ) {
        let Some(schedule) = self.schedules.get_mut(&npc) else { return };
        if let Some(Report { action: Action::Go { place }, outcome: Outcome::Failed(_), .. }) =
            ended
        {
            schedule.balked_at = Some(*place);
        }
        let mut actions = ended.map(|report| report.action).into_iter().chain(began);
        if actions.any(|action| matches!(action, Action::Go { .. })) {
            self.review_by(npc, time);
        }
    }

    /// The reviews that are due by `now`, each with when it fell due, earliest first.
    pub(crate) fn due(&self, now: GameTime) -> impl Iterator<Item = (GameTime, NpcId)> {
        self.reviews.iter().copied().take_while(move |(time, _)| *time <= now)
    }

    /// When `npc`'s next review is due.
    pub(crate) fn review_time(&self, npc: NpcId) -> Option<GameTime> {
        self.schedules.get(&npc)?.review_at
    }

    /// Does the review of `npc`'s that was due at `time`, and sets the next. They are in this `position`, unless they
    /// are dead.
    pub(crate) fn review(
        &mut self,
        (time, npc): (GameTime, NpcId),
        position: Option<Position>,
        map: &MapState,
    ) -> Option<ReviewOutcome> {
        self.reviews.remove(&(time, npc));
        let mut schedule = self.schedules.remove(&npc)?;
        schedule.review_at = None;
        let (review, next) = schedule.review(position?, map);
        if let Some(next) = next {
            self.schedules.insert(npc, schedule);
            self.review_by(npc, next);
        }
        Some(review)
    }
}
