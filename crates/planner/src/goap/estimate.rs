use super::Requirement;
use super::fact::{Comparison, EffectKind, Fact, FactKind};
use super::focus::{Focus, refill};
use super::problem::Instance;
use super::tables::Tables;

/// A lower bound on the cost from a state to the goal.
///
/// It is a sum of integer bounds and landmarks, both found once, at the start. A *landmark* is a set of actions of
/// which every plan takes one, so a path that has taken none of them still has to pay for one. Each term is priced
/// from what the earlier terms left of the actions' costs. No cost is counted twice, and so the sum never
/// overestimates.
#[derive(Clone, Debug, Default)]
pub(super) struct Estimate {
    integer_bounds: Vec<IntegerBound>,
    /// By landmark.
    prices: Vec<f64>,
    /// By action.
    by_action: Vec<ActionEstimate>,
    /// By atom: its depth, or 0 once it is *free*, in reach of actions with no cost left.
    depths: Vec<u32>,
    /// Free actions whose atoms have yet to be freed.
    freed: Vec<u32>,
    /// The actions that lead into the zone from outside it.
    cut: Vec<u32>,
}

/// A set of landmarks, a bit for each.
pub(super) type Landmarks = u64;

/// What an action has to do with the landmarks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LandmarkUse {
    /// The landmarks that include the action.
    pub(super) passes: Landmarks,
    /// The landmarks that can never be passed after the action, because it uses up something that they need.
    pub(super) bars: Landmarks,
}

/// The least that it costs to move an integer in the goal by one.
#[derive(Clone, Copy, Debug)]
struct IntegerBound {
    fact: Fact,
    target: i32,
    rise: f64,
    fall: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct ActionEstimate {
    /// What is left of the action's cost.
    cost: f64,
    landmark_use: LandmarkUse,
    /// How many of the atoms that it needs are not free.
    unmet: u32,
    /// The number of the last zone that it led into, or one more if it needs an atom in that zone.
    /// Zones have even numbers, from 2.
    zone: u8,
    live: bool,
}

impl Estimate {
    /// Prices the goal, which `focus` has found to be in reach. Returns how many actions it read.
    pub(super) fn prepare(&mut self, tables: &Tables, instance: &Instance, focus: &Focus) -> usize {
        self.integer_bounds.clear();
        self.prices.clear();
        self.depths.clone_from(&focus.depths);
        refill(&mut self.by_action, tables.packed.len(), ActionEstimate::default());
        let by_action = &mut self.by_action[..];
        for &action in &focus.live {
            let estimate = &mut by_action[action as usize];
            estimate.cost = instance.costs[action as usize].unwrap_or_default();
            (estimate.unmet, estimate.live) = (focus.relevances[action as usize].unmet, true);
        }

        for goal in instance.goal.iter().filter(|goal| goal.fact.kind == FactKind::Integer) {
            self.add_integer_bound(tables, goal);
        }
        for &action in &focus.live {
            if self.by_action[action as usize].is_free() {
                self.freed.push(action);
            }
        }
        self.spread(tables);

        let (mut zone, mut read) = (0, 0);
        for (part, _) in (0..).zip(&instance.goal).filter(|(_, goal)| !goal.holds(&instance.start))
        {
            let helpers = focus.helpers.get(part);
            while !self.is_full()
                && !helpers.iter().any(|&it| self.by_action[it as usize].is_free())
            {
                zone += 2;
                self.cut.clear();
                admit(helpers, zone, &mut self.by_action, &mut self.cut);
                // Until something is freed, the next zone would only begin as this one has.
                while self.freed.is_empty() && !self.is_full() {
                    read += self.widen(tables, zone);
                    self.find_bars(tables);
                    self.add_landmark();
                }
                self.spread(tables);
            }
        }
        read
    }

    pub(super) fn has_integer_bounds(&self) -> bool {
        !self.integer_bounds.is_empty()
    }

    pub(super) fn all(&self) -> Landmarks {
        Landmarks::MAX.unbounded_shr(Landmarks::BITS - self.prices.len() as u32)
    }

    /// Whether all of `action`'s cost went into the estimate, and it passes only what is `ahead`.
    #[inline]
    pub(super) fn is_exact(&self, action: u32, ahead: Landmarks) -> bool {
        let ActionEstimate { cost, landmark_use: LandmarkUse { passes, .. }, .. } =
            self.by_action[action as usize];
        passes & !ahead == 0 && passes != 0 && cost == 0.0
    }

