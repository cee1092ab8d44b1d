use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Nodes by their estimated total cost, lowest first.
///
/// A game's costs are mostly round numbers, so few totals are in play at once. Each of those has a
/// stack, which is several times faster than a heap. Totals that find no room go to the heap.
#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    /// A total and the top of its stack, highest total first. Floats that are not negative sort
    /// as their bits do.
    stacks: Vec<(u64, u32)>,
    /// By node, the one under it on its stack.
    under: Vec<u32>,
    heap: BinaryHeap<Reverse<u128>>,
}

const STACKS: usize = 16;
const BOTTOM: u32 = u32::MAX;

impl Queue {
    pub(super) fn clear(&mut self) {
        self.stacks.clear();
        self.under.clear();
        self.heap.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.under) + size_of_val(self.heap.as_slice())
    }

    /// Adds the next node by number.
    ///
    /// Among equal totals the newest goes first, which heads for the goal. A node that was reached
    /// `for_free` goes last instead, or a free action that counts up could be followed for ever.
    #[inline(always)]
    pub(super) fn push(&mut self, total: f64, for_free: bool) {
        let (total, node) = (total.to_bits(), self.under.len() as u32);
        let mut under = BOTTOM;
        let above = self.stacks.iter().rposition(|(other, _)| *other >= total);
        match above.map(|at| &mut self.stacks[at]) {
            Some((other, top)) if *other == total && !for_free => {
                under = std::mem::replace(top, node)
            }
            _ => self.push_apart(total, node, above.map_or(0, |at| at + 1), for_free),
        }
        self.under.push(under);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<u32> {
        let heaped = self.heap.peek().map_or(u64::MAX, |entry| (entry.0 >> 64) as u64);
        let Some((_, top)) = self.stacks.last_mut().filter(|(total, _)| *total <= heaped) else {
            return self.heap.pop().map(|entry| entry.0 as u32);
        };
        let node = std::mem::replace(top, self.under[*top as usize]);
        if *top == BOTTOM {
            self.stacks.pop();
        }
        Some(node)
    }

    fn push_apart(&mut self, total: u64, node: u32, at: usize, for_free: bool) {
        if for_free || at == 0 && self.stacks.len() == STACKS {
            return self.heap.push(heap_entry(total, node));
        }
        self.stacks.insert(at, (total, node));
        // The lowest totals are the ones that are busy, so it is the highest that makes room.
        if self.stacks.len() > STACKS {
            let (total, top) = self.stacks.remove(0);
            let under = |node: &u32| Some(self.under[*node as usize]).filter(|it| *it != BOTTOM);
            for node in std::iter::successors(Some(top), under) {
                self.heap.push(heap_entry(total, node));
            }
        }
    }
}

fn heap_entry(total: u64, node: u32) -> Reverse<u128> {
    Reverse(u128::from(total) << 64 | u128::from(node))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use townsfolk_core::{Purpose, Rng};

    use super::*;

    #[test]
    fn every_node_comes_out_once_and_lowest_first() {
        for distinct in [3, STACKS, 200] {
            let mut rng = Rng::new(1, 0, Purpose::Founding, 0);
            let (mut queue, mut waiting) = (Queue::default(), Vec::new());
            for turn in 0..3000 {
                if turn < 1500 && rng.random::<f32>() < 0.7 {
                    let total = rng.random_range(0..distinct);
                    queue.push(total as f64 / 10.0, rng.random::<f32>() < 0.1);
                    waiting.push(Some(total));
                } else {
                    let lowest = waiting.iter().flatten().min().copied();
                    assert_eq!(
                        queue.pop().map(|node| waiting[node as usize].take()),
                        lowest.map(Some)
                    );
                }
            }
            assert_eq!(queue.pop(), None);
        }
    }
}
