//! The game's own numbers for entities, so that it need not keep a table beside each save.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use townsfolk_core::Subject;

/// Pairs of an entity and an id. No entity and no id is in two pairs.
///
/// A game may number everything in its world, so a snapshot shares the pairs.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "BTreeMap<Subject, u64>")]
pub(crate) struct GameIds {
    ids: Arc<BTreeMap<Subject, u64>>,
    entities: Arc<BTreeMap<u64, Subject>>,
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
        let ids = Arc::make_mut(&mut self.ids);
        Arc::make_mut(&mut self.entities).insert(id, entity).map(|holder| ids.remove(&holder));
        ids.insert(entity, id);
    }

    pub(crate) fn remove(&mut self, entity: Subject) {
        if let Some(id) = self.id_of(entity) {
            Arc::make_mut(&mut self.ids).remove(&entity);
            Arc::make_mut(&mut self.entities).remove(&id);
        }
    }
}

impl From<BTreeMap<Subject, u64>> for GameIds {
    fn from(ids: BTreeMap<Subject, u64>) -> Self {
        let entities = Arc::new(ids.iter().map(|(entity, id)| (*id, *entity)).collect());
        Self { ids: Arc::new(ids), entities }
    }
}

impl Serialize for GameIds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.ids.serialize(serializer)
    }
}
