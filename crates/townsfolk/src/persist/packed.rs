//! The lists of those who were dormant in a file. Each is made only when someone on it is first wanted.

use std::sync::Arc;

use townsfolk_core::{NpcId, PackedBytes, Paged, PagedSource, PagingError, Roster};
use townsfolk_social::{Circle, Circles};
use townsfolk_store::BlobGroup;

use super::Owner;
use super::codec::decode;
use super::paging::{Opened, PagedRecord};
use super::records::{NpcCard, Residents};
use crate::npcs::LocalNpcs;

/// The people of a dormant settlement.
#[derive(Debug)]
pub(super) struct PackedResidents {
    /// Their [`Residents`]. It stays in RAM, since listing a world's people cannot fail.
    pub(super) cards: PackedBytes,
    /// Each one's mind, and then its pages.
    pub(super) blocks: BlobGroup,
}

/// The circles of one chunk of slots, in which everyone is dormant.
#[derive(Debug)]
pub(super) struct PackedCircles {
    /// As it was saved.
    pub(super) roster: Arc<Roster>,
    pub(super) first: u32,
    /// One for each slot that is taken.
    pub(super) blocks: BlobGroup,
    pub(super) opened: Opened,
}

impl PagedSource<LocalNpcs> for PackedResidents {
    fn fetch(&self) -> Result<LocalNpcs, PagingError> {
        let bytes = self.cards.unpack();
        let Residents { cards, .. } = decode(&bytes).ok_or(PagingError::FileDamaged)?;
        let mut next = self.blocks.splitter();
        let blocks = cards
            .iter()
            .fold(0, |sum: usize, card| sum.saturating_add(card.pages).saturating_add(1));
        let is_whole = blocks == self.blocks.count();
        let unpack = |card: NpcCard<'_>| {
            let own = next(card.pages.saturating_add(1));
            card.into_dormant(own)
        };
        let npcs: Option<LocalNpcs> = cards.into_iter().map(unpack).collect();
        npcs.filter(|_| is_whole).ok_or(PagingError::FileDamaged)
    }
}

impl PagedSource<Vec<Option<Paged<Circle>>>> for PackedCircles {
    fn fetch(&self) -> Result<Vec<Option<Paged<Circle>>>, PagingError> {
        let mut next = self.blocks.splitter();
        let mut circle = |npc| PagedRecord::paged(next(1), Owner::Npc(npc), &self.opened);
        Ok(chunk_of_slots(&self.roster, self.first).map(|npc| npc.map(&mut circle)).collect())
    }
}

/// Who is in each slot of the chunk of [`Circles`] that begins with the slot `first`.
pub(super) fn chunk_of_slots(roster: &Roster, first: u32) -> impl Iterator<Item = Option<NpcId>> {
    (first..).take(Circles::CHUNK).map(|slot| roster.in_slot(slot))
}
