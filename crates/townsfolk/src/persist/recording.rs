//! A snapshot and the inputs since, which reproduce a run exactly. `docs/format.md` has the bytes.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use townsfolk_store::{FormatError, replace_file};
use xxhash_rust::xxh3::xxh3_64;

use super::codec::{decode, encode};
use super::{Input, Snapshot, upgrade};
use crate::{GameTime, SaveError, World};

/// A run up to some moment. It shares what it can with the world, and can be saved on any thread.
pub struct Recording {
    start: Arc<Snapshot>,
    inputs: Vec<u8>,
    end: Snapshot,
}

/// A [`Recording`] that is being played back.
#[derive(Debug)]
pub struct Replay {
    world: World,
    log: InputLog,
    /// Whether the file is in an older format.
    is_upgraded: bool,
    /// How many bytes of the log's inputs have been played, and how many inputs that is.
    position: usize,
    played: u64,
}

/// Why a recording was not played to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The bytes do not begin as a recording does.
    #[error("it is not a townsfolk recording")]
    NotARecording,
    /// It, or the world in it, could not be read.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// The run went otherwise this time. That is expected of a recording made by another release.
    #[error(
        "it went otherwise than when {} recorded it, at input {input}: {how}",
        if *.is_from_another_release { format!("another release ({})", .release) } else { format!("release {}", .release) }
    )]
    #[non_exhaustive]
    Diverged {
        /// The version of townsfolk that made it.
        release: String,
        /// Whether that release had another version or another file format than this one.
        is_from_another_release: bool,
        /// How many inputs had been played.
        input: u64,
        /// What differed.
        how: String,
    },
}

/// A recording under way.
pub(crate) struct Recorder {
    start: Arc<Snapshot>,
    inputs: Vec<u8>,
    buffer: Vec<u8>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct InputLog {
    release: String,
    /// One record after another.
    inputs: Vec<u8>,
    end: GameTime,
    state_hash: u64,
}

const RELEASE: &str = env!("CARGO_PKG_VERSION");
const MAGIC: &[u8; 16] = b"\x89TOWNSFOLK-RUN\r\n";

impl Recorder {
    pub(crate) fn new(start: Snapshot) -> Self {
        Self { start: Arc::new(start), inputs: Vec::new(), buffer: Vec::new() }
    }

    /// When it began.
    pub(crate) fn since(&self) -> GameTime {
        self.start.now()
    }

    /// The run so far, which has come to this `end`.
    pub(crate) fn recording(&self, end: Snapshot) -> Recording {
        Recording { start: Arc::clone(&self.start), inputs: self.inputs.clone(), end }
    }

    pub(crate) fn append(&mut self, input: &Input) {
        self.inputs.extend_from_slice(encode(input, &mut self.buffer));
    }
}

impl Recording {
    /// Writes it to a file that needs nothing beside it, atomically, as [`World::save`] does.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        replace_file(path, |sink| self.save_to(sink))
            .map_err(|cause| SaveError { path: path.to_owned(), cause })
    }

    /// Writes it to `sink`.
    pub fn save_to(&self, sink: impl Write) -> io::Result<()> {
        let (mut sink, buffer) = (BufWriter::new(sink), &mut Vec::new());
        let log = InputLog {
            release: RELEASE.to_owned(),
            inputs: self.inputs.clone(),
            end: self.end.now(),
            state_hash: self.end.hash(),
        };
        let log = encode(&log, buffer);
        let [length, digest] = [log.len() as u64, xxh3_64(log)].map(u64::to_le_bytes);
        [MAGIC, &length[..], &digest[..], log]
            .into_iter()
            .try_for_each(|bytes| sink.write_all(bytes))?;
        self.start.write(sink)
    }
}

impl Replay {
    /// Opens a file that a [`Recording`] was saved to, at its start.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ReplayError> {
        Self::open(File::open(path).map_err(FormatError::from)?)
    }

    /// As [`load`](Self::load), for one that runs from `source`'s position to its end.
    pub fn open(mut source: impl Read + Seek + Send + 'static) -> Result<Self, ReplayError> {
        let mut read = |length: u64| {
            // It grows with what is really there, whatever the length claims.
            let mut bytes = Vec::new();
            source
                .by_ref()
                .take(length)
                .read_to_end(&mut bytes)
                .map(|_| bytes)
                .map_err(FormatError::from)
        };
        if read(MAGIC.len() as u64)? != MAGIC {
            return Err(ReplayError::NotARecording);
        }
        let mut number =
            || read(8)?.try_into().map(u64::from_le_bytes).map_err(|_| FormatError::Truncated);
        let (length, digest) = (number()?, number()?);
        let log = Some(read(length)?)
            .filter(|log| log.len() as u64 == length)
            .ok_or(FormatError::Truncated)?;
        let damaged = |how| FormatError::Damaged(format!("its log of inputs {how}"));
        if xxh3_64(&log) != digest {
            return Err(damaged("fails its checksum").into());
        }
        let (log, is_upgraded) = upgrade::log(log, &mut source)?;
        let log = decode(&log).ok_or_else(|| damaged("cannot be read"))?;
        Ok(Self { world: World::open(source)?, log, is_upgraded, position: 0, played: 0 })
    }

    /// Plays the inputs up to the next step, and that step. At the end it gives false, having checked that
    /// the world is just as it was when the recording was taken.
    pub fn step(&mut self) -> Result<bool, ReplayError> {
        while self.position < self.log.inputs.len() {
            let (input, rest) =
                postcard::take_from_bytes::<Input>(&self.log.inputs[self.position..])
                    .map_err(|_| self.diverged("this release has no such call".to_owned()))?;
            (self.position, self.played) = (self.log.inputs.len() - rest.len(), self.played + 1);
            let is_step = matches!(input, Input::Step(_));
            input.apply(&mut self.world).map_err(|how| self.diverged(how))?;
            if is_step {
                self.world.publish();
                return Ok(true);
            }
        }
        match (self.world.state_hash(), self.log.state_hash) {
            (is, was) if is == was => Ok(false),
            _ if self.is_upgraded => Err(self.diverged(
                "every input was played, but the state hash differs, which its older format alone can cause"
                    .to_owned(),
            )),
            (is, was) => {
                Err(self
                    .diverged(format!("it ends with the state hash {is:016x}, and not {was:016x}")))
            }
        }
    }

    /// The world as far as it has been played, with the news and the intents of its last step.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The same, for the inspector to listen to and to record. Any other change makes the replay go otherwise.
    #[doc(hidden)]
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The same, to go on with.
    pub fn into_world(self) -> World {
        self.world
    }

    /// The world's time when the recording was taken.
    pub fn end(&self) -> GameTime {
        self.log.end
    }

    /// How many inputs have been played, steps included.
    pub fn played(&self) -> u64 {
        self.played
    }

    fn diverged(&self, how: String) -> ReplayError {
        let release = self.log.release.clone();
        let is_from_another_release = self.is_upgraded || release != RELEASE;
        ReplayError::Diverged { release, is_from_another_release, input: self.played, how }
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording").field("end", &self.end.now()).finish_non_exhaustive()
    }
}
