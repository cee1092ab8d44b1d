//! The forms of the tables in this crate. Each row of a table gives both a conversion and its [`Shape`], so the two
//! cannot disagree.

use heck::ToSnakeCase;
use serde_json::Value as Json;
use townsfolk::World;

use crate::convert::{FromJson, ToJson};
use crate::{Field, Shape};

/// Types that become JSON by an expression: `Type: shape => expression;`.
macro_rules! written {
    (|$it:ident, $world:ident| $($type:ty: $shape:expr => $json:expr;)*) => {$(
        impl $crate::convert::ToJson for $type {
            #[allow(unused_variables)]
            fn to_json(&self, $world: &World) -> Json {
                let $it = self;
                Json::from($json)
            }

            fn shape() -> Shape {
                $shape
            }
        }
    )*};
}

/// Types that are read from JSON by an expression, in the same form.
macro_rules! read {
    (|$json:ident, $world:ident| $($type:ty: $shape:expr => $value:expr;)*) => {$(
        impl<'j> $crate::convert::FromJson<'j> for $type {
            #[allow(unused_variables)]
            fn from_json($json: &'j Json, $world: &World) -> Result<Self> {
                let value = $value;
                Ok(value)
            }

            fn shape() -> Shape {
                $shape
            }
        }
    )*};
}

/// Structs, as objects: `Type { fields } counts { fields } with { name = expression };`. The last two parts are optional.
macro_rules! records {
    (|$it:ident, $world:ident| $(
        $name:ident $(<$life:lifetime>)? { $($field:ident),* }
        $(counts { $($count:ident),* })?
        $(with { $($extra:ident = $value:expr),* })?;
    )*) => {$(
        impl ToJson for $name $(<$life>)? {
            fn to_json(&self, $world: &World) -> Json {
                let $it = self;
                Json::from_iter([
                    $((stringify!($field), $it.$field.to_json($world)),)*
                    $($((stringify!($count), Count($it.$count).to_json($world)),)*)?
                    $($((stringify!($extra), $value.to_json($world)),)*)?
                ])
            }

            #[allow(unused_imports, unused_variables)]
            fn shape() -> Shape {
                use $crate::macros::{shape_of_field, shape_of_value};
                Shape::named(stringify!($name), || Shape::Record(vec![
                    $((stringify!($field), shape_of_field(|it: &Self| Some(&it.$field))),)*
                    $($((stringify!($count), Shape::Integer),)*)?
                    $($((stringify!($extra), shape_of_value(|$it: &Self, $world| $value)),)*)?
                ]))
            }
        }
    )*};
}

/// Enums with no fields, as strings in snake case, both ways: `Type { variants };`.
macro_rules! words {
    ($($name:ident { $($variant:ident),* };)*) => {$(
        impl ToJson for $name {
            #[allow(unreachable_patterns)]
            fn to_json(&self, _: &World) -> Json {
                $crate::macros::word(match self {
                    $(Self::$variant => stringify!($variant),)*
                    _ => "Other",
                }).into()
            }

            fn shape() -> Shape {
                Shape::named(stringify!($name), || {
                    Shape::Either(vec![$(Shape::Word($crate::macros::word(stringify!($variant)))),*])
                })
            }
        }

        impl FromJson<'_> for $name {
            fn from_json(json: &Json, _: &World) -> Result<Self> {
                let all = [$(($crate::macros::word(stringify!($variant)), Self::$variant)),*];
                let found = all.iter().find(|(word, _)| json == word).map(|(_, it)| *it);
                found.ok_or_else(|| $crate::macros::none_of(&[$(stringify!($variant)),*], json))
            }

            fn shape() -> Shape {
                <Self as ToJson>::shape()
            }
        }
    )*};
}

/// Enums with fields, as objects whose `type` is the variant. Each variant is written as its pattern.
macro_rules! variants {
    ($($name:ident { $($variant:ident $({ $($field:ident),* })? $(($($part:ident),*))?),* $(,)? };)*) => {$(
        impl ToJson for $name {
            #[allow(unreachable_patterns)]
            fn to_json(&self, world: &World) -> Json {
                use $crate::macros::variant;
                match self {
                    $(Self::$variant $({ $($field,)* .. })? $(($($part),*))? => variant(stringify!($variant), vec![
                        $($((stringify!($field), $field.to_json(world)),)*)?
                        $($((stringify!($part), $part.to_json(world)),)*)?
                    ]),)*
                    _ => variant("Other", Vec::new()),
                }
            }

            fn shape() -> Shape {
                Shape::named(stringify!($name), || Shape::Either(vec![$(shape_of_variant!(
                    shape_of_field,
                    $variant,
                    Self::$variant $({ $($field,)* .. })? $(($($part),*))?,
                    $($($field)*)? $($($part)*)?
                )),*]))
            }
        }
    )*};
}

