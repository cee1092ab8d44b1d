use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::clock::Clock;
use crate::graph::Shelf;
use crate::node::{Draft, Key};
use crate::trace::Stamp;
use crate::{Memory, MemoryParamError, MemoryParams, Page};

/// A [`Memory`] without the bytes of its pages: the recent part, and a list of page digests.
///
/// It stands for the whole memory in a hash, and is saved beside [`Memory::pages`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MemoryRecord<'a> {
    params: MemoryParams,
    clock: Cow<'a, Clock>,
    active: Cow<'a, [Key]>,
    keys: Cow<'a, [Key]>,
    drafts: Cow<'a, [Draft]>,
    directory: Vec<ShelfRecord>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct ShelfRecord {
    first: Key,
    expiry: Stamp,
    digest: u64,
}

/// Why a record and some pages do not make a [`Memory`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// They are not the pages that the record lists.
    #[error("a memory's pages are not the ones that it was saved with")]
    WrongPages,
    /// The record contradicts itself.
    #[error("a memory's nodes are out of order")]
    Disordered,
    /// The record's parameters are out of range.
    #[error(transparent)]
    Params(#[from] MemoryParamError),
}

impl MemoryRecord<'_> {
    /// How many pages [`Memory::restore`] needs.
    pub fn page_count(&self) -> usize {
        self.directory.len()
    }
}

impl Memory {
    /// This memory's record. It reads no page.
    pub fn record(&self) -> MemoryRecord<'_> {
        let listed = |shelf: &Shelf| ShelfRecord {
            first: shelf.first,
            expiry: shelf.expiry,
            digest: shelf.page.digest(),
        };
        MemoryRecord {
            params: self.params,
            clock: Cow::Borrowed(&self.clock),
            active: Cow::Borrowed(&self.active),
            keys: Cow::Borrowed(&self.keys),
            drafts: Cow::Borrowed(&self.drafts),
            directory: self.directory.iter().map(listed).collect(),
        }
    }

    /// The memory that gave `record` and `pages`.
    pub fn restore(record: MemoryRecord<'_>, pages: Vec<Page>) -> Result<Self, RestoreError> {
        let MemoryRecord { params, clock, active, keys, drafts, directory } = record;
        params.check()?;
        if !directory.iter().map(|shelf| shelf.digest).eq(pages.iter().map(Page::digest)) {
            return Err(RestoreError::WrongPages);
        }
        if keys.len() != drafts.len()
            || !keys.is_sorted_by(|a, b| a < b)
            || !directory.is_sorted_by(|a, b| a.first < b.first)
        {
            return Err(RestoreError::Disordered);
        }
        let shelves = directory.into_iter().zip(pages);
        let directory = shelves
            .map(|(ShelfRecord { first, expiry, .. }, page)| Shelf { first, expiry, page })
            .collect();
        Ok(Self {
            params,
            clock: clock.into_owned(),
            active: active.as_ref().into(),
            keys: keys.into_owned(),
            drafts: drafts.into_owned(),
            directory,
        })
    }
}
