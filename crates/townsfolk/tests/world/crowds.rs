//! Those whom an event concerns are never lost in its crowd, and no event that matters is lost in a crowd of others.

use townsfolk::{Content, Control, EventDef, GameTime, NewsKind, NpcDef, World, WorldDef};

/// Once he is ordered to, the bully hits whoever he sees first. Everyone else stands about.
const SQUARE: &str = "
    concept = { square = {}, blow = { is_a = 'event' } }
    place.square.kind = 'square'
    task.stand.do = ['wait(1d)']
    task.hit.method = [{ pick = '$who in company()', do = ['confront($who, blow)'] }]
    archetype.idler.routine = [{ at = '00:00', goal = 'stand' }]
    person.bully = { archetype = 'idler', home = 'square' }";

fn square(people: usize, seed: u64) -> World {
    let content = Content::from_files([("square.toml", SQUARE)]).expect("content");
    let mut world = World::new(&content, WorldDef::seeded(seed)).expect("a world");
    for number in 0..people {
        world.spawn(NpcDef::new(format!("idler{number}"), "idler")).expect("room");
    }
    world
}

#[test]
fn the_victim_and_the_player_see_a_deed_among_a_thousand() {
    for seed in 1..=5 {
        let mut world = square(1_000, seed);
        let player = world.spawn(NpcDef::player("player")).unwrap();
        world.live(GameTime::minutes(2)).unwrap();
        world.interrupt(world.find_npc("bully").unwrap(), "hit").unwrap();
        world.live(GameTime::minutes(30)).unwrap();

        let caused = |item: &townsfolk::News| match item.kind {
            NewsKind::Caused { event, .. } => Some(event),
            _ => None,
        };
        let blow = world.news().iter().find_map(caused).expect("a blow");
        let victim = world.event(blow).unwrap()[0].victim.unwrap();
        let knowers = world.who_knows(blow).unwrap();
        assert!(knowers.contains(&victim) && knowers.contains(&player), "seed {seed}");
        assert!(knowers.len() <= 35, "the bystanders are still at most 32");
    }
}

#[test]
fn a_dormant_victim_is_woken_by_what_is_done_to_them_and_a_dormant_bystander_is_not() {
    let mut world = square(2, 1);
    let [bully, victim, other] =
        ["bully", "idler0", "idler1"].map(|key| world.find_npc(key).unwrap());
    [victim, other].into_iter().for_each(|npc| world.set_control(npc, Control::Dormant).unwrap());

    let place = world.find_place("square").unwrap();
    let blow = world.happen(EventDef::new("blow", place).by(bully).to(victim)).unwrap();
    assert_eq!(world.who_knows(blow).unwrap(), [bully, victim]);
    assert_eq!(world.control(other), Ok(Control::Dormant));
}

#[test]
fn what_is_crowded_out_of_a_mind_is_no_longer_known_and_a_murder_is_still_told() {
    let mut world = World::new(&Content::village(), WorldDef::seeded(1)).unwrap();
    let [tam, odile, rolf, pip] =
        ["tam", "odile", "rolf", "pip"].map(|it| world.find_npc(it).unwrap());
    let inn = world.find_place("inn").unwrap();
    let murder = world.record(EventDef::new("murder", inn).by(rolf).to(pip)).unwrap();
    world.witness(murder, &[tam]).unwrap();
    let songs = Vec::from_iter((0..4_200).map(|_| {
        let song = world.record(EventDef::new("song", inn)).unwrap();
        world.witness(song, &[tam]).unwrap();
        song
    }));
    let is_believed = |event| world.belief(tam, event).unwrap().is_some();
    let is_known = |event| world.who_knows(event).unwrap().contains(&tam);
    assert!(songs.iter().all(|song| is_believed(*song) == is_known(*song)));
    // His memory has been full twice, and has dropped 64 each time.
    assert_eq!(songs.iter().filter(|song| is_known(**song)).count(), 4_200 - 2 * 64);

    world.kill(rolf).unwrap();
    world.live(GameTime::days(2)).unwrap();
    assert!(world.who_knows(murder).unwrap().contains(&odile));
}
