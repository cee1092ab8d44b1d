//! "Mara is at the inn at 8."

use townsfolk::{
    Action, Budget, CommitError, CommitmentDef, Control, Failure, GameTime, Intent, NewsKind,
    NpcId, Outcome, PlaceId, Risk, Stale, World,
};

use crate::hamlet::{Hamlet, reloaded};
use crate::script::village;

const EIGHT: GameTime = GameTime::hours(44);

/// Steps by the minute to `end`, answering intents in their usual time, and tells the news of commitments.
fn run(world: &mut World, end: GameTime) -> Vec<String> {
    run_with(world, end, |intent, now| (intent.ends <= now).then_some(Outcome::Done))
}

fn run_with(
    world: &mut World,
    end: GameTime,
    answer: impl Fn(Intent, GameTime) -> Option<Outcome>,
) -> Vec<String> {
    let mut story = Vec::new();
    while world.now() < end {
        for intent in Vec::from_iter(world.npcs().filter_map(|npc| world.open_intent(npc.id))) {
            answer(intent, world.now())
                .into_iter()
                .for_each(|outcome| world.report(intent.id, outcome).expect("open"));
        }
        world.step(GameTime::minutes(1), Budget::units(20_000)).expect("time passes");
        story.extend(world.news().iter().filter_map(|news| {
            let (word, it) = match news.kind {
                NewsKind::AtRisk(it) => ("warned", it),
                NewsKind::Kept(it) => ("kept", it),
                NewsKind::Missed(it) => ("missed", it),
                _ => return None,
            };
            let why = it.risk.map(|risk| format!(" {risk:?}")).unwrap_or_default();
            let (hour, minute) = news.time.clock();
            Some(format!(
                "{hour}:{minute:02} {word} {}{}",
                world.place(it.place).ok()?.key,
                why.split('(').next()?
            ))
        }));
    }
    story
}

fn is_at(world: &World, npc: NpcId, place: PlaceId) -> bool {
    world
        .npc(npc)
        .is_ok_and(|npc| npc.place == place && !matches!(npc.action, Some(Action::Go { .. })))
}

#[test]
fn the_whole_village_is_at_the_inn_at_8_from_each_level_of_detail() {
    let start = village(42, GameTime::hours(30));
    for control in [Control::Driven, Control::OffScreen, Control::Dormant] {
        let mut world = reloaded(&start);
        let (inn, cast) =
            (world.find_place("inn").unwrap(), Vec::from_iter(world.npcs().map(|npc| npc.id)));
        for npc in &cast {
            world.set_control(*npc, control).unwrap();
            assert_eq!(world.commit(CommitmentDef::new(*npc, inn, EIGHT)).unwrap().risk, None);
        }
        assert_eq!(run(&mut world, EIGHT - GameTime::hours(6)), [""; 0]);
        assert!(
            cast.iter().filter(|npc| is_at(&world, **npc, inn)).count() < 10,
            "they live as usual till then"
        );
        world = reloaded(&world);
        assert_eq!(run(&mut world, EIGHT), ["20:00 kept inn"; 42], "{control:?}");
        run(&mut world, EIGHT + GameTime::minutes(59));
        assert!(
            cast.iter().all(|npc| is_at(&world, *npc, inn) && world.control(*npc) == Ok(control))
        );
        run(&mut world, EIGHT + GameTime::hours(7));
        assert!(
            world.commitments().count() == 0
                && cast.iter().filter(|npc| is_at(&world, **npc, inn)).count() < 10
        );
    }
}

#[test]
fn it_holds_in_another_settlement_and_through_a_hand_over_at_any_moment() {
    let mut start = village(84, GameTime::hours(34));
    let (tam, far) = (
        start.find_npc("tam").unwrap(),
        start.places().filter(|place| place.key == "inn").last().unwrap().id,
    );
    let [near, abroad] = [start.npc(tam).unwrap().home, far].map(PlaceId::settlement);
    [near, abroad]
        .into_iter()
        .for_each(|settlement| start.set_settlement_control(settlement, Control::Dormant).unwrap());
    start.commit(CommitmentDef::new(tam, far, EIGHT)).unwrap();
    let levels = [Control::Driven, Control::OffScreen, Control::Dormant];
    for (first, second) in levels.into_iter().flat_map(|first| levels.map(|second| (first, second)))
    {
        for minutes_before in [300, 100, 45, 10, 1] {
            let mut world = reloaded(&start);
            world.set_control(tam, first).unwrap();
            let mut story = run(&mut world, EIGHT - GameTime::minutes(minutes_before));
            world.set_control(tam, second).unwrap();
            story.extend(run(&mut world, EIGHT + GameTime::minutes(30)));
            assert_eq!(
                story,
                ["20:00 kept inn"],
                "{first:?}, then {second:?} {minutes_before} minutes before"
            );
            world.set_control(tam, Control::OffScreen).unwrap();
            run(&mut world, EIGHT + GameTime::minutes(50));
            assert!(is_at(&reloaded(&world), tam, far));
        }
    }
    start.step(GameTime::days(9), Budget::UNLIMITED).unwrap();
    assert!(
        matches!(start.news(), [news] if matches!(news.kind, NewsKind::Kept(_))),
        "no step is too long for the dormant"
    );
}

