use super::Requirement;
use super::fact::{Change, Comparison, Fact, Kind};
use super::focus::{Focus, refill};
use super::problem::Terms;
use super::tables::Tables;

/// A lower bound on the cost from a state to the goal.
///
/// It is a sum of gauges and landmarks, both found once, at the start. A *landmark* is a set of
/// actions of which every plan takes one, so a path that has taken none of them still has to pay
/// for it. Each term is priced out of what the earlier ones left of the actions' costs. No cost is
/// counted twice, and so the sum never overestimates.
#[derive(Clone, Debug, Default)]
pub(super) struct Estimate {
    gauges: Vec<Gauge>,
    /// By landmark.
    prices: Vec<f64>,
    /// By action.
    shares: Vec<Share>,
    /// By atom.
    marks: Vec<Mark>,
    stack: Vec<u32>,
    cut: Vec<u32>,
}

/// A set of landmarks, a bit for each.
pub(super) type Landmarks = u64;

/// What an action has to do with the landmarks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bearing {
    /// Those that it is in.
    pub(super) passes: Landmarks,
    /// Those that can never be passed after it, as it uses up something that they need.
    pub(super) bars: Landmarks,
}

/// The least that it costs to move an integer in the goal by one.
#[derive(Clone, Copy, Debug)]
struct Gauge {
    fact: Fact,
    target: i32,
    rise: f64,
    fall: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Share {
    /// What is left of the action's cost.
    cost: f64,
    bearing: Bearing,
    /// How many of the atoms that it needs are not free.
    unmet: u32,
    /// The last round that met it.
    round: u8,
    live: bool,
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    /// Its depth, or 0 once it is *free*: within reach of actions with no cost left.
    depth: u32,
    /// The last round that had it in its zone.
    round: u8,
}

impl Estimate {
    /// Prices the goal, which `focus` has found to be in reach. Returns how many actions it read.
    pub(super) fn prepare(&mut self, tables: &Tables, terms: &Terms, focus: &Focus) -> usize {
        self.gauges.clear();
        self.prices.clear();
        self.marks.clear();
        self.marks.extend(focus.depths.iter().map(|&depth| Mark { depth, round: 0 }));
        refill(&mut self.shares, tables.shapes.len(), Share::default());
        for &action in &focus.live {
            let share = &mut self.shares[action as usize];
            share.cost = terms.costs[action as usize].unwrap_or_default();
            (share.unmet, share.live) = (focus.roles[action as usize].unmet, true);
        }

        for goal in terms.goal.iter().filter(|goal| goal.fact.kind == Kind::Integer) {
            self.add_gauge(tables, goal);
        }
        self.stack.clear();
        self.stack.extend(focus.live.iter().filter(|&&it| self.shares[it as usize].is_free()));
        self.spread(tables);

        let mut read = 0;
        for (part, _) in (0..).zip(&terms.goal).filter(|(_, goal)| !goal.holds(&terms.start)) {
            let helpers = focus.helpers.get(part);
            while self.prices.len() < Landmarks::BITS as usize
                && !helpers.iter().any(|&action| self.shares[action as usize].is_free())
            {
                read += self.find_cut(tables, helpers);
                self.find_bars(tables);
                self.add_landmark(tables);
            }
        }
        read
    }

    pub(super) fn has_gauges(&self) -> bool {
        !self.gauges.is_empty()
    }

    pub(super) fn all(&self) -> Landmarks {
        Landmarks::MAX.unbounded_shr(Landmarks::BITS - self.prices.len() as u32)
    }

    pub(super) fn bearing(&self, action: u32) -> Bearing {
        self.shares[action as usize].bearing
    }

    #[inline]
    pub(super) fn price(&self, mut landmarks: Landmarks) -> f64 {
        let mut sum = 0.0;
        while landmarks != 0 {
            sum += self.prices[landmarks.trailing_zeros() as usize];
            landmarks &= landmarks - 1;
        }
        sum
    }

    /// What the gauges read. Infinite if an integer must move in a way that nothing moves it.
    #[inline]
    pub(super) fn gauge(&self, state: &[u64]) -> f64 {
        self.gauges.iter().fold(0.0, |sum, gauge| {
            sum + match i64::from(gauge.target) - i64::from(gauge.fact.read(state)) {
                0 => 0.0,
                gap @ 1.. => gap as f64 * gauge.rise,
                gap => -gap as f64 * gauge.fall,
            }
        })
    }

