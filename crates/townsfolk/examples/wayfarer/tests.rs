//! Scripted runs. They look for people and wait for things to happen, so that they outlast changes to the village.

use townsfolk::{EventDef, GameTime, NpcId, ThingDef, Tie, TieKind};

use super::play;
use crate::game::Game;

/// The reply to each line of `script`, unwrapped.
fn replies(script: &[u8]) -> Vec<String> {
    let mut out = Vec::new();
    play(script, &mut out).expect("the game never fails");
    String::from_utf8_lossy(&out)
        .split("\n\n> ")
        .skip(1)
        .map(|reply| reply.replace("\n  ", " "))
        .collect()
}

impl Game {
    /// The reply to `line`, which may be a refusal.
    fn typed(&mut self, line: &str) -> String {
        self.obey(line).unwrap_or_else(|refusal| refusal.to_string())
    }

    #[track_caller]
    fn check(&mut self, line: &str, expected: &str) -> String {
        let reply = self.typed(line);
        assert!(reply.contains(expected), "`{line}` should give `{expected}`: {reply}");
        reply
    }

    fn villager(&self, key: &str) -> NpcId {
        self.world.find_npc(key).expect("a villager")
    }

    /// Types `line`, and then agrees to all that is asked but a charge. Gives all that was said.
    fn comply(&mut self, line: &str) -> String {
        let mut said = self.typed(line);
        while let Some(prompt) = self.prompt() {
            let answer = if prompt.contains("charges you") { "no" } else { "yes" };
            said = format!("{said}\n{}", self.typed(answer));
        }
        said
    }

    /// Follows someone until they are at hand and awake. Gives all that was said on the way.
    fn meet(&mut self, key: &str) -> String {
        let (npc, mut said) = (self.villager(key), String::new());
        for _ in 0..1_000 {
            if self.listener(self.name(npc)).is_ok() {
                return said;
            }
            let place = self.world.npc(npc).expect("a villager").place;
            let must_wait = self.here().ok() == Some(place) || self.in_stocks_until().is_some();
            let line =
                if must_wait { "wait 5m".to_owned() } else { format!("go {}", self.key(place)) };
            said += &self.comply(&line);
        }
        panic!("{key} is nowhere to be found");
    }

    /// Idles in the square, adding to what has been `said`, until that has `expected` in it. False after five days.
    fn awaits(&mut self, said: &mut String, expected: &str) -> bool {
        let end = self.world.now() + GameTime::days(5);
        *said += &self.comply("go square");
        while !said.contains(expected) && self.world.now() < end {
            *said += &self.comply("wait 1h");
        }
        said.contains(expected)
    }

    /// Leaves a hammer of the `owner`'s within reach.
    fn leave_hammer(&mut self, owner: &str) {
        let hammer = ThingDef::new("hammer", self.here().expect("a place"));
        self.world.add_thing(hammer.owner(self.villager(owner))).expect("a hammer");
    }

    /// Steals from Barnaby in full view of the `witness`.
    fn steal_before(&mut self, witness: &str) {
        self.meet(witness);
        self.leave_hammer("barnaby");
        self.check("steal hammer", "You steal a hammer");
        let theft = self.your_crimes().last().expect("a theft").id;
        self.world.witness(theft, &[self.villager(witness)]).expect("a witness");
    }
}

#[test]
fn a_thief_lies_gives_sleeps_and_finds_that_word_has_got_round() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("My Save").display().to_string();
    let mut game = Game::begin().unwrap();
    game.meet("barnaby");
    game.check("ask barnaby about me", "Barnaby Quill: \"");
    game.comply("go to the inn");
    game.check("steal ale", "You steal ale from Barnaby Quill. You are seen by");
    let at_first = game.check("word", "blaming you:");
    game.check("go to the store", "You carry ale.");

    // The lie needs someone who has not heard the truth.
    game.meet("odile");
    let theft = game.your_crimes().last().unwrap().id;
    game.world.erase(game.villager("odile"), theft).unwrap();
    for (line, expected) in [
        ("lie to odile about garth", "was the thief. They believe you."),
        ("ask odile about theft", "Garth"),
        ("give ale to odile", "You give ale to Odile Penny."),
    ] {
        game.meet("odile");
        game.check(line, expected);
    }
    let saved = game.typed("look");
    game.check(&format!("save {file}"), "Saved");

    // The Watch may cut the month short, and then the sleeper turns over.
    let mut woken = game.comply("sleep a month");
    while game.world.now() < GameTime::days(35) + GameTime::hours(8) {
        woken = game.comply("sleep");
    }
    assert!(woken.contains("Day 36, 08:00"), "{woken}");
    let at_last = game.check("word", "blaming you:");
    let ill = |reply: &str| reply.strip_suffix(" ill.")?.rsplit(' ').next()?.parse::<u32>().ok();
    assert!(ill(&at_last).unwrap() > 2 * ill(&at_first).unwrap(), "{at_first}\n{at_last}");

    game.check(&format!("load {file}"), &saved);
    game.meet("odile");
    game.check("confess to odile", "You own up to Odile Penny.");
    game.meet("odile");
    game.check("ask odile about theft", "You told me yourself that you");
}

