//! Characters: who is there, and how they come and go.

use std::ffi::c_char;
use townsfolk::{GameTime, Gender, NpcDef, NpcInfo};

use crate::error::decode;
use crate::pointers::{entities, optional_text, out, read, sized, text, text_out};
use crate::session::on;
use crate::{TfControl, TfEntity, TfIntent, TfStatus, TfTime, TfVerb, TfWorld};

/// Creates a character.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TfNpcDef {
    /// Where they sleep, and where they appear. By default, the world's first place.
    pub home: TfEntity,
    /// Where they work. By default, the first place in their settlement that suits.
    pub work: TfEntity,
    /// The coins in their purse. By default, their archetype's.
    pub coins: u32,
    /// Whether they start with no memories, and in no group.
    pub is_stranger: u16,
    /// For languages that need it: 1 is feminine, 2 masculine and 3 neuter.
    pub gender: u16,
}

/// A character, as they are now.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TfNpcInfo {
    /// Where they sleep.
    pub home: TfEntity,
    /// Where they work.
    pub work: TfEntity,
    /// Where they are, or where they set out from.
    pub place: TfEntity,
    /// The coins in their purse.
    pub coins: u64,
    /// Who carries out their actions.
    pub control: TfControl,
    /// What they are doing.
    pub verb: TfVerb,
}

impl From<NpcInfo<'_>> for TfNpcInfo {
    fn from(NpcInfo { home, work, place, coins, control, action, .. }: NpcInfo<'_>) -> Self {
        let verb = action.map_or(TfVerb::None, |action| TfIntent::of_action(action).verb);
        Self {
            home: home.into(),
            work: work.into(),
            place: place.into(),
            coins: coins.into(),
            control: control.into(),
            verb,
        }
    }
}

/// Adds a character with a unique `key`, who lives as the content's `archetype` does, or if that is NULL,
/// a player. If `name` is NULL, it is their key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_spawn(
    world: TfWorld,
    key: *const c_char,
    archetype: *const c_char,
    name: *const c_char,
    def: *const TfNpcDef,
    size: u32,
    npc: *mut TfEntity,
) -> TfStatus {
    on(world, |world| {
        let (key, given) = (text("key", key)?, read("def", def, size)?);
        let mut def = optional_text("archetype", archetype)?
            .map_or_else(|| NpcDef::player(key), |archetype| NpcDef::new(key, archetype));
        def = optional_text("name", name)?.into_iter().fold(def, NpcDef::name);
        def = given.home.optional(TfEntity::place)?.into_iter().fold(def, NpcDef::home);
        def = given.work.optional(TfEntity::place)?.into_iter().fold(def, NpcDef::work);
        def = if given.coins == 0 { def } else { def.coins(given.coins) };
        def = def.gender(decode(
            "gender",
            given.gender.into(),
            (0..).zip([Gender::Unspecified, Gender::Feminine, Gender::Masculine, Gender::Neuter]),
        )?);
        out("npc", npc)?.set(world.spawn(if given.is_stranger == 0 {
            def
        } else {
            def.stranger()
        })?)
    })
}

/// Makes it as if a character had `lived` this long in their settlement.
#[unsafe(no_mangle)]
pub extern "C" fn tf_give_past(world: TfWorld, npc: TfEntity, lived: TfTime) -> TfStatus {
    on(world, |world| Ok(world.give_past(npc.npc()?, GameTime::millis(lived)).map(drop)?))
}

/// Has a character die. They stay remembered and spoken of.
#[unsafe(no_mangle)]
pub extern "C" fn tf_kill(world: TfWorld, npc: TfEntity) -> TfStatus {
    on(world, |world| Ok(world.kill(npc.npc()?)?))
}

/// Takes a character out of the world, as if they had never been.
#[unsafe(no_mangle)]
pub extern "C" fn tf_despawn(world: TfWorld, npc: TfEntity) -> TfStatus {
    on(world, |world| Ok(world.despawn(npc.npc()?)?))
}

/// Whether a character has died, and not since been despawned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_is_dead(world: TfWorld, npc: TfEntity, answer: *mut bool) -> TfStatus {
    on(world, |world| out("answer", answer)?.set(world.is_dead(npc.npc()?)))
}

/// One living character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_npc(
    world: TfWorld,
    npc: TfEntity,
    info: *mut TfNpcInfo,
    size: u32,
) -> TfStatus {
    on(world, |world| sized("info", info, size)?.set(world.npc(npc.npc()?)?))
}

/// The key of their archetype.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_archetype(
    world: TfWorld,
    npc: TfEntity,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| text_out(buffer, capacity, length)?.write(world.npc(npc.npc()?)?.archetype))
}

/// The task that they have set out to do, if any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_goal(
    world: TfWorld,
    npc: TfEntity,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        text_out(buffer, capacity, length)?.write(world.npc(npc.npc()?)?.goal.unwrap_or_default())
    })
}

/// Those who are at a place, awake and to be seen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_present_at(
    world: TfWorld,
    place: TfEntity,
    items: *mut TfEntity,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| {
        entities(items, capacity, count)?.fill(world.present_at(place.place()?)?.iter().copied())
    })
}

/// Sets the coins in a character's purse.
#[unsafe(no_mangle)]
pub extern "C" fn tf_set_coins(world: TfWorld, npc: TfEntity, coins: u32) -> TfStatus {
    on(world, |world| Ok(world.set_coins(npc.npc()?, coins)?))
}

/// Has a character live at a place from now on. They go there when they next go home.
#[unsafe(no_mangle)]
pub extern "C" fn tf_set_home(world: TfWorld, npc: TfEntity, place: TfEntity) -> TfStatus {
    on(world, |world| Ok(world.set_home(npc.npc()?, place.place()?)?))
}

/// Has a character work at a place from now on.
#[unsafe(no_mangle)]
pub extern "C" fn tf_set_work(world: TfWorld, npc: TfEntity, place: TfEntity) -> TfStatus {
    on(world, |world| Ok(world.set_work(npc.npc()?, place.place()?)?))
}

/// Has a character live as the content's `archetype` does, from the next step. They keep their memories and ties.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_set_archetype(
    world: TfWorld,
    npc: TfEntity,
    archetype: *const c_char,
) -> TfStatus {
    on(world, |world| Ok(world.set_archetype(npc.npc()?, text("archetype", archetype)?)?))
}

/// Has a character break off, do the content's `task`, and go back to where they left off.
/// Its end is in the news, as an order's is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_interrupt(
    world: TfWorld,
    npc: TfEntity,
    task: *const c_char,
) -> TfStatus {
    on(world, |world| Ok(world.interrupt(npc.npc()?, text("task", task)?)?))
}

/// Forbids a character a `task` for a time. A time of 0 lifts that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_veto(
    world: TfWorld,
    npc: TfEntity,
    task: *const c_char,
    lasts: TfTime,
) -> TfStatus {
    on(world, |world| {
        Ok(world.veto(npc.npc()?, text("task", task)?, GameTime::millis(lasts)).map(drop)?)
    })
}
