//! Where bytes are kept: the world file, and a [`Pager`] that holds RAM to a budget.
//! `docs/saving.md` says how they behave, and `docs/format.md` has the file's layout.
//!
//! This crate must never know what a character is, or what a block means.

mod blob;
mod blob_group;
mod error;
mod file_lock;
#[cfg(all(feature = "sled", not(target_family = "wasm"), any(panic = "abort", test)))]
mod file_store;
mod format;
mod location;
mod page_store;
mod pager;
mod pager_shared;
#[cfg(all(feature = "sled", not(target_family = "wasm")))]
mod paging_folder;
mod reader;
mod replace;
mod signature;
#[cfg(all(feature = "sled", not(target_family = "wasm"), panic = "unwind"))]
mod sled_store;
mod sync;
mod world_file;
mod writer;

pub use blob::{Blob, Bytes};
pub use blob_group::{BlobGroup, FileBlocks};
pub use error::FormatError;
// sled panics on a damaged file. Where a panic cannot be caught, that would end the game.
#[cfg(all(feature = "sled", not(target_family = "wasm"), panic = "abort"))]
pub use file_store::FileStore as SledStore;
pub use format::FORMAT;
pub use page_store::{PageStore, RamStore};
pub use pager::Pager;
pub use pager_shared::PagingStats;
pub use reader::{BlockRun, Reader, Span, format_of};
pub use replace::{follow_links, replace_file};
pub use signature::is_world_file;
#[cfg(all(feature = "sled", not(target_family = "wasm"), panic = "unwind"))]
pub use sled_store::SledStore;
pub use world_file::WorldFile;
pub use writer::Writer;
