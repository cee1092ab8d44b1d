//! The village's law, with the player on the wrong side of it.

use townsfolk::{
    Content, EventDef, EventId, ExchangeDef, ExchangeEnd, Flaw, GameTime, NewsKind, NpcDef, NpcId,
    Remark, ThingDef, Tie, TieKind, VarValue, World, WorldDef,
};

use crate::hamlet::{reloaded, replayed};
use crate::keep::{pass, places};

struct Case {
    world: World,
    you: NpcId,
    theft: EventId,
}

impl Case {
    /// The player steals from Barnaby one morning, and only the `witnesses` see who it was.
    fn new(seed: u64, witnesses: &[&str]) -> Self {
        let mut world = World::new(&Content::village(), WorldDef::seeded(seed)).expect("a world");
        world.live(GameTime::days(2) + GameTime::hours(10)).expect("time passes");
        world.start_recording();
        let [inn, square] = places(&world, ["inn", "square"]);
        let you = world.spawn(NpcDef::player("you").home(square)).expect("a player");
        world.set_coins(you, 50).expect("a purse");
        let find = |key: &&str| world.find_npc(key).expect("a villager");
        let (barnaby, witnesses) = (find(&"barnaby"), Vec::from_iter(witnesses.iter().map(find)));
        let theft = EventDef::new("theft", inn).by(you).to(barnaby).object("ale");
        let theft =
            if witnesses.is_empty() { world.happen(theft.masked()) } else { world.record(theft) };
        let theft = theft.expect("a theft");
        world.witness(theft, &witnesses).expect("witnesses");
        Self { world, you, theft }
    }

    fn npc(&self, key: &str) -> NpcId {
        self.world.find_npc(key).expect("a villager")
    }

    fn tell_the_watch(&mut self) {
        for warden in ["perrin", "hild"].map(|key| self.npc(key)) {
            self.world.tell(self.you, warden, Remark::Event(self.theft)).expect("two people");
        }
    }

    /// Lives so many `days`, with the player agreeing to all but a charge. Gives each stage of the case, and whom it was put to.
    fn follow(&mut self, days: u64) -> Vec<(String, NpcId, ExchangeEnd)> {
        let mut stages = Vec::new();
        for _ in 0..days * 24 * 12 {
            pass(&mut self.world, 5);
            for news in self.world.news().to_vec() {
                match news.kind {
                    NewsKind::Proposed(it) if news.npc == self.you => {
                        let accepts = self.world.deed_key(it.deed) != Some("charge");
                        self.world.answer(it.id, self.you, accepts).expect("an answer");
                    }
                    NewsKind::Exchanged { exchange, end, .. }
                        if exchange.args.contains(&self.theft.into()) =>
                    {
                        let key = self.world.deed_key(exchange.deed).expect("an exchange");
                        stages.push((key.to_owned(), exchange.asked[0], end));
                    }
                    _ => {}
                }
            }
        }
        stages
    }
}

fn has(stages: &[(String, NpcId, ExchangeEnd)], stage: &str, who: NpcId) -> bool {
    stages.iter().any(|(key, asked, _)| key == stage && *asked == who)
}

#[test]
fn a_framed_rival_is_fined_and_a_retraction_clears_him_and_turns_the_watch_on_the_player() {
    let convictions = (1..=6).filter(|seed| {
        let mut case = Case::new(*seed, &[]);
        let (you, theft, rival) = (case.you, case.theft, case.npc("edric"));
        case.world.set_coins(rival, 40).unwrap();
        case.world.frame(you, theft, rival).unwrap();
        case.tell_the_watch();
        let stages = case.follow(3);
        if !stages.contains(&("fine".to_owned(), rival, ExchangeEnd::Accepted)) {
            // An alibi can save him.
            return false;
        }
        assert!(has(&stages, "charge", rival) && has(&stages, "take_in", rival), "{stages:?}");
        assert_eq!(case.world.var(theft, "solved").unwrap(), VarValue::Bool(true));
        let suspects = case.world.suspects(case.npc("hild"), theft).unwrap();
        assert!(suspects.iter().flat_map(|it| &it.clues).any(|it| it.flaw == Some(Flaw::Lie(you))));
        assert_eq!(replayed(&case.world).state_hash(), case.world.state_hash());

        case.world = reloaded(&case.world);
        case.world.retract(you, theft).unwrap();
        case.tell_the_watch();
        let stages = case.follow(4);
        assert!(
            has(&stages, "clear", rival) && has(&stages, "fine", you),
            "seed {seed}: {stages:?}"
        );
        assert_eq!(case.world.npc(you).unwrap().coins, 40);
        true
    });
    assert!(convictions.count() >= 4);
}

#[test]
fn a_bribe_silences_a_needy_witness_and_not_an_honest_one() {
    for (witness, coins, is_silenced) in
        [("ketil", 2, true), ("brynn", 2, false), ("odile", 40, false)]
    {
        let mut case = Case::new(1, &[witness]);
        let (you, theft, witness) = (case.you, case.theft, case.npc(witness));
        case.world.set_coins(witness, coins).unwrap();
        case.world.propose(ExchangeDef::new("bribe", you, witness).with(theft).with(10.0)).unwrap();
        let stages = case.follow(5);
        assert_eq!(stages[0].2 == ExchangeEnd::Accepted, is_silenced);
        assert_eq!(has(&stages, "charge", you), !is_silenced, "{stages:?}");
    }
}

#[test]
fn someone_who_cannot_pay_is_put_in_the_stocks() {
    let mut case = Case::new(1, &["hild"]);
    case.world.set_coins(case.you, 3).unwrap();
    let stages = case.follow(2);
    assert!(has(&stages, "fine", case.you), "{stages:?}");
    let is_stocks = |event| {
        let part = case.world.event(event).unwrap()[0];
        (case.world.concept_key(part.kind), part.victim) == (Some("stocks"), Some(case.you))
    };
    assert!(case.world.events().any(is_stocks));
}

#[test]
fn a_warden_does_not_charge_a_dear_friend() {
    let mut case = Case::new(1, &["hild"]);
    case.world.set_tie(Tie::new(case.npc("hild"), TieKind::BOND, case.you, 1.0)).unwrap();
    assert!(!has(&case.follow(3), "charge", case.you));
}

#[test]
fn no_one_rewards_a_known_thief_for_the_loot() {
    let reward = |is_seen: bool| {
        let mut hamlet = crate::hamlet::Hamlet::new("");
        let (world, flynn) = (&mut hamlet.world, hamlet.flynn);
        world.set_coins(flynn, 30).unwrap();
        let place = world.npc(flynn).unwrap().place;
        let you = world.spawn(NpcDef::player("you").home(place)).unwrap();
        let hammer = world.add_thing(ThingDef::new("hammer", you).owner(flynn)).unwrap();
        let theft =
            world.record(EventDef::new("theft", place).by(you).to(flynn).thing(hammer)).unwrap();
        world.witness(theft, if is_seen { std::slice::from_ref(&flynn) } else { &[] }).unwrap();
        pass(world, 8 * 60);
        let quest = world.quests().next().expect("he has asked for a hammer");
        world.fulfil_quest(quest.id, hammer).unwrap()
    };
    assert!(reward(false) > 0 && reward(true) == 0);
}
