//! Seeing that commitments are kept.
//!
//! A character's commitments are reviewed together: on a timer, and after whatever moves them. A review
//! ranks them, warns, and tells the mind of the one that is in force. Between reviews they cost nothing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use townsfolk_core::{Action, GameTime, NpcId, Outcome, PlaceId};
use townsfolk_scheduler::Urgency;

use crate::shift::Turn;
use crate::step::TICK;
use crate::{CommitError, Commitment, CommitmentId, Control, NewsKind, Risk, Stale, World};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Agenda {
    books: BTreeMap<NpcId, Book>,
    reviews: BTreeSet<(GameTime, NpcId)>,
    made: u32,
}

/// One character's commitments.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Book {
    /// The highest in rank first.
    entries: Vec<Entry>,
    review_at: Option<GameTime>,
    /// Where a walk of theirs has failed to get them since the last review.
    balked_at: Option<PlaceId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Entry {
    commitment: Commitment,
    /// When they will be there, if it is in force.
    arrives: Option<GameTime>,
    warned_of: Option<Risk>,
    /// Whether its time has come, and the game has been told how it went.
    is_judged: bool,
}

/// Where someone is, as it bears on getting anywhere else.
#[derive(Clone, Copy)]
struct Bearings {
    now: GameTime,
    control: Control,
    here: PlaceId,
    /// Where they are walking to, and when they should get there.
    walk: Option<(PlaceId, GameTime)>,
    /// Where else they might be by the next review.
    haunts: [PlaceId; 2],
}

/// How early they mean to be. It covers the few steps that setting out and arriving take.
const MARGIN: GameTime = GameTime::minutes(5);
/// How far a driven walk can overrun before that is worth a warning.
const DAWDLE: GameTime = GameTime::minutes(2);
/// What a review costs.
const UNITS: u64 = 8;
/// The most commitments that one character can have, which bounds a review.
pub(crate) const MOST: usize = 32;

impl Agenda {
    pub(crate) fn commitments(&self) -> impl Iterator<Item = Commitment> {
        self.books.values().flat_map(|book| &book.entries).map(|entry| entry.commitment)
    }

    pub(crate) fn next_id(&mut self, npc: NpcId) -> Result<CommitmentId, CommitError> {
        if self.books.get(&npc).is_some_and(|book| book.entries.len() >= MOST) {
            return Err(CommitError::TooMany(npc));
        }
        self.made = self.made.wrapping_add(1);
        Ok(CommitmentId { npc, serial: self.made })
    }

    /// Its book stays, for the review that frees them.
    pub(crate) fn remove(&mut self, id: CommitmentId) -> Option<(Commitment, bool)> {
        let entries = &mut self.books.get_mut(&id.npc)?.entries;
        let entry = entries.remove(entries.iter().position(|entry| entry.commitment.id == id)?);
        Some((entry.commitment, entry.is_judged))
    }

    fn review_by(&mut self, npc: NpcId, time: GameTime) {
        if let Some(book) =
            self.books.get_mut(&npc).filter(|book| book.review_at.is_none_or(|set| time < set))
        {
            book.review_at.replace(time).map(|set| self.reviews.remove(&(set, npc)));
            self.reviews.insert((time, npc));
        }
    }

    /// When the first review fell due, if one has by `now`.
    pub(crate) fn waiting_since(&self, now: GameTime) -> Option<GameTime> {
        self.reviews.first().map(|(time, _)| *time).filter(|time| *time <= now)
    }

    /// The reviews that a step to `now` has room for: a quarter of its `units`.
    fn due(&self, now: GameTime, units: u64) -> impl Iterator<Item = NpcId> {
        let due = self.reviews.iter().take_while(move |(time, _)| *time <= now);
        due.take(usize::try_from(units / 4 / UNITS).unwrap_or(usize::MAX)).map(|(_, npc)| *npc)
    }
}

