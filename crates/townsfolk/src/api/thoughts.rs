//! One short line for what a character is thinking. `docs/speech.md` has the rules.

use townsfolk_core::NpcId;
use townsfolk_mind::ThoughtBubble;

use crate::npcs::NpcState;
use crate::{Stale, World};

impl World {
    /// What is uppermost in `npc`'s mind, for a thought bubble. It is `None` for a player, who thinks for themselves.
    ///
    /// It goes by their plan, feelings and needs, so it can be mistaken, and can show what they would never say.
    /// It changes nothing, and pages nothing in. Someone dormant thinks only of their routine.
    pub fn thought(&self, npc: NpcId) -> Result<Option<ThoughtBubble<'_>>, Stale> {
        let state = self.npcs.state(npc)?;
        Ok(match state {
            _ if self.npcs.is_player(npc) => None,
            NpcState::Dormant(dormant) => {
                let goal = dormant.dormancy().span(&self.defs, self.now).goal();
                Some(ThoughtBubble::bare(npc, goal.map_or("idle", |_| "routine"), goal))
            }
            NpcState::Awake(character) => {
                let action = self.body(npc)?.doing().map(|doing| doing.action);
                let (defs, roster) = (&self.defs, self.npcs.roster().view());
                Some(character.mind().thought_bubble(
                    defs.rules(),
                    defs.catalog(),
                    roster,
                    self.now,
                    action,
                ))
            }
        })
    }

    /// `thought` in words, by the same Fluent files as [`say`](Self::say). It is empty if the language has no
    /// words for it.
    #[cfg(feature = "speech")]
    pub fn say_thought(&self, thought: &ThoughtBubble<'_>) -> String {
        let book = self.phrasebook.get_or_init(|| crate::defs::Phrasebook::new(self.defs.speech()));
        let mut args = self.arguments(book, &thought.as_utterance());
        args.set("topic", thought.topic.unwrap_or_default().replace('_', " "));
        args.set("level", if thought.level >= INTENSE { "high" } else { "low" });
        let lineage =
            thought.what.into_iter().flat_map(|it| self.defs.catalog().concepts.lineage(it));
        let kinds = lineage.filter_map(|kind| self.concept_key(kind));
        let plain = format!("thought-{}", thought.key);
        let topic = thought.topic.map_or_else(|| plain.clone(), |topic| format!("{plain}-{topic}"));
        let particular = kinds.map(|kind| format!("{topic}-{kind}"));
        let mut messages = particular.chain([topic.clone(), plain]);
        let text = messages.find_map(|message| book.text(&message, &args)).unwrap_or_default();
        let mut letters = text.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }
}

/// From this level up, a feeling or a need gets the stronger words.
#[cfg(feature = "speech")]
const INTENSE: f32 = 0.6;
