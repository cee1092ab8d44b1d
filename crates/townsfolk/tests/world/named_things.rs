//! An event names a particular thing, and carries the game's own number.

use std::io::Cursor;

use townsfolk::{Control, EventDef, EventError, GameTime, Remark, Replay, Stale, ThingId, World};

use crate::hamlet::{Hamlet, reloaded};

const CAST: &str = r#"
[person]
ada = { archetype = "idler", home = "square" }
ben = { archetype = "idler", home = "gardens" }
cy = { archetype = "idler", home = "barn" }
[thing]
heirloom = { kind = "hoe", at = "square", owner = "ada" }
spare = { kind = "hoe", at = "square" }
[concept]
smashing = { is_a = "event", reach = "6m" }
[task.lifting]
do = ["go(home)", "search(hoe)", "lift"]
[task.lift]
method = [{ pick = "$it in in_view(hoe)", when = ["not owns($it)"], do = ["steal($it, theft)"] }]
"#;

fn things(world: &World) -> [ThingId; 2] {
    ["heirloom", "spare"].map(|key| world.find_thing(key).expect("a thing"))
}

/// Saves the recording of `world`, and checks that it plays back to the same state.
pub(crate) fn check_replays(world: &World) {
    let mut bytes = Vec::new();
    world.recording().expect("it is recording").save_to(&mut bytes).expect("it saves");
    let mut replay = Replay::open(Cursor::new(bytes)).expect("it opens");
    while replay.step().expect("it plays") {}
    assert_eq!(replay.world().state_hash(), world.state_hash());
}

#[test]
fn the_thing_and_the_payload_are_seen_on_the_spot_lost_from_afar_and_retold() {
    let Hamlet { mut world, .. } = Hamlet::new(CAST);
    world.start_recording();
    let [ada, ben, cy] = ["ada", "ben", "cy"].map(|key| world.find_npc(key).unwrap());
    let ([heirloom, spare], square) = (things(&world), world.find_place("square").unwrap());
    let def = EventDef::new("smashing", square).thing(heirloom).payload(u64::MAX);
    let event = world.happen(def).unwrap();
    assert!(world.tell(ada, cy, Remark::Event(event)).unwrap());
    world.remove_thing(heirloom).unwrap();
    check_replays(&world);

    let world = reloaded(&world);
    let known = |npc| {
        let part = world.belief(npc, event).unwrap().unwrap().parts[0];
        (part.thing, part.object, part.payload)
    };
    let whole = (Some(heirloom), world.find_concept("hoe"), u64::MAX);
    assert_eq!([ada, ben, cy].map(known), [whole, (None, None, 0), whole]);
    assert_eq!([heirloom, spare].map(|it| world.knows_of(cy, it).unwrap()), [true, false]);
    assert!(!world.knows_of(ben, heirloom).unwrap());
    let said = &world.ask(cy, heirloom).unwrap()[0];
    assert_eq!((said.event, said.thing, said.payload), (Some(event), Some(heirloom), u64::MAX));
    assert_eq!(world.ask(cy, spare).unwrap()[0].key, "dont-know");
}

#[test]
fn a_theft_by_the_stage_names_its_thing() {
    let Hamlet { mut world, .. } = Hamlet::new(CAST);
    let (ada, [_, spare]) = (world.find_npc("ada").unwrap(), things(&world));
    world.interrupt(ada, "lifting").unwrap();
    world.live(GameTime::minutes(10)).unwrap();
    let theft = world.events().next().expect("a theft");
    assert_eq!(world.event(theft).unwrap()[0].thing, Some(spare));
    assert_eq!(world.belief(ada, theft).unwrap().unwrap().parts[0].thing, Some(spare));
}

#[test]
fn a_thing_that_is_gone_or_is_not_the_object_is_refused_and_changes_nothing() {
    let Hamlet { mut world, flynn } = Hamlet::new(CAST);
    let ([heirloom, spare], square) = (things(&world), world.find_place("square").unwrap());
    world.remove_thing(spare).unwrap();
    world.set_control(flynn, Control::Dormant).unwrap();
    let (theft, hash) = (EventDef::new("theft", square).by(flynn), world.state_hash());
    assert_eq!(world.happen(theft.clone().thing(spare)), Err(Stale::Thing(spare).into()));
    let mismatched = theft.clone().thing(heirloom).object("cheese");
    assert_eq!(world.invent(flynn, mismatched), Err(EventError::WrongObject("cheese".into())));
    assert_eq!(world.state_hash(), hash);

    let event = world.record(theft.thing(heirloom).object("tool")).unwrap();
    assert_eq!(world.event(event).unwrap()[0].object, world.find_concept("hoe"));
}
