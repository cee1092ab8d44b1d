use std::io;

use crate::format::VERSION;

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
    /// The file is in a format that this release does not know.
    #[error("it is in format {0}, and this release reads format {VERSION}")]
    Version(u32),
    /// The footer is missing.
    #[error("it is cut short, or its end is damaged")]
    Truncated,
    /// A part fails its checksum, or makes no sense.
    #[error("it is damaged: {0}")]
    Damaged(String),
}
