use std::ops::ControlFlow;

use super::estimate::{Estimate, LandmarkUse};
use super::fact::{Comparison, FactKind};
use super::focus::{Focus, UsefulFor, refill};
use super::frontier::{Frontier, SearchNode};
use super::precondition_index::{BATCH, PreconditionIndex};
use super::probe::probe;
use super::problem::Instance;
use super::tables::{MaskedBits, PackedAction, Tables};
use super::{Bound, Status};

/// Work is counted in ticks of about five nanoseconds, because most steps cost less than one unit.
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
    /// Finds the operators that can be taken in a state.
    preconditions: PreconditionIndex,
    operators: Vec<Operator>,
    /// Whether the fast path applies: a state is one word, every operator is fully packed, and there are no integer
    /// bounds.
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
    landmark_use: LandmarkUse,
    write: MaskedBits,
    whole: bool,
}

impl AStar {
    pub(super) fn reset(&mut self) {
        (self.moves, self.expanded, self.ticks) = (0, 0, 0);
        (self.end, self.overflowed) = (None, false);
        self.plan.clear();
    }

    /// Goes on until the search ends, or its totals reach `ticks` or `moves`.
    pub(super) fn run(&mut self, tables: &Tables, instance: &Instance, ticks: u64, moves: u64) {
        let goes_on = |it: &Self| it.end.is_none() && it.ticks < ticks && it.moves < moves;
        if self.moves == 0 && goes_on(self) {
            self.moves = 1;
            self.end = self.prepare(tables, instance).break_value();
        }
        if self.narrow {
            while goes_on(self) {
                self.end = self.expand::<true>(tables, instance, &mut [0; 2]).break_value();
            }
        } else {
            let mut scratch = std::mem::take(&mut self.scratch);
            while goes_on(self) {
                self.end = self.expand::<false>(tables, instance, &mut scratch).break_value();
            }
            self.scratch = scratch;
        }
    }

    // Kept out of `run`, whose loops need the registers.
    #[inline(never)]
    fn prepare(&mut self, tables: &Tables, instance: &Instance) -> ControlFlow<Status> {
        self.ticks += (TICKS_PER_UNIT as usize + tables.size() + instance.goal.len()) as u64;
        if !self.focus.narrow(tables, instance) {
            return ControlFlow::Break(Status::Unsolvable);
        }
        self.ticks += 2 * self.estimate.prepare(tables, instance, &self.focus) as u64;
        refill(&mut self.scratch, 2 * tables.words, 0);
        if self.walk_straight(tables, instance) {
            return ControlFlow::Break(Status::Found);
        }

        self.make_operators(tables, instance);
        let start = &mut self.scratch[..tables.words];
        for ((word, given), read) in start.iter_mut().zip(&instance.start).zip(&self.focus.read) {
            *word = given & read;
        }
        let ahead = self.estimate.all();
        let price = self.estimate.price(ahead);
        let root = SearchNode { cost: 0.0, ahead, price, parent: 0, operator: 0 };
        self.frontier.begin(start, root, self.operators.len());
        ControlFlow::Continue(())
    }

    /// Whether a probe finds the plan. Each of its steps counts as an expansion.
    fn walk_straight(&mut self, tables: &Tables, instance: &Instance) -> bool {
        // The probe cannot prove a plan cheapest if the goal has integers, since an action may overshoot a target
        // and waste its cost.
        if self.estimate.has_integer_bounds() {
            return false;
        }
        let (live, state) = (&self.focus.live, &mut self.scratch[..tables.words]);
        let arrived = probe(tables, instance, &self.estimate, live, state, &mut self.plan);
        let steps = self.plan.len() as u64;
        self.ticks += (steps + 1) * (1 + live.len() as u64 / 4);
        let found = arrived && steps <= instance.limits.expansions;
        if found {
            self.expanded = steps;
        } else {
            self.plan.clear();
        }
        found
    }

    fn make_operators(&mut self, tables: &Tables, instance: &Instance) {
        self.preconditions.clear(tables.words);
        self.operators.clear();
        self.narrow = tables.words == 1 && !self.estimate.has_integer_bounds();
        for (number, &action) in self.focus.live.iter().enumerate() {
            let PackedAction { mut precondition, mut write, whole } =
                tables.packed[action as usize];
            let useful_for = match self.focus.relevances[action as usize].useful_for {
                UsefulFor::Atom(atom) => Some(&tables.atoms[atom as usize]),
                UsefulFor::Goal(part) => Some(&instance.goal[part as usize]),
                UsefulFor::Nothing | UsefulFor::Several => None,
            };
            if let Some(only) = useful_for
                && (only.fact.kind, only.comparison) == (FactKind::Flag, Comparison::Is)
            {
                precondition.include(only.fact, only.value ^ 1);
            }
            // Most bits of a symbol are zero in every state, so they need not be tested.
            precondition.mask &= precondition.bits
                | tables.settable[precondition.word]
                | instance.start[precondition.word];
            self.preconditions.add(number, precondition);

            // Bits that nothing reads stay zero, so states that differ only there are one state.
            write.bits &= self.focus.read[write.word];
            let cost = instance.costs[action as usize].unwrap_or_default();
            let landmark_use = self.estimate.landmark_use(action);
            self.operators.push(Operator { action, cost, landmark_use, write, whole });
            self.narrow &= whole;
        }
        self.preconditions.seal();
    }

    /// Compiled twice, so that in a narrow search a state stays in a register.
    #[inline(always)]
    fn expand<const NARROW: bool>(
        &mut self,
        tables: &Tables,
        instance: &Instance,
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
        if node.ahead == 0 && instance.goal.iter().all(|goal| goal.holds(state)) {
            self.trace(number);
            return ControlFlow::Break(Status::Found);
        }
        if self.expanded == instance.limits.expansions {
            return ControlFlow::Break(Status::Limit(Bound::Expansions));
        }
        self.expanded += 1;
        self.ticks += 4 + self.preconditions.rows() as u64 / 4;

        for batch in 0..self.preconditions.batches() {
            let mut open = self.preconditions.applicable(batch, state);
            while open != 0 {
                let index = batch * BATCH + open.trailing_zeros() as usize;
                open &= open - 1;
                self.ticks += if NARROW { 2 } else { 3 + words as u64 / 2 };
                let Operator { action, cost, landmark_use, write, whole } = self.operators[index];
                let ahead = node.ahead & !landmark_use.passes;
                if ahead & landmark_use.bars != 0 {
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
                let Some(insertion) = self.frontier.insertion(next, cost) else { continue };
                let price = match node.ahead ^ ahead {
                    0 => node.price,
                    passed => (node.price - self.estimate.price(passed)).max(0.0),
                };
                let left = if NARROW { price } else { price + self.estimate.integer_cost(next) };
                if NARROW || left < f64::INFINITY {
                    let child =
                        SearchNode { cost, ahead, price, parent: number, operator: index as u32 };
                    self.frontier.open(insertion, next, child, left * instance.weight, free);
                }
            }
            if self.frontier.exceeds(instance.limits.bytes) {
                return ControlFlow::Break(Status::Limit(Bound::Memory));
            }
        }
        ControlFlow::Continue(())
    }

    /// Takes an action one requirement and one effect at a time. False if it cannot be taken.
    #[inline]
    fn take(&mut self, tables: &Tables, action: u32, state: &mut [u64]) -> bool {
        if !tables.declared.requirements.get(action).iter().all(|need| need.holds(state)) {
            return false;
        }
        self.ticks += 2;
        let effects = tables.declared.effects.get(action).iter();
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
