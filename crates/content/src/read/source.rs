//! The text of each content file.
//!
//! Byte positions run on from one file to the next, so a span alone says which file and line it is in.

use std::ops::Range;

use townsfolk_sheets::RowError;

use crate::read::library_diagnostics;
use crate::{Excerpt, Problem};

/// The text of one content file.
#[derive(Clone, Debug)]
pub(crate) struct SourceFile {
    pub(crate) name: String,
    /// With no byte-order mark, and only `\n` between lines.
    pub(crate) text: String,
    /// 0 for the imported modules, 1 for the base game, and then a number for each mod.
    pub(crate) layer: usize,
    /// The position of its first byte.
    pub(crate) start: usize,
    /// Where in `text` each line begins.
    lines: Vec<u32>,
}

/// Every file, in the order in which they are read.
#[derive(Clone, Debug, Default)]
pub(crate) struct SourceFiles(pub(crate) Vec<SourceFile>);

/// An error or a warning, at a span of the source files. It becomes a [`Problem`] once its line is looked
/// up.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Diagnostic {
    pub(crate) span: Range<usize>,
    pub(crate) message: String,
}

/// The most problems that are listed.
pub(crate) const MOST_FAULTS: usize = 200;
/// How many bytes of a line are shown on either side of a mistake. `MESSAGE` is the most bytes in a message.
const CONTEXT: usize = 120;
const MESSAGE: usize = 600;

impl SourceFile {
    fn has_extension(&self, extension: &str) -> bool {
        self.name.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    pub(crate) fn is_toml(&self) -> bool {
        !self.is_speech() && !self.is_sheet()
    }

    /// Whether it is a Fluent file.
    pub(crate) fn is_speech(&self) -> bool {
        self.has_extension("ftl")
    }

    /// Whether it is a spreadsheet.
    pub(crate) fn is_sheet(&self) -> bool {
        self.has_extension("csv") || self.has_extension("tsv") || self.workbook_and_tab().is_some()
    }

    /// A workbook's tab is a source of its own, with a name such as `town/ties.xlsx#Kin`.
    fn workbook_and_tab(&self) -> Option<(&str, &str)> {
        let lower = self.name.to_ascii_lowercase();
        let end =
            [".xlsx#", ".ods#"].iter().find_map(|mark| Some(lower.rfind(mark)? + mark.len()))?;
        Some((&self.name[..end - 1], &self.name[end..]))
    }

    /// What `[sheet.NAME]` can call it: its file's name without and with the extension, or its tab's name.
    pub(crate) fn short_names(&self) -> impl Iterator<Item = &str> {
        let (path, tab) = self.workbook_and_tab().unzip();
        let file = path.unwrap_or(&self.name).rsplit(['/', '\\']).next().unwrap_or_default();
        [file.rsplit_once('.').map_or(file, |(stem, _)| stem), file].into_iter().chain(tab)
    }

    /// The span of a line, counted from 1.
    pub(crate) fn line(&self, line: u64) -> Range<usize> {
        let start = |line: u64| self.lines.get(usize::try_from(line).ok()?).map(|it| *it as usize);
        let end = start(line).map_or(self.text.len(), |next| next - 1);
        self.start + start(line.saturating_sub(1)).unwrap_or(end)..self.start + end
    }

    pub(crate) fn fault(&self, within: Range<usize>, message: impl ToString) -> Diagnostic {
        let [start, end] =
            [within.start, within.end].map(|offset| self.start + offset.min(self.text.len()));
        Diagnostic { span: start..end, message: message.to_string() }
    }

    pub(crate) fn diagnostic_on_line(&self, line: u64, message: String) -> Diagnostic {
        Diagnostic { span: self.line(line), message }
    }

    pub(crate) fn row_diagnostic(&self, error: RowError) -> Diagnostic {
        self.diagnostic_on_line(error.line, error.message)
    }

    fn problem(&self, Diagnostic { span, mut message }: Diagnostic) -> Problem {
        let number = self.lines.partition_point(|line| self.start + *line as usize <= span.start);
        let whole = self.line(number as u64);
        let line = &self.text[whole.start - self.start..whole.end - self.start];
        let [mut start, mut end] =
            [span.start, span.end].map(|at| line.floor_char_boundary(at - whole.start));
        // A span can be a whole call or row. If the message quotes a word in it, underline only that word.
        let quoted = message.split('`').skip(1).step_by(2).filter(|word| !word.is_empty());
        if let Some(found) =
            quoted.take(2).find_map(|word| Some((whole_word(&line[start..end], word)?, word.len())))
        {
            (start, end) = (start + found.0, start + found.0 + found.1);
        }
        let [first, last] =
            [start.saturating_sub(CONTEXT), start + CONTEXT].map(|at| line.floor_char_boundary(at));
        let (text, column) =
            (line[first..last].to_owned(), line[..start].chars().count() as u32 + 1);
        if message.len() > MESSAGE {
            message.replace_range(message.floor_char_boundary(MESSAGE).., "…");
        }
        let excerpt = Excerpt { text, span: start - first..end.min(last) - first, column };
        Problem {
            file: self.name.clone(),
            line: Some(number as u32),
            message,
            excerpt: Some(excerpt.into()),
        }
    }
}

impl SourceFiles {
    pub(crate) fn push(&mut self, layer: usize, name: &str, text: &str) {
        let start = self.0.last().map_or(0, |last| last.start + last.text.len() + 1);
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let lines = [0]
            .into_iter()
            .chain(text.match_indices('\n').map(|(offset, _)| offset as u32 + 1))
            .collect();
        self.0.push(SourceFile { name: name.to_owned(), text, layer, start, lines });
    }

    /// The file that has this `position`.
    pub(crate) fn at(&self, position: usize) -> &SourceFile {
        &self.0[self.0.partition_point(|source| source.start <= position) - 1]
    }

    /// `faults` in the order of the files, each once.
    pub(crate) fn problems(&self, mut faults: Vec<Diagnostic>) -> Vec<Problem> {
        library_diagnostics::point_at_causes(self, &mut faults);
        faults.sort_by(|a, b| (a.span.start, &a.message).cmp(&(b.span.start, &b.message)));
        faults.dedup();
        let cut = faults.get(MOST_FAULTS).map(|next| {
            Problem::in_file(
                &self.at(next.span.start).name,
                format!("there are more problems than these {MOST_FAULTS}"),
            )
        });
        faults
            .into_iter()
            .take(MOST_FAULTS)
            .map(|fault| self.at(fault.span.start).problem(fault))
            .chain(cut)
            .collect()
    }
}

/// The offset of `word` in `text`, not counting where it is part of a longer word.
pub(crate) fn whole_word(text: &str, word: &str) -> Option<usize> {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let stands_alone = |at: &usize| {
        !text[..*at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter)
    };
    text.match_indices(word).map(|(at, _)| at).find(stands_alone)
}
