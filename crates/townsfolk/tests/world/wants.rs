//! Refused sales and beliefs that give way, as a game meets them: across saves, patches and replays.

use townsfolk::{
    Action, Budget, Content, Control, EventDef, Failure, GameTime, NewsKind, NpcId, Outcome,
    PatchMode, Tie, TieKind, World, WorldDef,
};

use crate::hamlet::{reloaded, replayed};

const SHOP: &str = "
[concept]
shop = {}
wine = { bulk = true, stock = 99, least_favour = 0.3 }
ale = { bulk = true, stock = 99, least_favour = -0.3 }
slap = { is_a = 'event' }
[place]
shop = { kind = 'shop' }
[thing]
cask = { kind = 'wine', at = 'shop', owner = 'seller', count = 99, on_sale = true }
[deed]
sip = { lasts = '10m', uses = { wine = 1 }, satisfies = { thirst = 1 } }
[need]
thirst = { rises = '1000d', seeks = 'wine', goal = 'drinking' }
[task]
buying = { method = [{ pick = '$cask in in_view(wine)', do = ['buy($cask)'] }] }
shopping = { do = ['search(wine)', 'buying'] }
drinking = { do = ['shopping', 'perform(sip)'] }
slapping = { takes = ['$who: person'], do = ['confront($who, slap)'] }
[role.gentle]
goal.scold = { at_least = { anger = 1 } }
norm.mercy = { against = 'slap', upset = { disgust = 1 }, gives_way = 0.5, recovers = '10d' }
action.slap = { goal = 'scold', do = 'slapping($target)', counts_as = 'slap' }
[archetype]
idler = { coins = 100, needs = ['thirst'], temper = { savouring = 1, absorption = 1, novelty = 0.5, opportunism = 1 } }
[person]
seller = { archetype = 'idler', home = 'shop' }
buyer = { archetype = 'idler', home = 'shop', roles_to = { gentle = { seller = 1 } } }
";

fn content(text: &str) -> Content {
    Content::from_files([("shop.toml", text)]).unwrap_or_else(|error| panic!("{error}"))
}

fn shop() -> (World, [NpcId; 2]) {
    let mut world = World::new(&content(SHOP), WorldDef::seeded(1)).expect("a world");
    let [seller, buyer] = ["seller", "buyer"].map(|key| world.find_npc(key).expect("someone"));
    world.watch(buyer, true).expect("someone");
    world.live(GameTime::minutes(1)).expect("time passes");
    (world, [seller, buyer])
}

/// How each purchase ends, in the hour after `buyer` is sent shopping.
fn purchases(world: &mut World, buyer: NpcId) -> Vec<Outcome> {
    world.watch(buyer, true).expect("someone");
    world.interrupt(buyer, "shopping").expect("a task");
    world.live(GameTime::hours(1)).expect("time passes");
    let ended = world.news().iter().filter_map(|item| match item.kind {
        NewsKind::Ended { action: Action::Buy { .. }, outcome, .. } => Some(outcome),
        _ => None,
    });
    ended.collect()
}

fn see_a_slap(world: &mut World, [seller, buyer]: [NpcId; 2]) {
    let slap = EventDef::new("slap", world.find_place("shop").expect("a place")).by(seller);
    let event = world.record(slap).expect("an event");
    world.witness(event, &[buyer]).expect("an event");
    world.live(GameTime::minutes(1)).expect("time passes");
}

/// What is left of `buyer`'s belief in mercy, as their explanation has it.
fn conviction(world: &World, buyer: NpcId) -> f32 {
    let terms =
        world.explain(buyer).expect("someone").options.into_iter().flat_map(|option| option.terms);
    let mut convictions = terms.filter(|(name, _)| name == "conviction in gentle, mercy");
    convictions.next().map_or(1.0, |(_, left)| (left * 100.0).round() / 100.0)
}

const REFUSED: Outcome = Outcome::Failed(Failure::Refused);

#[test]
fn who_is_served_follows_the_sellers_favour() {
    let (mut world, [seller, buyer]) = shop();
    let range = |world: &World, buyer| {
        ["ale", "wine"]
            .map(|key| world.will_sell(seller, buyer, world.find_concept(key).unwrap()).unwrap())
    };
    assert_eq!(range(&world, seller), [true, true]);
    for (liking, expected) in [(-0.5, [false, false]), (0.1, [true, false]), (0.5, [true, true])] {
        world.set_tie(Tie::new(seller, TieKind::LIKES, buyer, liking)).unwrap();
        assert_eq!(range(&world, buyer), expected, "at a liking of {liking}");
    }
    world.set_control(seller, Control::Dormant).unwrap();
    assert_eq!(range(&world, buyer), [true, false], "the dormant treat everyone as a stranger");
}

