use serde::{Deserialize, Serialize};

use crate::{Concept, Goods, Presence};

/// The names of a world's concepts, and which is a kind of which.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<ConceptDef>", into = "Vec<ConceptDef>")]
pub struct Concepts {
    defs: Vec<ConceptDef>,
    /// Each concept with all that lie under it, in the order of their numbers.
    families: Vec<Vec<Concept>>,
}

/// Creates a [`Concept`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConceptDef {
    /// What content calls it.
    pub key: String,
    /// What people call one.
    pub name: String,
    /// The wider concept that it is a kind of.
    pub parent: Option<Concept>,
    /// How things of this kind are kept and sold.
    pub goods: Goods,
    /// How easily things, places or events of this kind are noticed.
    pub presence: Presence,
}

impl Concepts {
    /// The longest chain of parents that is followed. Content refuses longer ones, and so cycles.
    pub const DEPTH: usize = 16;

    /// The definition of `concept`.
    #[inline]
    pub fn get(&self, concept: Concept) -> Option<&ConceptDef> {
        self.defs.get(concept.index())
    }

    /// How things of the kind `concept` are kept and sold.
    #[inline]
    pub fn goods(&self, concept: Concept) -> Goods {
        self.get(concept).map(|def| def.goods).unwrap_or_default()
    }

    /// How easily things, places or events of the kind `concept` are noticed.
    #[inline]
    pub fn presence(&self, concept: Concept) -> Presence {
        self.get(concept).map(|def| def.presence).unwrap_or_default()
    }

    /// The concept that content calls `key`.
    pub fn find(&self, key: &str) -> Option<Concept> {
        let keys = self.defs.iter().map(|def| def.key.as_str());
        crate::spelling::find(key, (0..=u16::MAX).map(Concept).zip(keys))
    }

    /// `concept`, then its parent, and so on up.
    pub fn lineage(&self, concept: Concept) -> impl Iterator<Item = Concept> + '_ {
        std::iter::successors(Some(concept), |concept| self.get(*concept)?.parent).take(Self::DEPTH)
    }

    /// Whether `concept` is `wider` or lies under it.
    #[inline]
    pub fn is_a(&self, concept: Concept, wider: Concept) -> bool {
        self.lineage(concept).any(|ancestor| ancestor == wider)
    }

    /// `concept` and all that lie under it.
    #[inline]
    pub fn family(&self, concept: Concept) -> &[Concept] {
        self.families.get(concept.index()).map_or(&[], Vec::as_slice)
    }
}

impl From<Vec<ConceptDef>> for Concepts {
    fn from(defs: Vec<ConceptDef>) -> Self {
        let mut families = vec![Vec::new(); defs.len()];
        let concepts = Self { defs, families: Vec::new() };
        for concept in (0..=u16::MAX).take(families.len()).map(Concept) {
            for ancestor in concepts.lineage(concept) {
                if let Some(family) = families.get_mut(ancestor.index()) {
                    family.push(concept);
                }
            }
        }
        Self { families, ..concepts }
    }
}

impl From<Concepts> for Vec<ConceptDef> {
    fn from(concepts: Concepts) -> Self {
        concepts.defs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_reaches_down_every_level() {
        let def = |key: &str, parent: Option<u16>| ConceptDef {
            key: key.into(),
            name: key.into(),
            parent: parent.map(Concept),
            goods: Goods::default(),
            presence: Presence::default(),
        };
        let concepts = Concepts::from(vec![
            def("item", None),
            def("tool", Some(0)),
            def("hammer", Some(1)),
            def("bread", Some(0)),
        ]);
        let [item, tool, hammer, bread] =
            ["item", "tool", "hammer", "bread"].map(|key| concepts.find(key).unwrap());
        assert_eq!(concepts.family(item), [item, tool, hammer, bread]);
        assert_eq!(concepts.family(tool), [tool, hammer]);
        assert!(
            concepts.is_a(hammer, item)
                && !concepts.is_a(item, hammer)
                && !concepts.is_a(bread, tool)
        );
    }
}
