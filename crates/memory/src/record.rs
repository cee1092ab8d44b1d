use crate::causes::Causes;
use crate::key_filter::KeyFilter;
use crate::sightings::Sightings;
use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::memory::DirectoryEntry;
use crate::memory_clock::MemoryClock;
use crate::node::{NodeKey, RecentNode};
use crate::trace::ClockReading;
use crate::{Memory, MemoryParamError, MemoryParams, Page};

/// A [`Memory`] without the bytes of its pages: the recent part, and a list of page digests.
///
/// It stands for the whole memory in a hash, and is saved beside [`Memory::pages`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MemoryRecord<'a> {
    params: MemoryParams,
    clock: Cow<'a, MemoryClock>,
    active: Cow<'a, [NodeKey]>,
    keys: Cow<'a, [NodeKey]>,
    recent_nodes: Cow<'a, [RecentNode]>,
    directory: Vec<DirectoryRecord>,
    sightings: Cow<'a, Sightings>,
    causes: Cow<'a, Causes>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct DirectoryRecord {
    first: NodeKey,
    expiry: ClockReading,
    filter: KeyFilter,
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
        let listed = |entry: &DirectoryEntry| DirectoryRecord {
            first: entry.first,
            expiry: entry.expiry,
            filter: entry.filter,
            digest: entry.page.digest(),
        };
        MemoryRecord {
            params: self.params,
            clock: Cow::Borrowed(&self.clock),
            active: Cow::Borrowed(&self.active),
            keys: Cow::Borrowed(&self.keys),
            recent_nodes: Cow::Borrowed(&self.recent_nodes),
            directory: self.directory.iter().map(listed).collect(),
            sightings: Cow::Borrowed(&self.sightings),
            causes: Cow::Borrowed(&self.causes),
        }
    }

    /// The memory that gave `record` and `pages`.
    pub fn restore(record: MemoryRecord<'_>, pages: Vec<Page>) -> Result<Self, RestoreError> {
        let MemoryRecord {
            params,
            clock,
            active,
            keys,
            recent_nodes,
            directory,
            sightings,
            causes,
        } = record;
        params.check()?;
        if !directory.iter().map(|entry| entry.digest).eq(pages.iter().map(Page::digest)) {
            return Err(RestoreError::WrongPages);
        }
        if keys.len() != recent_nodes.len()
            || !keys.is_sorted_by(|a, b| a < b)
            || !directory.is_sorted_by(|a, b| a.first < b.first)
        {
            return Err(RestoreError::Disordered);
        }
        let entries = directory.into_iter().zip(pages);
        let directory = entries
            .map(|(DirectoryRecord { first, expiry, filter, .. }, page)| DirectoryEntry {
                first,
                expiry,
                filter,
                page,
            })
            .collect();
        Ok(Self {
            params,
            clock: clock.into_owned(),
            active: active.as_ref().into(),
            keys: keys.into_owned(),
            recent_nodes: recent_nodes.into_owned(),
            directory,
            sightings: sightings.into_owned(),
            causes: causes.into_owned(),
            fault: Default::default(),
        })
    }
}
