use std::ops::ControlFlow;

use super::estimate::{Estimate, Landmarks};
use super::fact::{Comparison, Kind};
use super::focus::{Focus, Purpose, refill};
use super::frontier::{Frontier, Node, Place};
use super::problem::Terms;
use super::tables::{Patch, Tables};
use super::{Bound, Status};

/// Work is tallied in ticks of about five nanoseconds, as most of it comes in less than a unit.
pub(super) const TICKS_PER_UNIT: u64 = 64;

/// A* from the start to the goal. A state is opened again when a cheaper way to it turns up, so
/// the estimate need only never overestimate.
///
/// All of this follows from the problem and the number of moves made, so none of it is saved.
#[derive(Clone, Debug, Default)]
pub(super) struct AStar {
    /// The first move prepares, and each later one takes a state off the queue.
    pub(super) moves: u64,
    pub(super) expanded: u64,
    pub(super) ticks: u64,
    pub(super) end: Option<Status>,
    /// The actions of the plan, once one is found.
    pub(super) plan: Vec<u32>,
    focus: Focus,
    estimate: Estimate,
    frontier: Frontier,
    /// By operator. They are kept apart because every expansion reads them all.
    gates: Vec<Patch>,
    operators: Vec<Operator>,
    /// Whether a state is one word, and every operator is whole.
    narrow: bool,
    overflowed: bool,
    /// The state being expanded, and then its successor.
    scratch: Vec<u64>,
}

/// A live action, made ready for one search.
#[derive(Clone, Copy, Debug)]
struct Operator {
    action: u32,
    cost: f64,
    passes: Landmarks,
    write: Patch,
    whole: bool,
}

impl AStar {
    pub(super) fn reset(&mut self) {
        (self.moves, self.expanded, self.ticks) = (0, 0, 0);
        (self.end, self.overflowed) = (None, false);
        self.plan.clear();
    }

    /// Goes on until the search ends, or its totals reach `ticks` or `moves`.
    pub(super) fn run(&mut self, tables: &Tables, terms: &Terms, ticks: u64, moves: u64) {
        while self.end.is_none() && self.ticks < ticks && self.moves < moves {
            self.moves += 1;
            let flow = match (self.moves, self.narrow) {
                (1, _) => self.prepare(tables, terms),
                (_, true) => self.expand(tables, terms, &mut [0; 2]),
                (_, false) => {
                    let mut scratch = std::mem::take(&mut self.scratch);
                    let flow = self.expand(tables, terms, &mut scratch);
                    self.scratch = scratch;
                    flow
                }
            };
            self.end = flow.break_value();
        }
    }

    fn prepare(&mut self, tables: &Tables, terms: &Terms) -> ControlFlow<Status> {
        self.ticks += (TICKS_PER_UNIT as usize + tables.size() + terms.goal.len()) as u64;
        if !self.focus.narrow(tables, terms) {
            return ControlFlow::Break(Status::Unsolvable);
        }
        self.ticks += 2 * self.estimate.prepare(tables, terms, &self.focus) as u64;
        self.gates.clear();
        self.operators.clear();
        self.narrow = tables.words == 1;
        for &action in &self.focus.live {
            let mut shape = tables.shapes[action as usize];
            let purpose = match self.focus.roles[action as usize].purpose {
                Purpose::Atom(atom) => Some(&tables.atoms[atom as usize]),
                Purpose::Goal(part) => Some(&terms.goal[part as usize]),
                Purpose::Nothing | Purpose::Several => None,
            };
            if let Some(only) = purpose
                && (only.fact.kind, only.comparison) == (Kind::Flag, Comparison::Is)
            {
                shape.gate.include(only.fact, only.value ^ 1);
            }
            // Bits that nothing reads stay zero, so states that differ only there are one state.
            shape.write.bits &= self.focus.read[shape.write.word];
            self.narrow &= shape.whole;
            self.gates.push(shape.gate);
            self.operators.push(Operator {
                action,
                cost: terms.costs[action as usize].unwrap_or_default(),
                passes: self.estimate.passed_by(action),
                write: shape.write,
                whole: shape.whole,
            });
        }

        refill(&mut self.scratch, 2 * tables.words, 0);
        let start = &mut self.scratch[..tables.words];
        for ((word, given), read) in start.iter_mut().zip(&terms.start).zip(&self.focus.read) {
            *word = given & read;
        }
        let ahead = self.estimate.all();
        let price = self.estimate.price(ahead);
        let root = Node { cost: 0.0, ahead, price, parent: 0, operator: 0, open: true };
        self.frontier.clear();
        self.frontier.open(self.frontier.find(start), start, root, price);
        ControlFlow::Continue(())
    }

