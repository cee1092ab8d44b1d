//! A long list that is cheap to copy, and cheap to load.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::{DeserializeOwned, SeqAccess, Visitor};
use serde::ser::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{PackedBytes, Paged, PagingError};

/// A list with an item for each of a world's characters, groups or settlements, in chunks of `N`.
///
/// A clone shares each chunk until one of the two changes it, so a snapshot copies next to nothing. A chunk that has
/// been loaded stays [**packed**](PackedBytes), as the bytes that it was saved as, until one of its items is used. So the parts of a world
/// that lie dormant take a fraction of the RAM, and little of the time that opening the world takes.
///
/// A file's checksums cover those bytes, so only a forged chunk can fail to unpack. It then has no items, and
/// [`check`](Self::check) reports it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent, bound = "T: Clone + Serialize + DeserializeOwned + 'static")]
pub struct Chunked<T, const N: usize = 64> {
    chunks: Vec<Chunk<T>>,
    /// What is handed out to be changed in place of an item of a forged chunk, whose bytes are left as they are.
    #[serde(skip)]
    stand_in: Option<Box<T>>,
}

/// Up to `N` items. Any that are missing from its end have never been set.
#[derive(Clone, Debug)]
struct Chunk<T>(Paged<Vec<T>>);

impl<T: Clone + 'static, const N: usize> Chunked<T, N> {
    /// How many items a chunk has room for.
    pub const CHUNK: usize = N;

    /// The item at `index`, if the list has grown to have it.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        self.chunks.get(index / N)?.0.get().ok()?.get(index % N)
    }

    /// The same, to be changed.
    #[inline]
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        self.chunks.get_mut(index / N)?.0.get_mut().ok()?.get_mut(index % N)
    }

    /// One more than the index of the last item.
    pub fn end(&self) -> usize {
        let Some((last, full)) = self.chunks.split_last() else { return 0 };
        full.len() * N + last.0.get().map_or(0, Vec::len)
    }

    /// Every item. This unpacks every chunk.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.chunks.iter().filter_map(|chunk| chunk.0.get().ok()).flatten()
    }

    /// Every item, to be changed.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.chunks.iter_mut().filter_map(|chunk| chunk.0.get_mut().ok()).flatten()
    }

    /// The items of each chunk in turn. A chunk that is packed stays so.
    pub fn peek(&self) -> impl Iterator<Item = Result<Arc<Vec<T>>, PagingError>> {
        self.chunks.iter().map(|chunk| chunk.0.peek())
    }

    /// Whether every chunk can be unpacked.
    pub fn check(&self) -> Result<(), PagingError> {
        let fits =
            |items: Arc<Vec<T>>| (items.len() <= N).then_some(()).ok_or(PagingError::FileDamaged);
        self.peek().try_for_each(|items| fits(items?))
    }

    /// Adds a whole `chunk`, whose first index is the next multiple of `N`.
    pub fn push_chunk(&mut self, chunk: Paged<Vec<T>>) {
        self.chunks.push(Chunk(chunk));
    }

    /// The item at `index`, which the list grows to have.
    pub fn slot(&mut self, index: usize) -> &mut T
    where
        T: Default,
    {
        self.chunks.resize_with(self.chunks.len().max(index / N + 1), || Chunk(Paged::default()));
        let Ok(items) = self.chunks[index / N].0.get_mut() else {
            return self.stand_in.insert(Box::default());
        };
        items.resize_with(items.len().max(index % N + 1), T::default);
        &mut items[index % N]
    }
}

impl<T, const N: usize> Default for Chunked<T, N> {
    fn default() -> Self {
        Self { chunks: Vec::new(), stand_in: None }
    }
}

/// A chunk is saved as bytes, whether or not it is packed just now. In text, it is a plain list.
impl<T: Clone + Serialize + DeserializeOwned + 'static> Serialize for Chunk<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let items = || self.0.peek().map_err(S::Error::custom);
        match self.0.source::<PackedBytes>() {
            _ if serializer.is_human_readable() => items()?.serialize(serializer),
            Some(packed) => serializer.serialize_bytes(&packed.unpack()),
            None => serializer
                .serialize_bytes(&postcard::to_stdvec(&items()?).map_err(S::Error::custom)?),
        }
    }
}

impl<'de, T: Clone + DeserializeOwned + 'static> Deserialize<'de> for Chunk<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // The name tells whatever traces a schema that these bytes hold a list.
        deserializer.deserialize_newtype_struct("PackedList", ChunkVisitor(PhantomData))
    }
}

struct ChunkVisitor<T>(PhantomData<T>);

impl<'de, T: Clone + DeserializeOwned + 'static> Visitor<'de> for ChunkVisitor<T> {
    type Value = Chunk<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list, or its bytes")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Chunk<T>, D::Error> {
        if inner.is_human_readable() {
            inner.deserialize_seq(self)
        } else {
            inner.deserialize_bytes(self)
        }
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Chunk<T>, E> {
        Ok(Chunk(Paged::paged_out(PackedBytes::new(bytes))))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Chunk<T>, A::Error> {
        let items: Result<_, _> = std::iter::from_fn(|| items.next_element().transpose()).collect();
        items.map(|items| Chunk(Paged::new(items)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers() -> Chunked<u32, 4> {
        let mut list = Chunked::default();
        (0..10).for_each(|number| *list.slot(number as usize) = number);
        list
    }

    #[test]
    fn a_clone_keeps_what_it_had() {
        let mut list = numbers();
        let before = list.clone();
        (*list.slot(5), *list.slot(21)) = (50, 210);
        assert_eq!(Vec::from_iter(before.iter().copied()), Vec::from_iter(0..10));
        assert_eq!(
            [5, 12, 20, 21].map(|index| list.get(index).copied()),
            [Some(50), None, Some(0), Some(210)]
        );
        assert_eq!((before.end(), list.end()), (10, 22));
    }

    #[test]
    fn only_the_chunk_that_is_used_is_unpacked_and_the_bytes_are_the_same_either_way() {
        let bytes = postcard::to_stdvec(&numbers()).unwrap();
        let mut list: Chunked<u32, 4> = postcard::from_bytes(&bytes).unwrap();
        *list.slot(5) = 5;
        assert_eq!(
            Vec::from_iter(list.chunks.iter().map(|chunk| chunk.0.is_open())),
            [false, true, false]
        );
        assert_eq!(postcard::to_stdvec(&list).unwrap(), bytes);
    }

    #[test]
    fn a_forged_chunk_has_no_items_and_fails_the_check() {
        let mut list: Chunked<u32, 4> = postcard::from_bytes(&[1, 2, 9, 9]).unwrap();
        *list.slot(0) = 1;
        assert_eq!((list.get(0), list.check()), (None, Err(PagingError::FileDamaged)));
    }
}
