use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::estimate::Landmarks;
use super::focus::refill;

/// Every state met so far with the cheapest way to it, and the queue of those to expand.
#[derive(Clone, Debug, Default)]
pub(super) struct Frontier {
    nodes: Vec<Node>,
    /// The nodes' states, end to end.
    states: Vec<u64>,
    /// An open-addressed index of the states. It is never walked, so its order decides nothing.
    slots: Vec<u32>,
    queue: BinaryHeap<Reverse<u128>>,
}

/// The cheapest known way to a state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) cost: f64,
    /// The landmarks that this way has not passed, and their price.
    pub(super) ahead: Landmarks,
    pub(super) price: f64,
    pub(super) parent: u32,
    /// The operator that led here from the parent.
    pub(super) operator: u32,
    /// Whether it has yet to be expanded at this cost.
    pub(super) open: bool,
}

/// Where a state is, or would go.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Known(u32),
    Vacant(usize),
}

const EMPTY: u32 = u32::MAX;
/// Few enough to wipe for each search, and enough for most of a game's problems.
const FIRST_SLOTS: usize = 512;

impl Frontier {
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.states.clear();
        self.queue.clear();
        refill(&mut self.slots, FIRST_SLOTS, EMPTY);
    }

    #[inline]
    pub(super) fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    #[inline]
    pub(super) fn state(&self, node: u32, words: usize) -> &[u64] {
        &self.states[node as usize * words..][..words]
    }

    /// Whether it has outgrown `bytes`, or the numbers that nodes have.
    #[inline]
    pub(super) fn exceeds(&self, bytes: u64) -> bool {
        let held = size_of_val(&*self.nodes)
            + size_of_val(&*self.states)
            + size_of_val(&*self.slots)
            + size_of_val(self.queue.as_slice());
        held as u64 > bytes || self.nodes.len() >= EMPTY as usize
    }

    #[inline(always)]
    pub(super) fn find(&self, state: &[u64]) -> Place {
        let mut slot = hash(state);
        loop {
            slot &= self.slots.len() - 1;
            match self.slots[slot] {
                EMPTY => return Place::Vacant(slot),
                node if self.state(node, state.len()).iter().eq(state) => {
                    return Place::Known(node);
                }
                _ => slot += 1,
            }
        }
    }

    /// Records a way to `state`, and queues it to be expanded with an estimate of `left` to go.
    #[inline(always)]
    pub(super) fn open(&mut self, place: Place, state: &[u64], node: Node, left: f64) {
        let number = match place {
            Place::Known(number) => {
                self.nodes[number as usize] = node;
                number
            }
            Place::Vacant(slot) => {
                let number = self.nodes.len() as u32;
                self.slots[slot] = number;
                self.nodes.push(node);
                self.states.extend_from_slice(state);
                if self.nodes.len() * 2 > self.slots.len() {
                    self.grow(state.len());
                }
                number
            }
        };
        // Floats that are not negative sort as their bits do. Ties go to the state that is nearest
        // the goal, and then to the newest.
        let ties = u64::from((left as f32).to_bits()) << 32 | u64::from(!number);
        self.queue.push(Reverse(u128::from((node.cost + left).to_bits()) << 64 | u128::from(ties)));
    }

    /// Takes the most promising node off the queue.
    #[inline]
    pub(super) fn close_next(&mut self) -> Option<u32> {
        loop {
            let number = !(self.queue.pop()?.0 as u32);
            if std::mem::take(&mut self.nodes[number as usize].open) {
                return Some(number);
            }
        }
    }

    #[cold]
    fn grow(&mut self, words: usize) {
        let count = self.slots.len() * 4;
        refill(&mut self.slots, count, EMPTY);
        for (number, state) in (0..).zip(self.states.chunks_exact(words)) {
            let mut slot = hash(state) & (count - 1);
            while self.slots[slot] != EMPTY {
                slot = (slot + 1) & (count - 1);
            }
            self.slots[slot] = number;
        }
    }
}

/// Multiplies by the golden ratio and folds the halves, so that high bits reach low ones.
#[inline(always)]
fn hash(state: &[u64]) -> usize {
    state.iter().fold(0, |hash, word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ (product as u64).rotate_left(32)
    }) as usize
}
