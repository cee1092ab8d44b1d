//! The game's own variables, by the keys that content gives them.

use std::ffi::c_char;

use townsfolk::{Known, Subject, VarError, VarHolder, VarInfo, VarKind, VarOf, VarValue, World};

use crate::entity::not_found;
use crate::error::{Fault, Result, invalid};
use crate::pointers::{list, out, text, text_out};
use crate::session::on;
use crate::{TfEntity, TfStatus, TfWorld};

/// What has a variable. Each says what to give as its `holder`.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfVarOf {
    /// The world. Give 0.
    World = 1,
    /// Each settlement. Give any place in it.
    Settlement = 2,
    /// Each place. Give the place.
    Place = 3,
    /// Each thing. Give the thing.
    Thing = 4,
    /// Each character. Give the character, who may be dead.
    Person = 5,
    /// Each event. Give the event.
    Event = 6,
}

/// The type of a variable.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfVarKind {
    /// True or false.
    Bool = 1,
    /// A number.
    Number = 2,
    /// One of a list of words.
    Word = 3,
}

/// Who knows a variable's value.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfKnown {
    /// Everyone, at once.
    ByAll = 1,
    /// Whoever sees its holder, or is told. They may be out of date.
    OnSight = 2,
    /// The person who has it, or who carries the thing that has it.
    ByHolder = 3,
    /// No one.
    ByNoOne = 4,
}

/// A variable, as content defines it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TfVarInfo {
    /// The number that it goes by here and in the news: see `tf_var_key`. A patch can change the numbers.
    pub variable: u32,
    /// What has one.
    pub of: TfVarOf,
    /// Its type.
    pub kind: TfVarKind,
    /// Who knows its value.
    pub known: TfKnown,
    /// For a number, the least that it can be.
    pub least: f32,
    /// For a number, the most that it can be.
    pub most: f32,
    /// For a word, how many it can be one of: see `tf_var_choice`.
    pub choices: u32,
}

fn info(variable: u32, VarInfo { of, kind, known, .. }: VarInfo<'_>) -> TfVarInfo {
    let (kind, least, most, choices) = match kind {
        VarKind::Bool => (TfVarKind::Bool, 0.0, 0.0, 0),
        VarKind::Number(least, most) => (TfVarKind::Number, *least, *most, 0),
        VarKind::Choice(words) => (TfVarKind::Word, 0.0, 0.0, words.len() as u32),
    };
    let of = match of {
        VarOf::World => TfVarOf::World,
        VarOf::Settlement => TfVarOf::Settlement,
        VarOf::Place => TfVarOf::Place,
        VarOf::Thing => TfVarOf::Thing,
        VarOf::Person => TfVarOf::Person,
        VarOf::Event => TfVarOf::Event,
    };
    let known = match known {
        Known::ByAll => TfKnown::ByAll,
        Known::OnSight => TfKnown::OnSight,
        Known::ByHolder => TfKnown::ByHolder,
        Known::ByNoOne => TfKnown::ByNoOne,
    };
    TfVarInfo { variable, of, kind, known, least, most, choices }
}

fn numbered(world: &World) -> impl Iterator<Item = (u32, VarInfo<'_>)> {
    (1..).zip(world.vars())
}

fn by_number(world: &World, variable: u32) -> Result<VarInfo<'_>> {
    let found = numbered(world).find(|(number, _)| *number == variable);
    found
        .map(|(_, var)| var)
        .ok_or_else(|| Fault(TfStatus::Stale, format!("there is no variable {variable}")))
}

/// The `variable` and the `value` that the news gives for the variable `key`. They are 0 if a patch has since dropped it.
pub(crate) fn as_numbers(world: &World, key: &str, value: &VarValue) -> (u32, f32) {
    let found = numbered(world).find(|(_, var)| var.key == key).and_then(|(number, var)| {
        let value = match (value, var.kind) {
            (VarValue::Bool(value), _) => f32::from(*value),
            (VarValue::Number(value), _) => *value,
            (VarValue::Word(word), VarKind::Choice(words)) => {
                words.iter().position(|it| it == word)? as f32
            }
            _ => return None,
        };
        Some((number, value))
    });
    found.unwrap_or_default()
}

/// The holder that `entity` stands for, where the variable `key` is concerned.
fn holder_of(world: &World, entity: TfEntity, key: &str) -> Result<VarHolder> {
    Ok(match entity.optional(TfEntity::subject)? {
        None => VarHolder::World,
        Some(Subject::Npc(npc)) => npc.into(),
        Some(Subject::Thing(thing)) => thing.into(),
        Some(Subject::Event(event)) => event.into(),
        Some(Subject::Place(place)) => match world.var(place, key) {
            Err(VarError::Holder { of: VarOf::Settlement, .. }) => {
                world.place(place)?.id.settlement().into()
            }
            _ => place.into(),
        },
        Some(other) => return Err(invalid(format!("{other:?} cannot have a variable"))),
    })
}

