use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, NpcId, Subject};

use crate::TieKind;

/// One entity's tie to another. The other need not return it, or know of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tie {
    /// Whose it is.
    pub from: Subject,
    /// What sort it is.
    pub kind: TieKind,
    /// Whom it is to.
    pub to: Subject,
    /// How strong it is, from -1 to 1. Under 0 it is its own opposite, and 0 is no tie.
    pub weight: f32,
}

/// A tie as someone believes it or tells it, rightly or not. A weight of 0 denies it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claim {
    /// What is claimed.
    pub tie: Tie,
    /// How surely, from 0 to 1.
    pub certainty: f32,
    /// Who passed it on last, if anyone.
    pub teller: Option<NpcId>,
    /// Whose word it rests on, if anyone's.
    pub origin: Option<NpcId>,
}

/// A weight that a tie once had.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PastWeight {
    /// The weight before any fading, to within 0.004. It is 0 for a time between two ties.
    pub weight: f32,
    /// When it changed, ended or had faded away, rounded down to the hour.
    pub until: GameTime,
}

impl Tie {
    /// `from`'s tie of a `kind` to `to`.
    pub fn new(
        from: impl Into<Subject>,
        kind: TieKind,
        to: impl Into<Subject>,
        weight: f32,
    ) -> Self {
        Self { from: from.into(), kind, to: to.into(), weight }
    }

    /// The same tie with both ends replaced, or `None` if `rename` drops either.
    #[doc(hidden)]
    pub fn renamed(self, rename: impl Fn(Subject) -> Option<Subject>) -> Option<Self> {
        Some(Self { from: rename(self.from)?, to: rename(self.to)?, ..self })
    }
}

impl Claim {
    /// That `tie` is so, for certain and on no one's word.
    pub fn new(tie: Tie) -> Self {
        Self { tie, certainty: 1.0, teller: None, origin: None }
    }

    /// The claim as `teller` passes it on. If it rested on no one's word, it now rests on theirs.
    pub fn told_by(self, teller: NpcId) -> Self {
        Self { teller: Some(teller), origin: self.origin.or(Some(teller)), ..self }
    }

    /// Whether it comes straight from the one whose tie it is.
    pub fn is_first_hand(&self) -> bool {
        self.teller == self.origin && self.teller.map(Subject::from) == Some(self.tie.from)
    }
}
