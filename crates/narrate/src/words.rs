//! Times, keys and numbers, as people read them.

use townsfolk::GameTime;

/// Such as `09:05`.
pub fn clock(time: GameTime) -> String {
    let (hour, minute) = time.clock();
    format!("{hour:02}:{minute:02}")
}

/// Such as `day 3, 09:05`. People count days from 1.
pub fn moment(time: GameTime) -> String {
    format!("day {}, {}", time.as_days() + 1, clock(time))
}

/// One of content's keys, with spaces for its underscores.
pub fn spaced(key: &str) -> String {
    key.replace('_', " ")
}

/// `text` with a capital for its first letter.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A number to two places.
pub fn rounded(value: f32) -> f64 {
    // Adding 0 turns -0 into 0.
    (f64::from(value) * 100.0).round() / 100.0 + 0.0
}
