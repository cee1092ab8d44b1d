//! The bytes and the text of one file of content.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use townsfolk_sheets::{MOST_IN_FILE, decode};

use crate::Problem;
use crate::read::folder::too_large;

/// Where files are read from.
#[derive(Clone, Copy)]
pub(crate) enum Files<'a> {
    OnDisk,
    /// A game has read them, as from its own archive.
    Given(&'a BTreeMap<PathBuf, &'a [u8]>),
}

impl Files<'_> {
    pub(crate) fn text_of(self, path: &Path) -> Result<String, Problem> {
        let text = decode(&self.bytes_of(path)?).into_owned();
        match text.contains('\0') {
            true => Err(Problem::in_file(
                path.display(),
                "this is not text that can be read; save it as UTF-8",
            )),
            false => Ok(text),
        }
    }

    pub(super) fn bytes_of(self, path: &Path) -> Result<Vec<u8>, Problem> {
        match self.read_at_most(path, MOST_IN_FILE + 1)? {
            bytes if bytes.len() > MOST_IN_FILE => Err(too_large(&path.display().to_string())),
            bytes => Ok(bytes),
        }
    }

    pub(super) fn read_at_most(self, path: &Path, most: usize) -> Result<Vec<u8>, Problem> {
        if let Self::Given(files) = self {
            let bytes = files[path];
            return Ok(bytes[..most.min(bytes.len())].to_vec());
        }
        // Opening a pipe would wait for ever.
        if path.exists() && !path.is_file() {
            return Err(Problem::in_file(path.display(), "this is not a regular file"));
        }
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(most as u64).read_to_end(&mut bytes));
        read.map_err(|error| {
            Problem::in_file(path.display(), format!("cannot read this file: {error}"))
        })?;
        Ok(bytes)
    }
}
