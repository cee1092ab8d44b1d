//! Stealing, striking and killing, and who sees it.

use townsfolk::EventDef;

use crate::game::{Game, Result};
use crate::names::Matter;
use crate::time::A_MOMENT;
use crate::words::{choose, list, without};

impl Game {
    pub(crate) fn steal(&mut self, typed: &str) -> Result {
        let (here, (name, is_masked)) = (self.here()?, unmasked(typed));
        let things = self.world.things_at(here)?.filter(|it| !self.is(it.kind, "signs_of_theft"));
        let loot = choose(&name, "thing here", things.map(|it| (it, self.key(it.kind))))?;
        let taken = self.world.move_some(loot.id, 1, self.you);
        let taken = taken.map_err(|_| "You can carry no more. Try `drop`.")?;
        let Some(owner) = loot.owner.filter(|it| *it != self.you && !self.world.is_dead(*it))
        else {
            return Ok(format!("You pick up {}.", self.name(loot.kind)));
        };
        let theft = EventDef::new("theft", here).to(owner).thing(taken);
        let seen = self.commit_crime(theft, is_masked)?;
        let (what, owner) = (self.name(loot.kind), self.name(owner));
        let warning = if is_masked { " Its owner will know it, if it is seen on you." } else { "" };
        Ok(format!("You steal {what} from {owner}. {seen}{warning}"))
    }

    /// Does violence of some `kind`, for which the narrator has this `verb`.
    pub(crate) fn assault(&mut self, kind: &str, verb: &str, typed: &str) -> Result {
        let (name, is_masked) = unmasked(typed);
        let victim = self.someone_here(&name)?;
        let seen = self.commit_crime(EventDef::new(kind, self.here()?).to(victim), is_masked)?;
        let events = self.pass(A_MOMENT)?;
        Ok(format!("You {verb} {}. {seen}{events}", self.name(victim)))
    }

    pub(crate) fn is_crime(&self, matter: &Matter) -> bool {
        ["theft", "brawl", "murder"].iter().any(|crime| self.is(matter.part.kind, crime))
    }

    pub(crate) fn is_your_crime(&self, matter: &Matter) -> bool {
        matter.part.doer == Some(self.you) && self.is_crime(matter)
    }

    pub(crate) fn your_crimes(&self) -> impl Iterator<Item = Matter> {
        self.matters().filter(|matter| self.is_your_crime(matter))
    }

    /// Has the player do `crime`, and says who saw it.
    fn commit_crime(&mut self, crime: EventDef, is_masked: bool) -> Result {
        let crime = if is_masked { crime.masked() } else { crime };
        let crime = self.world.happen(crime.by(self.you))?;
        let mut onlookers = [Vec::new(), Vec::new()];
        for npc in self.world.who_knows(crime)?.into_iter().filter(|npc| *npc != self.you) {
            let saw_you = self.world.belief(npc, crime)?.is_some_and(|it| it.doer().is_some());
            onlookers[usize::from(saw_you)].push(self.name(npc));
        }
        Ok(match onlookers.map(list) {
            [_, faces] if !faces.is_empty() => format!("You are seen by {faces}."),
            [noise, _] if !noise.is_empty() => {
                format!("It is noticed by {noise}, but no one can tell who did it.")
            }
            _ => "No one notices.".to_owned(),
        })
    }
}

/// What was typed less the word `masked`, and whether that was in it.
fn unmasked(typed: &str) -> (String, bool) {
    (without(typed, &["masked", "in", "mask"]), typed.contains("mask"))
}
