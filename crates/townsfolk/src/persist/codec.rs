//! Records as bytes, in a world file or with the pager.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Replaces what is in `buffer` with `record`.
pub(crate) fn encode<'a>(record: &impl Serialize, buffer: &'a mut Vec<u8>) -> &'a [u8] {
    buffer.clear();
    *buffer = postcard::to_extend(record, std::mem::take(buffer))
        .expect("every sequence in a record has a known length");
    buffer
}

#[cfg(feature = "content")]
pub(crate) fn to_bytes(record: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode(record, &mut bytes);
    bytes
}

/// `None` unless `bytes` are one record, and no more.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::take_from_bytes(bytes)
        .ok()
        .filter(|(_, rest)| rest.is_empty())
        .map(|(record, _)| record)
}
