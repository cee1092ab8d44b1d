//! The Watch, the stages of a case, and the stocks.

use townsfolk::{Commitment, Exchange, ExchangeEnd, GameTime, NpcId, Value};

use crate::game::{Game, Result};
use crate::words::{lines, sentence};

impl Game {
    pub(crate) fn wardens(&self) -> Vec<NpcId> {
        let members = self.world.find_group("watch").and_then(|it| self.world.members(it).ok());
        members.into_iter().flatten().filter(|npc| !self.world.is_dead(*npc)).collect()
    }

    pub(crate) fn the_watch(&self) -> Result {
        let mut posts = Vec::new();
        for warden in self.wardens() {
            let warden = self.world.npc(warden)?;
            let (work, place) = (self.name(warden.work), self.name(warden.place));
            posts.push(format!("{} keeps watch at {work}, and is now at {place}.", warden.name));
        }
        Ok(lines(posts, "No one is left to keep the law."))
    }

    /// An exchange that has ended, in words, if it is a stage in the case of one of the player's crimes or against the player.
    pub(crate) fn stage_of_case(&self, exchange: &Exchange, end: ExchangeEnd) -> Option<String> {
        let (stage, accused) = (self.world.deed_key(exchange.deed)?, *exchange.asked.first()?);
        let is_jailed = ["take_in", "fine"].contains(&stage)
            && ![ExchangeEnd::Accepted, ExchangeEnd::Abandoned].contains(&end);
        if accused == self.you {
            return match (stage, end) {
                (_, ExchangeEnd::Unable(_)) if is_jailed => {
                    Some("You cannot pay, and are put in the stocks in the square.".to_owned())
                }
                _ if is_jailed => Some("You are put in the stocks in the square.".to_owned()),
                ("fine", ExchangeEnd::Accepted) => Some("You pay, and are free to go.".to_owned()),
                (_, ExchangeEnd::Unable(_)) => Some("It is more than you can do.".to_owned()),
                _ => None,
            };
        }
        let is_yours = || self.your_crimes().any(|it| exchange.args.contains(&Value::Event(it.id)));
        if !["report", "charge", "take_in", "fine", "clear"].contains(&stage) || !is_yours() {
            return None;
        }
        let reason = exchange.answers.first().and_then(|answer| answer.chief_reason());
        let stocks = if is_jailed { ", and is put in the stocks" } else { "" };
        let reply =
            reason.map(|reason| sentence(&format!("{} {reason}{stocks}", self.name(accused))));
        Some(format!("Word comes: {} {}", self.proposed(exchange)?, reply.unwrap_or_default()))
    }

    pub(crate) fn in_stocks_until(&self) -> Option<GameTime> {
        self.sentence().map(|sentence| sentence.until)
    }

    /// The world only commits the player to the stocks. Taking them there, and keeping them there, is up to the game.
    pub(crate) fn serve_sentence(&mut self) -> Result<()> {
        if let Some(sentence) = self.sentence() {
            self.world.move_to(self.you, sentence.place)?;
        }
        Ok(())
    }

    /// Whether the player's `commitment` began with their being put in the stocks, as one to an invitation does not.
    pub(crate) fn is_sentence(&self, commitment: &Commitment) -> bool {
        let walk = GameTime::hours(1);
        self.key(commitment.place) == "square"
            && self.matters().any(|matter| {
                self.is(matter.part.kind, "stocks")
                    && matter.part.victim == Some(self.you)
                    && (matter.part.time..matter.part.time + walk).contains(&commitment.at)
            })
    }

    fn sentence(&self) -> Option<Commitment> {
        let mut open = self.world.commitments().filter(|it| it.until > self.world.now());
        open.find(|it| it.npc == self.you && self.is_sentence(it))
    }
}
