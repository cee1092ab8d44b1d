//! Turns files of an older format into today's. No other code knows that there are older formats.
//!
//! A record's old bytes are decoded by the old [`Schema`] into a tree of named [`SavedValue`]s, changed by the
//! migration's [`Steps`], and encoded by today's schema. This code never touches the state's own types,
//! so it works whatever features are on. `docs/format.md` says what to do after changing a saved type.

mod decode;
mod encode;
mod from_1;
mod saved_value;
mod schema;
mod steps;
#[cfg(test)]
#[cfg(feature = "content")]
mod tests;

use std::io::{self, BufWriter, Read, Seek, Write};

use townsfolk_store::{FORMAT, FormatError, Reader, Span, WorldFile, Writer, format_of};

use self::saved_value::{Mismatch, SavedValue};
use self::schema::Schema;
use self::steps::Steps;

/// What it takes to carry the records of one old format over to today's.
struct Migration {
    old: Schema,
    steps: Steps,
    new: Schema,
}

/// The world file that is being upgraded. Its blocks can be read in any order, and more than once.
struct OldFile<'a> {
    reader: Reader<&'a mut dyn ReadSeek>,
    migration: &'a Migration,
}

/// One block of an [`OldFile`].
#[derive(Clone, Copy)]
struct Block {
    /// Which of the old schema's records it holds.
    record: &'static str,
    span: Span,
}

/// The upgraded world file, which is written front to back.
struct NewFile<'a> {
    writer: Writer<&'a mut dyn Write>,
    schema: &'a Schema,
}

trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

/// `file` itself if it is in today's format, or else an upgraded copy in the system's temporary folder.
/// The copy has no name there, and is gone once it is closed.
pub(crate) fn on_disk(mut file: WorldFile) -> Result<WorldFile, FormatError> {
    // The web has no folder for temporary files, and asking for one is a trap.
    if cfg!(target_family = "wasm") {
        return Ok(in_ram(&mut file)?.map_or(file, |copy| WorldFile::new(io::Cursor::new(copy))));
    }
    if format_of(&mut file)? == FORMAT {
        return Ok(file);
    }
    let mut copy = tempfile::tempfile().map_err(unwritable)?;
    Migration::new()?.world(&mut file, &mut BufWriter::new(&mut copy))?;
    copy.rewind()?;
    Ok(WorldFile::new(copy))
}

/// An upgraded copy of the world file in `source`. `None` if that is in today's format already.
pub(crate) fn in_ram(source: &mut (impl Read + Seek)) -> Result<Option<Vec<u8>>, FormatError> {
    if format_of(source)? == FORMAT {
        return Ok(None);
    }
    let mut copy = Vec::new();
    Migration::new()?.world(source, &mut copy)?;
    Ok(Some(copy))
}

/// A recording's `log` in today's format, and whether it had to be upgraded. The log is in the same
/// format as the `world` file that follows it.
pub(crate) fn log(
    log: Vec<u8>,
    world: &mut (impl Read + Seek),
) -> Result<(Vec<u8>, bool), FormatError> {
    if format_of(world)? == FORMAT {
        return Ok((log, false));
    }
    Ok((from_1::log(&Migration::new()?, &log)?, true))
}

impl Migration {
    fn new() -> Result<Self, Mismatch> {
        Self::to(Schema::parse(include_str!("format-2.schema"))?)
    }

    fn to(new: Schema) -> Result<Self, Mismatch> {
        let (old, steps) = (Schema::parse(include_str!("format-1.schema"))?, from_1::steps());
        steps.check(&old)?;
        Ok(Self { old, steps, new })
    }

    fn world(&self, source: &mut dyn ReadSeek, sink: &mut dyn Write) -> Result<(), FormatError> {
        let mut old = OldFile { reader: Reader::new(source as _)?, migration: self };
        let blocks = from_1::Blocks::list(&mut old)?;
        let mut new =
            NewFile { writer: Writer::new(sink as _).map_err(unwritable)?, schema: &self.new };
        from_1::world(&blocks, &mut old, &mut new)?;
        old.reader.finish()?;
        new.writer.finish().map_err(unwritable)
    }
}

impl OldFile<'_> {
    /// The record in `block`, after the migration's steps.
    fn read(&mut self, block: Block) -> Result<SavedValue, FormatError> {
        let Migration { old, steps, .. } = self.migration;
        Ok(decode::whole(old, steps, block.record, self.reader.read(block.span)?)?)
    }

    /// The record in `block` as it was saved, with the names of the old schema.
    fn read_unchanged(&mut self, block: Block) -> Result<SavedValue, FormatError> {
        let bytes = self.reader.read(block.span)?;
        Ok(decode::whole(&self.migration.old, &Steps::default(), block.record, bytes)?)
    }
}

impl NewFile<'_> {
    /// Writes `value` as the next block. `record` names its type in today's schema.
    fn write(&mut self, record: &str, value: &SavedValue) -> Result<(), FormatError> {
        let bytes = encode::record(self.schema, record, value)?;
        self.writer.block(&bytes).map_err(unwritable)
    }

    /// Writes the old file's bytes at `span` as the next block.
    fn copy(&mut self, old: &mut OldFile<'_>, span: Span) -> Result<(), FormatError> {
        self.writer.block(old.reader.read(span)?).map_err(unwritable)
    }
}

fn unwritable(cause: io::Error) -> FormatError {
    let message = format!("cannot write its upgraded copy in the temporary folder: {cause}");
    FormatError::Io(io::Error::new(cause.kind(), message))
}
