use std::collections::BTreeMap;
use std::fmt;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentMessage, FluentResource};
use fluent_syntax::ast::{Entry, PatternElement};
use icu_casemap::TitlecaseMapper;
use icu_casemap::options::{TitlecaseOptions, TrailingCase};
use townsfolk_core::spelling::fold;

use crate::checks::parse_language;
use crate::{ENGLISH, SpeechError, Variables, faults, language_of};

/// Some Fluent text, ready to be used.
pub struct Phrasebook {
    bundle: FluentBundle<FluentResource>,
    /// Each message's name, under the folded form of that name, or of the one that its `.id` stands for.
    names: BTreeMap<String, String>,
    language: icu_locale_core::LanguageIdentifier,
    /// What goes between two sentences.
    gap: String,
}

/// The languages that put no space between sentences.
const UNSPACED: [&str; 3] = ["ja", "zh", "yue"];

impl Phrasebook {
    /// A world's own `texts`, which have been checked. A later message replaces an earlier one.
    pub fn new(texts: &[String]) -> Self {
        let named = texts.iter().rev().find_map(|text| parse_language(language_of(text)?.1));
        let language = named.or_else(|| parse_language("en")).unwrap_or_default();
        let code = language.language.as_str().to_owned();
        let mut book = Self {
            language: code.parse().unwrap_or(icu_locale_core::LanguageIdentifier::UNKNOWN),
            bundle: FluentBundle::new_concurrent(vec![language]),
            names: BTreeMap::new(),
            gap: String::new(),
        };
        // This fails only if a function of the same name has been added already.
        _ = book.bundle.add_builtins();
        let english = (code == "en").then_some(ENGLISH);
        english.into_iter().chain(texts.iter().map(String::as_str)).for_each(|text| book.add(text));
        let setting = |name| book.text(name, &Variables::new());
        let gap = setting("sentence-gap")
            .unwrap_or_else(|| if UNSPACED.contains(&&*code) { "" } else { " " }.to_owned());
        // It is off unless asked for, since terminals and many game fonts draw the marks.
        let is_isolating = setting("isolating").is_some_and(|it| it == "yes");
        book.bundle.set_use_isolating(is_isolating);
        Self { gap, ..book }
    }

    /// The `texts` that a game has chosen, if they pass the checks that content's do.
    pub fn checked(texts: &[&str]) -> Result<Self, SpeechError> {
        let texts = Vec::from_iter(
            texts.iter().map(|text| text.trim_start_matches('\u{feff}').replace("\r\n", "\n")),
        );
        for (number, text) in (1..).zip(&texts) {
            if let Some(fault) = faults(text).into_iter().next() {
                let line =
                    1 + text.bytes().take(fault.at.start).filter(|byte| *byte == b'\n').count();
                return Err(SpeechError::Syntax { text: number, line, message: fault.message });
            }
        }
        // A file of names alone would otherwise be taken for English.
        let is_whole = |text: &String| {
            language_of(text).is_some() || text.lines().any(|it| it.starts_with("sentence"))
        };
        let book = Self::new(&texts);
        if texts.iter().any(is_whole) && book.has("sentence") {
            Ok(book)
        } else {
            Err(SpeechError::NoSentence)
        }
    }

    /// Whether there is a message with this `name`.
    pub fn has(&self, name: &str) -> bool {
        self.message(name).is_some()
    }

    /// The words of the message with this `name`. A variable that is missing shows as its name in braces.
    pub fn text(&self, name: &str, variables: &Variables<'_>) -> Option<String> {
        let pattern = self.message(name)?.value()?;
        Some(self.bundle.format_pattern(pattern, Some(variables), &mut Vec::new()).into_owned())
    }

    /// Sets `role` to what this language calls a `table`'s `key`, or else to `name`, and passes on each attribute that it
    /// gives that, such as a gender.
    pub fn name(
        &self,
        variables: &mut Variables<'_>,
        role: &str,
        (table, key): (&str, &str),
        name: &str,
    ) {
        // A generated settlement's copy is called what its model is.
        let message =
            self.message(&format!("name-{table}-{}", key.rsplit('/').next().unwrap_or(key)));
        let text =
            |pattern| self.bundle.format_pattern(pattern, None, &mut Vec::new()).into_owned();
        variables.set(
            role.to_owned(),
            message.as_ref().and_then(|it| it.value()).map_or_else(|| name.to_owned(), text),
        );
        for attribute in message.iter().flat_map(|message| message.attributes()) {
            variables.set(format!("{role}-{}", attribute.id()), text(attribute.value()));
        }
    }

    /// `text` with its first letter as this language begins a sentence.
    pub fn capitalised(&self, text: &str) -> String {
        let mut options = TitlecaseOptions::default();
        options.trailing_case = Some(TrailingCase::Unchanged);
        TitlecaseMapper::new()
            .titlecase_segment_to_string(text, &self.language, options)
            .into_owned()
    }

    /// `sentences`, one after another.
    pub fn joined(&self, sentences: &[String]) -> String {
        sentences.join(&self.gap)
    }

    fn add(&mut self, text: &str) {
        let resource =
            FluentResource::try_new(text.to_owned()).unwrap_or_else(|(partial, _)| partial);
        for entry in resource.entries() {
            let Entry::Message(message) = entry else { continue };
            let id = message
                .attributes
                .iter()
                .find(|it| it.id.name == "id")
                .map(|it| &it.value.elements[..]);
            let name = if let Some([PatternElement::TextElement { value }]) = id {
                value
            } else {
                message.id.name
            };
            self.names.insert(fold(name).into_owned(), message.id.name.to_owned());
        }
        self.bundle.add_resource_overriding(resource);
    }

    /// The message with this `name`, in any letter case.
    fn message(&self, name: &str) -> Option<FluentMessage<'_>> {
        self.bundle.get_message(self.names.get(&*fold(name))?)
    }
}

impl fmt::Debug for Phrasebook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Phrasebook").field("language", &self.language).finish_non_exhaustive()
    }
}
