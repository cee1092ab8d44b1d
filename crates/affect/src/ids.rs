//! The numbers that stand for definitions.

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $name(pub u16);
    )*};
}

ids! {
    /// An emotion's position in the [`AffectDefs`](crate::AffectDefs).
    EmotionId,
    /// A trait's position in the [`AffectDefs`](crate::AffectDefs).
    TraitId,
    /// A role's position in the [`AffectDefs`](crate::AffectDefs).
    RoleId,
    /// A need's position in the [`AffectDefs`](crate::AffectDefs).
    NeedId,
    /// A way in which events can be measured, such as harm or loudness.
    ConsequenceId,
    /// How a need, an action or a remedy is carried out. Only the mind knows which task it stands for.
    MeansId
}

impl EmotionId {
    /// The emotion that care of consequence falls with, unless content names another.
    pub const ANGER: Self = Self(0);
    /// The emotion that a fright adds to.
    pub const FEAR: Self = Self(1);
}
