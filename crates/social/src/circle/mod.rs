//! All that one entity knows: its own ties and their history, its beliefs and its lies.
//!
//! Nothing in this folder can reach the [`Society`](crate::Society), so an entity acts only on what it knows.

pub(crate) mod belief;
pub(crate) mod hear;
pub(crate) mod stance;
pub(crate) mod tell;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;
use townsfolk_core::{GameTime, Sorted, Subject};

use crate::circle::belief::StoredBelief;
use crate::circle::tell::TieLie;
use crate::packed::{Fraction, TieKey, WholeSeconds, insert, span};
use crate::{PastWeight, SocialParams, Tie, TieContext, TieError, TieKind};

/// One entity's side of society: its ties, what it believes of others' ties, and the lies it tells.
///
/// Strangers take no room in it, and no pass decays it: weights are worked out when read.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "CircleRecord")]
pub struct Circle {
    pub(crate) owner: Subject,
    pub(crate) params: SocialParams,
    /// In order of key.
    pub(crate) ties: ThinVec<StoredTie>,
    /// The history of each of `ties` in turn, oldest first.
    pub(crate) past: ThinVec<PackedPastWeight>,
    /// In order of whose tie it is, and then of key.
    pub(crate) beliefs: ThinVec<StoredBelief>,
    pub(crate) lies: ThinVec<TieLie>,
    /// The keys that have changed since the society last indexed this circle.
    #[serde(skip)]
    pub(crate) changed: ThinVec<TieKey>,
}

#[derive(Deserialize)]
struct CircleRecord {
    owner: Subject,
    params: SocialParams,
    ties: ThinVec<StoredTie>,
    past: ThinVec<PackedPastWeight>,
    beliefs: ThinVec<StoredBelief>,
    lies: ThinVec<TieLie>,
}

/// One of a circle's own ties. It is kept after it ends, for its history.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct StoredTie {
    pub(crate) key: TieKey,
    /// When it was given its weight, or when it ended.
    pub(crate) touched: WholeSeconds,
    /// The weight before any fading. A tie that has ended keeps its last weight.
    pub(crate) weight: Fraction,
    /// How many entries of [`Circle::past`] are this tie's.
    pub(crate) pasts: u8,
    pub(crate) ended: bool,
}

/// A [`PastWeight`]: 24 bits of hours, and 8 of weight.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct PackedPastWeight(u32);

/// A tie has faded away when its weight is under this. One that began under 0.02 lasts until it has halved.
const FAINT: f32 = 0.01;
/// How far a tie must drift by small steps before its history takes note.
const DRIFT: f32 = 0.2;
/// How many ties that are over survive tidying.
const ENDED_TIES_KEPT: usize = 64;

impl Circle {
    /// How many past weights a tie keeps.
    pub const HISTORY: usize = 10;

    pub(crate) fn new(owner: Subject) -> Self {
        let (ties, past, beliefs, lies, changed) = Default::default();
        Self { owner, params: SocialParams::default(), ties, past, beliefs, lies, changed }
    }

    /// How they deal with others.
    pub fn params(&self) -> SocialParams {
        self.params
    }

    /// Their own ties as they are now, of one `kind` and `to` one entity if those are given.
    pub fn ties(
        &self,
        at: TieContext<'_>,
        kind: Option<TieKind>,
        to: Option<Subject>,
    ) -> impl Iterator<Item = Tie> {
        self.stored_ties(kind, to).filter_map(move |stored| self.tie(stored, at))
    }

    /// Their own ties, including those that are over, which have the weight that they last had.
    pub fn ties_ever(
        &self,
        at: TieContext<'_>,
        kind: Option<TieKind>,
        to: Option<Subject>,
    ) -> impl Iterator<Item = Tie> {
        self.stored_ties(kind, to).filter_map(move |stored| {
            let weight = stored.weight_at(at).unwrap_or(stored.weight.get());
            Some(Tie::new(self.owner, stored.key.kind(), stored.key.subject()?, weight))
        })
    }

    /// The latest [`HISTORY`](Self::HISTORY) weights that a tie of theirs had before its present one,
    /// oldest first, and then its last if it is over.
    pub fn history(&self, at: TieContext<'_>, kind: TieKind, to: Subject) -> Vec<PastWeight> {
        let Ok(position) = self.find(TieKey::new(kind, to)) else { return Vec::new() };
        let stored = self.ties[position];
        let last = stored.end(at).map(|end| PackedPastWeight::new(stored.weight.get(), end));
        self.past[self.past_of(position)]
            .iter()
            .copied()
            .chain(last)
            .map(PackedPastWeight::get)
            .collect()
    }

    /// Gives a tie a weight, which ends any tie of a rival kind. A weight of 0 ends this one.
    pub fn set(&mut self, at: TieContext<'_>, kind: TieKind, to: Subject, weight: f32) {
        match weight {
            0.0 => self.end(at, kind, to),
            _ => self.write(at, kind, to, weight, 0.0),
        }
    }

