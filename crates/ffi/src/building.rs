//! Changing the map. No one is told of a change: they see it, come upon it or hear of it.

use std::ffi::c_char;

use townsfolk::{GameTime, Obstacle, PlaceDef};

use crate::pointers::{entities, list, optional_text, out, read, text};
use crate::session::on;
use crate::{TfEntity, TfStatus, TfTime, TfWorld};

/// Creates a place.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TfPlaceDef {
    /// What kind of place it is. It must be given.
    pub kind: TfEntity,
    /// The place that its first route leads to, in whose settlement it is. It must be given.
    pub neighbour: TfEntity,
    /// How long that route takes. It must be given.
    pub walk: TfTime,
    /// Whether it is on a map.
    pub has_position: u64,
    /// Where, if so.
    pub x: f32,
    /// Where, if so.
    pub y: f32,
}

/// What stands in a walker's way.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfObstacleKind {
    /// The place is locked.
    Closed = 1,
    /// The place has been destroyed.
    Destroyed = 2,
    /// The route between the place and the one `beyond` it has been cut.
    Cut = 3,
}

/// A place that is closed or destroyed, or a route that is cut.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TfObstacle {
    /// The place, or one end of the route.
    pub place: TfEntity,
    /// For a route, its other end.
    pub beyond: TfEntity,
    /// What it is.
    pub kind: TfObstacleKind,
    /// It is 0.
    pub reserved: u32,
}

impl From<Obstacle> for TfObstacle {
    fn from(obstacle: Obstacle) -> Self {
        let (kind, beyond) = match obstacle {
            Obstacle::Cut(_, beyond) => (TfObstacleKind::Cut, Some(beyond)),
            Obstacle::Destroyed(_) => (TfObstacleKind::Destroyed, None),
            _ => (TfObstacleKind::Closed, None),
        };
        Self { place: obstacle.place().into(), beyond: beyond.into(), kind, reserved: 0 }
    }
}

/// Adds a place with a `key` that no other in its settlement has. If `name` is NULL, it is the key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_add_place(
    world: TfWorld,
    key: *const c_char,
    name: *const c_char,
    def: *const TfPlaceDef,
    size: u32,
    place: *mut TfEntity,
) -> TfStatus {
    on(world, |world| {
        let (key, given) = (text("key", key)?, read("def", def, size)?);
        let mut def = PlaceDef::new(
            key,
            given.kind.kind_key(world)?,
            given.neighbour.place()?,
            GameTime::millis(given.walk),
        );
        def = optional_text("name", name)?.into_iter().fold(def, PlaceDef::name);
        def = if given.has_position == 0 { def } else { def.position([given.x, given.y]) };
        out("place", place)?.set(world.add_place(def)?)
    })
}

/// Changes what people call a place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_rename_place(
    world: TfWorld,
    place: TfEntity,
    name: *const c_char,
) -> TfStatus {
    on(world, |world| Ok(world.rename_place(place.place()?, text("name", name)?)?))
}

/// Joins two places of one settlement by a route that takes a `walk` either way, in place of any that there is.
#[unsafe(no_mangle)]
pub extern "C" fn tf_add_route(
    world: TfWorld,
    one: TfEntity,
    other: TfEntity,
    walk: TfTime,
) -> TfStatus {
    on(world, |world| Ok(world.add_route(one.place()?, other.place()?, GameTime::millis(walk))?))
}

/// Destroys a place, or restores it, empty. All that lay there is removed, and those who are there are put out.
/// Those who lived or worked there still do, until `tf_set_home` or `tf_set_work` says otherwise.
#[unsafe(no_mangle)]
pub extern "C" fn tf_set_destroyed(world: TfWorld, place: TfEntity, destroyed: bool) -> TfStatus {
    on(world, |world| Ok(world.set_destroyed(place.place()?, destroyed)?))
}

/// Cuts the route between two neighbouring places, or restores it. Those at either end see that at once.
#[unsafe(no_mangle)]
pub extern "C" fn tf_set_cut(
    world: TfWorld,
    one: TfEntity,
    other: TfEntity,
    cut: bool,
) -> TfStatus {
    on(world, |world| Ok(world.set_cut(one.place()?, other.place()?, cut)?))
}

/// All that really is closed, destroyed or cut, or with a `believer`, all that they believe to be.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_obstacles(
    world: TfWorld,
    believer: TfEntity,
    items: *mut TfObstacle,
    size: u32,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let all = list(items, size, capacity, count)?;
        match believer.optional(TfEntity::npc)? {
            Some(believer) => all.fill(world.believed_obstacles(believer)?),
            None => all.fill(world.obstacles().iter().copied()),
        }
    })
}

/// If a character is walking somewhere, the places that they mean to pass through, with their goal last. It goes
/// round the obstacles that they know of, and no others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_route(
    world: TfWorld,
    npc: TfEntity,
    items: *mut TfEntity,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| entities(items, capacity, count)?.fill(world.route(npc.npc()?)?))
}
