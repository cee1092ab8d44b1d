use std::sync::Arc;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::error::MAX_COUNT;
use super::fact::{Fact, FactKind};
use super::tables::{Declarations, Tables};
use super::{Effect, Flag, Integer, ProblemError, Requirement, Symbol};

/// Declares facts and actions, and builds [`Actions`].
///
/// Each action carries a `T`, which is what a plan is made of and which the planner never reads.
#[derive(Clone, Debug)]
pub struct ActionsDef<T> {
    payloads: Vec<T>,
    declared: Declarations,
}

/// The action that is being declared.
#[derive(Debug)]
pub struct ActionDef<'a>(&'a mut Declarations);

/// An action's position among its [`Actions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ActionId(pub(super) u32);

/// Checked and indexed actions, which any number of problems can share. Cheap to clone.
#[derive(Debug)]
pub struct Actions<T>(Arc<(Vec<T>, Tables)>);

impl<T> ActionsDef<T> {
    /// No facts and no actions.
    pub fn new() -> Self {
        Self { payloads: Vec::with_capacity(Declarations::USUAL), declared: Declarations::new() }
    }

    /// Declares a fact that is true or false.
    pub fn flag(&mut self) -> Flag {
        Flag(self.fact(FactKind::Flag))
    }

    /// Declares a fact that is a whole number.
    pub fn integer(&mut self) -> Integer {
        Integer(self.fact(FactKind::Integer))
    }

    /// Declares a fact that is one of several things.
    pub fn symbol(&mut self) -> Symbol {
        Symbol(self.fact(FactKind::Symbol))
    }

    /// Declares an action, with what it costs unless a [`Problem`](super::Problem) says otherwise.
    pub fn action(&mut self, payload: T, cost: f64) -> ActionDef<'_> {
        self.payloads.push(payload);
        self.declared.costs.push(cost);
        self.declared.requirements.open();
        self.declared.effects.open();
        ActionDef(&mut self.declared)
    }

    /// Declares an action with parameters: `schema` is called with every way of taking one object
    /// from each list, and declares the action for those that make sense.
    pub fn ground<O: Copy, const N: usize>(
        &mut self,
        objects: [&[O]; N],
        mut schema: impl FnMut(&mut Self, [O; N]),
    ) -> Result<(), ProblemError> {
        let ways = objects.iter().fold(1_usize, |ways, list| ways.saturating_mul(list.len()));
        if ways > MAX_COUNT {
            return Err(ProblemError::TooLarge);
        }
        for way in 0..ways {
            let mut stride = ways;
            let binding = objects.map(|list| {
                stride /= list.len();
                list[way / stride % list.len()]
            });
            schema(self, binding);
        }
        Ok(())
    }

    /// Checks and indexes what has been declared.
    pub fn build(self) -> Result<Actions<T>, ProblemError> {
        if self.payloads.len() != self.declared.costs.len() {
            return Err(ProblemError::Foreign);
        }
        Ok(Actions(Arc::new((self.payloads, Tables::new(self.declared)?))))
    }

    fn fact(&mut self, kind: FactKind) -> Fact {
        let fact = Fact::after(self.declared.facts.last(), kind);
        self.declared.facts.push(fact);
        fact
    }
}

impl<T> Default for ActionsDef<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl ActionDef<'_> {
    /// It can be taken only when this holds.
    pub fn needs(&mut self, requirement: Requirement) -> &mut Self {
        self.0.requirements.push(requirement);
        self
    }

    /// It has this effect. Each of its effects must be on a different fact.
    pub fn does(&mut self, effect: Effect) -> &mut Self {
        self.0.effects.push(effect);
        self
    }

    /// Its handle, by which a problem gives it another cost or disables it.
    pub fn id(&self) -> ActionId {
        ActionId(self.0.costs.len() as u32 - 1)
    }
}

impl<T> Actions<T> {
    /// Every action with what it carries, in the order declared.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (ActionId, &T)> {
        self.0.0.iter().enumerate().map(|(number, payload)| (ActionId(number as u32), payload))
    }

    pub(super) fn payload(&self, action: u32) -> &T {
        &self.0.0[action as usize]
    }

    pub(super) fn tables(&self) -> &Tables {
        &self.0.1
    }
}

impl<T> Clone for Actions<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }

    fn clone_from(&mut self, source: &Self) {
        // Threads that plan with the same actions would otherwise contend for the count.
        if !Arc::ptr_eq(&self.0, &source.0) {
            *self = source.clone();
        }
    }
}

/// Only what was declared is saved. Loading checks and indexes it again.
impl<T: Serialize> Serialize for Actions<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.0.0, &self.tables().declared).serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Actions<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (payloads, declared) = Deserialize::deserialize(deserializer)?;
        ActionsDef { payloads, declared }.build().map_err(D::Error::custom)
    }
}
