use std::io::{Read, Seek, SeekFrom};

use crate::FormatError;
use crate::format::{ALIGN, END, ENTRY_LEN, FOOTER_LEN, HEADER_LEN, MAGIC, VERSION};

/// Reads a world file's blocks in order, checking each.
///
/// Every length is checked against the size of the file before anything is allocated for it.
#[derive(Debug)]
pub struct Reader<R> {
    source: R,
    index: Vec<[u8; ENTRY_LEN]>,
    next: usize,
    buffer: Vec<u8>,
}

impl<R: Read + Seek> Reader<R> {
    /// Checks the header, the footer and the index. The file runs from the source's position to its end.
    pub fn new(mut source: R) -> Result<Self, FormatError> {
        let start = source.stream_position()?;
        let mut header = Vec::new();
        source.by_ref().take(HEADER_LEN as u64).read_to_end(&mut header)?;
        let version = header.strip_prefix(&MAGIC).ok_or(FormatError::NotAWorld)?;
        match u32::from_le_bytes(version.try_into().map_err(|_| FormatError::Truncated)?) {
            VERSION => {}
            other => return Err(FormatError::Version(other)),
        }

        let size = source.seek(SeekFrom::End(0))?.saturating_sub(start);
        let body =
            size.checked_sub((HEADER_LEN + FOOTER_LEN) as u64).ok_or(FormatError::Truncated)?;
        let mut footer = [0; FOOTER_LEN];
        source.seek(SeekFrom::End(-(FOOTER_LEN as i64)))?;
        source.read_exact(&mut footer)?;
        if !footer.ends_with(&END) {
            return Err(FormatError::Truncated);
        }

        let (count, checksum) = pair(&footer);
        let bad_index = || FormatError::Damaged("the index does not match the file".to_owned());
        let blocks = body.checked_sub(u64::from(count) * ENTRY_LEN as u64).ok_or_else(bad_index)?;
        let mut index = vec![[0; ENTRY_LEN]; count as usize];
        source.seek(SeekFrom::Start(start + HEADER_LEN as u64 + blocks))?;
        source.read_exact(index.as_flattened_mut())?;
        let mut actual = crc32fast::Hasher::new();
        actual.update(index.as_flattened());
        actual.update(&count.to_le_bytes());
        let listed: u64 = index.iter().map(|entry| padded(pair(entry).0)).sum();
        if actual.finalize() != checksum || listed != blocks {
            return Err(bad_index());
        }

        source.seek(SeekFrom::Start(start + HEADER_LEN as u64))?;
        Ok(Self { source, index, next: 0, buffer: Vec::new() })
    }

    /// The next block.
    pub fn block(&mut self) -> Result<&[u8], FormatError> {
        let damaged = |what: &str| FormatError::Damaged(format!("block {} {what}", self.next));
        let (len, checksum) = pair(self.index.get(self.next).ok_or_else(|| damaged("is missing"))?);
        self.buffer.resize(padded(len) as usize, 0);
        self.source.read_exact(&mut self.buffer)?;
        if crc32fast::hash(&self.buffer) != checksum {
            return Err(damaged("fails its checksum"));
        }
        self.next += 1;
        Ok(&self.buffer[..len as usize])
    }

    /// Checks that no block is left unread.
    pub fn finish(self) -> Result<(), FormatError> {
        match self.index.len() - self.next {
            0 => Ok(()),
            left => Err(FormatError::Damaged(format!("{left} blocks belong to nothing"))),
        }
    }
}

fn padded(len: u32) -> u64 {
    u64::from(len).next_multiple_of(ALIGN as u64)
}

/// The first two `u32`s of an entry or a footer.
fn pair<const N: usize>(bytes: &[u8; N]) -> (u32, u32) {
    let (words, _) = bytes.as_chunks();
    (u32::from_le_bytes(words[0]), u32::from_le_bytes(words[1]))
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
        for len in MAGIC.len()..file.len() {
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
