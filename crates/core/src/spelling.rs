//! Matching keys and names however they were typed.
//!
//! Two spellings are the same if they differ only in letter case, in Unicode form, in their kind of
//! apostrophe, or in their kind of space, of which `_` is one. So `Old  MILL` is `old_mill`.

use std::borrow::Cow;

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

/// The one form that all spellings of `text` share. It is for comparing, and never for showing.
pub fn fold(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii_graphic() && !byte.is_ascii_uppercase()) {
        return text.into();
    }
    let letters = text.nfkd().default_case_fold().nfkd().filter(|letter| !is_invisible(*letter));
    let plain = String::from_iter(letters.map(|it| if "‘’ʼ".contains(it) { '\'' } else { it }));
    Vec::from_iter(plain.split_whitespace()).join("_").into()
}

/// Whether two texts are spellings of one key or name.
pub fn same(one: &str, other: &str) -> bool {
    let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_graphic());
    if is_plain(one) && is_plain(other) {
        one.eq_ignore_ascii_case(other)
    } else {
        fold(one) == fold(other)
    }
}

/// The first of `entries` whose key is exactly `wanted`, or else the first whose key is the [`same`].
///
/// A saved world can hold both `Ann` and `ANN`. Each is then found by its exact key, and `ann` finds neither.
pub fn find<'a, T>(
    wanted: &str,
    entries: impl IntoIterator<Item = (T, &'a str), IntoIter: Clone>,
) -> Option<T> {
    let entries = entries.into_iter();
    if let Some((found, _)) = entries.clone().find(|(_, key)| *key == wanted) {
        return Some(found);
    }
    let wanted = fold(wanted);
    let mut alike = entries.filter(|(_, key)| same(key, &wanted));
    let (found, spelling) = alike.next()?;
    alike.all(|(_, key)| key == spelling).then_some(found)
}

/// The position of the key that [`find`] would pick.
pub fn position<'a>(
    wanted: &str,
    keys: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
) -> Option<usize> {
    find(wanted, keys.into_iter().enumerate())
}

/// Whether `letter` is a mark of no width, which comes along unseen when text is pasted.
pub fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_form_and_spaces_do_not_matter_and_accents_do() {
        for (one, other) in [
            ("Émile", "e\u{301}MILE"),
            (" Old\u{a0} Mill\u{200b}", "old_mill"),
            ("STRASSE", "Straße"),
            ("ΟΔΟΣ", "οδος"),
            ("Ｔａｍ\u{3000}O’Neil", "tam o'neil"),
        ] {
            assert!(same(one, other), "{one} {other}");
        }
        assert!(!same("Émile", "Emile") && !same("old mill", "oldmill"));
    }

    #[test]
    fn an_exact_key_wins_and_a_doubtful_one_finds_nothing() {
        let found = ["ANN", "Ann", "ann", "BO"].map(|key| position(key, ["Ann", "ANN", "bo"]));
        assert_eq!(found, [Some(1), Some(0), None, Some(2)]);
    }
}
