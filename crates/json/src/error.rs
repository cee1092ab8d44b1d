//! One error for all calls.

use std::fmt::{self, Display};

use townsfolk::*;

/// Why a call failed. It has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallError {
    /// What sort of failure it is.
    pub kind: CallErrorKind,
    /// The cause, for a person to read.
    pub message: String,
}

/// What a program may want to tell apart among failures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallErrorKind {
    /// A handle is to something that is not there, or is no longer.
    Stale,
    /// Nothing has that key or that name.
    NotFound,
    /// Some other argument is wrong, or the call cannot be made now.
    Invalid,
    /// A file or a page could not be read or written, or is damaged.
    Io,
}

pub(crate) type Result<T> = std::result::Result<T, CallError>;

impl CallError {
    /// An argument is wrong, for this reason.
    pub fn invalid(why: impl Display) -> Self {
        Self { kind: Invalid, message: why.to_string() }
    }

    pub(crate) fn not_found(sort: &str, key: &str) -> Self {
        Self { kind: NotFound, message: format!("there is no {sort} `{key}`") }
    }

    pub(crate) fn stale(why: impl Display) -> Self {
        Self { kind: CallErrorKind::Stale, message: why.to_string() }
    }

    /// The same error, said to be in the argument or the field with this `name`.
    pub(crate) fn within(self, name: impl Display) -> Self {
        Self { message: format!("`{name}`: {}", self.message), ..self }
    }
}

impl Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for CallError {}

/// The kind of each error: by a variant, by the error within one, or else the last that is given.
macro_rules! kinds {
    ($($error:ty { $($variant:pat => $kind:expr),* })*) => {$(
        impl From<$error> for CallError {
            fn from(error: $error) -> Self {
                let message = error.to_string();
                Self { kind: match error { $($variant => $kind),* }, message }
            }
        }
    )*};
}

fn of(inner: impl Into<CallError>) -> CallErrorKind {
    inner.into().kind
}

use CallErrorKind::{Invalid, Io, NotFound};

kinds! {
    Stale { Stale::Paging(_) => Io, _ => CallErrorKind::Stale }
    StepError { StepError::Paging(it) => of(it), _ => Invalid }
    SpawnError { SpawnError::Stale(it) => of(it), SpawnError::UnknownArchetype(_) => NotFound, _ => Invalid }
    CueError { CueError::Stale(it) => of(it), _ => Invalid }
    EventError { EventError::Stale(it) => of(it), _ => Invalid }
    GoalError {
        GoalError::Stale(it) => of(it),
        GoalError::UnknownTask(_) | GoalError::TakesParameters(_) => NotFound,
        _ => Invalid
    }
    ExchangeError { ExchangeError::Stale(it) => of(it), ExchangeError::Unknown(_) => NotFound, _ => Invalid }
    VarError { VarError::Stale(it) => of(it), VarError::Unknown(_) => NotFound, _ => Invalid }
    PlaceError { PlaceError::Stale(it) => of(it), _ => Invalid }
    ArchetypeError { ArchetypeError::Stale(it) => of(it), ArchetypeError::Unknown(_) => NotFound, _ => Invalid }
    HeartError { HeartError::Stale(it) => of(it), HeartError::Unknown { .. } => NotFound, _ => Invalid }
    MemoryError { MemoryError::Stale(it) => of(it), _ => Invalid }
    ThingError { ThingError::Stale(it) => of(it), _ => Invalid }
    CommitError { CommitError::Stale(it) => of(it), _ => Invalid }
    GameIdError { GameIdError::Stale(it) => of(it), _ => Invalid }
    PatchError { PatchError::Stale(it) => of(it), PatchError::Tie(it) => of(it), _ => Invalid }
    MessageError { MessageError::Stale(it) => of(it), MessageError::Tie(it) => of(it), _ => Invalid }
    TieError {
        TieError::UnknownEntity(_) | TieError::Dead(_) => CallErrorKind::Stale,
        TieError::UnknownKind(_) => NotFound,
        TieError::Paging(_) => Io,
        _ => Invalid
    }
    GridError { _ => Invalid }
    SpeechError { _ => Invalid }
    GrowError { _ => Invalid }
    ContentError { _ => Invalid }
    LoadError { _ => Io }
    SaveError { _ => Io }
    FormatError { _ => Io }
    std::io::Error { _ => Io }
    PagingError { PagingError::NoStore => Invalid, _ => Io }
    ReplayError { ReplayError::Diverged { .. } => Invalid, _ => Io }
    TimeError { _ => Invalid }
}
