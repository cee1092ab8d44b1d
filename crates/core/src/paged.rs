//! Values that may be out of RAM.

use std::any::Any;
use std::fmt::Debug;
use std::io::ErrorKind;
use std::sync::{Arc, OnceLock};

/// Why something was not paged in or out. Whatever was in RAM still is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PagingError {
    /// Reading the file that the world was loaded from failed.
    #[error("cannot read from the world file: {0}")]
    FileUnreadable(ErrorKind),
    /// A part of that file fails its checksum, or makes no sense.
    #[error("the world file is damaged, or has been changed since it was opened")]
    FileDamaged,
    /// Its pages were written by a program that turns on other layout features of rkyv than this one.
    #[error(
        "the world file's pages were written with other rkyv layout features than this program has"
    )]
    Layout,
    /// Reading the page store failed.
    #[error("cannot read from the page store: {0}")]
    StoreUnreadable(ErrorKind),
    /// The page store gave back something else than it was given.
    #[error("the page store is damaged")]
    StoreDamaged,
    /// Writing to the page store failed, so more is in RAM than the budget allows.
    #[error("cannot write to the page store: {0}")]
    StoreUnwritable(ErrorKind),
    /// A memory budget was set, and there is no page store to take what is over it. The budget has been lifted.
    #[error("a memory budget needs a page store, and this world has none")]
    NoStore,
}

/// Where a [`Paged`] value can be read from when it is not in RAM.
pub trait PagedSource<T>: Any + Debug + Send + Sync {
    /// A fresh copy of the value.
    fn fetch(&self) -> Result<T, PagingError>;
}

/// A value that is in RAM, or is paged out and read back when it is looked at.
///
/// Clones share it until one is changed, which is what makes a snapshot cheap.
#[derive(Clone, Debug)]
pub struct Paged<T> {
    value: OnceLock<Arc<T>>,
    /// A stored copy of `value`. It is dropped when the value is changed, since it would be out of date.
    source: Option<Arc<dyn PagedSource<T>>>,
}

impl<T: Clone + 'static> Paged<T> {
    /// A value in RAM.
    pub fn new(value: T) -> Self {
        Self { value: Arc::new(value).into(), source: None }
    }

    /// A value that is only in `source`.
    pub fn paged_out(source: impl PagedSource<T>) -> Self {
        Self { value: OnceLock::new(), source: Some(Arc::new(source)) }
    }

    /// A stand-in for a value that has been lent to a job. It must not be read.
    pub fn placeholder() -> Self {
        Self { value: OnceLock::new(), source: None }
    }

    /// Whether this is a [`placeholder`](Self::placeholder).
    #[inline]
    pub fn is_placeholder(&self) -> bool {
        self.value.get().is_none() && self.source.is_none()
    }

    /// Whether the value is in RAM.
    pub fn is_open(&self) -> bool {
        self.value.get().is_some()
    }

    /// The value, which stays in RAM until this is [closed](Self::close).
    #[inline]
    pub fn get(&self) -> Result<&T, PagingError> {
        match self.value.get() {
            Some(value) => Ok(value),
            None => self.peek().map(|value| &**self.value.get_or_init(|| value)),
        }
    }

    /// The value, without keeping it in RAM if it is not there already.
    pub fn peek(&self) -> Result<Arc<T>, PagingError> {
        match (self.value.get(), &self.source) {
            (Some(value), _) => Ok(Arc::clone(value)),
            (None, Some(source)) => source.fetch().map(Arc::new),
            (None, None) => unreachable!("a value that is away is not read"),
        }
    }

    /// The value, to change it. Its stored copy is dropped, so the value is then only in RAM.
    #[inline]
    pub fn get_mut(&mut self) -> Result<&mut T, PagingError> {
        self.get()?;
        self.source = None;
        Ok(Arc::make_mut(self.value.get_mut().expect("it has just been fetched")))
    }

    /// Sets where the value is read back from. `source` must hold exactly the current value.
    pub fn set_source(&mut self, source: impl PagedSource<T>) {
        self.source = Some(Arc::new(source));
    }

    /// Drops the value from RAM, if it has a stored copy. Otherwise it keeps the value and returns false.
    pub fn close(&mut self) -> bool {
        self.source.as_ref().map(|_| self.value.take()).is_some()
    }

    /// The value's source, if that is of type `S`.
    pub fn source<S: PagedSource<T>>(&self) -> Option<&S> {
        let source: &dyn Any = self.source.as_deref()?;
        source.downcast_ref()
    }
}

impl<T: Clone + Default + 'static> Default for Paged<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}
