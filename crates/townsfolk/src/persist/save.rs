//! Writing a world, on the caller's thread or behind the game's back.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread::{self, JoinHandle};

use townsfolk_store::replace_file;

use super::Snapshot;
use crate::SaveError;

/// A save that is being written on a thread of its own. Dropping this waits for the save, and
/// discards its result.
#[derive(Debug)]
#[must_use = "only `wait` says whether the save worked"]
pub struct Saving<T, E>(Option<Result<JoinHandle<Result<T, E>>, E>>);

/// Has a world's saves to files end in the order that they began, so that the last to a path stands.
/// It holds a channel that is closed when the latest save is over.
#[derive(Debug, Default)]
pub(crate) struct SaveQueue(Mutex<Option<mpsc::Receiver<()>>>);

impl SaveQueue {
    /// The work of writing `snapshot` to `path`, which first waits for the saves that were enqueued before it.
    pub(crate) fn enqueue(
        &self,
        snapshot: Snapshot,
        path: PathBuf,
    ) -> impl FnOnce() -> Result<(), SaveError> + use<> {
        let (over, next) = mpsc::channel();
        let earlier = self.0.lock().unwrap_or_else(PoisonError::into_inner).replace(next);
        move || {
            // Nothing is ever sent: `recv` returns when the earlier save hangs up.
            let _ = earlier.map(|earlier| earlier.recv());
            let saved = replace_file(&path, |sink| snapshot.write(sink));
            drop(over);
            saved.map_err(|cause| SaveError { path, cause })
        }
    }
}

impl<T: Send + 'static, E: Send + 'static> Saving<T, E> {
    /// Runs `job` on a thread of its own. If there is `no_thread` to be had, that makes the error.
    pub(crate) fn start(
        job: impl FnOnce() -> Result<T, E> + Send + 'static,
        no_thread: impl FnOnce(io::Error) -> E,
    ) -> Self {
        Self(Some(
            thread::Builder::new().name("townsfolk save".to_owned()).spawn(job).map_err(no_thread),
        ))
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_finished(&self) -> bool {
        self.0.iter().flatten().all(JoinHandle::is_finished)
    }

    /// Waits for the save to end, and says how it went. If the game's own sink panicked, so does this.
    pub fn wait(mut self) -> Result<T, E> {
        let thread = self.0.take().expect("only this and dropping take it")?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl<T, E> Drop for Saving<T, E> {
    fn drop(&mut self) {
        let _ = self.0.take().and_then(Result::ok).map(JoinHandle::join);
    }
}
