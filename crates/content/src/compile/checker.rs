//! Collects problems while definitions are built, so that one mistake does not hide the next.

use std::fmt::Display;
use std::ops::RangeInclusive;

use townsfolk_core::{GameTime, KeyIndex, spelling};

use crate::key::{clash, is_key};
use crate::read::source::{Diagnostic, MOST_FAULTS, SourceFile, SourceFiles};
use crate::schema::{FileToml, Number, Spanned, Text, TomlMap};
use crate::suggest::unknown;
use std::collections::BTreeMap;

/// For each table, under the name that messages give it, the position that each key must have.
pub(crate) type KeyOrder = BTreeMap<&'static str, BTreeMap<String, usize>>;

/// The name of the file that defines the vacancies, whose keys no designer can write.
pub(crate) const VACANCIES: &str = "<vacancies>";

/// Looks up keys and checks values, and collects a diagnostic for each mistake.
pub(crate) struct Checker<'a> {
    sources: &'a SourceFiles,
    pub(crate) files: &'a [FileToml],
    /// The order that entries must come in, to suit a world that exists.
    key_order: &'a KeyOrder,
    pub(crate) faults: Vec<Diagnostic>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// How a message about each key that has been [muted](Self::mute) begins.
    muted: Vec<String>,
}

/// The entries of one table, such as `[concept.*]`, from every file and in the order written.
pub(crate) struct Section<'a, T> {
    /// What a message calls an entry, such as `concept`.
    what: &'static str,
    pub(crate) entries: Vec<SectionEntry<'a, T>>,
    positions: KeyIndex,
}

pub(crate) struct SectionEntry<'a, T> {
    pub(crate) key: &'a Text,
    pub(crate) def: &'a T,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(
        sources: &'a SourceFiles,
        files: &'a [FileToml],
        key_order: &'a KeyOrder,
    ) -> Self {
        Self {
            sources,
            files,
            key_order,
            faults: Vec::new(),
            warnings: Vec::new(),
            muted: Vec::new(),
        }
    }

    /// Gathers one table from every file. There may be at most `limit` entries.
    pub(crate) fn section<T>(
        &mut self,
        what: &'static str,
        limit: usize,
        table: impl Fn(&FileToml) -> &TomlMap<T>,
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
                section.entries.push(SectionEntry { key, def });
            }
        }
        if let Some(key_order) = self.key_order.get(what) {
            section.entries.sort_by_key(|entry| {
                key_order.get(entry.key.get_ref()).copied().unwrap_or(usize::MAX)
            });
            section.positions = KeyIndex::default();
            for (position, entry) in (0..).zip(&section.entries) {
                section.positions.insert(entry.key.get_ref(), position);
            }
        }
        section
    }

    /// A table such as `[world]`, which only one file of a folder may have. A second is reported.
    pub(crate) fn single<T>(
        &mut self,
        what: &str,
        table: impl Fn(&FileToml) -> &Option<Spanned<T>>,
    ) -> Option<&'a T> {
        let mut found = self.files.iter().filter_map(|file| table(file).as_ref());
        let first = found.next()?;
        found.for_each(|again| {
            self.report(again, format!("`[{what}]` is already given in {}", self.file_of(first)))
        });
        Some(first.get_ref())
    }

    /// A table such as `[world]`, without reporting a second one. Another caller does that.
    pub(crate) fn peek<T>(
        &self,
        table: impl Fn(&FileToml) -> &Option<Spanned<T>>,
    ) -> Option<&'a T> {
        self.files.iter().find_map(|file| table(file).as_ref()).map(Spanned::get_ref)
    }

    fn file_of<T>(&self, written: &Spanned<T>) -> &'a str {
        &self.sources.at(written.span().start).name
    }

    /// The file that has this `position`.
    pub(crate) fn source_at(&self, position: usize) -> &'a SourceFile {
        self.sources.at(position)
    }

    pub(crate) fn report<T>(&mut self, at: &Spanned<T>, message: impl Display) {
        if !self.has_too_many_faults() {
            let message = message.to_string();
            if !self.muted.iter().any(|start| message.starts_with(start)) {
                self.faults.push(Diagnostic { span: at.span(), message });
            }
        }
    }

    /// Reports nothing more about `key`. Its definition has been reported, and was filled in with a guess.
    pub(crate) fn mute(&mut self, key: &Text) {
        self.muted.push(format!("`{key}` "));
    }

    pub(crate) fn warn<T>(&mut self, at: &Spanned<T>, message: String) {
        self.warnings.push(Diagnostic { span: at.span(), message });
    }

    /// Whether so much is wrong that looking for more is a waste of time.
    pub(crate) fn has_too_many_faults(&self) -> bool {
        self.faults.len() > 10 * MOST_FAULTS
    }

    /// The value of `result`. An error is reported at the position of `at`, and gives `None`.
    pub(crate) fn accept<T, U>(
        &mut self,
        at: &Spanned<T>,
        result: Result<U, impl Display>,
    ) -> Option<U> {
        result.map_err(|message| self.report(at, message)).ok()
    }

    /// The position in `section` of the entry that `name` refers to.
    pub(crate) fn find<T>(&mut self, section: &Section<'_, T>, name: &Text) -> Option<usize> {
        if self.has_too_many_faults() {
            return section.position(name.get_ref());
        }
        self.accept(name, section.find(name.get_ref()))
    }

    /// Reads a span of time, which must be more than 0.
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

impl<T> SectionEntry<'_, T> {
    pub(crate) fn key(&self) -> String {
        self.key.get_ref().clone()
    }

    /// `name`, or else the key made readable.
    pub(crate) fn name_or_key(&self, name: &Option<String>) -> String {
        name.clone().unwrap_or_else(|| self.key.get_ref().replace('_', " "))
    }
}

/// A table's entries in the order written.
pub(crate) fn in_order<T>(table: &TomlMap<T>) -> Vec<(&Text, &T)> {
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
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
