//! The kinds and the deeds that content defines.

use townsfolk_core::{Concept, DeedId, is_vacant};

use crate::World;

impl World {
    /// Every concept.
    pub fn concepts(&self) -> impl Iterator<Item = Concept> {
        (0..=u16::MAX)
            .map(Concept)
            .map_while(|concept| Some((concept, self.concept_key(concept)?)))
            .filter(|(_, key)| !is_vacant(key))
            .map(|(concept, _)| concept)
    }

    /// The concept that content calls `key`.
    pub fn find_concept(&self, key: &str) -> Option<Concept> {
        self.defs.catalog().concepts.find(key)
    }

    /// Whether `concept` is `wider`, or lies under it in the ontology.
    pub fn is_a(&self, concept: Concept, wider: Concept) -> bool {
        self.defs.catalog().concepts.is_a(concept, wider)
    }

    /// What content calls `concept`.
    pub fn concept_key(&self, concept: Concept) -> Option<&str> {
        self.defs.catalog().concepts.get(concept).map(|def| def.key.as_str())
    }

    /// What people call a thing of the kind `concept`.
    pub fn concept_name(&self, concept: Concept) -> Option<&str> {
        self.defs.catalog().concepts.get(concept).map(|def| def.name.as_str())
    }

    /// What content calls `deed`.
    pub fn deed_key(&self, deed: DeedId) -> Option<&str> {
        self.defs.catalog().deed(deed).map(|def| def.key.as_str())
    }

    /// What someone who does `deed` is said to do.
    pub fn deed_name(&self, deed: DeedId) -> Option<&str> {
        self.defs.catalog().deed(deed).map(|def| def.name.as_str())
    }
}