#[test]
fn the_dead_refuse_no_one() {
    let (mut world, [seller, buyer]) = shop();
    world.kill(seller).unwrap();
    assert_eq!(purchases(&mut world, buyer), [Outcome::Done]);
}

#[test]
fn a_refusal_is_kept_in_mind_through_a_save_and_a_patch_for_a_week() {
    let (mut world, [seller, buyer]) = shop();
    assert_eq!(purchases(&mut world, buyer), [REFUSED]);
    let mut world = reloaded(&world);
    world
        .patch(&content(&SHOP.replace("[concept]", "[concept]\napple = {}")), PatchMode::Strict)
        .unwrap();
    assert_eq!(
        world.explain(buyer).unwrap().refusals,
        [(seller.into(), world.find_concept("wine").unwrap())]
    );
    assert_eq!(purchases(&mut world, buyer), []);
    world.live(GameTime::days(7)).unwrap();
    assert_eq!(purchases(&mut world, buyer), [REFUSED]);
}

#[test]
fn what_has_been_refused_no_longer_draws_a_need() {
    let (mut world, [_, buyer]) = shop();
    assert_eq!(purchases(&mut world, buyer), [REFUSED]);
    let options = world.explain(buyer).unwrap().options;
    let for_thirst = options.iter().filter(|option| option.detail == "thirst");
    assert_eq!(Vec::from_iter(for_thirst.map(|option| &option.goal)), ["cast_about"]);
}

#[test]
fn a_driven_buyer_is_refused_before_the_game_is_asked() {
    let (mut world, [_, buyer]) = shop();
    world.set_control(buyer, Control::Driven).unwrap();
    world.interrupt(buyer, "shopping").unwrap();
    for _ in 0..10 {
        world.step(GameTime::seconds(1), Budget::units(500)).unwrap();
        for intent in world.intents().to_vec() {
            assert!(!matches!(intent.action, Action::Buy { .. }));
            world.report(intent.id, Outcome::Done).unwrap();
        }
    }
    assert_eq!(world.explain(buyer).unwrap().refusals.len(), 1);
}

#[test]
fn a_belief_that_gave_way_follows_its_key_through_a_save_and_a_patch() {
    let (mut world, people @ [_, buyer]) = shop();
    see_a_slap(&mut world, people);
    assert_eq!(conviction(&world, buyer), 0.5);
    world.live(GameTime::days(10)).unwrap();
    let mut world = reloaded(&world);
    assert_eq!(conviction(&world, buyer), 0.75);

    let slower =
        SHOP.replace("goal.scold", "goal.first = {}\ngoal.scold").replace("'10d'", "'20d'");
    world.patch(&content(&slower), PatchMode::Strict).unwrap();
    assert_eq!(conviction(&world, buyer), 0.75, "the new rate applies only from now on");
    world.live(GameTime::days(40)).unwrap();
    assert_eq!(conviction(&world, buyer), 0.94);

    let firm = SHOP.replace(", gives_way = 0.5, recovers = '10d'", "");
    world.patch(&content(&firm), PatchMode::Strict).unwrap();
    assert_eq!(conviction(&world, buyer), 1.0);
}

#[test]
fn a_replay_and_a_reloaded_world_go_just_as_the_first_did() {
    let (mut world, people @ [seller, buyer]) = shop();
    world.start_recording();
    see_a_slap(&mut world, people);
    people.into_iter().for_each(|npc| world.set_need(npc, "thirst", 0.9).unwrap());
    world.live(GameTime::hours(1)).unwrap();
    assert!(
        world.need(seller, "thirst").unwrap() < 0.1 && world.need(buyer, "thirst").unwrap() > 0.8
    );
    let mut copy = reloaded(&world);
    for world in [&mut world, &mut copy] {
        world.live(GameTime::days(8)).unwrap();
    }

    assert_eq!([copy.state_hash(), replayed(&world).state_hash()], [world.state_hash(); 2]);
}
