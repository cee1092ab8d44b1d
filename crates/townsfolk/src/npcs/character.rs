//! A character who is awake.

use std::sync::Arc;

use smol_str::SmolStr;
use townsfolk_core::PagingError;
use townsfolk_memory::{Page, PageError};
use townsfolk_mind::Mind;
use townsfolk_store::{Blob, Bytes, Pager};

/// A mind with its names. The pages of its long-term memory are either attached to it, or only with the pager.
#[derive(Clone, Debug)]
pub(crate) struct Character {
    pub(super) key: SmolStr,
    pub(super) name: SmolStr,
    mind: Mind,
    watched: bool,
    /// The bytes of their pages, as of when those were last detached. A memory changes only while all
    /// its pages are attached, so a page that is detached has its bytes at the same position here.
    pages: Vec<Blob>,
}

/// How to read a page: [`Blob::fetch`] keeps it in RAM, and [`Blob::peek`] does not.
pub(super) type PageRead = fn(&Blob) -> Result<Bytes, PagingError>;

impl Character {
    pub(crate) fn new(key: SmolStr, name: SmolStr, mind: Mind) -> Self {
        Self { key, name, mind, watched: false, pages: Vec::new() }
    }

    /// The same character, whose detached pages are to be read from `pages`.
    pub(crate) fn with_pages(self, pages: Vec<Blob>) -> Self {
        Self { pages, ..self }
    }

    pub(crate) fn mind(&self) -> &Mind {
        &self.mind
    }

    pub(crate) fn mind_mut(&mut self) -> &mut Mind {
        &mut self.mind
    }

    /// The bytes of their pages, by position, as of when those were last detached.
    pub(crate) fn detached_pages(&self) -> &[Blob] {
        &self.pages
    }

    /// Whether the game wants news of all that they do.
    pub(crate) fn is_watched(&self) -> bool {
        self.watched
    }

    pub(super) fn set_watched(&mut self, watched: bool) {
        if std::mem::replace(&mut self.watched, watched) != watched {
            self.mind.keep_notes(watched);
        }
    }

    pub(super) fn has_all_pages(&self) -> bool {
        self.mind.memory().pages().all(|page| page.attached().is_some())
    }

    pub(super) fn attach_pages(&self, read: PageRead) -> Result<(), PagingError> {
        let all = self.mind.memory().pages().zip(&self.pages);
        let mut missing = all.filter(|(page, _)| page.attached().is_none());
        // Only a page from a file has yet to be validated.
        let unsound = |error| {
            if error == PageError::Layout { PagingError::Layout } else { PagingError::FileDamaged }
        };
        missing.try_for_each(|(page, bytes)| page.attach(read(bytes)?).map_err(unsound))
    }

    /// Leaves every page with `pager`, which already has those that have not changed.
    pub(super) fn detach_pages(&mut self, pager: &Pager) {
        let old = &self.pages;
        if !self.mind.memory().pages().map(Page::digest).eq(old.iter().map(Blob::digest)) {
            let bytes_of = |page: &Page| {
                let known = old.iter().find(|bytes| bytes.digest() == page.digest()).cloned();
                known.or_else(|| Some(pager.admit(page.digest(), Arc::clone(page.attached()?))))
            };
            self.pages = self.mind.memory().pages().filter_map(bytes_of).collect();
        }
        self.mind.memory_mut().detach_pages();
    }

    /// Lets the pager forget their pages, which must all be attached.
    pub(super) fn keep_pages(&mut self) {
        self.pages = Vec::new();
    }
}
