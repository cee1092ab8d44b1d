//! Splitting a call into its parts. Nothing here knows what a word means.

use townsfolk_core::spelling::same;
use townsfolk_mind::Relation;

use crate::key::is_key;

/// `name(a, b)` or a bare `name`, as its name and its arguments. An argument can be a call, or text in quotation marks.
pub(super) fn split(text: &str) -> Result<(&str, Vec<&str>), String> {
    let (name, rest) = text.trim().split_once('(').unwrap_or((text, ")"));
    let inside = rest.strip_suffix(')').filter(|inside| is_key(name.trim()) && is_balanced(inside));
    let inside = inside.ok_or_else(|| match [" and ", " or ", "&&", "||"].into_iter().find(|word| text.contains(word)) {
        Some(word) => format!("there is no `{}`; all the conditions in a list must hold, and each alternative is a method of its own", word.trim()),
        None => format!("cannot read `{text}`; write it like `name(first, second)`"),
    })?;
    let commas = outermost(inside).filter(|(_, letter)| *letter == ',').map(|(at, _)| at);
    let (mut args, mut start) = (Vec::new(), 0);
    for end in commas.chain([inside.len()]).filter(|_| !inside.trim().is_empty()) {
        args.push(inside[start..end].trim());
        start = end + 1;
    }
    Ok((name.trim(), args))
}

/// The two sides of a comparison and its relation, if `text` is one.
pub(super) fn split_comparison(text: &str) -> Result<Option<(&str, Relation, &str)>, String> {
    let Some((at, _)) = outermost(text).find(|(_, letter)| "=!<>".contains(*letter)) else {
        return Ok(None);
    };
    let found = Relation::ALL.into_iter().find(|(sign, _)| text[at..].starts_with(sign));
    let (sign, relation) = found.ok_or_else(|| format!("cannot read `{text}`; compare with `==`, `!=`, `<`, `<=`, `>` or `>=`, and negate with `not`"))?;
    let right = text[at + sign.len()..].trim();
    if right.contains(char::is_whitespace) || right.contains('(') {
        split(right)?;
    }
    Ok(Some((text[..at].trim(), relation, right)))
}

/// Whether `text` has the form `a = b` or `a += b`.
pub(super) fn is_assignment(text: &str) -> bool {
    outermost(text).any(|(_, letter)| letter == '=')
}

/// `text` without its leading `not`, and whether it had none.
pub(super) fn split_not(text: &str) -> (&str, bool) {
    let negated = text.trim().split_once(char::is_whitespace).filter(|(word, _)| same(word, "not"));
    negated.map_or((text, true), |(_, rest)| (rest, false))
}

/// What comes before and after the word `in`.
pub(super) fn split_at_in(text: &str) -> Option<(&str, &str)> {
    text.match_indices(char::is_whitespace).find_map(|(at, _)| {
        let (word, after) = text[at..].trim_start().split_once(char::is_whitespace)?;
        same(word, "in").then_some((&text[..at], after))
    })
}

/// What is between the quotation marks of `text`.
pub(super) fn unquote(text: &str) -> Option<&str> {
    ['"', '\''].into_iter().find_map(|mark| text.strip_prefix(mark)?.strip_suffix(mark))
}

fn is_balanced(text: &str) -> bool {
    let depths = letters(text).map(|(.., depth)| depth);
    depths.clone().all(|depth| depth >= 0) && depths.last().unwrap_or(0) == 0
}

/// The letters of `text` that are outside all brackets and quotation marks.
fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    letters(text).filter(|(.., depth)| *depth == 0).map(|(at, letter, _)| (at, letter))
}

/// Each letter with its offset, and how many brackets and quotation marks are open after it.
fn letters(text: &str) -> impl Iterator<Item = (usize, char, i64)> + Clone {
    text.char_indices().scan((0, None), |(depth, quote): &mut (i64, Option<char>), (at, letter)| {
        match (letter, *quote) {
            (_, Some(mark)) => *quote = (letter != mark).then_some(mark),
            ('"' | '\'', None) => *quote = Some(letter),
            ('(', None) => *depth += 1,
            (')', None) => *depth -= 1,
            _ => {}
        }
        Some((at, letter, *depth + i64::from(quote.is_some())))
    })
}
