use super::estimate::Landmarks;
use super::focus::refill;
use super::queue::Queue;

/// Every state met so far with the cheapest way to it, and the queue of those to expand.
#[derive(Clone, Debug, Default)]
pub(super) struct Frontier {
    nodes: Vec<SearchNode>,
    /// The nodes' states, end to end.
    states: Vec<u64>,
    /// An open-addressed index of the states. It is never walked, so its order decides nothing.
    slots: Vec<u32>,
    queue: Queue,
}

/// A way to a state.
#[derive(Clone, Copy, Debug)]
pub(super) struct SearchNode {
    /// Infinite once a cheaper way to the same state is known.
    pub(super) cost: f64,
    /// The landmarks that this way has not passed, and their price.
    pub(super) ahead: Landmarks,
    pub(super) price: f64,
    pub(super) parent: u32,
    /// The operator that led here from the parent.
    pub(super) operator: u32,
}

/// Where to record a new way to a state, and the costlier node that it replaces, if any.
#[derive(Clone, Copy)]
pub(super) struct Insertion {
    slot: usize,
    dearer: Option<u32>,
}

const EMPTY: u32 = u32::MAX;

impl Frontier {
    /// Empties it, and starts it from `state`. The number of `operators` hints at how it will grow.
    pub(super) fn begin(&mut self, state: &[u64], root: SearchNode, operators: usize) {
        self.nodes.clear();
        self.states.clear();
        self.queue.clear();
        // The size is a compromise: clearing a large index would dominate a small search, and growing a small one
        // would dominate a large search.
        let slots = (operators * operators * 2).clamp(64, 2048).next_power_of_two();
        refill(&mut self.slots, slots, EMPTY);
        let slot = hash(state) & (slots - 1);
        self.open(Insertion { slot, dearer: None }, state, root, root.price, false);
    }

    #[inline]
    pub(super) fn node(&self, node: u32) -> &SearchNode {
        &self.nodes[node as usize]
    }

    #[inline]
    pub(super) fn state(&self, node: u32, words: usize) -> &[u64] {
        &self.states[node as usize * words..][..words]
    }

    /// Whether it has outgrown `bytes`, or is near the end of the numbers that nodes have.
    #[inline]
    pub(super) fn exceeds(&self, bytes: u64) -> bool {
        let held = size_of_val(&*self.nodes)
            + size_of_val(&*self.states)
            + size_of_val(&*self.slots)
            + self.queue.bytes();
        held as u64 > bytes || self.nodes.len() > EMPTY as usize / 2
    }

    /// Where to record a way to `state`, unless one for `cost` or less is known.
    #[inline(always)]
    pub(super) fn insertion(&self, state: &[u64], cost: f64) -> Option<Insertion> {
        let mut slot = hash(state);
        loop {
            slot &= self.slots.len() - 1;
            match self.slots[slot] {
                EMPTY => return Some(Insertion { slot, dearer: None }),
                known if self.state(known, state.len()).iter().eq(state) => {
                    let insertion = Insertion { slot, dearer: Some(known) };
                    return (cost < self.node(known).cost).then_some(insertion);
                }
                _ => slot += 1,
            }
        }
    }

    /// Records a way to `state`, and queues it with an estimate of `left` to go.
    #[inline(always)]
    pub(super) fn open(
        &mut self,
        at: Insertion,
        state: &[u64],
        node: SearchNode,
        left: f64,
        free: bool,
    ) {
        if let Some(dearer) = at.dearer {
            self.nodes[dearer as usize].cost = f64::INFINITY;
        }
        self.slots[at.slot] = self.nodes.len() as u32;
        self.nodes.push(node);
        self.states.extend_from_slice(state);
        self.queue.push(node.cost + left, free);
        if self.nodes.len() * 3 > self.slots.len() {
            self.grow(state.len());
        }
    }

    /// Takes the most promising node off the queue.
    #[inline(always)]
    pub(super) fn close_next(&mut self) -> Option<(u32, SearchNode)> {
        loop {
            let number = self.queue.pop()?;
            let node = *self.node(number);
            if node.cost < f64::INFINITY {
                return Some((number, node));
            }
        }
    }

    #[cold]
    fn grow(&mut self, words: usize) {
        let count = self.slots.len() * 4;
        refill(&mut self.slots, count, EMPTY);
        let ways = (0..).zip(&self.nodes).zip(self.states.chunks_exact(words));
        for ((number, _), state) in ways.filter(|((_, node), _)| node.cost < f64::INFINITY) {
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
