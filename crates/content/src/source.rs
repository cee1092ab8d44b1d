use std::fs;
use std::path::Path;

use townsfolk_social::Sheet;

use crate::Problem;

/// The text of one content file.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
}

/// Deeper than any real content, and so the end of a loop of symbolic links.
const DEPTH: usize = 16;

impl Source {
    pub(crate) fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: text.trim_start_matches('\u{feff}').to_owned() }
    }

    /// Whether it is a Fluent file.
    pub(crate) fn is_speech(&self) -> bool {
        self.name.to_lowercase().ends_with(".ftl")
    }

    /// Whether it is a CSV file of ties.
    pub(crate) fn is_sheet(&self) -> bool {
        self.name.to_lowercase().ends_with(".csv")
    }

    pub(crate) fn is_toml(&self) -> bool {
        !self.is_speech() && !self.is_sheet()
    }

    pub(crate) fn problem_on(&self, line: u64, message: String) -> Problem {
        Problem { file: self.name.clone(), line: line.try_into().ok(), message }
    }

    /// A problem with the text that starts at byte `offset`.
    pub(crate) fn problem(&self, offset: usize, message: String) -> Problem {
        let breaks = self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count();
        self.problem_on(breaks as u64 + 1, message)
    }
}

/// Every `.toml`, `.ftl` and `.csv` file in and under `folder`, in order of name. Hidden ones are passed over.
pub(crate) fn read_folder(folder: &Path) -> Result<Vec<Source>, Problem> {
    if folder.is_file() {
        return Err(Problem::in_file(
            folder.display(),
            "this is a file; content is a folder of .toml files",
        ));
    }
    let mut sources = Vec::new();
    gather(folder, DEPTH, &mut sources)?;
    if !sources.iter().any(Source::is_toml) {
        return Err(Problem::in_file(folder.display(), "there is no .toml file in this folder"));
    }
    Ok(sources)
}

fn gather(folder: &Path, depth: usize, sources: &mut Vec<Source>) -> Result<(), Problem> {
    let depth = depth
        .checked_sub(1)
        .ok_or_else(|| Problem::in_file(folder.display(), "folders are nested too deep"))?;
    let listing = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>());
    let mut paths = listing.map_err(|error| {
        Problem::in_file(folder.display(), format!("cannot read this folder: {error}"))
    })?;
    paths.retain(|path| {
        !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    });
    paths.sort();
    for path in paths {
        if path.is_dir() {
            gather(&path, depth, sources)?;
        } else if path.extension().is_some_and(|extension| {
            ["toml", "ftl", "csv"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        }) {
            let name = path.display().to_string();
            let bytes = fs::read(&path).map_err(|error| {
                Problem::in_file(&name, format!("cannot read this file: {error}"))
            })?;
            if Source::new(&name, "").is_sheet() {
                sources.push(Source::new(&name, &Sheet::decode(&bytes)));
                continue;
            }
            let text = str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0'));
            sources.push(Source::new(
                &name,
                text.ok_or_else(|| {
                    Problem::in_file(&name, "this is not UTF-8 text; save it as UTF-8")
                })?,
            ));
        }
    }
    Ok(())
}
