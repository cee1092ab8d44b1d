//! The C interface as a WebAssembly module. `js/townsfolk.js` is its binding.
//!
//! This crate adds only what JavaScript needs to pass a pointer. It must never hold a call of its own.
#![allow(unsafe_code, reason = "JavaScript owns these buffers for a while")]

pub use townsfolk_ffi::*;

/// A buffer of `length` bytes in the module's memory, or null if there is no room.
#[unsafe(no_mangle)]
pub extern "C" fn tf_allocate(length: usize) -> *mut u8 {
    let mut bytes = Vec::<u8>::new();
    if bytes.try_reserve_exact(length).is_err() {
        return std::ptr::null_mut();
    }
    bytes.resize(length, 0);
    Box::into_raw(bytes.into_boxed_slice()).cast()
}

/// Frees such a buffer.
///
/// # Safety
///
/// `tf_allocate` must have given `buffer` for this `length`, and it must not be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_deallocate(buffer: *mut u8, length: usize) {
    // SAFETY: it is the box that `tf_allocate` gave up.
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(buffer, length)) });
}
