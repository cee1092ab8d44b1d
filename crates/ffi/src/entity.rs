//! Handles, and finding what they are to.

use std::ffi::c_char;
use townsfolk::{Concept, EventId, GroupId, Holder, NpcId, PlaceId, Subject, ThingId, World};

use crate::error::{Fault, Result, decode, invalid};
use crate::pointers::{entities, out, sized, text, text_out};
use crate::session::on;
use crate::values::{deed_of, no_deed};
use crate::{TfStatus, TfWorld};

/// A character, place, thing, group, event or kind. 0 is none. It survives saving and loading.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TfEntity(pub u64);

/// A sort of entity.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfSort {
    /// People who are not players. Finding one also finds players, animals and the dead.
    Person = 1,
    /// Animals.
    Animal = 2,
    /// Players.
    Player = 3,
    /// Places. Outside the first settlement, a key is `settlement/place`.
    Place = 4,
    /// Groups.
    Group = 5,
    /// Kinds of thing, place and event.
    Kind = 6,
    /// Things that content gives a key. They cannot be listed but by `tf_things_with`.
    Thing = 7,
    /// Events that someone remembers. They have no keys.
    Event = 8,
}

/// A place.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TfPlaceInfo {
    /// What kind of place it is.
    pub kind: TfEntity,
    /// The number of its settlement.
    pub settlement: u32,
    /// Whether content puts it on a map.
    pub has_position: u32,
    /// Where, if so.
    pub x: f32,
    /// Where, if so.
    pub y: f32,
}

macro_rules! sorts {
    ($($getter:ident: $id:ty = $name:literal),*) => {$(
        impl From<$id> for TfEntity {
            fn from(id: $id) -> Self { Self(Subject::from(id).to_bits()) }
        }

        impl From<Option<$id>> for TfEntity {
            fn from(id: Option<$id>) -> Self { id.map(Self::from).unwrap_or_default() }
        }

        impl TfEntity {
            pub(crate) fn $getter(self) -> Result<$id> {
                let subject = Subject::from_bits(self.0).filter(is_entity);
                let subject = subject.ok_or_else(|| self.no_handle($name))?;
                let id = sorts!(@ subject $getter);
                id.ok_or_else(|| invalid(format!("{} was wanted, and {subject:?} was given", $name)))
            }
        }
    )*};
    (@ $subject:ident subject) => { Some($subject) };
    (@ $subject:ident $getter:ident) => { $subject.$getter() };
}

sorts!(
    npc: NpcId = "a character",
    place: PlaceId = "a place",
    thing: ThingId = "a thing",
    group: GroupId = "a group",
    event: EventId = "an event",
    concept: Concept = "a kind",
    holder: Holder = "a place or a character",
    subject: Subject = "an entity"
);

impl TfEntity {
    /// It as a handle of some `sort`, unless it is 0.
    pub(crate) fn optional<T>(self, sort: fn(Self) -> Result<T>) -> Result<Option<T>> {
        (self.0 != 0).then(|| sort(self)).transpose()
    }

    /// The key of the kind that it is.
    pub(crate) fn kind_key(self, world: &World) -> Result<&str> {
        let kind = self.concept()?;
        Ok(world.concept_key(kind).ok_or(townsfolk::Stale::Concept(kind))?)
    }

    fn no_handle(self, wanted: &str) -> Fault {
        Fault(TfStatus::Stale, format!("{wanted} was wanted, and {:#x} is no handle", self.0))
    }
}

/// Whether `subject` can have a handle. What is remembered of a variable or an obstacle is read by its own calls.
pub(crate) fn is_entity(subject: &Subject) -> bool {
    subject.property().is_none()
}

fn sort_of(sort: u32) -> Result<TfSort> {
    use TfSort::*;
    decode(
        "TfSort",
        sort,
        [Person, Animal, Player, Place, Group, Kind, Thing, Event].map(|sort| (sort as u32, sort)),
    )
}

pub(crate) fn not_found(what: String) -> Fault {
    Fault(TfStatus::NotFound, what)
}

/// The entity of a `TfSort` that content calls `key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_find(
    world: TfWorld,
    sort: u32,
    key: *const c_char,
    entity: *mut TfEntity,
) -> TfStatus {
    on(world, |world| {
        let (sort, key) = (sort_of(sort)?, text("key", key)?);
        let found = match sort {
            TfSort::Person | TfSort::Animal | TfSort::Player => {
                world.find_entity(key).filter(|it| it.npc().is_some())
            }
            TfSort::Place => world.find_place(key).map(Subject::from),
            TfSort::Group => world.find_group(key).map(Subject::from),
            TfSort::Kind => world.find_concept(key).map(Subject::from),
            TfSort::Thing => world.find_thing(key).map(Subject::from),
            TfSort::Event => None,
        };
        out("entity", entity)?.set(found.ok_or_else(|| {
            not_found(format!("there is no {} `{key}`", format!("{sort:?}").to_lowercase()))
        })?)
    })
}

