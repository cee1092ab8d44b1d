use std::io::{Read, Seek, SeekFrom};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use crate::FormatError;
use crate::format::{END, ENTRY_LEN, FOOTER_LEN, FORMAT, HEADER_LEN, MAGIC, unpack};

/// Goes through a world file's blocks in order. It reads only those that it is asked to, and checks each.
///
/// Every length is checked against the size of the file before anything is allocated for it.
#[derive(Debug)]
pub struct Reader<R> {
    source: R,
    pub(crate) index: BlockIndex,
    /// The number of the next block, and where it begins.
    next: u32,
    offset: u64,
    buffer: Vec<u8>,
}

/// Each block's digest and size.
pub(crate) type BlockIndex = Arc<Vec<[u8; ENTRY_LEN]>>;

/// Where some blocks lie, one after another.
#[derive(Clone, Copy, Debug)]
pub struct BlockRun {
    pub(crate) offset: u64,
    pub(crate) first: u32,
    pub(crate) count: u32,
}

/// Where one block lies.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    offset: u64,
    number: u32,
    /// How many bytes it has.
    pub size: u32,
    /// Their XXH3-64.
    pub digest: u64,
}

impl BlockRun {
    /// The blocks at `spans`, which were passed in turn.
    pub fn of(spans: &[Span]) -> Self {
        let (offset, first) = spans.first().map_or((0, 0), |span| (span.offset, span.number));
        Self { offset, first, count: spans.len() as u32 }
    }
}

/// The format of the world file that begins at `source`'s position, which is left as it was.
pub fn format_of(source: &mut (impl Read + Seek)) -> Result<u32, FormatError> {
    let start = source.stream_position()?;
    let format = read_header(source)?;
    source.seek(SeekFrom::Start(start))?;
    Ok(format)
}

fn read_header(source: &mut impl Read) -> Result<u32, FormatError> {
    let mut header = Vec::new();
    source.take(HEADER_LEN as u64).read_to_end(&mut header)?;
    match header.strip_prefix(&MAGIC).map(|rest| rest.try_into().map(u32::from_le_bytes)) {
        Some(Ok(0)) => Err(FormatError::Damaged("its header names no format".to_owned())),
        Some(Ok(format @ 1..=FORMAT)) => Ok(format),
        Some(Ok(newer)) => Err(FormatError::Version(newer)),
        None if header.is_empty() || !MAGIC.starts_with(&header) => Err(FormatError::NotAWorld),
        _ => Err(FormatError::Truncated),
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Checks the header, the footer and the index. The file runs from the source's position to its end.
    pub fn new(mut source: R) -> Result<Self, FormatError> {
        let offset = source.stream_position()? + HEADER_LEN as u64;
        read_header(&mut source)?;

        let end = source.seek(SeekFrom::End(0))?;
        let body = end.checked_sub(offset + FOOTER_LEN as u64).ok_or(FormatError::Truncated)?;
        let (mut footer, mut mark) = ([0; ENTRY_LEN], [0; END.len()]);
        source.seek(SeekFrom::Start(offset + body))?;
        source.read_exact(&mut footer)?;
        source.read_exact(&mut mark)?;
        if mark != END {
            return Err(FormatError::Truncated);
        }

        let (digest, count) = unpack(footer);
        let bad_index = || FormatError::Damaged("the index does not match the file".to_owned());
        let blocks = body.checked_sub(u64::from(count) * ENTRY_LEN as u64).ok_or_else(bad_index)?;
        let mut index = vec![[0; ENTRY_LEN]; count as usize];
        source.seek(SeekFrom::Start(offset + blocks))?;
        source.read_exact(index.as_flattened_mut())?;
        let listed: u64 = index.iter().map(|entry| u64::from(unpack(*entry).1)).sum();
        if xxh3_64(index.as_flattened()) != digest || listed != blocks {
            return Err(bad_index());
        }
        Ok(Self { source, index: Arc::new(index), next: 0, offset, buffer: Vec::new() })
    }

    /// Where the next block is. It is not read.
    pub fn pass(&mut self) -> Result<Span, FormatError> {
        let entry = self
            .index
            .get(self.next as usize)
            .ok_or_else(|| FormatError::Damaged("a block is missing".to_owned()))?;
        let ((digest, size), offset, number) = (unpack(*entry), self.offset, self.next);
        (self.offset, self.next) = (offset + u64::from(size), number + 1);
        Ok(Span { offset, number, size, digest })
    }

    /// A block that has been passed.
    pub fn read(&mut self, span: Span) -> Result<&[u8], FormatError> {
        self.buffer.resize(span.size as usize, 0);
        self.source.seek(SeekFrom::Start(span.offset))?;
        self.source.read_exact(&mut self.buffer)?;
        if xxh3_64(&self.buffer) != span.digest {
            return Err(FormatError::Damaged(format!(
                "the block at byte {} fails its checksum",
                span.offset
            )));
        }
        Ok(&self.buffer)
    }

    /// The next block.
    pub fn block(&mut self) -> Result<&[u8], FormatError> {
        self.pass().and_then(|span| self.read(span))
    }

    /// How many blocks have yet to be passed.
    pub fn left(&self) -> usize {
        self.index.len() - self.next as usize
    }

    /// Checks that no block is left.
    pub fn finish(self) -> Result<(), FormatError> {
        match self.left() {
            0 => Ok(()),
            left => Err(FormatError::Damaged(format!("{left} blocks belong to nothing"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::Writer;

    const BLOCKS: [&[u8]; 3] = [b"first", b"", b"sixteen bytes..."];

    fn file() -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes).unwrap();
        BLOCKS.iter().for_each(|block| writer.block(block).unwrap());
        writer.finish().unwrap();
        bytes
    }

    fn read(bytes: &[u8]) -> Result<Vec<Vec<u8>>, FormatError> {
        let mut reader = Reader::new(Cursor::new(bytes))?;
        let blocks =
            BLOCKS.iter().map(|_| reader.block().map(<[u8]>::to_vec)).collect::<Result<_, _>>()?;
        reader.finish().map(|()| blocks)
    }

    #[test]
    fn blocks_come_back_as_written() {
        assert_eq!(read(&file()).unwrap(), BLOCKS);
    }

    #[test]
    fn every_flipped_bit_and_every_cut_is_caught() {
        let file = file();
        for bit in 0..file.len() * 8 {
            let mut damaged = file.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(read(&damaged).is_err(), "bit {bit}");
        }
        for len in 1..file.len() {
            assert!(matches!(read(&file[..len]), Err(FormatError::Truncated)), "cut to {len}");
        }
    }

    #[test]
    fn other_files_and_other_formats_are_named_as_such() {
        assert!(matches!(read(b""), Err(FormatError::NotAWorld)));
        assert!(matches!(read(b"[place.inn]\nname = 'the inn'\n"), Err(FormatError::NotAWorld)));
        let mut newer = file();
        newer[MAGIC.len()] = 9;
        assert!(matches!(read(&newer), Err(FormatError::Version(9))));
    }
}