    /// Inlined into both of its calls, so that where a state is one word, the loops over words go.
    #[inline(always)]
    fn expand(
        &mut self,
        tables: &Tables,
        terms: &Terms,
        scratch: &mut [u64],
    ) -> ControlFlow<Status> {
        let Some(number) = self.frontier.close_next() else {
            let end =
                if self.overflowed { Status::Limit(Bound::Overflow) } else { Status::Unsolvable };
            return ControlFlow::Break(end);
        };
        let words = scratch.len() / 2;
        let (state, next) = scratch.split_at_mut(words);
        let at = |patch: &Patch| if words == 1 { 0 } else { patch.word };
        state.copy_from_slice(self.frontier.state(number, words));
        let node = *self.frontier.node(number);
        // No plan misses a landmark, so most states need no closer look.
        if node.ahead == 0 && terms.goal.iter().all(|goal| goal.holds(state)) {
            self.trace(number);
            return ControlFlow::Break(Status::Found);
        }
        if self.expanded == terms.limits.expansions {
            return ControlFlow::Break(Status::Limit(Bound::Expansions));
        }
        self.expanded += 1;
        self.ticks += 6 + self.gates.len() as u64 / 6;

        for first in (0..self.gates.len()).step_by(u64::BITS as usize) {
            // Which gates are open is hard to predict, so they are read without a branch.
            let gates = &self.gates[first..self.gates.len().min(first + u64::BITS as usize)];
            let mut open = gates.iter().rev().fold(0_u64, |open, gate| {
                open << 1 | u64::from(state[at(gate)] & gate.mask == gate.bits)
            });
            while open != 0 {
                let index = first + open.trailing_zeros() as usize;
                open &= open - 1;
                self.ticks += 1 + words as u64;
                let operator = self.operators[index];
                next.copy_from_slice(state);
                if operator.whole {
                    let word = &mut next[at(&operator.write)];
                    *word = *word & !operator.write.mask | operator.write.bits;
                } else if !self.take(tables, operator.action, next) {
                    continue;
                }

                let (cost, place) = (node.cost + operator.cost, self.frontier.find(next));
                if matches!(place, Place::Known(known) if self.frontier.node(known).cost <= cost) {
                    continue;
                }
                let passed = node.ahead & operator.passes;
                let price = (node.price - self.estimate.price(passed)).max(0.0);
                let left = (price + self.estimate.gauge(next)) * terms.weight;
                if left == f64::INFINITY {
                    continue;
                }
                let (ahead, operator) = (node.ahead ^ passed, index as u32);
                let child = Node { cost, ahead, price, parent: number, operator, open: true };
                self.frontier.open(place, next, child, left);
                if self.frontier.exceeds(terms.limits.bytes) {
                    return ControlFlow::Break(Status::Limit(Bound::Memory));
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Takes an action one requirement and one effect at a time. False if it cannot be taken.
    #[inline]
    fn take(&mut self, tables: &Tables, action: u32, state: &mut [u64]) -> bool {
        if !tables.rules.requirements.get(action).iter().all(|need| need.holds(state)) {
            return false;
        }
        self.ticks += 2;
        let effects = tables.rules.effects.get(action).iter();
        let fits = effects
            .filter(|effect| self.focus.read[effect.fact.word()] & effect.fact.mask() != 0)
            .all(|effect| effect.apply(state).is_some());
        self.overflowed |= !fits;
        fits
    }

    fn trace(&mut self, mut number: u32) {
        while number != 0 {
            let node = self.frontier.node(number);
            self.plan.push(self.operators[node.operator as usize].action);
            number = node.parent;
        }
        self.plan.reverse();
    }
}
