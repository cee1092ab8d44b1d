//! Where a blob's bytes are when they are not in RAM.

use std::io::ErrorKind;
use std::sync::Arc;

use rkyv::util::AlignedVec;
use townsfolk_core::PagingError;
use xxhash_rust::xxh3::xxh3_64;

use crate::page_store::GuardedStore;
use crate::{Bytes, WorldFile};

/// An offset in a world file, or a key in a page store.
#[derive(Clone)]
pub(crate) enum Location {
    File(WorldFile, u64),
    Store(GuardedStore, u64),
}

impl Location {
    /// Reads `size` bytes into a buffer that an archive can be used in, if they have this `digest`.
    pub(crate) fn read(&self, size: u32, digest: u64) -> Result<Bytes, PagingError> {
        let mut bytes = AlignedVec::with_capacity(size as usize);
        bytes.resize(size as usize, 0);
        let (read, damaged, unreadable): (_, _, fn(_) -> _) = match self {
            Self::File(file, offset) => (
                file.read_at(*offset, &mut bytes),
                PagingError::FileDamaged,
                PagingError::FileUnreadable,
            ),
            Self::Store(store, key) => (
                store.call(|store| store.read(*key, &mut bytes)),
                PagingError::StoreDamaged,
                PagingError::StoreUnreadable,
            ),
        };
        match read.map_err(|error| error.kind()) {
            Ok(()) if xxh3_64(&bytes) == digest => Ok(Arc::new(bytes)),
            Ok(()) | Err(ErrorKind::InvalidData | ErrorKind::UnexpectedEof) => Err(damaged),
            Err(kind) => Err(unreadable(kind)),
        }
    }
}
