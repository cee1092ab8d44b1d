//! The C interface, called as C would. `misuse.c` also tries every call with nonsense.
#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "every pointer here is to a local, or is meant to be refused"
)]

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

use townsfolk_ffi::*;

/// Makes a call that must work, with the answer as its last argument, and perhaps the answer's size.
macro_rules! get {
    ($call:ident($($arg:expr),*) $(, $sized:ident)?) => {{
        let mut answer = MaybeUninit::uninit();
        let status = unsafe { $call($($arg,)* answer.as_mut_ptr() $(, $sized(&answer))?) };
        assert_eq!(status, TfStatus::Ok, "{}", last_error());
        unsafe { answer.assume_init() }
    }};
}

/// The same, for a list of structs.
macro_rules! all {
    ($call:ident($($arg:expr),*)) => {{
        let (mut items, mut count) = (Vec::with_capacity(4_000), 0);
        let status = unsafe { $call($($arg,)* items.as_mut_ptr(), size(&items.spare_capacity_mut()[0]), 4_000, &mut count) };
        assert_eq!(status, TfStatus::Ok, "{}", last_error());
        unsafe { items.set_len(count as usize) };
        items
    }};
}

mod by_name;
mod dialogue;
mod outpost;

fn size<T>(_: &T) -> u32 {
    size_of::<T>() as u32
}

fn last_error() -> String {
    unsafe { CStr::from_ptr(tf_last_error()) }.to_string_lossy().into_owned()
}

fn find(world: TfWorld, sort: TfSort, key: &CStr) -> TfEntity {
    get!(tf_find(world, sort as u32, key.as_ptr()))
}

fn village() -> (TfWorld, TfEntity, TfEntity) {
    let world = get!(tf_world_new(null(), 1, 0));
    get!(tf_skip_towards(world, 9 * 3_600_000, TF_UNLIMITED), size);
    (world, find(world, TfSort::Person, c"tam"), find(world, TfSort::Place, c"inn"))
}

#[test]
fn each_kind_of_misuse_has_its_code_and_a_message_and_changes_nothing() {
    let (world, tam, inn) = village();
    let (gone, freed) = (find(world, TfSort::Person, c"brynn"), get!(tf_world_new(null(), 1, 1)));
    assert_eq!([tf_despawn(world, gone), tf_world_free(freed)], [TfStatus::Ok; 2]);
    let (hash, def) = (get!(tf_state_hash(world)), TfNpcDef::default());
    let (mut entity, mut length, mut buffer) = (TfEntity(0), 0, [1 as c_char; 4]);
    let check = |status: TfStatus, code, message: &str| {
        assert_eq!((status, last_error().as_str()), (code, message))
    };
    unsafe {
        use TfStatus::*;
        let (key, smith) = (c"mara".as_ptr(), c"smith".as_ptr());
        check(
            tf_spawn(world, null(), smith, null(), &def, 24, &mut entity),
            NullPointer,
            "`key` is NULL",
        );
        check(
            tf_spawn(world, key, smith, null(), &def, 24, null_mut()),
            NullPointer,
            "`npc` is NULL",
        );
        check(tf_step(world, 1_000, 999, null_mut(), 40), NullPointer, "`report` is NULL");
        check(
            tf_spawn(world, key, smith, null(), &def, 8, &mut entity),
            Invalid,
            "`size` is 8, and that struct has at least 24 bytes",
        );
        check(
            tf_spawn(world, c"\xff".as_ptr(), smith, null(), &def, 24, &mut entity),
            BadText,
            "`key` is not UTF-8: invalid utf-8 sequence of 1 bytes from index 0",
        );
        check(
            tf_spawn(world, key, key, null(), &def, 24, &mut entity),
            NotFound,
            "there is no archetype `mara`",
        );
        check(
            tf_kill(freed, tam),
            Stale,
            &format!("world {freed} has been freed, or never was one"),
        );
        check(
            tf_kill(world, gone),
            Stale,
            &format!("npc {}v1 has been despawned, or is from another world", gone.0 as u16),
        );
        check(tf_kill(world, TfEntity(0)), Stale, "a character was wanted, and 0x0 is no handle");
        check(
            tf_kill(world, inn),
            Invalid,
            &format!("a character was wanted, and Place(place 0.{}) was given", inn.0 as u16),
        );
        check(tf_set_control(world, tam, 9), BadEnum, "9 is not a TfControl");
        check(tf_report(world, 1, 0), BadEnum, "0 is not a TfOutcome");
        check(
            tf_stir(world, tam, c"anger".as_ptr(), f32::NAN),
            Invalid,
            "`amount` must be from 0 to 1, not NaN",
        );
        check(
            tf_key(world, tam, buffer.as_mut_ptr(), 3, &mut length),
            ShortBuffer,
            "`capacity` is 3, and the answer takes 4",
        );
        assert_eq!((length, buffer), (4, [0, 0, 0, 1]));
        check(
            tf_entities(world, TfSort::Person as u32, null_mut(), 0, &mut length),
            ShortBuffer,
            "`capacity` is 0, and the answer takes 41",
        );
    }
    assert_eq!(get!(tf_state_hash(world)), hash);
}

#[test]
fn a_program_built_against_a_later_header_gets_zeros_and_is_told_what_is_not_understood() {
    let (world, tam, inn) = village();
    let (mut info, mut def, mut npc) = ([u64::MAX; 7], [inn.0, 0, 0, 0], TfEntity(0));
    assert_eq!(unsafe { tf_npc(world, tam, info.as_mut_ptr().cast(), 48) }, TfStatus::Ok);
    assert_eq!(info[5..], [0, u64::MAX]);
    let mut spawn = |key: &CStr, def: [u64; 4]| unsafe {
        tf_spawn(world, key.as_ptr(), null(), null(), def.as_ptr().cast(), 32, &mut npc)
    };
    assert_eq!(spawn(c"one", def), TfStatus::Ok);
    def[3] = 1;
    assert_eq!(
        (spawn(c"two", def), last_error()),
        (TfStatus::Invalid, "`def` sets fields that this release does not have".to_owned())
    );
}

