//! What is worth asking a character, for a game's menu.

use townsfolk_core::{Concept, Part};

use super::{Question, Speaker, Utterance};
use crate::view::FRIEND;

/// A question to which a character has something to say.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Topic {
    /// What to ask.
    pub question: Question,
    /// The same as the listener would put it. Its key is `ask-news`, `ask-event`, `ask-suspect`, `ask-why`, `ask-last-seen` or
    /// `ask-person`.
    pub prompt: Utterance,
}

impl Speaker<'_> {
    /// The few questions that are best worth putting to them. None of them hints at what they keep secret.
    pub fn topics(self) -> Vec<Topic> {
        let asker = self.listener.unwrap_or(self.mind.me);
        let prompt = |key| Utterance::bare(asker, key);
        let of_person = |key, who| Utterance { who: Some(who), ..prompt(key) };
        let mut topics = Vec::new();
        if !self.news(Concept::EVENT, 1).is_empty() {
            topics.push((Question::NEWS, prompt("ask-news")));
        }
        let is_wrong = |part: &Part| self.mind.is_anyones_secret(part);
        let mut wrongs = Vec::from_iter(
            self.anecdotes(is_wrong).into_iter().filter_map(|(_, said)| said.into_iter().next()),
        );
        wrongs.dedup_by_key(|it| (it.what, it.place, it.who.is_some()));
        for told in wrongs {
            let about = |key| Utterance {
                what: told.what,
                place: told.place,
                event: told.event,
                ..prompt(key)
            };
            topics.extend(told.event.map(|event| match told.who {
                Some(_) => (event.into(), about("ask-event")),
                None => (Question::Suspect(event), about("ask-suspect")),
            }));
        }
        let (own, others): (Vec<_>, Vec<_>) =
            self.by_regard().into_iter().partition(|(who, _)| Some(*who) == self.listener);
        let soured = own.iter().chain(others.last()).filter(|(_, regard)| *regard <= -FRIEND);
        topics.extend(soured.map(|(who, _)| (Question::Why(*who), of_person("ask-why", *who))));
        let mut dear =
            others.iter().take_while(|(_, regard)| *regard >= FRIEND).map(|(who, _)| *who);
        let missed = dear.clone().take(8).find(|who| self.misses(*who));
        topics.extend(missed.map(|who| (Question::LastSeen(who), of_person("ask-last-seen", who))));
        topics.extend(
            dear.find(|who| Some(*who) != missed)
                .map(|who| (who.into(), of_person("ask-person", who))),
        );
        topics.into_iter().map(|(question, prompt)| Topic { question, prompt }).collect()
    }
}