    /// Gives a tie a weight after a small step. Unlike [`set`](Self::set), a weight of 0 does not end the
    /// tie.
    ///
    /// Someone who has come to feel nothing still has a feeling of their own. Ending the tie would bring
    /// back the tie that they inherit from a group.
    pub(crate) fn drift(&mut self, at: TieContext<'_>, kind: TieKind, to: Subject, weight: f32) {
        self.write(at, kind, to, if weight == 0.0 { f32::MIN_POSITIVE } else { weight }, DRIFT);
    }

    /// Marks the ties that have faded away as ended, and drops what is no longer worth its room: all
    /// but the 64 latest ties that are over, faded beliefs, surplus hearsay, and stale lies.
    pub fn tidy(&mut self, at: TieContext<'_>) {
        self.end_faded(at);
        let over = self.ties.iter().filter(|stored| stored.ended);
        let mut over = Vec::from_iter(over.map(|stored| (stored.touched, stored.key)));
        over.sort_unstable();
        over.iter().rev().skip(ENDED_TIES_KEPT).for_each(|(_, key)| self.erase(*key));
        self.tidy_beliefs(at);
        self.drop_lies(|lie| lie.until <= at.now);
    }

    pub(crate) fn restart_tie_fading(&mut self, at: TieContext<'_>, kinds: &[TieKind]) {
        self.end_faded(at);
        for stored in self.ties.iter_mut().filter(|stored| kinds.contains(&stored.key.kind())) {
            if let Some(weight) = stored.weight_at(at) {
                (stored.weight, stored.touched) =
                    (Fraction::new(weight), WholeSeconds::new(at.now));
            }
        }
    }

    fn end_faded(&mut self, at: TieContext<'_>) {
        for stored in self.ties.iter_mut().filter(|stored| !stored.ended) {
            if let Some(end) = stored.end(at) {
                (stored.ended, stored.touched) = (true, WholeSeconds::new(end));
                self.changed.push(stored.key);
            }
        }
    }

    pub(crate) fn let_go(&mut self, at: TieContext<'_>, gone: Subject, lasting: &[TieKind]) {
        let keys = self.stored_ties(None, Some(gone)).map(|stored| stored.key);
        let passing = keys.filter(|key| !lasting.contains(&key.kind()));
        Vec::from_iter(passing).into_iter().for_each(|key| self.erase(key));
        self.drop_beliefs(|held| held.from == gone.to_bits() || held.key.is_to(gone));
        let has_heard = self.ties(at, Some(TieKind::MOURNS), Some(gone)).next().is_some();
        if lasting.contains(&TieKind::MOURNS) && !has_heard {
            self.set(at, TieKind::MOURNS, gone, FAINT);
        }
    }

    /// Drops all that names `subject`.
    pub(crate) fn purge(&mut self, subject: Subject) {
        let keys = Vec::from_iter(self.stored_ties(None, Some(subject)).map(|stored| stored.key));
        keys.into_iter().for_each(|key| self.erase(key));
        self.purge_beliefs(subject);
        self.drop_lies(|lie| lie.names(subject));
    }

    /// The ties of one `kind` and `to` one entity, found by search rather than by looking at each.
    pub(crate) fn stored_ties(
        &self,
        kind: Option<TieKind>,
        to: Option<Subject>,
    ) -> impl Iterator<Item = &StoredTie> {
        self.ties_by_kind(kind).flat_map(move |(kind, run)| match to {
            Some(to) => {
                &run[span(run, |stored| stored.key, TieKey::new(kind, to), TieKey::new(kind, to))]
            }
            None => run,
        })
    }

    /// The ties of each kind that they have any of, or of `only` that one.
    pub(crate) fn ties_by_kind(
        &self,
        only: Option<TieKind>,
    ) -> impl Iterator<Item = (TieKind, &[StoredTie])> {
        let mut rest = match only {
            Some(kind) => &self.ties[self.ties.rank(|stored| stored.key < TieKey::first(kind))..],
            None => &self.ties[..],
        };
        std::iter::from_fn(move || {
            let kind = Some(rest.first()?.key.kind())
                .filter(|kind| only.is_none_or(|only| only == *kind))?;
            Some((
                kind,
                rest.split_off(..rest.partition_point(|stored| stored.key <= TieKey::last(kind)))?,
            ))
        })
    }

    #[inline]
    pub(crate) fn tie(&self, stored: &StoredTie, at: TieContext<'_>) -> Option<Tie> {
        Some(Tie::new(self.owner, stored.key.kind(), stored.key.subject()?, stored.weight_at(at)?))
    }

    pub(crate) fn find(&self, key: TieKey) -> Result<usize, usize> {
        self.ties.seek(key, |stored| stored.key)
    }

