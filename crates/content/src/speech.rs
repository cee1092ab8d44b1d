//! Fluent files, which turn what characters say into words.

use fluent_bundle::FluentResource;

use crate::Problem;
use crate::source::Source;

/// Every message that the engine asks for. Content's own files are laid over it.
const ENGLISH: &str = include_str!("../speech/english.ftl");

pub(crate) fn gather(sources: &[Source], problems: &mut Vec<Problem>) -> Vec<String> {
    let mut texts = vec![ENGLISH.to_owned()];
    for source in sources.iter().filter(|source| source.is_speech()) {
        if let Err((_, errors)) = FluentResource::try_new(source.text.clone()) {
            problems.extend(
                errors.iter().map(|error| source.problem(error.pos.start, error.to_string())),
            );
        }
        texts.push(source.text.replace("\r\n", "\n"));
    }
    texts
}
