//! Content on disk.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use townsfolk_social::Grid;

use crate::{ContentError, Problem};

/// The most bytes in one file, and in all of them together.
pub(crate) const MOST_IN_FILE: usize = 32 << 20;
pub(crate) const MOST_IN_ALL: usize = 256 << 20;
/// The most entries that are looked at in and under one folder.
const MOST_ENTRIES: usize = 100_000;
/// Deeper than any real content, and so the end of a loop of symbolic links.
const DEPTH: usize = 16;

/// Every file of content in and under `folder`, in order of name.
pub(crate) fn paths_in(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    if folder.is_file() {
        return Err(Problem::in_file(
            folder.display(),
            "this is a file; content is a folder of .toml files",
        ));
    }
    let mut paths = Vec::new();
    gather(folder, DEPTH, &mut { MOST_ENTRIES }, &mut paths)?;
    paths.retain(|path| has_extension(path, &["toml", "ftl", "csv", "tsv"]));
    Ok(paths)
}

/// The files that look meant for content, and are not read.
pub(crate) fn passed_over(folder: &Path) -> Vec<Problem> {
    let mut paths = Vec::new();
    // Reading the folder has reported any failure.
    let _ = gather(folder, DEPTH, &mut { MOST_ENTRIES }, &mut paths);
    let has_twin = |path: &Path| {
        ["csv", "tsv"].iter().any(|extension| path.with_extension(extension).exists())
    };
    let is_tabbed = |path: &Path| {
        let mut start = Vec::new();
        let _ = path
            .is_file()
            .then(|| File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)));
        start
            .split(|byte| *byte == b'\n')
            .next()
            .is_some_and(|line| line.iter().filter(|byte| **byte == b'\t').count() >= 2)
    };
    let advice = |path: &PathBuf| match has_extension(path, &["txt"]) {
        true if has_extension(&path.with_extension(""), &["toml", "ftl", "csv"]) => {
            Some("take `.txt` off its name")
        }
        true if is_tabbed(path) && !has_twin(path) => {
            Some("if it is a sheet, end its name in `.tsv`")
        }
        _ => (has_extension(path, &["xlsx", "xls", "ods", "numbers"]) && !has_twin(path))
            .then_some("save it as CSV UTF-8 too"),
    };
    let warn = |path: &PathBuf| {
        Some(Problem::in_file(path.display(), format!("this file is not read; {}", advice(path)?)))
    };
    paths.iter().filter_map(warn).collect()
}

/// The name and the text of each.
pub(crate) fn read(folder: &Path) -> Result<Vec<(String, String)>, ContentError> {
    let (mut files, mut problems, mut size) = (Vec::new(), Vec::new(), 0);
    for path in paths_in(folder)? {
        match text_of(&path) {
            Ok(text) if size + text.len() > MOST_IN_ALL => {
                return Err(too_much(folder.display()).into());
            }
            Ok(text) => {
                size += text.len();
                files.push((path.display().to_string(), text));
            }
            Err(problem) => problems.push(problem),
        }
    }
    if problems.is_empty() { Ok(files) } else { Err(ContentError::new(problems)) }
}

pub(crate) fn too_large(file: &str) -> Problem {
    Problem::in_file(
        file,
        format!("a file of content can have at most {} MiB; split it", MOST_IN_FILE >> 20),
    )
}

pub(crate) fn too_much(origin: impl std::fmt::Display) -> Problem {
    Problem::in_file(origin, format!("content can have at most {} MiB in all", MOST_IN_ALL >> 20))
}

pub(crate) fn text_of(path: &Path) -> Result<String, Problem> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    // Opening a pipe would wait for ever.
    if path.exists() && !path.is_file() {
        return Err(Problem::in_file(name, "this is not a regular file"));
    }
    let read = File::open(path)
        .and_then(|file| file.take(MOST_IN_FILE as u64 + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Problem::in_file(&name, format!("cannot read this file: {error}")))?
        > MOST_IN_FILE
    {
        return Err(too_large(&name));
    }
    if has_extension(path, &["csv", "tsv"]) {
        let on_line = |line: u64, message| Problem {
            line: line.try_into().ok(),
            ..Problem::in_file(&name, message)
        };
        return Ok(Grid::decode(&bytes)
            .map_err(|error| on_line(error.line, error.message))?
            .into_owned());
    }
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| Problem::in_file(name, "this is not UTF-8 text; save it as UTF-8"))
}

fn gather(
    folder: &Path,
    depth: usize,
    room: &mut usize,
    found: &mut Vec<PathBuf>,
) -> Result<(), Problem> {
    let problem = |message: String| Problem::in_file(folder.display(), message);
    let depth = depth
        .checked_sub(1)
        .ok_or_else(|| problem(format!("folders can be nested at most {DEPTH} deep")))?;
    let listing = fs::read_dir(folder)
        .and_then(|entries| entries.take(*room + 1).map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        listing.map_err(|error| problem(format!("cannot read this folder: {error}")))?;
    *room = room.checked_sub(paths.len()).ok_or_else(|| {
        problem(format!("content can have at most {MOST_ENTRIES} files and folders"))
    })?;
    // Excel keeps a `~$` file beside one that is open.
    let is_hidden = |name: &[u8]| name.starts_with(b".") || name.starts_with(b"~$");
    paths.retain(|path| !path.file_name().is_some_and(|name| is_hidden(name.as_encoded_bytes())));
    paths.sort();
    for path in paths {
        if path.is_dir() {
            gather(&path, depth, room, found)?;
        } else {
            found.push(path);
        }
    }
    Ok(())
}

fn has_extension(path: &Path, any_of: &[&str]) -> bool {
    path.extension()
        .is_some_and(|extension| any_of.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}