    /// Stores a tie's new weight. The old weight goes into the history if it differs by at least `notable`
    /// from the last weight there.
    fn write(&mut self, at: TieContext<'_>, kind: TieKind, to: Subject, weight: f32, notable: f32) {
        at.kinds().rivals(kind).iter().for_each(|rival| self.end(at, *rival, to));
        let (key, touched, weight) =
            (TieKey::new(kind, to), WholeSeconds::new(at.now), Fraction::new(weight));
        let position = match self.find(key) {
            Ok(position) => position,
            Err(position) => {
                insert(
                    &mut self.ties,
                    position,
                    StoredTie { key, touched, weight, pasts: 0, ended: false },
                );
                return self.changed.push(key);
            }
        };
        let old = self.ties[position];
        let noted = self.past[self.past_of(position)].last().map_or(0.0, |past| past.get().weight);
        if let Some(end) = old.end(at) {
            self.add_to_history(position, PackedPastWeight::new(old.weight.get(), end));
            self.add_to_history(position, PackedPastWeight::new(0.0, at.now));
        } else if old.weight != weight && (old.weight.get() - noted).abs() >= notable {
            self.add_to_history(position, PackedPastWeight::new(old.weight.get(), at.now));
        }
        self.changed.extend(old.ended.then_some(key));
        self.ties[position] = StoredTie { touched, weight, ended: false, ..self.ties[position] };
    }

    fn end(&mut self, at: TieContext<'_>, kind: TieKind, to: Subject) {
        let position = self.find(TieKey::new(kind, to)).ok();
        if let Some(stored) =
            position.map(|position| &mut self.ties[position]).filter(|stored| !stored.ended)
        {
            (stored.touched, stored.ended) =
                (WholeSeconds::new(stored.end(at).unwrap_or(at.now)), true);
            self.changed.push(stored.key);
        }
    }

    pub(crate) fn erase(&mut self, key: TieKey) {
        if let Ok(position) = self.find(key) {
            self.past.drain(self.past_of(position));
            self.ties.remove(position);
            self.changed.push(key);
        }
    }

    fn add_to_history(&mut self, position: usize, past: PackedPastWeight) {
        let range = self.past_of(position);
        if range.len() < Self::HISTORY {
            insert(&mut self.past, range.end, past);
            self.ties[position].pasts += 1;
        } else {
            self.past[range.start] = past;
            self.past[range].rotate_left(1);
        }
    }

    /// Where the history of the tie at `position` lies in `past`. It is counted each time, which keeps a
    /// stored tie to 16 bytes.
    fn past_of(&self, position: usize) -> Range<usize> {
        let start = self.ties[..position].iter().map(|stored| usize::from(stored.pasts)).sum();
        start..start + usize::from(self.ties[position].pasts)
    }
}

impl TryFrom<CircleRecord> for Circle {
    type Error = TieError;

    fn try_from(record: CircleRecord) -> Result<Self, TieError> {
        let CircleRecord { owner, params, ties, past, beliefs, lies } = record;
        let mut keys = ties.iter().map(|it| it.key).chain(beliefs.iter().map(|it| it.key));
        let is_sound = params.check().is_ok()
            && ties.is_sorted_by(|a, b| a.key < b.key)
            && beliefs.is_sorted_by(|a, b| (a.from, a.key) < (b.from, b.key))
            && beliefs.iter().all(|held| Subject::from_bits(held.from).is_some())
            && keys.all(|key| !key.is_ended())
            && ties.iter().map(|stored| usize::from(stored.pasts)).sum::<usize>() == past.len();
        let circle = Self { owner, params, ties, past, beliefs, lies, changed: ThinVec::new() };
        is_sound.then_some(circle).ok_or(TieError::Damaged(owner))
    }
}

impl StoredTie {
    /// The weight now, after fading, or `None` if the tie is over.
    #[inline]
    pub(crate) fn weight_at(&self, at: TieContext<'_>) -> Option<f32> {
        let retention = self.touched.retention(at.now, at.kinds().half_life(self.key.kind()));
        (!self.ended && (retention >= 0.5 || retention >= self.least_retention()))
            .then(|| self.weight.get() * retention)
    }

    /// When the tie ended or faded away, if it has.
    fn end(&self, at: TieContext<'_>) -> Option<GameTime> {
        let half_life = at.kinds().half_life(self.key.kind()).filter(|_| !self.ended);
        let lingered =
            || half_life.unwrap_or_default().scaled(-libm::log2f(self.least_retention()));
        self.weight_at(at).is_none().then(|| self.touched.get() + lingered())
    }

    fn least_retention(&self) -> f32 {
        (FAINT / self.weight.get().abs()).min(0.5)
    }
}

impl PackedPastWeight {
    fn new(weight: f32, until: GameTime) -> Self {
        let hours = (until.as_seconds() / 3_600).min((1 << 24) - 1) as u32;
        Self(hours << 8 | u32::from((weight * 127.0).round() as i8 as u8))
    }

    fn get(self) -> PastWeight {
        PastWeight {
            weight: f32::from(self.0 as i8) / 127.0,
            until: GameTime::hours((self.0 >> 8).into()),
        }
    }
}
