//! The index of who has a tie to whom, or names them in a belief or a lie.
//!
//! An awake character has an entry in the index for each tie, which is made again on loading. For dormant characters and
//! for groups, such entries would take as much RAM as their circles take on disk, and loading would have to read them all.
//! So they are **indexed by range**: an entity lists only the ranges of 64 of them in which one names it, and a query reads the
//! circles in those ranges. That part of the index is saved.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::Arc;

use thin_vec::ThinVec;
use townsfolk_core::{NpcId, Sorted, Subject};

use crate::packed::{TieKey, insert};
use crate::{Circle, Society, TieError, TieKind};

/// A range of 64 neighbouring character slots if its number is even, and of 64 groups if it is odd.
///
/// Neighbours are mostly spawned together, so those who know someone are usually in one or two ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Range(u32);

/// A circle keeps room to note this many changes, which is enough for most thoughts.
const CHANGES: usize = 16;

impl Range {
    const SLOTS: usize = 64;

    pub(super) fn of(entity: Subject) -> Option<Self> {
        match entity {
            Subject::Npc(npc) => Some(Self((npc.slot() / Self::SLOTS * 2) as u32)),
            Subject::Group(group) => Some(Self((group.index() / Self::SLOTS * 2 + 1) as u32)),
            _ => None,
        }
    }
}

impl Circle {
    /// A key for each tie in this circle, and for each entity that its beliefs and lies name.
    pub(crate) fn keys(&self) -> impl Iterator<Item = TieKey> {
        self.ties.iter().map(|stored| stored.key).chain(self.mentions().map(TieKey::mention))
    }

    /// The entries that this circle would have in the index of the entity `to`.
    fn entries(&self, to: Subject) -> impl Iterator<Item = TieKey> {
        let ties = self.stored_ties(None, Some(to)).map(|stored| {
            let indexed = TieKey::new(stored.key.kind(), self.owner);
            if stored.ended { indexed.ended() } else { indexed }
        });
        ties.chain(self.names(to).then(|| TieKey::mention(self.owner)))
    }
}

