use crate::key_filter::KeyFilter;
use townsfolk_core::{GameTime, Meter, Subject};

use crate::Memory;
use crate::memory::{DirectoryEntry, NodeRef};
use crate::node::{NodeKey, RecentNode};
use crate::page::Page;
use crate::trace::ForgettingCurve;

/// Pages are filled to no more than this, unless one node alone is larger.
const PAGE_BYTES: usize = 4_096;
/// A page smaller than this is merged with a neighbour when it is next rewritten.
const SMALL_PAGE_BYTES: usize = PAGE_BYTES / 4;
/// A page is rewritten once one in this many of its nodes is forgotten. If one node were enough, a long memory would be read
/// right through at each consolidation.
const STALE_SHARE: usize = 4;
/// One rewrite takes in at most this many recent nodes, which bounds its cost.
const FOLD_LIMIT: usize = 128;
/// Adding a recent node moves those after it, so there should seldom be more than this many.
const CROWD: usize = 1_024;

impl Memory {
    /// The units that rewriting one page costs.
    pub const REWRITE_UNITS: u32 = 24;

    /// Whether so much has been learnt since the last consolidation that learning more has become slow.
    pub fn is_crowded(&self) -> bool {
        self.keys.len() > CROWD
    }

    /// Folds the nodes that have not changed for `quiet` into pages, and drops what is forgotten.
    ///
    /// A page is read only if it gains a node or a quarter of its nodes are forgotten. Such a page also loses the nodes and
    /// edges whose subject no longer `exists`. Recall is otherwise the same before and after.
    ///
    /// Returns false if `meter` ran out first; call it again to go on.
    pub fn consolidate(
        &mut self,
        now: GameTime,
        quiet: GameTime,
        meter: &mut Meter,
        exists: impl Fn(Subject) -> bool,
    ) -> bool {
        self.wind_back(now);
        let curve = self.curve(now);
        let since = (now >= quiet).then(|| self.clock.read(now - quiet));
        let is_quiet = |recent: &RecentNode| since.is_some_and(|since| recent.changed <= since);
        loop {
            let gaining = self
                .recent_nodes
                .iter()
                .position(is_quiet)
                .map(|position| self.page_for(self.keys[position]));
            let losing = || self.directory.iter().position(|entry| entry.expiry <= curve.now);
            let Some(page_index) = gaining.or_else(losing) else { break };
            if !meter.pay(Self::REWRITE_UNITS) {
                return false;
            }
            let mut nodes = self.take_quiet(page_index, is_quiet);
            let position = self.take_page(page_index, &mut nodes);
            nodes.retain_mut(|(key, recent)| prune(curve, *key, recent, &exists));
            self.write_pages(position, nodes);
        }
        self.keys.shrink_to_fit();
        self.recent_nodes.shrink_to_fit();
        true
    }

    /// Removes and returns the quiet recent nodes that belong in the page at `page_index`.
    fn take_quiet(
        &mut self,
        page_index: usize,
        is_quiet: impl Fn(&RecentNode) -> bool,
    ) -> Vec<(NodeKey, RecentNode)> {
        let mut taken = Vec::new();
        let mut kept = 0;
        for position in 0..self.keys.len() {
            let key = self.keys[position];
            if taken.len() < FOLD_LIMIT
                && is_quiet(&self.recent_nodes[position])
                && self.page_for(key) == page_index
            {
                taken.push((key, std::mem::take(&mut self.recent_nodes[position])));
            } else {
                self.keys.swap(kept, position);
                self.recent_nodes.swap(kept, position);
                kept += 1;
            }
        }
        self.keys.truncate(kept);
        self.recent_nodes.truncate(kept);
        taken
    }

    /// Removes the page at `page_index`, and the page before it if either is small, adding their nodes to `nodes`.
    /// Returns the position of the gap that this leaves in the directory.
    fn take_page(&mut self, page_index: usize, nodes: &mut Vec<(NodeKey, RecentNode)>) -> usize {
        let is_small = |position: usize| {
            self.directory.get(position).is_some_and(|entry| entry.page.size() < SMALL_PAGE_BYTES)
        };
        let start = if page_index > 0 && (is_small(page_index) || is_small(page_index - 1)) {
            page_index - 1
        } else {
            page_index
        };
        let old = start..self.directory.len().min(page_index + 1);
        for page in self.directory[old.clone()].iter().filter_map(|entry| self.open(&entry.page)) {
            nodes
                .extend(page.nodes().map(|paged| (paged.key(), NodeRef::Paged(paged).to_recent())));
        }
        self.directory.drain(old);
        // The sort is stable, so of two copies the recent one comes first and is kept.
        nodes.sort_by_key(|(key, _)| *key);
        nodes.dedup_by_key(|(key, _)| *key);
        start
    }

    /// Archives `nodes` as pages of even size, at `position` in the directory.
    pub(crate) fn write_pages(&mut self, mut position: usize, nodes: Vec<(NodeKey, RecentNode)>) {
        let size = |(_, recent): &(NodeKey, RecentNode)| Page::size_of(recent.edges.len());
        let mut rest = nodes.as_slice();
        while let Some((first, _)) = rest.first() {
            let total: usize = rest.iter().map(size).sum();
            let even = total.div_ceil(total.div_ceil(PAGE_BYTES));
            let mut filled = 0;
            let fits = |node: &&(NodeKey, RecentNode)| {
                let room = filled < even && filled + size(node) <= PAGE_BYTES;
                filled += size(node);
                room
            };
            let (page, later) = rest.split_at(rest.iter().take_while(fits).count().max(1));
            let mut ends = Vec::from_iter(page.iter().map(|(_, recent)| recent.node.held_until));
            let expiry = *ends.select_nth_unstable((page.len() - 1) / STALE_SHARE).1;
            let filter = KeyFilter::of(page.iter().map(|(key, _)| *key));
            let entry = DirectoryEntry { first: *first, expiry, filter, page: Page::build(page) };
            self.directory.insert(position, entry);
            position += 1;
            rest = later;
        }
    }
}

/// Drops a node's forgotten edges, and returns whether the node itself is still remembered.
fn prune(
    curve: ForgettingCurve,
    key: NodeKey,
    recent: &mut RecentNode,
    exists: impl Fn(Subject) -> bool,
) -> bool {
    recent.edges.retain(|edge| curve.keeps(edge.trace) && edge.target().is_some_and(&exists));
    curve.now < recent.node.held_until && Subject::from_bits(key).is_some_and(&exists)
}
