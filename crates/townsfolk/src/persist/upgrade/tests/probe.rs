//! A deserializer that finds out what a type asks for at one place inside it.
//!
//! It goes straight down a path and stops, so it need not make up a whole value. That matters because some
//! saved types check themselves as they are read, and would refuse a made-up value.

use std::any::type_name;

use serde::de::value::{StrDeserializer, U32Deserializer};
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

type Names = &'static [&'static str];

/// The positions of the fields, variants and items to go down through. With `None`, it gives the simplest
/// value that it can, which is how it gets past the earlier items of a tuple.
#[derive(Clone, Copy)]
pub(super) struct Probe<'a>(pub(super) Option<&'a [usize]>);

/// What was asked for at the end of the path.
#[derive(Debug)]
pub(super) enum Asked {
    Plain(&'static str),
    Option,
    List,
    /// Bytes that hold a list.
    PackedList,
    Map,
    Tuple(usize),
    Newtype(RustType),
    TupleStruct(RustType, usize),
    Struct(RustType, Names),
    Enum(RustType, Names),
    VariantFields(Names),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RustType {
    pub(super) name: &'static str,
    /// With its module and its parameters, which tell apart the types that share a name.
    pub(super) path: &'static str,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Stop {
    #[error("{0:?}")]
    Found(Asked),
    #[error("{0}")]
    Refused(String),
}

/// Items of a sequence or a tuple, or the key and the value of a map.
struct Items<'a> {
    at: usize,
    count: usize,
    path: Option<&'a [usize]>,
}

/// One field of a struct.
struct Field<'a>(&'static str, Probe<'a>);

struct Variant<'a>(usize, Probe<'a>);

impl de::Error for Stop {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self::Refused(message.to_string())
    }
}

fn rust_type<T>(name: &'static str) -> RustType {
    RustType { name, path: type_name::<T>() }
}

impl<'a> Probe<'a> {
    /// Stops if the path ends here. Otherwise it gives the position to go down through, and the probe for it.
    fn descend(self, asked: Asked) -> Result<(usize, Self), Stop> {
        match self.0 {
            Some([]) => Err(Stop::Found(asked)),
            Some([at, rest @ ..]) => Ok((*at, Self(Some(rest)))),
            None => Ok((0, self)),
        }
    }

    fn items(self, asked: Asked, count: usize) -> Result<Items<'a>, Stop> {
        self.descend(asked).map(|_| Items { at: 0, count, path: self.0 })
    }

    fn fields<'de, V: Visitor<'de>>(
        self,
        asked: Asked,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        match self.descend(asked)? {
            (_, Self(None)) => visitor.visit_seq(Items { at: 0, count: fields.len(), path: None }),
            (at, probe) => visitor.visit_map(Field(fields[at], probe)),
        }
    }
}

macro_rules! plain {
    ($($method:ident $name:literal $visit:ident($value:expr);)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
            self.descend(Asked::Plain($name)).and_then(|_| visitor.$visit($value))
        }
    )*};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Stop;

    plain! {
        deserialize_bool "bool" visit_bool(false);
        deserialize_u8 "u8" visit_u8(1);
        deserialize_u16 "u16" visit_u16(1);
        deserialize_u32 "u32" visit_u32(1);
        deserialize_u64 "u64" visit_u64(1);
        deserialize_i8 "i8" visit_i8(1);
        deserialize_i16 "i16" visit_i16(1);
        deserialize_i32 "i32" visit_i32(1);
        deserialize_i64 "i64" visit_i64(1);
        deserialize_f32 "f32" visit_f32(1.0);
        deserialize_f64 "f64" visit_f64(1.0);
        deserialize_str "str" visit_borrowed_str("");
        deserialize_string "str" visit_borrowed_str("");
        deserialize_bytes "bytes" visit_borrowed_bytes(&[]);
        deserialize_byte_buf "bytes" visit_borrowed_bytes(&[]);
    }

    serde::forward_to_deserialize_any!(i128 u128 char identifier ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Stop> {
        Err(Stop::Refused(format!(
            "a schema cannot describe `{}`: it has no chars, 128-bit integers, or untagged or flattened types",
            type_name::<V::Value>()
        )))
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.descend(Asked::Tuple(0)).and_then(|_| visitor.visit_unit())
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        match self.descend(Asked::Option)? {
            (_, Self(None)) => visitor.visit_none(),
            (_, probe) => visitor.visit_some(probe),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_seq(self.items(Asked::List, usize::from(self.0.is_some()))?)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_map(self.items(Asked::Map, 2 * usize::from(self.0.is_some()))?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_seq(self.items(Asked::Tuple(len), len)?)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        if name == "PackedList" {
            return visitor
                .visit_seq(self.items(Asked::PackedList, usize::from(self.0.is_some()))?);
        }
        visitor.visit_newtype_struct(self.descend(Asked::Newtype(rust_type::<V::Value>(name)))?.1)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_seq(self.items(Asked::TupleStruct(rust_type::<V::Value>(name), len), len)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.fields(Asked::Struct(rust_type::<V::Value>(name), fields), fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let (at, probe) = self.descend(Asked::Enum(rust_type::<V::Value>(name), variants))?;
        visitor.visit_enum(Variant(at, probe))
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Stop;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Stop> {
        if self.at == self.count {
            return Ok(None);
        }
        let path = self.path.and_then(|path| path.strip_prefix(&[self.at]));
        self.at += 1;
        seed.deserialize(Probe(path)).map(Some)
    }
}

impl<'de> MapAccess<'de> for Items<'_> {
    type Error = Stop;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Stop> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Stop> {
        self.next_element_seed(seed)?.ok_or_else(|| de::Error::custom("a value without a key"))
    }
}

impl<'de> MapAccess<'de> for Field<'_> {
    type Error = Stop;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Stop> {
        seed.deserialize(StrDeserializer::new(self.0)).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Stop> {
        seed.deserialize(self.1)
    }
}

impl<'de, 'a> EnumAccess<'de> for Variant<'a> {
    type Error = Stop;
    type Variant = Probe<'a>;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Probe<'a>), Stop> {
        Ok((seed.deserialize(U32Deserializer::new(self.0 as u32))?, self.1))
    }
}

impl<'de> VariantAccess<'de> for Probe<'_> {
    type Error = Stop;

    fn unit_variant(self) -> Result<(), Stop> {
        self.descend(Asked::Tuple(0)).map(drop)
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Stop> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Stop> {
        self.deserialize_tuple(len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Stop> {
        self.fields(Asked::VariantFields(fields), fields, visitor)
    }
}