impl World {
    /// Adds `commitment`, and gives it back with any risk that is plain already.
    pub(crate) fn enter_commitment(&mut self, mut commitment: Commitment) -> Commitment {
        let (npc, id) = (commitment.npc, commitment.id);
        let mut book = self.ledger.agenda.books.remove(&npc).unwrap_or_default();
        book.entries.push(Entry { commitment, arrives: None, warned_of: None, is_judged: false });
        book.entries.sort_by_key(|entry| Reverse(entry.commitment.priority));
        if let Ok(bearings) = self.bearings(npc, self.now()) {
            self.assess(&mut book, bearings);
        }
        commitment.risk = book
            .entries
            .iter()
            .find(|entry| entry.commitment.id == id)
            .and_then(|entry| entry.commitment.risk);
        self.ledger.agenda.books.insert(npc, book);
        self.rethink_commitments(npc);
        commitment
    }

    /// Has `npc`'s commitments, if they have any, reviewed in the next step.
    pub(crate) fn rethink_commitments(&mut self, npc: NpcId) {
        self.ledger.agenda.review_by(npc, self.ledger.now);
    }

    /// The same, for all who are to be at `place`.
    pub(crate) fn rethink_commitments_at(&mut self, place: PlaceId) {
        let bound = Vec::from_iter(self.commitments().filter(|it| it.place == place));
        bound.into_iter().for_each(|it| self.rethink_commitments(it.npc));
    }

    /// The same, if `turn` began or ended a walk.
    pub(crate) fn note_walks(&mut self, npc: NpcId, turn: &Turn) {
        let Some(book) = self.ledger.agenda.books.get_mut(&npc) else { return };
        let ended = turn.report.map(|report| (report.action, report.outcome));
        if let Some((Action::Go { place }, Outcome::Failed(_))) = ended {
            book.balked_at = Some(place);
        }
        let mut actions =
            ended.map(|(action, _)| action).into_iter().chain(turn.began.map(|doing| doing.action));
        if actions.any(|action| matches!(action, Action::Go { .. })) {
            self.ledger.agenda.review_by(npc, self.ledger.now + TICK);
        }
    }

    /// Drops a commitment that can never be kept, and says so unless its time has come already.
    pub(crate) fn abandon(&mut self, id: CommitmentId, risk: Risk) {
        if let Some((commitment, false)) = self.ledger.agenda.remove(id) {
            self.emit(id.npc, NewsKind::Missed(Commitment { risk: Some(risk), ..commitment }));
        }
        self.rethink_commitments(id.npc);
    }

    /// `npc` is about to leave the world.
    pub(crate) fn abandon_all(&mut self, npc: NpcId) {
        while let Some(entry) =
            self.ledger.agenda.books.get(&npc).and_then(|book| book.entries.first())
        {
            self.abandon(entry.commitment.id, Risk::Dead);
        }
    }

    /// Reads all that the reviews of a step could.
    pub(crate) fn fetch_agenda(&self, now: GameTime, units: u64) -> Result<(), Stale> {
        self.ledger.agenda.due(now, units).try_for_each(|npc| self.fetch_commitments(npc))
    }

    /// Reads the stages that a review could move `npc` between, if they are dormant.
    pub(crate) fn fetch_commitments(&self, npc: NpcId) -> Result<(), Stale> {
        if let (Some(book), Ok(Control::Dormant)) =
            (self.ledger.agenda.books.get(&npc), self.control(npc))
        {
            let own = self.settlement_of(npc)?;
            for other in book
                .entries
                .iter()
                .map(|entry| entry.commitment.place.settlement())
                .filter(|other| *other != own)
            {
                self.stage(own).and(self.stage(other))?;
            }
        }
        Ok(())
    }

    /// Does the reviews that are due, within a share of a step's `units`, and says how many that took.
    pub(crate) fn review_agenda(&mut self, units: u64) -> u64 {
        let mut spent = 0;
        while let Some(npc) = { self.ledger.agenda.due(self.now(), units - 4 * spent).next() } {
            self.ledger.agenda.reviews.pop_first();
            self.review_next(npc);
            spent += UNITS;
        }
        spent
    }

    /// Does those that someone dormant is owed, so that they wake where they should be.
    pub(crate) fn catch_up_commitments(&mut self, npc: NpcId) {
        let owed = |world: &Self| {
            world.ledger.agenda.books.get(&npc)?.review_at.filter(|due| *due <= world.now())
        };
        while let Some(due) = owed(self).filter(|_| !self.is_awake(npc)) {
            self.ledger.agenda.reviews.remove(&(due, npc));
            self.review_next(npc);
        }
    }

