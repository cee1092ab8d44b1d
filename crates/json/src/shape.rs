//! The types of JSON values, from which the declarations for TypeScript and GDScript are made.

/// Which JSON values an argument or an answer can be.
#[derive(Clone, Debug)]
pub enum Shape {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool,
    /// A whole number that a double holds exactly.
    Integer,
    /// Any number.
    Number,
    /// Any string.
    Text,
    /// Just this string.
    Word(String),
    /// An array of any length.
    List(Box<Shape>),
    /// An array of just these.
    Tuple(Vec<Shape>),
    /// An object with these fields.
    Record(Vec<Field>),
    /// An object with any keys.
    Map(Box<Shape>),
    /// Any one of these.
    Either(Vec<Shape>),
    /// A shape that has a name. It is made when it is asked for, since it may contain itself.
    Named(String, fn() -> Shape),
}

/// A field of an object, or a parameter of a call, with its name.
pub type Field = (&'static str, Shape);

impl Shape {
    /// Whether the value can be `null`. An argument or a field of an argument that can, can also be left out.
    pub fn is_optional(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Either(shapes) => shapes.iter().any(Self::is_optional),
            Self::Named(_, shape) => shape().is_optional(),
            _ => false,
        }
    }

    pub(crate) fn named(name: &str, shape: fn() -> Self) -> Self {
        Self::Named(name.to_owned(), shape)
    }

    /// The shape of the Rust type `name` as an argument. That can differ from its shape as an answer, and so is
    /// called `TieDef` for `Tie`.
    pub(crate) fn of_argument(name: &str, shape: fn() -> Self) -> Self {
        let is_only_given = name.ends_with("Def") || name.ends_with("Query");
        Self::Named(if is_only_given { name.to_owned() } else { format!("{name}Def") }, shape)
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self::Either(vec![self, other])
    }
}