/// Flynn at 7:59 in the morning, and a commitment of his to be at a place at a time.
fn flynn() -> (World, impl Fn(&World, &str, u64, u64) -> CommitmentDef) {
    let Hamlet { world, flynn } =
        Hamlet::new("[thing.own]\nkind = 'hammer'\nat = 'cottage'\n[place.island]\nkind = 'wood'");
    (world, move |world: &World, place: &str, hour, minute| {
        CommitmentDef::new(
            flynn,
            world.find_place(place).expect("a place"),
            GameTime::minutes(hour * 60 + minute),
        )
    })
}

#[test]
fn the_higher_of_two_is_kept_and_the_game_is_warned_at_once() {
    let (mut world, be) = flynn();
    let barn = world.commit(be(&world, "barn", 12, 0)).unwrap();
    let square = world.commit(be(&world, "square", 12, 10).priority(1)).unwrap();
    world.commit(be(&world, "gardens", 11, 0).lasting(GameTime::hours(3))).unwrap();
    assert_eq!(
        world.commitments().find(|it| it.id == barn.id).unwrap().risk,
        Some(Risk::Outranked(square.id))
    );
    assert_eq!(
        run(&mut world, GameTime::minutes(13 * 60 + 30)),
        [
            "8:00 warned barn Outranked",
            "11:00 kept gardens",
            "12:00 missed barn Outranked",
            "12:10 kept square"
        ]
    );
    assert!(
        is_at(&world, barn.npc, world.find_place("gardens").unwrap()),
        "he goes back to what he left early"
    );
}

#[test]
fn what_cannot_be_met_is_warned_of_as_soon_as_that_is_known() {
    let (mut world, be) = flynn();
    let risks = [
        be(&world, "barn", 8, 10),
        be(&world, "island", 11, 0),
        be(&world, "gardens", 14, 0),
        be(&world, "square", 18, 0),
    ]
    .map(|def| world.commit(def).unwrap().risk);
    assert_eq!(risks, [Some(Risk::TooFar), Some(Risk::NoRoute), None, None]);
    let (flynn, [barn, gardens]) = (
        world.find_npc("flynn").unwrap(),
        ["barn", "gardens"].map(|key| world.find_place(key).unwrap()),
    );
    assert_eq!(
        run(&mut world, GameTime::hours(9)),
        ["8:00 warned barn TooFar", "8:00 warned island NoRoute", "8:10 missed barn TooFar"]
    );
    assert!(is_at(&world, flynn, barn), "better late than never");
    world.set_closed(gardens, true).unwrap();
    assert_eq!(
        run(&mut world, GameTime::hours(12)),
        [
            "9:01 warned gardens NoRoute",
            "9:01 warned square NoRoute",
            "11:00 missed island NoRoute"
        ],
        "his only way out of the barn is through the gardens"
    );
    world.set_closed(gardens, false).unwrap();
    assert_eq!(run(&mut world, GameTime::hours(15)), ["14:00 kept gardens"]);
    world.kill(flynn).unwrap();
    assert_eq!(run(&mut world, GameTime::hours(19)), ["15:00 missed square Dead"]);
}

#[test]
fn a_game_that_blocks_the_way_or_dawdles_is_warned_before_the_time() {
    for blocks in [true, false] {
        let (mut world, be) = flynn();
        let it = world.commit(be(&world, "barn", 12, 0)).unwrap();
        world.set_control(it.npc, Control::Driven).unwrap();
        let story = run_with(&mut world, GameTime::hours(12), |intent, now| match intent.action {
            Action::Go { place } if place == it.place => {
                blocks.then_some(Outcome::Failed(Failure::Blocked))
            }
            _ => (intent.ends <= now).then_some(Outcome::Done),
        });
        assert!(
            story[0].starts_with("11:") && story[0].ends_with("warned barn Delayed"),
            "{story:?}"
        );
        assert!(story.len() <= 3 && story.last().unwrap().starts_with("12:00 missed"), "{story:?}");
    }
}

