//! Telling characters what they see.

use townsfolk::{Cue, GameTime, SightGrid, Subject};

use crate::session::Session;

use crate::error::{Result, invalid};
use crate::pointers::{read, read_all};
use crate::session::{on, within};
use crate::{TfEntity, TfStatus, TfTime, TfWorld};

/// Something that a character has noticed. It is believed as given.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TfCue {
    /// A thing, a character or a place.
    pub subject: TfEntity,
    /// Where a thing or a character is.
    pub place: TfEntity,
    /// How long it held their attention. By default, 30 seconds.
    pub attention: TfTime,
    /// Whether it is rather that a thing is not there.
    pub is_missing: u16,
    /// Whether `opinion` is given. By default they judge for themselves.
    pub has_opinion: u16,
    /// What they now think of it, from -1 to 1.
    pub opinion: f32,
}

impl TfCue {
    fn get(self) -> Result<Cue> {
        let cue = match self.subject.subject()? {
            _ if self.is_missing != 0 => Cue::missing(self.subject.thing()?, self.place.place()?),
            Subject::Thing(thing) => Cue::thing(thing, self.place.place()?),
            Subject::Npc(who) => Cue::person(who, self.place.place()?),
            _ => Cue::place(self.subject.place()?),
        };
        let cue =
            if self.attention == 0 { cue } else { cue.attention(GameTime::millis(self.attention)) };
        Ok(if self.has_opinion == 0 { cue } else { cue.opinion(self.opinion) })
    }
}

/// Has a character notice something.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_perceive(
    world: TfWorld,
    npc: TfEntity,
    cue: *const TfCue,
    size: u32,
) -> TfStatus {
    on(world, |world| Ok(world.perceive(npc.npc()?, read("cue", cue, size)?.get()?)?))
}

/// These `cues` have come into a character's view. They take in as many as they have room for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_enter_view(
    world: TfWorld,
    npc: TfEntity,
    cues: *const TfCue,
    size: u32,
    count: u32,
) -> TfStatus {
    on(world, |world| {
        let cues: Vec<Cue> = read_all("cues", cues, size, count)?
            .into_iter()
            .map(TfCue::get)
            .collect::<Result<_>>()?;
        Ok(world.enter_view(npc.npc()?, &cues)?)
    })
}

/// This has left their view, and it is their last look at it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_leave_view(
    world: TfWorld,
    npc: TfEntity,
    cue: *const TfCue,
    size: u32,
) -> TfStatus {
    on(world, |world| Ok(world.leave_view(npc.npc()?, read("cue", cue, size)?.get()?)?))
}

/// Starts an empty grid on which everyone sees as far as `range`, for a game with no sensors. It is not saved.
#[unsafe(no_mangle)]
pub extern "C" fn tf_grid_begin(world: TfWorld, range: f32) -> TfStatus {
    within(world, |session| {
        session.grid = Some(SightGrid::new(range)?);
        Ok(())
    })
}

/// A character, or a thing that lies about, is now at this point on the grid, which is part of `place`.
#[unsafe(no_mangle)]
pub extern "C" fn tf_grid_put(
    world: TfWorld,
    entity: TfEntity,
    place: TfEntity,
    x: f32,
    y: f32,
) -> TfStatus {
    within(world, |session| {
        Ok(grid(&mut session.grid)?.put(entity.subject()?, place.place()?, [x, y])?)
    })
}

/// It is no longer to be seen.
#[unsafe(no_mangle)]
pub extern "C" fn tf_grid_remove(world: TfWorld, entity: TfEntity) -> TfStatus {
    within(world, |session| {
        grid(&mut session.grid)?.remove(entity.subject()?);
        Ok(())
    })
}

/// Tells driven characters and players what has come within range and gone out of it. It knows no walls.
#[unsafe(no_mangle)]
pub extern "C" fn tf_grid_update(world: TfWorld) -> TfStatus {
    within(world, |Session { world, grid: sight, .. }| Ok(grid(sight)?.update(world, |_, _| true)?))
}

fn grid(grid: &mut Option<SightGrid>) -> Result<&mut SightGrid> {
    grid.as_mut().ok_or_else(|| invalid("there is no grid; call tf_grid_begin first"))
}
