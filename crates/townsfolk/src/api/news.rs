//! Telling the game what has happened.

use townsfolk_core::NpcId;

use crate::{News, NewsKind, Stale, World};

impl World {
    /// What happened in the last step, and since the one before, in order of time.
    pub fn news(&self) -> &[News] {
        self.news.news()
    }

    /// Has [`news`](Self::news) report all that `npc` does, or stop. Watching changes nothing
    /// in the world, and is not saved.
    pub fn watch(&mut self, npc: NpcId, watched: bool) -> Result<(), Stale> {
        // Not recorded: it changes nothing in the world.
        let is_listened_to = self.news.note_watch(npc, watched);
        self.npcs.set_watched(npc, watched || is_listened_to)
    }

    /// Hands the game the news and the intents that have gathered for it.
    pub(crate) fn publish(&mut self) {
        let mut feed = std::mem::take(&mut self.news);
        feed.publish(|npc| self.open_intent(npc));
        self.news = feed;
    }

    /// Adds to the news that this has just happened to `npc`. There is no news of the dead.
    pub(crate) fn emit(&mut self, npc: NpcId, kind: NewsKind) {
        if let Ok(place) = self.place_of(npc) {
            self.news.push(News { time: self.now, npc, place, kind }, || self.npcs.is_player(npc));
        }
    }
}
