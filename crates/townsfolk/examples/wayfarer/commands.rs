//! Which command a line is, and whether the player is free to do it.

use crate::exchanges::Proposal;
use crate::game::{Game, Result};
use crate::words::{clock, hint, split, without};

const HELP: &str = "\
look, map, go PLACE             get about
wait [20m], sleep [30 days]     let time pass, until someone wants you
yes, no                         answer them
ask PERSON [about TOPIC]        for news, or about anyone, anything, or `me`
ask PERSON where PERSON is      where they last saw them
ask PERSON why [PERSON]         why they like or hate you, or another
ask PERSON whom they suspect    of the latest crime, or `of EVENT`
give THING to PERSON            make a friend
notices, hand in THING          what people ask for, and claim the reward
purse, promises, journal        what you have, owe and know
save [FILE], load [FILE], quit
There is more under `help deals` and `help crime`.";

const DEALS: &str = "\
borrow 5 from PERSON            you have two weeks to pay it back
repay PERSON                    a loan or a favour
favour PERSON [at PLACE]        ask them to lend a hand
invite PERSON [to PLACE]        for seven in the evening
introduce PERSON to PERSON
court PERSON
apologise to PERSON
bribe PERSON 10 [about EVENT]   pay a witness to keep quiet
threaten PERSON [about EVENT]   or frighten them into it
blackmail PERSON 10 [about EVENT]
question PERSON [about EVENT]   hear who was where at the time
report [EVENT] to PERSON        best to one of the Watch
An EVENT is any word from its line in your `journal`, such as `theft`.
Left out, it is the latest that makes sense.";

const CRIME: &str = "\
steal THING [masked]            someone may see; a mask hides who you are
drop THING                      an owner knows their own when they see it
attack PERSON [masked]
kill PERSON [masked]            the body lies there until it is found
lie to PERSON about PERSON      blame your last crime on another
retract to PERSON               take the lie back
confess to PERSON               take it back, and own up
confide [EVENT] to PERSON       tell a secret, for them to keep
reveal [EVENT] to PERSON        tell it for them to pass on
tell PERSON that PERSON is dead
watch                           who keeps the law, and where
word                            how far word of your crimes has got";

impl Game {
    /// Does what `line` says. Whatever comes of it, the reply ends with any question that awaits the player.
    pub(crate) fn obey(&mut self, line: &str) -> Result {
        let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
        let reply = self.dispatch(&verb.to_lowercase(), rest.trim());
        let prompt = self.prompt().map(|prompt| format!("\n{prompt}")).unwrap_or_default();
        match reply {
            Ok(reply) => Ok((reply + &prompt).trim().to_owned()),
            Err(refusal) => Err(format!("{refusal}{prompt}").into()),
        }
    }

    /// The commands that are always open to the player.
    fn dispatch(&mut self, verb: &str, written: &str) -> Result {
        let file = if written.is_empty() { "wayfarer.world" } else { written };
        let rest = written.trim_end_matches(['?', '.', '!']).to_lowercase();
        match (verb, rest.as_str()) {
            ("help" | "?", "deals" | "deal") => Ok(DEALS.to_owned()),
            ("help" | "?", "crime" | "crimes") => Ok(CRIME.to_owned()),
            ("help" | "?", _) => Ok(HELP.to_owned()),
            ("look" | "l" | "", _) => self.look(),
            ("map", _) => Ok(self.map()),
            ("purse" | "inventory" | "i", _) => self.purse(),
            ("promises" | "debts", _) => Ok(self.promises()),
            ("journal", _) => Ok(self.journal()),
            ("notices", _) => Ok(self.notices()),
            ("watch", _) => self.the_watch(),
            ("word", _) => self.word(),
            ("yes" | "y", _) => self.answer(true),
            ("no" | "n", _) => self.answer(false),
            ("save", _) => self.world.save(file).map(|()| Ok(format!("Saved to {file}.")))?,
            ("load", _) => self.load(file),
            _ if self.question_for_you().is_some() => Err("You must answer first.".into()),
            _ => self.act(verb, rest.strip_prefix("to ").unwrap_or(&rest)),
        }
    }

    /// The commands that take time.
    fn act(&mut self, verb: &str, rest: &str) -> Result {
        let needs_hands = ["go", "walk", "steal", "take", "attack", "hit", "kill", "murder"];
        if let Some(until) = self.in_stocks_until().filter(|_| needs_hands.contains(&verb)) {
            return Err(format!("You are in the stocks until {}. Try `wait`.", clock(until)).into());
        }
        if let Some(proposal) = Proposal::called(verb) {
            return self.propose(proposal, rest);
        }
        match verb {
            "go" | "walk" => self.go(rest),
            "wait" => self.wait(rest),
            "sleep" => self.sleep(rest),
            "ask" | "talk" if rest.contains("favo") => {
                self.act("favour", &without(rest, &["a", "favour", "favor"]))
            }
            "ask" | "talk" => self.ask(rest),
            "repay" | "pay" => self.repay(rest),
            "give" => self.give(rest),
            "hand" => self.hand_in(&without(rest, &["in"])),
            "drop" => self.put_down(rest),
            "steal" | "take" => self.steal(rest),
            "attack" | "hit" => self.assault("brawl", "strike", rest),
            "kill" | "murder" => self.assault("murder", "kill", rest),
            "lie" => match split(rest, &["about"]) {
                (_, whom) if whom.is_empty() => Err("Try `lie to tam about garth`.".into()),
                (who, whom) => self.lie(&who, &whom),
            },
            "frame" | "blame" => match split(rest, &["to"]) {
                (_, who) if who.is_empty() => Err("To whom? Try `frame garth to tam`.".into()),
                (whom, who) => self.lie(&who, &whom),
            },
            "retract" => self.retract(rest),
            "confess" => self.confess(rest),
            "confide" => self.disclose(rest, true),
            "reveal" => self.disclose(rest, false),
            "tell" => self.invent_death(rest),
            _ => Err(unknown(verb).into()),
        }
    }
}

fn unknown(verb: &str) -> String {
    let usages = [HELP, DEALS, CRIME].into_iter().flat_map(str::lines);
    let commands = usages.filter_map(|line| line.split("  ").next()).flat_map(|it| it.split(", "));
    let verbs = commands.filter_map(|command| command.split(' ').next()).chain(["help"]);
    format!("You cannot `{verb}`.{} Type `help` for what you can do.", hint(verb, verbs))
}
