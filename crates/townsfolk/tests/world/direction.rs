//! Bans, locks, reservations, newcomers, skipped days and the game's own ids.

use townsfolk::{
    Ban, Budget, Concept, Control, EventError, GameIdError, GameTime, NewsKind, NpcDef, World,
};

use crate::hamlet::{Hamlet, reloaded};
use crate::script::village;

const TWO_HAMMERS: &str = r#"remembers = [{ thing = "best", at = "gardens", opinion = 0.9 }, { thing = "spare", at = "barn" }]
[thing]
best = { kind = "hammer", at = "gardens" }
spare = { kind = "hammer", at = "barn" }"#;

#[test]
fn a_locked_door_is_found_out_by_trying_it_and_leads_to_another_plan() {
    let lane = "[place.lane]\nkind = 'square'\nroutes = { square = '10m', barn = '10m' }";
    let mut hamlet = Hamlet::new(&format!("{TWO_HAMMERS}\n{lane}"));
    hamlet.world.set_closed(hamlet.place("gardens"), true).unwrap();
    assert_eq!(hamlet.tell(2), "go gardens, Blocked, go barn, take, go smithy, equip, forge");
}

#[test]
fn a_reserved_thing_is_left_for_whom_it_is_kept_while_they_live() {
    for lives in [true, false] {
        let mut hamlet = Hamlet::new(TWO_HAMMERS);
        let player = hamlet.world.spawn(NpcDef::player("you")).unwrap();
        hamlet.world.reserve(hamlet.world.find_thing("best").unwrap(), Some(player)).unwrap();
        if !lives {
            hamlet.world.kill(player).unwrap();
        }
        let story = hamlet.tell(2);
        assert_eq!(story.contains("Reserved") && story.contains("go barn, take"), lives, "{story}");
        assert!(story.ends_with("forge"));
    }
}

#[test]
fn a_ban_stops_just_what_it_names_and_only_off_screen() {
    let brawler = "[task.brawling]\nwhile = 'not time_up'\nmethod = [{ pick = '$who in company()', do = ['confront($who, murder)'] }, { do = ['wait(10m)'] }]\n[archetype.brute]\nroutine = [{ at = '00:00', goal = 'brawling' }]";
    let survivors = |ban: &dyn Fn(&World, Ban) -> Ban, control| {
        let mut world = Hamlet::new(brawler).world;
        let barn = world.find_place("barn").unwrap();
        let [brute, ..] = [("brute", "brute"), ("al", "idler"), ("bo", "idler")]
            .map(|(key, life)| world.spawn(NpcDef::new(key, life).home(barn)).unwrap());
        world.set_control(brute, control).unwrap();
        world.set_banned(ban(&world, Ban::on(world.find_concept("death").unwrap())), true).unwrap();
        world = reloaded(&world);
        for _ in 0..300 {
            world.live(GameTime::minutes(1)).unwrap();
            world
                .open_intent(brute)
                .map(|intent| world.report(intent.id, townsfolk::Outcome::Done));
        }
        ["al", "bo"].map(|key| world.find_npc(key).is_some())
    };
    assert_eq!(survivors(&|_, ban| ban, Control::OffScreen), [true; 2]);
    assert_eq!(survivors(&|_, ban| ban, Control::Driven), [false; 2]);
    assert_eq!(
        survivors(&|world, ban| ban.to(world.find_npc("bo").unwrap()), Control::OffScreen),
        [false, true]
    );
    assert_eq!(
        survivors(&|world, ban| ban.by(world.find_npc("flynn").unwrap()), Control::OffScreen),
        [false; 2]
    );
    assert_eq!(
        survivors(&|world, ban| ban.at(world.find_place("square").unwrap()), Control::OffScreen),
        [false; 2]
    );
    let refusal = Hamlet::new("").world.set_banned(Ban::on(Concept::PERSON), true);
    assert_eq!(refusal, Err(EventError::NotAnEvent("person".to_owned())));
}

