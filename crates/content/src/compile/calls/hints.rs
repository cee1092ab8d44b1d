//! What to say of a word that means nothing where it stands, but would mean something elsewhere.

use super::exchanges::{QUERIES, TESTS};
use townsfolk_core::spelling::same;
use townsfolk_mind::{DeedEffect, Measure, Query, Signature, Test};

use super::{CallParser, step_words};
use crate::suggest::unknown;

impl CallParser<'_> {
    /// The message that there is no `what` called `name`. It says where `name` belongs if it is another sort of
    /// word, and otherwise suggests the nearest of the `known`.
    pub(super) fn unknown_word<'k>(
        &self,
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'k str>,
    ) -> String {
        match self.proper_use(name) {
            Some(hint) => format!("there is no {what} `{name}`; {hint}"),
            None => unknown(what, name, known),
        }
    }

    fn proper_use(&self, name: &str) -> Option<String> {
        let feelings = self.keys.feelings.get();
        let is_among = |words: &[&str]| words.iter().any(|word| same(word, name));
        let measure =
            |sort: &str, word: &str| format!("it is {sort}, so ask `{word}({name}) > 0.5`");
        Some(if self.catalog.find_var(name).is_some() {
            "it is a variable, which a `when` can ask about and a deed's `effects` can `set`".into()
        } else if has(Test::ALL, name) || has(Measure::ALL, name) || is_among(&TESTS) {
            "it is a condition, so it belongs in `when`, `until` or `while`".into()
        } else if has(Query::ALL, name) || is_among(&QUERIES) {
            format!("it is a query, so it belongs in a pick, as in `$it in {name}(..)`")
        } else if has(DeedEffect::ALL, name) || is_among(&["set", "add", "promise"]) {
            "it is an effect, so it belongs in a deed's `effects`".into()
        } else if feelings.is_some_and(|defs| defs.find_emotion(name, None).is_some()) {
            measure("an emotion", "mood")
        } else if feelings.is_some_and(|defs| defs.find_trait(name).is_some()) {
            measure("a trait", "trait")
        } else if self.keys.needs.position(name).is_some() {
            measure("a need", "need")
        } else if self.catalog_keys.has_exchange(name) {
            "it is an exchange, so it belongs in a task's `do`, or in another exchange's `accepted` or `refused`".into()
        } else if step_words().any(|word| same(word, name))
            || self.tasks.position(name).is_some()
            || self.catalog_keys.has_deed(name)
        {
            "it is a step, so it belongs in a task's `do`".into()
        } else {
            return None;
        })
    }
}

/// Whether one of `all` the words of some sort has this `name`.
pub(super) fn has<W>(all: &[Signature<W>], name: &str) -> bool {
    all.iter().any(|it| same(it.name, name))
}
