use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use townsfolk_core::{GameTime, GroupId};

use crate::{Circle, Kinds};

/// What an entity can know without being told: the kinds of tie, which group lies within which, and
/// the ties of the groups that it belongs to.
///
/// Nothing here says who is in a group, and no group's ties can be read except by inheriting them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Customs {
    pub(crate) kinds: Kinds,
    /// By [`GroupId`].
    pub(crate) groups: Vec<Group>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Group {
    pub(crate) key: SmolStr,
    pub(crate) name: SmolStr,
    /// `None` once it has been removed. It is saved with the other entities.
    #[serde(skip)]
    pub(crate) circle: Option<Circle>,
}

/// All that a [`Circle`] needs beside itself.
#[derive(Clone, Copy, Debug)]
pub struct Moment<'a> {
    /// What everyone knows.
    pub customs: &'a Customs,
    /// The time.
    pub now: GameTime,
}

impl Customs {
    /// The kinds of tie.
    pub fn kinds(&self) -> &Kinds {
        &self.kinds
    }

    /// These customs at a time.
    pub fn at(&self, now: GameTime) -> Moment<'_> {
        Moment { customs: self, now }
    }

    pub(crate) fn circle(&self, group: GroupId) -> Option<&Circle> {
        self.groups.get(group.index())?.circle.as_ref()
    }
}

impl<'a> Moment<'a> {
    /// The kinds of tie.
    pub fn kinds(self) -> &'a Kinds {
        &self.customs.kinds
    }
}
