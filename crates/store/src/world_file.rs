//! The open file that a world reads its pages from.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, PoisonError, Weak};

use crate::format::FOOTER_LEN;
use crate::page_store::catch_panic;
use crate::sync::{Mutex, lock};

/// An open world file, which is only ever read. Clones share it, and its position.
#[derive(Clone)]
pub struct WorldFile(Arc<OpenFile>);

struct OpenFile {
    source: Mutex<Box<dyn ReadSeek>>,
}

trait ReadSeek: Read + Seek + Send {}

impl<T: Read + Seek + Send> ReadSeek for T {}

/// The world files of this process that still read from the source that they were given.
static ORIGINALS: std::sync::Mutex<Vec<Weak<OpenFile>>> = std::sync::Mutex::new(Vec::new());

/// How many bytes are copied at a time. A world that wants a page meanwhile waits for one such read at most.
const COPY_CHUNK: usize = 1 << 20;

impl WorldFile {
    /// The file that runs from `source`'s position to its end.
    pub fn new(source: impl Read + Seek + Send + 'static) -> Self {
        let file = Arc::new(OpenFile { source: Mutex::new(Box::new(source)) });
        originals().push(Arc::downgrade(&file));
        Self(file)
    }

    /// Has every world in this process that reads from `path` close it, and read from a private copy instead.
    ///
    /// A source can be any reader, so it has no path to compare. It is matched by its length and its footer,
    /// which holds a digest of the whole world. Each copy is made from the source itself, so a false match
    /// costs only time.
    pub(crate) fn close_all_at(path: &Path) -> io::Result<()> {
        let wanted = length_and_footer(&mut File::open(path)?)?;
        let open = Vec::from_iter(originals().iter().filter_map(Weak::upgrade));
        for file in open {
            // A source that cannot be read is some other world's trouble, and that world will report it.
            if file.keeping_position(length_and_footer).is_ok_and(|found| found == wanted) {
                file.switch_to_copy(wanted.0)?;
                originals().retain(|other| other.as_ptr() != Arc::as_ptr(&file));
            }
        }
        Ok(())
    }

    /// Fills `bytes` from `offset`.
    pub(crate) fn read_at(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        let mut source = lock(&self.0.source);
        catch_panic(|| source.seek(SeekFrom::Start(offset)).and_then(|_| source.read_exact(bytes)))
    }
}

impl OpenFile {
    /// Replaces the source with a temporary file of the same `length` bytes, which the system deletes once it
    /// is closed.
    fn switch_to_copy(&self, length: u64) -> io::Result<()> {
        let (mut copy, mut chunk) = (tempfile::tempfile()?, vec![0; COPY_CHUNK]);
        for offset in (0..length).step_by(COPY_CHUNK) {
            let chunk = &mut chunk[..(length - offset).min(COPY_CHUNK as u64) as usize];
            self.keeping_position(|source| {
                source.seek(SeekFrom::Start(offset)).and_then(|_| source.read_exact(chunk))
            })?;
            copy.write_all(chunk)?;
        }
        let mut source = lock(&self.source);
        copy.seek(SeekFrom::Start(catch_panic(|| source.stream_position())?))?;
        *source = Box::new(copy);
        Ok(())
    }

    /// Uses the source and puts its position back, since another thread may be halfway through loading it.
    fn keeping_position<T>(
        &self,
        read: impl FnOnce(&mut dyn ReadSeek) -> io::Result<T>,
    ) -> io::Result<T> {
        let mut source = lock(&self.source);
        catch_panic(|| {
            let position = source.stream_position()?;
            let outcome = read(&mut **source);
            source.seek(SeekFrom::Start(position)).and(outcome)
        })
    }
}

fn originals() -> std::sync::MutexGuard<'static, Vec<Weak<OpenFile>>> {
    ORIGINALS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn length_and_footer(source: &mut dyn ReadSeek) -> io::Result<(u64, Vec<u8>)> {
    let (length, mut footer) = (source.seek(SeekFrom::End(0))?, Vec::new());
    source.seek(SeekFrom::Start(length.saturating_sub(FOOTER_LEN as u64)))?;
    source.take(FOOTER_LEN as u64).read_to_end(&mut footer)?;
    Ok((length, footer))
}

impl Drop for OpenFile {
    fn drop(&mut self) {
        let mut originals = originals();
        originals.retain(|file| file.strong_count() > 0);
        // After the last world has gone, nothing is left for a game's leak check to report.
        originals.shrink_to_fit();
    }
}

impl Read for WorldFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        lock(&self.0.source).read(buffer)
    }
}

impl Seek for WorldFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        lock(&self.0.source).seek(to)
    }
}

impl fmt::Debug for WorldFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WorldFile")
    }
}
