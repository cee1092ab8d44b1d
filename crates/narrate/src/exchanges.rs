//! English for exchanges, promises and clues.

use townsfolk::{
    Clue, ClueKind, Exchange, ExchangeEnd, Flaw, GameTime, Promise, PromiseEnd, Sighting,
};

use crate::Narrator;
use crate::{clock, moment};

impl Narrator<'_> {
    /// Such as `Tam asks Rolf for a loan of 5 coins`.
    pub fn proposal(&self, exchange: &Exchange) -> String {
        format!("{} {}", self.name(exchange.asker), self.action(exchange.action()))
    }

    /// How `exchange` ended, with each answer and its chief reason.
    pub fn exchange_end(&self, exchange: &Exchange, end: ExchangeEnd) -> String {
        let answers = exchange.answers.iter().map(|answer| {
            let verb = if answer.accepts { "accepts" } else { "refuses" };
            let reason = answer.chief_reason().map(|it| format!(" [{it}]")).unwrap_or_default();
            format!("{} {verb}{reason}", self.name(answer.npc))
        });
        let outcome = match end {
            ExchangeEnd::Unanswered => Some("no answer comes".to_owned()),
            ExchangeEnd::Unable(failure) => Some(self.failure(exchange.action(), failure)),
            ExchangeEnd::Abandoned => Some("the matter is dropped".to_owned()),
            _ => None,
        };
        let ending = Vec::from_iter(answers.chain(outcome)).join(", ");
        // The first of a run has been told as an action already.
        if exchange.turn == 0 { ending } else { format!("{}: {ending}", self.proposal(exchange)) }
    }

    /// Such as `repay(Rolf, 5)`.
    pub fn promise(&self, promise: &Promise) -> String {
        let args = Vec::from_iter(promise.args.iter().map(|value| self.argument(*value)));
        format!("{}({})", self.world.deed_key(promise.deed).unwrap_or_default(), args.join(", "))
    }

    /// How `promise` ended.
    pub fn promise_end(&self, promise: &Promise, end: PromiseEnd) -> String {
        let end = match end {
            PromiseEnd::Kept => "is kept",
            PromiseEnd::Broken => "is broken",
            _ => "lapses",
        };
        format!("the promise to {} {end}", self.promise(promise))
    }

    /// What `clue` says of its suspect, and on whose word.
    pub fn clue(&self, clue: &Clue) -> String {
        let what = match clue.kind {
            ClueKind::Named if clue.tellers.is_empty() => "was seen to do it".to_owned(),
            ClueKind::Named => "is said to have done it".to_owned(),
            ClueKind::Recanted => "blamed another, and took it back".to_owned(),
            ClueKind::HasThing(_) => "was seen with what was taken".to_owned(),
            ClueKind::AtScene(seen) => format!("was at the scene {}", self.hours(seen)),
            ClueKind::Alibi(seen) => {
                format!("was at {} {}", self.place(seen.place), self.hours(seen))
            }
            ClueKind::FalseAlibi(claim) => {
                format!(
                    "claims to have been at {} {}, which is not borne out",
                    self.place(claim.place),
                    self.hours(claim)
                )
            }
            ClueKind::Motive(Some(event)) => {
                format!("had been wronged by the victim (#{})", event.0)
            }
            ClueKind::Motive(None) => "bore the victim ill will".to_owned(),
            _ if clue.weight > 0.0 => "is an enemy".to_owned(),
            _ => "is a close friend".to_owned(),
        };
        match Vec::from_iter(clue.tellers.iter().map(|teller| self.name(*teller))).join(", then ") {
            tellers if tellers.is_empty() => what,
            tellers => format!("{what}; by the word of {tellers}"),
        }
    }

    /// Whose lie or mistake a clue rests on.
    pub fn flaw(&self, flaw: Flaw) -> String {
        match flaw {
            Flaw::Lie(liar) => format!("A LIE by {}", self.name(liar)),
            Flaw::FalseMemory(who) => format!("A FALSE MEMORY of {}'s", self.name(who)),
            _ => "FALSE".to_owned(),
        }
    }

    fn hours(&self, seen: Sighting) -> String {
        match seen.until() - seen.from() {
            GameTime::ZERO => format!("on {}", moment(seen.from())),
            _ => format!("from {} to {}", moment(seen.from()), clock(seen.until())),
        }
    }
}
