//! Getting a world, keeping it, and where its bytes are.

use std::ffi::c_char;
use std::io::Cursor;

use townsfolk::{Content, LiveContent, PatchMode, Replay, World, WorldDef};

use crate::error::{guard, invalid};
use crate::pointers::{bytes_in, bytes_out, optional_text, out, text, text_out};
use crate::session::{on, open, within};
use crate::{TF_UNLIMITED, TfEntity, TfStatus, TfWorld};

/// Opens a world file, which stays open and is read as it is needed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_world_load(path: *const c_char, world: *mut TfWorld) -> TfStatus {
    guard(|| out("world", world)?.set(open(World::load(text("path", path)?)?)))
}

/// Reads a world from the bytes of a file, all at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_world_load_bytes(
    bytes: *const u8,
    length: u64,
    world: *mut TfWorld,
) -> TfStatus {
    guard(|| {
        out("world", world)?.set(open(World::load_from(Cursor::new(bytes_in(bytes, length)?))?))
    })
}

/// Plays the bytes of a recording to their end, and gives the world as it is then. It fails if the run goes otherwise than it did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_world_replay(
    bytes: *const u8,
    length: u64,
    world: *mut TfWorld,
) -> TfStatus {
    guard(|| {
        let world = out("world", world)?;
        let mut replay = Replay::open(Cursor::new(bytes_in(bytes, length)?.to_vec()))?;
        while replay.step()? {}
        world.set(open(replay.into_world()))
    })
}

/// A world at its first midnight, from a `folder` of content, or if that is NULL, the built-in village.
/// Mods go on further lines of `folder`. It has `npcs` people, or if that is 0, those that the content names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_world_new(
    folder: *const c_char,
    seed: u64,
    npcs: u32,
    world: *mut TfWorld,
) -> TfStatus {
    guard(|| {
        let content = optional_text("folder", folder)?
            .map(|folders| Content::from_folders(folders.lines()))
            .transpose()?;
        let def = if npcs == 0 {
            WorldDef::seeded(seed)
        } else {
            WorldDef::seeded(seed).npcs(npcs as usize)
        };
        out("world", world)?.set(open(World::new(&content.unwrap_or_else(Content::village), def)?))
    })
}

/// Writes the world to a file, atomically.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_save(world: TfWorld, path: *const c_char) -> TfStatus {
    on(world, |world| Ok(world.save(text("path", path)?)?))
}

/// Writes the bytes of a world file to `buffer`. Asking for the length costs as much as saving.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_save_bytes(
    world: TfWorld,
    buffer: *mut u8,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let (buffer, mut file) = (bytes_out(buffer, capacity, length)?, Vec::new());
        world.save_to(&mut file)?;
        buffer.fill(file)
    })
}

/// Takes a snapshot, and writes it on another thread. Poll until it is done before beginning another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_save_begin(world: TfWorld, path: *const c_char) -> TfStatus {
    within(world, |session| {
        if session.saving.is_some() {
            return Err(invalid("the last save has not been polled to its end"));
        }
        session.saving = Some(session.world.save_in_background(text("path", path)?));
        Ok(())
    })
}

/// Whether that save is `done`, after waiting for it if `wait`. If it failed, so does this, once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_save_poll(world: TfWorld, wait: bool, done: *mut bool) -> TfStatus {
    within(world, |session| {
        let (done, ended) =
            (out("done", done)?, session.saving.take_if(|saving| wait || saving.is_finished()));
        done.set(session.saving.is_none())?;
        Ok(ended.map_or(Ok(()), townsfolk::Saving::wait)?)
    })
}

/// Has the world go on under the later content in `folder`. If `strict`, it refuses to drop anything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_patch(world: TfWorld, folder: *const c_char, strict: bool) -> TfStatus {
    within(world, |session| {
        let mode = if strict { PatchMode::Strict } else { PatchMode::Lenient };
        session.patch_report = session
            .world
            .patch(&Content::from_folders(text("folder", folder)?.lines())?, mode)?
            .to_string();
        Ok(())
    })
}

/// As `tf_patch`, if the files in `folder` have changed since the last call. It is cheap enough to call every
/// second. A bad edit fails once, and leaves the old content running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_reload(
    world: TfWorld,
    folder: *const c_char,
    strict: bool,
    patched: *mut bool,
) -> TfStatus {
    within(world, |session| {
        let (folders, patched) = (text("folder", folder)?, out("patched", patched)?);
        session.live.take_if(|(followed, _)| followed != folders);
        let (_, live) = session
            .live
            .get_or_insert_with(|| (folders.to_owned(), LiveContent::new(folders.lines())));
        let report = live.reload(
            &mut session.world,
            if strict { PatchMode::Strict } else { PatchMode::Lenient },
        )?;
        patched.set(report.map(|report| session.patch_report = report.to_string()).is_some())
    })
}

/// What the last patch did, a line for each change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_patch_report(
    world: TfWorld,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    within(world, |session| text_out(buffer, capacity, length)?.write(&session.patch_report))
}

/// Equal hashes mean equal worlds. Keep it out of a frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_state_hash(world: TfWorld, hash: *mut u64) -> TfStatus {
    on(world, |world| out("hash", hash)?.set(world.state_hash()))
}

/// Starts a recording of every call that changes the world, in place of any other, or drops it.
#[unsafe(no_mangle)]
pub extern "C" fn tf_set_recording(world: TfWorld, recording: bool) -> TfStatus {
    on(world, |world| {
        if recording {
            world.start_recording()
        } else {
            world.stop_recording()
        }
        Ok(())
    })
}

/// Writes the recording so far, for `townsfolk replay`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_save_recording(world: TfWorld, path: *const c_char) -> TfStatus {
    on(world, |world| {
        let path = text("path", path)?;
        Ok(world
            .recording()
            .ok_or_else(|| invalid("the world is not being recorded"))?
            .save(path)?)
    })
}

/// Writes the bytes of the recording so far to `buffer`. Asking for the length costs as much as writing them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_recording_bytes(
    world: TfWorld,
    buffer: *mut u8,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let (buffer, mut file) = (bytes_out(buffer, capacity, length)?, Vec::new());
        world
            .recording()
            .ok_or_else(|| invalid("the world is not being recorded"))?
            .save_to(&mut file)?;
        buffer.fill(file)
    })
}

/// Keeps at most this many `bytes` of long-term memory in RAM, or `TF_UNLIMITED`. The rest is paged to a
/// folder within `folder`. NULL leaves that as it was, which at first is among the temporary files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_set_memory_budget(
    world: TfWorld,
    bytes: u64,
    folder: *const c_char,
) -> TfStatus {
    on(world, |world| {
        let bytes = Some(bytes).filter(|bytes| *bytes != TF_UNLIMITED);
        let arguments = [bytes.into(), optional_text("folder", folder)?.into()];
        Ok(townsfolk_json::call(world, "set_memory_budget", &arguments).map(drop)?)
    })
}

/// Whether a step puts off a thought whose pages are not in RAM, rather than wait for the disk.
#[unsafe(no_mangle)]
pub extern "C" fn tf_set_deferring(world: TfWorld, defers: bool) -> TfStatus {
    on(world, |world| {
        world.set_deferring(defers);
        Ok(())
    })
}

/// Starts reading the dormant of the settlement that `place` is in.
#[unsafe(no_mangle)]
pub extern "C" fn tf_prefetch(world: TfWorld, place: TfEntity) -> TfStatus {
    on(world, |world| Ok(world.prefetch(place.place()?.settlement())?))
}
