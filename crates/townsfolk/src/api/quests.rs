//! Notices that characters put up when they have tried everything else.

use townsfolk_core::{Concept, Holder, NpcId, ThingId};

use crate::{ClosedBy, NewsKind, Quest, QuestId, Stale, ThingError, World};

impl World {
    /// The open quests, by giver.
    pub fn quests(&self) -> impl ExactSizeIterator<Item = Quest> {
        self.quests.iter()
    }

    /// The player hands in `thing`, which becomes the giver's. They go back to what they needed it
    /// for, if it is still time for that.
    ///
    /// Returns the coins taken from their purse for the player: the reward, or all that they have. That is 0 if they
    /// believe that whoever brings it stole it.
    pub fn fulfil_quest(&mut self, quest: QuestId, thing: ThingId) -> Result<u32, ThingError> {
        recorded!(self.fulfil_quest(quest, thing));
        let Quest { giver, wants, reward, .. } = self.quests.get(quest)?;
        let given = self.thing(thing)?.kind;
        if !self.is_a(given, wants) {
            let key = |kind| self.concept_key(kind).unwrap_or_default().to_owned();
            return Err(ThingError::NotWanted { wanted: key(wants), given: key(given) });
        }
        let bearers = match self.thing(thing)?.holder {
            Holder::Npc(bearer) => vec![bearer],
            _ => Vec::from_iter(self.npcs.players().iter().copied()),
        };
        let is_loot = self.question(giver, |mind| {
            bearers.iter().any(|it| mind.takes_for_loot(*it, thing, given))
        })?;
        self.relocate(thing, Holder::Npc(giver), None, |thing| thing.owned_by(giver))?;
        self.close_quest(giver, wants, ClosedBy::Player);
        let purse = &mut self.body_mut(giver)?.coins;
        let paid = if is_loot { 0 } else { reward.min(*purse) };
        *purse -= paid;
        Ok(paid)
    }

    pub(super) fn post_quest(&mut self, giver: NpcId, wants: Concept) -> Result<(), Stale> {
        let (body, price) = (self.body(giver)?, self.defs.catalog().concepts.goods(wants).price);
        let (reward, place) = (price.saturating_mul(2).min(body.coins), body.place());
        let quest = self.quests.post(giver, wants, reward, place, self.now);
        self.emit(giver, NewsKind::QuestPosted(quest));
        Ok(())
    }

    pub(super) fn close_quest(&mut self, giver: NpcId, wants: Concept, by: ClosedBy) {
        if let Some(quest) = self.quests.close(giver, wants) {
            self.emit(giver, NewsKind::QuestClosed { quest, by });
        }
    }
}
