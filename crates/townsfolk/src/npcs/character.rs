//! A character who is awake.

use smol_str::SmolStr;
use townsfolk_core::PagingError;
use townsfolk_memory::Page;
use townsfolk_mind::Mind;
use townsfolk_store::{Blob, Bytes, Pager};

/// A mind with its names. The pages of its long-term memory are either attached to it, or only with the pager.
#[derive(Clone, Debug)]
pub(crate) struct Character {
    pub(super) key: SmolStr,
    pub(super) name: SmolStr,
    mind: Mind,
    watched: bool,
    /// Whether a thought was put off because a page could not be read. The next step reads them all before it begins.
    has_failed_read: bool,
}

/// How to read a page: [`Blob::fetch`] keeps it in RAM, and [`Blob::peek`] does not.
pub(super) type PageRead = fn(&Blob) -> Result<Bytes, PagingError>;

/// A memory of up to this many pages is short. An ordinary day uses nearly all of them.
const SHORT: usize = 16;
/// A page of a long memory is still read ahead when this many thoughts in a row have not used it.
const LATELY: u8 = 16;

/// The page whose bytes are `blob`.
pub(crate) fn stored_page(blob: &Blob) -> Page {
    Page::stored(blob.digest(), blob.size(), blob.clone())
}

impl Character {
    pub(crate) fn new(key: SmolStr, name: SmolStr, mind: Mind) -> Self {
        Self { key, name, mind, watched: false, has_failed_read: false }
    }

    pub(crate) fn mind(&self) -> &Mind {
        &self.mind
    }

    pub(crate) fn mind_mut(&mut self) -> &mut Mind {
        &mut self.mind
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

    /// Whether nothing that is done with their memory can fail to be read.
    pub(crate) fn has_all_pages(&self) -> bool {
        self.mind.memory().pages().all(|page| page.attached().is_some())
    }

    /// Whether a step reads their pages one by one as it comes to them, rather than all before it begins.
    pub(crate) fn is_read_by_page(&self, pager: &Pager) -> bool {
        pager.budget().is_some()
            && self.mind.memory().pages().len() > SHORT
            && !self.has_failed_read
    }

    pub(crate) fn set_failed_read(&mut self, has_failed: bool) {
        self.has_failed_read = has_failed;
    }

    /// The bytes of their pages, as far as the pager has them.
    pub(super) fn blobs(&self) -> impl Iterator<Item = &Blob> {
        self.mind.memory().pages().filter_map(Page::source)
    }

    /// The bytes of the detached pages that their next thought is likely to use.
    pub(super) fn blobs_in_use(&self, pager: &Pager) -> impl Iterator<Item = &Blob> + use<'_> {
        let is_read_whole = !self.is_read_by_page(pager);
        let is_likely = move |page: &&Page| is_read_whole || page.times_unread() < LATELY;
        let detached = self.mind.memory().pages().filter(|page| page.attached().is_none());
        detached.filter(is_likely).filter_map(Page::source)
    }

    pub(super) fn attach_pages(&self, read: PageRead) -> Result<(), PagingError> {
        let detached = self.mind.memory().pages().filter(|page| page.attached().is_none());
        let mut stored = detached.filter_map(|page| Some((page, page.source()?)));
        stored.try_for_each(|(page, blob)| page.attach(read(blob)?))
    }

    /// Leaves every page with `pager`, which already has those that have not changed.
    pub(super) fn detach_pages(&mut self, pager: &Pager) {
        let store = |digest, bytes| pager.admit(digest, bytes);
        self.mind.memory_mut().put_pages_away(|page| page.detach(store));
    }

    /// Lets the pager forget the pages that are attached.
    pub(super) fn keep_pages(&mut self) {
        self.mind.memory_mut().put_pages_away(Page::keep);
    }
}
