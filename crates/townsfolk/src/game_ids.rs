//! The game's own numbers for entities, so that it need not keep a table beside each save.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};
use townsfolk_core::Subject;

/// Pairs of an entity and an id. No entity and no id is in two pairs.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "BTreeMap<Subject, u64>")]
pub(crate) struct GameIds {
    ids: BTreeMap<Subject, u64>,
    entities: BTreeMap<u64, Subject>,
}

impl GameIds {
    pub(crate) fn id_of(&self, entity: Subject) -> Option<u64> {
        self.ids.get(&entity).copied()
    }

    pub(crate) fn entity_with(&self, id: u64) -> Option<Subject> {
        self.entities.get(&id).copied()
    }

    /// Pairs `entity` with `id`, in place of any pair that either was in.
    pub(crate) fn insert(&mut self, entity: Subject, id: u64) {
        self.remove(entity);
        self.entities.insert(id, entity).map(|holder| self.ids.remove(&holder));
        self.ids.insert(entity, id);
    }

    pub(crate) fn remove(&mut self, entity: Subject) {
        self.ids.remove(&entity).map(|id| self.entities.remove(&id));
    }
}

impl From<BTreeMap<Subject, u64>> for GameIds {
    fn from(ids: BTreeMap<Subject, u64>) -> Self {
        Self { entities: ids.iter().map(|(entity, id)| (*id, *entity)).collect(), ids }
    }
}

impl Serialize for GameIds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.ids.serialize(serializer)
    }
}
