//! Reading what the player types, and laying out what they read.

use crate::game::Result;

const WIDTH: usize = 78;

/// The option with the shortest label in which each word that was `typed` begins a word.
pub(crate) fn choose<T>(
    typed: &str,
    what: &str,
    options: impl Iterator<Item = (T, String)>,
) -> Result<T> {
    let words = |text: &str| {
        let all = text.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase);
        Vec::from_iter(all.filter(|word| !["", "a", "an", "the", "some"].contains(&word.as_str())))
    };
    let wanted = words(typed);
    if wanted.is_empty() {
        return Err(format!("Which {what}?").into());
    }
    let labelled = options.map(|(option, label)| (option, words(&label)));
    let fitting = labelled.filter(|(_, label)| {
        wanted.iter().all(|word| {
            label.iter().any(|each| each.starts_with(word) || word.strip_suffix('s') == Some(each))
        })
    });
    let best = fitting
        .min_by_key(|(_, label)| (!wanted.iter().all(|word| label.contains(word)), label.len()));
    Ok(best.ok_or_else(|| format!("No {what} is called `{typed}`."))?.0)
}

pub(crate) fn list(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let mut items = Vec::from_iter(items.into_iter().map(Into::into));
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub(crate) fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

pub(crate) fn wrapped(text: &str) -> String {
    let (mut out, mut column) = (String::new(), 0);
    for word in text.split_inclusive([' ', '\n']) {
        if column + word.trim_end().chars().count() > WIDTH {
            out.truncate(out.trim_end().len());
            out.push_str("\n  ");
            column = 2;
        }
        out.push_str(word);
        column = if word.ends_with('\n') { 0 } else { column + word.chars().count() };
    }
    out
}
