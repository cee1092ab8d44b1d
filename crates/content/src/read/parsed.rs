//! From text to the [`FileToml`]s of the schema: parsing, and going on past mistakes.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};
use townsfolk_core::spelling::fold;
use townsfolk_sheets::{Grid, TieSheet, word_processor_mark};

use crate::key::is_key;
use crate::read::sheets::{Cast, MemorySheet, SheetKind};
use crate::read::source::{Diagnostic, MOST_FAULTS, SourceFile, SourceFiles};
use crate::read::{field_names, imports, mods, sheets};
use crate::schema::{FileToml, MemoriesToml};
use crate::suggest::nearest;

/// All the TOML files and sheets, parsed. What could not be parsed is reported and left out.
#[derive(Default)]
pub(crate) struct ParsedContent<'s> {
    /// One for each source that is not Fluent. Their people have been moved to `cast`.
    pub(crate) files: Vec<FileToml>,
    pub(crate) cast: Cast<'s>,
    /// Each with the position among `files` of its source.
    memory_sheets: Vec<(usize, MemorySheet<'s>)>,
    pub(crate) tie_sheets: Vec<(&'s SourceFile, TieSheet)>,
    pub(crate) faults: Vec<Diagnostic>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// The folded words of the text that could not be parsed. Any of them may be a key that is defined
    /// there.
    unread_words: BTreeSet<String>,
    /// Whether a whole file could not be parsed.
    is_partial: bool,
    /// Whether so much of a cast sheet could not be read that anyone may be defined there.
    has_lost_people: bool,
}

/// serde stops at a file's first mistake, so each mistake takes another pass over the file. The passes over
/// one file read at most this many bytes.
const MOST_BYTES_REREAD: usize = 16 << 20;

impl<'s> ParsedContent<'s> {
    pub(crate) fn of(sources: &'s SourceFiles) -> Self {
        let mut it = Self::default();
        let sources = Vec::from_iter(sources.0.iter().filter(|source| !source.is_speech()));
        let tomls = Vec::from_iter(
            sources.iter().map(|source| (!source.is_sheet()).then(|| it.parse(source, None))),
        );
        let (in_toml, mut tie_grids) = (mods::people_in(tomls.iter().flatten()), Vec::new());
        let rows_to_merge = Vec::from_iter(sources.iter().enumerate().map(|(number, source)| {
            source.is_sheet().then(|| it.sheet(number, source, &in_toml, &mut tie_grids))
        }));
        let mut trees = Vec::from_iter(tomls.into_iter().zip(&sources).zip(&rows_to_merge).map(
            |((toml, source), rows)| toml.unwrap_or_else(|| it.parse(source, rows.as_deref())),
        ));
        let mut start = 0;
        for layer in sources.chunk_by(|a, b| a.layer == b.layer) {
            let (under, rest) = trees.split_at_mut(start);
            mods::apply_mod(
                &mut rest[..layer.len()],
                under,
                &sources,
                &mut it.faults,
                &mut it.warnings,
            );
            start += layer.len();
        }
        it.files =
            trees.into_iter().zip(&sources).map(|(tree, source)| it.file(tree, source)).collect();
        it.cast.take_tables(&mut it.files);
        let files = Vec::from_iter(sources.into_iter().zip(&it.files));
        it.tie_sheets = sheets::read_ties(tie_grids, &files, &mut it.faults);
        for (source, sheet) in &it.tie_sheets {
            it.warnings.extend(sheet.warnings().map(|warning| source.row_diagnostic(warning)));
        }
        it
    }

    /// Hands `visit` each `[[memories]]` table and each sound row of memories, in the order written.
    pub(crate) fn for_each_memory(&self, mut visit: impl FnMut(&MemoriesToml)) {
        let mut sheets = self.memory_sheets.iter().peekable();
        for (number, file) in self.files.iter().enumerate() {
            file.memories.iter().for_each(&mut visit);
            if let Some((_, sheet)) = sheets.next_if(|(own, _)| *own == number) {
                // The bad rows were reported when the sheet was read.
                sheet.rows().flatten().for_each(|memories| visit(&memories));
            }
        }
    }

    /// Whether a fault may be only a consequence of text that could not be parsed, and so should not be
    /// shown.
    ///
    /// For example, "there is no person `tam`" is hidden if `tam` appears in a file that has a syntax error.
    pub(crate) fn may_follow_from_unread(&self, Diagnostic { message, .. }: &Diagnostic) -> bool {
        let mut quoted = message.split('`').skip(1).step_by(2);
        match message.starts_with("there is no") {
            true if self.has_lost_people && message.starts_with("there is no person") => true,
            true => quoted.next().is_some_and(|word| self.unread_words.contains(&*fold(word))),
            false if self.is_partial => !message.contains(" must be "),
            false => {
                message.contains(" needs ")
                    && quoted.any(|word| self.unread_words.contains(&*fold(word)))
            }
        }
    }

    /// Reads the sheet that is file `number`. Returns as TOML its rows for the people who are `in_toml`.
    fn sheet(
        &mut self,
        number: usize,
        source: &'s SourceFile,
        in_toml: &BTreeSet<String>,
        tie_grids: &mut Vec<(&'s SourceFile, Grid)>,
    ) -> String {
        let (grid, known) = (sheets::parse_grid(&source.text), self.faults.len());
        let kind = SheetKind::of(&grid);
        let read = match kind {
            Some(SheetKind::Cast) => self.cast.add_sheet(source, grid, in_toml, &mut self.faults),
            Some(SheetKind::Memories) => MemorySheet::new(source, grid).map(|sheet| {
                self.faults.extend(sheet.rows().filter_map(Result::err).take(MOST_FAULTS + 1));
                self.warnings.extend(sheet.grid.warnings().map(|it| source.row_diagnostic(it)));
                self.memory_sheets.push((number, sheet));
                String::new()
            }),
            Some(SheetKind::Ties) => {
                tie_grids.push((source, grid));
                Ok(String::new())
            }
            None => Err(grid.header_error(sheets::UNKNOWN_SHEET.to_owned())),
        };
        if matches!(kind, None | Some(SheetKind::Cast)) {
            self.has_lost_people |= read.is_err() || self.faults.len() - known > MOST_FAULTS;
            for Diagnostic { span, .. } in &self.faults[known..] {
                let row = &source.text[span.start - source.start..span.end - source.start];
                let cells = row.split([',', ';', '\t', '|', '"']);
                self.unread_words.extend(cells.map(|cell| fold(cell).into_owned()));
            }
        }
        read.map_err(|error| self.faults.push(source.row_diagnostic(error))).unwrap_or_default()
    }

    fn note_unread(&mut self, text: &str) {
        let words = text.split(|letter: char| !is_key(letter.encode_utf8(&mut [0; 4])));
        self.unread_words.extend(words.map(|word| fold(word).into_owned()));
    }

    /// Parses `source`, or for a sheet, the TOML that some of its rows were turned into. The spans in the
    /// result are positions in the source files.
    fn parse<'a>(&mut self, source: &'a SourceFile, sheet: Option<&'a str>) -> DeTable<'a> {
        let (tree, errors) = DeTable::parse_recoverable(sheet.unwrap_or(&source.text));
        let breaks =
            Vec::from_iter(sheet.unwrap_or_default().match_indices('\n').map(|(offset, _)| offset));
        let place = |span: Range<usize>| match sheet {
            Some(_) => source.line(breaks.partition_point(|at| *at < span.start) as u64 + 1),
            None => source.fault(span, "").span,
        };
        if errors.is_empty() {
            let mut tree = with_spans(tree.into_inner(), &place);
            self.faults.extend(field_names::respell::<FileToml>(&mut tree));
            self.faults.extend(imports::check(&mut tree));
            return tree;
        }
        let mut errors = Vec::from_iter(
            errors.iter().map(|error| (error.span().unwrap_or_default(), error.message())),
        );
        errors.sort_by_key(|(span, _)| span.start);
        // Only the first error in an entry is useful, since the rest follow from it. The parser recovers at
        // the next `[header]`.
        let mut recovered = 0;
        for (span, message) in errors.into_iter().take(100 * MOST_FAULTS) {
            if span.start >= recovered {
                let (rest, span) = (source.text.get(span.start..).unwrap_or_default(), place(span));
                recovered = span.start - source.start + rest.find("\n[").unwrap_or(rest.len()) + 1;
                let message =
                    explain_syntax_error(message, &source.text, span.start - source.start);
                self.faults.push(Diagnostic { span, message });
            }
        }
        self.note_unread(&source.text);
        self.is_partial = true;
        DeTable::new()
    }

    /// Reports each thing in `tree` that does not fit the schema, and mends or drops it.
    fn file(&mut self, mut tree: DeTable<'_>, source: &SourceFile) -> FileToml {
        let mut dropped = BTreeSet::new();
        for _ in 0..(MOST_BYTES_REREAD / (source.text.len() + 1)).clamp(2, MOST_FAULTS) {
            let error =
                match FileToml::deserialize(Deserializer::from(Spanned::new(0..0, tree.clone()))) {
                    Ok(file) => return file.with_exchanges_as_deeds(),
                    Err(error) => error,
                };
            let span = error.span().unwrap_or(source.start..source.start);
            let (message, meant) = explain_shape_error(error.message());
            let is_echo = error.message().strip_prefix("missing field `").is_some_and(|rest| {
                self.is_partial || dropped.contains(rest.trim_end_matches('`'))
            });
            self.faults.extend((!is_echo).then(|| Diagnostic { span: span.clone(), message }));
            let Some(lost) = repair(&mut tree, &span, meant) else { break };
            dropped.extend(lost.first().cloned());
            self.unread_words.extend(lost.iter().map(|key| fold(key).into_owned()));
        }
        self.note_unread(&source.text);
        self.is_partial = true;
        FileToml::default()
    }
}

/// `tree` with each span replaced. The parser has bounded its depth.
fn with_spans<'a>(tree: DeTable<'a>, place: &impl Fn(Range<usize>) -> Range<usize>) -> DeTable<'a> {
    fn value<'a>(
        old: Spanned<DeValue<'a>>,
        place: &impl Fn(Range<usize>) -> Range<usize>,
    ) -> Spanned<DeValue<'a>> {
        let span = place(old.span());
        Spanned::new(
            span,
            match old.into_inner() {
                DeValue::Table(table) => DeValue::Table(with_spans(table, place)),
                DeValue::Array(items) => {
                    DeValue::Array(items.into_iter().map(|item| value(item, place)).collect())
                }
                plain => plain,
            },
        )
    }
    tree.into_iter()
        .map(|(key, old)| (Spanned::new(place(key.span()), key.into_inner()), value(old, place)))
        .collect()
}

