//! Collects problems while definitions are built, so that one mistake does not hide the next.

use std::fmt::Display;
use std::ops::RangeInclusive;

use townsfolk_core::{GameTime, KeyIndex, spelling};

use crate::align::{Ranks, VACANCIES};
use crate::field_names::clash;
use crate::schema::{File, Number, Spanned, Table, Text};
use crate::source::{Fault, MOST_FAULTS, Source, Sources};

pub(crate) struct Checker<'a> {
    sources: &'a Sources,
    pub(crate) files: &'a [File],
    /// The order that entries must come in, to suit a world that exists.
    ranks: &'a Ranks,
    pub(crate) faults: Vec<Fault>,
    pub(crate) warnings: Vec<Fault>,
}

/// The most names, and the longest, that a suggestion is sought among. Past that it would take too long.
const SUGGESTIONS: (usize, usize) = (2_000, 64);

/// All the entries of one sort, from every file, in the order written.
pub(crate) struct Section<'a, T> {
    /// What one is called in a message.
    what: &'static str,
    pub(crate) entries: Vec<Entry<'a, T>>,
    positions: KeyIndex,
}

pub(crate) struct Entry<'a, T> {
    pub(crate) key: &'a Text,
    pub(crate) def: &'a T,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(sources: &'a Sources, files: &'a [File], ranks: &'a Ranks) -> Self {
        Self { sources, files, ranks, faults: Vec::new(), warnings: Vec::new() }
    }

    /// Gathers one table from every file. There may be at most `limit` entries.
    pub(crate) fn section<T>(
        &mut self,
        what: &'static str,
        limit: usize,
        table: impl Fn(&File) -> &Table<T>,
    ) -> Section<'a, T> {
        let files = self.files;
        self.section_of(what, limit, files.iter().flat_map(|file| in_order(table(file))))
    }

    /// Checks the keys of `entries`, which are in the order written. There may be at most `limit`.
    pub(crate) fn section_of<'e, T>(
        &mut self,
        what: &'static str,
        limit: usize,
        entries: impl Iterator<Item = (&'e Text, &'e T)>,
    ) -> Section<'e, T> {
        let room = Vec::with_capacity(entries.size_hint().0.min(limit));
        let mut section = Section { what, entries: room, positions: KeyIndex::default() };
        for (key, def) in entries {
            let is_vacancy = self.file_of(key) == VACANCIES;
            if let Some(first) = section.position(key.get_ref()).filter(|_| !is_vacancy) {
                let first = section.entries[first].key;
                let mut message =
                    format!("the {what} `{key}` is already defined in {}", self.file_of(first));
                if first != key {
                    message += &format!("; {}", clash(key.get_ref(), first.get_ref()));
                }
                self.report(key, message);
            } else if section.entries.len() == limit {
                self.report(key, format!("there can be at most {limit} of these"));
                return section;
            } else {
                if !is_key(key.get_ref()) && !is_vacancy {
                    self.report(
                        key,
                        format!("`{key}` cannot name a {what}; use letters, digits, `_` and `-`"),
                    );
                }
                section.positions.insert(key.get_ref(), section.entries.len() as u32);
                section.entries.push(Entry { key, def });
            }
        }
        if let Some(ranks) = self.ranks.get(what) {
            section
                .entries
                .sort_by_key(|entry| ranks.get(entry.key.get_ref()).copied().unwrap_or(usize::MAX));
            section.positions = KeyIndex::default();
            for (position, entry) in (0..).zip(&section.entries) {
                section.positions.insert(entry.key.get_ref(), position);
            }
        }
        section
    }

    /// The table that at most one file of a folder may have.
    pub(crate) fn single<T>(
        &mut self,
        what: &str,
        table: impl Fn(&File) -> &Option<Spanned<T>>,
    ) -> Option<&'a T> {
        let mut found = self.files.iter().filter_map(|file| table(file).as_ref());
        let first = found.next()?;
        found.for_each(|again| {
            self.report(again, format!("`[{what}]` is already given in {}", self.file_of(first)))
        });
        Some(first.get_ref())
    }

    /// As [`single`](Self::single), for a table that is checked for repeats elsewhere.
    pub(crate) fn peek<T>(&self, table: impl Fn(&File) -> &Option<Spanned<T>>) -> Option<&'a T> {
        self.files.iter().find_map(|file| table(file).as_ref()).map(Spanned::get_ref)
    }

    fn file_of<T>(&self, written: &Spanned<T>) -> &'a str {
        &self.sources.at(written.span().start).name
    }

    /// The file that has this `position`.
    pub(crate) fn source_at(&self, position: usize) -> &'a Source {
        self.sources.at(position)
    }

    pub(crate) fn report<T>(&mut self, at: &Spanned<T>, message: impl Display) {
        if !self.has_had_enough() {
            self.faults.push(Fault { span: at.span(), message: message.to_string() });
        }
    }

    pub(crate) fn warn<T>(&mut self, at: &Spanned<T>, message: String) {
        self.warnings.push(Fault { span: at.span(), message });
    }

    /// Whether so much is wrong that looking for more is a waste of time.
    pub(crate) fn has_had_enough(&self) -> bool {
        self.faults.len() > 10 * MOST_FAULTS
    }

    /// The value of `result`, or else `None` and a report.
    pub(crate) fn accept<T, U>(
        &mut self,
        at: &Spanned<T>,
        result: Result<U, impl Display>,
    ) -> Option<U> {
        result.map_err(|message| self.report(at, message)).ok()
    }

    /// The position in `section` of the entry that `name` refers to.
    pub(crate) fn find<T>(&mut self, section: &Section<'_, T>, name: &Text) -> Option<usize> {
        if self.has_had_enough() {
            return section.position(name.get_ref());
        }
        self.accept(name, section.find(name.get_ref()))
    }

    /// A span of time that is more than nothing.
    pub(crate) fn time(&mut self, text: &Text) -> Option<GameTime> {
        self.accept(text, span(text.get_ref()))
    }

    pub(crate) fn number(
        &mut self,
        number: &Number,
        what: &str,
        range: RangeInclusive<f32>,
    ) -> Option<f32> {
        let value = *number.get_ref();
        let message =
            || format!("{what} must be from {} to {}, not {value}", range.start(), range.end());
        self.accept(number, range.contains(&value).then_some(value).ok_or_else(message))
    }

    /// A number from `least` to 1, if one is given.
    pub(crate) fn fraction(
        &mut self,
        number: &Option<Number>,
        what: &str,
        least: f32,
    ) -> Option<f32> {
        self.number(number.as_ref()?, what, least..=1.0)
    }

    pub(crate) fn count<N: Copy + Into<u16>>(&mut self, count: &Spanned<N>, what: &str) -> N {
        if (*count.get_ref()).into() == 0 {
            self.report(count, format!("{what} must be at least 1"));
        }
        *count.get_ref()
    }
}

