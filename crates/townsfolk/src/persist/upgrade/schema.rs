//! The names and types of all that one format saves, read from a `.schema` file.

use std::collections::BTreeMap;

use super::saved_value::Mismatch;

/// The name of a record, a type, a field or a variant.
pub(super) type Name = &'static str;

pub(super) struct Schema {
    /// What each kind of block holds, and a recording's log and inputs.
    records: BTreeMap<Name, Shape>,
    /// A [`Shape::Named`] is a position in this list.
    pub(super) types: Vec<(Name, Shape)>,
}

/// How a value is laid out.
pub(super) enum Shape {
    Bool,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    Text,
    Bytes,
    Option(Box<Shape>),
    /// A sequence or a set. A map is a list of pairs.
    List(Box<Shape>),
    /// A tuple or an array. The empty tuple is what a unit variant holds.
    Tuple(Vec<Shape>),
    /// Bytes that hold a record of their own.
    Nested(Box<Shape>),
    Struct(Vec<(Name, Shape)>),
    Enum(Vec<(Name, Shape)>),
    Named(usize),
}

/// Reads the shape at the start of `rest`.
struct Parser<'a> {
    rest: &'static str,
    positions: &'a BTreeMap<Name, usize>,
}

impl Schema {
    pub(super) fn parse(text: &'static str) -> Result<Self, Mismatch> {
        let lines = || text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let declared = lines().filter_map(|line| match line.split_once(' ')? {
            ("struct" | "enum" | "type", rest) => rest.split(' ').next(),
            _ => None,
        });
        let positions = declared.zip(0..).collect();
        let mut schema = Self { records: BTreeMap::new(), types: Vec::new() };
        for line in lines() {
            schema
                .add(line, &positions)
                .ok_or_else(|| Mismatch::new(format!("a schema has the bad line `{line}`")))?;
        }
        Ok(schema)
    }

    pub(super) fn record(&self, name: &str) -> Result<&Shape, Mismatch> {
        let missing = || Mismatch::new(format!("the schema has no record `{name}`"));
        self.records.get(name).ok_or_else(missing)
    }

    /// `None` if the line is malformed.
    fn add(&mut self, line: &'static str, positions: &BTreeMap<Name, usize>) -> Option<()> {
        let shape = |rest| {
            let mut parser = Parser { rest, positions };
            parser.shape().filter(|_| parser.rest.is_empty())
        };
        let definition = |rest: &'static str| {
            rest.split_once(" = ").and_then(|(name, rest)| Some((name, shape(rest)?)))
        };
        match line.split_once(' ')? {
            ("record", rest) => self.records.extend([definition(rest)?]),
            ("type", rest) => self.types.push(definition(rest)?),
            ("struct", name) => self.types.push((name, Shape::Struct(Vec::new()))),
            ("enum", name) => self.types.push((name, Shape::Enum(Vec::new()))),
            ("", member) => {
                let (_, Shape::Struct(members) | Shape::Enum(members)) = self.types.last_mut()?
                else {
                    return None;
                };
                let (name, rest) = member.split_once(": ").unwrap_or((member, "()"));
                members.push((name.trim_start(), shape(rest)?));
            }
            _ => return None,
        }
        Some(())
    }
}

impl Parser<'_> {
    fn shape(&mut self) -> Option<Shape> {
        let end = self.rest.find(['<', '>', '(', ')', ',']).unwrap_or(self.rest.len());
        let word;
        (word, self.rest) = self.rest.split_at(end);
        let mut only = || self.list('<', '>')?.pop().map(Box::new);
        Some(match word {
            "bool" => Shape::Bool,
            "u8" => Shape::U8,
            "u16" => Shape::U16,
            "u32" => Shape::U32,
            "u64" => Shape::U64,
            "i8" => Shape::I8,
            "i16" => Shape::I16,
            "i32" => Shape::I32,
            "i64" => Shape::I64,
            "f32" => Shape::F32,
            "f64" => Shape::F64,
            "str" => Shape::Text,
            "bytes" => Shape::Bytes,
            "option" => Shape::Option(only()?),
            "list" => Shape::List(only()?),
            "nested" => Shape::Nested(only()?),
            "map" => Shape::List(Box::new(Shape::Tuple(self.list('<', '>')?))),
            "" => Shape::Tuple(self.list('(', ')')?),
            name => Shape::Named(*self.positions.get(name)?),
        })
    }

    fn list(&mut self, open: char, close: char) -> Option<Vec<Shape>> {
        self.rest = self.rest.strip_prefix(open)?;
        let mut shapes = Vec::new();
        while !self.rest.starts_with(close) {
            if !shapes.is_empty() {
                self.rest = self.rest.strip_prefix(", ")?;
            }
            shapes.push(self.shape()?);
        }
        self.rest = self.rest.strip_prefix(close)?;
        Some(shapes)
    }
}
