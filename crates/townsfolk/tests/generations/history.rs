//! Putting settlements at the history level, and bringing them back.

use std::num::NonZeroUsize;

use townsfolk::{
    Action, Blame, Budget, Control, EventDef, GameTime, NewsKind, NpcDef, Outcome, Replay, Source,
    StepError, World,
};

use crate::{baked, named, reloaded, village, years};

#[test]
fn the_hash_is_equal_across_threads_budgets_saves_and_replays() {
    let straight = baked(1, 130, 12).state_hash();
    let mut world = village(1, 130);
    world.set_stride(GameTime::days(182)).unwrap();
    world.set_threads(NonZeroUsize::new(3).unwrap()).unwrap();
    world.live_as_history(GameTime::days(1_000)).unwrap();
    world = reloaded(&world);
    world.set_memory_budget(Some(64 * 1_024));
    world.live_as_history(GameTime::days(1_555)).unwrap();
    world.start_recording();
    world.live_as_history(years(5)).unwrap();
    assert_eq!(world.state_hash(), straight);

    let mut bytes = Vec::new();
    world.recording().unwrap().save_to(&mut bytes).unwrap();
    let mut replay = Replay::open(std::io::Cursor::new(bytes)).unwrap();
    while replay.step().unwrap() {}
    assert_eq!(replay.into_world().state_hash(), straight);
}

#[test]
fn a_months_sleep_keeps_the_budget_and_word_of_a_theft_gets_round() {
    let mut world = village(1, 130);
    world.live(GameTime::days(2) + GameTime::hours(21)).unwrap();
    let ([barnaby, dunstan], inn) =
        (named(&world, ["barnaby", "dunstan"]), world.find_place("inn").unwrap());
    let you = world.spawn(NpcDef::player("you").home(inn)).unwrap();
    let theft = world.record(EventDef::new("theft", inn).by(you).to(barnaby)).unwrap();
    world.witness(theft, &[barnaby, dunstan]).unwrap();
    let settlements =
        std::collections::BTreeSet::from_iter(world.npcs().map(|npc| npc.place.settlement()));
    settlements.iter().for_each(|it| world.set_settlement_control(*it, Control::History).unwrap());
    let (morning, budget) = (world.now() + GameTime::days(30), Budget::units(2_000));
    while world.now() < morning {
        let report = world.skip_towards(morning, budget).unwrap();
        assert!(report.units <= budget.as_units() && report.decisions == 0);
    }
    let mut world = reloaded(&world);
    assert_eq!(
        [barnaby, you].map(|it| world.control(it).unwrap()),
        [Control::History, Control::Player]
    );
    settlements
        .iter()
        .for_each(|it| world.set_settlement_control(*it, Control::OffScreen).unwrap());
    assert!(world.who_knows(theft).unwrap().len() > 42 / 2);
}

#[test]
fn a_far_town_lives_on_beside_one_that_lives_in_full() {
    let mut world = village(2, 84);
    let far = world.npcs().last().unwrap();
    let (settlement, [tam]) = (far.home.settlement(), named(&world, ["tam"]));
    world.set_settlement_control(settlement, Control::History).unwrap();
    world.live(GameTime::days(15)).unwrap();
    let is_far_event = |it: &townsfolk::News| {
        matches!(it.kind, NewsKind::Caused { .. }) && it.place.settlement() == settlement
    };
    assert!(world.news().iter().any(is_far_event));
    assert!(world.npc(tam).unwrap().action.is_some());
    assert!(
        world.npcs().filter(|it| it.home.settlement() == settlement).all(|it| it.action.is_none())
    );
}

#[test]
fn a_stride_is_a_whole_number_of_days() {
    let mut world = village(1, 5);
    for stride in [GameTime::ZERO, GameTime::hours(36), GameTime::days(366)] {
        assert!(matches!(world.set_stride(stride), Err(StepError::Stride(_))));
    }
}

/// Lives three ordinary days, and checks that everyone who feeds themselves has eaten and that bread is being baked.
fn assert_goes_straight_on(world: &mut World) {
    let people =
        Vec::from_iter(world.npcs().filter(|npc| npc.archetype != "infant").map(|npc| npc.id));
    people.iter().for_each(|npc| world.watch(*npc, true).expect("someone"));
    world.live(GameTime::days(3)).expect("time passes");
    let did = |deed: &'static str| {
        let world = &*world;
        world.news().iter().filter(move |it| {
            matches!(it.kind, NewsKind::Ended { action: Action::Perform { deed: done, .. }, outcome: Outcome::Done, .. } if world.deed_key(done) == Some(deed))
        })
    };
    for npc in people.into_iter().filter(|npc| !world.is_dead(*npc)) {
        assert!(did("eat").filter(|it| it.npc == npc).count() >= 3, "{:?}", world.npc(npc));
    }
    assert!(did("bake").count() > 5 && did("till").count() > 5);
}

#[test]
fn after_a_century_people_go_straight_on_and_carry_their_families_grudges() {
    let mut world = baked(1, 84, 100);
    assert_goes_straight_on(&mut world);
    let (mut old_tales, mut old_grudges) = (0, 0);
    for npc in world.npcs().map(|npc| npc.id) {
        let age = GameTime::days((world.age(npc).unwrap() * 365.0) as u64);
        let tales = world
            .chronicle(townsfolk::ChronicleQuery::default().believer(npc).older_than(age))
            .unwrap();
        let names_teller = |it: &&townsfolk::Entry| {
            world
                .ask(npc, it.event)
                .unwrap()
                .iter()
                .any(|said| matches!(said.source, Source::Told(_)))
        };
        old_tales += tales.iter().filter(names_teller).count();
        for other in world
            .npcs()
            .map(|it| it.id)
            .filter(|it| *it != npc && world.regard(npc, *it).unwrap() <= -0.2)
        {
            let is_grandparents = |it: &townsfolk::Cause| {
                it.blame == Blame::Descends
                    && world.kin(other, it.doer) == Some(townsfolk::Kin::Grandparent)
            };
            old_grudges +=
                usize::from(world.causes(npc, other).unwrap().iter().any(is_grandparents));
        }
    }
    assert!(old_tales > 0 && old_grudges > 0, "{old_tales} {old_grudges}");
}

#[test]
fn those_who_grow_up_in_long_strides_remember_as_much_as_their_parents_did() {
    let [first, later] = [5, 50].map(|count| {
        let world = baked(1, 42, count);
        let grown = Vec::from_iter(world.npcs().filter(|it| world.age(it.id).unwrap() > 20.0));
        grown.iter().map(|it| world.memories(it.id).unwrap().len()).sum::<usize>() / grown.len()
    });
    assert!(4 * later > 3 * first, "{first} and then {later}");
}

#[test]
fn a_village_lasts_three_centuries() {
    let mut world = reloaded(&baked(3, 42, 310));
    assert!((21..=84).contains(&world.npcs().count()));
    assert_goes_straight_on(&mut world);
    let npc = world.npcs().find(|it| it.archetype == "baker").unwrap().id;
    assert!(world.memories(npc).unwrap().len() > 40, "memory still works");
}
