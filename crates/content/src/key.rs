//! What a key may look like, and which tables have keys.

/// The tables whose keys a world keeps.
pub(crate) const TABLES: [&str; 15] = [
    "concept",
    "deed",
    "var",
    "task",
    "archetype",
    "tie",
    "emotion",
    "trait",
    "need",
    "role",
    "settlement",
    "place",
    "group",
    "person",
    "thing",
];

/// Whether `text` has only letters, digits, `_` and `-`.
pub(crate) fn is_key(text: &str) -> bool {
    !text.is_empty()
        && text.chars().all(|c| {
            matches!(c, '_' | '-')
                || c.is_ascii_alphanumeric()
                || !(c.is_ascii() || c.is_whitespace())
        })
}

/// `name` in lower case, with `_` for all that a key cannot have.
pub(crate) fn key_for(name: &str) -> String {
    let is_kept = |letter: char| {
        letter.is_ascii_alphanumeric() || !(letter.is_ascii() || letter.is_whitespace())
    };
    name.to_lowercase().chars().map(|letter| if is_kept(letter) { letter } else { '_' }).collect()
}

/// The message for two keys that differ only in their spelling.
pub(crate) fn clash(key: &str, other: &str) -> String {
    format!("`{key}` and `{other}` are one key, since letter case and Unicode form do not count")
}
