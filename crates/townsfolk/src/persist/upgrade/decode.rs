//! From postcard bytes to a [`SavedValue`], by a schema. The bytes may be forged.

use serde::Deserialize;

use super::saved_value::{Mismatch, SavedValue};
use super::schema::{Schema, Shape};
use super::steps::Steps;

/// How deep values may lie within each other. It keeps a forged record from overflowing the stack.
const DEEPEST: usize = 200;

struct Decoder<'a> {
    schema: &'a Schema,
    steps: &'a Steps,
    rest: &'a [u8],
}

/// The `record` that is all of `bytes`, after `steps`.
pub(super) fn whole(
    schema: &Schema,
    steps: &Steps,
    record: &str,
    bytes: &[u8],
) -> Result<SavedValue, Mismatch> {
    let decoder = Decoder { schema, steps, rest: bytes };
    decoder.whole(schema.record(record)?, 0).map_err(|it| it.within(record))
}

/// The `record` that `bytes` begin with, after `steps`, and the bytes that follow it.
pub(super) fn first<'a>(
    schema: &'a Schema,
    steps: &'a Steps,
    record: &str,
    bytes: &'a [u8],
) -> Result<(SavedValue, &'a [u8]), Mismatch> {
    let mut decoder = Decoder { schema, steps, rest: bytes };
    let value = decoder.value(schema.record(record)?, 0).map_err(|it| it.within(record))?;
    Ok((value, decoder.rest))
}

impl<'a> Decoder<'a> {
    fn whole(mut self, shape: &Shape, depth: usize) -> Result<SavedValue, Mismatch> {
        let value = self.value(shape, depth)?;
        match self.rest.len() {
            0 => Ok(value),
            left => Err(Mismatch::new(format!("{left} bytes are left over"))),
        }
    }

    fn value(&mut self, shape: &Shape, depth: usize) -> Result<SavedValue, Mismatch> {
        if depth > DEEPEST {
            return Err(Mismatch::new("values are nested too deeply"));
        }
        let depth = depth + 1;
        Ok(match shape {
            Shape::Bool => self.plain::<bool>()?.into(),
            Shape::U8 => self.plain::<u8>()?.into(),
            Shape::U16 => self.plain::<u16>()?.into(),
            Shape::U32 => self.plain::<u32>()?.into(),
            Shape::U64 => self.plain::<u64>()?.into(),
            Shape::I8 => self.plain::<i8>()?.into(),
            Shape::I16 => self.plain::<i16>()?.into(),
            Shape::I32 => self.plain::<i32>()?.into(),
            Shape::I64 => self.plain::<i64>()?.into(),
            Shape::F32 => self.plain::<f32>()?.into(),
            Shape::F64 => self.plain::<f64>()?.into(),
            Shape::Text => self.plain::<&str>()?.into(),
            Shape::Bytes => SavedValue::Bytes(self.plain::<&[u8]>()?.to_vec()),
            Shape::Option(inner) => match self.plain()? {
                true => SavedValue::some(self.value(inner, depth)?),
                false => SavedValue::NONE,
            },
            Shape::List(item) => {
                let length: usize = self.plain()?;
                if length > self.rest.len() {
                    return Err(Mismatch::new("a list is longer than its record"));
                }
                self.items(std::iter::repeat_n(&**item, length), depth)?
            }
            Shape::Tuple(items) => self.items(items.iter(), depth)?,
            Shape::Nested(inner) => Self { rest: self.plain()?, ..*self }.whole(inner, depth)?,
            Shape::Struct(fields) => {
                let mut values = Vec::with_capacity(fields.len());
                for (name, shape) in fields {
                    let value = self.value(shape, depth);
                    values.push((*name, value.map_err(|it| it.within(format_args!(".{name}")))?));
                }
                SavedValue::Struct(values)
            }
            Shape::Enum(variants) => {
                let number: u32 = self.plain()?;
                let (name, shape) = variants
                    .get(number as usize)
                    .ok_or_else(|| Mismatch::new(format!("there is no variant {number}")))?;
                let value = self.value(shape, depth);
                let value = value.map_err(|it| it.within(format_args!("::{name}")))?;
                SavedValue::Variant(name, Box::new(value))
            }
            Shape::Named(position) => {
                let (name, shape) = &self.schema.types[*position];
                let mut value = self.value(shape, depth)?;
                self.steps.apply(name, &mut value)?;
                value
            }
        })
    }

    fn items<'s>(
        &mut self,
        shapes: impl ExactSizeIterator<Item = &'s Shape>,
        depth: usize,
    ) -> Result<SavedValue, Mismatch> {
        // A long list grows with what is really there, whatever its length claims.
        let mut items = Vec::with_capacity(shapes.len().min(64));
        for (at, shape) in shapes.enumerate() {
            items.push(self.value(shape, depth).map_err(|it| it.within(format_args!("[{at}]")))?);
        }
        Ok(SavedValue::List(items))
    }

    fn plain<T: Deserialize<'a>>(&mut self) -> Result<T, Mismatch> {
        let (value, rest) = postcard::take_from_bytes(self.rest)
            .map_err(|error| Mismatch::new(format!("the bytes make no sense ({error})")))?;
        self.rest = rest;
        Ok(value)
    }
}
