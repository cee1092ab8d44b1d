//! Made-up records that between them hold every field and variant of a schema.

use std::collections::BTreeMap;

use crate::persist::upgrade::encode;
use crate::persist::upgrade::saved_value::SavedValue;
use crate::persist::upgrade::schema::{Schema, Shape};

/// Every number is 0, and every list has one item. So a record that lists blocks lists one, and all ids
/// name the same character, settlement or event. Each use of an enum goes through its variants in turn.
pub(super) struct Samples<'a> {
    schema: &'a Schema,
    /// For each use of an enum, how often it has been sampled and how many variants it has.
    turns: BTreeMap<*const Shape, (usize, usize)>,
    /// The named types that are being sampled, outermost first.
    open: Vec<usize>,
}

impl<'a> Samples<'a> {
    pub(super) fn new(schema: &'a Schema) -> Self {
        Self { schema, turns: BTreeMap::new(), open: Vec::new() }
    }

    pub(super) fn bytes(&mut self, record: &str) -> Vec<u8> {
        let shape = self.schema.record(record).unwrap();
        encode::record(self.schema, record, &self.value(shape, shape)).unwrap()
    }

    /// Whether every variant has had its turn, wherever its enum is used.
    pub(super) fn is_complete(&self) -> bool {
        !self.turns.is_empty() && self.turns.values().all(|(turns, variants)| turns >= variants)
    }

    /// `usage` is where the schema names `shape`.
    fn value(&mut self, shape: &Shape, usage: &Shape) -> SavedValue {
        // A type that contains itself is followed once round.
        let is_deep =
            self.open.iter().any(|it| self.open.iter().filter(|own| *own == it).count() > 2);
        match shape {
            Shape::Bool => true.into(),
            Shape::U8 | Shape::U16 | Shape::U32 | Shape::U64 => 0.into(),
            Shape::I8 | Shape::I16 | Shape::I32 | Shape::I64 => 0.into(),
            Shape::F32 => SavedValue::F32(0.0),
            Shape::F64 => SavedValue::F64(0.0),
            Shape::Text => "".into(),
            Shape::Bytes => SavedValue::Bytes(Vec::new()),
            Shape::Option(_) if is_deep => SavedValue::NONE,
            Shape::List(_) if is_deep => SavedValue::EMPTY,
            Shape::Option(inner) => SavedValue::some(self.value(inner, inner)),
            Shape::List(item) => vec![self.value(item, item)].into(),
            Shape::Nested(inner) => self.value(inner, inner),
            Shape::Tuple(items) => Vec::from_iter(items.iter().map(|it| self.value(it, it))).into(),
            Shape::Struct(fields) => {
                SavedValue::of(fields.iter().map(|(name, shape)| (*name, self.value(shape, shape))))
            }
            Shape::Enum(variants) => {
                let (turns, _) = self.turns.entry(usage).or_insert((0, variants.len()));
                let (name, shape) = &variants[*turns % variants.len()];
                *turns += 1;
                SavedValue::Variant(name, Box::new(self.value(shape, shape)))
            }
            Shape::Named(position) => {
                self.open.push(*position);
                let value = self.value(&self.schema.types[*position].1, shape);
                self.open.pop();
                value
            }
        }
    }
}
