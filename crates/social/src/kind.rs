use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, spelling};

use crate::TieError;

/// A sort of tie. Five are built in, and the rest are the game's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TieKind(pub(crate) u16);

/// Creates a [`TieKind`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KindDef {
    /// What content and commands call it.
    pub key: String,
    /// How long without contact a tie takes to fall to half its weight, and a belief in one to half
    /// its certainty. With `None`, the default, neither fades.
    pub half_life: Option<GameTime>,
    /// What a tie of weight 1 adds to its holder's regard, -1 to 1. Default 0.
    pub warmth: f32,
    /// The share of a teller's own tie that a listener can come to feel too, 0 to 1. Default 0.
    pub catching: f32,
    /// Whether ties of this kind are never brought up in talk. Default false.
    pub secret: bool,
    rivals: Vec<TieKind>,
}

/// Every kind of tie in a world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kinds(Vec<KindDef>);

impl TieKind {
    /// `member`: belonging to a group. It never fades.
    pub const MEMBER: Self = Self(0);
    /// `likes`: plain liking, or under 0 a grudge. Its warmth is 1, and its half-life 90 days.
    pub const LIKES: Self = Self(1);
    /// `trusts`: how far someone's word is taken, beyond what regard accounts for. It is secret, and
    /// its half-life is 180 days.
    pub const TRUSTS: Self = Self(2);
    /// `mourns`: knowing that someone is dead, and how much that matters. It never fades.
    pub const MOURNS: Self = Self(3);
    /// `bond`: a warmth of 1 that never fades. A group's bond to itself is
    /// what its members feel for one another.
    pub const BOND: Self = Self(4);
    /// No tie has this kind. The index lists under it those who name an entity in a belief or a lie.
    pub(crate) const MENTION: Self = Self(Kinds::MOST as u16);
}

impl KindDef {
    /// A kind that never fades, and has no bearing on regard.
    pub fn new(key: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            half_life: None,
            warmth: 0.0,
            catching: 0.0,
            secret: false,
            rivals: Vec::new(),
        }
    }
}

impl Kinds {
    /// How many there can be.
    pub const MOST: usize = 4_095;

    /// Adds a kind, or replaces the one with the same key. `member` cannot be replaced.
    pub fn define(&mut self, def: KindDef) -> Result<TieKind, TieError> {
        TieError::check("warmth", def.warmth, -1.0)?;
        TieError::check("catching", def.catching, 0.0)?;
        match self.find(&def.key) {
            Ok(TieKind::MEMBER) => Err(TieError::Membership),
            Ok(kind) => {
                let known = &mut self.0[usize::from(kind.0)];
                *known = KindDef {
                    key: std::mem::take(&mut known.key),
                    rivals: std::mem::take(&mut known.rivals),
                    ..def
                };
                Ok(kind)
            }
            Err(_) if self.0.len() >= Self::MOST => Err(TieError::Full("kinds of tie")),
            Err(_) => {
                self.0.push(KindDef { rivals: Vec::new(), ..def });
                Ok(TieKind(self.0.len() as u16 - 1))
            }
        }
    }

    /// Makes two kinds rivals, such as friend and enemy: a tie of one ends a tie of the other.
    pub fn exclude(&mut self, one: TieKind, other: TieKind) -> Result<(), TieError> {
        self.get(one).and(self.get(other))?;
        if one == TieKind::MEMBER || other == TieKind::MEMBER {
            return Err(TieError::Membership);
        }
        if one != other && !self.rivals(one).contains(&other) {
            self.0[usize::from(one.0)].rivals.push(other);
            self.0[usize::from(other.0)].rivals.push(one);
        }
        Ok(())
    }

    /// The kind with this key.
    pub fn find(&self, key: &str) -> Result<TieKind, TieError> {
        let found = spelling::find(key, self.iter().map(|(kind, def)| (kind, def.key.as_str())));
        found.ok_or_else(|| TieError::UnknownKind(key.to_owned()))
    }

    /// The definition of `kind`.
    pub fn get(&self, kind: TieKind) -> Result<&KindDef, TieError> {
        self.def(kind).ok_or_else(|| TieError::UnknownKind(format!("#{}", kind.0)))
    }

    /// Every kind, the built-in ones first.
    pub fn iter(&self) -> impl Iterator<Item = (TieKind, &KindDef)> + Clone {
        (0..Self::MOST as u16).map(TieKind).zip(&self.0)
    }

    /// What a tie of `kind` and weight 1 adds to regard.
    #[inline]
    pub fn warmth(&self, kind: TieKind) -> f32 {
        self.def(kind).map_or(0.0, |def| def.warmth)
    }

    /// Whether ties of `kind` are kept out of talk.
    pub fn is_secret(&self, kind: TieKind) -> bool {
        self.def(kind).is_some_and(|def| def.secret)
    }

    #[inline]
    fn def(&self, kind: TieKind) -> Option<&KindDef> {
        self.0.get(usize::from(kind.0))
    }

    #[inline]
    pub(crate) fn half_life(&self, kind: TieKind) -> Option<GameTime> {
        self.def(kind)?.half_life
    }

    /// The kinds that a tie of `kind` excludes.
    #[inline]
    pub fn rivals(&self, kind: TieKind) -> &[TieKind] {
        self.def(kind).map_or(&[], |def| &def.rivals)
    }

    /// Whether a pair can hold only one tie of these two kinds.
    #[inline]
    pub fn clash(&self, one: TieKind, other: TieKind) -> bool {
        one == other || self.rivals(one).contains(&other)
    }
}

impl Default for Kinds {
    /// The built-in kinds.
    fn default() -> Self {
        Self(vec![
            KindDef::new("member"),
            KindDef { half_life: Some(GameTime::days(90)), warmth: 1.0, ..KindDef::new("likes") },
            KindDef {
                half_life: Some(GameTime::days(180)),
                secret: true,
                ..KindDef::new("trusts")
            },
            KindDef { secret: true, ..KindDef::new("mourns") },
            KindDef { warmth: 1.0, ..KindDef::new("bond") },
        ])
    }
}
