//! Errors, as codes and messages.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use townsfolk_json::{CallError, CallErrorKind};

/// How a call went.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfStatus {
    /// It worked.
    Ok = 0,
    /// A pointer is NULL.
    NullPointer = 1,
    /// A handle is to something that is not there, or is no longer.
    Stale = 2,
    /// Some text is not UTF-8.
    BadText = 3,
    /// There is not room for the answer. `count` or `length` says how much it takes.
    ShortBuffer = 4,
    /// A value is not one of its enum's.
    BadEnum = 5,
    /// Some other argument is out of range, or the wrong sort of handle, or the call cannot be made now.
    Invalid = 6,
    /// Nothing has that key or that id.
    NotFound = 7,
    /// A file or a page could not be read or written, or is damaged.
    Io = 8,
    /// A bug of ours. That world can now only be freed.
    Panic = 9,
}

pub(crate) struct Fault(pub(crate) TfStatus, pub(crate) String);

pub(crate) type Result<T = ()> = std::result::Result<T, Fault>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's last call that failed did so. It is good until the next such call, and is never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn tf_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The body of every call.
pub(crate) fn guard(call: impl FnOnce() -> Result) -> TfStatus {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Fault(
            TfStatus::Panic,
            format!("townsfolk has a bug: {}", message.unwrap_or("it panicked")),
        ))
    });
    let Err(Fault(status, message)) = outcome else { return TfStatus::Ok };
    // A thread that is ending has nowhere to keep it.
    let _ = LAST_ERROR
        .try_with(|last| last.replace(CString::new(message.replace('\0', "")).unwrap_or_default()));
    status
}

pub(crate) fn invalid(why: impl Display) -> Fault {
    Fault(TfStatus::Invalid, why.to_string())
}

/// What `value` stands for in `table`, which is all of the enum `name`.
pub(crate) fn decode<T>(
    name: &str,
    value: u32,
    table: impl IntoIterator<Item = (u32, T)>,
) -> Result<T> {
    let found = table.into_iter().find(|(code, _)| *code == value);
    found
        .map(|(_, meaning)| meaning)
        .ok_or_else(|| Fault(TfStatus::BadEnum, format!("{value} is not a {name}")))
}

impl<E: Into<CallError>> From<E> for Fault {
    fn from(error: E) -> Self {
        let CallError { kind, message, .. } = error.into();
        let status = match kind {
            CallErrorKind::Stale => TfStatus::Stale,
            CallErrorKind::NotFound => TfStatus::NotFound,
            CallErrorKind::Invalid => TfStatus::Invalid,
            CallErrorKind::Io => TfStatus::Io,
        };
        Self(status, message)
    }
}
