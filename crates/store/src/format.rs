//! The numbers that the reader and the writer agree on. All integers are little-endian.

/// The line ending and the high byte show up a file that was copied as text.
pub(crate) const MAGIC: [u8; 12] = *b"\x89TOWNSFOLK\r\n";
/// The format that is written. Formats are numbered from 1, and all have had the same container.
pub const FORMAT: u32 = 2;
/// The magic and the format.
pub(crate) const HEADER_LEN: usize = 16;
/// A block's digest, then its length as a `u32`.
pub(crate) const ENTRY_LEN: usize = 12;
/// The index's digest, the block count as a `u32`, then [`END`].
pub(crate) const FOOTER_LEN: usize = 20;
pub(crate) const END: [u8; 8] = *b"FOLKEND\n";

/// An entry of the index, or the start of the footer.
pub(crate) fn pack(digest: u64, size: u32) -> [u8; ENTRY_LEN] {
    let mut entry = [0; ENTRY_LEN];
    entry[..8].copy_from_slice(&digest.to_le_bytes());
    entry[8..].copy_from_slice(&size.to_le_bytes());
    entry
}

pub(crate) fn unpack([digest @ .., a, b, c, d]: [u8; ENTRY_LEN]) -> (u64, u32) {
    (u64::from_le_bytes(digest), u32::from_le_bytes([a, b, c, d]))
}
