use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, GameTime, Holder, NpcId, PlaceId, ThingId};

use crate::{NewsKind, Stale, ThingError, World};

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
    /// [`World::fulfil_quest`].
    Player,
    /// Its giver came by the thing some other way.
    Giver,
    /// Its giver died, or was despawned.
    Despawn,
    /// A patch removed the kind of thing that it asked for.
    Patch,
}

/// The open quests.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Board {
    open: BTreeMap<(NpcId, Concept), Quest>,
    posted: u64,
}

impl QuestId {
    /// A number that no other quest of this world has had. It is never 0.
    pub fn number(self) -> u64 {
        self.serial.wrapping_add(1)
    }
}

impl World {
    /// The open quests, by giver.
    pub fn quests(&self) -> impl ExactSizeIterator<Item = Quest> {
        self.ledger.board.open.values().copied()
    }

    /// The player hands in `thing`, which becomes the giver's. They go back to what they needed it
    /// for, if it is still time for that.
    ///
    /// Returns the coins taken from their purse for the player: the reward, or all that they have.
    pub fn fulfil_quest(&mut self, quest: QuestId, thing: ThingId) -> Result<u32, ThingError> {
        recorded!(self.fulfil_quest(quest, thing));
        let open =
            self.ledger.board.open.get(&(quest.giver, quest.wants)).filter(|open| open.id == quest);
        let Quest { giver, wants, reward, .. } = *open.ok_or(Stale::Quest(quest))?;
        let (given, concepts) = (self.thing(thing)?.kind, &self.frozen.catalog.concepts);
        if !concepts.is_a(given, wants) {
            let key = |kind| concepts.get(kind).map(|def| def.key.clone()).unwrap_or_default();
            return Err(ThingError::NotWanted { wanted: key(wants), given: key(given) });
        }
        self.relocate(thing, Holder::Npc(giver), None, |thing| thing.owned_by(giver))?;
        self.close_quest(giver, wants, ClosedBy::Player);
        let purse = &mut self.body_mut(giver)?.coins;
        let paid = reward.min(*purse);
        *purse -= paid;
        Ok(paid)
    }

    pub(crate) fn post_quest(&mut self, giver: NpcId, wants: Concept) {
        let Ok(body) = self.body(giver) else { return };
        let reward =
            self.frozen.catalog.concepts.goods(wants).price.saturating_mul(2).min(body.coins);
        let id = QuestId { giver, wants, serial: self.ledger.board.posted };
        let quest = Quest { id, giver, wants, reward, place: body.place(), posted: self.now() };
        self.ledger.board.posted = id.serial.wrapping_add(1);
        self.ledger.board.open.insert((giver, wants), quest);
        self.emit(giver, NewsKind::QuestPosted(quest));
    }

    pub(crate) fn close_quest(&mut self, giver: NpcId, wants: Concept, by: ClosedBy) {
        if let Some(quest) = self.ledger.board.open.remove(&(giver, wants)) {
            self.emit(giver, NewsKind::QuestClosed { quest, by });
        }
    }

    pub(crate) fn withdraw_quests(&mut self, giver: NpcId) {
        let theirs = (giver, Concept(0))..=(giver, Concept(u16::MAX));
        while let Some((&(_, wants), _)) = self.ledger.board.open.range(theirs.clone()).next() {
            self.close_quest(giver, wants, ClosedBy::Despawn);
        }
    }
}
