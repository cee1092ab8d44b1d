//! What is fatal kills, and the dead do nothing more.

use townsfolk::{
    Budget, Content, Control, EventDef, EventError, EventId, GameTime, NewsKind, NpcDef, NpcId,
    Outcome, Remark, Stale, World, WorldDef,
};

use crate::hamlet::{Hamlet, reloaded};
use crate::script::village;

/// A theft that only `teller` saw, at the moment that she has told `listener` and he has yet to take it in.
fn tale_in_flight() -> (World, EventId, [NpcId; 2]) {
    let pair = "
        [person.odile]
        archetype = 'talker'
        home = 'barn'
        [person.bo]
        archetype = 'idler'
        home = 'gardens'";
    let Hamlet { mut world, .. } = Hamlet::new(pair);
    let [teller, listener] = ["odile", "bo"].map(|key| world.find_npc(key).expect("someone"));
    let barn = world.find_place("barn").expect("a barn");
    let theft = world.record(EventDef::new("theft", barn)).expect("an event");
    world.witness(theft, &[teller]).expect("a witness");
    world.move_to(listener, barn).expect("a move");
    for _ in 0..600 {
        let before = reloaded(&world);
        world.step(GameTime::seconds(10), Budget::UNLIMITED).expect("time passes");
        if world.who_knows(theft).expect("an event").contains(&listener) {
            return (before, theft, [teller, listener]);
        }
    }
    panic!("she never told him");
}

#[test]
fn what_the_killed_or_despawned_had_just_said_is_never_heard() {
    for remove in [World::kill, World::despawn] {
        for listener_is in [Control::OffScreen, Control::Dormant] {
            let (mut world, theft, [teller, listener]) = tale_in_flight();
            world.set_control(listener, listener_is).unwrap();
            remove(&mut world, teller).unwrap();
            assert_eq!(world.who_knows(theft).unwrap(), []);

            world = reloaded(&world);
            world.set_control(listener, Control::OffScreen).unwrap();
            world.live(GameTime::hours(1)).unwrap();
            assert!(world.belief(listener, theft).unwrap().is_none());
            assert!(world.events().all(|event| event != theft), "and the event is freed");
        }
    }
}

#[test]
fn a_fatal_event_kills_whoever_controls_its_victim_and_the_game_may_say_so_too() {
    for control in [Control::OffScreen, Control::Driven, Control::Dormant, Control::Player] {
        for enter in [World::happen, World::record] {
            let mut world = village(42, GameTime::hours(10));
            let [rolf, tam] = ["rolf", "tam"].map(|key| world.find_npc(key).unwrap());
            world.set_control(tam, control).unwrap();
            let place = world.npc(tam).unwrap().place;
            let murder =
                enter(&mut world, EventDef::new("murder", place).by(rolf).to(tam)).unwrap();
            assert!(world.is_dead(tam) && !world.is_dead(rolf), "{control:?}");

            world.witness(murder, &[tam, rolf]).unwrap();
            assert!(!world.who_knows(murder).unwrap().contains(&tam));
            world.step(GameTime::seconds(1), Budget::UNLIMITED).unwrap();
            let is_slain =
                |kind: &NewsKind| matches!(kind, NewsKind::Slain { by, .. } if *by == rolf);
            assert!(world.news().iter().any(|item| item.npc == tam && is_slain(&item.kind)));

            world = reloaded(&world);
            assert_eq!([(); 2].map(|()| world.kill(tam)), [Ok(()), Err(Stale::Dead(tam))]);
        }
    }
}

#[test]
fn a_fatal_part_kills_and_a_fatal_lie_does_not() {
    let mut world = village(42, GameTime::hours(10));
    let [rolf, tam, odile] = ["rolf", "tam", "odile"].map(|key| world.find_npc(key).unwrap());
    let (inn, liar) =
        (world.find_place("inn").unwrap(), world.spawn(NpcDef::player("liar")).unwrap());
    let killing = |victim| EventDef::new("murder", inn).by(rolf).to(victim);

    world.invent(liar, killing(odile)).unwrap();
    let brawl = world.happen(EventDef::new("brawl", inn).part(killing(tam))).unwrap();
    assert_eq!([tam, odile].map(|npc| world.is_dead(npc)), [true, false]);

    world.kill(odile).unwrap();
    assert_eq!(world.witness(brawl, &[odile]), Err(EventError::Stale(Stale::Dead(odile))));
}

#[test]
fn a_blow_that_lands_as_its_victim_reaches_another_settlement_still_kills() {
    let text = "
        concept = { spot = {}, killing = { is_a = 'event', fatal = true } }
        settlement = { here = {}, there = {} }
        place.gate = { kind = 'spot', settlement = 'here', routes = { far = '5m' } }
        place.far = { kind = 'spot', settlement = 'there' }
        task.stand.do = ['wait(1d)']
        task.leave.method = [{ pick = '$place in exits()', do = ['go($place)'] }]
        task.strike.method = [{ pick = '$who in company()', do = ['confront($who, killing)'] }]
        archetype.idler.routine = [{ at = '00:00', goal = 'stand' }]
        person.cain = { archetype = 'idler', home = 'gate' }
        person.abel = { archetype = 'idler', home = 'gate' }";
    let mut world =
        World::new(&Content::from_files([("a.toml", text)]).unwrap(), WorldDef::seeded(1)).unwrap();
    let [cain, abel] = ["cain", "abel"].map(|key| world.find_npc(key).unwrap());
    world.set_control(cain, Control::Driven).unwrap();
    for (npc, task) in [(cain, "strike"), (abel, "leave")] {
        world.interrupt(npc, task).unwrap();
        world.live(GameTime::minutes(2)).unwrap();
    }
    world.report(world.open_intent(cain).unwrap().id, Outcome::Done).unwrap();
    world.step(GameTime::minutes(10), Budget::UNLIMITED).unwrap();
    assert!(world.is_dead(abel));
}

#[test]
fn the_dead_are_not_heard_when_a_full_inbox_is_emptied_at_once() {
    let (mut world, theft, [teller, listener]) = tale_in_flight();
    let flynn = world.find_npc("flynn").unwrap();
    world.kill(teller).unwrap();
    (0..300).for_each(|_| assert!(world.tell(flynn, listener, Remark::Greeting).unwrap()));
    assert!(world.belief(listener, theft).unwrap().is_none());
}
