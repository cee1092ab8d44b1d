//! The player's purse and belongings, gifts, and notices.

use std::collections::BTreeMap;

use townsfolk::{NpcId, Quest, ThingInfo};

use crate::game::{Game, Result};
use crate::time::A_MOMENT;
use crate::words::{choose, coins, lines, list, split};

impl Game {
    pub(crate) fn purse(&self) -> Result {
        let carried = self.describe(self.world.carried_by(self.you)?);
        let carried = if carried.is_empty() { "nothing" } else { &carried };
        Ok(format!("You have {}, and carry {carried}.", coins(self.coins()?)))
    }

    /// A line that gives the player's coins, if there are no longer as many as `before`.
    pub(crate) fn purse_since(&self, before: u32) -> Result {
        let now = self.coins()?;
        Ok(if now == before { String::new() } else { format!("\nYou now have {}.", coins(now)) })
    }

    pub(crate) fn put_down(&mut self, name: &str) -> Result {
        let thing = self.belonging(name)?;
        self.world.move_thing(thing.id, self.here()?)?;
        Ok(format!("You put down {}.", self.name(thing.kind)))
    }

    pub(crate) fn give(&mut self, typed: &str) -> Result {
        let (what, who) = split(typed, &["to"]);
        if who.is_empty() {
            return Err("Give what, to whom? Try `give bread to tam`.".into());
        }
        let (gift, taker) = (self.belonging(&what)?, self.listener(&who)?);
        if let Some(quest) = self.notice_for(gift, &[taker]) {
            return self.fulfil(quest, gift);
        }
        self.world.give(self.you, taker, gift.id)?;
        let events = self.pass(A_MOMENT)?;
        Ok(format!("You give {} to {}.{events}", self.name(gift.kind), self.name(taker)))
    }

    pub(crate) fn notices(&self) -> String {
        let notices = self.world.quests().map(|Quest { giver, wants, reward, place, .. }| {
            let (giver, wants, place) = (self.name(giver), self.name(wants), self.name(place));
            format!("{giver} asks for {wants} at {place}, and offers {}.", coins(reward))
        });
        lines(notices, "No one is asking for anything.")
    }

    pub(crate) fn hand_in(&mut self, typed: &str) -> Result {
        let (what, who) = split(typed, &["to"]);
        let thing = self.belonging(&what)?;
        let takers = if who.is_empty() { self.company()? } else { vec![self.listener(&who)?] };
        let quest = self.notice_for(thing, &takers);
        let quest = quest.ok_or("No one here has asked for that. See the `notices`.")?;
        if self.is_asleep(quest.giver) {
            return Err(format!("{} is asleep.", self.name(quest.giver)).into());
        }
        self.fulfil(quest, thing)
    }

    /// Lists `things`, with like piles counted together.
    pub(crate) fn describe(&self, things: impl Iterator<Item = ThingInfo>) -> String {
        let mut piles = BTreeMap::<_, u32>::new();
        for thing in things {
            *piles.entry((self.name(thing.kind), thing.on_sale)).or_default() +=
                u32::from(thing.count);
        }
        list(piles.into_iter().map(|((name, on_sale), count)| {
            let count = if count > 1 { format!(" x{count}") } else { String::new() };
            format!("{name}{count}{}", if on_sale { " for sale" } else { "" })
        }))
    }

    fn fulfil(&mut self, quest: Quest, thing: ThingInfo) -> Result {
        let purse = self.coins()?;
        // The world takes the reward from the giver, and leaves it to the game to pay it out.
        let paid = self.world.fulfil_quest(quest.id, thing.id)?;
        self.world.set_coins(self.you, purse + paid)?;
        let thanks = match paid {
            0 if quest.reward > 0 && self.world.npc(quest.giver)?.coins > 0 => {
                "knows that you stole it and pays you nothing".to_owned()
            }
            0 => "has nothing to pay you with".to_owned(),
            _ => format!("pays you {}", coins(paid)),
        };
        let events = self.pass(A_MOMENT)?;
        let (what, giver) = (self.name(thing.kind), self.name(quest.giver));
        Ok(format!("You give {what} to {giver}, who {thanks}.{events}"))
    }

    fn notice_for(&self, thing: ThingInfo, among: &[NpcId]) -> Option<Quest> {
        self.world
            .quests()
            .find(|it| among.contains(&it.giver) && self.world.is_a(thing.kind, it.wants))
    }

    fn belonging(&self, name: &str) -> Result<ThingInfo> {
        let carried = self.world.carried_by(self.you)?;
        choose(name, "thing of yours", carried.map(|thing| (thing, self.key(thing.kind))))
    }
}
