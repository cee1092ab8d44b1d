//! Telling a world file from any other file, without loading it.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use crate::format::{END, ENTRY_LEN, FOOTER_LEN, HEADER_LEN, MAGIC, unpack};

/// Whether the whole of `file` is a world file, of any format, sound or damaged.
///
/// One sound end is enough to tell. A recording is not a world file, and neither is a game's own file that has a
/// world at its end.
pub fn is_world_file(mut file: impl Read + Seek) -> io::Result<bool> {
    Ok(begins_as_a_world(&mut file)? || ends_as_a_world(&mut file)?)
}

/// The file may be cut short within the magic, or have had its line endings converted.
fn begins_as_a_world(file: &mut (impl Read + Seek)) -> io::Result<bool> {
    let mut start = Vec::new();
    file.rewind()?;
    file.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    let is_cut_short = !start.is_empty() && MAGIC.starts_with(&start);
    Ok(is_cut_short
        || matches!(start.strip_prefix(MAGIC.trim_ascii_end()), Some([b'\r' | b'\n', ..])))
}

/// The index must account for every byte after a header, which leaves no room for anything in front of the world.
fn ends_as_a_world(file: &mut (impl Read + Seek)) -> io::Result<bool> {
    let length = file.seek(SeekFrom::End(0))?;
    let Some(body) = length.checked_sub((HEADER_LEN + FOOTER_LEN) as u64) else { return Ok(false) };
    let (mut entry, mut mark) = ([0; ENTRY_LEN], [0; END.len()]);
    file.seek(SeekFrom::Start(HEADER_LEN as u64 + body))?;
    file.read_exact(&mut entry)?;
    file.read_exact(&mut mark)?;
    let count = u64::from(unpack(entry).1);
    let Some(blocks) = body.checked_sub(count * ENTRY_LEN as u64).filter(|_| mark == END) else {
        return Ok(false);
    };
    file.seek(SeekFrom::Start(HEADER_LEN as u64 + blocks))?;
    let (mut index, mut listed) = (BufReader::new(file), 0);
    for _ in 0..count {
        index.read_exact(&mut entry)?;
        listed += u64::from(unpack(entry).1);
    }
    Ok(listed == blocks)
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::Writer;

    fn world() -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes).unwrap();
        writer.block(b"the one block of a very small world").unwrap();
        writer.finish().unwrap();
        bytes
    }

    fn is_world(bytes: &[u8]) -> bool {
        is_world_file(Cursor::new(bytes)).unwrap()
    }

    #[test]
    fn a_world_is_known_whichever_byte_is_damaged_and_wherever_it_is_cut() {
        let world = world();
        for at in 0..world.len() {
            let mut damaged = world.clone();
            damaged[at] ^= 0x55;
            assert!(is_world(&damaged) && is_world(&world[..=at]), "byte {at}");
        }
        assert!(is_world(&Vec::from_iter(world.into_iter().filter(|byte| *byte != b'\r'))));
    }

    #[test]
    fn a_file_that_only_holds_a_world_is_not_one() {
        for front in [&b"\x89TOWNSFOLK-RUN\r\n"[..], b"my game's own header", b"x"] {
            assert!(!is_world(&[front, &world()].concat()));
        }
        for other in [&b""[..], b"\x89PNG\r\n", b"A world file always ends with the mark FOLKEND\n"]
        {
            assert!(!is_world(other));
        }
    }
}
