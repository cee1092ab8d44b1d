//! The arguments of deeds and of orders.

use std::ffi::c_char;

use townsfolk::{Action, DeedId, GameTime, Subject, Value, World};

use crate::entity::not_found;
use crate::error::{Fault, Result, invalid};
use crate::pointers::{list, out, text, text_out};
use crate::session::on;
use crate::{TfEntity, TfStatus, TfTime, TfWorld};

/// An argument of a deed or of an order. Only the field for its parameter's type is used, and the rest are 0.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TfValue {
    /// For a `person`, a `place`, a `thing`, a `kind` or a `group`.
    pub entity: TfEntity,
    /// For a `time`.
    pub time: TfTime,
    /// For a `number`.
    pub number: f32,
    /// For a `deed`: see `tf_find_deed`.
    pub deed: u32,
}

impl From<Value> for TfValue {
    fn from(value: Value) -> Self {
        let none = Self::default();
        match value {
            Value::Number(number) => Self { number, ..none },
            Value::Time(time) => Self { time: time.as_millis(), ..none },
            Value::Deed(deed) => Self { deed: deed_number(deed), ..none },
            _ => Self { entity: value.subject().into(), ..none },
        }
    }
}

impl TfValue {
    /// The value that it is. If every field is 0, the type of its `parameter` tells a time from a number.
    pub(crate) fn get(self, parameter: Option<&str>) -> Result<Value> {
        Ok(match (self.entity.0, self.time, self.number != 0.0, self.deed) {
            (0, 0, false, 0) if parameter == Some("time") => GameTime::ZERO.into(),
            (0, 0, _, 0) => self.number.into(),
            (0, time, false, 0) => GameTime::millis(time).into(),
            (0, 0, false, deed) => deed_of(deed)?.into(),
            (_, 0, false, 0) => match self.entity.subject()? {
                Subject::Npc(npc) => npc.into(),
                Subject::Place(place) => place.into(),
                Subject::Thing(thing) => thing.into(),
                Subject::Concept(kind) => kind.into(),
                Subject::Group(group) => group.into(),
                Subject::Event(event) => Value::Event(event),
                other => return Err(invalid(format!("{other:?} cannot be an argument"))),
            },
            _ => return Err(invalid("an argument sets more than one of its fields")),
        })
    }
}

/// The number that a deed goes by here. It is never 0.
pub(crate) fn deed_number(deed: DeedId) -> u32 {
    deed.index() as u32 + 1
}

pub(crate) fn deed_of(number: u32) -> Result<DeedId> {
    let deed = number.checked_sub(1).and_then(|index| index.try_into().ok());
    deed.map(DeedId).ok_or_else(|| no_deed(number))
}

pub(crate) fn no_deed(number: u32) -> Fault {
    Fault(TfStatus::Stale, format!("there is no deed {number}"))
}

/// The arguments of `action`, if it is a deed.
pub(crate) fn arguments(action: Option<Action>) -> impl Iterator<Item = Value> {
    action.and_then(Action::deed).into_iter().flat_map(|(_, args)| args.iter())
}

fn action_of(world: &World, npc: TfEntity) -> Result<Option<Action>> {
    Ok(world.npc(npc.npc()?)?.action)
}

/// The number of the deed that content calls `key`, as an intent or an argument has it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_find_deed(
    world: TfWorld,
    key: *const c_char,
    deed: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let key = text("key", key)?;
        let found =
            world.find_deed(key).ok_or_else(|| not_found(format!("there is no deed `{key}`")))?;
        out("deed", deed)?.set(deed_number(found))
    })
}

/// The arguments of the deed that a character is at, which for one who is driven is their open intent. There are
/// at most four, in the order of the deed's parameters, and none if they are not at a deed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_deed_args(
    world: TfWorld,
    npc: TfEntity,
    items: *mut TfValue,
    size: u32,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| list(items, size, capacity, count)?.fill(arguments(action_of(world, npc)?)))
}

/// That deed in words, such as `tends to Tam Ashby`. It is empty if they are not at a deed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_describe_deed(
    world: TfWorld,
    npc: TfEntity,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let words = action_of(world, npc)?.and_then(|action| world.describe_deed(action));
        text_out(buffer, capacity, length)?.write(&words.unwrap_or_default())
    })
}
