use std::io::{self, Write};

use xxhash_rust::xxh3::xxh3_64;

use crate::format::{END, ENTRY_LEN, FORMAT, MAGIC, pack};

/// Writes a world file front to back, so any sink will do.
#[derive(Debug)]
pub struct Writer<W> {
    sink: W,
    index: Vec<u8>,
}

impl<W: Write> Writer<W> {
    /// Writes the header.
    pub fn new(mut sink: W) -> io::Result<Self> {
        sink.write_all(&MAGIC)?;
        sink.write_all(&FORMAT.to_le_bytes())?;
        Ok(Self { sink, index: Vec::new() })
    }

    /// Writes the next block, which must be under 4 GiB.
    pub fn block(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.index.extend(pack(xxh3_64(bytes), narrow(bytes.len())?));
        self.sink.write_all(bytes)
    }

    /// Writes the index and the footer, and flushes. Without this the file reads as cut short.
    pub fn finish(mut self) -> io::Result<()> {
        self.index.extend(pack(xxh3_64(&self.index), narrow(self.index.len() / ENTRY_LEN)?));
        self.index.extend(END);
        self.sink.write_all(&self.index)?;
        self.sink.flush()
    }
}

fn narrow(count: usize) -> io::Result<u32> {
    count.try_into().map_err(|_| io::ErrorKind::FileTooLarge.into())
}