/// Reads a variable, which must be of the type that `take` accepts and that is `wanted`.
unsafe fn get<T>(
    world: &World,
    [believer, holder]: [TfEntity; 2],
    key: *const c_char,
    wanted: &str,
    take: fn(VarValue) -> Option<T>,
) -> Result<T> {
    let key = text("key", key)?;
    let holder = holder_of(world, holder, key)?;
    let value = match believer.optional(TfEntity::npc)? {
        Some(believer) => world.believed_var(believer, holder, key)?,
        None => world.var(holder, key)?,
    };
    let actual = match value {
        VarValue::Bool(_) => "bool",
        VarValue::Number(_) => "number",
        _ => "word",
    };
    take(value).ok_or_else(|| invalid(format!("`{key}` is a {actual}, not a {wanted}")))
}

unsafe fn set(
    world: &mut World,
    holder: TfEntity,
    key: *const c_char,
    value: impl Into<VarValue>,
) -> Result {
    let key = text("key", key)?;
    Ok(world.set_var(holder_of(world, holder, key)?, key, value)?)
}

/// Every variable that content defines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_vars(
    world: TfWorld,
    items: *mut TfVarInfo,
    size: u32,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| {
        list(items, size, capacity, count)?
            .fill(numbered(world).map(|(number, var)| info(number, var)))
    })
}

/// The key of the variable that a `TfVarInfo` or a `TfNews` gives by number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_var_key(
    world: TfWorld,
    variable: u32,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| text_out(buffer, capacity, length)?.write(by_number(world, variable)?.key))
}

/// The word at a `position`, counted from 0, among those that a variable can be.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_var_choice(
    world: TfWorld,
    variable: u32,
    position: u32,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let VarInfo { key, kind, .. } = by_number(world, variable)?;
        let word =
            if let VarKind::Choice(words) = kind { words.get(position as usize) } else { None };
        text_out(buffer, capacity, length)?.write(
            word.ok_or_else(|| not_found(format!("`{key}` has no word at position {position}")))?,
        )
    })
}

/// The true value of a `holder`'s variable `key`, which is a bool, or with a `believer`, what they take it to be.
/// `TfVarOf` says what to give as the `holder`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_var_bool(
    world: TfWorld,
    believer: TfEntity,
    holder: TfEntity,
    key: *const c_char,
    value: *mut bool,
) -> TfStatus {
    let take = |value| if let VarValue::Bool(value) = value { Some(value) } else { None };
    on(world, |world| out("value", value)?.set(get(world, [believer, holder], key, "bool", take)?))
}

/// As `tf_var_bool`, for a variable that is a number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_var_number(
    world: TfWorld,
    believer: TfEntity,
    holder: TfEntity,
    key: *const c_char,
    value: *mut f32,
) -> TfStatus {
    let take = |value| if let VarValue::Number(value) = value { Some(value) } else { None };
    on(world, |world| {
        out("value", value)?.set(get(world, [believer, holder], key, "number", take)?)
    })
}

/// As `tf_var_bool`, for a variable that is one of a list of words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_var_word(
    world: TfWorld,
    believer: TfEntity,
    holder: TfEntity,
    key: *const c_char,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    let take = |value| if let VarValue::Word(value) = value { Some(value) } else { None };
    on(world, |world| {
        text_out(buffer, capacity, length)?.write(&get(
            world,
            [believer, holder],
            key,
            "word",
            take,
        )?)
    })
}

/// Gives a `holder`'s variable `key`, which is a bool, this `value`. Those whom the change concerns think again in
/// the next step. `TfVarOf` says what to give as the `holder`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_set_var_bool(
    world: TfWorld,
    holder: TfEntity,
    key: *const c_char,
    value: bool,
) -> TfStatus {
    on(world, |world| set(world, holder, key, value))
}

/// As `tf_set_var_bool`, for a variable that is a number. The `value` must be within its range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_set_var_number(
    world: TfWorld,
    holder: TfEntity,
    key: *const c_char,
    value: f32,
) -> TfStatus {
    on(world, |world| set(world, holder, key, value))
}

/// As `tf_set_var_bool`, for a variable that is one of a list of words. The `value` must be in the list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_set_var_word(
    world: TfWorld,
    holder: TfEntity,
    key: *const c_char,
    value: *const c_char,
) -> TfStatus {
    on(world, |world| set(world, holder, key, text("value", value)?))
}
