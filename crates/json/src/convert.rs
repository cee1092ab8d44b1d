//! The two ways between Rust and JSON, and the plain values.

use std::marker::PhantomData;

use serde_json::{Map, Value as Json};
use townsfolk::World;

use crate::error::Result;
use crate::{CallError, Shape};

/// A type that can be in an answer. The world is there to give the keys of kinds and deeds.
pub(crate) trait ToJson {
    fn to_json(&self, world: &World) -> Json;
    fn shape() -> Shape;
}

/// A type that can be in an argument. The world is there to look keys up.
pub(crate) trait FromJson<'j>: Sized {
    fn from_json(json: &'j Json, world: &World) -> Result<Self>;
    fn shape() -> Shape;
}

/// The largest whole number that JavaScript holds exactly.
const MOST_EXACT: u64 = (1 << 53) - 1;

pub(crate) fn unexpected(wanted: &str, json: &Json) -> CallError {
    let given = match json {
        Json::Null => "nothing".to_owned(),
        Json::Array(_) => "an array".to_owned(),
        Json::Object(_) => "an object".to_owned(),
        Json::String(text) if text.len() > 80 => "a long string".to_owned(),
        _ => json.to_string(),
    };
    CallError::invalid(format!("{wanted} was wanted, and {given} was given"))
}

/// `json` as a whole number. Some languages write 3 as `3.0`.
pub(crate) fn whole(json: &Json) -> Option<u64> {
    let is_whole = |it: &f64| it.fract() == 0.0 && (0.0..=MOST_EXACT as f64).contains(it);
    json.as_u64().or_else(|| json.as_f64().filter(is_whole).map(|it| it as u64))
}

/// An object that is being read. It notes which fields were asked for, so that a misspelt one is an error.
pub(crate) struct Fields<'j> {
    object: Option<&'j Map<String, Json>>,
    known: Vec<&'static str>,
}

impl<'j> Fields<'j> {
    pub(crate) fn of(json: &'j Json) -> Result<Self> {
        let object = json.as_object().ok_or_else(|| unexpected("an object", json))?;
        Ok(Self { object: Some(object), known: Vec::new() })
    }

    /// The `type` of a variant, and its other fields. A variant that has none can be just its type.
    pub(crate) fn of_variant(json: &'j Json, world: &World) -> Result<(&'j str, Self)> {
        if let Some(word) = json.as_str() {
            return Ok((word, Self { object: None, known: Vec::new() }));
        }
        let mut fields = Self::of(json)?;
        Ok((fields.get("type", world)?, fields))
    }

    /// The field `name`. One that is missing counts as null.
    pub(crate) fn raw(&mut self, name: &'static str) -> &'j Json {
        self.known.push(name);
        self.object.and_then(|object| object.get(name)).unwrap_or(&Json::Null)
    }

    pub(crate) fn get<T: FromJson<'j>>(&mut self, name: &'static str, world: &World) -> Result<T> {
        T::from_json(self.raw(name), world).map_err(|error| error.within(name))
    }

    pub(crate) fn finish(self) -> Result<()> {
        let mut names = self.object.into_iter().flat_map(Map::keys);
        names.find(|name| !self.known.contains(&name.as_str())).map_or(Ok(()), |name| {
            let known = self.known.join("`, `");
            Err(CallError::invalid(format!("there is no field `{name}`; the fields are `{known}`")))
        })
    }
}

/// A struct of parameters that a call changes in part.
pub(crate) trait Adjustable: Sized {
    fn adjust(&mut self, fields: &mut Fields<'_>, world: &World) -> Result<()>;
    fn shape() -> Shape;
}

/// New values for some of the fields of a `T`.
pub(crate) struct Changes<'j, T>(&'j Json, PhantomData<T>);

impl<T: Adjustable> Changes<'_, T> {
    pub(crate) fn applied_to(self, mut old: T, world: &World) -> Result<T> {
        let mut fields = Fields::of(self.0)?;
        old.adjust(&mut fields, world)?;
        fields.finish().map(|()| old)
    }
}

impl<'j, T: Adjustable> FromJson<'j> for Changes<'j, T> {
    fn from_json(json: &'j Json, _: &World) -> Result<Self> {
        Ok(Self(json, PhantomData))
    }

    fn shape() -> Shape {
        T::shape()
    }
}

/// A count that is kept in 64 bits, and never needs more than a double has.
pub(crate) struct Count(pub(crate) u64);

