//! Sightings, alibis and suspicion.

use townsfolk::{
    ClueKind, EventDef, EventId, ExchangeDef, Flaw, GameTime, Glimpse, NpcId, Remark, Tie, TieKind,
    World, WorldDef,
};

use crate::exchanges::{PARLOUR, parlour};
use crate::hamlet::reloaded;
use crate::keep::{content, obey, pass, places};

fn walk(world: &mut World, npc: NpcId, to: &str) {
    let [place] = places(world, [to]);
    obey(world, npc, "walk", &[place.into()]);
}

/// Cole slips into the study for 40 minutes and steals Ada's brooch. Dot knows only that it is gone.
fn unseen_theft() -> (World, [NpcId; 4], EventId) {
    let (mut world, people @ [ada, _, cole, dot]) = parlour();
    let ([study], brooch) =
        (places(&world, ["study"]), world.find_thing("brooch").expect("the scene is set"));
    pass(&mut world, 100);
    walk(&mut world, cole, "study");
    pass(&mut world, 20);
    let theft = world
        .record(EventDef::new("theft", study).by(cole).to(ada).thing(brooch))
        .expect("the scene is set");
    world.glimpse(theft, dot, Glimpse::whole().recognised(false)).expect("the scene is set");
    pass(&mut world, 20);
    walk(&mut world, cole, "parlour");
    pass(&mut world, 60);
    (world, people, theft)
}

fn question(world: &mut World, asker: NpcId, witnesses: &[NpcId], event: EventId) {
    for &witness in witnesses {
        world
            .propose(ExchangeDef::new("question", asker, witness).with(event))
            .expect("the scene is set");
    }
    pass(world, 5);
}

#[test]
fn where_someone_is_gets_their_last_sighting() {
    let (mut world, [ada, bran, ..]) = parlour();
    pass(&mut world, 60);
    walk(&mut world, bran, "kitchen");
    pass(&mut world, 300);
    let seen = reloaded(&world).last_seen(ada, bran).unwrap().unwrap();
    assert_eq!(seen.place, places(&world, ["parlour"])[0]);
    assert!((GameTime::minutes(50)..=GameTime::minutes(62)).contains(&seen.until()), "{seen:?}");
    let said = crate::hamlet::said(&world, ada, townsfolk::Question::LastSeen(bran));
    assert!(said.starts_with("I last saw bran at parlour"), "{said}");
    pass(&mut world, 12 * 24 * 60);
    assert_eq!(world.last_seen(ada, bran).unwrap(), None, "it lasts only some days");
}

#[test]
fn sightings_are_bounded_and_old_ones_err() {
    let mut world = World::new(&townsfolk::Content::village(), WorldDef::seeded(1)).unwrap();
    world.live(GameTime::days(6)).unwrap();
    let (mut fresh, mut old) = ([0, 0], [0, 0]);
    for npc in world.npcs() {
        let sightings = world.sightings(npc.id).unwrap();
        assert!((1..=160).contains(&sightings.len()));
        for seen in sightings {
            let tally =
                if world.now() - seen.until() < GameTime::hours(8) { &mut fresh } else { &mut old };
            tally[usize::from(seen.flaw.is_some())] += 1;
        }
    }
    assert!(
        fresh[1] * 50 < fresh[0] && old[1] * 20 > old[0] && old[1] < old[0],
        "{fresh:?} {old:?}"
    );
}

#[test]
fn the_guilty_give_a_false_alibi_that_the_others_show_up() {
    let (mut world, [ada, bran, cole, dot], theft) = unseen_theft();
    let happened = world.event(theft).unwrap()[0].time;
    let [parlour] = places(&world, ["parlour"]);
    assert!(world.testimony(cole, theft, happened).unwrap().iter().all(|it| it.place == parlour));

    question(&mut world, dot, &[ada, bran, cole], theft);
    let suspects = reloaded(&world).suspects(dot, theft).unwrap();
    let (chief, clue) = (&suspects[0], &suspects[0].clues[0]);
    assert_eq!((chief.who, clue.flaw), (cole, Some(Flaw::Lie(cole))));
    assert!(matches!(clue.kind, ClueKind::FalseAlibi(_)), "{clue:?}");
    assert!(
        suspects[1..].iter().all(|it| it.suspicion < 0.0),
        "the rest have alibis: {suspects:?}"
    );
}

