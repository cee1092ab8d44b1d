//! A snapshot and a log of inputs reproduce a run.

use std::io::Cursor;

use townsfolk::{
    Budget, Content, Control, GameTime, Outcome, PatchMode, RamStore, Replay, ReplayError, World,
};

use crate::script::{CALLS, Flaky, Fuse, bytes_of, opened, play, village};

fn recorded(world: &World) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.recording().expect("it is recording").save_to(&mut bytes).expect("it saves");
    bytes
}

fn replayed(bytes: &[u8]) -> Result<World, ReplayError> {
    let mut replay = Replay::open(Cursor::new(bytes.to_vec()))?;
    while replay.step()? {}
    Ok(replay.into_world())
}

#[test]
fn a_run_with_deferred_pages_and_a_changing_budget_replays_to_the_same_hash() {
    let file = bytes_of(&village(300, GameTime::hours(30)));
    let run = |defers| {
        let mut world = opened(&file);
        world.set_page_store(RamStore::default());
        world.set_threads(2.try_into().unwrap()).unwrap();
        world.set_deferring(defers);
        world.start_recording();
        let (tam, mut deferred) = (world.find_npc("tam").unwrap(), 0);
        world
            .set_settlement_control(world.npc(tam).unwrap().home.settlement(), Control::Driven)
            .unwrap();
        for frame in 0..900u64 {
            if frame % 100 == 0 {
                world.set_memory_budget(Some([0, 1 << 20, 20_000][frame as usize % 3]));
            }
            deferred += world
                .step(GameTime::seconds(20), Budget::units(64 + frame * 37 % 900))
                .unwrap()
                .deferred;
            let over = world
                .npcs()
                .filter_map(|npc| world.open_intent(npc.id))
                .filter(|it| it.ends <= world.now());
            for intent in Vec::from_iter(over) {
                world
                    .report(
                        intent.id,
                        if frame % 9 == 0 { Outcome::Interrupted } else { Outcome::Done },
                    )
                    .unwrap();
            }
            if frame % 10 == 0 {
                play(&mut world, frame as usize / 10).unwrap();
            }
        }
        assert!(bytes_of(&replayed(&recorded(&world)).unwrap()) == bytes_of(&world));
        (deferred, world.state_hash())
    };
    let [(none, waited), (many, hurried)] = [false, true].map(run);
    assert!(
        none == 0 && many > 100 && waited != hurried,
        "{many} thoughts were put off, and that told"
    );
}

#[test]
fn a_run_in_which_reads_and_writes_failed_replays_too() {
    let file = bytes_of(&village(50, GameTime::hours(31)));
    for call in (0..400).step_by(23) {
        let mut world = opened(&file);
        world.set_page_store(Flaky(RamStore::default(), Fuse::at(call)));
        world.set_memory_budget(Some(0));
        world.start_recording();
        (0..2 * CALLS).for_each(|number| _ = play(&mut world, number));
        assert_eq!(
            replayed(&recorded(&world)).unwrap().state_hash(),
            world.state_hash(),
            "call {call}"
        );
    }
}

#[test]
fn a_patch_starts_the_recording_afresh_and_one_that_fails_does_not() {
    let mut world = village(5, GameTime::hours(5));
    assert!(world.recording().is_none());
    world.start_recording();
    world.live(GameTime::hours(1)).unwrap();
    let start = |world: &World| Replay::open(Cursor::new(recorded(world))).unwrap().world().now();
    let without_a_hoe =
        Content::village_files().map(|(name, text)| (name, text.replace("garths_hoe = ", "# ")));
    let content = Content::from_files(without_a_hoe).unwrap();
    assert!(
        world.patch(&content, PatchMode::Strict).is_err() && start(&world) == GameTime::hours(5)
    );
    world.patch(&content, PatchMode::Lenient).unwrap();
    world.live(GameTime::hours(1)).unwrap();
    assert!(start(&world) == GameTime::hours(6) && replayed(&recorded(&world)).is_ok());
}

#[test]
fn damage_and_a_run_that_goes_otherwise_are_named() {
    let mut world = village(2, GameTime::ZERO);
    world.start_recording();
    world.live(GameTime::minutes(5)).unwrap();
    let bytes = recorded(&world);
    let start = bytes.len() - bytes_of(&village(2, GameTime::ZERO)).len();
    for at in 0..start {
        let flipped = [&bytes[..at], &[bytes[at] ^ 0x40], &bytes[at + 1..]].concat();
        assert!(replayed(&flipped).is_err() && replayed(&bytes[..at]).is_err(), "byte {at}");
    }
    assert!(matches!(replayed(&bytes[start..]), Err(ReplayError::NotARecording)));
    let another = [&bytes[..start], &bytes_of(&village(3, GameTime::ZERO))].concat();
    assert!(replayed(&another).unwrap_err().to_string().contains(": it ends with the state hash"));
}
