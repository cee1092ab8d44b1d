//! A game's own facts: what content says of each, and what each is now.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Catalog, EventId, NpcId, PlaceId, SettlementId, Subject, ThingId, VarId, spelling};

/// Creates a variable.
///
/// Inside the engine every value is a **level**, an `f32`: 0 or 1 for a `bool`, the number itself, or the
/// digest of a word. So one comparison serves all three.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VarDef {
    /// What content calls it.
    pub key: String,
    /// What has one.
    pub of: VarOf,
    /// The values that it can have.
    pub kind: VarKind,
    /// Who knows its value.
    pub known: Known,
    /// Its level until it is set. Someone who knows nothing of it takes it to have this.
    pub default: f32,
    /// How long a value that has been seen is remembered, 0 to 1.
    pub striking: f32,
    /// Whether any condition in content asks about it. If none does, a change concerns no one.
    pub is_read: bool,
}

/// What has a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is the variant of `VarHolder` with its name")]
pub enum VarOf {
    World,
    Settlement,
    Place,
    Thing,
    Person,
    Event,
}

/// The values that a variable can have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum VarKind {
    /// True or false.
    Bool,
    /// A number, from the first of these to the second.
    Number(f32, f32),
    /// One of these words.
    Choice(Vec<String>),
}

/// Who knows a variable's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Known {
    /// Everyone, at once.
    ByAll,
    /// Whoever sees its holder, or is told. They may be out of date.
    OnSight,
    /// The person who has it, or who carries the thing that has it.
    ByHolder,
    /// No one. Only the game, and the ruling on a deed, go by it.
    ByNoOne,
}

/// Whose variable it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum VarHolder {
    /// The whole world's.
    World,
    /// One settlement's.
    Settlement(SettlementId),
    /// One place's.
    Place(PlaceId),
    /// One thing's, or one pile's.
    Thing(ThingId),
    /// One character's, living or dead.
    Person(NpcId),
    /// One event's, for as long as anyone remembers it.
    Event(EventId),
}

/// The value of a variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum VarValue {
    /// Of a variable whose `type` is `bool`.
    Bool(bool),
    /// Of a variable whose `type` is `number`.
    Number(f32),
    /// Of a variable whose `type` is a list of words.
    Word(String),
}

/// The level of each variable that has been set, except those of things, which each thing has with it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Levels(pub BTreeMap<(VarHolder, VarId), f32>);

/// The variables that are known by all. A mind is handed this, and never the [`Levels`].
#[derive(Clone, Copy)]
pub struct PublicLevels<'a> {
    levels: &'a Levels,
    reads: Option<&'a Reads>,
}

/// The variables that a mind has asked about in one thought, each once.
pub type Reads = RefCell<Vec<(VarHolder, VarId)>>;

impl VarDef {
    /// The level that stands for `value`, if this variable can have it.
    pub fn level(&self, value: &VarValue) -> Option<f32> {
        let level = match (&self.kind, value) {
            (VarKind::Bool, VarValue::Bool(value)) => f32::from(*value),
            // Adding 0 turns -0 into 0, so that equal numbers have equal bits.
            (VarKind::Number(..), VarValue::Number(number)) => number + 0.0,
            (VarKind::Choice(_), VarValue::Word(word)) => VarKind::level_of(word),
            _ => return None,
        };
        self.value(level).map(|_| level)
    }

    /// The value that `level` stands for, if this variable can have it.
    pub fn value(&self, level: f32) -> Option<VarValue> {
        match &self.kind {
            VarKind::Bool => Some(VarValue::Bool(level != 0.0)),
            VarKind::Number(least, most) => {
                (*least..=*most).contains(&level).then_some(VarValue::Number(level))
            }
            VarKind::Choice(words) => words
                .iter()
                .find(|word| VarKind::level_of(word) == level)
                .cloned()
                .map(VarValue::Word),
        }
    }

    /// `level`, or if this is a number, the nearest that is within its range.
    pub fn nearest(&self, level: f32) -> f32 {
        match self.kind {
            VarKind::Number(least, most) => level.max(least).min(most) + 0.0,
            _ => level,
        }
    }
}

