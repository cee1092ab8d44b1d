use crate::causes::Causes;
use crate::key_filter::KeyFilter;
use crate::sightings::Sightings;
use smallvec::SmallVec;
use std::sync::OnceLock;
use townsfolk_core::{GameTime, PagingError, Subject};

use crate::memory_clock::MemoryClock;
use crate::node::{Edge, NodeKey, NodeState, RecentNode};
use crate::page::{Page, PageNode};
use crate::trace::{ClockReading, ForgettingCurve};
use crate::{MemoryParamError, MemoryParams};

/// One character's memory graph.
///
/// Every method is told the time, which must not go back between calls that change the memory.
/// Finding a node takes logarithmic time and reads at most one page.
#[derive(Clone, Debug)]
pub struct Memory {
    pub(crate) params: MemoryParams,
    pub(crate) clock: MemoryClock,
    /// Working memory: the nodes that are being thought of now.
    pub(crate) active: SmallVec<[NodeKey; 12]>,
    /// The keys of the recent nodes, sorted. They are kept apart from `recent_nodes`, so that a search stays in cache.
    pub(crate) keys: Vec<NodeKey>,
    pub(crate) recent_nodes: Vec<RecentNode>,
    /// The pages, sorted by key. Each page covers the keys from its own first key up to the next page's first key.
    pub(crate) directory: Vec<DirectoryEntry>,
    pub(crate) sightings: Sightings,
    pub(crate) causes: Causes,
    /// The first failure to read a page, since the pages were last put away.
    pub(crate) fault: OnceLock<PagingError>,
}

/// A page, and what can be known of it without reading it.
#[derive(Clone, Debug)]
pub(crate) struct DirectoryEntry {
    pub(crate) first: NodeKey,
    /// When enough of it is forgotten for it to be worth rewriting.
    pub(crate) expiry: ClockReading,
    pub(crate) filter: KeyFilter,
    pub(crate) page: Page,
}

