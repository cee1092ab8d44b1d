//! Finding the person, place or event that the player means.

use std::collections::BTreeSet;

use townsfolk::{EventId, NpcId, Part, PlaceId, Subject};

use crate::game::{Game, Result};
use crate::words::{choose, fits, keywords, lines, list, sentence};

/// An event, as the player believes that it went.
pub(crate) struct Matter {
    pub(crate) id: EventId,
    pub(crate) part: Part,
}

impl Game {
    /// Anyone in the village, or anyone whom it has killed.
    pub(crate) fn someone(&self, name: &str) -> Result<NpcId> {
        choose(name, "person", self.everyone().map(|npc| (npc, self.name(npc).to_owned())))
    }

    pub(crate) fn someone_here(&self, name: &str) -> Result<NpcId> {
        let company = self.company()?;
        let names = company.iter().map(|npc| (*npc, self.name(*npc).to_owned()));
        choose(name, "person here", names).map_err(|refusal| {
            let refusal = match self.someone(name) {
                Ok(npc) if self.knows_to_be_dead(npc) => {
                    return format!("{} is dead.", self.name(npc)).into();
                }
                Ok(npc) => format!("{} is not here.", self.name(npc)),
                Err(_) if refusal.to_string().contains("Did you mean") => return refusal,
                Err(_) => refusal.to_string(),
            };
            let here = match list(company.iter().map(|npc| self.name(*npc))) {
                names if names.is_empty() => "You are alone".to_owned(),
                names => format!("You see {names}"),
            };
            format!("{refusal} {here}.").into()
        })
    }

    /// Someone who is here, and awake.
    pub(crate) fn listener(&self, name: &str) -> Result<NpcId> {
        match self.someone_here(name)? {
            npc if self.is_asleep(npc) => Err(format!("{} is asleep.", self.name(npc)).into()),
            npc => Ok(npc),
        }
    }

    pub(crate) fn place(&self, name: &str) -> Result<PlaceId> {
        let places = self.world.places().map(|it| (it.id, format!("{} {}", it.key, it.name)));
        choose(name, "place", places)
    }

    pub(crate) fn topic(&self, name: &str) -> Result<Subject> {
        let all = (self.everyone().map(Subject::from))
            .chain(self.world.places().map(|place| place.id.into()))
            .chain(self.world.groups().map(Subject::from))
            .chain(self.world.concepts().map(Subject::from));
        let labelled = all.map(|it| (it, format!("{} {}", self.key(it), self.name(it))));
        choose(name, "person, place or thing", labelled)
    }

    /// The latest event that fits what was `typed`, and if possible one that is `likely`. With nothing typed, it must be.
    pub(crate) fn matter(&self, typed: &str, likely: impl Fn(&Matter) -> bool) -> Option<Matter> {
        let wanted = keywords(typed);
        let fitting = self.matters().filter(|matter| match wanted[..] {
            [] => likely(matter),
            _ => fits(&wanted, &keywords(&self.entry(matter))),
        });
        fitting.max_by_key(|matter| (likely(matter), matter.part.time))
    }

    /// The world keeps these while the player remembers them, so the game has nothing of its own to save.
    pub(crate) fn matters(&self) -> impl Iterator<Item = Matter> {
        self.world.events().filter_map(|id| {
            let truth = self.world.event(id).ok()?.first().copied();
            let own = truth.filter(|part| part.doer == Some(self.you));
            let believed = || self.world.belief(self.you, id).ok()??.parts.first().copied();
            Some(Matter { id, part: own.or_else(believed)? })
        })
    }

    pub(crate) fn journal(&self) -> String {
        let entries = Vec::from_iter(self.matters().map(|matter| sentence(&self.entry(&matter))));
        let latest = entries[entries.len().saturating_sub(15)..].to_vec();
        lines(latest, "You know of nothing that has happened. Try asking for news.")
    }

    /// Such as `a theft of ale on day 6`.
    pub(crate) fn title(&self, Matter { part, .. }: &Matter) -> String {
        let object = part.object.map(|kind| format!(" of {}", self.name(kind))).unwrap_or_default();
        format!("{}{object} on day {}", self.name(part.kind), part.time.as_days() + 1)
    }

    fn entry(&self, matter: &Matter) -> String {
        let parties = [("by", matter.part.doer), ("to", matter.part.victim)].into_iter();
        let parties =
            parties.filter_map(|(lead, npc)| Some(format!(", {lead} {}", self.name(npc?))));
        self.title(matter) + &String::from_iter(parties)
    }

    fn everyone(&self) -> impl Iterator<Item = NpcId> {
        let parts = self.world.events().flat_map(|id| self.world.event(id).unwrap_or_default());
        let dead = parts.filter_map(|part| part.victim).filter(|npc| self.world.is_dead(*npc));
        self.world.npcs().map(|npc| npc.id).chain(BTreeSet::from_iter(dead))
    }

    fn knows_to_be_dead(&self, npc: NpcId) -> bool {
        self.world.is_dead(npc)
            && self
                .matters()
                .any(|it| it.part.victim == Some(npc) && self.is(it.part.kind, "death"))
    }
}
