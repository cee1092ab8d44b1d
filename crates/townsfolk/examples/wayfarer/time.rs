//! Letting time pass, but never past a question that the player must answer.

use townsfolk::{GameTime, News};

use crate::game::{Game, Result};
use crate::words::{clock, date};

pub(crate) const A_MOMENT: GameTime = GameTime::minutes(1);

impl Game {
    pub(crate) fn wait(&mut self, span: &str) -> Result {
        let span = match (span, self.in_stocks_until()) {
            ("", Some(until)) => until - self.world.now(),
            ("", None) => GameTime::minutes(20),
            _ => span.parse().map_err(|_| "How long? Try `wait 20m` or `wait 2h`.")?,
        };
        if span > GameTime::days(1) {
            return Err("For more than a day, `sleep`.".into());
        }
        let events = self.pass_until(self.world.now() + span, |game, news| {
            let line = game.affair(news).or_else(|| game.goings_on(news))?;
            Some(format!("[{}] {line}", clock(news.time)))
        })?;
        Ok(format!("Time passes.{events}\n{}", self.look()?))
    }

    pub(crate) fn sleep(&mut self, span: &str) -> Result {
        let number = span.split([' ', 'd']).next().and_then(|number| number.parse().ok());
        let nights = match span {
            "" => 1,
            "a week" => 7,
            "a month" => 30,
            _ => number
                .filter(|days| (1..=365).contains(days) && !span.contains('h'))
                .ok_or("How many days, up to 365? Try `sleep 30 days`.")?,
        };
        let rising = GameTime::hours(8);
        let morning = GameTime::days((self.world.now() - rising).as_days() + nights) + rising;
        let events = self.pass_until(morning, |game, news| {
            Some(format!("[{}] {}", date(news.time), game.affair(news)?))
        })?;
        let waking = if self.world.now() < morning { "You are shaken awake." } else { "You wake." };
        Ok(format!("{events}\n{waking}\n{}", self.look()?))
    }

    /// Lets a short time pass, and tells what befell the player in it, each on a line of its own.
    pub(crate) fn pass(&mut self, span: GameTime) -> Result {
        self.pass_until(self.world.now() + span, |game, news| {
            game.affair(news).or_else(|| game.goings_on(news))
        })
    }

    /// Goes a minute at a time, since a question lapses if it is left for ten.
    fn pass_until(&mut self, end: GameTime, tell: fn(&Self, &News) -> Option<String>) -> Result {
        let mut told = Vec::new();
        while self.world.now() < end {
            self.world.live(A_MOMENT.min(end - self.world.now()))?;
            told.extend(self.world.news().iter().filter_map(|news| tell(self, news)));
            if self.question_for_you().is_some() {
                break;
            }
        }
        told.dedup();
        Ok(told.iter().map(|line| format!("\n{line}")).collect())
    }
}
