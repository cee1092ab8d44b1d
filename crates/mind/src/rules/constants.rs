//! The people, places, things and groups that tasks and deeds name by key, as in `find(tam)`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{Concept, PlaceId, SettlementId};

use super::{Identity, TaskValue};

/// What one [`TaskValue::Constant`] names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ConstantDef {
    /// The person with this key.
    Person(String),
    /// The thing with this key, which is of this kind.
    Thing(String, Concept),
    /// The group with this key.
    Group(String),
    /// This place.
    Place(PlaceId),
}

/// What each constant stands for in one world. It is `None` where there is no such person, place, thing or group.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Constants {
    /// For those who live in a settlement that content wrote.
    pub written: Vec<Option<TaskValue>>,
    /// For those who live in each generated settlement, which has copies of its own.
    pub generated: BTreeMap<SettlementId, Vec<Option<TaskValue>>>,
}

/// Arguments in which no value depends on who is asking.
pub type Resolved = SmallVec<[TaskValue; 4]>;

impl Constants {
    /// `args` as they are for `me`, who is `here`. `None` if a constant stands for nothing.
    pub fn resolve(&self, me: Identity, here: PlaceId, args: &[TaskValue]) -> Option<Resolved> {
        let resolve = |value: &TaskValue| match *value {
            TaskValue::Me => Some(TaskValue::Person(me.id)),
            TaskValue::Here => Some(TaskValue::Place(here)),
            TaskValue::Home => Some(TaskValue::Place(me.home)),
            TaskValue::Work => Some(TaskValue::Place(me.work)),
            TaskValue::Constant(number) => {
                let values = self.generated.get(&me.home.settlement()).unwrap_or(&self.written);
                *values.get(usize::from(number))?
            }
            other => Some(other),
        };
        args.iter().map(resolve).collect()
    }
}
