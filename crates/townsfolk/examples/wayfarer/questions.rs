//! What the player asks people, and what they say.

use townsfolk::{EventId, NpcId, Question};

use crate::game::{Game, Result};
use crate::time::A_MOMENT;
use crate::words::{clock, list, split, without};

const OPENINGS: [&str; 6] = ["about", "where", "why", "who", "whom", "after"];

/// The words that a question has around the name in it, as in `why do you hate tam`.
const PADDING: [&str; 18] = [
    "is", "do", "does", "you", "he", "she", "they", "hate", "hates", "like", "likes", "dislike",
    "dislikes", "love", "loves", "suspect", "suspects", "of",
];

impl Game {
    pub(crate) fn ask(&mut self, typed: &str) -> Result {
        let (who, question) = split(typed, &OPENINGS);
        let (npc, name) = (self.listener(&who)?, without(&question, &PADDING));
        let answer = match typed.split(' ').find(|word| OPENINGS.contains(word)) {
            Some("where" | "after") => self.whereabouts(npc, &name)?,
            Some("why") => self.grounds(npc, &name)?,
            Some("who" | "whom") => self.suspicions(npc, &without(&name, &["did", "it"]))?,
            _ => match question.as_str() {
                "me" | "myself" => self.quote(npc, self.you)?,
                "" => {
                    self.quote(npc, Question::Greeting)?
                        + "\n"
                        + &self.quote(npc, Question::NEWS)?
                }
                "news" => self.quote(npc, Question::NEWS)?,
                topic => self.quote(npc, self.topic(topic)?)?,
            },
        };
        Ok(answer + &self.pass(A_MOMENT)?)
    }

    pub(crate) fn quote(&self, npc: NpcId, question: impl Into<Question>) -> Result {
        Ok(self.speech(npc, &self.world.say(&self.world.ask_by(npc, question, self.you)?)))
    }

    /// What a `witness` who is questioned says of who was where.
    pub(crate) fn statement(&self, witness: NpcId, event: EventId) -> Result {
        let matter = self.matters().find(|it| it.id == event).ok_or("forgotten")?;
        let sightings = self.world.testimony(witness, event, matter.part.time)?;
        let mut places = Vec::from_iter(sightings.iter().map(|it| it.place));
        places.sort();
        places.dedup();
        let stays = places.into_iter().map(|place| {
            let there = sightings.iter().filter(|it| it.place == place);
            let mut names = Vec::from_iter(there.map(|it| self.as_called_by(witness, it.who)));
            names.sort_unstable();
            names.dedup();
            format!(" At {}: {}.", self.name(place), list(names))
        });
        let words = match String::from_iter(stays) {
            stays if stays.is_empty() => "I can't recall who was where.".to_owned(),
            stays => format!("Who was where, around {}?{stays}", clock(matter.part.time)),
        };
        Ok(self.speech(witness, &words))
    }

    fn whereabouts(&self, npc: NpcId, name: &str) -> Result {
        let Ok(who) = self.someone(name) else { return self.quote(npc, self.topic(name)?) };
        if self.company()?.contains(&who) {
            return Ok(self.speech(npc, "Right here."));
        }
        self.quote(npc, Question::LastSeen(who))
    }

    fn grounds(&self, npc: NpcId, name: &str) -> Result {
        let who = if ["", "me"].contains(&name) { self.you } else { self.someone(name)? };
        self.quote(npc, Question::Why(who))
    }

    fn suspicions(&self, npc: NpcId, typed: &str) -> Result {
        let crime = self.matter(typed, |it| self.is_crime(it));
        let crime = crime.ok_or("You know of no such crime. See your `journal`.")?;
        self.quote(npc, Question::Suspect(crime.id))
    }

    fn as_called_by(&self, speaker: NpcId, npc: NpcId) -> &str {
        if npc == speaker { "myself" } else { self.name(npc) }
    }

    fn speech(&self, npc: NpcId, words: &str) -> String {
        format!("{}: \"{}\"", self.name(npc), words.trim())
    }
}