#[test]
fn a_newcomer_is_given_a_past_and_lives_by_it() {
    let mut world = village(42, GameTime::days(6));
    let (tam, events) = (world.find_npc("tam").unwrap(), world.events().count());
    let home = world.npc(tam).unwrap().home;
    world.set_control(tam, Control::Dormant).unwrap();
    let newcomer = |key| NpcDef::new(key, "farmer").home(home).stranger();
    let local = world.spawn(newcomer("mara")).unwrap();
    let known = world.give_past(local, GameTime::days(700)).unwrap();
    let stranger = world.spawn(newcomer("ode")).unwrap();

    assert!(
        known.len() == 12 && known.contains(&tam) && world.control(tam) == Ok(Control::Dormant)
    );
    assert!(world.regard(local, tam).unwrap() > 0.1 && world.regard(tam, local).unwrap() > 0.1);
    assert!(
        known.iter().all(|other| world.knows_of(*other, local).unwrap()
            && world.knows_of(local, *other).unwrap())
    );
    let can_tell = |npc| {
        [Concept::EVENT, world.find_concept("food").unwrap(), Concept::PERSON]
            .map(|topic| world.ask(npc, topic).unwrap()[0].key != "dont-know")
    };
    assert_eq!(
        (can_tell(local), can_tell(stranger), world.events().count()),
        ([true; 3], [false; 3], events)
    );
    assert_eq!(world.give_past(stranger, GameTime::ZERO).unwrap().len(), 2);
    world.live(GameTime::days(2)).unwrap();
    assert!(world.need(local, "hunger").unwrap() < 0.9);
}

#[test]
fn days_are_skipped_over_many_frames_within_the_budget_and_with_no_thought_left_out() {
    let mut world = village(42, GameTime::hours(20));
    let (mut whole, end) = (reloaded(&world), world.now() + GameTime::days(2));
    let (mut frames, mut decisions, mut caused) = (0, 0, 0);
    while world.now() < end {
        let report = world.skip_towards(end, Budget::units(300)).unwrap();
        assert!(report.units <= 300);
        (frames, decisions) = (frames + 1, decisions + report.decisions);
        caused +=
            world.news().iter().filter(|news| matches!(news.kind, NewsKind::Caused { .. })).count();
    }
    let share = decisions as f64 / whole.live(GameTime::days(2)).unwrap().decisions as f64;
    assert!(frames > 300 && caused > 0 && (0.9..1.1).contains(&share), "{frames} {caused} {share}");
    assert_eq!(world.skip_towards(end, Budget::MIN).unwrap().units, 0);
}

#[test]
fn the_games_ids_are_saved_unique_and_go_with_their_entity() {
    let Hamlet { mut world, flynn } = Hamlet::new(TWO_HAMMERS);
    let (hammer, barn) = (world.find_thing("best").unwrap(), world.find_place("barn").unwrap());
    world
        .set_game_id(flynn, Some(7))
        .and(world.set_game_id(hammer, Some(8)))
        .and(world.set_game_id(barn, Some(0)))
        .unwrap();
    world = reloaded(&world);
    assert_eq!(
        [7, 8, 0].map(|id| world.find_by_game_id(id).unwrap()),
        [flynn.into(), hammer.into(), barn.into()]
    );
    assert!(
        matches!(world.set_game_id(barn, Some(7)), Err(GameIdError::Taken { holder, .. }) if holder == flynn.into())
    );
    world.kill(flynn).unwrap();
    assert_eq!((world.game_id(flynn), world.game_id(barn)), (Some(7), Some(0)));
    world.despawn(flynn).and(world.remove_thing(hammer)).unwrap();
    world.set_game_id(barn, Some(7)).unwrap();
    assert_eq!([7, 8, 0].map(|id| world.find_by_game_id(id)), [Some(barn.into()), None, None]);
    assert!(world.set_game_id(hammer, Some(9)).is_err());
}
