//! A saved record as a tree of named values, which is what a migration works on.
#![allow(dead_code, reason = "a migration uses only the operations that it needs")]

use std::fmt::{self, Display};

use townsfolk_store::FormatError;

use super::schema::Name;

/// It has no type names, so renaming a type changes nothing here. A newtype such as `NpcId(u32)` is the
/// value inside it, and so is a nested record.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum SavedValue {
    Bool(bool),
    /// An integer of any width.
    Int(i128),
    F32(f32),
    F64(f64),
    Text(String),
    Bytes(Vec<u8>),
    Option(Option<Box<SavedValue>>),
    /// A sequence, set, tuple or array. A map is a list of `[key, value]` lists.
    List(Vec<SavedValue>),
    /// The order of the fields does not matter.
    Struct(Fields),
    Variant(Name, Box<SavedValue>),
}

type Fields = Vec<(Name, SavedValue)>;

/// A value or some bytes do not fit a schema or a step. The file is forged, or the migration has a gap.
#[derive(Debug)]
pub(super) struct Mismatch {
    /// Where in the record, such as `ledger.timers.set[3].due`.
    path: String,
    problem: String,
}

impl SavedValue {
    pub(super) const NONE: Self = Self::Option(None);
    /// An empty sequence, set or map.
    pub(super) const EMPTY: Self = Self::List(Vec::new());

    pub(super) fn some(value: impl Into<Self>) -> Self {
        Self::Option(Some(Box::new(value.into())))
    }

    /// A struct with these fields.
    pub(super) fn of(fields: impl IntoIterator<Item = (Name, Self)>) -> Self {
        Self::Struct(Vec::from_iter(fields))
    }

    /// A variant that holds nothing.
    pub(super) fn unit_variant(name: Name) -> Self {
        Self::Variant(name, Box::new(Self::EMPTY))
    }

    /// The value at a `path` of fields and positions, such as `"atlas.sites.0.key"`.
    pub(super) fn get(&self, path: &str) -> Result<&Self, Mismatch> {
        path.split('.').try_fold(self, |value, part| match value {
            Self::Struct(fields) => Ok(&fields[position(fields, part)?].1),
            Self::List(items) => Ok(&items[index(items, part)?]),
            other => Err(other.is_not(format_args!("something with a `{part}`"))),
        })
    }

    /// The value at a `path` of fields and positions, to be changed.
    pub(super) fn get_mut(&mut self, path: &str) -> Result<&mut Self, Mismatch> {
        path.split('.').try_fold(self, |value, part| match value {
            Self::Struct(fields) => position(fields, part).map(|at| &mut fields[at].1),
            Self::List(items) => index(items, part).map(|at| &mut items[at]),
            other => Err(other.is_not(format_args!("something with a `{part}`"))),
        })
    }

    /// Removes the field at `path` from its struct, and returns its value.
    pub(super) fn take(&mut self, path: &str) -> Result<Self, Mismatch> {
        let (fields, name) = self.parent(path)?;
        Ok(fields.remove(position(fields, name)?).1)
    }

    /// Adds the field at `path`, which its struct must not have yet.
    pub(super) fn put(&mut self, path: Name, value: impl Into<Self>) -> Result<(), Mismatch> {
        let (fields, name) = self.parent(path)?;
        if fields.iter().any(|(own, _)| *own == name) {
            return Err(Mismatch::new(format!("there is already a field `{name}`")));
        }
        fields.push((name, value.into()));
        Ok(())
    }

    /// This integer, as a `T`.
    pub(super) fn int<T: TryFrom<i128>>(&self) -> Result<T, Mismatch> {
        let Self::Int(int) = *self else { return Err(self.is_not("an integer")) };
        T::try_from(int).map_err(|_| Mismatch::new(format!("{int} is out of range")))
    }

    pub(super) fn option(&self) -> Result<Option<&Self>, Mismatch> {
        let Self::Option(option) = self else { return Err(self.is_not("an option")) };
        Ok(option.as_deref())
    }

    pub(super) fn items(&self) -> Result<&[Self], Mismatch> {
        if let Self::List(items) = self { Ok(items) } else { Err(self.is_not("a list")) }
    }

    pub(super) fn items_mut(&mut self) -> Result<&mut Vec<Self>, Mismatch> {
        if let Self::List(items) = self { Ok(items) } else { Err(self.is_not("a list")) }
    }

    pub(super) fn into_items(self) -> Result<Vec<Self>, Mismatch> {
        if let Self::List(items) = self { Ok(items) } else { Err(self.is_not("a list")) }
    }

    pub(super) fn fields_mut(&mut self) -> Result<&mut Fields, Mismatch> {
        if let Self::Struct(fields) = self { Ok(fields) } else { Err(self.is_not("a struct")) }
    }

    /// The error for finding this value where `expected` belongs.
    pub(super) fn is_not(&self, expected: impl Display) -> Mismatch {
        let found = match self {
            Self::Bool(_) => "a bool",
            Self::Int(_) => "an integer",
            Self::F32(_) => "an f32",
            Self::F64(_) => "an f64",
            Self::Text(_) => "text",
            Self::Bytes(_) => "bytes",
            Self::Option(_) => "an option",
            Self::List(_) => "a list or tuple",
            Self::Struct(_) => "a struct",
            Self::Variant(..) => "a variant",
        };
        Mismatch::new(format!("found {found}, and expected {expected}"))
    }

    /// The fields of the struct in which `path` ends, and the last name of `path`.
    fn parent<'a>(&mut self, path: &'a str) -> Result<(&mut Fields, &'a str), Mismatch> {
        match path.rsplit_once('.') {
            Some((parent, name)) => Ok((self.get_mut(parent)?.fields_mut()?, name)),
            None => Ok((self.fields_mut()?, path)),
        }
    }
}

fn position(fields: &[(Name, SavedValue)], name: &str) -> Result<usize, Mismatch> {
    fields.iter().position(|(own, _)| *own == name).ok_or_else(|| {
        let names = Vec::from_iter(fields.iter().map(|(own, _)| *own)).join(", ");
        Mismatch::new(format!("there is no field `{name}` among: {names}"))
    })
}

fn index(items: &[SavedValue], part: &str) -> Result<usize, Mismatch> {
    let missing = || Mismatch::new(format!("a list of {} has no item `{part}`", items.len()));
    part.parse().ok().filter(|at| *at < items.len()).ok_or_else(missing)
}

macro_rules! value_from {
    ($($variant:ident: $($from:ty),*;)*) => {$($(
        impl From<$from> for SavedValue {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

value_from! {
    Bool: bool;
    Int: u8, u16, u32, u64, i8, i16, i32, i64;
    F32: f32;
    F64: f64;
    Text: &str, String;
    List: Vec<SavedValue>;
}

impl Mismatch {
    pub(super) fn new(problem: impl Into<String>) -> Self {
        Self { path: String::new(), problem: problem.into() }
    }

    /// The same mismatch, with `outer` put at the start of its path.
    pub(super) fn within(self, outer: impl Display) -> Self {
        Self { path: format!("{outer}{}", self.path), ..self }
    }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => f.write_str(&self.problem),
            path => write!(f, "at `{path}`, {}", self.problem),
        }
    }
}

impl From<Mismatch> for FormatError {
    fn from(mismatch: Mismatch) -> Self {
        Self::Damaged(format!("a record cannot be upgraded: {mismatch}"))
    }
}