/// Every entity of a `TfSort`. The dead are not among them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_entities(
    world: TfWorld,
    sort: u32,
    items: *mut TfEntity,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let all = entities(items, capacity, count)?;
        match sort_of(sort)? {
            TfSort::Person => all.fill(world.npcs().map(|npc| npc.id)),
            TfSort::Animal => all.fill(world.animals().map(|npc| npc.id)),
            TfSort::Player => all.fill(world.players().map(|npc| npc.id)),
            TfSort::Place => all.fill(world.places().map(|place| place.id)),
            TfSort::Group => all.fill(world.groups()),
            TfSort::Kind => all.fill(world.concepts()),
            TfSort::Event => all.fill(world.events()),
            TfSort::Thing => {
                Err(invalid("things are listed by where they are, with tf_things_with"))
            }
        }
    })
}

/// What content calls an entity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_key(
    world: TfWorld,
    entity: TfEntity,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let entity = entity.subject()?;
        text_out(buffer, capacity, length)?.write(
            &world
                .entity_key(entity)
                .ok_or_else(|| not_found(format!("{entity:?} has no key, or is gone")))?,
        )
    })
}

/// What people call an entity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_name(
    world: TfWorld,
    entity: TfEntity,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let entity = entity.subject()?;
        if let Some(Err(error @ townsfolk::Stale::Paging(_))) =
            entity.thing().map(|it| world.thing(it))
        {
            return Err(error.into());
        }
        text_out(buffer, capacity, length)?.write(
            world
                .entity_name(entity)
                .ok_or_else(|| not_found(format!("{entity:?} has no name, or is gone")))?,
        )
    })
}

/// What content calls the deed of an intent. Deeds are how a game has intents of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_deed_key(
    world: TfWorld,
    deed: u32,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let key = world.deed_key(deed_of(deed)?);
        text_out(buffer, capacity, length)?.write(key.ok_or_else(|| no_deed(deed))?)
    })
}

/// Whether `kind` is `wider`, or lies under it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_is_a(
    world: TfWorld,
    kind: TfEntity,
    wider: TfEntity,
    answer: *mut bool,
) -> TfStatus {
    on(world, |world| out("answer", answer)?.set(world.is_a(kind.concept()?, wider.concept()?)))
}

/// One place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_place(
    world: TfWorld,
    place: TfEntity,
    info: *mut TfPlaceInfo,
    size: u32,
) -> TfStatus {
    on(world, |world| {
        let place = world.place(place.place()?)?;
        let ([x, y], settlement) =
            (place.position.unwrap_or_default(), place.id.settlement().index() as u32);
        sized("info", info, size)?.set(TfPlaceInfo {
            kind: place.kind.into(),
            settlement,
            has_position: place.position.is_some().into(),
            x,
            y,
        })
    })
}

/// The places that are one route from `place`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_exits(
    world: TfWorld,
    place: TfEntity,
    items: *mut TfEntity,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| entities(items, capacity, count)?.fill(world.exits(place.place()?)?))
}

/// Gives an entity the game's own `id`, which no other may have, and which is saved with the world.
#[unsafe(no_mangle)]
pub extern "C" fn tf_set_game_id(world: TfWorld, entity: TfEntity, id: u64) -> TfStatus {
    on(world, |world| Ok(world.set_game_id(entity.subject()?, Some(id))?))
}

/// Takes that away.
#[unsafe(no_mangle)]
pub extern "C" fn tf_clear_game_id(world: TfWorld, entity: TfEntity) -> TfStatus {
    on(world, |world| Ok(world.set_game_id(entity.subject()?, None)?))
}

/// The game's own id for an entity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_game_id(world: TfWorld, entity: TfEntity, id: *mut u64) -> TfStatus {
    on(world, |world| {
        let entity = entity.subject()?;
        out("id", id)?.set(
            world.game_id(entity).ok_or_else(|| not_found(format!("{entity:?} has no game id")))?,
        )
    })
}

/// The entity that the game gave this `id`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_find_by_game_id(
    world: TfWorld,
    id: u64,
    entity: *mut TfEntity,
) -> TfStatus {
    on(world, |world| {
        out("entity", entity)?.set(
            world
                .find_by_game_id(id)
                .ok_or_else(|| not_found(format!("nothing has the game id {id}")))?,
        )
    })
}
