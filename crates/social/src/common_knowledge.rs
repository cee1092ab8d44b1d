use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use townsfolk_core::{Chunked, GameTime, GroupId};

use crate::{Circle, Kinds};

/// What an entity can know without being told: the kinds of tie, which group lies within which, and
/// the ties of the groups that it belongs to.
///
/// Nothing here says who is in a group, and no group's ties can be read except by inheriting them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CommonKnowledge {
    pub(crate) kinds: Kinds,
    /// By [`GroupId`].
    pub(crate) groups: Chunked<GroupRecord>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GroupRecord {
    pub(crate) key: SmolStr,
    pub(crate) name: SmolStr,
    /// `None` once it has been removed.
    pub(crate) circle: Option<Circle>,
}

/// What a [`Circle`] needs in order to answer a question: the common knowledge and the time.
#[derive(Clone, Copy, Debug)]
pub struct TieContext<'a> {
    /// What everyone knows.
    pub common_knowledge: &'a CommonKnowledge,
    /// The time.
    pub now: GameTime,
}

impl CommonKnowledge {
    /// The kinds of tie.
    pub fn kinds(&self) -> &Kinds {
        &self.kinds
    }

    /// The context for asking a circle something at the time `now`.
    pub fn at(&self, now: GameTime) -> TieContext<'_> {
        TieContext { common_knowledge: self, now }
    }

    /// Whether there is such a `group`, and it has not been removed.
    pub fn has_group(&self, group: GroupId) -> bool {
        self.circle(group).is_some()
    }

    #[inline]
    pub(crate) fn circle(&self, group: GroupId) -> Option<&Circle> {
        self.groups.get(group.index())?.circle.as_ref()
    }
}

impl<'a> TieContext<'a> {
    /// The kinds of tie.
    pub fn kinds(self) -> &'a Kinds {
        &self.common_knowledge.kinds
    }
}
