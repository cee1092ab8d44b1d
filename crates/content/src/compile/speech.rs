//! Fluent files, which turn what characters say into words.

use std::collections::BTreeMap;
use townsfolk_core::spelling::fold;

use fluent_syntax::ast::Entry;
use townsfolk_speech::{ENGLISH, NEEDED, Phrasebook, faults, language_of};

use crate::compile::checker::Checker;
use crate::key::clash;
use crate::read::source::{SourceFile, SourceFiles};

/// The Fluent texts, in the order in which they override each other.
///
/// A folder in another language drops the texts before it, so that no sentence falls back on the earlier
/// language.
pub(crate) fn compile(sources: &SourceFiles, check: &mut Checker<'_>) -> Vec<String> {
    let (mut texts, mut language, mut begun_at) = (Vec::new(), "en", None);
    let files = Vec::from_iter(sources.0.iter().filter(|source| source.is_speech()));
    for layer in files.chunk_by(|a, b| a.layer == b.layer) {
        let named = layer.iter().rev().find_map(|source| {
            let (at, name) = language_of(&source.text)?;
            Some((source, at, name.split(['-', '_']).next()?))
        });
        if let Some((source, at, new)) = named.filter(|(.., new)| *new != language) {
            (language, begun_at) = (new, Some((source, at)));
            texts.clear();
        }
        for source in layer {
            let faults = faults(&source.text);
            texts.extend(faults.is_empty().then(|| source.text.clone()));
            check.faults.extend(faults.into_iter().map(|it| source.fault(it.at, it.message)));
        }
    }
    check_spellings(&texts, &files, check);
    if let Some((source, at)) = begun_at {
        let book = Phrasebook::new(&texts);
        let missing = Vec::from_iter(NEEDED.into_iter().filter(|message| !book.has(message)));
        let warning =
            format!("the language `{language}` has no words for `{}`", missing.join("`, `"));
        check.warnings.extend((!missing.is_empty()).then(|| source.fault(at, warning)));
    }
    texts
}

/// Refuses a message whose name differs only in letter case from an earlier one's, since either could be said.
fn check_spellings(texts: &[String], files: &[&SourceFile], check: &mut Checker<'_>) {
    let mut spellings = BTreeMap::new();
    for text in english_under(texts).into_iter().chain(texts.iter().map(String::as_str)) {
        let resource = fluent_syntax::parser::parse_runtime(text);
        for entry in resource.unwrap_or_else(|(partial, _)| partial).body {
            let Entry::Message(message) = entry else { continue };
            let name = message.id.name;
            let first = *spellings.entry(fold(name)).or_insert(name);
            if first != name
                && let Some(source) = files.iter().find(|source| source.text == text)
            {
                let start = name.as_ptr().addr() - text.as_ptr().addr();
                check.faults.push(source.fault(
                    start..start + name.len(),
                    format!("{}; spell them alike", clash(name, first)),
                ));
            }
        }
    }
}

/// The engine's English, if it lies under `texts`.
pub(crate) fn english_under(texts: &[String]) -> Option<&'static str> {
    let language =
        texts.iter().rev().find_map(|text| language_of(text)?.1.split(['-', '_']).next());
    language.is_none_or(|it| it.eq_ignore_ascii_case("en")).then_some(ENGLISH)
}
