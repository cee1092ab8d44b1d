//! Asking, lying, and seeing what has come of it.

use std::collections::BTreeMap;

use townsfolk::{Concept, EventId, GameTime, NpcId, Remark, Subject};

use crate::game::{Game, Result};
use crate::words::{choose, list, sentence};

const A_WORD: GameTime = GameTime::minutes(1);

impl Game {
    pub(crate) fn ask(&mut self, who: &str, topic: &str) -> Result {
        let npc = self.someone_here(who)?;
        let topic = match topic {
            "me" | "myself" => self.you.into(),
            "news" => Concept::EVENT.into(),
            _ => self.topic(topic)?,
        };
        let answer = self.quote(npc, topic)?;
        Ok(answer + &self.pass(A_WORD)?)
    }

    pub(crate) fn lie(&mut self, who: &str, whom: &str) -> Result {
        let (listener, theft) = (self.someone_here(who)?, self.last_theft()?);
        let scapegoat =
            choose(whom, "person", self.world.npcs().map(|npc| (npc.id, npc.name.to_owned())))?;
        self.world.frame(self.you, theft, scapegoat)?;
        self.world.tell(self.you, listener, Remark::Event(theft))?;
        let verdict = match self.world.belief(listener, theft)?.and_then(|belief| belief.doer()) {
            Some(doer) if doer == scapegoat => "They believe you.",
            Some(doer) if doer == self.you => "They know very well that it was you.",
            _ => "They do not believe it.",
        };
        let told = format!(
            "You tell {} that {} was the thief. {verdict}",
            self.name(listener),
            self.name(scapegoat)
        );
        Ok(told + &self.pass(A_WORD)?)
    }

    pub(crate) fn confess(&mut self, who: &str) -> Result {
        let (listener, theft) = (self.someone_here(who)?, self.last_theft()?);
        // Taking back any lie comes first, and is told first.
        if self.world.retract(self.you, theft)? {
            self.world.tell(self.you, listener, Remark::Event(theft))?;
        }
        let meanwhile = self.pass(A_WORD)?;
        self.world.frame(self.you, theft, self.you)?;
        self.world.tell(self.you, listener, Remark::Event(theft))?;
        Ok(format!("You own up to {}.{meanwhile}", self.name(listener)))
    }

    /// What only a game could know: who believes what.
    pub(crate) fn word(&self) -> Result {
        let mut lines = Vec::new();
        for theft in self.thefts() {
            let mut blame = BTreeMap::<_, Vec<_>>::new();
            for npc in self.world.who_knows(theft)?.into_iter().filter(|npc| *npc != self.you) {
                blame
                    .entry(self.world.belief(npc, theft)?.and_then(|belief| belief.doer()))
                    .or_default()
                    .push(self.name(npc));
            }
            let deed = self.world.event(theft)?[0];
            let what = deed.object.map_or("something", |kind| self.name(kind));
            lines.push(format!(
                "Your theft of {what} on day {}:{}",
                deed.time.as_days() + 1,
                if blame.is_empty() { " no one knows." } else { "" }
            ));
            let muddled = blame.extract_if(.., |doer, believers| {
                *doer != Some(self.you) && believers.len() < 3 && doer.is_some()
            });
            let muddled = Vec::from_iter(muddled);
            for (doer, believers) in blame.into_iter().chain(muddled.iter().take(2).cloned()) {
                let suspect =
                    doer.map_or(
                        "no one",
                        |doer| if doer == self.you { "you" } else { self.name(doer) },
                    );
                let names = if believers.len() > 4 {
                    format!("{} people", believers.len())
                } else {
                    list(believers)
                };
                lines.push(format!("  blaming {suspect}: {names}"));
            }
            let others: usize = muddled.iter().skip(2).map(|(_, believers)| believers.len()).sum();
            lines.extend((others > 0).then(|| format!("  blaming all sorts: {others} more")));
        }
        let village = self
            .world
            .find_group(self.world.place(self.here()?)?.settlement_key)
            .ok_or("no village")?;
        let standing = self.world.reputation(self.you, village)?;
        lines.push(format!(
            "Of {} villagers, {} think well of you and {} ill.",
            standing.members, standing.well, standing.ill
        ));
        Ok(lines.join("\n"))
    }

    pub(crate) fn quote(&self, npc: NpcId, topic: impl Into<Subject>) -> Result {
        Ok(format!("{}: \"{}\"", self.name(npc), self.world.say(&self.world.ask(npc, topic)?)))
    }

    pub(crate) fn someone_here(&self, name: &str) -> Result<NpcId> {
        let company = self.company()?;
        choose(name, "person here", company.iter().map(|npc| (*npc, self.name(*npc).to_owned())))
            .map_err(|refusal| {
                let here = if company.is_empty() {
                    "you are alone".to_owned()
                } else {
                    format!("you see {}", list(company.iter().map(|npc| self.name(*npc))))
                };
                format!("{refusal} {}", sentence(&here)).into()
            })
    }

    fn topic(&self, name: &str) -> Result<Subject> {
        let people = self.world.npcs().map(|npc| Subject::from(npc.id));
        let all = people
            .chain(self.world.places().map(|place| place.id.into()))
            .chain(self.world.concepts().map(Subject::from));
        choose(
            name,
            "person, place or thing",
            all.map(|it| (it, format!("{} {}", self.key(it), self.name(it)))),
        )
    }

    /// The world keeps them while anyone remembers, so the game has nothing of its own to save.
    fn thefts(&self) -> impl Iterator<Item = EventId> {
        self.world.events().filter(|event| {
            self.world
                .event(*event)
                .is_ok_and(|parts| parts.iter().any(|part| part.doer == Some(self.you)))
        })
    }

    fn last_theft(&self) -> Result<EventId> {
        Ok(self.thefts().last().ok_or("You have stolen nothing, so far as anyone remembers.")?)
    }
}
