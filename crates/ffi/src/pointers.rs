//! All that follows a pointer. Each place for an answer is checked before the call does anything.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

use crate::error::{Fault, Result, invalid};
use crate::*;

/// A type that crosses the interface in arrays or with its size.
pub(crate) trait Plain: Copy {
    /// Its size in the first release that had it. A program built then passes that.
    const LEAST: usize;
}

/// One that is also read.
///
/// # Safety
///
/// Any bytes must be a value of it.
pub(crate) unsafe trait Def: Plain {}

macro_rules! plain {
    ($($name:ty: $least:literal),*) => {$(
        impl Plain for $name {
            const LEAST: usize = $least;
        }
        const _: () = assert!(size_of::<$name>() >= $least);
    )*};
}

macro_rules! defs {
    ($($name:ty: $least:literal),*) => {
        plain!($($name: $least),*);
        // SAFETY: they are made of integers and floats alone.
        $(unsafe impl Def for $name {})*
    };
}

plain!(u8: 1, TfEntity: 8, TfStepReport: 40, TfIntent: 56, TfNews: 80, TfNpcInfo: 40, TfPlaceInfo: 24, TfThingInfo: 48, TfQuest: 48, TfBelief: 72, TfUtterance: 88, TfTie: 24, TfCommitment: 56, TfThought: 48,
    TfDate: 12, TfObstacle: 24, TfOrder: 16, TfVarInfo: 28);
defs!(TfNpcDef: 24, TfThingDef: 40, TfEventDef: 56, TfCue: 32, TfCommitmentDef: 40, TfBan: 32,
    TfPlaceDef: 40, TfValue: 24);

fn non_null<T>(name: &str, pointer: *const T) -> Result<NonNull<T>> {
    NonNull::new(pointer.cast_mut())
        .ok_or_else(|| Fault(TfStatus::NullPointer, format!("`{name}` is NULL")))
}

fn checked_size<T: Plain>(size: u32) -> Result<usize> {
    let too_small =
        || invalid(format!("`size` is {size}, and that struct has at least {} bytes", T::LEAST));
    Some(size as usize).filter(|size| *size >= T::LEAST).ok_or_else(too_small)
}

pub(crate) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    let text = CStr::from_ptr(non_null(name, pointer)?.as_ptr()).to_str();
    text.map_err(|error| Fault(TfStatus::BadText, format!("`{name}` is not UTF-8: {error}")))
}

pub(crate) unsafe fn optional_text<'a>(
    name: &str,
    pointer: *const c_char,
) -> Result<Option<&'a str>> {
    (!pointer.is_null()).then(|| text(name, pointer)).transpose()
}

pub(crate) unsafe fn bytes_in<'a>(pointer: *const u8, length: u64) -> Result<&'a [u8]> {
    let length =
        isize::try_from(length).map_err(|_| invalid(format!("no buffer has {length} bytes")))?;
    Ok(std::slice::from_raw_parts(non_null("bytes", pointer)?.as_ptr(), length as usize))
}

/// Fields that the caller's release lacks are 0. Those that ours lacks must be.
pub(crate) unsafe fn read<T: Def>(name: &str, pointer: *const T, size: u32) -> Result<T> {
    let (from, size) = (non_null(name, pointer)?.cast::<u8>().as_ptr(), checked_size::<T>(size)?);
    if (size_of::<T>()..size).any(|offset| *from.add(offset) != 0) {
        return Err(invalid(format!("`{name}` sets fields that this release does not have")));
    }
    let mut value = MaybeUninit::<T>::zeroed();
    ptr::copy_nonoverlapping(from, value.as_mut_ptr().cast(), size.min(size_of::<T>()));
    Ok(value.assume_init())
}

pub(crate) unsafe fn read_all<T: Def>(
    name: &str,
    pointer: *const T,
    size: u32,
    count: u32,
) -> Result<Vec<T>> {
    (0..count as usize)
        .map(|number| read(name, pointer.wrapping_byte_add(number * size as usize), size))
        .collect()
}

/// Somewhere to put one answer.
pub(crate) struct Out<T> {
    pointer: NonNull<T>,
    size: usize,
}

/// For a number or a handle.
pub(crate) unsafe fn out<T>(name: &str, pointer: *mut T) -> Result<Out<T>> {
    Ok(Out { pointer: non_null(name, pointer)?, size: size_of::<T>() })
}

/// For a struct.
pub(crate) unsafe fn sized<T: Plain>(name: &str, pointer: *mut T, size: u32) -> Result<Out<T>> {
    Ok(Out { pointer: non_null(name, pointer)?, size: checked_size::<T>(size)? })
}

impl<T: Copy> Out<T> {
    pub(crate) fn set(self, value: impl Into<T>) -> Result {
        let (value, to) = (value.into(), self.pointer.cast::<u8>().as_ptr());
        // SAFETY: whoever made this promised `size` bytes. They need not be aligned.
        unsafe {
            to.write_bytes(0, self.size);
            ptr::copy_nonoverlapping(
                ptr::from_ref(&value).cast(),
                to,
                self.size.min(size_of::<T>()),
            );
        }
        Ok(())
    }
}

/// Somewhere to put several.
pub(crate) struct List<T> {
    items: *mut T,
    size: usize,
    capacity: u32,
    count: Out<u32>,
}

pub(crate) unsafe fn list<T: Plain>(
    items: *mut T,
    size: u32,
    capacity: u32,
    count: *mut u32,
) -> Result<List<T>> {
    if capacity > 0 {
        non_null("items", items)?;
    }
    Ok(List { items, size: checked_size::<T>(size)?, capacity, count: out("count", count)? })
}

pub(crate) unsafe fn entities(
    items: *mut TfEntity,
    capacity: u32,
    count: *mut u32,
) -> Result<List<TfEntity>> {
    list(items, TfEntity::LEAST as u32, capacity, count)
}

pub(crate) unsafe fn bytes_out(
    buffer: *mut u8,
    capacity: u32,
    length: *mut u32,
) -> Result<List<u8>> {
    if capacity > 0 {
        non_null("buffer", buffer)?;
    }
    Ok(List { items: buffer, size: 1, capacity, count: out("length", length)? })
}

pub(crate) unsafe fn text_out(
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> Result<List<u8>> {
    bytes_out(buffer.cast(), capacity, length)
}

impl<T: Copy> List<T> {
    pub(crate) fn fill(self, values: impl IntoIterator<Item = impl Into<T>>) -> Result {
        let mut count = 0;
        for value in values {
            if let Some(pointer) =
                NonNull::new(self.items).filter(|_| count < self.capacity as usize)
            {
                // SAFETY: whoever made this promised `capacity` items of `size` bytes.
                Out { pointer: unsafe { pointer.byte_add(count * self.size) }, size: self.size }
                    .set(value)?;
            }
            count += 1;
        }
        self.count.set(u32::try_from(count).map_err(|_| invalid("the answer is over 4 GiB"))?)?;
        let short = || {
            Fault(
                TfStatus::ShortBuffer,
                format!("`capacity` is {}, and the answer takes {count}", self.capacity),
            )
        };
        if count <= self.capacity as usize { Ok(()) } else { Err(short()) }
    }
}

impl List<u8> {
    /// If it does not fit, the buffer is left holding no text rather than text without an end.
    pub(crate) fn write(self, text: &str) -> Result {
        let fits = text.len() < self.capacity as usize;
        self.fill(text.bytes().map(|byte| if fits { byte } else { 0 }).chain([0]))
    }
}
