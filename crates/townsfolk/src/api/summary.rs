//! Counting what is in a world.

use std::sync::Arc;

use townsfolk_core::PagingError;

use crate::World;

/// A whole world in figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Living people.
    pub npcs: u64,
    /// Living animals.
    pub animals: u64,
    /// Settlements.
    pub settlements: u64,
    /// Things and piles.
    pub things: u64,
    /// Memory nodes that are not forgotten, in all minds.
    pub memories: u64,
    /// True ties that are not over, of every kind and between any entities.
    pub ties: u64,
    /// Groups.
    pub groups: u64,
    /// Events that someone remembers.
    pub events: u64,
    /// Different versions of those events, leaving out the events that only the dormant remember.
    pub accounts: u64,
    /// Pages of long-term memory.
    pub pages: u64,
    /// Their bytes.
    pub page_bytes: u64,
    /// The people and animals who are dormant.
    pub dormant: u64,
}

impl World {
    /// Counts what is in the world. This reads every mind, paged out or not, so keep it out of a frame.
    pub fn summary(&self) -> Result<Summary, PagingError> {
        let is_dormant = |npc| self.npcs.state(npc).is_ok_and(|state| state.dormancy().is_some());
        let mut summary = Summary {
            npcs: self.npcs().count() as u64,
            animals: self.animals().count() as u64,
            settlements: self.places.map().settlements().count() as u64,
            things: self.places.count_things(self.context())? as u64,
            events: self.events().count() as u64,
            accounts: self.events.count_versions(is_dormant)? as u64,
            ties: self.society.count(self.now)? as u64,
            groups: self.society.groups().count() as u64,
            ..Summary::default()
        };
        for state in self.npcs.states() {
            let mut character = state.peek()?;
            if let Some(dormancy) = state.dormancy() {
                summary.dormant += 1;
                let span = dormancy.span(&self.defs, self.now);
                Arc::make_mut(&mut character).mind_mut().catch_up(span, self.defs.catalog());
            }
            let (memory, roster) = (character.mind().memory(), self.npcs.roster());
            summary.memories +=
                memory.subjects(self.now).filter(|it| roster.admits(*it)).count() as u64;
            summary.pages += memory.pages().len() as u64;
            summary.page_bytes += memory.pages().map(|page| page.size() as u64).sum::<u64>();
        }
        Ok(summary)
    }
}