/// Removes the innermost key or value that has this `span` from `tree`. Returns that key and the keys
/// directly under it.
///
/// If the key is a misspelling of `meant`, and its table has no `meant`, it is renamed instead.
fn repair(
    tree: &mut DeTable<'_>,
    span: &Range<usize>,
    meant: Option<String>,
) -> Option<Vec<String>> {
    fn within(
        value: &mut DeValue<'_>,
        span: &Range<usize>,
        meant: &Option<String>,
    ) -> Option<Vec<String>> {
        match value {
            DeValue::Table(table) => repair(table, span, meant.clone()),
            DeValue::Array(items) => items
                .iter_mut()
                .find_map(|item| within(item.get_mut(), span, meant))
                .or_else(|| {
                    items.iter().any(|item| item.span() == *span).then(|| {
                        *items =
                            items.iter().filter(|item| item.span() != *span).cloned().collect();
                        Vec::new()
                    })
                }),
            _ => None,
        }
    }
    let is_key_at_fault = tree.keys().any(|key| key.span() == *span) && meant.is_some();
    if !is_key_at_fault
        && let Some(lost) =
            tree.iter_mut().find_map(|(_, value)| within(value.get_mut(), span, &meant))
    {
        return Some(lost);
    }
    let key =
        tree.iter().find(|(key, value)| key.span() == *span || value.span() == *span)?.0.clone();
    let value = tree.remove(&key)?;
    if let Some(meant) =
        meant.filter(|meant| !meant.is_empty() && !tree.contains_key(meant.as_str()))
    {
        tree.insert(Spanned::new(key.span(), meant.into()), value);
        return Some(Vec::new());
    }
    let under = value.get_ref().as_table().into_iter().flat_map(DeTable::keys);
    Some([&key].into_iter().chain(under).map(|key| key.get_ref().to_string()).collect())
}

