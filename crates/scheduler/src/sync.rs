//! The threading primitives: std's, or loom's when the pool is being model-checked.

#[cfg(loom)]
pub(crate) use loom::{
    sync::{Arc, Condvar, Mutex, MutexGuard, atomic},
    thread,
};
#[cfg(not(loom))]
pub(crate) use std::{
    sync::{Arc, Condvar, Mutex, MutexGuard, atomic},
    thread,
};

use std::sync::PoisonError;

/// Locks `mutex`. Jobs run outside every lock, so poison cannot mean broken data.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sleeps on `signal` until `ready` holds. Whoever makes it hold must lock `mutex`, then notify.
pub(crate) fn wait_until<T>(mutex: &Mutex<T>, signal: &Condvar, ready: impl Fn() -> bool) {
    // Waking a sleeping thread takes longer than most waits last, so spin for some tens of
    // microseconds first. Under loom one look covers the same states as thousands.
    const SPINS: u32 = if cfg!(loom) { 1 } else { 4_000 };
    for _ in 0..SPINS {
        if ready() {
            return;
        }
        std::hint::spin_loop();
    }
    let mut guard = lock(mutex);
    while !ready() {
        guard = signal.wait(guard).unwrap_or_else(PoisonError::into_inner);
    }
}
