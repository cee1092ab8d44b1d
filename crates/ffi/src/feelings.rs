//! Emotions, needs, traits and roles, by the keys that content gives them. Levels run from 0 to 1.

use std::ffi::c_char;

use crate::pointers::{out, text};
use crate::session::on;
use crate::{TfEntity, TfStatus, TfWorld};

/// How much of an `emotion` is in a character's mood, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_mood(
    world: TfWorld,
    npc: TfEntity,
    emotion: *const c_char,
    level: *mut f32,
) -> TfStatus {
    on(world, |world| out("level", level)?.set(world.mood(npc.npc()?, text("emotion", emotion)?)?))
}

/// Adds an `amount` of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_stir(
    world: TfWorld,
    npc: TfEntity,
    emotion: *const c_char,
    amount: f32,
) -> TfStatus {
    on(world, |world| Ok(world.stir(npc.npc()?, text("emotion", emotion)?, amount)?))
}

/// How pressing a `need` is, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_need(
    world: TfWorld,
    npc: TfEntity,
    need: *const c_char,
    level: *mut f32,
) -> TfStatus {
    on(world, |world| out("level", level)?.set(world.need(npc.npc()?, text("need", need)?)?))
}

/// Makes it that pressing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_set_need(
    world: TfWorld,
    npc: TfEntity,
    need: *const c_char,
    level: f32,
) -> TfStatus {
    on(world, |world| Ok(world.set_need(npc.npc()?, text("need", need)?, level)?))
}

/// The level of the trait with this `key`, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_trait_level(
    world: TfWorld,
    npc: TfEntity,
    key: *const c_char,
    level: *mut f32,
) -> TfStatus {
    on(world, |world| out("level", level)?.set(world.trait_level(npc.npc()?, text("key", key)?)?))
}

/// Changes that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_set_trait_level(
    world: TfWorld,
    npc: TfEntity,
    key: *const c_char,
    level: f32,
) -> TfStatus {
    on(world, |world| Ok(world.set_trait_level(npc.npc()?, text("key", key)?, level)?))
}

/// How much a character has learnt to fear a place or a character, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_dread(
    world: TfWorld,
    npc: TfEntity,
    of: TfEntity,
    level: *mut f32,
) -> TfStatus {
    on(world, |world| out("level", level)?.set(world.dread(npc.npc()?, of.subject()?)?))
}

/// Gives a character a `role` towards a `target`, with an `importance` from 0 to 1. The target is a character, who
/// may be themselves, unless content says that the role is towards a group or a thing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_give_role(
    world: TfWorld,
    npc: TfEntity,
    role: *const c_char,
    target: TfEntity,
    importance: f32,
) -> TfStatus {
    on(world, |world| {
        Ok(world.give_role(npc.npc()?, text("role", role)?, target.subject()?, importance)?)
    })
}

/// Takes it away, if they hold it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_drop_role(
    world: TfWorld,
    npc: TfEntity,
    role: *const c_char,
    target: TfEntity,
) -> TfStatus {
    on(world, |world| {
        Ok(world.drop_role(npc.npc()?, text("role", role)?, target.subject()?).map(drop)?)
    })
}