#[test]
fn the_games_own_travel_time_is_allowed_for_and_a_release_frees_him() {
    let (mut world, be) = flynn();
    let it = world.commit(be(&world, "barn", 14, 0).lasting(GameTime::days(1))).unwrap();
    world
        .set_travel_time(world.find_place("smithy").unwrap(), it.place, Some(GameTime::hours(2)))
        .unwrap();
    run(&mut world, GameTime::hours(12));
    assert_eq!(
        world.npc(it.npc).map(|npc| (npc.goal, npc.action)),
        Ok((Some("commitment"), Some(Action::Go { place: it.place })))
    );
    assert_eq!(world.explain(it.npc).unwrap().options[0].motive, "commitment");
    assert_eq!(run(&mut world, GameTime::hours(15)), ["14:00 kept barn"]);
    world.release(it.id).unwrap();
    run(&mut world, GameTime::minutes(15 * 60 + 5));
    assert_eq!(world.npc(it.npc).unwrap().goal, Some("smithing"));
    assert_eq!(world.release(it.id), Err(Stale::Commitment(it.id)));
    assert!(matches!(world.commit(be(&world, "barn", 8, 0)), Err(CommitError::Past { .. })));
    let made = (0..40).take_while(|_| world.commit(be(&world, "barn", 20, 0)).is_ok()).count();
    assert_eq!(
        (made, world.commit(be(&world, "barn", 20, 0))),
        (32, Err(CommitError::TooMany(it.npc)))
    );
}

#[test]
fn a_small_budget_costs_no_one_their_commitment() {
    for dormant in [true, false] {
        let mut world = village(42, GameTime::hours(1));
        let (inn, nine) = (world.find_place("inn").unwrap(), GameTime::hours(9));
        for npc in Vec::from_iter(world.npcs().map(|npc| npc.id)) {
            world.commit(CommitmentDef::new(npc, inn, nine).lasting(GameTime::minutes(2))).unwrap();
        }
        let kept = |world: &World| {
            world.news().iter().filter(|news| matches!(news.kind, NewsKind::Kept(_))).count()
        };
        let mut count = 0;
        if dormant {
            world.set_settlement_control(inn.settlement(), Control::Dormant).unwrap();
            assert!(
                world
                    .step_to(nine + GameTime::minutes(1), Budget::units(500))
                    .unwrap()
                    .backlog
                    .is_some()
            );
            count += kept(&world);
            world.set_settlement_control(inn.settlement(), Control::OffScreen).unwrap();
        }
        while world.now() < GameTime::hours(10) {
            world.skip_towards(GameTime::hours(10), Budget::units(200)).unwrap();
            count += kept(&world);
        }
        assert_eq!(count, 42, "dormant: {dormant}");
    }
}

#[test]
fn two_that_fit_are_both_kept_and_a_hopeless_one_spoils_neither() {
    for control in [Control::OffScreen, Control::Dormant] {
        let (mut world, be) = flynn();
        let barn = world.commit(be(&world, "barn", 12, 0).lasting(GameTime::minutes(10))).unwrap();
        let gardens = world.commit(be(&world, "gardens", 12, 30).priority(1)).unwrap().place;
        let [cottage, smithy, island] =
            ["cottage", "smithy", "island"].map(|key| world.find_place(key).unwrap());
        for from in [cottage, smithy] {
            world.set_travel_time(from, gardens, Some(GameTime::hours(1))).unwrap();
            world.set_travel_time(from, island, Some(GameTime::days(1))).unwrap();
        }
        world.commit(be(&world, "island", 12, 0).priority(9)).unwrap();
        world.set_control(barn.npc, control).unwrap();
        let mut story = run(&mut world, GameTime::minutes(11 * 60 + 50));
        // At a streaming boundary, with no step in between.
        [Control::Dormant, control]
            .into_iter()
            .for_each(|control| world.set_control(barn.npc, control).unwrap());
        story.extend(run(&mut world, GameTime::hours(13)));
        story.retain(|line| !line.contains("island"));
        assert_eq!(story, ["12:00 kept barn", "12:30 kept gardens"], "{control:?}");
    }
}

#[test]
fn a_risk_that_comes_back_is_warned_of_again() {
    let (mut world, be) = flynn();
    let barn = world.commit(be(&world, "barn", 20, 0)).unwrap().place;
    let warnings = [(true, 9), (false, 10), (true, 11)].map(|(closed, hour)| {
        world.set_closed(barn, closed).unwrap();
        run(&mut world, GameTime::hours(hour)).len()
    });
    assert_eq!(warnings, [1, 0, 1]);
}
