//! The numbers that the reader and the writer agree on. All integers are little-endian.

/// The line ending and the high byte show up a file that was copied as text.
pub(crate) const MAGIC: [u8; 12] = *b"\x89TOWNSFOLK\r\n";
pub(crate) const VERSION: u32 = 1;
/// The magic and the version.
pub(crate) const HEADER_LEN: usize = 16;
/// A block's length as a `u32`, then its CRC-32.
pub(crate) const ENTRY_LEN: usize = 8;
/// The block count as a `u32`, the CRC-32 of the index and the count, then [`END`].
pub(crate) const FOOTER_LEN: usize = 16;
pub(crate) const END: [u8; 8] = *b"FOLKEND\n";
/// Blocks start at multiples of this, so that an archive can be read where it lies.
pub(crate) const ALIGN: usize = 8;
