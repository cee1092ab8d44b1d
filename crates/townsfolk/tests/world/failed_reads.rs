//! A read that fails is reported as that, and never as a stale handle or an empty answer.

use std::error::Error;
use std::io::Cursor;

use townsfolk::{Audience, Control, GameTime, Message, Tie, TieKind, TieQuery, World};

use crate::script::{Flaky, Fuse, bytes_of, village};

type Call<'a> = &'a dyn Fn(&mut World) -> Result<String, Box<dyn Error>>;

#[test]
fn calls_about_what_is_paged_out_fail_as_the_disk_did_or_answer_in_full() {
    let mut world = village(12, GameTime::hours(9));
    let tam = world.find_npc("tam").unwrap();
    let home = world.npc(tam).unwrap().home;
    let thing = world.places().find_map(|it| world.things_at(it.id).unwrap().next()).unwrap().id;
    let town = world.find_group(world.place(home).unwrap().settlement_key).unwrap();
    world.set_tie(Tie::new(town, TieKind::LIKES, home, 0.5)).unwrap();
    world.set_settlement_control(home.settlement(), Control::Dormant).unwrap();
    let file = bytes_of(&world);

    let (tie, fond) =
        (Tie::new(tam, TieKind::LIKES, thing, 0.5), Audience::TiedTo(TieKind::LIKES, home.into()));
    let shown = |answer: &dyn std::fmt::Debug| Ok(format!("{answer:?}"));
    let calls: [Call<'_>; 10] = [
        &|world| shown(&world.set_tie(tie)?),
        &|world| shown(&world.nudge_tie(tie)?),
        &|world| shown(&world.believe(tam, tie)?),
        &|world| shown(&world.ties(TieQuery::all().to(thing))?),
        &|world| shown(&world.stance(tam, thing)?),
        &|world| shown(&world.regard(tam, thing)?),
        &|world| shown(&world.reputation(thing, town)?),
        &|world| shown(&world.groups_of(thing)?),
        &|world| shown(&world.recipients(fond)?),
        &|world| shown(&world.send(None, fond, Message::Payload(1))?),
    ];
    let counter = Fuse::at(u64::MAX);
    World::open(Flaky(Cursor::new(file.clone()), counter.clone())).unwrap();
    for (number, call) in calls.into_iter().enumerate() {
        let expected = call(&mut World::open(Cursor::new(file.clone())).unwrap()).unwrap();
        for failing in 0.. {
            let fuse = Fuse::at(counter.calls() + failing);
            let mut world = World::open(Flaky(Cursor::new(file.clone()), fuse.clone())).unwrap();
            let answer = call(&mut world);
            if !fuse.has_blown() {
                assert!(failing > 0, "call {number} reads something");
                break;
            }
            let error = answer.expect_err("a failed read is an error").to_string();
            assert!(error.contains("no storage space"), "call {number}: {error}");
            assert_eq!(call(&mut world).unwrap(), expected, "call {number}");
        }
    }
}
