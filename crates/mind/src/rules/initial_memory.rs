use serde::{Deserialize, Serialize};
use townsfolk_core::{SettlementId, Subject};
use townsfolk_memory::{Link, Strength};

/// A memory that a character starts life with.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct InitialMemory {
    /// What is remembered.
    pub link: Link,
    /// How well.
    pub strength: Strength,
}

impl InitialMemory {
    /// This memory for someone who lives in `copy`, a settlement that shares its `layout` with the one that the
    /// memory was written for. The original settlement has the same number as the layout.
    pub fn localised(self, layout: u16, copy: SettlementId) -> Option<Self> {
        self.renamed(|subject| match subject.place() {
            Some(place) if place.settlement().0 == layout => Some(place.moved_to(copy).into()),
            _ => Some(subject),
        })
    }

    /// The same memory with its subjects replaced, or `None` if `rename` drops either end.
    pub fn renamed(mut self, rename: impl Fn(Subject) -> Option<Subject>) -> Option<Self> {
        self.link.from = rename(self.link.from)?;
        self.link.to = rename(self.link.to)?;
        if let Some(looks) = &mut self.link.looks {
            looks.owner = looks.owner.and_then(|owner| rename(owner.into())?.npc());
        }
        Some(self)
    }
}
