//! Locks that say that a file is in use, and that the system releases however the process ends.
//!
//! On Unix this calls `flock` itself, because the standard library of Rust 1.95 has no locks on Android.

use std::fs::File;
use std::io;

/// Locks `file`, and waits for whoever has it locked.
pub(crate) fn lock(file: &File) -> io::Result<()> {
    cfg_select! {
        unix => Ok(rustix::fs::flock(file, rustix::fs::FlockOperation::LockExclusive)?),
        _ => file.lock(),
    }
}

/// Locks `file`, unless it is locked already or cannot be.
pub(crate) fn try_lock(file: &File) -> bool {
    cfg_select! {
        unix => rustix::fs::flock(file, rustix::fs::FlockOperation::NonBlockingLockExclusive).is_ok(),
        _ => file.try_lock().is_ok(),
    }
}
