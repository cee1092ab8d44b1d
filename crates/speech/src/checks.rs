//! What makes Fluent text unusable.

use std::ops::Range;

use fluent_bundle::FluentResource;
use townsfolk_core::spelling::same;
use unic_langid::LanguageIdentifier;

/// Past this depth of braces and brackets, Fluent's parser, which recurses, could overflow the stack.
const DEEPEST: u32 = 64;

/// One thing that is wrong with a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Which bytes of it.
    pub at: Range<usize>,
    /// What is wrong.
    pub message: String,
}

/// Why some Fluent text was not taken up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpeechError {
    /// It does not parse, is nested too deep, or names no language that there could be.
    #[error("line {line} of text {text} is not Fluent: {message}")]
    #[non_exhaustive]
    Syntax {
        /// Which text, counted from 1.
        text: usize,
        /// Which line of it.
        line: usize,
        /// What is wrong.
        message: String,
    },
    /// Nothing could be said with it.
    #[error(
        "there is no message `sentence`; to build on the engine's English, add `language = en`"
    )]
    NoSentence,
}

/// All that keeps `text` from being used. It is safe to parse if there is nothing.
pub fn faults(text: &str) -> Vec<Fault> {
    if let Some(at) = too_deep(text) {
        return vec![Fault {
            at,
            message: format!("braces and brackets can be nested at most {DEEPEST} deep"),
        }];
    }
    let errors =
        FluentResource::try_new(text.to_owned()).err().into_iter().flat_map(|(_, errors)| errors);
    let mut faults = Vec::from_iter(
        errors.map(|error| Fault { at: error.pos.clone(), message: error.to_string() }),
    );
    if let Some((at, name)) = language_of(text).filter(|(_, name)| parse_language(name).is_none()) {
        faults.push(Fault {
            at,
            message: format!("`{name}` is not a language's code, such as `es` or `pt-BR`"),
        });
    }
    faults
}

/// What `text` gives as its `language`, and where.
pub fn language_of(text: &str) -> Option<(Range<usize>, &str)> {
    let mut settings =
        text.lines().filter(|line| !line.starts_with(' ')).filter_map(|line| line.split_once('='));
    let name = settings.rfind(|(id, _)| same(id, "language"))?.1.trim();
    Some((range_in(text, name), name))
}

/// The grammar of language tags allows a word such as `spanish`, but no language has a code of over three letters.
pub(crate) fn parse_language(name: &str) -> Option<LanguageIdentifier> {
    name.parse::<LanguageIdentifier>().ok().filter(|it| it.language.as_str().len() <= 3)
}

/// The first line of `text` that is nested too deep.
fn too_deep(text: &str) -> Option<Range<usize>> {
    let (mut braces, mut brackets) = (0u32, 0u32);
    let is_too_deep = |line: &&str| {
        line.bytes().any(|byte| {
            match byte {
                b'{' => braces += 1,
                b'(' if braces > 0 => brackets += 1,
                b')' => brackets = brackets.saturating_sub(1),
                b'}' => braces = braces.saturating_sub(1),
                _ => {}
            }
            brackets *= braces.min(1);
            braces + brackets > DEEPEST
        })
    };
    text.lines()
        .filter(|line| !line.starts_with('#'))
        .find(is_too_deep)
        .map(|line| range_in(text, line))
}

fn range_in(text: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr() - text.as_ptr().addr();
    start..start + slice.len()
}
