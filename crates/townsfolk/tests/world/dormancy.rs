//! Those who are out of play.

use std::collections::BTreeSet;

use townsfolk::{
    Budget, Concept, Control, Cue, EventDef, EventId, GameTime, NpcDef, NpcId, Outcome, RamStore,
    SettlementId, Stale, StepReport, Subject, TieKind, TieQuery, World,
};

use crate::script::{bytes_of, opened, village};

fn dormant(age: GameTime) -> (World, NpcId, SettlementId) {
    let mut world = village(42, age);
    let tam = world.find_npc("tam").expect("Tam");
    let settlement = world.npc(tam).expect("Tam").home.settlement();
    world.set_settlement_control(settlement, Control::Dormant).expect("a settlement");
    (world, tam, settlement)
}

#[test]
fn a_dormant_settlement_costs_no_thought_and_leaves_ram() {
    let (mut world, _, settlement) = dormant(GameTime::hours(8));
    world.set_page_store(RamStore::default());
    world.set_memory_budget(Some(0));
    world.settle_paging().unwrap();
    let stats = world.paging_stats();
    assert!(
        stats.resident_bytes == 0 && stats.pages_written > 3 * 42,
        "a mind, ties and a page each, and the stage"
    );
    let StepReport { thoughts, .. } = world.live(GameTime::days(3)).unwrap();
    assert!(world.npcs().all(|npc| npc.control == Control::Dormant) && world.npcs().count() == 42);
    assert_eq!((thoughts, world.paging_stats()), (0, stats), "nor does listing them read anything");

    world.set_memory_budget(Some(1 << 20));
    world.prefetch(settlement).unwrap();
    world.settle_paging().unwrap();
    let ready = world.paging_stats();
    world.set_settlement_control(settlement, Control::OffScreen).unwrap();
    let woken = world.paging_stats();
    assert_eq!(
        (woken.misses, woken.pages_read),
        (0, ready.pages_read + 1),
        "only the stage is read again"
    );
}

#[test]
fn the_routine_is_assumed() {
    let (mut world, tam, _) = dormant(GameTime::hours(34));
    let places =
        |world: &World| world.memories(tam).unwrap().into_iter().filter_map(Subject::place).count();
    let kept = |world: &World| {
        let regard =
            Vec::from_iter(world.npcs().map(|other| {
                world.ties(townsfolk::TieQuery::all().from(tam).to(other.id)).unwrap()
            }));
        (world.need(tam, "hunger").unwrap(), regard, Vec::from_iter(world.carried_by(tam).unwrap()))
    };
    world.stir(tam, "anger", 1.0).unwrap();
    world.set_control(tam, Control::Dormant).unwrap();
    let (before, known) = (kept(&world), places(&world));
    let kinds = Vec::from_iter(world.concepts());
    let everyday = kinds
        .iter()
        .flat_map(|kind| world.associations(tam, *kind).unwrap())
        .filter_map(|belief| belief.to.place());
    let everyday = std::collections::BTreeSet::from_iter(everyday).len();

    world.step(GameTime::days(400) - GameTime::hours(7), Budget::UNLIMITED).unwrap();
    assert_eq!(
        world.npc(tam).map(|npc| (npc.goal, npc.place == npc.home)),
        Ok((Some("night"), true))
    );
    world.step(GameTime::hours(7), Budget::UNLIMITED).unwrap();
    assert_eq!(
        world.npc(tam).map(|npc| (npc.goal, npc.place == npc.work)),
        Ok((Some("smithing"), true))
    );
    assert!(
        kept(&world) == before && (everyday..=known).contains(&places(&world)) && everyday > 15
    );
    assert_eq!(world.mood(tam, "anger"), Ok(0.0));

    let (looked, place) =
        ((kept(&world), world.memories(tam).unwrap()), world.npc(tam).unwrap().place);
    world.set_control(tam, Control::OffScreen).unwrap();
    assert!(
        (kept(&world), world.memories(tam).unwrap()) == looked,
        "a look shows what waking gives"
    );
    assert_eq!(world.npc(tam).unwrap().place, place);
}