#[test]
fn a_friend_who_knows_lies_for_the_thief() {
    let (mut world, [_, bran, cole, _], theft) = unseen_theft();
    let happened = world.event(theft).unwrap()[0].time;
    let vouches = |world: &World| {
        let told = world.testimony(bran, theft, happened).unwrap();
        told.iter().any(|it| it.who == cole && it.flaw == Some(Flaw::Lie(bran)))
    };
    world.witness(theft, &[bran]).unwrap();
    assert!(!vouches(&world));
    world.set_tie(Tie::new(bran, TieKind::BOND, cole, 1.0)).unwrap();
    assert!(vouches(&world));
}

#[test]
fn an_owner_who_misses_a_thing_knows_it_again_and_says_who_has_it() {
    let (mut world, [ada, _, cole, dot], theft) = unseen_theft();
    let has_thing = |world: &World, npc| {
        let suspects = world.suspects(npc, theft).unwrap();
        suspects.iter().any(|it| {
            it.who == cole && it.clues.iter().any(|clue| matches!(clue.kind, ClueKind::HasThing(_)))
        })
    };
    world.tell(dot, ada, Remark::Event(theft)).unwrap();
    pass(&mut world, 30);
    assert!(!has_thing(&world, ada));
    world.move_thing(world.find_thing("brooch").unwrap(), cole).unwrap();
    pass(&mut world, 30);
    assert!(has_thing(&world, ada) && !has_thing(&world, dot));
    question(&mut world, dot, &[ada], theft);
    assert!(has_thing(&world, dot));
}

#[test]
fn a_frame_is_traced_to_its_liar_and_a_retraction_turns_suspicion_on_them() {
    let (mut world, [_, bran, cole, dot], theft) = unseen_theft();
    world.set_tie(Tie::new(dot, TieKind::TRUSTS, cole, 1.0)).unwrap();
    world.frame(cole, theft, bran).unwrap();
    world.tell(cole, dot, Remark::Event(theft)).unwrap();
    let framed = world.suspects(dot, theft).unwrap().remove(0);
    assert_eq!(
        (framed.who, framed.clues[0].flaw, &framed.clues[0].tellers),
        (bran, Some(Flaw::Lie(cole)), &vec![cole])
    );

    world.retract(cole, theft).unwrap();
    world.tell(cole, dot, Remark::Event(theft)).unwrap();
    let suspects = world.suspects(dot, theft).unwrap();
    assert_eq!((suspects[0].who, suspects[0].clues[0].kind), (cole, ClueKind::Recanted));
    assert!(suspects.iter().all(|it| it.who != bran || it.suspicion <= 0.0));
}

#[test]
fn explain_names_the_event_and_the_teller_behind_an_accusation() {
    for pick in ["$who in suspects(theft)", "$crime in events(theft)"] {
        let accuse = format!(
            "{PARLOUR}\n[task.accuse]\nmethod = [{{ pick = '{pick}', do = ['wait(30m)'] }}]"
        );
        let mut world = World::new(&content(&accuse), WorldDef::seeded(1)).unwrap();
        let [bran, cole, dot] = ["bran", "cole", "dot"].map(|key| world.find_npc(key).unwrap());
        let theft =
            world.record(EventDef::new("theft", places(&world, ["study"])[0]).by(cole)).unwrap();
        world.witness(theft, &[bran]).unwrap();
        world.tell(bran, dot, Remark::Event(theft)).unwrap();
        world.interrupt(dot, "accuse").unwrap();
        pass(&mut world, 5);
        let why = world.explain(dot).unwrap();
        assert_eq!(
            (why.beliefs[0].to.account().map(|it| it.event), why.beliefs[0].source),
            (Some(theft), townsfolk::Source::Told(bran))
        );
        let (event, suspects) = &why.suspects[0];
        assert_eq!(
            (*event, suspects[0].who, &suspects[0].clues[0].tellers),
            (theft, cole, &vec![bran])
        );
    }
}
