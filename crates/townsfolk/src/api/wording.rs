//! Speech as words. All the language is in Fluent files; `docs/speech.md` lists what they are given.

use fluent_bundle::FluentArgs;
use townsfolk_core::{NpcId, Obstacle, Part, Subject};
use townsfolk_memory::Source;
use townsfolk_mind::{DayPart, Utterance, When};

use crate::defs::Phrasebook;
use crate::{SpeechError, Story, World};

/// The statements that are left unsaid in a language that has no words for them.
const OPTIONAL: [&str; 9] = [
    "way-closed",
    "way-destroyed",
    "way-cut",
    "person-seen",
    "person-unseen",
    "disproved",
    "lied",
    "betrayed",
    "descends",
];

impl World {
    /// `said` in words, one sentence for each statement, by the Fluent files that the world holds.
    pub fn say(&self, said: &[Utterance]) -> String {
        let book = self.phrasebook.get_or_init(|| Phrasebook::new(self.defs.speech()));
        let sentences = said.iter().enumerate().filter_map(|(position, utterance)| {
            let mut args = self.arguments(book, utterance);
            // A teller, and how sure the speaker is, are given once for all that follows from them.
            let last = position.checked_sub(1).map(|last| &said[last]);
            let continues = last.is_some_and(|last| {
                last.event.is_some()
                    && (last.event, last.source, last.key)
                        == (utterance.event, utterance.source, utterance.key)
            });
            args.set("continues", if continues { "yes" } else { "no" });

            let words = |key| self.claim(book, key, utterance, &args);
            let claim = match (words(utterance.key), utterance.key) {
                (None, "tie-was") => words("tie-past"),
                (None, "person-mourned") => words("person-opinion"),
                (None, key) if OPTIONAL.contains(&key) => return None,
                (claim, _) => claim,
            };
            args.set("claim", claim.unwrap_or_else(|| utterance.key.to_owned()));
            let sentence = book.text("sentence", &args).unwrap_or_default();
            let mut letters = sentence.chars();
            let first = letters.next().into_iter().flat_map(char::to_uppercase);
            Some(String::from_iter(first.chain(letters)))
        });
        // Two like events on one day come out in the same words.
        let mut sentences = Vec::from_iter(sentences);
        sentences.dedup();
        sentences.join(" ")
    }

    /// What happened in `part`, as one sentence of a chronicle.
    pub fn say_part(&self, part: &Part) -> String {
        self.say(&[Utterance::of_part(part)])
    }

    /// The gist of `story` in one sentence, by the message `story-PATTERN`, which is given the name of each role.
    pub fn say_story(&self, story: &Story) -> String {
        let (book, mut args) = (
            self.phrasebook.get_or_init(|| Phrasebook::new(self.defs.speech())),
            FluentArgs::new(),
        );
        let name = |npc: NpcId| self.entity_name(npc).unwrap_or_default();
        let pattern =
            self.defs.rules().chronicle.patterns.iter().find(|it| it.key == story.pattern);
        for (role, npc) in pattern.iter().flat_map(|it| it.roles.iter().zip(&story.people)) {
            args.set(role.as_str(), name(*npc));
            args.set(format!("{role}-gender"), self.gender(*npc).unwrap_or_default().key());
        }
        book.text(&format!("story-{}", story.pattern), &args).unwrap_or_else(|| {
            let names = Vec::from_iter(story.people.iter().map(|npc| name(*npc)));
            format!("{}: {}.", story.pattern.replace('_', " "), names.join(", "))
        })
    }

    /// Has [`say`](Self::say) use these Fluent `texts` in place of the world's own, as when the player picks
    /// a language, or with none, go back to those. A later message replaces an earlier one. It is not saved.
    pub fn set_speech(&mut self, texts: &[&str]) -> Result<(), SpeechError> {
        // Not recorded: it changes nothing in the world.
        self.phrasebook =
            if texts.is_empty() { Default::default() } else { Phrasebook::chosen(texts)?.into() };
        Ok(())
    }

    /// The content has changed.
    #[cfg(feature = "content")]
    pub(super) fn forget_phrasebook(&mut self) {
        if self.phrasebook.get().is_some_and(|book| !book.is_chosen()) {
            self.phrasebook.take();
        }
    }

    /// The words for `said` under `key`, by the most particular message that the language has.
    fn claim(
        &self,
        book: &Phrasebook,
        key: &str,
        said: &Utterance,
        args: &FluentArgs<'_>,
    ) -> Option<String> {
        let kinds =
            said.what.into_iter().flat_map(|kind| self.defs.catalog().concepts.lineage(kind));
        let topics = kinds.filter_map(|kind| self.concept_key(kind));
        let topics = topics.chain(said.tie.and_then(|tie| self.tie_kind_key(tie.kind)));
        let messages = topics.map(|topic| format!("{key}-{topic}")).chain([key.to_owned()]);
        messages.into_iter().find_map(|message| book.text(&message, args))
    }

    pub(super) fn arguments(&self, book: &Phrasebook, said: &Utterance) -> FluentArgs<'_> {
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
            args.set(format!("{role}-is"), is);
            args.set(
                format!("{role}-gender"),
                who.and_then(|who| self.gender(who).ok()).unwrap_or_default().key(),
            );
            let table = match entity {
                Some(Subject::Group(_)) => "group",
                Some(Subject::Place(_)) => "place",
                Some(Subject::Concept(_)) => "concept",
                Some(Subject::Thing(_)) => "thing",
                _ => "person",
            };
            let key = entity.and_then(|entity| self.entity_key(entity)).unwrap_or_default();
            book.name(&mut args, role, (table, &key), name.unwrap_or_default());
        }
        let place = said.place.and_then(|place| self.place(place).ok());
        let home = self.npc(said.speaker).ok().map(|npc| npc.place.settlement());
        args.set("speaker-gender", self.gender(said.speaker).unwrap_or_default().key());
        let [key, name, settlement_key, settlement_name] = place
            .map(|it| [it.key, it.name, it.settlement_key, it.settlement_name])
            .unwrap_or_default();
        book.name(&mut args, "place", ("place", key), name);
        if let Some(Obstacle::Cut(one, other)) = said.obstacle
            && let Ok(beyond) = self.place(if said.place == Some(one) { other } else { one })
        {
            book.name(&mut args, "beyond", ("place", beyond.key), beyond.name);
        }
        book.name(&mut args, "settlement", ("settlement", settlement_key), settlement_name);
        args.set(
            "place-is",
            place.map_or("unknown", |place| {
                if home.is_none_or(|home| home == place.id.settlement()) { "near" } else { "far" }
            }),
        );
        for (role, kind) in [("what", said.what), ("object", said.object)] {
            let [key, name] = [Self::concept_key, Self::concept_name]
                .map(|text| kind.and_then(|kind| text(self, kind)).unwrap_or_default());
            book.name(&mut args, role, ("concept", key), name);
            args.set(
                format!("{role}-is"),
                kind.and_then(|kind| self.concept_key(kind)).unwrap_or("unknown"),
            );
        }
        args.set("when", said.when.map_or("unknown", When::key));
        args.set("part", said.when.and_then(When::part).map_or("unknown", DayPart::key));
        let kind = said.tie.and_then(|tie| self.tie_kind_key(tie.kind)).unwrap_or_default();
        book.name(&mut args, "kind", ("tie", kind), &kind.replace('_', " "));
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
