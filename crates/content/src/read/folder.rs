//! Which of the files in a folder are content.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

use townsfolk_core::spelling::same;
pub(crate) use townsfolk_sheets::MOST_IN_FILE;
use townsfolk_sheets::read_workbook;

use crate::read::files::Files;
use crate::read::sheets::{SheetKind, UNKNOWN_SHEET, parse_grid};
use crate::{ContentError, Problem};

const WORKBOOKS: [&str; 2] = ["xlsx", "ods"];
const SHEETS: [&str; 2] = ["csv", "tsv"];
/// The most bytes in all the files together.
pub(crate) const MOST_IN_ALL: usize = 256 << 20;
/// The most entries that are looked at in and under one folder.
const MOST_ENTRIES: usize = 100_000;
/// How deep folders can be nested. This also ends a loop of symbolic links.
const DEPTH: usize = 16;

/// Every file of content in and under `folder`, in order of name.
pub(crate) fn paths_in(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    Ok(list(folder)?.into_iter().filter(|path| is_content(path)).collect())
}

fn is_content(path: &Path) -> bool {
    [["toml", "ftl"], SHEETS, WORKBOOKS].iter().any(|any_of| has_extension(path, any_of))
}

/// Every file in and under `folder`, in order of name.
fn list(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    if folder.is_file() {
        return Err(Problem::in_file(
            folder.display(),
            "this is a file; content is a folder of .toml files",
        ));
    }
    let mut paths = Vec::new();
    list_into(folder, DEPTH, &mut { MOST_ENTRIES }, &mut paths)?;
    Ok(paths)
}

/// The name and the text of each file of content in `folder`, apart from scenarios.
pub(crate) fn read(
    folder: &Path,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<(String, String)>, ContentError> {
    read_all(Files::OnDisk, folder, &list(folder)?, warnings)
}

/// The same for the files of a folder that are in RAM, by their paths within it.
pub(crate) fn read_given(
    files: &BTreeMap<PathBuf, &[u8]>,
) -> Result<Vec<(String, String)>, ContentError> {
    let is_shown = |path: &&PathBuf| {
        !path.components().any(|it| matches!(it, Component::Normal(name) if is_hidden(name)))
    };
    let paths = Vec::from_iter(files.keys().filter(is_shown).cloned());
    read_all(Files::Given(files), Path::new("content"), &paths, &mut Vec::new())
}

fn read_all(
    source: Files<'_>,
    folder: &Path,
    paths: &[PathBuf],
    warnings: &mut Vec<Problem>,
) -> Result<Vec<(String, String)>, ContentError> {
    let (mut files, mut problems, mut size) = (Vec::new(), Vec::new(), 0);
    let sheets = Vec::from_iter(paths.iter().filter(|path| has_extension(path, &SHEETS)));
    for path in paths {
        let twins = || {
            let stem = |path: &Path| path.with_extension("").to_string_lossy().into_owned();
            sheets
                .iter()
                .filter(move |sheet| same(&stem(sheet), &stem(path)))
                .map(|it| it.as_path())
        };
        let read = if has_extension(path, &WORKBOOKS) {
            read_tabs(source, path, twins(), warnings)
        } else if is_content(path) {
            source.text_of(path).map(|text| {
                let is_scenario = has_extension(path, &["toml"]) && is_scenario(&text);
                Vec::from_iter((!is_scenario).then(|| (path.display().to_string(), text)))
            })
        } else {
            let advice = advice_on_unread(source, path, || twins().next().is_some());
            let message = advice.map(|advice| format!("this file is not read; {advice}"));
            warnings.extend(message.map(|message| Problem::in_file(path.display(), message)));
            continue;
        };
        for file in read.map_err(|problem| problems.push(problem)).unwrap_or_default() {
            size += file.1.len();
            files.push(file);
        }
        if size > MOST_IN_ALL {
            return Err(too_much(folder.display()).into());
        }
    }
    if files.is_empty() && problems.is_empty() {
        problems.push(Problem::in_file(folder.display(), "there is no .toml file in this folder"));
    }
    if problems.is_empty() { Ok(files) } else { Err(ContentError::new(problems)) }
}

/// Whether this is the text of a scenario, with or without mistakes.
pub(crate) fn is_scenario(text: &str) -> bool {
    let has_scene = || {
        let (tree, _) = toml::de::DeTable::parse_recoverable(text.trim_start_matches('\u{feff}'));
        tree.get_ref().keys().any(|key| same(key.get_ref(), "scene"))
    };
    text.to_ascii_lowercase().contains("scene") && has_scene()
}

/// The name and the CSV of each tab of a workbook that holds content.
///
/// Each of the `twins`, the sheets with the workbook's name, must be a copy of one tab, and is read in its place.
fn read_tabs<'a>(
    source: Files<'_>,
    path: &Path,
    twins: impl Iterator<Item = &'a Path>,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<(String, String)>, Problem> {
    let tabs = read_workbook(&source.bytes_of(path)?)
        .map_err(|error| Problem::in_file(path.display(), error))?;
    let mut tabs =
        Vec::from_iter(tabs.into_iter().filter(|tab| !tab.name.starts_with('#')).map(|tab| {
            (format!("{}#{}", path.display(), tab.name), parse_grid(&tab.csv), tab.csv)
        }));
    for twin in twins {
        let grid = parse_grid(&source.text_of(twin)?);
        // Of the tabs of its kind, the one that agrees with it for longest.
        let differences = tabs.iter().enumerate().map(|(number, (_, tab, _))| {
            let line = grid.first_difference(tab);
            (line.is_none(), SheetKind::of(tab) == SheetKind::of(&grid), line, number)
        });
        match differences.max() {
            Some((true, .., number)) => _ = tabs.remove(number),
            nearest => {
                let message = format!(
                    "this differs from {}; save it from the workbook again, or delete one of the two",
                    path.display()
                );
                let line = nearest.and_then(|(_, _, line, _)| line?.try_into().ok());
                return Err(Problem { line, ..Problem::in_file(twin.display(), message) });
            }
        }
    }
    let (known, unknown): (Vec<_>, _) =
        tabs.into_iter().partition(|(_, grid, _)| SheetKind::of(grid).is_some());
    warnings.extend(unknown.into_iter().map(|(name, ..)| {
        Problem::in_file(
            name,
            format!(
                "{UNKNOWN_SHEET}. It is not read; if that is meant, start the tab's name with `#`"
            ),
        )
    }));
    Ok(known.into_iter().map(|(name, _, csv)| (name, csv)).collect())
}