    pub(super) fn landmark_use(&self, action: u32) -> LandmarkUse {
        self.by_action[action as usize].landmark_use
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

    /// The least cost of moving the goal's integers from `state` to their targets. It is infinite if an integer
    /// must move in a direction in which no action moves it.
    #[inline]
    pub(super) fn integer_cost(&self, state: &[u64]) -> f64 {
        self.integer_bounds.iter().fold(0.0, |sum, bound| {
            sum + match i64::from(bound.target) - i64::from(bound.fact.read(state)) {
                0 => 0.0,
                gap @ 1.. => gap as f64 * bound.rise,
                gap => -gap as f64 * bound.fall,
            }
        })
    }

    fn add_integer_bound(&mut self, tables: &Tables, goal: &Requirement) {
        let changes = tables.changes.get(goal.fact.number);
        let is_live = |action: u32| self.by_action[action as usize].live;
        if changes
            .iter()
            .any(|&(action, effect)| effect.change == EffectKind::Set && is_live(action))
        {
            return;
        }
        let mut rate = |sign: i32| {
            let moves = changes
                .iter()
                .filter(|(_, effect)| effect.value.signum() == sign)
                .map(|(action, effect)| (*action as usize, f64::from(effect.value).abs()));
            let rate = moves
                .clone()
                .filter(|&(action, _)| self.by_action[action].live)
                .map(|(action, by)| self.by_action[action].cost / by)
                .fold(f64::INFINITY, f64::min);
            for (action, by) in moves {
                self.by_action[action].cost = (self.by_action[action].cost - rate * by).max(0.0);
            }
            rate
        };
        let (rise, fall) = match goal.comparison {
            Comparison::Is => (rate(1), rate(-1)),
            Comparison::AtLeast => (rate(1), 0.0),
            Comparison::AtMost => (0.0, rate(-1)),
            Comparison::IsNot => return,
        };
        self.integer_bounds.push(IntegerBound { fact: goal.fact, target: goal.value, rise, fall });
    }

    fn is_full(&self) -> bool {
        self.prices.len() == Landmarks::BITS as usize
    }

    /// Grows a zone of false atoms back from the goal, until every action that leads into it has
    /// some cost left. Every plan has to enter the zone, so those actions are a landmark. This is
    /// LM-cut, with depths that are not worked out again for each cut.
    fn widen(&mut self, tables: &Tables, zone: u8) -> usize {
        let (by_action, depths, cut) = (&mut self.by_action[..], &self.depths[..], &mut self.cut);
        let mut read = 0;
        while let Some(&action) = cut.get(read) {
            read += 1;
            let estimate = &by_action[action as usize];
            if estimate.cost == 0.0
                && estimate.zone == zone
                && let Some(&atom) =
                    tables.needs.get(action).iter().max_by_key(|&&atom| depths[atom as usize])
            {
                for &user in tables.users.get(atom) {
                    by_action[user as usize].zone = zone + 1;
                }
                admit(tables.givers.get(atom), zone, by_action, cut);
            }
        }
        let mut kept = 0;
        for at in 0..read {
            cut[kept] = cut[at];
            kept += usize::from(by_action[cut[at] as usize].zone == zone);
        }
        cut.truncate(kept);
        read
    }

    /// Finds the atoms that every action of the cut needs and that no action restores. An action that undoes such
    /// an atom bars the cut's landmark.
    fn find_bars(&mut self, tables: &Tables) {
        let Some((&first, others)) = self.cut.split_first() else { return };
        for atom in tables.needs.get(first) {
            if tables.givers.get(*atom).iter().any(|&giver| self.by_action[giver as usize].live)
                || !others.iter().all(|&other| tables.needs.get(other).contains(atom))
            {
                continue;
            }
            let need = &tables.atoms[*atom as usize];
            for (action, effect) in tables.changes.get(need.fact.number) {
                if effect.change == EffectKind::Set && !need.admits(effect.value) {
                    self.by_action[*action as usize].landmark_use.bars |= 1 << self.prices.len();
                }
            }
        }
    }

    fn add_landmark(&mut self) {
        let costs = self.cut.iter().map(|&action| self.by_action[action as usize].cost);
        let price = costs.reduce(|low, it| if it < low { it } else { low }).unwrap_or_default();
        for &action in &self.cut {
            let estimate = &mut self.by_action[action as usize];
            estimate.cost -= price;
            estimate.landmark_use.passes |= 1 << self.prices.len();
            if estimate.is_free() {
                self.freed.push(action);
            }
        }
        self.prices.push(price);
    }

    /// Frees all that follows from the actions that have been freed.
    fn spread(&mut self, tables: &Tables) {
        let (by_action, depths) = (&mut self.by_action[..], &mut self.depths[..]);
        while let Some(action) = self.freed.pop() {
            for &atom in tables.gives.get(action) {
                if std::mem::take(&mut depths[atom as usize]) == 0 {
                    continue;
                }
                for &user in tables.users.get(atom) {
                    let estimate = &mut by_action[user as usize];
                    estimate.unmet = estimate.unmet.saturating_sub(1);
                    if estimate.is_free() {
                        self.freed.push(user);
                    }
                }
            }
        }
    }
}

/// Adds to the cut those of `actions` that are live and new to the zone.
#[inline(always)]
fn admit(actions: &[u32], zone: u8, by_action: &mut [ActionEstimate], cut: &mut Vec<u32>) {
    for &action in actions {
        let estimate = &mut by_action[action as usize];
        if estimate.live && estimate.zone < zone {
            estimate.zone = zone;
            cut.push(action);
        }
    }
}

impl ActionEstimate {
    #[inline]
    fn is_free(&self) -> bool {
        self.unmet == 0 && self.cost == 0.0 && self.live
    }
}
