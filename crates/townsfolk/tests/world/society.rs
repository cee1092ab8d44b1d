//! Ties in a whole population that is left to itself.

use std::collections::BTreeSet;

use townsfolk::{
    Action, Content, GameTime, NewsKind, NpcDef, NpcId, Tie, TieKind, TieQuery, World, WorldDef,
};

#[test]
fn villagers_grow_close_fall_out_hear_of_one_another_and_act_on_it() {
    let mut world = World::new(&Content::village(), WorldDef::seeded(1)).unwrap();
    let people = Vec::from_iter(world.npcs().map(|npc| npc.id));
    let pairs = |world: &World, fits: fn(f32) -> bool| {
        let all = people.iter().flat_map(|a| people.iter().map(|b| (*a, *b)));
        BTreeSet::from_iter(all.filter(|(a, b)| a != b && fits(world.regard(*a, *b).unwrap())))
    };
    let standing = |world: &World| {
        [pairs(world, |regard| regard >= 0.25), pairs(world, |regard| regard <= -0.25)]
    };
    let [friends, enemies] = standing(&world);
    world.live(GameTime::days(59)).unwrap();
    people.iter().for_each(|npc| world.watch(*npc, true).unwrap());
    world.live(GameTime::days(1)).unwrap();
    let [friends_now, enemies_now] = standing(&world);
    let changes = [
        friends_now.difference(&friends),
        enemies_now.difference(&enemies),
        friends.difference(&friends_now),
    ]
    .map(Iterator::count);
    println!("friendships begun, grudges begun, friendships ended: {changes:?}");
    assert!(changes[0] >= 42 && changes[1] >= 5 && changes[2] >= 1);
    assert!(friends_now.len() < people.len().pow(2) / 2 && enemies_now.len() < friends_now.len());

    let hearsay = |npc: &NpcId| {
        world
            .believed_ties(*npc, TieQuery::all())
            .unwrap()
            .iter()
            .filter(|claim| claim.teller.is_some())
            .count()
    };
    assert!(people.iter().all(|npc| (10..100).contains(&hearsay(npc))));
    let (mut greetings, mut discounts) = (0, 0);
    for _ in 0..10 {
        for item in world.news() {
            match item.kind {
                NewsKind::Began { action: Action::Greet { who }, .. } => {
                    assert!(world.regard(item.npc, who).unwrap() > 0.0);
                    greetings += 1;
                }
                NewsKind::Paid(paid) => discounts += u32::from(paid.price < paid.usual),
                _ => {}
            }
        }
        world.live(GameTime::days(1)).unwrap();
    }
    // Only dear goods can be discounted by a whole coin, so that happens about once a day.
    assert!(greetings >= 10 * 10 && discounts >= 5, "{greetings} and {discounts}");
}

#[test]
fn a_generated_settlement_has_households_kin_trades_and_factions_of_its_own() {
    // With nothing left to vary, it is a faithful copy.
    let plain = |text: &str| {
        ["sizes_vary", "keeps_quarrels", "new_quarrels"]
            .iter()
            .fold(text.to_owned(), |text, key| text.replace(key, "#"))
    };
    let files = Vec::from_iter(Content::village_files().map(|(name, text)| (name, plain(text))));
    let content =
        Content::from_files(files.iter().map(|(name, text)| (*name, text.as_str()))).unwrap();
    let mut world = World::new(&content, WorldDef::seeded(1).npcs(84)).unwrap();
    let people = Vec::from_iter(world.npcs().map(|npc| (npc.id, npc.home)));
    let (first, second) = people.split_at(42);
    for (model, copy) in first.iter().zip(second) {
        for (other_model, other_copy) in first.iter().zip(second) {
            assert_eq!(world.regard(model.0, other_model.0), world.regard(copy.0, other_copy.0));
            assert_eq!(world.stance(copy.0, other_model.0), Ok(vec![]));
        }
    }
    let (home, settlement) =
        (second[0].1, world.place(second[0].1).unwrap().settlement_key.to_owned());
    let newcomer = world.spawn(NpcDef::new("mara", "smith").home(home)).unwrap();
    let groups = Vec::from_iter(
        world.groups_of(newcomer).unwrap().into_iter().filter_map(|group| world.entity_key(group)),
    );
    assert_eq!(
        groups,
        ["/oven_row_folk", "/smiths", "", "/guild"].map(|key| format!("{settlement}{key}"))
    );
}

