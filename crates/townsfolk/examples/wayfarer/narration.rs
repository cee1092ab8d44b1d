//! Putting the world's news into words.

use townsfolk::{EventId, News, NewsKind, Source};

use crate::game::Game;

impl Game {
    /// The news that matters to the player wherever they are, and even if they are asleep.
    pub(crate) fn affair(&self, news: &News) -> Option<String> {
        match &news.kind {
            NewsKind::Exchanged { exchange, end, .. } if exchange.asker == self.you => {
                Some(self.outcome(exchange, *end))
            }
            NewsKind::Exchanged { exchange, end, .. } => self.stage_of_case(exchange, *end),
            NewsKind::Promised(promise) => self.promise(promise),
            NewsKind::PromiseEnded { promise, end, .. } => self.promise_ended(promise, *end),
            NewsKind::Missed(meeting) if news.npc == self.you && !self.is_sentence(meeting) => {
                Some(format!("You were expected at {}.", self.name(meeting.place)))
            }
            _ => None,
        }
    }

    /// What the player sees and hears while awake.
    pub(crate) fn goings_on(&self, news: &News) -> Option<String> {
        match &news.kind {
            _ if news.npc != self.you => None,
            NewsKind::Found { event, thing, .. } => {
                let found = self.name(self.world.thing(*thing).ok()?.kind);
                let victim = self.world.event(*event).ok()?.first()?.victim?;
                Some(format!("You find {found}. It is {}.", self.name(victim)))
            }
            NewsKind::Learnt { source: Source::Told(teller), event, .. } => {
                self.quote(*teller, *event).ok()
            }
            NewsKind::Learnt { source: Source::Seen, said, event, .. }
                if said.iter().any(|it| it.event.is_some()) && !self.is_party_to(*event) =>
            {
                Some(format!("You note: \"{}\"", self.world.say(said)))
            }
            NewsKind::Asked { from, topic, need: true, .. } => {
                Some(format!("{} is looking for {}.", self.name(*from), self.name(*topic)))
            }
            _ => None,
        }
    }

    /// Content's words for something that is done to the player, with `you` for their name.
    pub(crate) fn to_you(&self, words: &str) -> String {
        self.world.entity_name(self.you).map_or(words.to_owned(), |name| words.replace(name, "you"))
    }

    fn is_party_to(&self, event: EventId) -> bool {
        let parts = self.world.event(event).unwrap_or_default();
        parts.iter().any(|part| [part.doer, part.victim].contains(&Some(self.you)))
    }
}
