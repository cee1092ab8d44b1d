//! Fluent files, which turn what characters say into words.

use std::collections::BTreeMap;
use townsfolk_core::spelling::{fold, same};

use fluent_bundle::{FluentBundle, FluentResource};
use fluent_syntax::ast::Entry;

use crate::compile::checker::Checker;
use crate::key::clash;
use crate::read::source::{SourceFile, SourceFiles};

/// Every message that the engine asks for. Content's own files are laid over it.
const ENGLISH: &str = include_str!("../../speech/english.ftl");
/// The messages that every language must have.
pub(crate) const NEEDED: [&str; 14] = [
    "sentence",
    "dont-know",
    "cant-remember",
    "thing-at",
    "thing-with",
    "kind-at",
    "kind-next",
    "person-at",
    "person-opinion",
    "place-opinion",
    "happened",
    "retracted",
    "tie",
    "tie-past",
];

/// The Fluent texts, in the order in which they override each other.
///
/// A folder in another language drops the texts before it, so that no sentence falls back on the earlier
/// language.
pub(crate) fn compile(sources: &SourceFiles, check: &mut Checker<'_>) -> Vec<String> {
    let (mut texts, mut language, mut begun_at) = (vec![ENGLISH.to_owned()], "en", None);
    let files = Vec::from_iter(sources.0.iter().filter(|source| source.is_speech()));
    for layer in files.chunk_by(|a, b| a.layer == b.layer) {
        if let Some((source, line, new)) = layer
            .iter()
            .rev()
            .find_map(|source| language_of(source))
            .filter(|(.., new)| *new != language)
        {
            (language, begun_at) = (new, Some((source, line)));
            texts.clear();
        }
        for source in layer {
            if let Some(line) = too_deep(&source.text) {
                check.faults.push(source.diagnostic_on_line(
                    line,
                    "braces and brackets can be nested at most 64 deep".to_owned(),
                ));
                continue;
            }
            let errors = FluentResource::try_new(source.text.clone())
                .err()
                .into_iter()
                .flat_map(|(_, errors)| errors);
            check.faults.extend(errors.map(|error| source.fault(error.pos.clone(), error)));
            texts.push(source.text.clone());
        }
    }
    check_spellings(&texts, &files, check);
    if let Some((source, line)) = begun_at {
        let mut bundle = FluentBundle::default();
        texts
            .iter()
            .filter_map(|text| FluentResource::try_new(text.clone()).ok())
            .for_each(|it| bundle.add_resource_overriding(it));
        let missing =
            Vec::from_iter(NEEDED.into_iter().filter(|message| !bundle.has_message(message)));
        check.warnings.extend((!missing.is_empty()).then(|| {
            source.diagnostic_on_line(
                line,
                format!("the language `{language}` has no words for `{}`", missing.join("`, `")),
            )
        }));
    }
    texts
}

/// Refuses a message whose name differs only in letter case from an earlier one's, since either could be said.
fn check_spellings(texts: &[String], files: &[&SourceFile], check: &mut Checker<'_>) {
    let mut spellings = BTreeMap::new();
    for text in texts {
        let resource = fluent_syntax::parser::parse_runtime(text.as_str());
        for entry in resource.unwrap_or_else(|(partial, _)| partial).body {
            let Entry::Message(message) = entry else { continue };
            let name = message.id.name;
            let first = *spellings.entry(fold(name)).or_insert(name);
            if first != name
                && let Some(source) = files.iter().find(|source| source.text == *text)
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

/// The line on which `source` names its language, and that language without its region.
fn language_of(source: &SourceFile) -> Option<(&SourceFile, u64, &str)> {
    (1..).zip(source.text.lines()).find_map(|(line, text)| {
        let name = text
            .split_once('=')
            .filter(|(id, _)| same(id, "language") && !id.starts_with(' '))?
            .1
            .trim();
        Some((source, line, name.split(['-', '_']).next()?))
    })
}

/// Where `text` is nested so deep that Fluent's parser, which recurses, could overflow the stack.
fn too_deep(text: &str) -> Option<u64> {
    let (mut braces, mut brackets) = (0u32, 0u32);
    let is_too_deep = |(_, line): &(u64, &str)| {
        line.bytes().any(|byte| {
            match byte {
                b'{' => braces += 1,
                b'(' if braces > 0 => brackets += 1,
                b')' => brackets = brackets.saturating_sub(1),
                b'}' => braces = braces.saturating_sub(1),
                _ => {}
            }
            brackets *= braces.min(1);
            braces + brackets > 64
        })
    };
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.starts_with('#'))
        .find(is_too_deep)
        .map(|(line, _)| line)
}
