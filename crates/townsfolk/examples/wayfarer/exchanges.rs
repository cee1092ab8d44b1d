//! Proposing exchanges, hearing the answers, and answering those that are put to the player.

use townsfolk::{
    Answer, EventId, Exchange, ExchangeDef, ExchangeEnd, ExchangeError, Failure, NpcId, Value,
};

use crate::game::{Game, Result};
use crate::names::Matter;
use crate::time::A_MOMENT;
use crate::words::{coins, list, sentence, split, without};

/// An exchange that the player can propose. Content says what arguments it takes.
pub(crate) struct Proposal {
    key: &'static str,
    verbs: &'static [&'static str],
    example: &'static str,
}

const PROPOSALS: [Proposal; 11] = [
    Proposal { key: "borrow", verbs: &["borrow"], example: "borrow 5 from tam" },
    Proposal { key: "ask_favour", verbs: &["favour", "favor"], example: "favour tam at the barn" },
    Proposal { key: "invite", verbs: &["invite"], example: "invite tam to the inn" },
    Proposal { key: "introduce", verbs: &["introduce"], example: "introduce tam to edric" },
    Proposal { key: "court", verbs: &["court", "woo"], example: "court wenna" },
    Proposal { key: "apologise", verbs: &["apologise", "apologize"], example: "apologise to tam" },
    Proposal { key: "bribe", verbs: &["bribe"], example: "bribe ketil 10" },
    Proposal { key: "threaten", verbs: &["threaten"], example: "threaten ketil" },
    Proposal { key: "blackmail", verbs: &["blackmail"], example: "blackmail ketil 10" },
    Proposal { key: "question", verbs: &["question"], example: "question tam about the theft" },
    Proposal { key: "report", verbs: &["report"], example: "report the theft to hild" },
];

impl Proposal {
    pub(crate) fn called(verb: &str) -> Option<&'static Self> {
        PROPOSALS.iter().find(|proposal| proposal.verbs.contains(&verb))
    }
}

/// The player asks.
impl Game {
    pub(crate) fn propose(&mut self, proposal: &Proposal, typed: &str) -> Result {
        let Proposal { key, example, .. } = *proposal;
        let number = typed.split(' ').find(|word| word.parse::<f32>().is_ok()).unwrap_or_default();
        let typed = without(typed, &[number, "coin", "coins", "from", "with", "for"]);
        let (who, detail) = match split(&typed, &["about", "over", "to", "at"]) {
            (detail, who) if key == "report" && typed.contains(" to ") => (who, detail),
            in_order => in_order,
        };
        if who.is_empty() {
            return Err(format!("Whom? Try `{example}`.").into());
        }
        let other = self.listener(&who)?;
        let kind = self.world.exchange_kinds().find(|kind| kind.key == key);
        let mut def = ExchangeDef::new(key, self.you, other);
        for (_, takes) in &kind.ok_or("That is not done here.")?.parameters[1..] {
            def = def.with(match *takes {
                "number" => {
                    let sum = number.parse::<u16>().ok().filter(|sum| *sum > 0);
                    let sum = sum.ok_or_else(|| format!("How many coins? Try `{example}`."))?;
                    if key == "bribe" {
                        self.afford(sum.into())?;
                    }
                    Value::Number(sum.into())
                }
                "event" => self.matter_for(key, other, &detail)?.into(),
                "person" if detail.is_empty() => {
                    return Err(format!("To whom? Try `{example}`.").into());
                }
                "person" => self.listener(&detail)?.into(),
                _ if detail.is_empty() => self.here()?.into(),
                _ => self.place(&detail)?.into(),
            });
        }
        self.put(def)
    }

    /// Proposes `def`, and waits for the answer.
    pub(crate) fn put(&mut self, def: ExchangeDef) -> Result {
        let purse = self.coins()?;
        let id = self.world.propose(def).map_err(|error| match error {
            ExchangeError::Unable(Failure::TooSoon) => "It is too soon to try that again.".into(),
            ExchangeError::Unable(_) => "That cannot be done just now.".into(),
            other => other.to_string(),
        })?;
        let mut told = self.pass(A_MOMENT)?;
        while self.world.exchanges().any(|it| it.id == id) && self.question_for_you().is_none() {
            told += &self.pass(A_MOMENT)?;
        }
        Ok(told + &self.purse_since(purse)?)
    }

