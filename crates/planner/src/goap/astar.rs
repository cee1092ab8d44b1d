use std::ops::ControlFlow;

use super::estimate::{Bearing, Estimate};
use super::fact::{Comparison, Kind};
use super::focus::{Focus, Purpose, refill};
use super::frontier::{Frontier, Node};
use super::probe::probe;
use super::problem::Terms;
use super::sieve::{BATCH, Sieve};
use super::tables::{Patch, Shape, Tables};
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
    /// The operators' gates.
    sieve: Sieve,
    operators: Vec<Operator>,
    /// Whether a state is one word, every operator is whole, and there are no gauges.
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
    bearing: Bearing,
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
        let goes_on = |it: &Self| it.end.is_none() && it.ticks < ticks && it.moves < moves;
        if self.moves == 0 && goes_on(self) {
            self.moves = 1;
            self.end = self.prepare(tables, terms).break_value();
        }
        if self.narrow {
            while goes_on(self) {
                self.end = self.expand::<true>(tables, terms, &mut [0; 2]).break_value();
            }
        } else {
            let mut scratch = std::mem::take(&mut self.scratch);
            while goes_on(self) {
                self.end = self.expand::<false>(tables, terms, &mut scratch).break_value();
            }
            self.scratch = scratch;
        }
    }

    // Kept out of `run`, whose loops need the registers.
    #[inline(never)]
    fn prepare(&mut self, tables: &Tables, terms: &Terms) -> ControlFlow<Status> {
        self.ticks += (TICKS_PER_UNIT as usize + tables.size() + terms.goal.len()) as u64;
        if !self.focus.narrow(tables, terms) {
            return ControlFlow::Break(Status::Unsolvable);
        }
        self.ticks += 2 * self.estimate.prepare(tables, terms, &self.focus) as u64;
        refill(&mut self.scratch, 2 * tables.words, 0);
        if self.walk_straight(tables, terms) {
            return ControlFlow::Break(Status::Found);
        }

        self.make_operators(tables, terms);
        let start = &mut self.scratch[..tables.words];
        for ((word, given), read) in start.iter_mut().zip(&terms.start).zip(&self.focus.read) {
            *word = given & read;
        }
        let ahead = self.estimate.all();
        let price = self.estimate.price(ahead);
        let root = Node { cost: 0.0, ahead, price, parent: 0, operator: 0 };
        self.frontier.begin(start, root, self.operators.len());
        ControlFlow::Continue(())
    }

    /// Whether a probe finds the plan. Each of its steps counts as an expansion.
    fn walk_straight(&mut self, tables: &Tables, terms: &Terms) -> bool {
        // What an action paid into a gauge may be wasted on overshooting it.
        if self.estimate.has_gauges() {
            return false;
        }
        let (live, state) = (&self.focus.live, &mut self.scratch[..tables.words]);
        let arrived = probe(tables, terms, &self.estimate, live, state, &mut self.plan);
        let steps = self.plan.len() as u64;
        self.ticks += (steps + 1) * (1 + live.len() as u64 / 4);
        let found = arrived && steps <= terms.limits.expansions;
        if found {
            self.expanded = steps;
        } else {
            self.plan.clear();
        }
        found
    }

    fn make_operators(&mut self, tables: &Tables, terms: &Terms) {
        self.sieve.clear(tables.words);
        self.operators.clear();
        self.narrow = tables.words == 1 && !self.estimate.has_gauges();
        for (number, &action) in self.focus.live.iter().enumerate() {
            let Shape { mut gate, mut write, whole } = tables.shapes[action as usize];
            let purpose = match self.focus.roles[action as usize].purpose {
                Purpose::Atom(atom) => Some(&tables.atoms[atom as usize]),
                Purpose::Goal(part) => Some(&terms.goal[part as usize]),
                Purpose::Nothing | Purpose::Several => None,
            };
            if let Some(only) = purpose
                && (only.fact.kind, only.comparison) == (Kind::Flag, Comparison::Is)
            {
                gate.include(only.fact, only.value ^ 1);
            }
            // Most bits of a symbol are zero in every state, and need no sifting.
            gate.mask &= gate.bits | tables.settable[gate.word] | terms.start[gate.word];
            self.sieve.add(number, gate);

            // Bits that nothing reads stay zero, so states that differ only there are one state.
            write.bits &= self.focus.read[write.word];
            let cost = terms.costs[action as usize].unwrap_or_default();
            let bearing = self.estimate.bearing(action);
            self.operators.push(Operator { action, cost, bearing, write, whole });
            self.narrow &= whole;
        }
        self.sieve.seal();
    }

    /// Compiled twice, so that in a narrow search a state stays in a register.
    #[inline(always)]
    fn expand<const NARROW: bool>(
        &mut self,
        tables: &Tables,
        terms: &Terms,
        scratch: &mut [u64],
    ) -> ControlFlow<Status> {
        self.moves += 1;
        let Some((number, node)) = self.frontier.close_next() else {
            let end =
                if self.overflowed { Status::Limit(Bound::Overflow) } else { Status::Unsolvable };
            return ControlFlow::Break(end);
        };
        let words = scratch.len() / 2;
        let (state, next) = scratch.split_at_mut(words);
        state.copy_from_slice(self.frontier.state(number, words));
        // No plan misses a landmark, so most states need no closer look.
        if node.ahead == 0 && terms.goal.iter().all(|goal| goal.holds(state)) {
            self.trace(number);
            return ControlFlow::Break(Status::Found);
        }
        if self.expanded == terms.limits.expansions {
            return ControlFlow::Break(Status::Limit(Bound::Expansions));
        }
        self.expanded += 1;
        self.ticks += 4 + self.sieve.rows() as u64 / 4;

        for batch in 0..self.sieve.batches() {
            let mut open = self.sieve.open(batch, state);
            while open != 0 {
                let index = batch * BATCH + open.trailing_zeros() as usize;
                open &= open - 1;
                self.ticks += if NARROW { 2 } else { 3 + words as u64 / 2 };
                let Operator { action, cost, bearing, write, whole } = self.operators[index];
                let ahead = node.ahead & !bearing.passes;
                if ahead & bearing.bars != 0 {
                    continue;
                }
                next.copy_from_slice(state);
                if NARROW || whole {
                    let word = &mut next[if NARROW { 0 } else { write.word }];
                    *word = *word & !write.mask | write.bits;
                } else if !self.take(tables, action, next) {
                    continue;
                }

                let (free, cost) = (cost == 0.0, node.cost + cost);
                let Some(opening) = self.frontier.opening(next, cost) else { continue };
                let price = match node.ahead ^ ahead {
                    0 => node.price,
                    passed => (node.price - self.estimate.price(passed)).max(0.0),
                };
                let left = if NARROW { price } else { price + self.estimate.gauge(next) };
                if NARROW || left < f64::INFINITY {
                    let child = Node { cost, ahead, price, parent: number, operator: index as u32 };
                    self.frontier.open(opening, next, child, left * terms.weight, free);
                }
            }
            if self.frontier.exceeds(terms.limits.bytes) {
                return ControlFlow::Break(Status::Limit(Bound::Memory));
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