#[test]
fn a_village_wakes_after_a_year_and_lives_as_before() {
    let (mut world, _, settlement) = dormant(GameTime::days(3));
    let usual = village(42, GameTime::days(3)).live(GameTime::days(1)).unwrap().decisions;
    world.step(GameTime::days(365), Budget::UNLIMITED).unwrap();
    world.set_settlement_control(settlement, Control::OffScreen).unwrap();
    let decisions = world.live(GameTime::days(1)).unwrap().decisions;
    assert!((usual * 2 / 3..usual * 3 / 2).contains(&decisions), "{decisions} beside {usual}");
    assert!(world.npcs().filter(|npc| world.need(npc.id, "hunger").unwrap() > 0.9).count() <= 2);
}

#[test]
fn a_look_changes_nothing_and_an_act_wakes() {
    let (mut world, tam, settlement) = dormant(GameTime::hours(10));
    world.live(GameTime::days(2)).unwrap();
    let (hash, inn) = (world.state_hash(), world.find_place("inn").unwrap());
    world.watch(tam, true).unwrap();
    assert!(!world.ask(tam, Concept::PERSON).unwrap().is_empty() && world.explain(tam).is_ok());
    assert!(world.stir(tam, "no such emotion", 1.0).is_err());
    assert_eq!((world.state_hash(), world.control(tam)), (hash, Ok(Control::Dormant)));

    let mut reloaded = opened(&bytes_of(&world));
    reloaded.perceive(tam, Cue::place(inn)).unwrap();
    assert_eq!(
        (reloaded.control(tam), reloaded.summary().unwrap().dormant),
        (Ok(Control::OffScreen), 43)
    );

    let fire = world.happen(EventDef::new("fire", world.npc(tam).unwrap().place)).unwrap();
    assert!(world.summary().unwrap().dormant == 0 && world.who_knows(fire).unwrap().contains(&tam));
    let nowhere = SettlementId(settlement.0 + 1);
    assert_eq!(
        world.set_settlement_control(nowhere, Control::Dormant),
        Err(Stale::Settlement(nowhere))
    );
}

#[test]
fn anyone_can_go_dormant_at_any_moment_and_no_one_else_wakes_them() {
    let mut world = village(84, GameTime::hours(7));
    let cast = Vec::from_iter(world.npcs().map(|npc| npc.id));
    for minute in 0..900 {
        let npc = cast[minute * 5 % cast.len()];
        world
            .set_control(
                npc,
                [
                    Control::Dormant,
                    Control::OffScreen,
                    Control::Dormant,
                    Control::Driven,
                    Control::OffScreen,
                ][minute % 5],
            )
            .unwrap();
        let before = Vec::from_iter(cast.iter().map(|npc| world.control(*npc)));
        world.step(GameTime::minutes(1), Budget::UNLIMITED).unwrap();
        assert!(cast.iter().map(|npc| world.control(*npc)).eq(before));
        // A game that says that a deed was done to someone dormant does wake them.
        for intent in Vec::from(world.intents()) {
            let is_with_another = matches!(intent.action, townsfolk::Action::PerformWith { .. });
            let outcome = if is_with_another {
                Outcome::Failed(townsfolk::Failure::NotThere)
            } else {
                Outcome::Done
            };
            world.report(intent.id, outcome).unwrap();
        }
    }
    cast.iter().for_each(|npc| world.set_control(*npc, Control::OffScreen).unwrap());
    world.live(GameTime::hours(5)).unwrap();
    assert!(world.npcs().all(|npc| npc.action.is_some()), "no one is stuck");
}

#[test]
fn what_the_dormant_keep_up_does_not_rot_until_it_is_taken_from_them() {
    let mut world = village(42, GameTime::hours(8));
    let tam = world.find_npc("tam").unwrap();
    let home = world.npc(tam).unwrap().home;
    let [kept, taken] = [(); 2]
        .map(|()| world.add_thing(townsfolk::ThingDef::new("bread", home).owner(tam)).unwrap());
    world.set_settlement_control(home.settlement(), Control::Dormant).unwrap();
    world.step(GameTime::days(100), Budget::UNLIMITED).unwrap();
    world.move_thing(taken, home).unwrap();
    assert_eq!([kept, taken].map(|loaf| world.thing(loaf).unwrap().condition), [1.0; 2]);
    world.step(GameTime::days(100), Budget::UNLIMITED).unwrap();
    assert!(world.thing(kept).is_ok() && world.thing(taken).is_err());
}

