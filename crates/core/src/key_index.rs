use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Numbers, filed by keys that are kept elsewhere. It holds only a digest of each key, so whoever asks
/// checks the candidates against the real ones.
///
/// It is in up to 256 parts, by the digest's first byte. A clone shares each part until one of the two changes it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct KeyIndex(BTreeMap<u8, Arc<Entries>>);

/// Pairs of a digest and a number, in order.
type Entries = Vec<(u32, u32)>;

impl KeyIndex {
    /// Files `number` under `key`.
    pub fn insert(&mut self, key: &str, number: u32) {
        let (part, digest) = Self::filing(key);
        let entries = Arc::make_mut(self.0.entry(part).or_default());
        if let Err(position) = entries.binary_search(&(digest, number)) {
            entries.insert(position, (digest, number));
        }
    }

    /// Undoes that.
    pub fn remove(&mut self, key: &str, number: u32) {
        let (part, digest) = Self::filing(key);
        if let Some(entries) = self.0.get_mut(&part)
            && let Ok(position) = entries.binary_search(&(digest, number))
        {
            Arc::make_mut(entries).remove(position);
        }
    }

    /// The numbers that are filed under any [spelling](crate::spelling) of `key`, and very seldom another.
    pub fn candidates(&self, key: &str) -> impl Iterator<Item = u32> + Clone + use<'_> {
        let (part, digest) = Self::filing(key);
        let entries = self.0.get(&part).map_or(&[][..], |entries| entries);
        let rest = entries[entries.partition_point(|entry| entry.0 < digest)..].iter();
        rest.take_while(move |entry| entry.0 == digest).map(|(_, number)| *number)
    }

    /// How many are filed.
    pub fn count(&self) -> usize {
        self.0.values().map(|entries| entries.len()).sum()
    }

    /// The part that `key` is filed in, and its digest.
    pub fn filing(key: &str) -> (u8, u32) {
        let digest = xxh3_64(crate::spelling::fold(key).as_bytes()) as u32;
        (digest.to_be_bytes()[0], digest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Digests are saved. If folding ever changes, a migration must file every key again.
    #[test]
    fn a_digest_never_changes() {
        let digests = ["tam", "Old Tam", "Zoë-Straße_2", "ტამ"].map(|key| KeyIndex::filing(key).1);
        assert_eq!(digests, [2_949_190_503, 805_169_865, 2_426_344_448, 2_761_925_393]);
    }
}
