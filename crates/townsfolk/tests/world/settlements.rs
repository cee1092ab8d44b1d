//! Events and their accounts belong to the settlements where they are known, and travel with those who hold them.

use townsfolk::{
    Budget, Content, Control, EventDef, EventId, GameTime, NpcDef, NpcId, PlaceId, Remark, Stale,
    World, WorldDef,
};

use crate::hamlet::reloaded;
use crate::script::village;

/// The first three people of each of two settlements, and a place in each.
fn two_towns() -> (World, [[NpcId; 3]; 2], [PlaceId; 2]) {
    let world = village(84, GameTime::hours(9));
    let of = |town| world.npcs().filter(move |npc| npc.place.settlement().index() == town);
    let people = [0, 1].map(|town| [0, 1, 2].map(|nth| of(town).nth(nth).expect("someone").id));
    let places = people.map(|[first, ..]| world.npc(first).expect("someone").place);
    (world, people, places)
}

fn blamed(world: &World, npc: NpcId, event: EventId) -> Option<NpcId> {
    world.belief(npc, event).expect("a mind").expect("a belief").parts[0].doer
}

#[test]
fn a_traveller_keeps_their_own_version_among_people_who_have_another() {
    let (mut world, [[traveller, thief, _], [liar, scapegoat, listener]], [here, there]) =
        two_towns();
    let theft = world.record(EventDef::new("theft", here).by(thief)).unwrap();
    world.witness(theft, &[traveller]).unwrap();
    world.lie(liar, theft, EventDef::new("theft", here).by(scapegoat)).unwrap();
    world.tell(liar, listener, Remark::Event(theft)).unwrap();

    world.move_to(traveller, there).unwrap();
    world.kill(thief).unwrap();
    world.step(GameTime::seconds(1), Budget::UNLIMITED).unwrap();
    let world = reloaded(&world);
    assert_eq!(
        [traveller, listener].map(|npc| blamed(&world, npc, theft)),
        [Some(thief), Some(scapegoat)]
    );
    assert_eq!(world.who_knows(theft).unwrap(), [traveller, liar, listener]);
    assert_eq!(world.event(theft).unwrap()[0].doer, Some(thief), "the truth has travelled too");
}

#[test]
fn an_event_lasts_until_it_is_forgotten_in_every_settlement_awake_or_not() {
    let (mut world, [[one, ..], [other, ..]], [here, there]) = two_towns();
    let theft = world.record(EventDef::new("theft", here)).unwrap();
    world.witness(theft, &[one, other]).unwrap();
    world.set_settlement_control(there.settlement(), Control::Dormant).unwrap();

    world.erase(one, theft).unwrap();
    world.step(GameTime::seconds(1), Budget::UNLIMITED).unwrap();
    assert_eq!(reloaded(&world).who_knows(theft).unwrap(), [other]);

    world.set_settlement_control(here.settlement(), Control::Dormant).unwrap();
    world.step(GameTime::days(30 * 365), Budget::UNLIMITED).unwrap();
    // What is left is the backstory that the first settlement's people never forget.
    assert_eq!((world.event(theft), world.events().count()), (Err(Stale::Event(theft)), 1));
    assert!(world.events().all(|it| world.event(it).unwrap()[0].earlier == GameTime::days(900)));
    world.set_control(other, Control::OffScreen).unwrap();
    assert_eq!(reloaded(&world).events().count(), 1, "waking does not bring it back");
}

#[test]
fn events_that_settlements_cause_in_one_step_are_numbered_in_order_on_any_number_of_threads() {
    let text = "
        concept = { spot = {}, row = { is_a = 'event' } }
        place.gate.kind = 'spot'
        task.rowing = { while = 'not time_up', do = ['cause(row)', 'wait(1h)'] }
        archetype.rower.routine = [{ at = '00:00', goal = 'rowing' }]
        person.ann = { archetype = 'rower', home = 'gate' }
        growth = { gate = 'gate', road = '1h', given_names = ['A'], family_names = [['B']], settlement_names = [['C']] }";
    let content = Content::from_files([("rows.toml", text)]).unwrap();
    let [one, four] = [1, 4].map(|threads: usize| {
        let mut world = World::new(&content, WorldDef::seeded(1).npcs(60)).unwrap();
        world.set_threads(threads.try_into().unwrap()).unwrap();
        world.live(GameTime::hours(3)).unwrap();
        let steps = world.events().map(|event| world.event(event).unwrap()[0].time);
        assert!(world.events().count() >= 120 && steps.is_sorted());
        world.state_hash()
    });
    assert_eq!(one, four);
}

#[test]
fn an_event_is_still_learnt_when_there_are_more_than_65_536_versions_of_it() {
    let text = "
        concept = { spot = {}, comet = { is_a = 'event', striking = 1 } }
        place.field.kind = 'spot'
        task.stand.do = ['wait(1d)']
        archetype.idler.routine = [{ at = '00:00', goal = 'stand' }]";
    let mut world =
        World::new(&Content::from_files([("a.toml", text)]).unwrap(), WorldDef::seeded(1)).unwrap();
    let spawn = |number| world.spawn(NpcDef::new(format!("idler{number}"), "idler")).unwrap();
    let idlers = Vec::from_iter((0..=3_300).map(spawn));
    let (last, crowd) = idlers.split_last().unwrap();
    let comet = world.record(EventDef::new("comet", world.find_place("field").unwrap())).unwrap();

    // Each sees it at a moment of their own, which makes their account differ from all others.
    for idler in crowd.iter().cycle().take(66_000) {
        world.witness(comet, &[*idler]).unwrap();
        world.step(GameTime::millis(1), Budget::MIN).unwrap();
    }
    world.witness(comet, &[*last]).unwrap();
    assert!(world.belief(*last, comet).unwrap().is_some());
    assert_eq!(world.summary().unwrap().accounts, 66_001);
}
