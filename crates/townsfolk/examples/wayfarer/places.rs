//! Looking round, and getting about.

use std::collections::BTreeMap;

use townsfolk::{Action, NpcId};

use crate::game::{Game, Result};
use crate::time::A_MOMENT;
use crate::words::{clock, date, list, sentence};

impl Game {
    pub(crate) fn look(&self) -> Result {
        let (world, here) = (&self.world, self.here()?);
        let mut doing = BTreeMap::<_, Vec<_>>::new();
        for npc in self.company()? {
            let deed = match world.npc(npc)?.action {
                Some(Action::Perform { deed, .. }) => world.deed_name(deed),
                _ => None,
            };
            doing.entry(deed).or_default().push(self.introduction(npc));
        }
        let people = doing.into_iter().map(|(deed, names)| match (deed, &names[..]) {
            (None, _) => format!("you see {}", list(names)),
            (Some(deed), [name]) => format!("{name} {deed}"),
            (Some(deed), _) => format!("each of {} {deed}", list(names)),
        });
        let rest = [
            ("there is", self.describe(world.things_at(here)?)),
            ("you carry", self.describe(world.carried_by(self.you)?)),
            ("you are in the stocks until", self.in_stocks_until().map(clock).unwrap_or_default()),
            ("paths lead to", list(world.exits(here)?.map(|exit| self.name(exit)))),
        ];
        let rest = rest.into_iter().filter(|(_, all)| !all.is_empty());
        let rest = rest.map(|(lead, all)| format!("{lead} {all}"));
        let heading = format!("{}. You are at {}", date(world.now()), self.name(here));
        let lines = [heading].into_iter().chain(people).chain(rest);
        Ok(Vec::from_iter(lines.map(|line| sentence(&line))).join("\n"))
    }

    pub(crate) fn map(&self) -> String {
        format!("You could go to {}.", list(self.world.places().map(|place| place.name)))
    }

    pub(crate) fn go(&mut self, name: &str) -> Result {
        let (here, place) = (self.here()?, self.place(name)?);
        if place == here {
            return Err("You are there already.".into());
        }
        let walk = self.world.travel_time(here, place)?.ok_or("There is no way there.")?;
        let on_the_way = self.pass(walk.max(A_MOMENT) - A_MOMENT)?;
        if self.question_for_you().is_some() {
            return Ok(format!("You are stopped before you can leave.{on_the_way}"));
        }
        self.world.move_to(self.you, place)?;
        // What the player finds on arriving is in the news of the next step.
        let on_arrival = self.pass(A_MOMENT)?;
        Ok(format!("{on_the_way}\n{}{on_arrival}", self.look()?))
    }

    fn introduction(&self, npc: NpcId) -> String {
        let badge = if self.wardens().contains(&npc) { " of the Watch" } else { "" };
        format!("{}{badge}", self.name(npc))
    }
}
