//! More talk than a mind can take in.

use townsfolk::{
    Budget, Content, EventDef, GameTime, NewsKind, NpcDef, Remark, ThingDef, Tie, World, WorldDef,
};

use crate::script::bytes_of;

const HALL: &str = r#"
[concept]
hall = {}
pebble = {}
rumpus = { is_a = "event", striking = 0.9 }
[place]
hall = { kind = "hall" }
[task]
loiter = { do = ["wait(1d)"] }
pester = { method = [{ pick = "$who in friends()", do = ["chat($who, pebble)"] }] }
[archetype]
idler = { routine = [{ at = "00:00", goal = "loiter" }] }
[person]
ada = { archetype = "idler", home = "hall" }
"#;

fn hall() -> World {
    let content =
        Content::from_files([("hall.toml", HALL)]).unwrap_or_else(|error| panic!("{error}"));
    World::new(&content, WorldDef::seeded(1)).expect("a world")
}

#[test]
fn what_the_game_says_never_piles_up() {
    let mut world = hall();
    let (ada, you) = (world.find_npc("ada").unwrap(), world.spawn(NpcDef::player("you")).unwrap());
    let before = bytes_of(&world).len();
    (0..20_000).for_each(|_| assert!(world.tell(you, ada, Remark::Greeting).unwrap()));
    assert!(bytes_of(&world).len() < before + 5_000);
}

#[test]
fn nothing_that_the_game_hands_over_goes_unnoticed() {
    let mut world = hall();
    let you = world.spawn(NpcDef::player("you")).unwrap();
    for _ in 0..1_100 {
        let pebble = world.add_thing(ThingDef::new("pebble", you)).unwrap();
        world.remove_thing(pebble).unwrap();
    }
    world.live(GameTime::minutes(20)).unwrap();
    let received =
        world.news().iter().filter(|item| matches!(item.kind, NewsKind::Received { .. }));
    assert_eq!(received.count(), 1_100);
}

#[test]
fn what_a_crowd_says_past_the_bound_is_counted_and_its_accounts_are_freed() {
    let mut world = hall();
    let (ada, hall) = (world.find_npc("ada").unwrap(), world.find_place("hall").unwrap());
    let likes = world.tie_kind("likes").unwrap();
    let rumpus = world.record(EventDef::new("rumpus", hall)).unwrap();
    for number in 0..400 {
        let fan = world.spawn(NpcDef::new(format!("fan{number}"), "idler").stranger()).unwrap();
        world.set_tie(Tie::new(fan, likes, ada, 0.9)).unwrap();
        world.witness(rumpus, &[fan]).unwrap();
        world.interrupt(fan, "pester").unwrap();
    }
    assert!(world.live(GameTime::minutes(30)).unwrap().unheard >= 400);
    world.live(GameTime::hours(6)).unwrap();
    assert!(world.who_knows(rumpus).unwrap().contains(&ada));

    // An account that still counted as unread would keep the event for ever.
    for npc in world.who_knows(rumpus).unwrap() {
        world.erase(npc, rumpus).unwrap();
    }
    world.step(GameTime::minutes(1), Budget::UNLIMITED).unwrap();
    assert_eq!(world.events().count(), 0);
}