    fn add_gauge(&mut self, tables: &Tables, goal: &Requirement) {
        let changes = tables.changes.get(goal.fact.number);
        let is_live = |action: u32| self.shares[action as usize].live;
        if changes.iter().any(|&(action, effect)| effect.change == Change::Set && is_live(action)) {
            return;
        }
        let mut rate = |sign: i32| {
            let moves = changes
                .iter()
                .filter(|(_, effect)| effect.value.signum() == sign)
                .map(|(action, effect)| (*action as usize, f64::from(effect.value).abs()));
            let rate = moves
                .clone()
                .filter(|&(action, _)| self.shares[action].live)
                .map(|(action, by)| self.shares[action].cost / by)
                .fold(f64::INFINITY, f64::min);
            for (action, by) in moves {
                self.shares[action].cost = (self.shares[action].cost - rate * by).max(0.0);
            }
            rate
        };
        let (rise, fall) = match goal.comparison {
            Comparison::Is => (rate(1), rate(-1)),
            Comparison::AtLeast => (rate(1), 0.0),
            Comparison::AtMost => (0.0, rate(-1)),
            Comparison::IsNot => return,
        };
        self.gauges.push(Gauge { fact: goal.fact, target: goal.value, rise, fall });
    }

    /// Grows a zone of false atoms back from a goal's `helpers`, through the actions with no cost left, and
    /// gathers the actions that lead into it from outside. Every plan has to enter the zone, so
    /// they are a landmark. This is LM-cut, with depths that are not worked out again each round.
    fn find_cut(&mut self, tables: &Tables, helpers: &[u32]) -> usize {
        let Self { prices, shares, marks, stack, cut, .. } = self;
        let (round, mut read) = (prices.len() as u8 + 1, 0);
        cut.clear();
        helpers.iter().for_each(|&helper| stack.push(helper));
        while let Some(action) = stack.pop() {
            read += 1;
            let share = &mut shares[action as usize];
            if !share.live || std::mem::replace(&mut share.round, round) == round {
                continue;
            }
            if share.cost > 0.0 {
                cut.push(action);
                continue;
            }
            let rank = |atom: &&u32| match marks[**atom as usize] {
                mark if mark.round == round => u32::MAX,
                mark => mark.depth,
            };
            if let Some(&atom) = tables.needs.get(action).iter().max_by_key(rank)
                && std::mem::replace(&mut marks[atom as usize].round, round) != round
            {
                tables.givers.get(atom).iter().for_each(|&giver| stack.push(giver));
            }
        }
        let is_outside = |&atom: &u32| marks[atom as usize].round != round;
        cut.retain(|&action| tables.needs.get(action).iter().all(is_outside));
        read
    }

    /// Finds what every action of the cut needs and nothing renews, and the actions that use it up.
    fn find_bars(&mut self, tables: &Tables) {
        let Some((&first, others)) = self.cut.split_first() else { return };
        for atom in tables.needs.get(first) {
            if tables.givers.get(*atom).iter().any(|&giver| self.shares[giver as usize].live)
                || !others.iter().all(|&other| tables.needs.get(other).contains(atom))
            {
                continue;
            }
            let need = &tables.atoms[*atom as usize];
            for (action, effect) in tables.changes.get(need.fact.number) {
                if effect.change == Change::Set && !need.admits(effect.value) {
                    self.shares[*action as usize].bearing.bars |= 1 << self.prices.len();
                }
            }
        }
    }

    fn add_landmark(&mut self, tables: &Tables) {
        let costs = self.cut.iter().map(|&action| self.shares[action as usize].cost);
        let price = costs.reduce(f64::min).unwrap_or_default();
        for &action in &self.cut {
            let share = &mut self.shares[action as usize];
            share.cost -= price;
            share.bearing.passes |= 1 << self.prices.len();
            if share.is_free() {
                self.stack.push(action);
            }
        }
        self.prices.push(price);
        self.spread(tables);
    }

    /// Frees all that follows from the free actions on the stack.
    fn spread(&mut self, tables: &Tables) {
        while let Some(action) = self.stack.pop() {
            for &atom in tables.gives.get(action) {
                if std::mem::take(&mut self.marks[atom as usize].depth) == 0 {
                    continue;
                }
                for &user in tables.users.get(atom) {
                    let share = &mut self.shares[user as usize];
                    share.unmet = share.unmet.saturating_sub(1);
                    if share.is_free() {
                        self.stack.push(user);
                    }
                }
            }
        }
    }
}

impl Share {
    #[inline]
    fn is_free(&self) -> bool {
        self.live && self.unmet == 0 && self.cost == 0.0
    }
}
