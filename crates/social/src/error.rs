use townsfolk_core::{PagingError, Subject};

/// Why a call about ties was refused. It has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum TieError {
    /// This entity was never added, or has been removed.
    #[error("there is no entity {0:?}: it has been removed, or is from another world")]
    UnknownEntity(Subject),
    /// There is no kind of tie with this key.
    #[error("there is no kind of tie `{0}`")]
    UnknownKind(String),
    /// The number with this `name` has a `value` that is NaN, under its `least`, or over 1.
    #[error("`{name}` must be from {least} to 1, not {value}")]
    #[non_exhaustive]
    OutOfRange { name: &'static str, least: f32, value: f32 },
    /// A group would be within itself. These are the keys of the groups on the way round.
    #[error("groups cannot go round in a circle: {}", .0.join(" is in "))]
    Cycle(Vec<String>),
    /// A `member` tie must be to a group, which this is not.
    #[error("{0:?} is not a group, so it can have no members")]
    NotAGroup(Subject),
    /// The kind `member` cannot be redefined, or have a rival.
    #[error("the kind `member` is built in, and cannot be changed")]
    Membership,
    /// The dead neither speak nor listen.
    #[error("{0:?} is dead")]
    Dead(Subject),
    /// A group's key is empty, or names something else already.
    #[error("`{0}` cannot name a group: it is empty, or in use")]
    KeyTaken(String),
    /// Another character has this one's slot, and must be removed first.
    #[error("{0:?} has the slot of a character who has not been removed")]
    SlotTaken(Subject),
    /// There are as many of these as there can be.
    #[error("there is no room for more {0}")]
    Full(&'static str),
    /// Saved ties do not fit together.
    #[error("the saved ties of {0:?} are not in order")]
    Damaged(Subject),
    /// A dormant character's ties could not be read back.
    #[error(transparent)]
    Paging(#[from] PagingError),
}

impl TieError {
    pub(crate) fn check(name: &'static str, value: f32, least: f32) -> Result<(), Self> {
        if (least..=1.0).contains(&value) {
            Ok(())
        } else {
            Err(Self::OutOfRange { name, least, value })
        }
    }
}
