//! What the player asks people, and what they say.

use townsfolk::{Clue, ClueKind, Concept, EventId, NpcId, Sighting, Subject};

use crate::game::{Game, Result};
use crate::time::A_MOMENT;
use crate::words::{clock, date, list, split, without};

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
                "" | "news" => self.quote(npc, Concept::EVENT)?,
                topic => self.quote(npc, self.topic(topic)?)?,
            },
        };
        Ok(answer + &self.pass(A_MOMENT)?)
    }

    pub(crate) fn quote(&self, npc: NpcId, topic: impl Into<Subject>) -> Result {
        Ok(self.speech(npc, &self.world.say(&self.world.ask(npc, topic)?)))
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
        let said = self.world.ask(npc, who)?;
        if said.iter().any(|it| it.key == "person-mourned") {
            return self.quote(npc, who);
        }
        let haunts = Vec::from_iter(said.into_iter().filter(|it| it.key == "person-at"));
        let seen = match self.world.last_seen(npc, who)? {
            Some(it) => format!("was at {} on {}", self.name(it.place), date(it.until())),
            None => "has not crossed my path lately".to_owned(),
        };
        Ok(self.speech(npc, &format!("{} {seen}. {}", self.name(who), self.world.say(&haunts))))
    }

    fn grounds(&self, npc: NpcId, name: &str) -> Result {
        let who = if ["", "me"].contains(&name) { self.you } else { self.someone(name)? };
        if !self.world.knows_of(npc, who)? {
            return Ok(self.speech(npc, &format!("I hardly know {}.", self.name(who))));
        }
        Ok(self.speech(npc, &self.world.say(&self.world.ask(npc, townsfolk::Question::Why(who))?)))
    }

    fn suspicions(&self, npc: NpcId, typed: &str) -> Result {
        let crime = self.matter(typed, |it| self.is_crime(it));
        let crime = crime.ok_or("You know of no such crime. See your `journal`.")?;
        let Some(belief) = self.world.belief(npc, crime.id)? else {
            return Ok(self.speech(npc, "I have heard of no such thing."));
        };
        if belief.secret {
            return Ok(self.speech(npc, "I would rather not say."));
        }
        let suspects = self.world.suspects(npc, crime.id)?;
        let likely = suspects.iter().filter(|it| it.suspicion > 0.0 && it.who != npc).take(3);
        let mut words = format!("About {}?", self.title(&crime));
        for suspect in likely.clone() {
            let lead = if suspect.suspicion >= 1.0 { "I am sure it was" } else { "It could be" };
            let clues = list(suspect.clues.iter().filter_map(|clue| self.clue(npc, clue)));
            words += &format!(" {lead} {}: {clues}.", self.name(suspect.who));
        }
        if likely.count() == 0 {
            words += " I have no idea who did it.";
        }
        Ok(self.speech(npc, &words))
    }

    /// A clue as `npc` would put it. Any flaw in it is left out, since they do not know of that.
    fn clue(&self, npc: NpcId, clue: &Clue) -> Option<String> {
        let place = |sighting: Sighting| self.name(sighting.place);
        Some(match (clue.kind, clue.tellers.last()) {
            (ClueKind::Named, None) => "I saw it".to_owned(),
            (ClueKind::Named, Some(it)) => format!("{} said so", self.as_called_by(npc, *it)),
            (ClueKind::Recanted, _) => "blamed another and took it back".to_owned(),
            (ClueKind::HasThing(_), _) => "seen with what was taken".to_owned(),
            (ClueKind::AtScene(it), _) => format!("at {} at the time", place(it)),
            (ClueKind::Alibi(it), _) => format!("yet said to have been at {}", place(it)),
            (ClueKind::FalseAlibi(it), _) => format!("lied about being at {}", place(it)),
            (ClueKind::Motive(_), _) => "bore a grudge".to_owned(),
            (ClueKind::Bias, _) if clue.weight > 0.0 => "just the sort".to_owned(),
            _ => return None,
        })
    }

    fn as_called_by(&self, speaker: NpcId, npc: NpcId) -> &str {
        if npc == speaker { "myself" } else { self.name(npc) }
    }

    fn speech(&self, npc: NpcId, words: &str) -> String {
        format!("{}: \"{}\"", self.name(npc), words.trim())
    }
}
