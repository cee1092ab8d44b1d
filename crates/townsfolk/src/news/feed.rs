//! What is waiting to be handed to the game.

use std::collections::BTreeMap;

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
    /// Those whom the inspector listens to, each with whether the game watches them too.
    listened_to: BTreeMap<NpcId, bool>,
    /// All their news of the last step, which the game may not have been given.
    overheard: Vec<News>,
    coming_overheard: Vec<News>,
}

impl NewsFeed {
    pub(crate) fn news(&self) -> &[News] {
        &self.news
    }

    pub(crate) fn intents(&self) -> &[Intent] {
        &self.intents
    }

    pub(crate) fn overheard(&self) -> &[News] {
        &self.overheard
    }

    pub(crate) fn is_listening_to(&self, npc: NpcId) -> bool {
        self.listened_to.contains_key(&npc)
    }

    pub(crate) fn listen_to(&mut self, npc: NpcId, is_watched: bool) {
        self.listened_to.entry(npc).or_insert(is_watched);
    }

    /// Says whether the game watches `npc`, if they were being listened to.
    pub(crate) fn stop_listening_to(&mut self, npc: NpcId) -> Option<bool> {
        self.listened_to.remove(&npc)
    }

    /// Notes whether the game watches `npc`. True if they are being listened to.
    pub(crate) fn note_watch(&mut self, npc: NpcId, is_watched: bool) -> bool {
        self.listened_to.get_mut(&npc).map(|it| *it = is_watched).is_some()
    }

    /// Keeps from the game what has been reported only because the inspector listens.
    pub(crate) fn push(&mut self, news: News, is_player: impl FnOnce() -> bool) {
        let is_watched = self.listened_to.get(&news.npc);
        self.coming_overheard.extend(is_watched.map(|_| news.clone()));
        if is_watched != Some(&false) || !news.kind.is_for_watchers() || is_player() {
            self.coming.push(news);
        }
    }

    /// Has the game told what `npc` is doing, after the next step.
    pub(crate) fn announce(&mut self, npc: NpcId) {
        self.unannounced.push(npc);
    }

    /// Replaces what the game can read with what has gathered since, and the `open_intent` of each who was announced.
    pub(crate) fn publish(&mut self, open_intent: impl Fn(NpcId) -> Option<Intent>) {
        self.news.clear();
        self.news.append(&mut self.coming);
        self.overheard.clear();
        self.overheard.append(&mut self.coming_overheard);
        self.unannounced.sort_unstable();
        self.unannounced.dedup();
        self.intents.clear();
        self.intents.extend(self.unannounced.drain(..).filter_map(open_intent));
    }
}
