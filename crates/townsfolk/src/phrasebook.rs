//! Speech as words. All the language is in Fluent files; `docs/speech.md` lists what they are given.

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use townsfolk_core::Subject;
use townsfolk_memory::Source;
use townsfolk_mind::{DayPart, Utterance, When};

use crate::World;

pub(crate) struct Phrasebook(FluentBundle<FluentResource>);

impl Phrasebook {
    fn new(texts: &[String]) -> Self {
        let build = |language: unic_langid::LanguageIdentifier| {
            let mut bundle = FluentBundle::new_concurrent(vec![language]);
            // Terminals and game fonts draw the marks that isolate a placeable's direction.
            bundle.set_use_isolating(false);
            for text in texts {
                bundle.add_resource_overriding(
                    FluentResource::try_new(text.clone()).unwrap_or_else(|(partial, _)| partial),
                );
            }
            Self(bundle)
        };
        // The files themselves name their language, which decides the rules for plurals.
        let language = build(Default::default()).text("language", &FluentArgs::new());
        build(language.and_then(|name| name.parse().ok()).unwrap_or_default())
    }

    /// A variable that is missing shows as its name in braces, where a designer will see it.
    fn text(&self, message: &str, args: &FluentArgs<'_>) -> Option<String> {
        let pattern = self.0.get_message(message)?.value()?;
        Some(self.0.format_pattern(pattern, Some(args), &mut Vec::new()).into_owned())
    }
}

impl World {
    /// `said` in words, one sentence for each statement, by the Fluent files that the world holds.
    pub fn say(&self, said: &[Utterance]) -> String {
        let book = self.phrasebook.get_or_init(|| Phrasebook::new(&self.frozen.speech));
        let sentences = said.iter().enumerate().map(|(position, utterance)| {
            let mut args = self.arguments(utterance);
            // A teller, and how sure the speaker is, are given once for all that follows from them.
            let last = position.checked_sub(1).map(|last| &said[last]);
            let continues = last.is_some_and(|last| {
                last.event.is_some()
                    && (last.event, last.source, last.key)
                        == (utterance.event, utterance.source, utterance.key)
            });
            args.set("continues", if continues { "yes" } else { "no" });

            let kinds = utterance
                .what
                .into_iter()
                .flat_map(|kind| self.frozen.catalog.concepts.lineage(kind));
            let particular = kinds
                .filter_map(|kind| Some(format!("{}-{}", utterance.key, self.concept_key(kind)?)));
            let of_tie = utterance.tie.and_then(|tie| {
                Some(format!("{}-{}", utterance.key, self.tie_kind_key(tie.kind)?))
            });
            let claim = particular
                .chain(of_tie)
                .chain([utterance.key.to_owned()])
                .find_map(|message| book.text(&message, &args));
            args.set("claim", claim.unwrap_or_else(|| utterance.key.to_owned()));
            let sentence = book.text("sentence", &args).unwrap_or_default();
            let mut letters = sentence.chars();
            letters
                .next()
                .into_iter()
                .flat_map(char::to_uppercase)
                .chain(letters)
                .collect::<String>()
        });
        // Two like events on one day come out in the same words.
        let mut sentences = Vec::from_iter(sentences);
        sentences.dedup();
        sentences.join(" ")
    }

    fn arguments(&self, said: &Utterance) -> FluentArgs<'_> {
        let mut args = FluentArgs::new();
        let teller = if let Source::Told(teller) = said.source { Some(teller) } else { None };
        let origin = said.tellers.first().copied().filter(|origin| Some(*origin) != teller);
        let [who, whom] =
            said.tie.map_or([said.who, said.whom].map(|end| end.map(Subject::from)), |tie| {
                [Some(tie.from), Some(tie.to)]
            });
        for (role, entity) in [
            ("who", who),
            ("whom", whom),
            ("teller", teller.map(Subject::from)),
            ("origin", origin.map(Subject::from)),
        ] {
            let (who, name) =
                (entity.and_then(Subject::npc), entity.and_then(|entity| self.entity_name(entity)));
            let is = match entity {
                _ if who == Some(said.speaker) => "speaker",
                Some(Subject::Group(_)) => "group",
                _ => name.map_or("unknown", |_| "named"),
            };
            let is_teller = role.starts_with("who")
                && name.is_some()
                && who.is_some()
                && who == teller
                && origin.is_none();
            let is = if is_teller { "teller" } else { is };
            args.set(role, name.unwrap_or_default());
            args.set(format!("{role}-is"), is);
        }
        let place = said.place.and_then(|place| self.place(place).ok());
        let home = self.npc(said.speaker).ok().map(|npc| npc.place.settlement());
        args.set("place", place.map_or("", |place| place.name));
        args.set("settlement", place.map_or("", |place| place.settlement_name));
        args.set(
            "place-is",
            place.map_or("unknown", |place| {
                if Some(place.id.settlement()) == home { "near" } else { "far" }
            }),
        );
        for (role, kind) in [("what", said.what), ("object", said.object)] {
            args.set(role, kind.and_then(|kind| self.concept_name(kind)).unwrap_or_default());
            args.set(
                format!("{role}-is"),
                kind.and_then(|kind| self.concept_key(kind)).unwrap_or("unknown"),
            );
        }
        args.set("when", said.when.map_or("unknown", When::key));
        args.set("part", said.when.and_then(When::part).map_or("unknown", DayPart::key));
        let kind = said.tie.and_then(|tie| self.tie_kind_key(tie.kind));
        args.set("kind", kind.unwrap_or_default().replace('_', " "));
        args.set("holds", if said.tie.is_some_and(|tie| tie.weight > 0.0) { "yes" } else { "no" });
        args.set("key", said.key);
        args.set("count", said.count);
        args.set("source", if teller.is_some() { "told" } else { "own" });
        args.set("certainty", band(said.certainty, &[(0.85, "sure"), (0.55, "fairly")], "unsure"));
        args.set(
            "attitude",
            band(
                said.opinion,
                &[(0.7, "loves"), (0.2, "likes"), (-0.2, "neutral"), (-0.6, "dislikes")],
                "hates",
            ),
        );
        args
    }
}

/// The name of the first band that `value` reaches.
fn band(value: f32, bands: &[(f32, &'static str)], otherwise: &'static str) -> &'static str {
    bands.iter().find(|(least, _)| value >= *least).map_or(otherwise, |(_, name)| name)
}
