use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use townsfolk_core::Meter;

use super::Problem;
use super::astar::{AStar, TICKS_PER_UNIT};

/// The search for a [`Problem`]'s cheapest plan.
///
/// The search keeps the facts and costs that it began with. It finds the same plan for the same total of units,
/// however those are split between calls, and wherever it is saved and loaded.
#[derive(Clone, Debug)]
pub struct Search<T> {
    problem: Problem<T>,
    astar: AStar,
    /// Units paid so far.
    paid: u64,
}

/// Where [`Search::run`] got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// There is a plan: see [`Search::steps`].
    Found,
    /// It is proved that there is none.
    Unsolvable,
    /// The search met a bound, and there may or may not be a plan.
    Limit(Bound),
    /// The units ran out. Run again to go on.
    Paused,
}

/// What stopped a search short of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bound {
    /// [`Limits::expansions`](super::Limits::expansions).
    Expansions,
    /// [`Limits::bytes`](super::Limits::bytes).
    Memory,
    /// All that is left to try would take an integer out of the range of `i32`.
    Overflow,
}

impl<T> Search<T> {
    /// A search that has done nothing yet.
    pub fn new(problem: Problem<T>) -> Self {
        Self { problem, astar: AStar::default(), paid: 0 }
    }

    /// Starts over on a copy of `problem`. Only buffers are kept, so once they have grown to fit,
    /// neither this nor [`run`](Self::run) allocates.
    pub fn begin(&mut self, problem: &Problem<T>) {
        self.problem.clone_from(problem);
        self.astar.reset();
        self.paid = 0;
    }

    /// Searches for as long as `meter` allows.
    ///
    /// A search makes progress even on one unit a call. The last expansion of a call may cost more than is left,
    /// and later calls pay that debt first.
    pub fn run(&mut self, meter: &mut Meter) -> Status {
        let affordable = self.paid + u64::from(meter.left());
        let (tables, instance) = (self.problem.actions.tables(), &self.problem.instance);
        self.astar.run(tables, instance, affordable * TICKS_PER_UNIT, u64::MAX);
        let due = self.due();
        let units = due.min(affordable) - self.paid;
        if meter.pay(units as u32) {
            self.paid += units;
        }
        self.astar.end.filter(|_| self.paid == due).unwrap_or(Status::Paused)
    }

    /// Searches to the end, unmetered. The problem's [`Limits`](super::Limits) still hold.
    pub fn finish(&mut self) -> Status {
        loop {
            match self.run(&mut Meter::new(u32::MAX)) {
                Status::Paused => {}
                end => return end,
            }
        }
    }

    /// What the plan's actions carry, in order. Empty until a plan is found.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = &T> {
        self.astar.plan.iter().map(|&action| self.problem.actions.payload(action))
    }

    /// What those steps cost this character.
    pub fn cost(&self) -> f64 {
        let costs =
            self.astar.plan.iter().filter_map(|&it| self.problem.instance.costs[it as usize]);
        costs.fold(0.0, |sum, cost| sum + cost)
    }

    /// How many states have been expanded.
    pub fn expanded(&self) -> u64 {
        self.astar.expanded
    }

    fn due(&self) -> u64 {
        self.astar.ticks.div_ceil(TICKS_PER_UNIT)
    }
}

/// A save is the problem and two counts, however many states the search holds.
#[derive(Serialize, Deserialize)]
struct SavedSearch<P> {
    problem: P,
    moves: u64,
    paid: u64,
}

impl<T: Serialize> Serialize for Search<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedSearch { problem: &self.problem, moves: self.astar.moves, paid: self.paid }
            .serialize(serializer)
    }
}

/// Loading makes the same moves again, so it takes as long as they did and trusts no saved index.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Search<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedSearch { problem, moves, paid } = Deserialize::deserialize(deserializer)?;
        let mut search = Self { problem, astar: AStar::default(), paid };
        search.astar.run(
            search.problem.actions.tables(),
            &search.problem.instance,
            u64::MAX,
            moves,
        );
        if search.astar.moves != moves || paid > search.due() {
            return Err(D::Error::custom("a saved search does not fit its problem"));
        }
        Ok(search)
    }
}