    fn review_next(&mut self, npc: NpcId) {
        // Only the dead fail, and they have nothing left to keep.
        if let Some(mut book) = self.ledger.agenda.books.remove(&npc)
            && let Ok(Some(next)) = self.review(npc, &mut book)
        {
            self.ledger.agenda.books.insert(npc, book);
            self.ledger.agenda.review_by(npc, next);
        }
    }

    /// Says when the next review is due, unless `book` is now empty.
    fn review(&mut self, npc: NpcId, book: &mut Book) -> Result<Option<GameTime>, Stale> {
        // The dormant are reviewed as of when that fell due, so no step is too long for them.
        let time = book.review_at.take().filter(|_| !self.is_awake(npc)).unwrap_or(self.now());
        let mut bearings = self.bearings(npc, time)?;
        let (in_force, next) = self.assess(book, bearings);
        book.balked_at = None;
        let wanted = in_force.map(|entry| (entry.commitment.place, entry.commitment.until));
        if bearings.control == Control::Dormant {
            // No one sees them go, and being there early holds whenever they are woken.
            let has_come = |entry: &Entry| {
                entry.arrives.is_some_and(|arrives| arrives <= entry.commitment.at.max(time))
            };
            let stay = wanted.filter(|_| in_force.as_ref().is_some_and(has_come));
            self.hold_dormant(npc, stay, time)?;
            bearings.here = stay.map_or(bearings.here, |(place, _)| place);
        } else if self.awake_mut(npc)?.mind.engage(wanted) {
            self.wake(npc, time + TICK, Urgency::Pressing);
        }

        for entry in book.entries.iter_mut().filter(|entry| !entry.is_judged) {
            let commitment = entry.commitment;
            entry.is_judged = commitment.at <= time;
            if entry.is_judged && bearings.is_at(commitment.place) {
                self.emit(npc, NewsKind::Kept(Commitment { risk: None, ..commitment }));
            } else if entry.is_judged {
                self.emit(
                    npc,
                    NewsKind::Missed(Commitment {
                        risk: commitment.risk.or(entry.warned_of),
                        ..commitment
                    }),
                );
            } else if commitment.risk.is_none() {
                // Being late comes and goes with each try at the way, and is warned of once.
                entry.warned_of.take_if(|risk| matches!(risk, Risk::NoRoute | Risk::Outranked(_)));
            } else if commitment.risk.is_some_and(|risk| entry.is_news(risk)) {
                entry.warned_of = commitment.risk;
                self.emit(npc, NewsKind::AtRisk(commitment));
            }
        }
        book.entries.retain(|entry| time < entry.commitment.until);
        Ok((!book.entries.is_empty()).then_some(next))
    }

