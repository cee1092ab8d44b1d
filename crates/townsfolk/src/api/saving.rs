//! Saving, loading, hashing and recording a world.

use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;

use townsfolk_store::FormatError;

use crate::persist::{self, Loaded, Recorder, Snapshot};
use crate::{LoadError, Recording, SaveError, Saving, World};

impl World {
    /// Opens a world file. The world goes on as if it had never stopped.
    ///
    /// No long-term page and no dormant mind is read until it is wanted, so damage to one is an error
    /// only then; [`verify`](Self::verify) finds it now. The file is kept open, and is never written to.
    ///
    /// A file from an earlier release is first read through, and upgraded into the system's temporary folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let loaded = persist::load(path).map(Self::from_loaded);
        loaded.map_err(|cause| LoadError { path: path.to_owned(), cause })
    }

    /// As [`load`](Self::load), for a world that runs from `source`'s position to its end.
    pub fn open(source: impl Read + Seek + Send + 'static) -> Result<Self, FormatError> {
        persist::open(source).map(Self::from_loaded)
    }

    /// Reads such a world into RAM, checking every byte, and has no more need of `source`.
    pub fn load_from(source: impl Read + Seek) -> Result<Self, FormatError> {
        persist::load_from(source).map(Self::from_loaded)
    }

    /// Checks every byte of a world file, with only one mind's pages in RAM at a time.
    pub fn verify(path: impl AsRef<Path>) -> Result<(), LoadError> {
        let path = path.as_ref();
        let checked = persist::load(path).and_then(|loaded| loaded.check_unread());
        checked.map_err(|cause| LoadError { path: path.to_owned(), cause })
    }

    /// Writes the world to a file that needs nothing beside it.
    ///
    /// The file is replaced atomically: after a failure or a crash, it is the old one or the new.
    /// It may be the file that this world, or another, was loaded from. As with [`std::fs::write`], a file
    /// at `path` is replaced whatever it holds, so a ruined slot never stops a game from saving.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        self.saves.enqueue(self.snapshot(), path.as_ref().to_owned())()
    }

    /// Writes the world to `sink`.
    pub fn save_to(&self, sink: impl Write) -> io::Result<()> {
        self.snapshot().write(BufWriter::new(sink))
    }

    /// As [`save`](Self::save), but it returns as soon as it has a snapshot of this moment. The game can
    /// go on stepping and changing the world, or drop it.
    pub fn save_in_background(&self, path: impl AsRef<Path>) -> Saving<(), SaveError> {
        let path = path.as_ref().to_owned();
        Saving::start(self.saves.enqueue(self.snapshot(), path.clone()), |cause| SaveError {
            path,
            cause,
        })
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

    /// A hash of all that decides the world's future: equal hashes mean equal worlds.
    ///
    /// It reads the recent memory of all who are awake, though nothing that is paged out; keep it out
    /// of a frame.
    pub fn state_hash(&self) -> u64 {
        self.snapshot().hash()
    }

    /// Keeps a snapshot of this moment, and from now on every call that changes the world, in place of any
    /// earlier recording. A step takes about ten bytes. What the world changes is held twice meanwhile.
    ///
    /// `patch` and `grow` start it afresh. It is not saved with the world.
    pub fn start_recording(&mut self) {
        // Not recorded: it changes nothing in the world.
        self.recorder = Some(Recorder::new(self.snapshot()));
    }

    /// Drops the recording that is under way.
    pub fn stop_recording(&mut self) {
        // Not recorded: it changes nothing in the world.
        self.recorder = None;
    }

    /// The run so far, if it is being recorded. This takes a snapshot, as [`save_in_background`](Self::save_in_background) does.
    pub fn recording(&self) -> Option<Recording> {
        Some(self.recorder.as_ref()?.recording(self.snapshot()))
    }

    #[cfg(feature = "content")]
    pub(super) fn restart_recording(&mut self) {
        if self.recorder.is_some() {
            self.start_recording();
        }
    }

    fn from_loaded(Loaded { sets, paging, driven }: Loaded) -> Self {
        let mut world = Self::from_sets(sets, paging);
        world.find_ways_to_commitments();
        driven.into_iter().for_each(|npc| world.news.announce(npc));
        world
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::of(self.sets())
    }
}