impl<T> Section<'_, T> {
    pub(crate) fn position(&self, key: &str) -> Option<usize> {
        let candidates = self.positions.candidates(key).map(|position| position as usize);
        spelling::find(key, candidates.map(|it| (it, self.entries[it].key.get_ref().as_str())))
    }

    /// Whether an entry has `key`, spelt just so.
    pub(crate) fn has_exactly(&self, key: &str) -> bool {
        self.position(key).is_some_and(|position| self.entries[position].key.get_ref() == key)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.key.get_ref().as_str())
    }

    pub(crate) fn find(&self, key: &str) -> Result<usize, String> {
        self.position(key).ok_or_else(|| unknown(self.what, key, self.keys()))
    }
}

impl<T> Entry<'_, T> {
    pub(crate) fn key(&self) -> String {
        self.key.get_ref().clone()
    }

    /// `name`, or else the key made readable.
    pub(crate) fn name_or_key(&self, name: &Option<String>) -> String {
        name.clone().unwrap_or_else(|| self.key.get_ref().replace('_', " "))
    }
}

/// A table's entries in the order written.
pub(crate) fn in_order<T>(table: &Table<T>) -> Vec<(&Text, &T)> {
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

pub(crate) fn is_key(text: &str) -> bool {
    !text.is_empty()
        && text.chars().all(|c| {
            matches!(c, '_' | '-')
                || c.is_ascii_alphanumeric()
                || !(c.is_ascii() || c.is_whitespace())
        })
}

pub(crate) fn span(text: &str) -> Result<GameTime, String> {
    match text.parse::<GameTime>() {
        Ok(GameTime::ZERO) => Err(format!("`{text}` is no time at all")),
        Ok(time) if time > GameTime::LIMIT => {
            Err(format!("`{text}` is longer than a world can last, which is {}", GameTime::LIMIT))
        }
        other => other.map_err(|error| error.to_string()),
    }
}

/// Says that there is no such thing as `name`, and suggests the nearest of those that are `known`.
pub(crate) fn unknown<'k>(what: &str, name: &str, known: impl Iterator<Item = &'k str>) -> String {
    match nearest(name, known) {
        Some(nearest) => format!("there is no {what} `{name}`; did you mean `{nearest}`?"),
        None => format!("there is no {what} `{name}`"),
    }
}

/// Which of those that are `known` was most likely meant by `name`, if any was.
pub(crate) fn nearest<'k>(name: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    let ((most, longest), lower) = (SUGGESTIONS, name.to_lowercase());
    let likeness = |key: &'k str| {
        // One slip is likely however short the word is.
        let slips = strsim::osa_distance(&lower, &key.to_lowercase());
        let length = key.chars().count().max(name.chars().count());
        (slips <= 1 && length > 2 || slips * 5 <= length * 2)
            .then_some((slips * 1_000 / length.max(1), key))
    };
    let comparable = known.take(most).filter(|key| {
        name.len() <= longest && key.len() <= 2 * name.len() + 1 && name.len() <= 2 * key.len() + 1
    });
    comparable.filter_map(likeness).min().map(|(_, key)| key)
}