    /// How an exchange that the player proposed has ended.
    pub(crate) fn outcome(&self, exchange: &Exchange, end: ExchangeEnd) -> String {
        let mut lines = Vec::from_iter(exchange.answers.iter().map(|it| self.reasoning(it)));
        match (end, self.world.deed_key(exchange.deed), &exchange.args[..]) {
            (
                ExchangeEnd::Accepted,
                Some("question"),
                &[Value::Person(who), Value::Event(event)],
            ) => {
                lines.extend(self.statement(who, event).ok());
            }
            (ExchangeEnd::Accepted, Some("invite"), _) => lines.extend(self.meetings().last()),
            (ExchangeEnd::Accepted | ExchangeEnd::Refused, ..) => {}
            (ExchangeEnd::Unanswered, ..) => lines.push("You get no answer.".to_owned()),
            _ => lines.push("Nothing comes of it.".to_owned()),
        }
        lines.join("\n")
    }

    /// An answer, the reasons that won, and the reasons that lost.
    fn reasoning(&self, answer: &Answer) -> String {
        let reasons = |won: bool| {
            let worded = answer.reasons.iter().filter(|it| !it.because.is_empty());
            let side = worded.filter(|it| ((it.weight > 0.0) == answer.accepts) == won);
            list(side.map(|reason| in_second_person(&reason.because)))
        };
        let name = self.name(answer.npc);
        let first_name = name.split(' ').next().unwrap_or(name);
        let why = match (reasons(true), reasons(false)) {
            (won, _) if won.is_empty() => String::new(),
            (won, lost) if lost.is_empty() => format!(" {first_name} {won}."),
            (won, lost) => format!(" {first_name} {won}. (Outweighed: {lost}.)"),
        };
        format!("{name} {}.{why}", if answer.accepts { "agrees" } else { "refuses" })
    }

    /// The event that the exchange `key` with `other` is about.
    fn matter_for(&self, key: &str, other: NpcId, typed: &str) -> Result<EventId> {
        let knows = |it: &Matter| self.world.knows_of(other, it.id) == Ok(true);
        let (matter, lack) = match key {
            "bribe" | "threaten" => (
                self.matter(typed, |it| self.is_your_crime(it) && knows(it)),
                format!("{} knows of no crime of yours.", self.name(other)),
            ),
            "blackmail" => (
                self.matter(typed, |it| it.part.doer == Some(other) && self.is_shameful(it)),
                format!("You know nothing against {}.", self.name(other)),
            ),
            _ => (self.matter(typed, |it| self.is_crime(it)), "You know of no crime.".to_owned()),
        };
        match matter {
            Some(matter) => Ok(matter.id),
            None if typed.is_empty() => Err(lack.into()),
            None => Err(format!("Your `journal` has nothing about `{typed}`.").into()),
        }
    }

    fn is_shameful(&self, matter: &Matter) -> bool {
        let belief = self.world.belief(self.you, matter.id).ok().flatten();
        self.is_crime(matter) || belief.is_some_and(|it| it.secret || it.opinion < 0.0)
    }

    pub(crate) fn afford(&self, sum: u32) -> Result<()> {
        match self.coins()? {
            purse if purse < sum => {
                Err(format!("You have {}, and need {sum}.", coins(purse)).into())
            }
            _ => Ok(()),
        }
    }
}

/// The player is asked.
impl Game {
    pub(crate) fn question_for_you(&self) -> Option<&Exchange> {
        self.world.exchanges().find(|exchange| exchange.awaits(self.you))
    }

    pub(crate) fn prompt(&self) -> Option<String> {
        let exchange = self.question_for_you()?;
        let question = match self.world.deed_key(exchange.deed)? {
            "charge" => "Do you admit it?",
            "take_in" => "Do you come quietly?",
            "fine" => "Do you pay, sooner than sit in the stocks?",
            "question" => "Do you give your story, which keeps your secrets?",
            "ask_after" => "Do you answer?",
            _ => "Do you agree?",
        };
        Some(format!("{} {question} (yes/no)", self.proposed(exchange)?))
    }

    pub(crate) fn answer(&mut self, accepts: bool) -> Result {
        let exchange = self.question_for_you().ok_or("No one has asked you anything.")?.id;
        let purse = self.coins()?;
        self.world.answer(exchange, self.you, accepts)?;
        self.serve_sentence()?;
        let (events, said) = (self.pass(A_MOMENT)?, if accepts { "yes" } else { "no" });
        Ok(format!("You say {said}.{events}{}", self.purse_since(purse)?))
    }

    /// Such as `Hild Garrow charges you with a theft.`
    pub(crate) fn proposed(&self, exchange: &Exchange) -> Option<String> {
        let deed = self.to_you(&self.world.describe_deed(exchange.action())?);
        Some(sentence(&format!("{} {deed}", self.name(exchange.asker))))
    }
}

/// In content's reasons, `them` is whoever asks.
fn in_second_person(reason: &str) -> String {
    let words = reason.split(' ').map(|word| match word {
        "them" | "they" => "you",
        "their" => "your",
        other => other,
    });
    Vec::from_iter(words).join(" ")
}
