/// Searches of a sorted slice that is unlikely to be in cache.
///
/// A mind thinks seldom, so most of its time goes on cache misses. Each probe of a binary search waits for the
/// probe before it. These searches make several independent probes at once, and so wait about a third as often.
pub trait Sorted<T> {
    /// As [`slice::partition_point`].
    fn rank(&self, is_before: impl Fn(&T) -> bool) -> usize;

    /// As [`slice::binary_search_by_key`]. Of equal keys, it finds the first.
    fn seek<K: Ord>(&self, sought: K, key: impl Fn(&T) -> K) -> Result<usize, usize>;
}

/// How many parts each round of probes divides the rest into.
const WAYS: usize = 8;

impl<T> Sorted<T> for [T] {
    #[inline]
    fn rank(&self, is_before: impl Fn(&T) -> bool) -> usize {
        let (mut passed, mut rest) = (0, self);
        while rest.len() > WAYS {
            let part = rest.len() / WAYS;
            let parts: usize = (1..WAYS).map(|way| usize::from(is_before(&rest[way * part]))).sum();
            // Only the last part includes the remainder of the division. Making every part that long avoids a
            // branch that cannot be predicted.
            rest = &rest[parts * part..][..rest.len() - (WAYS - 1) * part];
            passed += parts * part;
        }
        passed + rest.partition_point(is_before)
    }

    #[inline]
    fn seek<K: Ord>(&self, sought: K, key: impl Fn(&T) -> K) -> Result<usize, usize> {
        let rank = self.rank(|item| key(item) < sought);
        if self.get(rank).is_some_and(|item| key(item) == sought) { Ok(rank) } else { Err(rank) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_and_gap_is_found_where_a_binary_search_finds_it() {
        for length in 0..600 {
            let odd = Vec::from_iter((0..length).map(|position| 2 * position + 1));
            for sought in 0..=2 * length {
                assert_eq!(odd.seek(sought, |key| *key), odd.binary_search(&sought));
            }
        }
    }
}
