//! An entity's own ties, and their history.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;
use townsfolk_core::{GameTime, Sorted, Subject};

use crate::belief::Held;
use crate::packed::{Fraction, Key, Stamp, insert, span};
use crate::tell::Lie;
use crate::{Moment, PastWeight, SocialParams, Tie, TieKind};

/// One entity's side of society: its ties, what it believes of others' ties, and the lies it tells.
///
/// Strangers take no room in it, and no pass decays it: weights are worked out when read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Circle {
    pub(crate) owner: Subject,
    pub(crate) params: SocialParams,
    /// In order of key.
    pub(crate) ties: ThinVec<Slot>,
    /// The history of each of `ties` in turn, oldest first.
    pub(crate) past: ThinVec<Past>,
    /// In order of whose tie it is, and then of key.
    pub(crate) beliefs: ThinVec<Held>,
    pub(crate) lies: ThinVec<Lie>,
    /// What the society's index has yet to be told of.
    #[serde(skip)]
    pub(crate) changed: ThinVec<Key>,
}

/// A tie, or what is left of one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub(crate) key: Key,
    /// When it was given its weight, or when it ended.
    pub(crate) touched: Stamp,
    /// Before any fading. A tie that has ended keeps its last.
    pub(crate) weight: Fraction,
    /// How many entries of [`Circle::past`] are this tie's.
    pub(crate) pasts: u8,
    pub(crate) ended: bool,
}

/// A [`PastWeight`]: 24 bits of hours, and 8 of weight.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Past(u32);