#[test]
fn reputation_is_what_a_group_believes_and_stops_at_its_edge() {
    let mut world = World::new(&Content::village(), WorldDef::seeded(1).npcs(84)).unwrap();
    let [thief, odile, barnaby] =
        ["kit", "odile", "barnaby"].map(|key| world.find_npc(key).unwrap());
    let groups = Vec::from_iter(world.groups());
    let of = |world: &World| {
        [groups[0], groups[groups.len() / 2]].map(|group| world.reputation(thief, group).unwrap())
    };
    world.kill(odile).unwrap();
    let [before, _] = of(&world);
    let murder = world
        .record(
            townsfolk::EventDef::new("murder", world.find_place("store").unwrap())
                .by(thief)
                .to(odile),
        )
        .unwrap();
    assert_eq!(of(&world)[0], before, "no one saw it");
    world.witness(murder, &[barnaby]).unwrap();
    assert_eq!(
        (of(&world)[0].ill, of(&world)[1].ill),
        (before.ill, 0),
        "his father still stands by him"
    );
    world.live(GameTime::days(4)).unwrap();
    let [home, away] = of(&world);
    assert!(home.members == 40 && home.ill > 20 && home.regard < before.regard - 0.2, "{home:?}");
    assert!(away.members == 42 && away.regard > home.regard, "{away:?}");
}

/// The built-in scene, at the size of the thesis's own.
#[test]
fn two_hundred_spheres_come_to_share_the_strongest_feeling_for_the_player() {
    let scene = Content::scene_files().filter(|(name, _)| *name == "spheres.toml");
    let mut world =
        World::new(&Content::from_files(scene).unwrap(), WorldDef::seeded(1).npcs(1)).unwrap();
    let (player, places) =
        (world.find_npc("player").unwrap(), Vec::from_iter(world.places().map(|place| place.id)));
    let [friend, enemy]: [TieKind; 2] = ["friend", "enemy"].map(|key| world.tie_kind(key).unwrap());
    for number in 0..200 {
        let sphere = world
            .spawn(NpcDef::new(format!("s{number}"), "sphere").home(places[number % 3]))
            .unwrap();
        world
            .set_tie(Tie::new(
                sphere,
                [friend, enemy][number % 2],
                player,
                (number + 1) as f32 / 200.0,
            ))
            .unwrap();
    }
    let sides = |world: &World| {
        [friend, enemy].map(|kind| world.ties(TieQuery::all().kind(kind).to(player)).unwrap().len())
    };
    assert_eq!(sides(&world), [100, 100]);
    world.live(GameTime::days(2)).unwrap();
    assert_eq!(sides(&world), [0, 200]);
}

#[test]
fn people_start_out_knowing_their_fellows_and_their_kin_unless_written_otherwise() {
    let doubt = ("doubt.csv", "from,to,kind,weight,believer\nedric,far_farm_folk,member,0,garth");
    let world = World::new(
        &Content::from_files(Content::village_files().chain([doubt])).unwrap(),
        WorldDef::seeded(1),
    )
    .unwrap();
    let believed = |who: &str, to: &str| {
        let claims = world.believed_ties(
            world.find_npc(who).unwrap(),
            TieQuery::all().to(world.find_entity(to).unwrap()),
        );
        Vec::from_iter(claims.unwrap().iter().filter_map(|claim| world.entity_key(claim.tie.from)))
            .join(" ")
    };
    let asked = [
        ("garth", "far_farm_folk"),
        ("tam", "smiths"),
        ("pip", "hesper"),
        ("tam", "hesper"),
        ("tam", "aldermere"),
    ];
    assert_eq!(asked.map(|(who, to)| believed(who, to)), ["maud moss", "brynn", "jory", "", ""]);
}
