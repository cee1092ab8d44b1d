//! What the player owes and is owed, and where they are expected.

use townsfolk::{ExchangeDef, Promise, PromiseEnd, Value};

use crate::game::{Game, Result};
use crate::words::{coins, date, lines, sentence};

impl Game {
    pub(crate) fn promises(&self) -> String {
        let debts = self.world.promises().filter_map(|promise| self.promise(promise));
        lines(debts.chain(self.meetings()), "You owe nothing, and are owed nothing.")
    }

    /// Keeps the oldest promise to someone, which takes the very arguments that it was made with.
    pub(crate) fn repay(&mut self, typed: &str) -> Result {
        let is_name =
            |word: &&str| word.parse::<u32>().is_err() && !["back", "to", "coins"].contains(word);
        let creditor =
            self.listener(&Vec::from_iter(typed.split(' ').filter(is_name)).join(" "))?;
        let promise = self.world.promises().find(|it| (it.by, it.to) == (self.you, creditor));
        let promise = promise.ok_or_else(|| format!("You owe {} nothing.", self.name(creditor)))?;
        self.afford(sum(promise).unwrap_or(0))?;
        let key = self.world.deed_key(promise.deed).unwrap_or_default();
        let def = ExchangeDef::new(key, self.you, creditor);
        let def = promise.args[1..].iter().fold(def, |def, argument| def.with(*argument));
        self.put(def)
    }

    pub(crate) fn meetings(&self) -> impl Iterator<Item = String> {
        let yours =
            self.world.commitments().filter(|it| it.npc == self.you && !self.is_sentence(it));
        yours.map(|it| format!("You are expected at {} on {}.", self.name(it.place), date(it.at)))
    }

    /// An open promise in words, if the player is one of the two.
    pub(crate) fn promise(&self, promise: &Promise) -> Option<String> {
        let (debt, owes) =
            (self.debt(promise)?, if promise.by == self.you { "owe" } else { "owes" });
        let (by, to) = (self.name(promise.by), self.name(promise.to));
        Some(sentence(&format!("{by} {owes} {to} {debt}, by {}", date(promise.due))))
    }

    pub(crate) fn promise_ended(&self, promise: &Promise, end: PromiseEnd) -> Option<String> {
        let (debt, by, to) = (self.debt(promise)?, self.name(promise.by), self.name(promise.to));
        Some(sentence(&match end {
            PromiseEnd::Kept => format!("{by} repaid {to} {debt}, as promised"),
            PromiseEnd::Broken => format!("{by} failed to repay {to} {debt} in time"),
            _ => format!("the debt of {debt} that {by} owed {to} has lapsed"),
        }))
    }

    fn debt(&self, promise: &Promise) -> Option<String> {
        let is_yours = [promise.by, promise.to].contains(&self.you);
        is_yours.then(|| sum(promise).map_or("a favour".to_owned(), coins))
    }
}

fn sum(promise: &Promise) -> Option<u32> {
    match promise.args[..] {
        [_, Value::Number(coins)] => Some(coins as u32),
        _ => None,
    }
}
