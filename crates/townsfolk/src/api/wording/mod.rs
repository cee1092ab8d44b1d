//! Speech as words. All the language is in Fluent files; `docs/speech.md` lists what they are given.

mod passage;

use std::sync::OnceLock;

use townsfolk_core::{NpcId, Part};
use townsfolk_mind::{BriefLine, ThoughtBubble, Utterance};
use townsfolk_speech::{Phrasebook, Variables};

use self::passage::Passage;
use crate::{SpeechError, Story, World};

/// The Fluent text that a world speaks with.
#[derive(Default)]
pub(crate) struct Language {
    /// The content's, which is read when it is first needed.
    own: OnceLock<Phrasebook>,
    /// What the game has put in its place.
    chosen: Option<Phrasebook>,
}

/// From this level up, a feeling or a need gets the stronger words.
const INTENSE: f32 = 0.6;

impl World {
    /// `said` in words, one sentence for each statement, by the Fluent files that the world holds.
    pub fn say(&self, said: &[Utterance]) -> String {
        let mut passage = Passage::new(self);
        let mut sentences = Vec::from_iter(said.iter().filter_map(|it| passage.sentence(it)));
        // Two like events on one day come out in the same words.
        sentences.dedup();
        self.phrasebook().joined(&sentences)
    }

    /// What happened in `part`, as one sentence of a chronicle.
    pub fn say_part(&self, part: &Part) -> String {
        self.say(&[Utterance::of_part(part)])
    }

    /// The gist of `story` in one sentence, by the message `story-PATTERN`, which is given the name of each role. A story that
    /// is only begun is told by its events.
    pub fn say_story(&self, story: &Story) -> String {
        let (book, mut variables) = (self.phrasebook(), Variables::new());
        let name = |npc: NpcId| self.entity_name(npc).unwrap_or_default();
        let pattern =
            self.defs.rules().chronicle.patterns.iter().find(|it| it.key == story.pattern);
        for (role, npc) in pattern.iter().flat_map(|it| it.roles.iter().zip(&story.people)) {
            variables.set(role.as_str(), name(*npc));
            variables.set(format!("{role}-gender"), self.gender(*npc).unwrap_or_default().key());
        }
        let gist = book
            .text(&format!("story-{}", story.pattern), &variables)
            .filter(|_| story.is_complete);
        gist.unwrap_or_else(|| {
            self.say(&Vec::from_iter(story.events.iter().map(|it| Utterance::of_part(&it.part))))
        })
    }

    /// `thought` in words, by the same Fluent files as [`say`](Self::say). It is empty if the language has no words for it.
    pub fn say_thought(&self, thought: &ThoughtBubble<'_>) -> String {
        let (book, mut variables) =
            (self.phrasebook(), Passage::new(self).variables(&thought.as_utterance()));
        variables.set("topic", thought.topic.unwrap_or_default().replace('_', " "));
        variables.set("level", if thought.level >= INTENSE { "high" } else { "low" });
        let lineage =
            thought.what.into_iter().flat_map(|it| self.defs.catalog().concepts.lineage(it));
        let plain = format!("thought-{}", thought.key);
        let topic = thought.topic.map_or_else(|| plain.clone(), |topic| format!("{plain}-{topic}"));
        let particular =
            lineage.filter_map(|kind| Some(format!("{topic}-{}", self.concept_key(kind)?)));
        let mut messages = particular.chain([topic.clone(), plain]);
        book.capitalised(
            &messages.find_map(|message| book.text(&message, &variables)).unwrap_or_default(),
        )
    }

    /// A [brief](Self::brief) as text: a heading for each section, and under it a line each, with any secret or lie marked.
    pub fn say_brief(&self, brief: &[BriefLine]) -> String {
        let (book, mut text) = (self.phrasebook(), Vec::new());
        for lines in brief.chunk_by(|a, b| a.section == b.section) {
            let section = lines[0].section.key();
            text.push(
                book.text(&format!("brief-{section}"), &Variables::new())
                    .unwrap_or_else(|| section.to_owned()),
            );
            for (candour, said) in lines
                .iter()
                .map(|it| (it.candour.key(), self.say(&it.said)))
                .filter(|it| !it.1.is_empty())
            {
                let marked = book.text(
                    &format!("brief-{candour}"),
                    &Variables::from_iter([("line", said.as_str())]),
                );
                text.push(marked.unwrap_or_else(|| format!("[{candour}] {said}")));
            }
        }
        text.join("\n")
    }

    /// Has [`say`](Self::say) use these Fluent `texts` in place of the world's own, as when the player picks
    /// a language, or with none, go back to those. A later message replaces an earlier one. It is not saved.
    pub fn set_speech(&mut self, texts: &[&str]) -> Result<(), SpeechError> {
        // Not recorded: it changes nothing in the world.
        self.phrasebook.chosen =
            (!texts.is_empty()).then(|| Phrasebook::checked(texts)).transpose()?;
        Ok(())
    }

    /// The content has changed.
    #[cfg(feature = "content")]
    pub(super) fn forget_phrasebook(&mut self) {
        self.phrasebook.own.take();
    }

    fn phrasebook(&self) -> &Phrasebook {
        let Language { own, chosen } = &self.phrasebook;
        chosen.as_ref().unwrap_or_else(|| own.get_or_init(|| Phrasebook::new(self.defs.speech())))
    }
}
