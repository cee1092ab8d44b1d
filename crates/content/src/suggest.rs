//! "Did you mean": finding the key that a misspelt one was meant for.

/// A suggestion is sought among at most this many keys, for a name of at most this many bytes. More would be
/// slow.
const SUGGESTIONS: (usize, usize) = (2_000, 64);

/// The message that there is no `what` called `name`, with the nearest of the `known` keys as a suggestion.
pub fn unknown<'k>(what: &str, name: &str, known: impl Iterator<Item = &'k str>) -> String {
    match nearest(name, known) {
        Some(nearest) => format!("there is no {what} `{name}`; did you mean `{nearest}`?"),
        None => format!("there is no {what} `{name}`"),
    }
}

/// The key among `known` that `name` is most likely a misspelling of, if there is one.
pub fn nearest<'k>(name: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    let ((most, longest), lower) = (SUGGESTIONS, name.to_lowercase());
    let likeness = |key: &'k str| {
        // One typing mistake is forgiven even in a short word, and two in five letters in a long one.
        let slips = strsim::osa_distance(&lower, &key.to_lowercase());
        let length = key.chars().count().max(name.chars().count());
        (slips <= 1 && length > 2 || slips * 5 <= length * 2)
            .then_some((slips * 1_000 / length.max(1), key))
    };
    let comparable = known.take(most).filter(|key| {
        name.len() <= longest && key.len() <= 2 * name.len() + 1 && name.len() <= 2 * key.len() + 1
    });
    comparable.filter_map(likeness).min().map(|(_, key)| key)
}
