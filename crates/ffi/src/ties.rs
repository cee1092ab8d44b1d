//! Relationships and groups.

use std::ffi::c_char;
use townsfolk::{Audience, Message, Tie, TieKind, TieQuery, World};

use crate::error::{Fault, Result};
use crate::pointers::{entities, list, optional_text, out, text, text_out};
use crate::session::on;
use crate::{TfEntity, TfStatus, TfWorld};

/// One entity's tie to another.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TfTie {
    /// Whose it is.
    pub from: TfEntity,
    /// Whom it is to.
    pub to: TfEntity,
    /// What sort it is: see `tf_tie_kind`.
    pub kind: u32,
    /// How strong it is, from -1 to 1.
    pub weight: f32,
}

/// The number that a kind of tie goes by here. It is never 0.
pub(crate) fn number_of(world: &World, kind: TieKind) -> u32 {
    world.tie_kinds().position(|each| each == kind).map_or(0, |position| position as u32 + 1)
}

unsafe fn tie(
    world: &World,
    from: TfEntity,
    kind: *const c_char,
    to: TfEntity,
    weight: f32,
) -> Result<Tie> {
    Ok(Tie::new(from.subject()?, world.tie_kind(text("kind", kind)?)?, to.subject()?, weight))
}

/// The key of the kind of tie that a `TfTie` or a `TfUtterance` gives by number. A patch can change the numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_tie_kind(
    world: TfWorld,
    kind: u32,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let key = (kind as usize)
            .checked_sub(1)
            .and_then(|position| world.tie_kind_key(world.tie_kinds().nth(position)?));
        text_out(buffer, capacity, length)?.write(
            key.ok_or_else(|| Fault(TfStatus::Stale, format!("there is no kind of tie {kind}")))?,
        )
    })
}

/// How well `from` thinks of `to`, from -1 to 1. A friend is 0.25 or more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_regard(
    world: TfWorld,
    from: TfEntity,
    to: TfEntity,
    regard: *mut f32,
) -> TfStatus {
    on(world, |world| out("regard", regard)?.set(world.regard(from.subject()?, to.subject()?)?))
}

/// The mean regard for a `subject` among the members of a `group`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_reputation(
    world: TfWorld,
    subject: TfEntity,
    group: TfEntity,
    regard: *mut f32,
) -> TfStatus {
    on(world, |world| {
        out("regard", regard)?.set(world.reputation(subject.subject()?, group.group()?)?.regard)
    })
}

/// The true ties, or those that a `believer` believes in, `from` an entity, of a `kind` and `to` an entity.
/// Any of the four may be 0 or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_ties(
    world: TfWorld,
    believer: TfEntity,
    from: TfEntity,
    kind: *const c_char,
    to: TfEntity,
    items: *mut TfTie,
    size: u32,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let mut query =
            from.optional(TfEntity::subject)?.into_iter().fold(TieQuery::all(), TieQuery::from);
        query = to.optional(TfEntity::subject)?.into_iter().fold(query, TieQuery::to);
        query = optional_text("kind", kind)?
            .map(|kind| world.tie_kind(kind))
            .transpose()?
            .into_iter()
            .fold(query, TieQuery::kind);
        let ties = match believer.optional(TfEntity::subject)? {
            Some(believer) => {
                world.believed_ties(believer, query)?.into_iter().map(|claim| claim.tie).collect()
            }
            None => world.ties(query)?,
        };
        list(items, size, capacity, count)?.fill(ties.into_iter().map(
            |Tie { from, kind, to, weight, .. }| TfTie {
                from: from.into(),
                to: to.into(),
                kind: number_of(world, kind),
                weight,
            },
        ))
    })
}

/// Makes a tie true. A weight of 0 ends it. To join a group is to have a `member` tie to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_set_tie(
    world: TfWorld,
    from: TfEntity,
    kind: *const c_char,
    to: TfEntity,
    weight: f32,
) -> TfStatus {
    on(world, |world| Ok(world.set_tie(tie(world, from, kind, to, weight)?)?))
}

/// Moves a tie by a `step`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_nudge_tie(
    world: TfWorld,
    from: TfEntity,
    kind: *const c_char,
    to: TfEntity,
    step: f32,
) -> TfStatus {
    on(world, |world| Ok(world.nudge_tie(tie(world, from, kind, to, step)?)?))
}

/// Has a character be sure of a tie, true or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_believe(
    world: TfWorld,
    npc: TfEntity,
    from: TfEntity,
    kind: *const c_char,
    to: TfEntity,
    weight: f32,
) -> TfStatus {
    on(world, |world| Ok(world.believe(npc.npc()?, tie(world, from, kind, to, weight)?)?))
}

/// `speaker`, who may be 0, tells a character or all of a group that there is a tie, true or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_tell_tie(
    world: TfWorld,
    speaker: TfEntity,
    audience: TfEntity,
    from: TfEntity,
    kind: *const c_char,
    to: TfEntity,
    weight: f32,
) -> TfStatus {
    on(world, |world| {
        let claim = Message::Claim(tie(world, from, kind, to, weight)?);
        Ok(world
            .send(speaker.optional(TfEntity::npc)?, Audience::One(audience.subject()?), claim)
            .map(drop)?)
    })
}

/// Adds a group with no members.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_add_group(
    world: TfWorld,
    key: *const c_char,
    name: *const c_char,
    group: *mut TfEntity,
) -> TfStatus {
    on(world, |world| {
        out("group", group)?.set(world.add_group(text("key", key)?, text("name", name)?)?)
    })
}

/// Takes a group out of the world.
#[unsafe(no_mangle)]
pub extern "C" fn tf_remove_group(world: TfWorld, group: TfEntity) -> TfStatus {
    on(world, |world| Ok(world.remove_group(group.group()?)?))
}

/// The living characters in a group, and in the groups within it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_members(
    world: TfWorld,
    group: TfEntity,
    items: *mut TfEntity,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| entities(items, capacity, count)?.fill(world.members(group.group()?)?))
}
