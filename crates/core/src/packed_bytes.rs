//! Saved bytes that must stay in RAM, and are seldom wanted.

use std::fmt;

use serde::de::DeserializeOwned;

use crate::{PagedSource, PagingError};

/// Some bytes of a world file, compressed. Names and ids repeat so much that this about halves them.
///
/// The compressed form is never saved or hashed, so it can differ from one build to the next.
pub struct PackedBytes(Box<[u8]>);

impl PackedBytes {
    /// A compressed copy of `bytes`.
    pub fn new(bytes: &[u8]) -> Self {
        Self(lz4_flex::block::compress_prepend_size(bytes).as_slice().into())
    }

    /// The bytes as they were.
    pub fn unpack(&self) -> Vec<u8> {
        lz4_flex::block::decompress_size_prepended(&self.0).expect("`new` has compressed them")
    }
}

impl<T: DeserializeOwned> PagedSource<T> for PackedBytes {
    fn fetch(&self) -> Result<T, PagingError> {
        postcard::from_bytes(&self.unpack()).map_err(|_| PagingError::FileDamaged)
    }
}

impl fmt::Debug for PackedBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} packed bytes", self.0.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_come_back_as_they_were_and_repeats_take_little_room() {
        let names = "the Bell Yard folk".repeat(100);
        for bytes in [b"".as_slice(), &[7], names.as_bytes()] {
            let packed = PackedBytes::new(bytes);
            assert_eq!(packed.unpack(), bytes);
            assert!(packed.0.len() < 60);
        }
    }
}