#[test]
fn a_quest_is_staged_told_of_saved_and_replayed_through_c_alone() {
    let (world, tam, inn) = village();
    let (edric, theft_kind) =
        (find(world, TfSort::Person, c"edric"), find(world, TfSort::Kind, c"theft"));
    assert_eq!(tf_set_recording(world, true), TfStatus::Ok);
    let you = get!(tf_spawn(
        world,
        c"you".as_ptr(),
        null(),
        null(),
        &TfNpcDef { home: inn, coins: 7, ..Default::default() },
        24
    ));
    let gift = TfThingDef {
        kind: find(world, TfSort::Kind, c"hammer"),
        holder: you,
        ..Default::default()
    };
    let (gift, regard) = (get!(tf_add_thing(world, &gift, 40)), get!(tf_regard(world, tam, you)));
    get!(tf_give(world, you, tam, gift));
    let def = TfCommitmentDef { npc: tam, place: inn, at: 11 * 3_600_000, ..Default::default() };
    let meeting = get!(tf_commit(world, &def, 40), size);
    assert_eq!(
        (meeting.risk, meeting.until, all!(tf_commitments(world))[0].id),
        (TfRisk::None, 12 * 3_600_000, meeting.id)
    );

    get!(tf_skip_towards(world, meeting.at, TF_UNLIMITED), size);
    assert!(
        all!(tf_news(world))
            .iter()
            .any(|it| (it.kind, it.id, it.npc, it.subject)
                == (TfNewsKind::Kept, meeting.id, tam, inn))
    );
    assert!(
        all!(tf_things_with(world, tam)).iter().any(|thing| (thing.id, thing.owner) == (gift, tam))
    );
    assert!(
        get!(tf_regard(world, tam, you)) > regard
            && all!(tf_ties(world, TfEntity(0), tam, c"likes".as_ptr(), you)).len() == 1
    );
    let player = get!(tf_npc(world, you), size);
    assert_eq!((player.control, player.place, player.coins), (TfControl::Player, inn, 7));

    let story =
        TfEventDef { kind: theft_kind, place: inn, doer: edric, count: 2, ..Default::default() };
    let theft = get!(tf_invent(world, you, &story, 56, 1));
    assert!(get!(tf_tell(world, you, tam, TfRemark::Event as u32, theft, TfEntity(0))));
    let (belief, said) =
        (get!(tf_belief(world, tam, theft), size), all!(tf_ask(world, tam, theft))[0]);
    assert_eq!((belief.kind, belief.doer, belief.teller), (theft_kind, edric, you));
    assert_eq!(
        (said.saying, said.who, said.count, said.when),
        (TfSaying::Happened, edric, 2, TfWhen::JustNow)
    );

    let folder = tempfile::tempdir().unwrap();
    let [save, run] = ["save", "run"]
        .map(|name| CString::new(folder.path().join(name).to_str().unwrap()).unwrap());
    assert_eq!(
        unsafe { [tf_save_begin(world, save.as_ptr()), tf_save_recording(world, run.as_ptr())] },
        [TfStatus::Ok; 2]
    );
    assert!(get!(tf_save_poll(world, true)));
    let (loaded, mut replay) = (
        get!(tf_world_load(save.as_ptr())),
        townsfolk::Replay::load(folder.path().join("run")).unwrap(),
    );
    while replay.step().unwrap() {}
    assert_eq!(get!(tf_state_hash(loaded)), replay.world().state_hash());
}

#[test]
fn an_event_names_a_thing_whose_keeper_then_thinks_of_the_thief() {
    let (world, tam, inn) = village();
    let (saw, rolf) =
        (find(world, TfSort::Thing, c"junes_saw"), find(world, TfSort::Person, c"rolf"));
    assert_eq!(unsafe { tf_give_role(world, tam, c"keeper".as_ptr(), saw, 1.0) }, TfStatus::Ok);
    let (kind, ago) = (find(world, TfSort::Kind, c"theft"), 10 * 3_600_000);
    let def = TfEventDef {
        kind,
        place: inn,
        doer: rolf,
        thing: saw,
        payload: 77,
        ago,
        ..Default::default()
    };
    let theft = get!(tf_record(world, &def, size(&def), 1));
    assert_eq!(tf_witness(world, theft, tam), TfStatus::Ok);
    let (belief, said) =
        (get!(tf_belief(world, tam, theft), size), all!(tf_ask(world, tam, saw))[0]);
    assert_eq!((belief.thing, belief.payload, belief.earlier), (saw, 77, 3_600_000));
    assert_eq!((said.event, said.thing, said.payload), (theft, saw, 77));

    let thought = get!(tf_thought(world, tam), size);
    assert_eq!((thought.thinking, thought.who, thought.event), (TfThinking::Feeling, rolf, theft));
    let texts = [tf_thought_topic, tf_say_thought].map(|call| {
        let (mut buffer, mut length) = ([0; 64], 0);
        assert_eq!(unsafe { call(world, tam, buffer.as_mut_ptr(), 64, &mut length) }, TfStatus::Ok);
        unsafe { CStr::from_ptr(buffer.as_ptr()) }.to_owned()
    });
    assert_eq!(texts, [c"anger", c"Rolf Underhill is a thief!"].map(CStr::to_owned));
}
