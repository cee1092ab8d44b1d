//! Which settlements each event is known in.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use townsfolk_core::{EventId, GameTime, SettlementId};

use super::Truth;

/// The only part of the event log that belongs to no settlement. It stays in RAM.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "EventDirectoryRecord")]
pub(crate) struct EventDirectory {
    /// How many events there have been.
    recorded: u32,
    /// The events that the game has recorded since the last step, which no one may know of yet.
    fresh: BTreeMap<EventId, Truth>,
    /// Each event with a settlement that it is known in. If that settlement's events are archived, this has when
    /// the last person there forgets it.
    known_in: BTreeMap<(EventId, SettlementId), Option<GameTime>>,
    /// The same times, in order.
    #[serde(skip)]
    ends: BTreeSet<(GameTime, EventId, SettlementId)>,
}

#[derive(Deserialize)]
struct EventDirectoryRecord {
    recorded: u32,
    fresh: BTreeMap<EventId, Truth>,
    known_in: BTreeMap<(EventId, SettlementId), Option<GameTime>>,
}

impl EventDirectory {
    /// The id that the next event will have. All lower ids have been used.
    pub(super) fn next_id(&self) -> EventId {
        EventId(self.recorded)
    }

    /// An id for a new event, unless all have been used.
    pub(super) fn new_id(&mut self) -> Option<EventId> {
        let event = self.next_id();
        self.recorded = self.recorded.checked_add(1)?;
        Some(event)
    }

    /// Keeps an event until the next step, whether or not anyone knows of it.
    pub(super) fn keep_fresh(&mut self, event: EventId, truth: Truth) {
        self.fresh.insert(event, truth);
    }

    pub(super) fn fresh(&self, event: EventId) -> Option<&Truth> {
        self.fresh.get(&event)
    }

    /// Every event, oldest first.
    pub(super) fn ids(&self) -> impl Iterator<Item = EventId> {
        let first_from = |from: EventId| {
            let known =
                self.known_in.range((from, SettlementId(0))..).next().map(|((event, _), _)| *event);
            known.into_iter().chain(self.fresh.range(from..).next().map(|(event, _)| *event)).min()
        };
        std::iter::successors(first_from(EventId(0)), move |last| {
            first_from(EventId(last.0.checked_add(1)?))
        })
    }

    /// The settlements that `event` is known in, and whether each one's events are archived.
    pub(super) fn settlements(&self, event: EventId) -> impl Iterator<Item = (SettlementId, bool)> {
        let all = (event, SettlementId(0))..=(event, SettlementId(u16::MAX));
        self.known_in.range(all).map(|((_, settlement), end)| (*settlement, end.is_some()))
    }

    pub(super) fn contains(&self, event: EventId, settlement: SettlementId) -> bool {
        self.known_in.contains_key(&(event, settlement))
    }

    /// How many pairs of an event and a settlement there are.
    pub(super) fn len(&self) -> usize {
        self.known_in.len()
    }

    /// Lists `event` as known in `settlement`. If it is archived there, it is dropped at its `end`.
    pub(super) fn insert(
        &mut self,
        event: EventId,
        settlement: SettlementId,
        end: Option<GameTime>,
    ) {
        self.remove(event, settlement);
        self.known_in.insert((event, settlement), end);
        self.ends.extend(end.map(|end| (end, event, settlement)));
    }

    pub(super) fn remove(&mut self, event: EventId, settlement: SettlementId) {
        if let Some(Some(end)) = self.known_in.remove(&(event, settlement)) {
            self.ends.remove(&(end, event, settlement));
        }
    }

    /// Drops one event that is no longer fresh, or one archived event that is forgotten by `now`. False if there
    /// is neither.
    pub(super) fn drop_one(&mut self, now: GameTime) -> bool {
        if self.fresh.pop_first().is_some() {
            return true;
        }
        let ended = self.ends.first().copied().filter(|(end, ..)| *end <= now);
        ended.map(|(_, event, settlement)| self.remove(event, settlement)).is_some()
    }
}

impl From<EventDirectoryRecord> for EventDirectory {
    fn from(EventDirectoryRecord { recorded, fresh, known_in }: EventDirectoryRecord) -> Self {
        let ends = known_in
            .iter()
            .filter_map(|(&(event, settlement), end)| Some(((*end)?, event, settlement)));
        Self { ends: ends.collect(), recorded, fresh, known_in }
    }
}
