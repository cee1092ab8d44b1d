use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::error::{MAX_WEIGHT, check_cost};
use super::tables::Tables;
use super::{ActionId, Actions, Effect, ProblemError, Requirement};

/// What one character believes and wants, and what each of some [`Actions`] costs them.
#[derive(Debug, Serialize)]
pub struct Problem<T> {
    pub(super) actions: Actions<T>,
    #[serde(rename = "terms")]
    pub(super) instance: Instance,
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

/// The part of a problem that is one character's own. The actions are shared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Instance {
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
        let instance = Instance {
            start: vec![0; tables.words],
            goal: Vec::new(),
            costs: tables.declared.costs.iter().copied().map(Some).collect(),
            weight: 1.0,
            limits: Limits::default(),
        };
        Self { actions, instance }
    }

    /// The actions that it is posed over.
    pub fn actions(&self) -> &Actions<T> {
        &self.actions
    }

    /// Changes the state that a plan starts from.
    pub fn given(&mut self, effect: Effect) -> Result<&mut Self, ProblemError> {
        self.actions.tables().declared.check_fact(effect.fact)?;
        effect.apply(&mut self.instance.start).ok_or(ProblemError::Overflow)?;
        Ok(self)
    }

    /// Adds to the goal. All of it must hold at the end of a plan.
    pub fn want(&mut self, requirement: Requirement) -> Result<&mut Self, ProblemError> {
        self.actions.tables().declared.check_fact(requirement.fact)?;
        self.instance.goal.push(requirement);
        Ok(self)
    }

    /// Empties the goal.
    pub fn clear_goal(&mut self) -> &mut Self {
        self.instance.goal.clear();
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
        self.instance.weight = check_weight(weight)?;
        Ok(self)
    }

    /// Bounds the search.
    pub fn set_limits(&mut self, limits: Limits) -> &mut Self {
        self.instance.limits = limits;
        self
    }

    /// The number of actions, requirements and effects, which is what building it took.
    pub(crate) fn size(&self) -> usize {
        self.actions.tables().size()
    }

    fn price(&mut self, action: ActionId, cost: Option<f64>) -> Result<&mut Self, ProblemError> {
        *self.instance.costs.get_mut(action.0 as usize).ok_or(ProblemError::Foreign)? = cost;
        Ok(self)
    }
}

impl<T: PartialEq> Problem<T> {
    /// Whether `steps` can be taken in turn from the start, and end at the goal. Where several
    /// actions carry the same payload, the first that can be taken is.
    pub fn is_solved_by(&self, steps: &[T]) -> bool {
        let (declared, mut state) = (&self.actions.tables().declared, self.instance.start.clone());
        let take = |step: &T| {
            let mut actions = self.actions.iter().zip(&self.instance.costs);
            let found = actions.find(|((action, payload), cost)| {
                cost.is_some()
                    && *payload == step
                    && declared.requirements.get(action.0).iter().all(|need| need.holds(&state))
            });
            found.is_some_and(|((action, _), _)| {
                declared
                    .effects
                    .get(action.0)
                    .iter()
                    .all(|effect| effect.apply(&mut state).is_some())
            })
        };
        steps.iter().all(take) && self.instance.goal.iter().all(|goal| goal.holds(&state))
    }

    /// Disables every action that carries one of `payloads`.
    pub(crate) fn avoid(&mut self, payloads: &[T]) {
        for ((_, payload), cost) in self.actions.iter().zip(&mut self.instance.costs) {
            cost.take_if(|_| payloads.contains(payload));
        }
    }
}

impl<T> Clone for Problem<T> {
    fn clone(&self) -> Self {
        Self { actions: self.actions.clone(), instance: self.instance.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        let Instance { start, goal, costs, weight, limits } = &source.instance;
        self.actions.clone_from(&source.actions);
        self.instance.start.clone_from(start);
        self.instance.goal.clone_from(goal);
        self.instance.costs.clone_from(costs);
        (self.instance.weight, self.instance.limits) = (*weight, *limits);
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Problem<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct SavedProblem<T> {
            actions: Actions<T>,
            #[serde(rename = "terms")]
            instance: Instance,
        }
        let SavedProblem { actions, instance } = SavedProblem::deserialize(deserializer)?;
        instance.check(actions.tables()).map_err(D::Error::custom)?;
        Ok(Self { actions, instance })
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { expansions: 100_000, bytes: 32 << 20 }
    }
}

impl Instance {
    fn check(&self, tables: &Tables) -> Result<(), ProblemError> {
        if self.start.len() != tables.words || self.costs.len() != tables.packed.len() {
            return Err(ProblemError::Foreign);
        }
        check_weight(self.weight)?;
        self.costs.iter().flatten().try_for_each(|cost| check_cost(*cost).map(drop))?;
        self.goal.iter().try_for_each(|goal| tables.declared.check_fact(goal.fact))
    }
}

fn check_weight(weight: f64) -> Result<f64, ProblemError> {
    if (1.0..=MAX_WEIGHT).contains(&weight) {
        Ok(weight)
    } else {
        Err(ProblemError::Weight(weight))
    }
}