/// The parser's `message` about the byte at `offset` in `text`, in a designer's words.
pub(crate) fn explain_syntax_error(message: &str, text: &str, offset: usize) -> String {
    let start = text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let before_comment = line.split('#').next().unwrap_or(line);
    if let Some(advice) = word_processor_mark(before_comment).filter(|_| message != "duplicate key")
    {
        return advice.to_owned();
    }
    match message {
        "duplicate key" => "this is given twice".to_owned(),
        _ if message.contains("string values must be quoted") => {
            "text needs quotation marks round it, as in \"this\"".to_owned()
        }
        _ if message.contains("recurs") => {
            "this is nested too deep; 80 levels are the most".to_owned()
        }
        _ => message.to_owned(),
    }
}

/// Rewords one of serde's messages for a designer.
///
/// For an unknown field, it also returns the field that was probably meant, or "" if none is near.
pub(crate) fn explain_shape_error(message: &str) -> (String, Option<String>) {
    let mut quoted = message.split('`').skip(1).step_by(2);
    if message.starts_with("unknown field") || message.starts_with("unknown variant") {
        let (name, known) = (quoted.next().unwrap_or_default(), Vec::from_iter(quoted));
        let meant = nearest(name, known.iter().copied());
        let hint = meant.map_or_else(
            || format!("there can be `{}`", known.join("`, `")),
            |meant| format!("did you mean `{meant}`?"),
        );
        return (
            format!("there is no `{name}` here; {hint}"),
            Some(meant.unwrap_or_default().to_owned()),
        );
    } else if message.starts_with("missing field") {
        return (format!("this needs its `{}`", quoted.next().unwrap_or_default()), None);
    }
    let Some((found, wanted)) = message
        .strip_prefix("invalid ")
        .and_then(|rest| rest.split_once(": ")?.1.rsplit_once(", expected "))
    else {
        return (message.to_owned(), None);
    };
    let wanted = match wanted {
        "a string" => "text in quotation marks",
        "a boolean" => "`true` or `false`",
        "a sequence" => "a list in [brackets]",
        "f32" | "f64" => "a number",
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" | "u64" | "usize" => "a whole number, 0 or more",
        _ if wanted == "a map" || wanted.starts_with("struct ") => "a table",
        other => other,
    };
    let found = match found.split_once(' ') {
        Some(("string", text)) => format!("the text {text}"),
        _ if found.contains('`') => quoted.next().unwrap_or_default().to_owned(),
        _ => found.replace("sequence", "a list").replace("map", "a table"),
    };
    (format!("this must be {wanted}, not {found}"), None)
}
