use serde::{Deserialize, Serialize};

use crate::node::NodeKey;

/// A Bloom filter of a page's keys. Many questions are about what a character does not know, such as whether any
/// door is locked, and this answers nine in ten of those without the page.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct KeyFilter([u64; 4]);

impl KeyFilter {
    pub(crate) fn of(keys: impl Iterator<Item = NodeKey>) -> Self {
        let mut words = [0; 4];
        keys.flat_map(bits).for_each(|(word, bit)| words[word] |= bit);
        Self(words)
    }

    /// False only if `key` is not among the keys.
    #[inline]
    pub(crate) fn may_have(&self, key: NodeKey) -> bool {
        bits(key).into_iter().all(|(word, bit)| self.0[word] & bit != 0)
    }
}

/// The bits that stand for `key`, each as a word and a mask.
#[inline]
fn bits(key: NodeKey) -> [(usize, u64); 3] {
    let [a, b, c, ..] = (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15).to_be_bytes();
    [a, b, c].map(|byte| (usize::from(byte / 64), 1 << (byte % 64)))
}
