//! What a patch did, or why it was refused.

use std::fmt;

use townsfolk_content::ContentError;
use townsfolk_core::PagingError;

use crate::{Stale, TieError};

/// What a patch does with the parts of a world that its content has no place for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PatchMode {
    /// They are dropped, and reported.
    #[default]
    Lenient,
    /// If there are any, the patch is refused.
    Strict,
}

/// What a patch did. Its `Display` is a line for each change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PatchReport {
    pub(super) changes: Vec<Change>,
    pub(super) replanned: u64,
}

/// One key that has come, gone or changed. A definition that has changed under its key is not listed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The table of content that it is in, such as `role`.
    pub table: &'static str,
    /// The key: the new one, unless it has been removed.
    pub key: String,
    /// What happened to it.
    pub how: How,
    /// How many things, memories, ties, feelings, quests or ways of life went with it.
    pub dropped: u64,
}

/// What happened to a key.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum How {
    /// It is new.
    Added,
    /// It was called something else.
    #[non_exhaustive]
    Renamed {
        /// The old key.
        from: String,
    },
    /// The content no longer has it.
    Removed,
}

/// Why a world was not patched. It is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PatchError {
    /// The patch is strict, and would have dropped something. This is what it would have done.
    #[error("the new content would drop part of the world:{}", losses(.0))]
    WouldDrop(PatchReport),
    /// The content cannot be fitted to this world.
    #[error(transparent)]
    Content(#[from] ContentError),
    /// The content gives this key to a person or a group, and the game has given it to another.
    #[error("the world already has a character or a group with the key `{0}`")]
    KeyTaken(String),
    /// The content gives this key to a place, and the game has built another with it.
    #[error("the game has built a place with the key `{0}`; give the new one another key")]
    PlaceKeyTaken(String),
    /// A part of the world could not be read.
    #[error(transparent)]
    Stale(#[from] Stale),
    /// The world's ties could not be changed.
    #[error(transparent)]
    Tie(#[from] TieError),
}

impl PatchMode {
    /// Refuses a patch that has done what `report` says, if this mode does not allow that.
    pub(crate) fn judge(self, report: PatchReport) -> Result<PatchReport, PatchError> {
        let is_refused =
            self == Self::Strict && report.changes.iter().any(|change| change.dropped > 0);
        if is_refused { Err(PatchError::WouldDrop(report)) } else { Ok(report) }
    }
}

impl PatchReport {
    /// What has been renamed or removed, and then what has been added, each by table.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// How many characters had their plan dropped, since it no longer followed from the content.
    pub fn replanned(&self) -> u64 {
        self.replanned
    }

    pub(crate) fn note_replanning(&mut self) {
        self.replanned += 1;
    }

    /// Notes that the world has given one of its own entities a `new` key.
    pub(crate) fn note_rename(&mut self, table: &'static str, old: String, new: String) {
        self.changes
            .insert(0, Change { table, key: new, how: How::Renamed { from: old }, dropped: 0 });
    }

    /// Notes an event of backstory that is added, and whether it `kills` someone whom the world had.
    pub(crate) fn note_event(&mut self, key: String, kills: bool) {
        self.changes.push(Change { table: "event", key, how: How::Added, dropped: kills.into() });
    }

    /// Counts `amount` against a `key` that has been removed.
    pub(crate) fn lose(&mut self, table: &str, key: &str, amount: u64) {
        let is_it = |change: &&mut Change| {
            change.how == How::Removed && change.table == table && change.key == key
        };
        self.changes.iter_mut().find(is_it).into_iter().for_each(|change| change.dropped += amount);
    }
}

fn losses(report: &PatchReport) -> String {
    report
        .changes
        .iter()
        .filter(|change| change.dropped > 0)
        .map(|change| format!("\n  {change}"))
        .collect()
}

impl From<PagingError> for PatchError {
    fn from(error: PagingError) -> Self {
        Self::Stale(error.into())
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { table, key, how, dropped } = self;
        match (how, dropped) {
            (How::Added, 0) => write!(f, "added {table} `{key}`"),
            (How::Added, _) => {
                write!(f, "added {table} `{key}`, which kills someone who was alive")
            }
            (How::Renamed { from }, _) => write!(f, "renamed {table} `{from}` to `{key}`"),
            (How::Removed, 0) => {
                write!(f, "removed {table} `{key}`, of which the world had nothing")
            }
            (How::Removed, _) => {
                write!(f, "removed {table} `{key}`, dropping {dropped} of the world's records")
            }
        }
    }
}

impl fmt::Display for PatchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.changes.iter().try_for_each(|change| writeln!(f, "{change}"))?;
        write!(f, "characters who must plan again: {}", self.replanned)
    }
}
