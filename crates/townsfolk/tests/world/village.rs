//! The built-in village, left to itself.

use std::collections::{BTreeMap, BTreeSet};

use townsfolk::{
    Action, Concept, Content, Failure, GameTime, News, NewsKind, NpcDef, NpcId, Outcome, Source,
    World, WorldDef,
};

fn watched(seed: u64, npcs: usize) -> World {
    let mut world =
        World::new(&Content::village(), WorldDef::seeded(seed).npcs(npcs)).expect("a world");
    for npc in Vec::from_iter(world.npcs().map(|npc| npc.id)) {
        world.watch(npc, true).expect("someone");
    }
    world
}

/// Lives a day, and checks that everyone who was not in the stocks made dozens of decisions, and that all ate and went to bed.
#[track_caller]
fn live_a_good_day(world: &mut World) {
    world.live(GameTime::days(1)).expect("time passes");
    let mut days: BTreeMap<NpcId, [u32; 3]> = BTreeMap::new();
    for item in world.news() {
        let [decisions, meals, nights] = days.entry(item.npc).or_default();
        *decisions += u32::from(matches!(item.kind, NewsKind::Began { .. }));
        *meals += u32::from(deed_done(world, item) == Some("eat"));
        *nights += u32::from(deed_done(world, item) == Some("sleep"));
    }
    for npc in world.npcs() {
        let [decisions, meals, nights] = days[&npc.id];
        let stocks = townsfolk::ChronicleQuery::default()
            .kind(world.find_concept("stocks").expect("a kind"))
            .within(GameTime::hours(30));
        let has_sat_idle = world
            .chronicle(stocks)
            .expect("a record")
            .iter()
            .any(|it| it.part.victim == Some(npc.id));
        assert!(
            (decisions >= 24 || has_sat_idle) && meals >= 2 && nights >= 1,
            "{} on {}: {:?}",
            npc.key,
            world.now(),
            days[&npc.id]
        );
    }
}

fn deed_done<'a>(world: &'a World, item: &News) -> Option<&'a str> {
    match item.kind {
        NewsKind::Ended {
            action: Action::Perform { deed, .. }, outcome: Outcome::Done, ..
        } => world.deed_key(deed),
        _ => None,
    }
}

#[test]
fn it_has_its_trades_places_and_people() {
    let world = World::new(&Content::village(), WorldDef::seeded(1)).unwrap();
    assert!(BTreeSet::from_iter(world.npcs().map(|npc| npc.archetype)).len() >= 8);
    assert!(world.places().count() >= 15 && world.npcs().count() >= 40);
    let minds = BTreeSet::from_iter(world.npcs().map(|npc| world.memories(npc.id).unwrap()));
    assert_eq!(minds.len(), world.npcs().count(), "no two start out knowing the same");
}

#[test]
fn everyone_has_full_days_in_settlements_of_any_size() {
    for npcs in [1, 7, 43, 500] {
        let mut world = watched(2, npcs);
        assert_eq!(BTreeSet::from_iter(world.npcs().map(|npc| npc.name)).len(), npcs);
        (0..2).for_each(|_| live_a_good_day(&mut world));
    }
}

#[test]
fn characters_with_no_memories_at_all_get_through_a_day() {
    let trades = BTreeSet::from_iter(watched(1, 42).npcs().map(|npc| npc.archetype.to_owned()));
    for (seed, neighbours) in [(1, 0), (2, 0), (3, 42), (4, 42)] {
        let mut world = watched(seed, neighbours);
        for trade in &trades {
            let home = world.find_place("almshouse").unwrap();
            let npc = world
                .spawn(NpcDef::new(format!("new_{trade}"), trade).home(home).stranger())
                .unwrap();
            assert_eq!(world.memories(npc).unwrap(), []);
            world.watch(npc, true).unwrap();
        }
        live_a_good_day(&mut world);
        assert!(
            world.npcs().all(|npc| world.memories(npc.id).unwrap().len() > 3),
            "and they learn"
        );
    }
}

#[test]
fn life_does_not_freeze_into_a_loop() {
    let mut world = watched(3, 42);
    world.live(GameTime::days(100)).unwrap();
    let settled = world.summary().expect("it is all in RAM");

    let mut seen = BTreeMap::<String, u32>::new();
    for _ in 0..20 {
        live_a_good_day(&mut world);
        for item in world.news() {
            let what = match (&item.kind, deed_done(&world, item)) {
                (_, Some(deed)) => deed.split('_').next().unwrap(),
                (
                    NewsKind::Ended {
                        action: Action::Take { .. },
                        outcome: Outcome::Failed(Failure::NotThere),
                        ..
                    },
                    _,
                ) => "stale memory",
                (NewsKind::Ended { action: Action::Buy { .. }, outcome: Outcome::Done, .. }, _) => {
                    "sale"
                }
                (NewsKind::Ended { action: Action::Ask { .. }, .. }, _) => "question",
                (NewsKind::WoreOut { .. }, _) => "breakage",
                _ => continue,
            };
            *seen.entry(what.to_owned()).or_default() += 1;
        }
    }
    for what in [
        "stale memory",
        "sale",
        "question",
        "breakage",
        "forge",
        "make",
        "till",
        "grind",
        "bake",
        "brew",
        "weave",
    ] {
        assert!(seen.get(what).is_some_and(|count| *count >= 5), "{what}: {seen:?}");
    }
    let now = world.summary().expect("it is all in RAM");
    assert!(
        now.things < settled.things * 3 / 2 && now.memories < settled.memories * 5 / 4,
        "{settled:?}, then {now:?}"
    );
    assert!(
        world.quests().all(|quest| world.now() - quest.posted < GameTime::days(30)),
        "no one is stuck for good"
    );
}

