use std::collections::BTreeSet;

use xxhash_rust::xxh3::xxh3_64;

/// Numbers, filed by keys that are kept elsewhere. It holds only a digest of each key, so whoever asks
/// checks the candidates against the real ones.
#[derive(Clone, Debug, Default)]
pub struct KeyIndex(BTreeSet<(u32, u32)>);

impl KeyIndex {
    /// Files `number` under `key`.
    pub fn insert(&mut self, key: &str, number: u32) {
        self.0.insert((digest(key), number));
    }

    /// Undoes that.
    pub fn remove(&mut self, key: &str, number: u32) {
        self.0.remove(&(digest(key), number));
    }

    /// The numbers that are filed under any [spelling](crate::spelling) of `key`, and very seldom another.
    pub fn candidates(&self, key: &str) -> impl Iterator<Item = u32> + Clone + use<'_> {
        let digest = digest(key);
        self.0.range((digest, 0)..=(digest, u32::MAX)).map(|(_, number)| *number)
    }

    /// How many are filed.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

fn digest(key: &str) -> u32 {
    xxh3_64(crate::spelling::fold(key).as_bytes()) as u32
}