/// The same, as arguments.
macro_rules! choices {
    ($($name:ident { $($variant:ident $(($($part:ident),*))?),* $(,)? };)*) => {$(
        impl<'j> FromJson<'j> for $name {
            fn from_json(json: &'j Json, world: &World) -> Result<Self> {
                let (given, mut fields) = Fields::of_variant(json, world)?;
                $(if given == $crate::macros::word(stringify!($variant)) {
                    let choice = Self::$variant $(($(fields.get(stringify!($part), world)?),*))?;
                    return fields.finish().map(|()| choice);
                })*
                Err($crate::macros::none_of(&[$(stringify!($variant)),*], &given.into()))
            }

            fn shape() -> Shape {
                Shape::of_argument(stringify!($name), || $crate::macros::or_bare(vec![$(shape_of_variant!(
                    shape_of_given, $variant, Self::$variant $(($($part),*))?, $($($part)*)?
                )),*]))
            }
        }
    )*};
}

macro_rules! shape_of_variant {
    ($shape_of:ident, $variant:ident, $pattern:pat, $($field:ident)*) => {{
        #[allow(unused_variables)]
        let fields = vec![
            ("type", Shape::Word($crate::macros::word(stringify!($variant)))),
            $((
                stringify!($field),
                $crate::macros::$shape_of(|it: &Self| if let $pattern = it { Some($field) } else { None }),
            ),)*
        ];
        Shape::Record(fields)
    }};
}

/// Types that Rust makes with a builder, as objects: `Type(fields) = constructor, { field: Type => setter };`. The fields
/// that have a setter may be left out.
macro_rules! definitions {
    (|$world:ident| $(
        $name:ident($($first:ident: $first_type:ty),*) = $new:expr,
        { $($field:ident: $type:ty => $set:expr),* $(,)? };
    )*) => {$(
        impl<'j> FromJson<'j> for $name {
            fn from_json(json: &'j Json, $world: &World) -> Result<Self> {
                let mut fields = Fields::of(json)?;
                $(let $first: $first_type = fields.get(stringify!($first), $world)?;)*
                let def: Self = $new;
                $(let def = $crate::macros::set(def, fields.get::<Option<$type>>(stringify!($field), $world)?, $set);)*
                fields.finish().map(|()| def)
            }

            fn shape() -> Shape {
                Shape::of_argument(stringify!($name), || Shape::Record(vec![
                    $((stringify!($first), <$first_type as FromJson>::shape()),)*
                    $((stringify!($field), <Option<$type> as FromJson>::shape()),)*
                ]))
            }
        }
    )*};
}

/// Structs of parameters, which are answered whole and changed in part: `Type { fields };`.
macro_rules! parameters {
    ($($name:ident { $($field:ident),* };)*) => {$(
        records! { |it, world| $name { $($field),* }; }

        impl Adjustable for $name {
            fn adjust(&mut self, fields: &mut Fields<'_>, world: &World) -> Result<()> {
                $(self.$field = fields.get::<Option<_>>(stringify!($field), world)?.unwrap_or(self.$field);)*
                Ok(())
            }

            fn shape() -> Shape {
                Shape::of_argument(stringify!($name), || Shape::Record(vec![$((
                    stringify!($field),
                    $crate::macros::shape_of_given(|it: &Self| Some(&it.$field)).or(Shape::Null),
                )),*]))
            }
        }
    )*};
}

pub(crate) fn word(variant: &str) -> String {
    variant.to_snake_case()
}

pub(crate) fn variant(name: &str, fields: Vec<(&str, Json)>) -> Json {
    fields.into_iter().chain([("type", word(name).into())]).collect()
}

pub(crate) fn none_of(variants: &[&str], json: &Json) -> crate::CallError {
    let words = Vec::from_iter(variants.iter().map(|variant| word(variant))).join("`, `");
    crate::convert::unexpected(&format!("one of `{words}`"), json)
}

/// Any of these variants, or the bare type of one that has no other field.
pub(crate) fn or_bare(variants: Vec<Shape>) -> Shape {
    let bare = |variant: &Shape| match variant {
        Shape::Record(fields) => {
            <&[Field; 1]>::try_from(&fields[..]).ok().map(|[(_, word)]| word.clone())
        }
        _ => None,
    };
    Shape::Either(variants.iter().filter_map(bare).chain(variants.clone()).collect())
}

pub(crate) fn set<D, V>(def: D, value: Option<V>, setter: impl FnOnce(D, V) -> D) -> D {
    match value {
        Some(value) => setter(def, value),
        None => def,
    }
}

// These never call their closures. They are how a table names a field without having to repeat its type.

pub(crate) fn shape_of_field<S, T: ToJson>(_: impl Fn(&S) -> Option<&T>) -> Shape {
    T::shape()
}

pub(crate) fn shape_of_given<S, T: FromJson<'static>>(_: impl Fn(&S) -> Option<&T>) -> Shape {
    T::shape()
}

pub(crate) fn shape_of_value<S, T: ToJson>(_: impl Fn(&S, &World) -> T) -> Shape {
    T::shape()
}
