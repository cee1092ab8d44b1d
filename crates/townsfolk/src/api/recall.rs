//! Looking into a character's head.

use townsfolk_core::{Concept, EventId, NpcId, Subject, SubjectKind, ThingId};
use townsfolk_memory::{Prefer, RecallNoise, Recollection};
use townsfolk_mind::Belief;

use crate::{Stale, World};

impl World {
    /// One thing that `cue` brings to `npc`'s mind, of the given `kind` if there is one.
    ///
    /// If it is faint, it may come back as something like it, or not at all.
    ///
    /// A concept brings up things, and places where they are found; a thing, where it is; a
    /// character, where they are usually met; and [`Concept::PERSON`], everyone known by sight. What
    /// they think of people is their [`regard`](Self::regard).
    pub fn recall(
        &self,
        npc: NpcId,
        cue: impl Into<Subject>,
        prefer: Prefer,
        kind: Option<SubjectKind>,
    ) -> Result<Option<Recollection>, Stale> {
        let stored = prefer.choose(
            self.associations(npc, cue)?
                .filter(|belief| kind.is_none_or(|kind| belief.to.kind() == kind)),
        );
        let (memory, recall_noise) = (
            self.mind(npc)?.memory(),
            RecallNoise { seed: self.seed(), who: npc, concepts: &self.defs.catalog().concepts },
        );
        let recalled = stored.and_then(|belief| {
            if self.has_false_recall() {
                memory.misremember(self.now, belief, recall_noise)
            } else {
                Some(belief)
            }
        });
        Ok(recalled.filter(|belief| self.npcs.roster().admits(belief.to)))
    }

    /// All that `cue` brings to `npc`'s mind, best opinion first, as stored and so without false recall.
    pub fn associations(
        &self,
        npc: NpcId,
        cue: impl Into<Subject>,
    ) -> Result<impl Iterator<Item = Recollection>, Stale> {
        let (memory, roster) = (self.mind(npc)?.memory(), self.npcs.roster());
        Ok(memory
            .associations(self.now, cue.into())
            .filter(|belief| roster.admits(belief.from) && roster.admits(belief.to)))
    }

    /// Every subject that `npc` has not forgotten, in order. This reads their whole mind.
    pub fn memories(&self, npc: NpcId) -> Result<Vec<Subject>, Stale> {
        let subjects = self.mind(npc)?.memory().subjects(self.now);
        let mut subjects: Vec<_> =
            subjects.filter(|subject| self.npcs.roster().admits(*subject)).collect();
        subjects.sort_unstable();
        Ok(subjects)
    }

    /// What `npc` takes `thing` to be, which they may know when the thing itself is long gone.
    pub fn believed_kind(&self, npc: NpcId, thing: ThingId) -> Result<Option<Concept>, Stale> {
        Ok(self.mind(npc)?.memory().looks(self.now, thing).map(|looks| looks.kind))
    }

    /// All that `cues` bring vividly to `npc`'s mind, by way of nothing that is faint.
    pub fn reminded_of(&self, npc: NpcId, cues: &[Subject]) -> Result<Vec<Subject>, Stale> {
        let (mut subjects, _) = self.mind(npc)?.memory().retrieve(self.now, cues);
        subjects.retain(|subject| self.npcs.roster().admits(*subject));
        Ok(subjects)
    }

    /// What `npc` believes about `event`, secrets included, if they know anything of it.
    pub fn belief(&self, npc: NpcId, event: EventId) -> Result<Option<Belief>, Stale> {
        self.question(npc, |mind| mind.belief(event))
    }
}
