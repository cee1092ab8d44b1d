//! The world file: a checksummed run of blocks, replaced atomically. `docs/format.md` has the layout.
//!
//! This crate must never know what a character is, or what a block means.

mod atomic;
mod error;
mod format;
mod reader;
mod writer;

pub use atomic::replace_file;
pub use error::FormatError;
pub use reader::Reader;
pub use writer::Writer;
