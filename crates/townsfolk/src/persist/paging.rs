//! Which bytes are in RAM. Nothing here can change what happens in the world.
//!
//! Whatever is read or changed is noted, and is put away again after the next step.

use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use townsfolk_core::{NpcId, Paged, PagedSource, PagingError, SettlementId};
use townsfolk_store::{Blob, BlobGroup, Pager};

use super::codec::{decode, encode};

/// The pager, and the list of what is to be put away.
#[derive(Debug, Default)]
pub(crate) struct Paging {
    pager: Pager,
    /// Whether anything has ever been out of RAM. Until then, paging costs a step nothing.
    is_active: bool,
    /// Whether a thought is put off, rather than waited for, when its pages are not in RAM.
    defers: bool,
    opened: Opened,
    /// How many pages had been read by the last step, and how many steps in a row have added none to that.
    pages_read: u64,
    quiet_steps: u8,
    buffer: Vec<u8>,
}

/// With no budget, reading ahead pauses after this many steps in which nothing was read.
const QUIET_STEPS: u8 = 16;

/// What has been brought into RAM or changed since the last step.
pub(super) type Opened = Arc<Mutex<Vec<Owner>>>;

/// Whose bytes some are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    Npc(NpcId),
    Stage(SettlementId),
    Events(SettlementId),
}

/// One encoded record that the pager has, such as a stage. Reading it notes its owner.
#[derive(Clone, Debug)]
pub(super) struct PagedRecord {
    pub(super) bytes: BlobGroup,
    owner: Owner,
    opened: Opened,
}

impl Paging {
    pub(crate) fn pager(&self) -> &Pager {
        &self.pager
    }

    pub(crate) fn pager_mut(&mut self) -> &mut Pager {
        &mut self.pager
    }

    pub(crate) fn is_active(&self) -> bool {
        self.is_active
    }

    /// Says that something is about to leave RAM.
    pub(crate) fn set_active(&mut self) {
        self.is_active = true;
    }

    pub(crate) fn defers(&self) -> bool {
        self.defers && self.is_active
    }

    pub(crate) fn set_deferring(&mut self, defers: bool) {
        self.defers = defers;
    }

    /// Whether it is worth looking for pages to read ahead. With no budget a page is read only once, so a world soon has
    /// none left. The next page that is missed starts the search again.
    pub(crate) fn reads_ahead(&self) -> bool {
        self.is_active && (self.pager.budget().is_some() || self.quiet_steps < QUIET_STEPS)
    }

    /// Notes whether anything has been read since the step before.
    pub(crate) fn count_step(&mut self) {
        let read = self.pager.stats().pages_read;
        let is_quiet = std::mem::replace(&mut self.pages_read, read) == read;
        self.quiet_steps = if is_quiet { self.quiet_steps.saturating_add(1) } else { 0 };
    }

    /// Has what `owner` has in RAM put away after the next step.
    pub(crate) fn note(&self, owner: Owner) {
        if self.is_active {
            note(&self.opened, owner);
        }
    }

    /// All who have been noted since this was last called, in order.
    pub(crate) fn take_noted(&mut self) -> Vec<Owner> {
        let mut opened =
            std::mem::take(&mut *self.opened.lock().unwrap_or_else(PoisonError::into_inner));
        opened.sort_unstable();
        opened.dedup();
        opened
    }

    /// Encodes `record` for the pager, as one of the first things to leave RAM.
    pub(crate) fn admit(&mut self, record: &impl Serialize) -> Blob {
        let bytes = self.pager.admit_copy(encode(record, &mut self.buffer));
        bytes.demote();
        bytes
    }

    /// Has the pager's thread read `value`, if it is paged out.
    pub(crate) fn prefetch<T: Clone + DeserializeOwned + 'static>(&self, value: &mut Paged<T>) {
        if let Some(mut record) = value.source::<PagedRecord>().cloned() {
            record.bytes.keep_blobs().iter().for_each(|bytes| self.pager.prefetch(bytes));
            value.set_source(record);
        }
    }

    /// Drops the decoded copy of `value`. If the pager lacks it, it is handed over first, provided that it `is_idle`.
    pub(crate) fn put_away_if<T: Clone + Serialize + DeserializeOwned + 'static>(
        &mut self,
        value: &mut Paged<T>,
        owner: Owner,
        is_idle: impl FnOnce(&T) -> bool,
    ) {
        // A value that cannot be closed is in RAM, so `get` reads nothing.
        if !value.close()
            && let Ok(decoded) = value.get()
            && is_idle(decoded)
        {
            let bytes = BlobGroup::from_iter([self.admit(decoded)]);
            *value = self.paged(bytes, owner);
        }
    }

    /// The value that is decoded from `bytes` whenever it is wanted.
    pub(super) fn paged<T: Clone + DeserializeOwned + 'static>(
        &self,
        bytes: BlobGroup,
        owner: Owner,
    ) -> Paged<T> {
        PagedRecord::paged(bytes, owner, &self.opened)
    }

    pub(super) fn opened(&self) -> Opened {
        Arc::clone(&self.opened)
    }
}

impl PagedRecord {
    pub(super) fn paged<T: Clone + DeserializeOwned + 'static>(
        bytes: BlobGroup,
        owner: Owner,
        opened: &Opened,
    ) -> Paged<T> {
        Paged::paged_out(Self { bytes, owner, opened: Arc::clone(opened) })
    }
}

impl<T: DeserializeOwned> PagedSource<T> for PagedRecord {
    fn fetch(&self) -> Result<T, PagingError> {
        note(&self.opened, self.owner);
        let bytes = self.bytes.blobs().first().ok_or(PagingError::FileDamaged)?.peek()?;
        decode(&bytes).ok_or(PagingError::FileDamaged)
    }
}

fn note(opened: &Opened, owner: Owner) {
    let mut opened = opened.lock().unwrap_or_else(PoisonError::into_inner);
    // A game can look any number of times without stepping.
    if opened.len() == opened.capacity() {
        opened.sort_unstable();
        opened.dedup();
        let count = opened.len();
        opened.reserve(count);
    }
    opened.push(owner);
}
