//! Where bytes are kept: the world file, and a [`Pager`] that holds RAM to a budget.
//! `docs/saving.md` says how they behave, and `docs/format.md` has the file's layout.
//!
//! This crate must never know what a character is, or what a block means.

mod atomic;
mod blob;
mod blob_group;
mod depot;
mod error;
#[cfg(feature = "sled")]
mod folder;
mod format;
mod medium;
mod pager;
mod reader;
mod signature;
#[cfg(feature = "sled")]
mod sled_store;
mod sync;
mod world_file;
mod writer;

pub use atomic::{follow_links, replace_file};
pub use blob::{Blob, Bytes};
pub use blob_group::{BlobGroup, FileBlocks};
pub use depot::PagingStats;
pub use error::FormatError;
pub use format::FORMAT;
pub use medium::{PageStore, RamStore};
pub use pager::Pager;
pub use reader::{BlockRun, Reader, Span, format_of};
pub use signature::is_world_file;
#[cfg(feature = "sled")]
pub use sled_store::SledStore;
pub use world_file::WorldFile;
pub use writer::Writer;
