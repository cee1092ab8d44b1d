//! Reading what the player types, and laying out what they read.

use townsfolk::GameTime;

use crate::game::Result;

const WIDTH: usize = 78;

/// The option with the shortest label in which each word that was `typed` begins a word. The first wins a tie.
pub(crate) fn choose<T>(
    typed: &str,
    what: &str,
    options: impl Iterator<Item = (T, String)>,
) -> Result<T> {
    let wanted = keywords(typed);
    if wanted.is_empty() {
        return Err(format!("Which {what}?").into());
    }
    let labelled = options.map(|(option, label)| (option, keywords(&label)));
    let (fitting, others): (Vec<_>, Vec<_>) = labelled.partition(|(_, label)| fits(&wanted, label));
    let best = fitting
        .into_iter()
        .min_by_key(|(_, label)| (!wanted.iter().all(|word| label.contains(word)), label.len()));
    let known = others.iter().flat_map(|(_, label)| label).map(String::as_str);
    let refusal = || format!("No {what} is called `{typed}`.{}", hint(&wanted[0], known));
    Ok(best.ok_or_else(refusal)?.0)
}

pub(crate) fn keywords(text: &str) -> Vec<String> {
    let all = text.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase);
    all.filter(|word| !["", "a", "an", "the", "some", "my"].contains(&word.as_str())).collect()
}

/// Whether each of the `wanted` words begins a word of `label`, or is its plural.
pub(crate) fn fits(wanted: &[String], label: &[String]) -> bool {
    wanted.iter().all(|word| {
        label.iter().any(|each| each.starts_with(word) || word.strip_suffix('s') == Some(each))
    })
}

/// A question that offers the `known` word of which `typed` is a slip, or nothing if there is none.
pub(crate) fn hint<'a>(typed: &str, mut known: impl Iterator<Item = &'a str>) -> String {
    let meant = known.find(|word| word.len() > 2 && is_slip(typed, word));
    meant.map(|word| format!(" Did you mean `{word}`?")).unwrap_or_default()
}

/// Whether one letter is missing, extra or wrong, or two are swapped.
fn is_slip(typed: &str, word: &str) -> bool {
    let same = typed.bytes().zip(word.bytes()).take_while(|(a, b)| a == b).count();
    match (&typed.as_bytes()[same..], &word.as_bytes()[same..]) {
        ([a, b, rest @ ..], [c, d, tail @ ..]) if (a, b, rest) == (d, c, tail) => true,
        (rest, tail) => [(1, 0), (0, 1), (1, 1)]
            .into_iter()
            .any(|(a, b)| rest.get(a..).is_some_and(|rest| Some(rest) == tail.get(b..))),
    }
}

/// What comes before and after the first of the words that is one of `joints`. With none, all of it comes before.
pub(crate) fn split(text: &str, joints: &[&str]) -> (String, String) {
    let mut words = text.split_whitespace();
    let before = Vec::from_iter(words.by_ref().take_while(|word| !joints.contains(word)));
    (before.join(" "), Vec::from_iter(words).join(" "))
}

/// `text` less the `unwanted` words.
pub(crate) fn without(text: &str, unwanted: &[&str]) -> String {
    Vec::from_iter(text.split_whitespace().filter(|word| !unwanted.contains(word))).join(" ")
}

pub(crate) fn coins(count: u32) -> String {
    match count {
        0 => "no coins".to_owned(),
        1 => "1 coin".to_owned(),
        _ => format!("{count} coins"),
    }
}

pub(crate) fn clock(time: GameTime) -> String {
    let (hour, minute) = time.clock();
    format!("{hour:02}:{minute:02}")
}

pub(crate) fn date(time: GameTime) -> String {
    format!("day {}, {}", time.as_days() + 1, clock(time))
}

/// Each of `all` on a line of its own, or `otherwise` if there are none.
pub(crate) fn lines(all: impl IntoIterator<Item = String>, otherwise: &str) -> String {
    let all = Vec::from_iter(all);
    if all.is_empty() { otherwise.to_owned() } else { all.join("\n") }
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
