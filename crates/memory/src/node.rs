use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{Looks, NpcId, Subject};

use crate::Memory;
use crate::trace::{ClockReading, ForgettingCurve, Trace};

/// A [`Subject`] as its bits, which is how nodes are sorted and pages are divided.
pub(crate) type NodeKey = u64;

/// How many edges a full node drops at once. Finding them means weighing all of its edges, which is too slow to do for each new one.
const SHED: usize = 64;

/// A node without its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct NodeState {
    pub(crate) trace: Trace,
    /// When the last edge into or out of the node expires. A node with no edges is forgotten, and storing this time
    /// saves keeping a list of incoming edges.
    pub(crate) held_until: ClockReading,
    pub(crate) looks: Option<Looks>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub(crate) to: NodeKey,
    pub(crate) trace: Trace,
    /// In hundredths.
    pub(crate) opinion: i8,
    pub(crate) source: Source,
    /// The belief has been found false. Recall skips the edge, but the edge stays until it fades, so that older
    /// hearsay cannot bring the belief back.
    pub(crate) refuted: bool,
    /// It is never recalled wrongly.
    pub(crate) exact: bool,
    /// It is never told.
    pub(crate) secret: bool,
}

/// A node of the recent part, with its edges, best opinion first. It hides any copy in a page.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RecentNode {
    pub(crate) node: NodeState,
    pub(crate) edges: SmallVec<[Edge; 2]>,
    pub(crate) changed: ClockReading,
}

/// How a belief was most recently learnt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Source {
    /// With the character's own eyes.
    Seen,
    /// Written by a designer.
    Authored,
    /// From someone else.
    Told(NpcId),
    /// They made it up, and know it.
    Invented,
}

impl Edge {
    #[inline]
    pub(crate) fn target(&self) -> Option<Subject> {
        Subject::from_bits(self.to)
    }

    #[inline]
    pub(crate) fn opinion(&self) -> f32 {
        f32::from(self.opinion) / 100.0
    }

    /// The same edge, found false at this moment. It is no stronger, and lasts no longer.
    pub(crate) fn refuted_at(self, curve: ForgettingCurve) -> Self {
        Self { refuted: true, trace: curve.restamped(self.trace), ..self }
    }

    #[inline]
    pub(crate) fn set_opinion(&mut self, opinion: f32) {
        self.opinion = (opinion.clamp(-1.0, 1.0) * 100.0).round() as i8;
    }
}

impl RecentNode {
    #[inline]
    pub(crate) fn position_of(&self, to: NodeKey) -> Option<usize> {
        self.edges.iter().position(|edge| edge.to == to)
    }

    /// Inserts `edge` ahead of the edges of equal opinion, replacing the edge at position `old` if there is one.
    /// The node is then remembered for at least as long as the edge. Returns the edge's expiry.
    pub(crate) fn set_edge(
        &mut self,
        curve: ForgettingCurve,
        old: Option<usize>,
        edge: Edge,
    ) -> ClockReading {
        let rank = self.edges.partition_point(|other| other.opinion > edge.opinion);
        match old {
            Some(old) if old < rank => {
                self.edges.copy_within(old + 1..rank, old);
                self.edges[rank - 1] = edge;
            }
            Some(old) => {
                self.edges.copy_within(rank..old, rank + 1);
                self.edges[rank] = edge;
            }
            None => self.edges.insert(rank, edge),
        }
        if self.edges.len() > Memory::FAN_OUT {
            self.shed(curve);
        }
        let expiry = curve.expiry(edge.trace);
        self.node.held_until = self.node.held_until.max(expiry);
        expiry
    }

    /// Drops the [`SHED`] edges that are about the nearest to being forgotten, and returns their targets.
    pub(crate) fn shed(&mut self, curve: ForgettingCurve) -> Vec<NodeKey> {
        let rank = |edge: &Edge| (curve.earliest_expiry(edge.trace), edge.to);
        let mut ranks = Vec::from_iter(self.edges.iter().map(rank));
        let (faintest, &mut kept, _) = ranks.select_nth_unstable(SHED);
        let mut dropped = Vec::from_iter(faintest.iter().map(|(_, to)| *to));
        dropped.sort_unstable();
        self.edges.retain(|edge| rank(edge) >= kept);
        dropped
    }
}
