//! What is waiting to be handed to the game.

use townsfolk_core::NpcId;

use super::News;
use crate::Intent;

/// What the last step gave the game, and what the next will.
#[derive(Clone, Debug, Default)]
pub(crate) struct NewsFeed {
    news: Vec<News>,
    intents: Vec<Intent>,
    coming: Vec<News>,
    /// Driven characters whose current action the game has yet to be told.
    unannounced: Vec<NpcId>,
}

impl NewsFeed {
    pub(crate) fn news(&self) -> &[News] {
        &self.news
    }

    pub(crate) fn intents(&self) -> &[Intent] {
        &self.intents
    }

    pub(crate) fn push(&mut self, news: News) {
        self.coming.push(news);
    }

    /// Has the game told what `npc` is doing, after the next step.
    pub(crate) fn announce(&mut self, npc: NpcId) {
        self.unannounced.push(npc);
    }

    /// Replaces what the game can read with what has gathered since, and the `open_intent` of each who was announced.
    pub(crate) fn publish(&mut self, open_intent: impl Fn(NpcId) -> Option<Intent>) {
        self.news.clear();
        self.news.append(&mut self.coming);
        self.unannounced.sort_unstable();
        self.unannounced.dedup();
        self.intents.clear();
        self.intents.extend(self.unannounced.drain(..).filter_map(open_intent));
    }
}
