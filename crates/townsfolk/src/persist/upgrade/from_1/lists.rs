//! Today's forms of the lists that have an item for every character, group or settlement.

use std::collections::{BTreeMap, BTreeSet};

use townsfolk_core::KeyIndex;

use super::events::map;
use super::{Mismatch, SavedValue};

/// `items` in chunks of `size`.
pub(super) fn chunked(items: Vec<SavedValue>, size: usize) -> SavedValue {
    let mut items = items.into_iter().peekable();
    let next = || items.peek().is_some().then(|| Vec::from_iter(items.by_ref().take(size)).into());
    Vec::from_iter(std::iter::from_fn(next)).into()
}

/// The same for items that each have an index. `blank` fills the gaps within a chunk.
pub(super) fn by_index(
    items: BTreeMap<usize, SavedValue>,
    size: usize,
    blank: &SavedValue,
) -> SavedValue {
    let mut chunks = Vec::<Vec<SavedValue>>::new();
    for (index, item) in items {
        chunks.resize_with(index / size + 1, Vec::new);
        chunks[index / size].resize(index % size, blank.clone());
        chunks[index / size].push(item);
    }
    Vec::from_iter(chunks.into_iter().map(SavedValue::from)).into()
}

/// The index of these `keys`, each with its number.
pub(super) fn key_index(keys: Vec<(SavedValue, u32)>) -> Result<SavedValue, Mismatch> {
    let mut parts = BTreeMap::<u8, BTreeSet<(u32, u32)>>::new();
    for (key, number) in keys {
        let SavedValue::Text(key) = &key else { return Err(key.is_not("text")) };
        let (part, digest) = KeyIndex::filing(key);
        parts.entry(part).or_default().insert((digest, number));
    }
    let pair = |(digest, number): (u32, u32)| SavedValue::from(vec![digest.into(), number.into()]);
    Ok(map(parts
        .into_iter()
        .map(|(part, all)| (part, Vec::from_iter(all.into_iter().map(pair)).into()))))
}
