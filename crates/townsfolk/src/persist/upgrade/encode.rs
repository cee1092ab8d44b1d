//! From a [`SavedValue`] to postcard bytes, by a schema. Fields and variants are matched by name.

use serde::Serialize;

use super::saved_value::{Mismatch, SavedValue};
use super::schema::{Name, Schema, Shape};

struct Encoder<'a> {
    schema: &'a Schema,
    bytes: Vec<u8>,
}

/// The bytes of `value`, which must have just the fields that `schema` gives `record`.
pub(super) fn record(
    schema: &Schema,
    record: &str,
    value: &SavedValue,
) -> Result<Vec<u8>, Mismatch> {
    bytes(schema, schema.record(record)?, value).map_err(|it| it.within(record))
}

fn bytes(schema: &Schema, shape: &Shape, value: &SavedValue) -> Result<Vec<u8>, Mismatch> {
    let mut encoder = Encoder { schema, bytes: Vec::new() };
    encoder.value(shape, value).map(|()| encoder.bytes)
}

impl Encoder<'_> {
    fn value(&mut self, shape: &Shape, value: &SavedValue) -> Result<(), Mismatch> {
        match (shape, value) {
            (Shape::Named(position), _) => self.value(&self.schema.types[*position].1, value),
            (Shape::Nested(inner), _) => self.plain(bytes(self.schema, inner, value)?),
            (Shape::U8, _) => self.plain(value.int::<u8>()?),
            (Shape::U16, _) => self.plain(value.int::<u16>()?),
            (Shape::U32, _) => self.plain(value.int::<u32>()?),
            (Shape::U64, _) => self.plain(value.int::<u64>()?),
            (Shape::I8, _) => self.plain(value.int::<i8>()?),
            (Shape::I16, _) => self.plain(value.int::<i16>()?),
            (Shape::I32, _) => self.plain(value.int::<i32>()?),
            (Shape::I64, _) => self.plain(value.int::<i64>()?),
            (Shape::Bool, SavedValue::Bool(value)) => self.plain(value),
            (Shape::F32, SavedValue::F32(value)) => self.plain(value),
            (Shape::F64, SavedValue::F64(value)) => self.plain(value),
            (Shape::Text, SavedValue::Text(value)) => self.plain(value),
            (Shape::Bytes, SavedValue::Bytes(value)) => self.plain(value),
            (Shape::Option(inner), SavedValue::Option(value)) => {
                self.plain(value.is_some())?;
                value.iter().try_for_each(|value| self.value(inner, value))
            }
            (Shape::List(item), SavedValue::List(items)) => {
                self.plain(items.len())?;
                self.items(std::iter::repeat(&**item), items)
            }
            (Shape::Tuple(shapes), SavedValue::List(items)) if shapes.len() == items.len() => {
                self.items(shapes.iter(), items)
            }
            (Shape::Struct(shapes), SavedValue::Struct(fields)) => self.fields(shapes, fields),
            (Shape::Enum(variants), SavedValue::Variant(name, value)) => {
                let number = variants.iter().position(|(own, _)| own == name).ok_or_else(|| {
                    Mismatch::new(format!("the variant `{name}` is not in today's format"))
                })?;
                self.plain(number)?;
                let written = self.value(&variants[number].1, value);
                written.map_err(|it| it.within(format_args!("::{name}")))
            }
            (Shape::Bool, _) => Err(value.is_not("a bool")),
            (Shape::F32, _) => Err(value.is_not("an f32")),
            (Shape::F64, _) => Err(value.is_not("an f64")),
            (Shape::Text, _) => Err(value.is_not("text")),
            (Shape::Bytes, _) => Err(value.is_not("bytes")),
            (Shape::Option(_), _) => Err(value.is_not("an option")),
            (Shape::List(_), _) => Err(value.is_not("a list")),
            (Shape::Tuple(items), _) => Err(value.is_not(format!("a tuple of {}", items.len()))),
            (Shape::Struct(_), _) => Err(value.is_not("a struct")),
            (Shape::Enum(_), _) => Err(value.is_not("a variant")),
        }
    }

    fn items<'s>(
        &mut self,
        shapes: impl Iterator<Item = &'s Shape>,
        items: &[SavedValue],
    ) -> Result<(), Mismatch> {
        shapes.zip(items).enumerate().try_for_each(|(at, (shape, item))| {
            self.value(shape, item).map_err(|it| it.within(format_args!("[{at}]")))
        })
    }

    fn fields(
        &mut self,
        shapes: &[(Name, Shape)],
        fields: &[(Name, SavedValue)],
    ) -> Result<(), Mismatch> {
        let unlike = || {
            let (missing, left) = (only_in(shapes, fields), only_in(fields, shapes));
            Mismatch::new(format!("fields are missing: [{missing}], and left over: [{left}]"))
        };
        if shapes.len() != fields.len() {
            return Err(unlike());
        }
        shapes.iter().try_for_each(|(name, shape)| {
            let (_, value) = fields.iter().find(|(own, _)| own == name).ok_or_else(unlike)?;
            self.value(shape, value).map_err(|it| it.within(format_args!(".{name}")))
        })
    }

    fn plain(&mut self, value: impl Serialize) -> Result<(), Mismatch> {
        let written = postcard::to_io(&value, &mut self.bytes);
        written.map(drop).map_err(|error| Mismatch::new(error.to_string()))
    }
}

/// The names that are in `these` and not in `those`.
fn only_in<A, B>(these: &[(Name, A)], those: &[(Name, B)]) -> String {
    let names = these.iter().map(|(name, _)| *name);
    Vec::from_iter(names.filter(|name| those.iter().all(|(other, _)| other != name))).join(", ")
}
