//! The director's controls.

use townsfolk::{Ban, Commitment, CommitmentDef, CommitmentId, GameTime, Risk};

use crate::time::limited;

use crate::error::{Fault, invalid};
use crate::pointers::{list, out, read, sized};
use crate::session::on;
use crate::{TF_UNLIMITED, TfEntity, TfStatus, TfTime, TfWorld};

/// Creates a commitment.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TfCommitmentDef {
    /// Who is to be there. It must be given.
    pub npc: TfEntity,
    /// Where. It must be given.
    pub place: TfEntity,
    /// By when, counted as `tf_now` is.
    pub at: TfTime,
    /// How long they stay. By default, an hour.
    pub lasts: TfTime,
    /// Up to 255. Of two that clash, the higher is kept, or else the one that was made first.
    pub priority: u64,
}

/// Why a commitment will not be kept.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfRisk {
    /// It will be, if things stay as they are.
    None = 0,
    /// They cannot get there in time.
    TooFar = 1,
    /// There is no way there, or the place is closed.
    NoRoute = 2,
    /// The game has failed their walk there, or is slow over it.
    Delayed = 3,
    /// Another commitment of theirs comes first.
    Outranked = 4,
    /// They have died, or been despawned.
    Dead = 5,
}

/// That a character is to be somewhere, and awake, for a time.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TfCommitment {
    /// What to release it by. It survives saving and loading.
    pub id: u64,
    /// Who.
    pub npc: TfEntity,
    /// Where.
    pub place: TfEntity,
    /// From when.
    pub at: TfTime,
    /// Until when.
    pub until: TfTime,
    /// The commitment that outranks it, if one does.
    pub rival: u64,
    /// Its priority.
    pub priority: u32,
    /// Why it will not be kept.
    pub risk: TfRisk,
}

/// A sort of event that off-screen characters may not bring about.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TfBan {
    /// The kind of event, which covers the kinds under it. It must be given.
    pub kind: TfEntity,
    /// If only one character may not do it, who.
    pub doer: TfEntity,
    /// If it may not be done to just one, who.
    pub victim: TfEntity,
    /// If it may not happen at just one place, which.
    pub place: TfEntity,
}

impl From<Option<Risk>> for TfRisk {
    fn from(risk: Option<Risk>) -> Self {
        match risk {
            None => Self::None,
            Some(Risk::TooFar) => Self::TooFar,
            Some(Risk::NoRoute) => Self::NoRoute,
            Some(Risk::Outranked(_)) => Self::Outranked,
            Some(Risk::Dead) => Self::Dead,
            Some(_) => Self::Delayed,
        }
    }
}

impl From<Commitment> for TfCommitment {
    fn from(Commitment { id, npc, place, at, until, priority, risk, .. }: Commitment) -> Self {
        let rival = if let Some(Risk::Outranked(rival)) = risk { rival.to_bits() } else { 0 };
        let [at, until] = [at, until].map(GameTime::as_millis);
        Self {
            id: id.to_bits(),
            npc: npc.into(),
            place: place.into(),
            at,
            until,
            rival,
            priority: priority.into(),
            risk: risk.into(),
        }
    }
}

/// Has a character be somewhere at a time, whether driven, off-screen or dormant. The news has any risk.
/// `size` is that of `def`, and `made_size` that of `made`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_commit(
    world: TfWorld,
    def: *const TfCommitmentDef,
    size: u32,
    made: *mut TfCommitment,
    made_size: u32,
) -> TfStatus {
    on(world, |world| {
        let TfCommitmentDef { npc, place, at, lasts, priority } = read("def", def, size)?;
        let priority = priority
            .try_into()
            .map_err(|_| invalid(format!("`priority` can be at most 255, not {priority}")))?;
        let def =
            CommitmentDef::new(npc.npc()?, place.place()?, GameTime::millis(at)).priority(priority);
        sized("made", made, made_size)?.set(world.commit(if lasts == 0 {
            def
        } else {
            def.lasting(GameTime::millis(lasts))
        })?)
    })
}

/// Frees a character from a commitment.
#[unsafe(no_mangle)]
pub extern "C" fn tf_release(world: TfWorld, commitment: u64) -> TfStatus {
    on(world, |world| {
        let id = CommitmentId::from_bits(commitment)
            .ok_or_else(|| Fault(TfStatus::Stale, format!("{commitment:#x} is no commitment")))?;
        Ok(world.release(id)?)
    })
}

/// The commitments that are not over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_commitments(
    world: TfWorld,
    items: *mut TfCommitment,
    size: u32,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| list(items, size, capacity, count)?.fill(world.commitments()))
}

/// Lays down a ban, or lifts an equal one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_set_banned(
    world: TfWorld,
    ban: *const TfBan,
    size: u32,
    banned: bool,
) -> TfStatus {
    on(world, |world| {
        let TfBan { kind, doer, victim, place } = read("ban", ban, size)?;
        let mut ban =
            doer.optional(TfEntity::npc)?.into_iter().fold(Ban::on(kind.concept()?), Ban::by);
        ban = victim.optional(TfEntity::npc)?.into_iter().fold(ban, Ban::to);
        ban = place.optional(TfEntity::place)?.into_iter().fold(ban, Ban::at);
        Ok(world.set_banned(ban, banned)?)
    })
}

/// Locks a place, or unlocks it. No off-screen walk goes into it or through it. No one is told.
#[unsafe(no_mangle)]
pub extern "C" fn tf_set_closed(world: TfWorld, place: TfEntity, closed: bool) -> TfStatus {
    on(world, |world| Ok(world.set_closed(place.place()?, closed)?))
}

/// Keeps a thing for one character, or with 0, for no one.
#[unsafe(no_mangle)]
pub extern "C" fn tf_reserve(world: TfWorld, thing: TfEntity, npc: TfEntity) -> TfStatus {
    on(world, |world| Ok(world.reserve(thing.thing()?, npc.optional(TfEntity::npc)?)?))
}

/// Gives the time that the game's own navigation takes for one journey, or with `TF_UNLIMITED`, goes back to the map's.
#[unsafe(no_mangle)]
pub extern "C" fn tf_set_travel_time(
    world: TfWorld,
    from: TfEntity,
    to: TfEntity,
    time: TfTime,
) -> TfStatus {
    on(world, |world| Ok(world.set_travel_time(from.place()?, to.place()?, limited(time))?))
}

/// How long a journey takes, or `TF_UNLIMITED` if there is no way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_travel_time(
    world: TfWorld,
    from: TfEntity,
    to: TfEntity,
    time: *mut TfTime,
) -> TfStatus {
    on(world, |world| {
        out("time", time)?.set(
            world
                .travel_time(from.place()?, to.place()?)?
                .map_or(TF_UNLIMITED, GameTime::as_millis),
        )
    })
}