/// A tie has faded away when it falls under this, or for a slighter one, to half of what it was.
const FAINT: f32 = 0.01;
/// How far a tie must drift by small steps before its history takes note.
const DRIFT: f32 = 0.2;
/// How many ties that are over survive tidying.
const LAPSED: usize = 64;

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
        at: Moment<'_>,
        kind: Option<TieKind>,
        to: Option<Subject>,
    ) -> impl Iterator<Item = Tie> {
        self.slots(kind, to).filter_map(move |slot| self.tie(slot, at))
    }

    /// The same and those that are over, each of which has the weight that it last had.
    pub fn ties_ever(
        &self,
        at: Moment<'_>,
        kind: Option<TieKind>,
        to: Option<Subject>,
    ) -> impl Iterator<Item = Tie> {
        self.slots(kind, to).filter_map(move |slot| {
            let weight = slot.weight_at(at).unwrap_or(slot.weight.get());
            Some(Tie::new(self.owner, slot.key.kind(), slot.key.subject()?, weight))
        })
    }

    /// The latest [`HISTORY`](Self::HISTORY) weights that a tie of theirs had before its present one,
    /// oldest first, and then its last if it is over.
    pub fn history(&self, at: Moment<'_>, kind: TieKind, to: Subject) -> Vec<PastWeight> {
        let Ok(position) = self.find(Key::new(kind, to)) else { return Vec::new() };
        let slot = self.ties[position];
        let last = slot.end(at).map(|end| Past::new(slot.weight.get(), end));
        self.past[self.past_of(position)].iter().copied().chain(last).map(Past::get).collect()
    }

    /// Gives a tie a weight, which ends any tie of a rival kind. A weight of 0 ends this one.
    pub fn set(&mut self, at: Moment<'_>, kind: TieKind, to: Subject, weight: f32) {
        match weight {
            0.0 => self.end(at, kind, to),
            _ => self.write(at, kind, to, weight, 0.0),
        }
    }

    /// As [`set`](Self::set) for a small step, which never ends the tie: to have come to feel
    /// nothing is still a feeling of one's own, and keeps a group's from returning.
    pub(crate) fn drift(&mut self, at: Moment<'_>, kind: TieKind, to: Subject, weight: f32) {
        self.write(at, kind, to, if weight == 0.0 { f32::MIN_POSITIVE } else { weight }, DRIFT);
    }

    /// Marks the ties that have faded away as ended, and drops what is no longer worth its room: all
    /// but the 64 latest ties that are over, faded beliefs, surplus hearsay, and stale lies.
    pub fn tidy(&mut self, at: Moment<'_>) {
        self.end_faded(at);
        let over = self.ties.iter().filter(|slot| slot.ended);
        let mut over = Vec::from_iter(over.map(|slot| (slot.touched, slot.key)));
        over.sort_unstable();
        over.iter().rev().skip(LAPSED).for_each(|(_, key)| self.erase(*key));
        self.tidy_beliefs(at);
        self.drop_lies(|lie| lie.until <= at.now);
    }

    pub(crate) fn restate_ties(&mut self, at: Moment<'_>, kinds: &[TieKind]) {
        self.end_faded(at);
        for slot in self.ties.iter_mut().filter(|slot| kinds.contains(&slot.key.kind())) {
            if let Some(weight) = slot.weight_at(at) {
                (slot.weight, slot.touched) = (Fraction::new(weight), Stamp::new(at.now));
            }
        }
    }

    fn end_faded(&mut self, at: Moment<'_>) {
        for slot in self.ties.iter_mut().filter(|slot| !slot.ended) {
            if let Some(end) = slot.end(at) {
                (slot.ended, slot.touched) = (true, Stamp::new(end));
                self.changed.push(slot.key);
            }
        }
    }

    /// Drops all that names `subject`.
    pub(crate) fn purge(&mut self, subject: Subject) {
        let keys = Vec::from_iter(self.slots(None, Some(subject)).map(|slot| slot.key));
        keys.into_iter().for_each(|key| self.erase(key));
        self.purge_beliefs(subject);
        self.drop_lies(|lie| lie.names(subject));
    }

    /// The ties of one `kind` and `to` one entity, found by search rather than by looking at each.
    pub(crate) fn slots(
        &self,
        kind: Option<TieKind>,
        to: Option<Subject>,
    ) -> impl Iterator<Item = &Slot> {
        self.runs(kind).flat_map(move |(kind, run)| match to {
            Some(to) => &run[span(run, |slot| slot.key, Key::new(kind, to), Key::new(kind, to))],
            None => run,
        })
    }

    /// The ties of each kind that they have any of, or of `only` that one.
    pub(crate) fn runs(&self, only: Option<TieKind>) -> impl Iterator<Item = (TieKind, &[Slot])> {
        let mut rest = match only {
            Some(kind) => &self.ties[self.ties.rank(|slot| slot.key < Key::first(kind))..],
            None => &self.ties[..],
        };
        std::iter::from_fn(move || {
            let kind = Some(rest.first()?.key.kind())
                .filter(|kind| only.is_none_or(|only| only == *kind))?;
            Some((
                kind,
                rest.split_off(..rest.partition_point(|slot| slot.key <= Key::last(kind)))?,
            ))
        })
    }

    #[inline]
    pub(crate) fn tie(&self, slot: &Slot, at: Moment<'_>) -> Option<Tie> {
        Some(Tie::new(self.owner, slot.key.kind(), slot.key.subject()?, slot.weight_at(at)?))
    }

    pub(crate) fn find(&self, key: Key) -> Result<usize, usize> {
        self.ties.seek(key, |slot| slot.key)
    }

    /// The old weight goes into the history if it is at least `notable` from the last one there.
    fn write(&mut self, at: Moment<'_>, kind: TieKind, to: Subject, weight: f32, notable: f32) {
        at.kinds().rivals(kind).iter().for_each(|rival| self.end(at, *rival, to));
        let (key, touched, weight) =
            (Key::new(kind, to), Stamp::new(at.now), Fraction::new(weight));
        let position = match self.find(key) {
            Ok(position) => position,
            Err(position) => {
                insert(
                    &mut self.ties,
                    position,
                    Slot { key, touched, weight, pasts: 0, ended: false },
                );
                return self.changed.push(key);
            }
        };
        let old = self.ties[position];
        let noted = self.past[self.past_of(position)].last().map_or(0.0, |past| past.get().weight);
        if let Some(end) = old.end(at) {
            self.note(position, Past::new(old.weight.get(), end));
            self.note(position, Past::new(0.0, at.now));
        } else if old.weight != weight && (old.weight.get() - noted).abs() >= notable {
            self.note(position, Past::new(old.weight.get(), at.now));
        }
        self.changed.extend(old.ended.then_some(key));
        self.ties[position] = Slot { touched, weight, ended: false, ..self.ties[position] };
    }

    fn end(&mut self, at: Moment<'_>, kind: TieKind, to: Subject) {
        let position = self.find(Key::new(kind, to)).ok();
        if let Some(slot) =
            position.map(|position| &mut self.ties[position]).filter(|slot| !slot.ended)
        {
            (slot.touched, slot.ended) = (Stamp::new(slot.end(at).unwrap_or(at.now)), true);
            self.changed.push(slot.key);
        }
    }

    pub(crate) fn erase(&mut self, key: Key) {
        if let Ok(position) = self.find(key) {
            self.past.drain(self.past_of(position));
            self.ties.remove(position);
            self.changed.push(key);
        }
    }

    fn note(&mut self, position: usize, past: Past) {
        let range = self.past_of(position);
        if range.len() < Self::HISTORY {
            insert(&mut self.past, range.end, past);
            self.ties[position].pasts += 1;
        } else {
            self.past[range.start] = past;
            self.past[range].rotate_left(1);
        }
    }

    /// Counted up rather than stored, which keeps a slot to 16 bytes.
    fn past_of(&self, position: usize) -> Range<usize> {
        let start = self.ties[..position].iter().map(|slot| usize::from(slot.pasts)).sum();
        start..start + usize::from(self.ties[position].pasts)
    }
}

impl Slot {
    /// `None` if it is over.
    #[inline]
    pub(crate) fn weight_at(&self, at: Moment<'_>) -> Option<f32> {
        let retention = self.touched.retention(at.now, at.kinds().half_life(self.key.kind()));
        (!self.ended && (retention >= 0.5 || retention >= self.least_retention()))
            .then(|| self.weight.get() * retention)
    }

    /// When it came to be over, if it is.
    fn end(&self, at: Moment<'_>) -> Option<GameTime> {
        let half_life = at.kinds().half_life(self.key.kind()).filter(|_| !self.ended);
        let lingered =
            || half_life.unwrap_or_default().scaled(-libm::log2f(self.least_retention()));
        self.weight_at(at).is_none().then(|| self.touched.get() + lingered())
    }

    fn least_retention(&self) -> f32 {
        (FAINT / self.weight.get().abs()).min(0.5)
    }
}

impl Past {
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
