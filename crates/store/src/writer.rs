use std::io::{self, Write};

use crate::format::{ALIGN, END, ENTRY_LEN, MAGIC, VERSION};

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
        sink.write_all(&VERSION.to_le_bytes())?;
        Ok(Self { sink, index: Vec::new() })
    }

    /// Writes the next block, which must be under 4 GiB.
    pub fn block(&mut self, bytes: &[u8]) -> io::Result<()> {
        let padding = &[0; ALIGN][..bytes.len().next_multiple_of(ALIGN) - bytes.len()];
        let mut checksum = crc32fast::Hasher::new();
        self.index.extend(narrow(bytes.len())?);
        for part in [bytes, padding] {
            checksum.update(part);
            self.sink.write_all(part)?;
        }
        self.index.extend(checksum.finalize().to_le_bytes());
        Ok(())
    }

    /// Writes the index and the footer, and flushes. Without this the file reads as cut short.
    pub fn finish(mut self) -> io::Result<()> {
        self.index.extend(narrow(self.index.len() / ENTRY_LEN)?);
        self.index.extend(crc32fast::hash(&self.index).to_le_bytes());
        self.index.extend(END);
        self.sink.write_all(&self.index)?;
        self.sink.flush()
    }
}

fn narrow(count: usize) -> io::Result<[u8; 4]> {
    u32::try_from(count).map(u32::to_le_bytes).map_err(|_| io::ErrorKind::FileTooLarge.into())
}
