use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::error::{HEAVIEST, check_cost};
use super::tables::Tables;
use super::{ActionId, Actions, Effect, ProblemError, Requirement};

/// What one character believes and wants, and what each of some [`Actions`] costs them.
#[derive(Debug, Serialize)]
pub struct Problem<T> {
    pub(super) actions: Actions<T>,
    pub(super) terms: Terms,
}

/// How far a [`Search`](super::Search) may go before it answers that it ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// The most states to expand. 100,000 by default.
    pub expansions: u64,
    /// The most bytes of states to hold. 32 MiB by default. Buffers grow by doubling, so up to
    /// twice as much may be reserved.
    pub bytes: u64,
}

/// All of a problem that is not shared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Terms {
    pub(super) start: Vec<u64>,
    pub(super) goal: Vec<Requirement>,
    /// By action. A disabled action has none.
    pub(super) costs: Vec<Option<f64>>,
    pub(super) weight: f64,
    pub(super) limits: Limits,
}

impl<T> Problem<T> {
    /// Every fact is false or 0, nothing is wanted, and each action has its declared cost.
    pub fn new(actions: Actions<T>) -> Self {
        let tables = actions.tables();
        let terms = Terms {
            start: vec![0; tables.words],
            goal: Vec::new(),
            costs: tables.rules.costs.iter().copied().map(Some).collect(),
            weight: 1.0,
            limits: Limits::default(),
        };
        Self { actions, terms }
    }

    /// The actions that it is posed over.
    pub fn actions(&self) -> &Actions<T> {
        &self.actions
    }

    /// Changes the state that a plan starts from.
    pub fn given(&mut self, effect: Effect) -> Result<&mut Self, ProblemError> {
        self.actions.tables().rules.check_fact(effect.fact)?;
        effect.apply(&mut self.terms.start).ok_or(ProblemError::Overflow)?;
        Ok(self)
    }

    /// Adds to the goal. All of it must hold at the end of a plan.
    pub fn want(&mut self, requirement: Requirement) -> Result<&mut Self, ProblemError> {
        self.actions.tables().rules.check_fact(requirement.fact)?;
        self.terms.goal.push(requirement);
        Ok(self)
    }

    /// Empties the goal.
    pub fn clear_goal(&mut self) -> &mut Self {
        self.terms.goal.clear();
        self
    }

    /// Gives `action` another cost for this character, and enables it if it was disabled.
    pub fn set_cost(&mut self, action: ActionId, cost: f64) -> Result<&mut Self, ProblemError> {
        self.price(action, Some(check_cost(cost)?))
    }

    /// Keeps `action` out of this character's plans.
    pub fn disable(&mut self, action: ActionId) -> Result<&mut Self, ProblemError> {
        self.price(action, None)
    }

    /// Trades cost for speed: the plan costs at most `weight` times the cheapest. 1 by default.
    pub fn set_weight(&mut self, weight: f64) -> Result<&mut Self, ProblemError> {
        self.terms.weight = check_weight(weight)?;
        Ok(self)
    }

    /// Bounds the search.
    pub fn set_limits(&mut self, limits: Limits) -> &mut Self {
        self.terms.limits = limits;
        self
    }

    /// The number of actions, requirements and effects, which is what building it took.
    pub(crate) fn size(&self) -> usize {
        self.actions.tables().size()
    }

    fn price(&mut self, action: ActionId, cost: Option<f64>) -> Result<&mut Self, ProblemError> {
        *self.terms.costs.get_mut(action.0 as usize).ok_or(ProblemError::Foreign)? = cost;
        Ok(self)
    }
}

impl<T: PartialEq> Problem<T> {
    /// Whether `steps` can be taken in turn from the start, and end at the goal. Where several
    /// actions carry the same payload, the first that can be taken is.
    pub fn is_solved_by(&self, steps: &[T]) -> bool {
        let (rules, mut state) = (&self.actions.tables().rules, self.terms.start.clone());
        let take = |step: &T| {
            let mut actions = self.actions.iter().zip(&self.terms.costs);
            let found = actions.find(|((action, payload), cost)| {
                cost.is_some()
                    && *payload == step
                    && rules.requirements.get(action.0).iter().all(|need| need.holds(&state))
            });
            found.is_some_and(|((action, _), _)| {
                rules.effects.get(action.0).iter().all(|effect| effect.apply(&mut state).is_some())
            })
        };
        steps.iter().all(take) && self.terms.goal.iter().all(|goal| goal.holds(&state))
    }

    /// Disables every action that carries one of `payloads`.
    pub(crate) fn avoid(&mut self, payloads: &[T]) {
        for ((_, payload), cost) in self.actions.iter().zip(&mut self.terms.costs) {
            cost.take_if(|_| payloads.contains(payload));
        }
    }
}

impl<T> Clone for Problem<T> {
    fn clone(&self) -> Self {
        Self { actions: self.actions.clone(), terms: self.terms.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        let Terms { start, goal, costs, weight, limits } = &source.terms;
        self.actions.clone_from(&source.actions);
        self.terms.start.clone_from(start);
        self.terms.goal.clone_from(goal);
        self.terms.costs.clone_from(costs);
        (self.terms.weight, self.terms.limits) = (*weight, *limits);
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Problem<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Saved<T> {
            actions: Actions<T>,
            terms: Terms,
        }
        let Saved { actions, terms } = Saved::deserialize(deserializer)?;
        terms.check(actions.tables()).map_err(D::Error::custom)?;
        Ok(Self { actions, terms })
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { expansions: 100_000, bytes: 32 << 20 }
    }
}

impl Terms {
    fn check(&self, tables: &Tables) -> Result<(), ProblemError> {
        if self.start.len() != tables.words || self.costs.len() != tables.shapes.len() {
            return Err(ProblemError::Foreign);
        }
        check_weight(self.weight)?;
        self.costs.iter().flatten().try_for_each(|cost| check_cost(*cost).map(drop))?;
        self.goal.iter().try_for_each(|goal| tables.rules.check_fact(goal.fact))
    }
}

fn check_weight(weight: f64) -> Result<f64, ProblemError> {
    if (1.0..=HEAVIEST).contains(&weight) { Ok(weight) } else { Err(ProblemError::Weight(weight)) }
}
