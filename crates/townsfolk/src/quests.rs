//! The notices that characters have put up.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, GameTime, NpcId, PlaceId};

use crate::Stale;

/// A notice put up by a character who has tried everything else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Quest {
    /// Its handle.
    pub id: QuestId,
    /// Who is asking.
    pub giver: NpcId,
    /// The kind of thing that they ask for.
    pub wants: Concept,
    /// The coins offered: twice the thing's price, or all that they had.
    pub reward: u32,
    /// Where it was posted.
    pub place: PlaceId,
    /// When it was posted.
    pub posted: GameTime,
}

/// A [`Quest`]. The handle survives saving and loading, and goes stale when the quest closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct QuestId {
    giver: NpcId,
    wants: Concept,
    serial: u64,
}

/// How a [`Quest`] came to be closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClosedBy {
    /// [`World::fulfil_quest`](crate::World::fulfil_quest).
    Player,
    /// Its giver came by the thing some other way.
    Giver,
    /// Its giver died, or was despawned.
    Despawn,
    /// A patch removed the kind of thing that it asked for.
    Patch,
}

/// The open quests. A character has at most one for each kind of thing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct QuestBoard {
    open: BTreeMap<(NpcId, Concept), Quest>,
    posted: u64,
}

impl QuestId {
    /// A number that no other quest of this world has had. It is never 0.
    pub fn number(self) -> u64 {
        self.serial.wrapping_add(1)
    }
}

impl QuestBoard {
    /// By giver.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Quest> {
        self.open.values().copied()
    }

    pub(crate) fn get(&self, id: QuestId) -> Result<Quest, Stale> {
        self.open
            .get(&(id.giver, id.wants))
            .copied()
            .filter(|open| open.id == id)
            .ok_or(Stale::Quest(id))
    }

    pub(crate) fn post(
        &mut self,
        giver: NpcId,
        wants: Concept,
        reward: u32,
        place: PlaceId,
        now: GameTime,
    ) -> Quest {
        let id = QuestId { giver, wants, serial: self.posted };
        let quest = Quest { id, giver, wants, reward, place, posted: now };
        self.posted = self.posted.wrapping_add(1);
        self.open.insert((giver, wants), quest);
        quest
    }

    pub(crate) fn close(&mut self, giver: NpcId, wants: Concept) -> Option<Quest> {
        self.open.remove(&(giver, wants))
    }

    /// Closes all of `giver`'s quests, and returns them.
    pub(crate) fn remove_npc(&mut self, giver: NpcId) -> Vec<Quest> {
        let theirs = (giver, Concept(0))..=(giver, Concept(u16::MAX));
        self.open.extract_if(theirs, |_, _| true).map(|(_, quest)| quest).collect()
    }
}