#[test]
fn memory_levels_off_in_a_year_and_what_was_striking_survives() {
    let mut world = World::new(&Content::village(), WorldDef::seeded(1)).unwrap();
    let backstory = Vec::from_iter(world.events());
    world.live(GameTime::hours(19)).unwrap();
    // The month may bring no disaster of its own.
    let fires = ["inn", "square"].map(|place| {
        world.happen(townsfolk::EventDef::new("fire", world.find_place(place).unwrap())).unwrap()
    });
    // Either place may be empty just then, and a fire that no one sees is forgotten at once.
    let witnesses = ["wenna", "odile"].map(|key| world.find_npc(key).unwrap());
    fires.iter().for_each(|fire| world.witness(*fire, &witnesses).unwrap());
    let mut live_to = |day| {
        world.live(GameTime::days(day) - world.now()).unwrap();
        let mut file = Vec::new();
        world.save_to(&mut file).unwrap();
        let lived = world.events().filter(|event| !backstory.contains(event));
        (world.summary().expect("it is all in RAM"), file.len(), Vec::from_iter(lived))
    };
    let [(.., first_month), (early, early_size, _), (late, late_size, remembered)] =
        [30, 90, 360].map(&mut live_to);
    println!("day 90: {early:?}, {early_size} bytes; day 360: {late:?}, {late_size} bytes");
    assert!(late.memories * 2 < early.memories * 3 && late_size * 2 < early_size * 3);

    let survivors = Vec::from_iter(first_month.iter().filter(|event| remembered.contains(event)));
    println!("{} of the first month's {} survive", survivors.len(), first_month.len());
    assert!(
        fires.iter().all(|fire| survivors.contains(&fire))
            && survivors.len() * 4 < first_month.len()
    );
    for event in survivors {
        assert!(
            world.is_a(
                world.event(*event).unwrap()[0].kind,
                world.find_concept("disaster").unwrap()
            )
        );
        assert!(!world.who_knows(*event).unwrap().is_empty());
    }
    let is_self_tie = |npc: NpcId| {
        world.associations(npc, Concept::PERSON).unwrap().any(|belief| belief.to == npc.into())
    };
    assert!(!world.npcs().any(|npc| is_self_tie(npc.id)));
}

#[test]
fn thirty_villagers_give_many_accounts_of_one_neighbour_and_stick_to_them() {
    let mut world = World::new(&Content::village(), WorldDef::seeded(1)).unwrap();
    world.live(GameTime::days(30) + GameTime::hours(15)).unwrap();
    for neighbour in ["tam", "garth", "pip"].map(|key| world.find_npc(key).unwrap()) {
        let villagers =
            Vec::from_iter(world.npcs().map(|npc| npc.id).filter(|npc| *npc != neighbour).take(30));
        let ask = || {
            Vec::from_iter(
                villagers.iter().map(|npc| world.say(&world.ask(*npc, neighbour).unwrap())),
            )
        };
        let accounts = ask();
        println!("{} different accounts", BTreeSet::from_iter(&accounts).len());
        assert!(BTreeSet::from_iter(&accounts).len() >= 15, "{accounts:#?}");
        assert!(
            accounts.iter().all(|text| !text.contains(['{', '\n']) && !text.contains("  ")),
            "{accounts:#?}"
        );
        assert_eq!(ask(), accounts);
    }
}

#[test]
fn travellers_go_between_settlements_and_bring_back_news() {
    let mut world = watched(1, 126);
    world.live(GameTime::days(8)).unwrap();
    let home = |npc| world.npc(npc).unwrap().home.settlement();
    let abroad = world.news().iter().filter(|item| item.place.settlement() != home(item.npc));
    let journeys = BTreeSet::from_iter(
        abroad.map(|item| (home(item.npc).index(), item.place.settlement().index())),
    );
    assert_eq!(
        Vec::from_iter(journeys),
        [(0, 1), (1, 0), (1, 2), (2, 1)],
        "each to its neighbours"
    );
    assert!(
        world.npcs().all(|npc| npc.place.settlement() == home(npc.id)),
        "and all are back by midnight"
    );

    let has_foreign_news = |npc: NpcId| {
        let beliefs = world
            .memories(npc)
            .unwrap()
            .into_iter()
            .flat_map(|cue| world.associations(npc, cue).unwrap());
        beliefs.into_iter().any(|belief| {
            matches!(belief.source, Source::Told(_))
                && belief.to.place().is_some_and(|place| place.settlement() != home(npc))
        })
    };
    assert!(world.npcs().any(|npc| npc.archetype != "pedlar" && has_foreign_news(npc.id)));
}
