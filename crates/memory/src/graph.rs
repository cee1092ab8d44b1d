use smallvec::SmallVec;
use townsfolk_core::{GameTime, Subject};

use crate::clock::Clock;
use crate::node::{Draft, Edge, Key, Node};
use crate::page::{Page, Paged};
use crate::trace::{Curve, Stamp};
use crate::{MemoryParamError, MemoryParams};

/// One character's memory graph.
///
/// Every method is told the time, which must not go back between calls that change the memory.
/// Finding a node takes logarithmic time and reads at most one page.
#[derive(Clone, Debug)]
pub struct Memory {
    pub(crate) params: MemoryParams,
    pub(crate) clock: Clock,
    /// Working memory: the nodes that are being thought of now.
    pub(crate) active: SmallVec<[Key; 12]>,
    /// The keys of the recent part, sorted. Apart from `drafts`, so a search stays in cache.
    pub(crate) keys: Vec<Key>,
    pub(crate) drafts: Vec<Draft>,
    /// Sorted by key. Each page answers for the keys up to the next one's first.
    pub(crate) directory: Vec<Shelf>,
}

/// A page, and what can be known of it without reading it.
#[derive(Clone, Debug)]
pub(crate) struct Shelf {
    pub(crate) first: Key,
    /// When the first of its nodes or edges is forgotten.
    pub(crate) expiry: Stamp,
    pub(crate) page: Page,
}

/// A node, wherever it lives.
#[derive(Clone, Copy)]
pub(crate) enum Entry<'a> {
    Recent(&'a Draft),
    Paged(Paged<'a>),
}

impl Memory {
    /// The most edges that lead from one node. One more pushes out the nearest to being forgotten,
    /// so no operation on a node costs more than a fixed amount.
    pub const FAN_OUT: usize = 4_096;

    /// An empty memory.
    pub fn new(params: MemoryParams) -> Result<Self, MemoryParamError> {
        params.check().map(|()| Self::empty(params))
    }

    fn empty(params: MemoryParams) -> Self {
        Self {
            params,
            clock: Clock::new(params.half_life),
            active: SmallVec::new(),
            keys: Vec::new(),
            drafts: Vec::new(),
            directory: Vec::new(),
        }
    }

    /// How this memory works.
    pub fn params(&self) -> &MemoryParams {
        &self.params
    }

    /// The long-term pages, in order.
    pub fn pages(&self) -> impl ExactSizeIterator<Item = &Page> {
        self.directory.iter().map(|shelf| &shelf.page)
    }

    /// Lets go of the bytes of every page, for a pager that has them.
    #[doc(hidden)]
    pub fn detach_pages(&mut self) {
        self.directory.iter_mut().for_each(|shelf| shelf.page.detach());
    }

    #[inline]
    pub(crate) fn curve(&self, now: GameTime) -> Curve {
        Curve::new(self.clock.read(now), self.clock.half_life(), self.params.forget_threshold)
    }

    /// The position of the shelf that answers for `key`, or 0 if there is none yet.
    pub(crate) fn shelf_for(&self, key: Key) -> usize {
        self.directory.partition_point(|shelf| shelf.first <= key).saturating_sub(1)
    }

    fn paged(&self, key: Key) -> Option<Entry<'_>> {
        self.directory.get(self.shelf_for(key))?.page.find(key).map(Entry::Paged)
    }

    /// The node for `subject`, unless it is unknown or forgotten.
    pub(crate) fn entry(&self, curve: Curve, subject: Subject) -> Option<Entry<'_>> {
        let key = subject.to_bits();
        let entry = match self.keys.binary_search(&key) {
            Ok(position) => Entry::Recent(&self.drafts[position]),
            Err(_) => self.paged(key)?,
        };
        let held_until = match entry {
            Entry::Recent(draft) => draft.node.held_until,
            Entry::Paged(paged) => paged.held_until(),
        };
        (curve.now < held_until).then_some(entry)
    }

    /// The edges from `subject` that are not forgotten, refuted or not, best opinion first.
    pub(crate) fn edges(&self, curve: Curve, subject: Subject) -> impl Iterator<Item = Edge> {
        self.entry(curve, subject)
            .into_iter()
            .flat_map(Entry::edges)
            .filter(move |edge| curve.keeps(edge.trace))
    }

    pub(crate) fn edge(&self, curve: Curve, from: Subject, to: Subject) -> Option<Edge> {
        let to = to.to_bits();
        self.entry(curve, from)?
            .edges_to(|key| key == to)
            .next()
            .filter(|edge| curve.keeps(edge.trace))
    }

    /// Every node, forgotten or not, in no useful order. Reads every page.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Key, Entry<'_>)> {
        let recent = self.keys.iter().copied().zip(self.drafts.iter().map(Entry::Recent));
        let paged =
            self.pages().flat_map(Page::nodes).map(|paged| (paged.key(), Entry::Paged(paged)));
        recent.chain(paged.filter(|(key, _)| self.keys.binary_search(key).is_err()))
    }

    /// The node for `subject` in the recent part, copied there from its page if need be.
    ///
    /// What was forgotten comes back blank, whether or not consolidation has dropped it yet.
    #[inline]
    pub(crate) fn draft(&mut self, curve: Curve, subject: Subject) -> &mut Draft {
        self.draft_of(curve, subject.to_bits())
    }

    pub(crate) fn draft_of(&mut self, curve: Curve, key: Key) -> &mut Draft {
        let position = self.keys.binary_search(&key).unwrap_or_else(|position| {
            let draft = self.paged(key).map(Entry::to_draft).unwrap_or_default();
            self.keys.insert(position, key);
            self.drafts.insert(position, draft);
            position
        });
        let draft = &mut self.drafts[position];
        if draft.node.held_until <= curve.now {
            *draft = Draft::default();
        }
        draft.changed = curve.now;
        draft
    }
}

impl<'a> Entry<'a> {
    #[inline]
    pub(crate) fn node(self) -> Node {
        match self {
            Self::Recent(draft) => draft.node,
            Self::Paged(paged) => paged.node(),
        }
    }

    #[inline]
    pub(crate) fn edges(self) -> impl Iterator<Item = Edge> + use<'a> {
        self.edges_to(|_| true)
    }

    /// Those whose targets are `wanted`. The rest are not unpacked.
    #[inline]
    pub(crate) fn edges_to<F: Fn(Key) -> bool>(
        self,
        wanted: F,
    ) -> impl Iterator<Item = Edge> + use<'a, F> {
        let (mut recent, mut paged) = match self {
            Self::Recent(draft) => (draft.edges.iter(), None),
            Self::Paged(paged) => ([].iter(), Some(paged.edges())),
        };
        std::iter::from_fn(move || match &mut paged {
            Some(paged) => paged.next_to(&wanted),
            None => recent.find(|edge| wanted(edge.to)).copied(),
        })
    }

    pub(crate) fn to_draft(self) -> Draft {
        match self {
            Self::Recent(draft) => Draft { changed: 0, ..draft.clone() },
            Self::Paged(paged) => {
                let mut edges = SmallVec::with_capacity(paged.edges().left());
                edges.extend(self.edges());
                Draft { node: paged.node(), edges, changed: 0 }
            }
        }
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self::empty(MemoryParams::default())
    }
}
