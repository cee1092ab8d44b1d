use std::io;

use crate::format::FORMAT;

/// Why some bytes could not be read as a world file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The bytes do not begin as a world file does.
    #[error("it is not a townsfolk world file")]
    NotAWorld,
    /// The file was written by a newer release, in this format.
    #[error("it is in format {0}, from a newer release; this release reads formats up to {FORMAT}")]
    Version(u32),
    /// The footer is missing.
    #[error("it is cut short, or its end is damaged")]
    Truncated,
    /// A part fails its checksum, or makes no sense.
    #[error("it is damaged: {0}")]
    Damaged(String),
}