    /// Works out each entry's risk and arrival. Gives the one in force, and when that could next change.
    fn assess(&self, book: &mut Book, bearings: Bearings) -> (Option<Entry>, GameTime) {
        let (now, mut in_force, mut next) = (bearings.now, None::<Entry>, GameTime::LIMIT);
        let mut standing = Vec::<Commitment>::new();
        let all = Vec::from_iter(book.entries.iter().map(|entry| entry.commitment));
        for entry in &mut book.entries {
            let Commitment { place, at, until, .. } = entry.commitment;
            let had_set_out = entry.arrives.take();
            let before = self.comes_before(entry.commitment, &all, now);
            let leaves = self.departure(bearings, entry.commitment, before);
            let arrives = self.arrival(bearings, place).map(|fresh| {
                had_set_out
                    .filter(|_| bearings.control == Control::Dormant)
                    .map_or(fresh, |set| set.min(fresh))
            });
            let is_time = had_set_out.is_some() || leaves <= now;
            let under_way = in_force
                .map(|it| it.commitment)
                .filter(|it| is_time && it.place != place && at <= it.at);
            let rival = standing
                .iter()
                .copied()
                .find(|higher| self.clashes(*higher, entry.commitment))
                .or(under_way);
            let overdue = bearings
                .walk
                .filter(|(goal, _)| *goal == place && bearings.control == Control::Driven)
                .map(|(_, ends)| ends + DAWDLE);
            entry.commitment.risk = match (rival, arrives) {
                (Some(rival), _) => Some(Risk::Outranked(rival.id)),
                (_, None) => Some(Risk::NoRoute),
                _ if entry.is_judged && bearings.is_at(place) => None,
                _ if book.balked_at == Some(place) || overdue.is_some_and(|time| time <= now) => {
                    Some(Risk::Delayed)
                }
                (_, Some(arrives)) => {
                    (arrives > at.max(now) && before.is_none()).then_some(Risk::TooFar)
                }
            };
            // The game may know a way that the map does not.
            let can_go = arrives.is_some_and(|arrives| arrives <= until.max(now))
                || bearings.control == Control::Driven;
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

    /// Whether keeping `higher` has them elsewhere when `lower` begins.
    fn clashes(&self, higher: Commitment, lower: Commitment) -> bool {
        let allowance =
            |from, to| self.frozen.atlas.travel_time(from, to).unwrap_or_default() + MARGIN;
        higher.place != lower.place
            && higher.at < lower.at + allowance(lower.place, higher.place)
            && lower.at < higher.until + allowance(higher.place, lower.place)
    }

    /// Where the last of `all` that they can keep on the way to `it` has them.
    fn comes_before(&self, it: Commitment, all: &[Commitment], now: GameTime) -> Option<PlaceId> {
        let fits = |other: &&Commitment| {
            other.at < it.at
                && now < other.until
                && other.risk.is_none()
                && !self.clashes(it, **other)
        };
        all.iter().filter(fits).max_by_key(|other| other.at).map(|other| other.place)
    }

    /// When they must set out, wherever they are by then. A walk that leaves too little time must be given up now.
    fn departure(&self, bearings: Bearings, it: Commitment, before: Option<PlaceId>) -> GameTime {
        let Commitment { place, at, .. } = it;
        let from =
            |origin| at - MARGIN - self.frozen.atlas.travel_time(origin, place).unwrap_or_default();
        if let Some(before) = before {
            return from(before);
        }
        match bearings.walk {
            Some((goal, ends)) if ends > from(goal) => bearings.now,
            _ => bearings.haunts.into_iter().map(from).fold(from(bearings.here), GameTime::min),
        }
    }

    /// When they would be at `place` if they made for it now.
    fn arrival(&self, bearings: Bearings, place: PlaceId) -> Option<GameTime> {
        match bearings.walk {
            _ if bearings.is_at(place) => Some(bearings.now),
            _ if bearings.here != place && self.frozen.direction.closed.contains(&place) => None,
            Some((goal, ends)) if goal == place => Some(ends.max(bearings.now)),
            _ => Some(bearings.now + self.frozen.atlas.travel_time(bearings.here, place)?),
        }
    }

    fn bearings(&self, npc: NpcId, now: GameTime) -> Result<Bearings, Stale> {
        let info = self.npc(npc)?;
        let mut bearings = Bearings {
            now,
            control: info.control,
            here: info.place,
            walk: None,
            haunts: [info.place; 2],
        };
        if let Some(absence) = self.tenant(npc)?.absence() {
            let is_near = |haunt: &PlaceId| haunt.settlement() == info.place.settlement();
            bearings.here = self.assumed_place(absence, now);
            bearings.haunts = [info.home, info.work]
                .map(|haunt| Some(haunt).filter(is_near).unwrap_or(info.place));
        } else if let Some(doing) = self.body(npc)?.doing()
            && let Action::Go { place } = doing.action
        {
            // A walk that is over takes effect later in this step.
            let is_over = doing.verdict.map_or(
                info.control == Control::OffScreen
                    && doing.ends <= now
                    && !self.frozen.direction.closed.contains(&place),
                |verdict| verdict == Outcome::Done,
            );
            bearings.haunts = [place; 2];
            match doing.verdict {
                _ if is_over => bearings.here = place,
                None => bearings.walk = Some((place, doing.ends)),
                Some(_) => {}
            }
        }
        Ok(bearings)
    }
}

impl Entry {
    fn is_news(&self, risk: Risk) -> bool {
        // Once it is too late, each try at a blocked way would be warned of.
        self.warned_of != Some(risk)
            && (self.warned_of, risk) != (Some(Risk::TooFar), Risk::Delayed)
    }
}

impl Bearings {
    fn is_at(self, place: PlaceId) -> bool {
        self.here == place && self.walk.is_none()
    }
}
