use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{Looks, NpcId, Subject};

use crate::Memory;
use crate::trace::{Curve, Stamp, Trace};

/// A [`Subject`] as its bits, which is how nodes are sorted and pages are divided.
pub(crate) type Key = u64;

/// A node without its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Node {
    pub(crate) trace: Trace,
    /// The latest expiry of any edge into or out of it. A node with no edge left is gone, and this
    /// says when that will be without a list of the edges that lead in.
    pub(crate) held_until: Stamp,
    pub(crate) looks: Option<Looks>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub(crate) to: Key,
    pub(crate) trace: Trace,
    /// In hundredths.
    pub(crate) opinion: i8,
    pub(crate) source: Source,
    /// It has been found false. Recall passes it over, but it stays until it fades, so that older
    /// hearsay cannot bring the belief back.
    pub(crate) refuted: bool,
    /// It is never recalled wrongly.
    pub(crate) exact: bool,
    /// It is never told.
    pub(crate) secret: bool,
}

/// A node of the recent part, with its edges, best opinion first. It hides any copy in a page.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Draft {
    pub(crate) node: Node,
    pub(crate) edges: SmallVec<[Edge; 2]>,
    pub(crate) changed: Stamp,
}

/// How a belief was come by, the last time that it was.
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

    pub(crate) fn opinion(&self) -> f32 {
        f32::from(self.opinion) / 100.0
    }

    /// The same edge, found false at this moment. It is no stronger, and lasts no longer.
    pub(crate) fn refuted_at(self, curve: Curve) -> Self {
        Self { refuted: true, trace: curve.restamped(self.trace), ..self }
    }

    pub(crate) fn set_opinion(&mut self, opinion: f32) {
        self.opinion = (opinion.clamp(-1.0, 1.0) * 100.0).round() as i8;
    }
}

impl Draft {
    pub(crate) fn position_of(&self, to: Key) -> Option<usize> {
        self.edges.iter().position(|edge| edge.to == to)
    }

    /// Puts `edge` ahead of those of equal opinion, in place of the `old` one to the same node, and holds this
    /// node for as long as it will last. Says how long that is.
    pub(crate) fn set_edge(&mut self, curve: Curve, old: Option<usize>, edge: Edge) -> Stamp {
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
            let faintest = (0..self.edges.len())
                .min_by_key(|position| curve.expiry(self.edges[*position].trace));
            self.edges.remove(faintest.unwrap_or(0));
        }
        let expiry = curve.expiry(edge.trace);
        self.node.held_until = self.node.held_until.max(expiry);
        expiry
    }
}
