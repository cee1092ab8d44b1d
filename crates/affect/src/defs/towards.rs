use std::fmt;

use serde::{Deserialize, Serialize};
use townsfolk_core::Subject;

use super::RoleDef;

/// The sort of target that a role has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Towards {
    /// A character, who may be the role's holder.
    #[default]
    Person,
    /// A group. Whoever the holder believes to be in it counts as the target.
    Group,
    /// One particular thing.
    Thing,
}

impl RoleDef {
    /// Whether `target` is of the sort that this role is towards.
    pub fn admits(&self, target: Subject) -> bool {
        match self.towards {
            _ if self.at.is_some() => target.place().is_some(),
            Towards::Person => target.npc().is_some(),
            Towards::Group => target.group().is_some(),
            Towards::Thing => target.thing().is_some(),
        }
    }
}

impl fmt::Display for Towards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Person => "person",
            Self::Group => "group",
            Self::Thing => "thing",
        })
    }
}
