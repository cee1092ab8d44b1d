use townsfolk_core::{GameTime, Meter, Subject};

use crate::Memory;
use crate::graph::{Entry, Shelf};
use crate::node::{Draft, Key};
use crate::page::Page;
use crate::trace::{Curve, NEVER};

/// Pages are filled to no more than this, unless one node alone is larger.
const PAGE_BYTES: usize = 4_096;
/// A page smaller than this is merged with a neighbour when it is next rewritten.
const SMALL_PAGE_BYTES: usize = PAGE_BYTES / 4;
/// The most recent nodes that one rewrite takes in, which bounds its cost.
const FOLD_LIMIT: usize = 128;

impl Memory {
    /// The units that rewriting one page costs.
    pub const REWRITE_UNITS: u32 = 24;

    /// Folds the nodes that have not changed for `quiet` into pages, and drops what is forgotten.
    ///
    /// Pages with nothing to gain or lose are not read. In those that are, nodes and edges go too
    /// if they name a subject that `exists` denies. Recall is otherwise the same before and after.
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
        let is_quiet = |draft: &Draft| since.is_some_and(|since| draft.changed <= since);
        loop {
            let gaining = self
                .drafts
                .iter()
                .position(is_quiet)
                .map(|position| self.shelf_for(self.keys[position]));
            let losing = || self.directory.iter().position(|shelf| shelf.expiry <= curve.now);
            let Some(shelf) = gaining.or_else(losing) else { break };
            if !meter.pay(Self::REWRITE_UNITS) {
                return false;
            }
            let mut nodes = self.take_quiet(shelf, is_quiet);
            let position = self.take_shelf(shelf, &mut nodes);
            nodes.retain_mut(|(key, draft)| prune(curve, *key, draft, &exists));
            self.shelve(curve, position, nodes);
        }
        self.keys.shrink_to_fit();
        self.drafts.shrink_to_fit();
        true
    }

    /// Removes the quiet recent nodes that belong on `shelf`.
    fn take_quiet(&mut self, shelf: usize, is_quiet: impl Fn(&Draft) -> bool) -> Vec<(Key, Draft)> {
        let mut taken = Vec::new();
        let mut kept = 0;
        for position in 0..self.keys.len() {
            let key = self.keys[position];
            if taken.len() < FOLD_LIMIT
                && is_quiet(&self.drafts[position])
                && self.shelf_for(key) == shelf
            {
                taken.push((key, std::mem::take(&mut self.drafts[position])));
            } else {
                self.keys.swap(kept, position);
                self.drafts.swap(kept, position);
                kept += 1;
            }
        }
        self.keys.truncate(kept);
        self.drafts.truncate(kept);
        taken
    }

    /// Removes `shelf`, and its neighbour if either is small, adding their nodes to `nodes`.
    /// Returns the position in the directory that they leave.
    fn take_shelf(&mut self, shelf: usize, nodes: &mut Vec<(Key, Draft)>) -> usize {
        let is_small = |position: usize| {
            self.directory
                .get(position)
                .is_some_and(|shelf| shelf.page.as_bytes().len() < SMALL_PAGE_BYTES)
        };
        let start =
            if shelf > 0 && (is_small(shelf) || is_small(shelf - 1)) { shelf - 1 } else { shelf };
        for old in self.directory.drain(start..self.directory.len().min(shelf + 1)) {
            nodes.extend(
                old.page.nodes().map(|paged| (paged.key(), Entry::Paged(paged).to_draft())),
            );
        }
        // The sort is stable, so of two copies the recent one comes first and is kept.
        nodes.sort_by_key(|(key, _)| *key);
        nodes.dedup_by_key(|(key, _)| *key);
        start
    }

    /// Archives `nodes` as pages of even size, at `position` in the directory.
    pub(crate) fn shelve(&mut self, curve: Curve, mut position: usize, nodes: Vec<(Key, Draft)>) {
        let size = |(_, draft): &(Key, Draft)| Page::size_of(draft.edges.len());
        let mut rest = nodes.as_slice();
        while let Some((first, _)) = rest.first() {
            let total: usize = rest.iter().map(size).sum();
            let even = total.div_ceil(total.div_ceil(PAGE_BYTES));
            let mut filled = 0;
            let fits = |node: &&(Key, Draft)| {
                let room = filled < even && filled + size(node) <= PAGE_BYTES;
                filled += size(node);
                room
            };
            let (page, later) = rest.split_at(rest.iter().take_while(fits).count().max(1));
            let mut expiry =
                page.iter().map(|(_, draft)| draft.node.held_until).min().unwrap_or(NEVER);
            for edge in page.iter().flat_map(|(_, draft)| &draft.edges) {
                if curve.earliest_expiry(edge.trace) < expiry {
                    expiry = expiry.min(curve.expiry(edge.trace));
                }
            }
            let shelf = Shelf { first: *first, expiry, page: Page::build(page) };
            self.directory.insert(position, shelf);
            position += 1;
            rest = later;
        }
    }
}

/// Drops a node's dead edges, and says whether the node itself lives.
fn prune(curve: Curve, key: Key, draft: &mut Draft, exists: impl Fn(Subject) -> bool) -> bool {
    draft.edges.retain(|edge| curve.keeps(edge.trace) && edge.target().is_some_and(&exists));
    curve.now < draft.node.held_until && Subject::from_bits(key).is_some_and(&exists)
}
