//! From bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The text of a file, in whichever encoding it was saved, without any byte-order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// For a `line` that does not parse, what a word processor has put in it that TOML and JSON cannot have.
pub fn word_processor_mark(line: &str) -> Option<&'static str> {
    let is_odd_space = |letter: char| {
        !letter.is_ascii() && letter.is_whitespace()
            || townsfolk_core::spelling::is_invisible(letter)
    };
    // Text between straight quotation marks may hold anything.
    line.split('"').step_by(2).flat_map(str::chars).find_map(|letter| match letter {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => {
            Some("these are curly quotation marks (“ ”); type straight ones, as in \"this\"")
        }
        '\u{2212}' | '–' | '—' => Some("there is a long dash here; type a plain `-`"),
        _ if is_odd_space(letter) => {
            Some("there is a no-break or invisible space here; type a plain space")
        }
        _ => None,
    })
}
