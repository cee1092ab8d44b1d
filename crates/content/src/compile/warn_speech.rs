//! Warnings about Fluent text that parses, and would show a player braces, or would never be said.

use fluent_bundle::FluentResource;
use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use townsfolk_core::spelling::same;

use crate::CompiledContent;
use crate::compile::checker::Checker;
use crate::compile::speech::NEEDED;
use crate::read::source::SourceFiles;
use crate::suggest::{nearest, unknown};

/// What a statement's variables are called, before any `-` and an attribute.
const VARIABLES: [&str; 23] = [
    "who",
    "whom",
    "teller",
    "origin",
    "speaker",
    "key",
    "what",
    "object",
    "place",
    "beyond",
    "settlement",
    "kind",
    "holds",
    "count",
    "source",
    "certainty",
    "attitude",
    "when",
    "part",
    "continues",
    "claim",
    "topic",
    "level",
];
/// The tables whose entries a language can rename.
const NAMED: [&str; 7] = ["concept", "place", "settlement", "group", "tie", "person", "thing"];

/// What some text refers to.
enum Reference<'a> {
    Message(&'a str),
    Term(&'a str),
    Variable(&'a str),
}

pub(crate) fn warn(check: &mut Checker<'_>, sources: &SourceFiles, definitions: &CompiledContent) {
    let parsed = Vec::from_iter(
        definitions.speech.iter().filter_map(|text| FluentResource::try_new(text.clone()).ok()),
    );
    let (mut messages, mut terms) = (Vec::new(), Vec::new());
    for entry in parsed.iter().flat_map(FluentResource::entries) {
        match entry {
            Entry::Message(message) => messages.push(message.id.name),
            Entry::Term(term) => terms.push(term.id.name),
            _ => {}
        }
    }
    messages.sort_unstable();
    terms.sort_unstable();
    let tables = NAMED.map(|table| (table, definitions.names().keys(table)));

    for resource in &parsed {
        let Some(source) =
            sources.0.iter().find(|source| source.is_speech() && source.text == resource.source())
        else {
            continue;
        };
        let mut warn = |word: &str, message: String| {
            // Every name is a slice of the resource's text.
            let start = word.as_ptr().addr().saturating_sub(resource.source().as_ptr().addr());
            check.warnings.push(source.fault(start..start + word.len(), message));
        };
        for entry in resource.entries() {
            let (value, attributes, is_term) = match entry {
                Entry::Message(message) => {
                    misnamed(&message.id.name.to_ascii_lowercase(), &tables)
                        .into_iter()
                        .for_each(|why| warn(message.id.name, why));
                    (message.value.as_ref(), &message.attributes, false)
                }
                Entry::Term(term) => (Some(&term.value), &term.attributes, true),
                _ => continue,
            };
            let variables = variables_of(entry, definitions);
            let is_known = |name: &str| variables.contains(&name.split('-').next().unwrap_or(name));
            let mut visit = |reference| match reference {
                Reference::Message(name) if messages.binary_search(&name).is_err() => {
                    warn(name, unknown("message", name, messages.iter().copied()))
                }
                Reference::Term(name) if terms.binary_search(&name).is_err() => {
                    warn(name, unknown("term", name, terms.iter().copied()))
                }
                // A term has only the variables that it is passed.
                Reference::Variable(name) if !is_term && !is_known(name) => {
                    warn(name, unknown("variable", name, variables.iter().copied()))
                }
                _ => {}
            };
            value
                .into_iter()
                .chain(attributes.iter().map(|attribute| &attribute.value))
                .for_each(|pattern| in_pattern(pattern, &mut visit));
        }
    }
}

/// The variables that `entry` is given: a story's roles, or those of any statement.
fn variables_of<'a>(entry: &Entry<&str>, definitions: &'a CompiledContent) -> Vec<&'a str> {
    let key = match entry {
        Entry::Message(message) => message.id.name.strip_prefix("story-"),
        _ => None,
    };
    let story = definitions.rules.chronicle.patterns.iter().find(|it| Some(it.key.as_str()) == key);
    story.map_or(VARIABLES.to_vec(), |it| it.roles.iter().map(String::as_str).collect())
}

/// A warning if the message `id` is one letter away from a message that the engine would ask for.
fn misnamed(id: &str, tables: &[(&str, Vec<&str>)]) -> Option<String> {
    let (table, key) = match id.strip_prefix("name-").and_then(|rest| rest.split_once('-')) {
        Some(named) => named,
        None if NEEDED.contains(&id) => return None,
        None => {
            let (statement, key) = NEEDED.iter().rev().find_map(|statement| {
                Some((statement, id.strip_prefix(statement)?.strip_prefix('-')?))
            })?;
            (if statement.starts_with("tie") { "tie" } else { "concept" }, key)
        }
    };
    let Some((_, keys)) = tables.iter().find(|(known, _)| *known == table) else {
        return nearest(table, NAMED.into_iter())
            .map(|_| unknown("table", table, NAMED.into_iter()));
    };
    let is_slip = !keys.iter().any(|own| same(own, key))
        && nearest(key, keys.iter().copied())
            .is_some_and(|meant| strsim::osa_distance(key, meant) == 1);
    is_slip.then(|| unknown(table, key, keys.iter().copied()))
}

/// Visits each reference in `pattern`. The recursion is safe, because loading has limited the nesting.
fn in_pattern<'a>(pattern: &Pattern<&'a str>, visit: &mut impl FnMut(Reference<'a>)) {
    for element in &pattern.elements {
        if let PatternElement::Placeable { expression } = element {
            in_expression(expression, visit);
        }
    }
}

fn in_expression<'a>(expression: &Expression<&'a str>, visit: &mut impl FnMut(Reference<'a>)) {
    let (inline, variants) = match expression {
        Expression::Inline(inline) => (inline, &[][..]),
        Expression::Select { selector, variants } => (selector, variants.as_slice()),
    };
    match inline {
        InlineExpression::MessageReference { id, .. } => visit(Reference::Message(id.name)),
        InlineExpression::TermReference { id, .. } => visit(Reference::Term(id.name)),
        InlineExpression::VariableReference { id } => visit(Reference::Variable(id.name)),
        InlineExpression::Placeable { expression } => in_expression(expression, visit),
        _ => {}
    }
    variants.iter().for_each(|variant| in_pattern(&variant.value, visit));
}