/// A node, wherever it lives.
#[derive(Clone, Copy)]
pub(crate) enum NodeRef<'a> {
    Recent(&'a RecentNode),
    Paged(PageNode<'a>),
}

impl Memory {
    /// The most edges that lead from one node. Adding another drops the 64 that are nearest to being forgotten, so
    /// no operation on a node costs more than a fixed amount.
    pub const FAN_OUT: usize = 4_096;

    /// An empty memory.
    pub fn new(params: MemoryParams) -> Result<Self, MemoryParamError> {
        params.check().map(|()| Self::empty(params))
    }

    fn empty(params: MemoryParams) -> Self {
        Self {
            params,
            clock: MemoryClock::new(params.half_life),
            active: SmallVec::new(),
            keys: Vec::new(),
            recent_nodes: Vec::new(),
            directory: Vec::new(),
            sightings: Sightings::default(),
            causes: Causes::default(),
            fault: OnceLock::new(),
        }
    }

    /// How this memory works.
    pub fn params(&self) -> &MemoryParams {
        &self.params
    }

    /// The long-term pages, in order.
    pub fn pages(&self) -> impl ExactSizeIterator<Item = &Page> {
        self.directory.iter().map(|entry| &entry.page)
    }

    /// Has a pager `put_away` each page. That also clears any [fault](Self::check_reads).
    #[doc(hidden)]
    pub fn put_pages_away(&mut self, mut put_away: impl FnMut(&mut Page)) {
        self.directory.iter_mut().for_each(|entry| put_away(&mut entry.page));
        self.fault.take();
    }

    /// Fails if a detached page was wanted and could not be read.
    ///
    /// Such a page reads as empty. So the caller must then throw away any answer that it got, and any copy of this memory
    /// that it has changed. A caller that cannot do that [fetches](Page::fetch) every page first.
    #[doc(hidden)]
    pub fn check_reads(&self) -> Result<(), PagingError> {
        self.fault.get().copied().map_or(Ok(()), Err)
    }

    /// `page` with its bytes attached, unless they cannot be read.
    #[inline]
    pub(crate) fn open<'a>(&self, page: &'a Page) -> Option<&'a Page> {
        page.fetch().map_err(|error| self.fault.get_or_init(|| error)).ok().map(|()| page)
    }

    #[inline]
    pub(crate) fn curve(&self, now: GameTime) -> ForgettingCurve {
        ForgettingCurve::new(
            self.clock.read(now),
            self.clock.half_life(),
            self.params.forget_threshold,
        )
    }

    /// The position in the directory of the page that covers `key`, or 0 if there are no pages yet.
    pub(crate) fn page_for(&self, key: NodeKey) -> usize {
        self.directory.partition_point(|entry| entry.first <= key).saturating_sub(1)
    }

    fn paged(&self, key: NodeKey) -> Option<NodeRef<'_>> {
        let entry = self.directory.get(self.page_for(key)).filter(|it| it.filter.may_have(key))?;
        self.open(&entry.page)?.find(key).map(NodeRef::Paged)
    }

    /// The node for `subject`, unless it is unknown or forgotten.
    pub(crate) fn find_node(
        &self,
        curve: ForgettingCurve,
        subject: Subject,
    ) -> Option<NodeRef<'_>> {
        let key = subject.to_bits();
        let entry = match self.keys.binary_search(&key) {
            Ok(position) => NodeRef::Recent(&self.recent_nodes[position]),
            Err(_) => self.paged(key)?,
        };
        let held_until = match entry {
            NodeRef::Recent(recent) => recent.node.held_until,
            NodeRef::Paged(paged) => paged.held_until(),
        };
        (curve.now < held_until).then_some(entry)
    }

    /// The edges from `subject` that are not forgotten, refuted or not, best opinion first.
    pub(crate) fn edges(
        &self,
        curve: ForgettingCurve,
        subject: Subject,
    ) -> impl Iterator<Item = Edge> {
        self.find_node(curve, subject)
            .into_iter()
            .flat_map(NodeRef::edges)
            .filter(move |edge| curve.keeps(edge.trace))
    }

    pub(crate) fn edge(&self, curve: ForgettingCurve, from: Subject, to: Subject) -> Option<Edge> {
        let to = to.to_bits();
        self.find_node(curve, from)?
            .edges_to(|key| key == to)
            .next()
            .filter(|edge| curve.keeps(edge.trace))
    }

    /// Every node, forgotten or not, in no useful order. Reads every page.
    pub(crate) fn all_nodes(&self) -> impl Iterator<Item = (NodeKey, NodeRef<'_>)> {
        let recent = self.keys.iter().copied().zip(self.recent_nodes.iter().map(NodeRef::Recent));
        let paged = self
            .pages()
            .filter_map(|page| self.open(page))
            .flat_map(Page::nodes)
            .map(|paged| (paged.key(), NodeRef::Paged(paged)));
        recent.chain(paged.filter(|(key, _)| self.keys.binary_search(key).is_err()))
    }

    /// The node for `subject` in the recent part, copied there from its page if need be.
    ///
    /// A forgotten node is reset to blank, so the result is the same whether or not consolidation has dropped it
    /// yet.
    #[inline]
    pub(crate) fn recent_mut(
        &mut self,
        curve: ForgettingCurve,
        subject: Subject,
    ) -> &mut RecentNode {
        self.recent_mut_by_key(curve, subject.to_bits())
    }

    pub(crate) fn recent_mut_by_key(
        &mut self,
        curve: ForgettingCurve,
        key: NodeKey,
    ) -> &mut RecentNode {
        let position = self.keys.binary_search(&key).unwrap_or_else(|position| {
            let recent = self.paged(key).map(NodeRef::to_recent).unwrap_or_default();
            self.keys.insert(position, key);
            self.recent_nodes.insert(position, recent);
            position
        });
        let recent = &mut self.recent_nodes[position];
        if recent.node.held_until <= curve.now {
            *recent = RecentNode::default();
        }
        recent.changed = curve.now;
        recent
    }
}

impl<'a> NodeRef<'a> {
    #[inline]
    pub(crate) fn node(self) -> NodeState {
        match self {
            Self::Recent(recent) => recent.node,
            Self::Paged(paged) => paged.node(),
        }
    }

    #[inline]
    pub(crate) fn edges(self) -> impl Iterator<Item = Edge> + use<'a> {
        self.edges_to(|_| true)
    }

    pub(crate) fn edge_count(self) -> usize {
        match self {
            Self::Recent(recent) => recent.edges.len(),
            Self::Paged(paged) => paged.edges().left(),
        }
    }

    /// The node's edges whose targets are `wanted`. The other edges are not unpacked.
    #[inline]
    pub(crate) fn edges_to<F: Fn(NodeKey) -> bool>(
        self,
        wanted: F,
    ) -> impl Iterator<Item = Edge> + use<'a, F> {
        let (mut recent, mut paged) = match self {
            Self::Recent(recent) => (recent.edges.iter(), None),
            Self::Paged(paged) => ([].iter(), Some(paged.edges())),
        };
        std::iter::from_fn(move || match &mut paged {
            Some(paged) => paged.next_to(&wanted),
            None => recent.find(|edge| wanted(edge.to)).copied(),
        })
    }

    pub(crate) fn to_recent(self) -> RecentNode {
        match self {
            Self::Recent(recent) => RecentNode { changed: 0, ..recent.clone() },
            Self::Paged(paged) => {
                let mut edges = SmallVec::with_capacity(paged.edges().left());
                edges.extend(self.edges());
                RecentNode { node: paged.node(), edges, changed: 0 }
            }
        }
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self::empty(MemoryParams::default())
    }
}
