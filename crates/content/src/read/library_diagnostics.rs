//! Errors and warnings that involve the library.
//!
//! The library is sound, and a designer cannot edit it. So a problem that is found in a module is shown at the
//! line of the designer's own files that most likely caused it.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use townsfolk_core::spelling::{fold, same};

use crate::read::imports::{self, LIBRARY_LAYER};
use crate::read::source::{Diagnostic, SourceFile, SourceFiles, whole_word};

/// One key that a file defines, changes or removes.
struct Entry {
    table: String,
    key: String,
    is_removal: bool,
    /// Where the key is.
    span: Range<usize>,
    /// Each text in its fields.
    texts: Vec<String>,
    /// The position of its last key or value.
    last: usize,
}

/// Moves each of `diagnostics` that lies in a module to its cause, and says which module defines a task or a need
/// that is unknown.
pub(crate) fn point_at_causes(sources: &SourceFiles, diagnostics: &mut [Diagnostic]) {
    let mut own = None;
    for diagnostic in diagnostics {
        let source = sources.at(diagnostic.span.start);
        if source.layer == LIBRARY_LAYER {
            let own = own.get_or_insert_with(|| own_entries(sources));
            *diagnostic = at_cause(diagnostic, source, own, sources);
        } else if let Some(module) = module_to_import(&diagnostic.message, sources) {
            diagnostic.message += &format!("; the library has one, with `import = [\"{module}\"]`");
        }
    }
}

/// Drops each of `warnings` that is about an entry of the library which the designer's files do not name.
pub(crate) fn drop_unused(sources: &SourceFiles, warnings: &mut Vec<Diagnostic>) {
    let mut own = None;
    warnings.retain(|warning| {
        let source = sources.at(warning.span.start);
        source.layer != LIBRARY_LAYER
            || entry_at(&entries(&source.text, source.start), warning).is_none_or(|entry| {
                let own: &Vec<Entry> = own.get_or_insert_with(|| own_entries(sources));
                let mut texts = own.iter().flat_map(|own| &own.texts);
                texts.any(|text| whole_word(&fold(text), &entry.key).is_some())
            })
    });
}

/// `diagnostic`, which lies in `module`, as a problem with one of the designer's `own` entries.
fn at_cause(
    diagnostic: &Diagnostic,
    module: &SourceFile,
    own: &[Entry],
    sources: &SourceFiles,
) -> Diagnostic {
    // The library has no misspellings, so a suggestion would mislead.
    let problem = diagnostic.message.split("; did you mean").next().unwrap_or_default();
    let in_module = entries(&module.text, module.start);
    let import = || import_of(&module.name, sources).unwrap_or(diagnostic.span.clone());
    let Some(entry) = entry_at(&in_module, diagnostic) else {
        return Diagnostic { span: import(), message: problem.to_owned() };
    };
    let likeliest = |is_suspect: &dyn Fn(&Entry) -> bool| {
        own.iter().filter(|own| is_suspect(own)).max_by_key(|own| (own.is_removal, own.span.start))
    };
    let cause = likeliest(&|own| problem.split('`').nth(1).is_some_and(|key| same(key, &own.key)))
        .or_else(|| likeliest(&|own| own.is_same(entry)))
        .or_else(|| likeliest(&|own| in_module.iter().any(|other| own.is_same(other))));
    let (Entry { table, key, .. }, name) = (entry, &module.name);
    let advice = match cause {
        Some(cause) if cause.is_same(entry) => format!(
            "This {table} keeps the library's other fields; change those too, or list `{key}` in `[removed]` to start afresh"
        ),
        Some(cause) if cause.is_removal => format!(
            "The library's {table} `{key}` relies on what this removes; keep it, or change or remove that {table} too"
        ),
        _ => format!(
            "This does not suit the library's {table} `{key}`; change this, or change or remove that {table}"
        ),
    };
    Diagnostic {
        span: cause.map_or_else(import, |cause| cause.span.clone()),
        message: format!("{problem}. {advice} (see `townsfolk library {name}`)"),
    }
}

/// Where the designer imports `module`, or else the first import, since another module may have brought it in.
fn import_of(module: &str, sources: &SourceFiles) -> Option<Range<usize>> {
    let imports = own_files(sources).flat_map(|source| {
        imports::imports_in(&source.text).into_iter().map(move |name| (source, name))
    });
    let (source, name) =
        imports.min_by_key(|(_, name)| !imports::stands_for(name.get_ref(), module))?;
    Some(source.fault(name.span(), "").span)
}

/// The module that defines the task or the need that `message` calls unknown, unless that module is imported.
fn module_to_import(message: &str, sources: &SourceFiles) -> Option<&'static str> {
    let (what, key) = message.strip_prefix("there is no ")?.strip_suffix('`')?.split_once(" `")?;
    let table = match what {
        "task" | "action or task" => "task",
        "need" => "need",
        _ => return None,
    };
    let is_imported = |module: &str| {
        sources.0.iter().any(|source| source.layer == LIBRARY_LAYER && source.name == module)
    };
    let defines = |text| entries(text, 0).iter().any(|it| it.table == table && same(&it.key, key));
    imports::modules().find(|(name, text)| !is_imported(name) && defines(text)).map(|it| it.0)
}

fn own_files(sources: &SourceFiles) -> impl Iterator<Item = &SourceFile> {
    sources.0.iter().filter(|source| source.layer != LIBRARY_LAYER && source.is_toml())
}

fn own_entries(sources: &SourceFiles) -> Vec<Entry> {
    own_files(sources).flat_map(|source| entries(&source.text, source.start)).collect()
}

/// The entry of a module in which `diagnostic` lies. A module writes each entry in one piece.
fn entry_at<'e>(entries: &'e [Entry], diagnostic: &Diagnostic) -> Option<&'e Entry> {
    entries.iter().find(|entry| (entry.span.start..=entry.last).contains(&diagnostic.span.start))
}

/// The entries of the TOML in `text`, whose first byte has the position `start`.
fn entries(text: &str, start: usize) -> Vec<Entry> {
    let entry = |table: &str, key: &str, span: Range<usize>, is_removal| Entry {
        table: fold(table).into_owned(),
        key: fold(key).into_owned(),
        is_removal,
        span: start + span.start..start + span.end,
        texts: Vec::new(),
        last: start + span.start,
    };
    let mut entries = Vec::new();
    for (table, keys) in DeTable::parse_recoverable(text).0.get_ref() {
        for (key, value) in keys.get_ref().as_table().into_iter().flatten() {
            if same(table.get_ref(), "removed") {
                let removed = value.get_ref().as_array().into_iter().flatten();
                entries.extend(removed.filter_map(|item| {
                    Some(entry(key.get_ref(), item.get_ref().as_str()?, item.span(), true))
                }));
            } else {
                let mut entry = entry(table.get_ref(), key.get_ref(), key.span(), false);
                entry.take_in(value, start);
                entries.push(entry);
            }
        }
    }
    entries
}

impl Entry {
    fn is_same(&self, other: &Self) -> bool {
        self.table == other.table && self.key == other.key
    }

    /// Notes the texts and the extent of one of its values. The parser has bounded the depth.
    fn take_in(&mut self, value: &Spanned<DeValue<'_>>, start: usize) {
        self.last = self.last.max(start + value.span().start);
        match value.get_ref() {
            DeValue::String(text) => self.texts.push(text.to_string()),
            DeValue::Array(items) => items.iter().for_each(|item| self.take_in(item, start)),
            DeValue::Table(table) => table.values().for_each(|item| self.take_in(item, start)),
            _ => {}
        }
    }
}
