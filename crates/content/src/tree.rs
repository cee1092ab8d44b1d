//! From text to the [`File`]s of the schema: parsing, and going on past mistakes.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use crate::checker::{is_key, nearest};
use crate::schema::File;
use crate::source::{Fault, MOST_FAULTS, Source, Sources};
use crate::{mods, sheets};

/// The files as far as they could be read.
#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) files: Vec<File>,
    pub(crate) faults: Vec<Fault>,
    pub(crate) warnings: Vec<Fault>,
    /// The words in what could not be read, any of which may be defined there.
    unread: BTreeSet<String>,
    /// Whether that is a whole file.
    is_partial: bool,
}

/// Each mistake in a file's shape takes another pass over it, and these get no more bytes between them.
const REREADING: usize = 16 << 20;

impl Reading {
    pub(crate) fn of(sources: &Sources) -> Self {
        let mut it = Self::default();
        let sources = Vec::from_iter(sources.0.iter().filter(|source| !source.is_speech()));
        let sheets = Vec::from_iter(
            sources.iter().map(|source| source.is_sheet().then(|| it.sheet(source))),
        );
        let mut trees = Vec::from_iter(
            sources.iter().zip(&sheets).map(|(source, sheet)| it.parse(source, sheet.as_deref())),
        );
        let mut start = 0;
        for layer in sources.chunk_by(|a, b| a.layer == b.layer) {
            let (under, rest) = trees.split_at_mut(start);
            mods::lay(&mut rest[..layer.len()], under, &sources, &mut it);
            start += layer.len();
        }
        it.files =
            trees.into_iter().zip(sources).map(|(tree, source)| it.file(tree, source)).collect();
        it
    }

    /// Whether `fault` may only follow from something that could not be read.
    pub(crate) fn explains(&self, Fault { message, .. }: &Fault) -> bool {
        let mut quoted = message.split('`').skip(1).step_by(2);
        match message.starts_with("there is no") {
            true => quoted.next().is_some_and(|word| self.unread.contains(word)),
            false if self.is_partial => !message.contains(" must be "),
            false => message.contains(" needs ") && quoted.any(|word| self.unread.contains(word)),
        }
    }

    fn sheet(&mut self, source: &Source) -> String {
        let known = self.faults.len();
        let text = sheets::as_toml(source, &mut self.faults);
        for span in Vec::from_iter(self.faults[known..].iter().map(|fault| fault.span.clone())) {
            // A bad header loses every row.
            let lost = if text.lines().count() > 2 {
                &source.text[span.start - source.start..span.end - source.start]
            } else {
                &source.text
            };
            self.give_up_on(&lost.to_lowercase().replace(' ', "_"));
            self.give_up_on(lost);
            self.unread
                .extend(lost.split([',', ';', '\t', '\n', '"']).map(|cell| cell.trim().to_owned()));
            if lost.len() == source.text.len() {
                break;
            }
        }
        text
    }

    fn give_up_on(&mut self, text: &str) {
        let words = text.split(|letter: char| !is_key(letter.encode_utf8(&mut [0; 4])));
        self.unread.extend(words.map(str::to_owned));
    }

    /// `source`, or the TOML that its `sheet` came to, with spans that are positions in the sources.
    fn parse<'a>(&mut self, source: &'a Source, sheet: Option<&'a str>) -> DeTable<'a> {
        let (tree, errors) = DeTable::parse_recoverable(sheet.unwrap_or(&source.text));
        let breaks =
            Vec::from_iter(sheet.unwrap_or_default().match_indices('\n').map(|(offset, _)| offset));
        let place = |span: Range<usize>| match sheet {
            Some(_) => source.line(breaks.partition_point(|at| *at < span.start) as u64 + 1),
            None => source.fault(span, "").span,
        };
        if errors.is_empty() {
            return moved(tree.into_inner(), &place);
        }
        let mut errors = Vec::from_iter(
            errors.iter().map(|error| (error.span().unwrap_or_default(), error.message())),
        );
        errors.sort_by_key(|(span, _)| span.start);
        // The parser's first word on an entry is the only one worth having. It is back on its feet by the next header.
        let mut recovered = 0;
        for (span, message) in errors.into_iter().take(100 * MOST_FAULTS) {
            if span.start >= recovered {
                let (rest, span) = (source.text.get(span.start..).unwrap_or_default(), place(span));
                recovered = span.start - source.start + rest.find("\n[").unwrap_or(rest.len()) + 1;
                self.faults.push(Fault { span, message: of_syntax(message) });
            }
        }
        self.give_up_on(&source.text);
        self.is_partial = true;
        DeTable::new()
    }

    /// Reports each thing in `tree` that does not fit the schema, and mends or drops it.
    fn file(&mut self, mut tree: DeTable<'_>, source: &Source) -> File {
        let mut dropped = BTreeSet::new();
        for _ in 0..(REREADING / (source.text.len() + 1)).clamp(2, MOST_FAULTS) {
            let error =
                match File::deserialize(Deserializer::from(Spanned::new(0..0, tree.clone()))) {
                    Ok(file) => return file,
                    Err(error) => error,
                };
            let span = error.span().unwrap_or(source.start..source.start);
            let (message, meant) = of_shape(error.message());
            let is_echo = error.message().strip_prefix("missing field `").is_some_and(|rest| {
                self.is_partial || dropped.contains(rest.trim_end_matches('`'))
            });
            self.faults.extend((!is_echo).then(|| Fault { span: span.clone(), message }));
            let Some(lost) = mend(&mut tree, &span, meant) else { break };
            dropped.extend(lost.first().cloned());
            self.unread.extend(lost);
        }
        self.give_up_on(&source.text);
        self.is_partial = true;
        File::default()
    }
}

/// `tree` with each span replaced. The parser has bounded its depth.
fn moved<'a>(tree: DeTable<'a>, place: &impl Fn(Range<usize>) -> Range<usize>) -> DeTable<'a> {
    fn value<'a>(
        old: Spanned<DeValue<'a>>,
        place: &impl Fn(Range<usize>) -> Range<usize>,
    ) -> Spanned<DeValue<'a>> {
        let span = place(old.span());
        Spanned::new(
            span,
            match old.into_inner() {
                DeValue::Table(table) => DeValue::Table(moved(table, place)),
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

/// Takes the innermost key or value that has this `span` out of `tree`, and gives the key and those that were under it.
/// A key that was `meant` to be another becomes that instead, if it is free.
fn mend(tree: &mut DeTable<'_>, span: &Range<usize>, meant: Option<String>) -> Option<Vec<String>> {
    fn within(
        value: &mut DeValue<'_>,
        span: &Range<usize>,
        meant: &Option<String>,
    ) -> Option<Vec<String>> {
        match value {
            DeValue::Table(table) => mend(table, span, meant.clone()),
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

fn of_syntax(message: &str) -> String {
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

/// One of serde's messages in a designer's words. For an unknown field, also what it may have been meant for, or "".
pub(crate) fn of_shape(message: &str) -> (String, Option<String>) {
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
        "u32" | "usize" => "a whole number, 0 or more",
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
