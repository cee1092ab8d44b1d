use serde::{Deserialize, Serialize};
use townsfolk_core::{Catalog, Concept, PlaceId};
use townsfolk_memory::MemoryParams;
use townsfolk_planner::{Domain, TaskId};

use crate::{Routine, Value, Words};

/// How characters behave: the part of content that minds read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rules {
    /// Every task.
    pub domain: Domain<Words>,
    /// Indexed by [`ArchetypeId`].
    pub archetypes: Vec<Archetype>,
}

/// An archetype's position in the [`Rules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArchetypeId(pub u16);

/// A way of life that many characters share, such as a trade.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Archetype {
    /// What content calls it.
    pub key: String,
    /// Their day.
    pub routine: Routine,
    /// What they do when the routine's goal is over before its time.
    pub pastime: Option<Goal>,
    /// The kind of place that they work at, unless given one.
    pub works_at: Option<Concept>,
    /// The coins that they start with, unless given some.
    pub coins: u32,
    /// How their memory works, unless told otherwise.
    pub memory: MemoryParams,
}

/// A task with its arguments.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Goal {
    /// The task.
    pub task: TaskId,
    /// Its arguments.
    pub args: Vec<Value>,
}

impl Archetype {
    /// Where someone who lives at `home` works, given the `kinds` of their settlement's places in
    /// order: the first that suits, or else at home.
    pub fn workplace(
        &self,
        home: PlaceId,
        kinds: impl Iterator<Item = Concept>,
        catalog: &Catalog,
    ) -> PlaceId {
        let suits =
            |kind: Concept| self.works_at.is_some_and(|wanted| catalog.concepts.is_a(kind, wanted));
        (0..=u16::MAX)
            .zip(kinds)
            .find(|(_, kind)| suits(*kind))
            .map_or(home, |(index, _)| PlaceId::new(home.settlement(), index))
    }
}

impl Rules {
    /// The archetype with this id.
    pub fn archetype(&self, id: ArchetypeId) -> Option<&Archetype> {
        self.archetypes.get(usize::from(id.0))
    }

    /// The archetype that content calls `key`.
    pub fn find_archetype(&self, key: &str) -> Option<(ArchetypeId, &Archetype)> {
        (0..=u16::MAX)
            .map(ArchetypeId)
            .zip(&self.archetypes)
            .find(|(_, archetype)| archetype.key == key)
    }
}