written! { |it, _world|
    (): Shape::Null => Json::Null;
    bool: Shape::Bool => *it;
    u8: Shape::Integer => *it;
    u16: Shape::Integer => *it;
    u32: Shape::Integer => *it;
    usize: Shape::Integer => *it;
    Count: Shape::Integer => it.0;
    u64: wide() => if *it <= MOST_EXACT { Json::from(*it) } else { it.to_string().into() };
    // By way of its shortest decimal, so that 0.1 is not 0.10000000149.
    f32: Shape::Number => it.to_string().parse::<f64>().ok();
    f64: Shape::Number => *it;
    str: Shape::Text => it;
    String: Shape::Text => it.as_str();
}

read! { |json, _world|
    bool: Shape::Bool => json.as_bool().ok_or_else(|| unexpected("true or false", json))?;
    u8: Shape::Integer => at_most(u8::MAX.into(), json)? as u8;
    u16: Shape::Integer => at_most(u16::MAX.into(), json)? as u16;
    u32: Shape::Integer => at_most(u32::MAX.into(), json)? as u32;
    usize: Shape::Integer => at_most(u32::MAX.into(), json)? as usize;
    u64: wide() => whole(json)
        .or_else(|| json.as_str()?.parse().ok())
        .ok_or_else(|| unexpected("a whole number", json))?;
    f32: Shape::Number => json.as_f64().ok_or_else(|| unexpected("a number", json))? as f32;
    &'j str: Shape::Text => json.as_str().ok_or_else(|| unexpected("a string", json))?;
    String: Shape::Text => <&str>::from_json(json, _world)?.to_owned();
}

/// A number of 64 bits. If it is too large for a double, it is a string of its digits.
fn wide() -> Shape {
    Shape::named("Wide", || Shape::Integer.or(Shape::Text))
}

fn at_most(most: u64, json: &Json) -> Result<u64> {
    let number = whole(json).filter(|number| *number <= most);
    number.ok_or_else(|| unexpected(&format!("a whole number from 0 to {most}"), json))
}

impl<T: ToJson + ?Sized> ToJson for &T {
    fn to_json(&self, world: &World) -> Json {
        T::to_json(self, world)
    }

    fn shape() -> Shape {
        T::shape()
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn to_json(&self, world: &World) -> Json {
        self.as_ref().map_or(Json::Null, |it| it.to_json(world))
    }

    fn shape() -> Shape {
        T::shape().or(Shape::Null)
    }
}

impl<'j, T: FromJson<'j>> FromJson<'j> for Option<T> {
    fn from_json(json: &'j Json, world: &World) -> Result<Self> {
        (!json.is_null()).then(|| T::from_json(json, world)).transpose()
    }

    fn shape() -> Shape {
        T::shape().or(Shape::Null)
    }
}

impl<T: ToJson> ToJson for [T] {
    fn to_json(&self, world: &World) -> Json {
        self.iter().map(|it| it.to_json(world)).collect()
    }

    fn shape() -> Shape {
        Shape::List(T::shape().into())
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn to_json(&self, world: &World) -> Json {
        self.as_slice().to_json(world)
    }

    fn shape() -> Shape {
        <[T]>::shape()
    }
}

impl<'j, T: FromJson<'j>> FromJson<'j> for Vec<T> {
    fn from_json(json: &'j Json, world: &World) -> Result<Self> {
        let items = json.as_array().ok_or_else(|| unexpected("an array", json))?;
        items.iter().map(|item| T::from_json(item, world)).collect()
    }

    fn shape() -> Shape {
        Shape::List(T::shape().into())
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<$($type: ToJson),*> ToJson for ($($type,)*) {
            fn to_json(&self, world: &World) -> Json {
                Json::Array(vec![$(self.$index.to_json(world)),*])
            }

            fn shape() -> Shape {
                Shape::Tuple(vec![$($type::shape()),*])
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2));

impl<'j, A: FromJson<'j>, B: FromJson<'j>> FromJson<'j> for (A, B) {
    fn from_json(json: &'j Json, world: &World) -> Result<Self> {
        match json.as_array().map(Vec::as_slice) {
            Some([first, second]) => {
                Ok((A::from_json(first, world)?, B::from_json(second, world)?))
            }
            _ => Err(unexpected("an array of two", json)),
        }
    }

    fn shape() -> Shape {
        Shape::Tuple(vec![A::shape(), B::shape()])
    }
}
