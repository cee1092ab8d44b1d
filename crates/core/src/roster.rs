use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use crate::{NpcId, Subject};

/// Hands out [`NpcId`]s, and knows which of them are still good.
///
/// The free list is saved too, so a loaded world hands out the ids that an unbroken run would.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Roster {
    /// The generation now in each slot, or 0.
    generations: Vec<u8>,
    /// The ids that vacant slots will be given next.
    free: VecDeque<NpcId>,
    /// Those whose ids are still good, for remembering them by.
    dead: BTreeSet<NpcId>,
}

/// Which ids are still good, and nothing more. A mind is handed this in place of the [`Roster`], so that it
/// must hear of a death to know of it.
///
/// ```compile_fail,E0599
/// # let mut roster = townsfolk_core::Roster::default();
/// # let npc = roster.enrol().unwrap();
/// roster.view().is_alive(npc);
/// ```
#[derive(Clone, Copy)]
pub struct RosterView<'a> {
    generations: &'a [u8],
}

impl RosterView<'_> {
    /// Whether `id` was handed out and has not been struck off. The dead still count.
    #[inline]
    pub fn contains(self, id: NpcId) -> bool {
        id.generation() != 0 && self.generations.get(id.slot()) == Some(&id.generation())
    }

    /// False for a character who has been struck off, true for any other subject.
    #[inline]
    pub fn admits(self, subject: Subject) -> bool {
        subject.npc().is_none_or(|npc| self.contains(npc))
    }
}

impl std::fmt::Debug for RosterView<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RosterView").finish_non_exhaustive()
    }
}

impl Roster {
    /// What a mind may know of this.
    #[inline]
    pub fn view(&self) -> RosterView<'_> {
        RosterView { generations: &self.generations }
    }

    /// A new id, or `None` if all 2²⁴ slots are taken.
    pub fn enrol(&mut self) -> Option<NpcId> {
        let id = match self.free.pop_front() {
            Some(id) => id,
            None if self.generations.len() < NpcId::SLOTS as usize => {
                self.generations.push(0);
                NpcId::first_in(self.generations.len() as u32 - 1)
            }
            None => return None,
        };
        *self.generations.get_mut(id.slot())? = id.generation();
        Some(id)
    }

    /// How many more ids can be handed out.
    pub fn room(&self) -> usize {
        (NpcId::SLOTS as usize).saturating_sub(self.generations.len()) + self.free.len()
    }

    /// How many slots have ever been taken.
    pub fn slots(&self) -> u32 {
        self.generations.len() as u32
    }

    /// Makes `id` stale for good.
    pub fn strike_off(&mut self, id: NpcId) {
        if self.contains(id) {
            self.generations[id.slot()] = 0;
            self.dead.remove(&id);
            // A slot that has run through its generations is retired, so no id comes round again.
            let next = id.generation().checked_add(1);
            self.free.extend(next.map(|generation| NpcId::new(id.slot() as u32, generation)));
        }
    }

    /// Marks `id` as dead. It keeps its slot.
    pub fn bury(&mut self, id: NpcId) {
        self.dead.extend(self.contains(id).then_some(id));
    }

    /// The ids of the dead.
    pub fn dead(&self) -> impl Iterator<Item = NpcId> {
        self.dead.iter().copied()
    }

    /// Whether `id` is good, and not dead.
    pub fn is_alive(&self, id: NpcId) -> bool {
        self.contains(id) && !self.dead.contains(&id)
    }

    /// Whether `id` was handed out and has not been struck off.
    #[inline]
    pub fn contains(&self, id: NpcId) -> bool {
        self.view().contains(id)
    }

    /// The id that is now in `slot`, if any is.
    pub fn in_slot(&self, slot: u32) -> Option<NpcId> {
        let generation =
            *self.generations.get(slot as usize).filter(|generation| **generation != 0)?;
        Some(NpcId::new(slot, generation))
    }

    /// False for a character who has been struck off, true for any other subject.
    #[inline]
    pub fn admits(&self, subject: Subject) -> bool {
        self.view().admits(subject)
    }

    /// The living ids, by slot.
    pub fn iter(&self) -> impl Iterator<Item = NpcId> + '_ {
        (0..)
            .zip(&self.generations)
            .filter(|(_, generation)| **generation != 0)
            .map(|(slot, generation)| NpcId::new(slot, *generation))
            .filter(|id| !self.dead.contains(id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_id_comes_round_again() {
        let mut roster = Roster::default();
        let mut given = BTreeSet::new();
        for _ in 0..600 {
            let id = roster.enrol().unwrap();
            assert!(given.insert(id) && roster.contains(id));
            roster.strike_off(id);
            assert!(!roster.contains(id));
        }
        assert_eq!(roster.generations.len(), 3, "each slot serves 255 times");
    }
}
