//! Writing a world, on the caller's thread or behind the game's back.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread::{self, JoinHandle};

use townsfolk_store::replace_file;

use crate::{SaveError, World};

/// A save that is being written on a thread of its own. Dropping this waits for the save, and
/// discards its result.
#[derive(Debug)]
#[must_use = "only `wait` says whether the save worked"]
pub struct Saving<T, E>(Option<Result<JoinHandle<Result<T, E>>, E>>);

/// Has a world's saves to files end in the order that they began, so that the last to a path stands.
/// It holds what hangs up when the latest is over.
#[derive(Debug, Default)]
pub(crate) struct SaveQueue(Mutex<Option<mpsc::Receiver<()>>>);

impl World {
    /// Writes the world to a file that needs nothing beside it.
    ///
    /// The file is replaced atomically: after a failure or a crash, it is the old one or the new.
    /// It may be the file that this world, or another, was loaded from. As with [`std::fs::write`], a file
    /// at `path` is replaced whatever it holds, so a ruined slot never stops a game from saving.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        self.file_job(path.as_ref().to_owned())()
    }

    /// Writes the world to `sink`.
    pub fn save_to(&self, sink: impl Write) -> io::Result<()> {
        self.snapshot().write(BufWriter::new(sink))
    }

    /// As [`save`](Self::save), but it returns as soon as it has a snapshot of this moment. The game can
    /// go on stepping and changing the world, or drop it.
    pub fn save_in_background(&self, path: impl AsRef<Path>) -> Saving<(), SaveError> {
        let path = path.as_ref().to_owned();
        Saving::start(self.file_job(path.clone()), |cause| SaveError { path, cause })
    }

    /// The same, into `sink`, which is given back.
    pub fn save_to_in_background<W: Write + Send + 'static>(
        &self,
        mut sink: W,
    ) -> Saving<W, io::Error> {
        let snapshot = self.snapshot();
        Saving::start(
            move || snapshot.write(BufWriter::new(&mut sink)).map(|()| sink),
            |error| error,
        )
    }

    fn file_job(&self, path: PathBuf) -> impl FnOnce() -> Result<(), SaveError> + use<> {
        let (snapshot, (over, next)) = (self.snapshot(), mpsc::channel());
        let earlier = self.saves.0.lock().unwrap_or_else(PoisonError::into_inner).replace(next);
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
    fn start(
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