impl Society {
    /// Each tie to `to` and each mention of it, as its kind and its holder, in order.
    pub(crate) fn index_entries(&self, to: Subject) -> Result<Cow<'_, [TieKey]>, TieError> {
        let record = self.record(to)?;
        let mut indexed = Cow::from(record.inbound.as_slice());
        for circle in record.ranges.iter().flat_map(|range| self.circles_in_range(*range)) {
            circle?.entries(to).for_each(|key| indexed.to_mut().push(key));
        }
        if let Cow::Owned(indexed) = &mut indexed {
            indexed.sort_unstable();
        }
        Ok(indexed)
    }

    /// The entities that have or had a tie of `kind`, in order. Others in their ranges are
    /// listed too.
    pub(crate) fn holders_of_kind(&self, kind: TieKind) -> Result<Vec<TieKey>, TieError> {
        let mut holders =
            Vec::from_iter(self.holders.range(TieKey::first(kind)..=TieKey::last(kind)).copied());
        let ranges = self.range_holders.range((kind, Range(0))..=(kind, Range(u32::MAX)));
        for circle in ranges.flat_map(|(_, range)| self.circles_in_range(*range)) {
            holders.push(TieKey::new(kind, circle?.owner));
        }
        holders.sort_unstable();
        Ok(holders)
    }

    /// Every entity whose circle names `entity`. Those circles are paged in, so that changing them cannot
    /// fail half way.
    #[doc(hidden)]
    pub fn holders_of(&self, entity: Subject) -> Result<Vec<Subject>, TieError> {
        let indexed = self.index_entries(entity)?;
        let holders = indexed.iter().filter_map(|key| key.subject());
        holders.map(|holder| self.circle_unless_lent(holder).map(|_| holder)).collect()
    }

    /// Has `npc`'s ties indexed by range or one by one. Queries give the same answers either way.
    #[doc(hidden)]
    pub fn set_indexed_by_range(
        &mut self,
        npc: NpcId,
        indexed_by_range: bool,
    ) -> Result<(), TieError> {
        if self.record(npc.into())?.indexed_by_range != indexed_by_range {
            let mut lent = self.take(npc.into())?;
            self.record_mut(npc.into())?.indexed_by_range = indexed_by_range;
            lent.circle().changed = lent.circle().keys().collect();
            self.take_back(lent);
        }
        Ok(())
    }

    /// Brings the index into step with what has changed in `circle`.
    pub(crate) fn reindex(&mut self, circle: &mut Circle) {
        let is_by_range = self.record(circle.owner).is_ok_and(|record| record.indexed_by_range);
        let range = Range::of(circle.owner).filter(|_| is_by_range);
        // Purging adds to the changes.
        while !circle.changed.is_empty() {
            let mut changed = std::mem::take(&mut circle.changed);
            changed.sort_unstable();
            changed.dedup();
            for key in changed.drain(..) {
                match range {
                    Some(range) => self.index_by_range(circle, key, range),
                    None => self.index_one_by_one(circle, key),
                }
            }
            if circle.changed.is_empty()
                && changed.capacity() <= CHANGES
                && circle.owner.npc().is_some()
            {
                circle.changed = changed;
            }
        }
    }

    fn index_one_by_one(&mut self, circle: &mut Circle, key: TieKey) {
        let (kind, Some(other)) = (key.kind(), key.subject()) else { return };
        let indexed = TieKey::new(kind, circle.owner);
        let entry = if kind == TieKind::MENTION {
            (!key.is_ended() || circle.names(other)).then_some(indexed)
        } else {
            if circle.stored_ties(Some(kind), None).next().is_some() {
                self.holders.insert(indexed);
            } else {
                self.holders.remove(&indexed);
            }
            circle
                .find(key)
                .ok()
                .map(|position| if circle.ties[position].ended { indexed.ended() } else { indexed })
        };
        let Ok(record) = self.record_mut(other) else { return circle.purge(other) };
        replace(&mut record.inbound, indexed, entry);
    }

    /// Indexes one changed key of a circle that is indexed by range.
    ///
    /// A range stays listed after the last who named the entity has woken or forgotten. That only costs a query a
    /// needless look.
    fn index_by_range(&mut self, circle: &mut Circle, key: TieKey, range: Range) {
        let (kind, Some(other)) = (key.kind(), key.subject()) else { return };
        let indexed = TieKey::new(kind, circle.owner);
        if kind != TieKind::MENTION {
            self.holders.remove(&indexed);
            if !self.range_holders.contains(&(kind, range)) {
                Arc::make_mut(&mut self.range_holders).insert((kind, range));
            }
        }
        let Ok(record) = self.record_mut(other) else { return circle.purge(other) };
        replace(&mut record.inbound, indexed, None);
        if record.inbound.len() <= record.inbound.capacity() / 4 {
            record.inbound.shrink_to_fit();
        }
        if let Err(position) = record.ranges.binary_search(&range) {
            record.ranges.insert(position, range);
        }
    }

    fn circles_in_range(
        &self,
        Range(number): Range,
    ) -> impl Iterator<Item = Result<&Circle, TieError>> {
        let (all, first) =
            (if number % 2 == 0 { &self.people } else { &self.groups }, number as usize / 2);
        let slots = (0..Range::SLOTS)
            .map(move |slot| first.saturating_mul(Range::SLOTS).saturating_add(slot));
        let records =
            slots.filter_map(|slot| all.get(slot)?.as_ref()).filter(|it| it.indexed_by_range);
        records.filter_map(|record| self.circle_unless_lent(record.who).transpose())
    }
}

/// Removes both the live and the ended form of `indexed` from `inbound`, and puts in `entry`, which is one
/// of the two or `None`.
fn replace(inbound: &mut ThinVec<TieKey>, indexed: TieKey, entry: Option<TieKey>) {
    for candidate in [indexed, indexed.ended()] {
        match (inbound.seek(candidate, |key| *key), entry == Some(candidate)) {
            (Err(position), true) => insert(inbound, position, candidate),
            (Ok(position), false) => _ = inbound.remove(position),
            _ => {}
        }
    }
}
