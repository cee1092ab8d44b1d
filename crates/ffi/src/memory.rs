//! Reaching into a character's memory. A kind covers all that lies under it.

use crate::entity::is_entity;
use crate::pointers::{entities, out};
use crate::session::on;
use crate::{TfEntity, TfStatus, TfWorld};

/// Whether a character remembers anything of a `subject`, secret or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_knows_of(
    world: TfWorld,
    npc: TfEntity,
    subject: TfEntity,
    answer: *mut bool,
) -> TfStatus {
    on(world, |world| out("answer", answer)?.set(world.knows_of(npc.npc()?, subject.subject()?)?))
}

/// Has what they believe of it never fade, or fade again. `known` is false if they know nothing of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_pin(
    world: TfWorld,
    npc: TfEntity,
    subject: TfEntity,
    pinned: bool,
    known: *mut bool,
) -> TfStatus {
    on(world, |world| {
        out("known", known)?.set(world.pin(npc.npc()?, subject.subject()?, pinned)?)
    })
}

/// Has it never come back wrong, or lets it again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_make_exact(
    world: TfWorld,
    npc: TfEntity,
    subject: TfEntity,
    exact: bool,
    known: *mut bool,
) -> TfStatus {
    on(world, |world| {
        out("known", known)?.set(world.make_exact(npc.npc()?, subject.subject()?, exact)?)
    })
}

/// Has them keep it from everyone, or lets them speak of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_forbid_telling(
    world: TfWorld,
    npc: TfEntity,
    subject: TfEntity,
    forbidden: bool,
    known: *mut bool,
) -> TfStatus {
    on(world, |world| {
        out("known", known)?.set(world.forbid_telling(npc.npc()?, subject.subject()?, forbidden)?)
    })
}

/// Has them forget it at once.
#[unsafe(no_mangle)]
pub extern "C" fn tf_erase(world: TfWorld, npc: TfEntity, subject: TfEntity) -> TfStatus {
    on(world, |world| Ok(world.erase(npc.npc()?, subject.subject()?)?))
}

/// Has thinking of `from` bring `to` to mind, true or not. From a thing to a place says where it is.
#[unsafe(no_mangle)]
pub extern "C" fn tf_implant(
    world: TfWorld,
    npc: TfEntity,
    from: TfEntity,
    to: TfEntity,
    opinion: f32,
) -> TfStatus {
    on(world, |world| Ok(world.implant(npc.npc()?, from.subject()?, to.subject()?, opinion)?))
}

/// All that a `cue` brings to mind, the best thought of first. For what they believe of its variables and
/// obstacles, see `tf_var_bool` and `tf_obstacles`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_associations(
    world: TfWorld,
    npc: TfEntity,
    cue: TfEntity,
    items: *mut TfEntity,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| {
        entities(items, capacity, count)?.fill(
            world
                .associations(npc.npc()?, cue.subject()?)?
                .map(|belief| belief.to)
                .filter(is_entity),
        )
    })
}