/// What to do about a file that is not read, if it looks meant for content.
fn advice_on_unread(
    source: Files<'_>,
    path: &Path,
    has_twin: impl Fn() -> bool,
) -> Option<&'static str> {
    let is_tabbed = || {
        let first_line = |bytes: Vec<u8>| bytes.split(|byte| *byte == b'\n').next().map(Vec::from);
        // A file that cannot be read gives no reason to think that it is content.
        let line = source.read_at_most(path, 256).ok().and_then(first_line).unwrap_or_default();
        line.iter().filter(|byte| **byte == b'\t').count() >= 2
    };
    match has_extension(path, &["txt"]) {
        true if is_content(&path.with_extension("")) => Some("take `.txt` off its name"),
        true => (is_tabbed() && !has_twin()).then_some("if it is a sheet, end its name in `.tsv`"),
        false => (has_extension(path, &["xls", "xlsm", "xlsb", "fods", "numbers"]) && !has_twin())
            .then_some("save it as .xlsx, .ods or CSV"),
    }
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

fn list_into(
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
    paths.retain(|path| !path.file_name().is_some_and(is_hidden));
    paths.sort();
    for path in paths {
        if path.is_dir() {
            list_into(&path, depth, room, found)?;
        } else {
            found.push(path);
        }
    }
    Ok(())
}

/// Excel keeps a `~$` file beside one that is open.
fn is_hidden(name: &OsStr) -> bool {
    [&b"."[..], b"~$"].iter().any(|start| name.as_encoded_bytes().starts_with(start))
}

fn has_extension(path: &Path, any_of: &[&str]) -> bool {
    path.extension()
        .is_some_and(|extension| any_of.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}