#[test]
fn a_call_that_fails_does_not_wake_them() {
    let mut world = village(42, GameTime::hours(8));
    let (tam, inn) = (world.find_npc("tam").unwrap(), world.find_place("inn").unwrap());
    while world.leave_view(tam, Cue::place(inn)).is_ok() {}
    world.set_control(tam, Control::Dormant).unwrap();
    let (hash, mut params) = (world.state_hash(), world.memory_params(tam).unwrap());
    params.scale = f32::NAN;
    assert!(
        world.leave_view(tam, Cue::place(inn)).is_err()
            && world.set_memory_params(tam, params).is_err()
    );
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn passing_over_time_is_being_dormant_for_it_and_leaves_each_under_the_control_that_they_had() {
    let [mut passed, mut by_hand] = [(); 2].map(|()| village(42, GameTime::hours(30)));
    let [driven, dormant] = ["tam", "brynn"].map(|key| passed.find_npc(key).unwrap());
    for world in [&mut passed, &mut by_hand] {
        world.set_control(driven, Control::Driven).unwrap();
        world.set_control(dormant, Control::Dormant).unwrap();
    }
    let before = passed.state_hash();
    assert!(passed.pass_over(GameTime::LIMIT).is_err() && passed.state_hash() == before);

    let mut rest = Vec::from_iter(
        by_hand
            .npcs()
            .chain(by_hand.animals())
            .map(|npc| npc.id)
            .filter(|npc| ![driven, dormant].contains(npc)),
    );
    rest.sort_by_key(|npc| npc.slot());
    rest.iter().for_each(|npc| by_hand.set_control(*npc, Control::Dormant).unwrap());
    by_hand.live(GameTime::days(29)).unwrap();
    rest.iter().for_each(|npc| by_hand.set_control(*npc, Control::OffScreen).unwrap());
    passed.pass_over(GameTime::days(29)).unwrap();
    assert_eq!(passed.state_hash(), by_hand.state_hash());
    assert_eq!(
        [driven, dormant, rest[0]].map(|npc| passed.control(npc).unwrap()),
        [Control::Driven, Control::Dormant, Control::OffScreen]
    );
}

/// All that can be asked about events and about who is tied to whom, with no time passing.
fn hearsay(world: &World) -> Vec<String> {
    let events = world.events().map(|event| {
        let knowers = world.who_knows(event).expect("an event");
        let beliefs = knowers.iter().map(|npc| world.belief(*npc, event).expect("it can be read"));
        let beliefs = Vec::from_iter(beliefs.map(|belief| belief.map(|it| (it.parts, it.tellers))));
        let knows = Vec::from_iter(knowers.iter().map(|npc| world.knows_of(*npc, event)));
        format!("{event:?} {:?} {knowers:?} {beliefs:?} {knows:?}", world.event(event))
    });
    let queries = world.npcs().map(|npc| TieQuery::all().to(npc.id).ever());
    let ties = queries.chain([TieQuery::all().kind(TieKind::LIKES)]).map(|query| {
        let ties = world.ties(query).expect("they are here");
        format!("{:?}", Vec::from_iter(ties.iter().map(|tie| (tie.from, tie.kind, tie.to))))
    });
    let members = world.groups().map(|group| format!("{:?}", world.members(group)));
    events.chain(ties).chain(members).collect()
}

fn settlements(world: &World) -> BTreeSet<SettlementId> {
    world.npcs().map(|npc| npc.home.settlement()).collect()
}

#[test]
fn events_and_ties_are_paged_out_with_the_dormant_and_every_answer_stays() {
    let mut world = village(126, GameTime::days(3));
    let (before, accounts) = (hearsay(&world), world.summary().unwrap().accounts);
    assert!(accounts > 100, "{accounts}");
    for (control, left) in [(Control::Dormant, 0), (Control::OffScreen, accounts)] {
        for settlement in settlements(&world) {
            world.set_settlement_control(settlement, control).unwrap();
            assert_eq!(hearsay(&world), before);
            world = opened(&bytes_of(&world));
            assert_eq!(hearsay(&world), before);
        }
        assert_eq!(world.summary().unwrap().accounts, left);
    }
}

#[test]
fn an_event_is_paged_out_with_its_last_holder_and_comes_back_for_a_new_one() {
    let mut world = village(84, GameTime::ZERO);
    let [here, there] = <[_; 2]>::try_from(Vec::from_iter(settlements(&world))).unwrap();
    let of = |settlement| world.npcs().find(|npc| npc.home.settlement() == settlement).unwrap();
    let (thief, place, witness) = (of(here).id, of(here).home, of(there).id);
    let accounts = |world: &World| world.summary().unwrap().accounts;
    let theft = world.record(EventDef::new("theft", place).by(thief)).unwrap();
    world.witness(theft, &[witness]).unwrap();

    world.set_settlement_control(here, Control::Dormant).unwrap();
    assert!(accounts(&world) > 0 && world.belief(witness, theft).unwrap().is_some());
    world.set_settlement_control(there, Control::Dormant).unwrap();
    assert_eq!(accounts(&world), 0);

    let newcomer = world.spawn(NpcDef::new("newcomer", "farmer").home(place)).unwrap();
    world.witness(theft, &[newcomer]).unwrap();
    assert_eq!(world.who_knows(theft).unwrap(), [thief, witness, newcomer]);
    assert!(world.belief(newcomer, theft).unwrap().is_some());
}

#[test]
fn what_only_the_dormant_remember_is_freed_when_they_forget_it_without_being_read() {
    let (mut world, ..) = dormant(GameTime::days(4) + GameTime::hours(3));
    world.live(GameTime::minutes(1)).unwrap();
    let (all, mut world) = (Vec::from_iter(world.events()), opened(&bytes_of(&world)));
    let mut counts = BTreeSet::new();
    for _ in 0..12 {
        let read = world.paging_stats().pages_read;
        world.step(GameTime::days(10), Budget::UNLIMITED).unwrap();
        assert_eq!(world.paging_stats().pages_read, read);
        let is_held =
            |event: &&EventId| world.npcs().any(|npc| world.knows_of(npc.id, **event).unwrap());
        assert!(world.events().eq(all.iter().filter(is_held).copied()));
        counts.insert(world.events().count());
    }
    assert!(counts.len() > 1, "{counts:?} of {}", all.len());
}

#[test]
fn waking_and_lulling_people_one_by_one_leaves_no_heap_of_old_copies() {
    let (mut world, ..) = dormant(GameTime::days(10));
    let before = bytes_of(&world).len();
    for npc in Vec::from_iter(world.npcs().map(|npc| npc.id)) {
        world.set_control(npc, Control::OffScreen).unwrap();
        world.set_control(npc, Control::Dormant).unwrap();
    }
    let bytes = bytes_of(&world);
    assert!(bytes.len() < before + before / 20, "{before} became {}", bytes.len());
    World::load_from(std::io::Cursor::new(bytes)).unwrap();
}

#[test]
fn a_story_that_has_been_dropped_is_not_known_of_awake_or_dormant() {
    let mut world = village(42, GameTime::ZERO);
    let (liar, inn) = (world.find_npc("tam").unwrap(), world.find_place("inn").unwrap());
    let stranger = world.spawn(NpcDef::new("stranger", "farmer").stranger()).unwrap();
    let tale = world.invent(liar, EventDef::new("theft", inn).by(stranger)).unwrap();
    assert!(world.knows_of(liar, stranger).unwrap());
    world.lie(liar, tale, EventDef::new("theft", inn)).unwrap();
    for control in [Control::OffScreen, Control::Dormant] {
        world.set_control(liar, control).unwrap();
        assert!(!world.knows_of(liar, stranger).unwrap());
    }
}