impl VarKind {
    /// The level of a word: a whole number that an `f32` holds exactly. It does not depend on the other words
    /// in the list, so a patch can add and reorder words without touching a memory.
    #[doc(hidden)]
    pub fn level_of(word: &str) -> f32 {
        (xxh3_64(spelling::fold(word).as_bytes()) >> 40) as f32
    }
}

impl VarOf {
    /// Each, with what content calls it.
    pub const ALL: [(&str, Self); 6] = [
        ("world", Self::World),
        ("settlement", Self::Settlement),
        ("place", Self::Place),
        ("thing", Self::Thing),
        ("person", Self::Person),
        ("event", Self::Event),
    ];

    /// What content calls it.
    pub fn key(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

impl VarHolder {
    /// What sort of holder this is.
    #[doc(hidden)]
    pub fn sort(self) -> VarOf {
        match self {
            Self::World => VarOf::World,
            Self::Settlement(_) => VarOf::Settlement,
            Self::Place(_) => VarOf::Place,
            Self::Thing(_) => VarOf::Thing,
            Self::Person(_) => VarOf::Person,
            Self::Event(_) => VarOf::Event,
        }
    }

    /// The subject that memories of its variables hang from. A settlement's hang from its first place.
    #[doc(hidden)]
    pub fn subject(self) -> Option<Subject> {
        match self {
            Self::World => None,
            Self::Settlement(settlement) => Some(PlaceId::new(settlement, 0).into()),
            Self::Place(place) => Some(place.into()),
            Self::Thing(thing) => Some(thing.into()),
            Self::Person(npc) => Some(npc.into()),
            Self::Event(event) => Some(event.into()),
        }
    }

    /// The holder of a variable `of` this sort that is remembered under `subject`.
    #[doc(hidden)]
    pub fn under(subject: Subject, of: VarOf) -> Option<Self> {
        match (of, subject) {
            (VarOf::World, _) => Some(Self::World),
            (VarOf::Settlement, Subject::Place(place)) => Some(place.settlement().into()),
            (VarOf::Place, Subject::Place(place)) => Some(place.into()),
            (VarOf::Thing, Subject::Thing(thing)) => Some(thing.into()),
            (VarOf::Person, Subject::Npc(npc)) => Some(npc.into()),
            (VarOf::Event, Subject::Event(event)) => Some(event.into()),
            _ => None,
        }
    }
}

impl Levels {
    /// The level of `holder`'s `var`, if that has been set.
    pub fn get(&self, holder: VarHolder, var: VarId) -> Option<f32> {
        self.0.get(&(holder, var)).copied()
    }

    /// Each of `holder`'s variables that has been set.
    pub fn of(&self, holder: VarHolder) -> impl Iterator<Item = (VarId, f32)> {
        let theirs = self.0.range((holder, VarId(0))..=(holder, VarId(u16::MAX)));
        theirs.map(|((_, var), level)| (*var, *level))
    }

    /// The part of these that a mind may be handed. What it asks about is added to `reads`.
    pub fn public<'a>(&'a self, reads: Option<&'a Reads>) -> PublicLevels<'a> {
        PublicLevels { levels: self, reads }
    }
}

impl PublicLevels<'_> {
    /// The level of `holder`'s `var`, if that is known by all and has been set.
    pub fn get(self, holder: VarHolder, var: VarId, catalog: &Catalog) -> Option<f32> {
        catalog.var(var).filter(|def| def.known == Known::ByAll)?;
        if let Some(reads) = self.reads.filter(|reads| !reads.borrow().contains(&(holder, var))) {
            reads.borrow_mut().push((holder, var));
        }
        self.levels.get(holder, var)
    }
}

impl fmt::Debug for PublicLevels<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PublicLevels").finish_non_exhaustive()
    }
}

impl fmt::Display for VarValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

impl fmt::Display for VarKind {
    /// What a value must be, to follow the words "must be".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("`true` or `false`"),
            Self::Number(f32::MIN, f32::MAX) => f.write_str("a number"),
            Self::Number(least, most) => write!(f, "a number from {least} to {most}"),
            Self::Choice(words) => write!(f, "one of `{}`", words.join("`, `")),
        }
    }
}

from_variants!(VarHolder: Settlement(SettlementId), Place(PlaceId), Thing(ThingId), Person(NpcId), Event(EventId));
from_variants!(VarValue: Bool(bool), Number(f32), Word(String), Word(&str));
