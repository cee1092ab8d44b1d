//! What the player tells people: lies, retractions, confessions and secrets.

use townsfolk::{EventDef, EventId, NpcId, Remark};

use crate::game::{Game, Result};
use crate::time::A_MOMENT;
use crate::words::{split, without};

impl Game {
    pub(crate) fn lie(&mut self, who: &str, whom: &str) -> Result {
        let (crime, listener) = (self.last_crime()?, self.listener(who)?);
        let scapegoat = self.someone(whom)?;
        if scapegoat == listener {
            return Err(format!("{} would know better.", self.name(listener)).into());
        }
        let is_theft = self.is(self.world.event(crime)?[0].kind, "theft");
        self.world.frame(self.you, crime, scapegoat)?;
        self.world.tell(self.you, listener, Remark::Event(crime))?;
        let verdict = match self.blamed_by(listener, crime)? {
            Some(doer) if doer == scapegoat => "They believe you.",
            Some(doer) if doer == self.you => "They know very well that it was you.",
            _ => "They do not believe it.",
        };
        let (listener, scapegoat) = (self.name(listener), self.name(scapegoat));
        let culprit = if is_theft { "thief" } else { "attacker" };
        let told = format!("You tell {listener} that {scapegoat} was the {culprit}. {verdict}");
        Ok(told + &self.pass(A_MOMENT)?)
    }

    pub(crate) fn retract(&mut self, who: &str) -> Result {
        let (crime, listener) = (self.last_crime()?, self.listener(who)?);
        if !self.take_back(crime, listener)? {
            return Err("You have said nothing that you could take back.".into());
        }
        let events = self.pass(A_MOMENT)?;
        Ok(format!("You tell {} that you take back your story.{events}", self.name(listener)))
    }

    pub(crate) fn confess(&mut self, who: &str) -> Result {
        let (crime, listener) = (self.last_crime()?, self.listener(who)?);
        // Taking back any lie comes first, and is told first.
        self.take_back(crime, listener)?;
        let meanwhile = self.pass(A_MOMENT)?;
        self.world.frame(self.you, crime, self.you)?;
        self.world.tell(self.you, listener, Remark::Event(crime))?;
        Ok(format!("You own up to {}.{meanwhile}", self.name(listener)))
    }

    /// Tells what the player really believes of an event, secret or not.
    pub(crate) fn disclose(&mut self, typed: &str, in_confidence: bool) -> Result {
        let (what, who) = match (split(typed, &["to", "in"]), split(typed, &["about"])) {
            ((what, who), _) if !what.is_empty() && !who.is_empty() => (what, who),
            (_, (who, what)) => (what, without(&who, &["in"])),
        };
        let listener = self.listener(&who)?;
        let is_secret =
            |id| self.world.belief(self.you, id).is_ok_and(|it| it.is_some_and(|it| it.secret));
        let matter = self
            .matter(&without(&what, &["secret"]), |it| self.is_your_crime(it) || is_secret(it.id));
        let matter = matter.ok_or("You have no such secret. See your `journal`.")?;
        let (remark, terms) = match in_confidence {
            true => (Remark::Confidence(matter.id), "in confidence"),
            false => (Remark::Revelation(matter.id), "for anyone to hear"),
        };
        if !self.world.tell(self.you, listener, remark)? {
            return Err("You no longer remember it well enough.".into());
        }
        let (name, title) = (self.name(listener), self.title(&matter));
        let told = format!("You tell {name} the truth about {title}, {terms}.");
        Ok(told + &self.pass(A_MOMENT)?)
    }

    pub(crate) fn invent_death(&mut self, typed: &str) -> Result {
        let usage = "Try `tell tam that garth is dead`. For the truth, `reveal` or `confide`.";
        let claim = ["is dead", "has died", "died"].iter().find_map(|it| typed.strip_suffix(it));
        let claim = claim.ok_or(usage)?;
        let (who, whom) = claim.split_once(" that ").or(claim.split_once(' ')).ok_or(usage)?;
        let (listener, victim) = (self.listener(who)?, self.someone(whom.trim())?);
        if self.world.is_dead(victim) {
            return Err("That is no invention. To tell of it, `reveal` it.".into());
        } else if self.company()?.contains(&victim) {
            return Err(format!("{} is here, and plainly alive.", self.name(victim)).into());
        }
        let death = EventDef::new("death", self.world.npc(victim)?.work).to(victim);
        let story = self.world.invent(self.you, death)?;
        self.world.tell(self.you, listener, Remark::Event(story))?;
        let reply = self.quote(listener, story)?;
        let told = format!("You say that {} is dead.\n{reply}", self.name(victim));
        Ok(told + &self.pass(A_MOMENT)?)
    }

    /// False if the player has told no story of `crime`.
    fn take_back(&mut self, crime: EventId, listener: NpcId) -> Result<bool> {
        Ok(self.world.retract(self.you, crime)?
            && self.world.tell(self.you, listener, Remark::Event(crime))?)
    }

    fn blamed_by(&self, npc: NpcId, crime: EventId) -> Result<Option<NpcId>> {
        Ok(self.world.belief(npc, crime)?.and_then(|belief| belief.doer()))
    }

    fn last_crime(&self) -> Result<EventId> {
        let crime = self.your_crimes().max_by_key(|crime| crime.part.time);
        Ok(crime.ok_or("You have stolen nothing and hurt no one, so far as anyone remembers.")?.id)
    }
}
