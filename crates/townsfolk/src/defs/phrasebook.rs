//! The Fluent messages that speech is put into words with.

use std::collections::BTreeMap;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentMessage, FluentResource};
use townsfolk_core::spelling;

/// Some Fluent text, ready to be used.
pub(crate) struct Phrasebook {
    bundle: FluentBundle<FluentResource>,
    /// The name of each message that has a capital letter, under its folded form.
    spellings: BTreeMap<String, String>,
    /// Whether the game gave it, rather than the world's content.
    is_chosen: bool,
}

/// The words for thoughts, obstacles, the absent and the library's events, which lie under any English text. They are not saved, so that a world or
/// a language file that has none of its own gets them too.
const ENGLISH: &str = concat!(
    include_str!("../../speech/thoughts.ftl"),
    include_str!("../../speech/ways.ftl"),
    include_str!("../../speech/absent.ftl"),
    include_str!("../../speech/exchanges.ftl")
);

/// Why some Fluent text was not taken up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpeechError {
    /// It does not parse.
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
    #[error("there is no message `sentence`")]
    NoSentence,
}

impl Phrasebook {
    /// The world's own `texts`. A later message replaces an earlier one.
    pub(crate) fn new(texts: &[String]) -> Self {
        let build = |language: unic_langid::LanguageIdentifier| {
            let built_in = (language.language.as_str() == "en").then(|| ENGLISH.to_owned());
            let mut bundle = FluentBundle::new_concurrent(vec![language]);
            // Terminals and game fonts draw the marks that isolate a placeable's direction.
            bundle.set_use_isolating(false);
            for text in built_in.iter().chain(texts) {
                bundle.add_resource_overriding(
                    FluentResource::try_new(text.clone()).unwrap_or_else(|(partial, _)| partial),
                );
            }
            let names = texts
                .iter()
                .flat_map(|text| text.lines())
                .filter_map(|line| Some(line.split_once('=')?.0.trim_end()));
            let names =
                names.filter(|name| name.contains(char::is_uppercase) && bundle.has_message(name));
            let spellings =
                names.map(|name| (spelling::fold(name).into_owned(), name.to_owned())).collect();
            Self { bundle, spellings, is_chosen: false }
        };
        // The files themselves name their language, which decides the rules for plurals.
        let language = build(Default::default()).text("language", &FluentArgs::new());
        build(language.and_then(|name| name.parse().ok()).unwrap_or_default())
    }

    /// The `texts` that a game has chosen. Unlike the world's own, they have yet to be checked.
    pub(crate) fn chosen(texts: &[&str]) -> Result<Self, SpeechError> {
        let texts = Vec::from_iter(
            texts.iter().map(|text| text.trim_start_matches('\u{feff}').replace("\r\n", "\n")),
        );
        for (number, text) in (1..).zip(&texts) {
            if let Some(error) = FluentResource::try_new(text.clone())
                .err()
                .and_then(|(_, errors)| errors.into_iter().next())
            {
                let line =
                    1 + text.bytes().take(error.pos.start).filter(|byte| *byte == b'\n').count();
                return Err(SpeechError::Syntax { text: number, line, message: error.to_string() });
            }
        }
        let book = Self { is_chosen: true, ..Self::new(&texts) };
        if book.message("sentence").is_some() { Ok(book) } else { Err(SpeechError::NoSentence) }
    }

    #[cfg(feature = "content")]
    pub(crate) fn is_chosen(&self) -> bool {
        self.is_chosen
    }

    /// The message with this `name`, in any letter case.
    fn message(&self, name: &str) -> Option<FluentMessage<'_>> {
        self.bundle.get_message(name).or_else(|| {
            let folded = spelling::fold(name);
            self.bundle.get_message(self.spellings.get(&*folded).map_or(&*folded, String::as_str))
        })
    }

    /// A variable that is missing shows as its name in braces, where a designer will see it.
    pub(crate) fn text(&self, message: &str, args: &FluentArgs<'_>) -> Option<String> {
        let pattern = self.message(message)?.value()?;
        Some(self.bundle.format_pattern(pattern, Some(args), &mut Vec::new()).into_owned())
    }

    /// Sets `role` to what this language calls a `table`'s `key`, or else to `name`, and passes on each
    /// attribute that it gives that, such as a gender.
    pub(crate) fn name(
        &self,
        args: &mut FluentArgs<'_>,
        role: &str,
        (table, key): (&str, &str),
        name: &str,
    ) {
        // A generated settlement's copy is called what its model is.
        let message =
            self.message(&format!("name-{table}-{}", key.rsplit('/').next().unwrap_or(key)));
        let text =
            |pattern| self.bundle.format_pattern(pattern, None, &mut Vec::new()).into_owned();
        args.set(
            role.to_owned(),
            message.as_ref().and_then(|it| it.value()).map_or_else(|| name.to_owned(), text),
        );
        for attribute in message.iter().flat_map(|message| message.attributes()) {
            args.set(format!("{role}-{}", attribute.id()), text(attribute.value()));
        }
    }
}