#[test]
fn a_framed_rival_is_fined_and_a_retraction_clears_him_and_turns_the_watch_on_the_player() {
    let tell_the_watch = |game: &mut Game, line: &str| {
        let wardens = Vec::from_iter(game.wardens().into_iter().map(|npc| game.key(npc)));
        String::from_iter(
            wardens.iter().map(|key| game.meet(key) + &game.comply(&line.replace("WARDEN", key))),
        )
    };
    // An alibi can save the rival, so the story is played out in the first village where none does.
    let framed = (1..=8).find_map(|seed| {
        let mut game = Game::seeded(seed).unwrap();
        game.comply("sleep");
        game.world.set_coins(game.villager("edric"), 40).unwrap();
        game.comply("go to the shrine");
        game.leave_hammer("barnaby");
        game.check("steal hammer masked", "You steal a hammer from Barnaby Quill.");
        game.check("drop hammer", "You put down");
        let mut said = tell_the_watch(&mut game, "lie to WARDEN about edric");
        let is_fined = game.awaits(&mut said, "Edric Marl would sooner pay");
        (is_fined && !said.contains("charges you")).then_some((game, said))
    });
    let (mut game, said) = framed.expect("a conviction");
    for stage in ["charges Edric Marl", "arrests Edric Marl", "fines Edric Marl"] {
        assert!(said.contains(stage), "{stage}: {said}");
    }

    let purse = game.coins().unwrap();
    let mut said = tell_the_watch(&mut game, "retract to WARDEN");
    for stage in ["clears Edric Marl", "charges you", "arrests you", "fines you", "You pay"] {
        assert!(game.awaits(&mut said, stage), "{stage}: {said}");
    }
    assert!(game.coins().unwrap() < purse);
}

#[test]
fn a_needy_witness_takes_a_bribe_and_an_honest_one_refuses() {
    for (witness, answer, reason, purse) in
        [("ketil", "agrees", "needs the money", 20), ("brynn", "refuses", "is too honest", 30)]
    {
        let mut game = Game::begin().unwrap();
        game.steal_before(witness);
        game.world.set_coins(game.villager(witness), 2).unwrap();
        let reply = game.check(&format!("bribe {witness} with 10 coins"), answer);
        assert!(reply.contains(reason), "{reply}");
        game.check("purse", &format!("You have {purse} coins"));
        let theft = game.your_crimes().last().unwrap().id;
        let belief = game.world.belief(game.villager(witness), theft).unwrap().unwrap();
        assert_eq!(belief.secret, answer == "agrees");
    }
}

#[test]
fn the_watch_wakes_a_penniless_thief_and_holds_them_in_the_stocks() {
    let mut game = Game::begin().unwrap();
    game.steal_before("hild");
    game.world.set_coins(game.you, 0).unwrap();
    game.check("bribe hild 5", "You have no coins");
    game.comply("go square");
    game.check("sleep a week", "You are shaken awake.");
    let now = game.world.now();
    game.check("wait", "You must answer first.");
    assert_eq!(game.world.now(), now);

    let mut said = game.comply("look");
    assert!(game.awaits(&mut said, "You cannot pay, and are put in the stocks"), "{said}");
    game.check("go inn", "You are in the stocks until");
    while game.in_stocks_until().is_some() {
        game.comply("wait");
    }
    game.check("go inn", "You are at the Drowned Bell.");
}

#[test]
fn a_friend_lends_is_repaid_and_accepts_an_invitation() {
    let mut game = Game::begin().unwrap();
    let tam = game.villager("tam");
    game.world.set_tie(Tie::new(tam, TieKind::LIKES, game.you, 0.9)).unwrap();
    game.world.set_coins(tam, 50).unwrap();
    for (line, expected) in [
        ("borrow 5 coins from tam", "You now have 35 coins."),
        ("promises", "You owe Tam Ashdown 5 coins"),
        ("pay tam back", "You repaid Tam Ashdown 5 coins"),
        ("invite tam to the shrine", "You are expected at the shrine"),
    ] {
        game.meet("tam");
        game.check(line, expected);
    }
}

#[test]
fn a_body_is_found_on_arriving() {
    let mut game = Game::begin().unwrap();
    let murder = EventDef::new("murder", game.place("copse").unwrap());
    game.world.record(murder.by(game.villager("rolf")).to(game.villager("odile"))).unwrap();
    game.check("go copse", "You find a body. It is Odile Penny.");
    game.check("ask odile", "Odile Penny is dead.");
}

#[test]
fn a_notice_is_rewarded_unless_the_thing_is_known_to_be_stolen() {
    for is_stolen in [false, true] {
        let mut game = Game::begin().unwrap();
        let notice = (0..2_000).find_map(|_| {
            game.comply("wait 2h");
            let quest = game.world.quests().find(|quest| quest.reward > 0)?;
            game.meet(&game.key(quest.giver));
            game.world.quests().find(|open| open.id == quest.id)
        });
        let notice = notice.expect("someone is in need");
        let kind = game.key(notice.wants);
        let thing = ThingDef::new(&kind, game.you);
        let thing = if is_stolen { thing.owner(notice.giver) } else { thing };
        let thing = game.world.add_thing(thing).unwrap();
        if is_stolen {
            let theft = EventDef::new("theft", game.here().unwrap()).by(game.you).to(notice.giver);
            let theft = game.world.record(theft.thing(thing)).unwrap();
            game.world.witness(theft, &[notice.giver]).unwrap();
        }
        game.world.set_coins(notice.giver, 50).unwrap();
        game.check(&format!("hand in {kind}"), "pays you");
        assert_eq!(game.coins().unwrap(), if is_stolen { 30 } else { 30 + notice.reward });
    }
}

#[test]
fn nonsense_is_refused_in_plain_words() {
    let replies = replies(b"dance\ngo moon\nask\ngive ale\nlie to barnaby about tam\nsleep -1\nwait soon\nload nothing\n\xff\n");
    let expected = [
        "cannot `dance`",
        "No place is called `moon`",
        "Which person here? You see",
        "Give what",
        "stolen nothing",
        "How many days",
        "How long?",
        "cannot load nothing",
        "You cannot",
        "Farewell",
    ];
    assert!(
        replies.len() == expected.len()
            && replies.iter().zip(expected).all(|(reply, it)| reply.contains(it)),
        "{replies:#?}"
    );
}
