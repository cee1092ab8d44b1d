//! Looking into a character's head.

use townsfolk_core::{Concept, NpcId, Subject, SubjectKind, ThingId};
use townsfolk_memory::{Prefer, Recollection};

use crate::{Stale, World};

impl World {
    /// One thing that `cue` brings to `npc`'s mind, of the given `kind` if there is one.
    ///
    /// A concept brings up things, and places where they are found; a thing, where it is; a
    /// character, where they are usually met; and [`Concept::PERSON`], everyone known.
    pub fn recall(
        &self,
        npc: NpcId,
        cue: impl Into<Subject>,
        prefer: Prefer,
        kind: Option<SubjectKind>,
    ) -> Result<Option<Recollection>, Stale> {
        Ok(prefer.choose(
            self.associations(npc, cue)?
                .filter(|belief| kind.is_none_or(|kind| belief.to.kind() == kind)),
        ))
    }

    /// All that `cue` brings to `npc`'s mind, best opinion first.
    pub fn associations(
        &self,
        npc: NpcId,
        cue: impl Into<Subject>,
    ) -> Result<impl Iterator<Item = Recollection>, Stale> {
        let (memory, roster) = (self.character(npc)?.mind.memory(), &self.frozen.roster);
        Ok(memory
            .associations(self.now(), cue.into())
            .filter(|belief| roster.admits(belief.from) && roster.admits(belief.to)))
    }

    /// Every subject that `npc` has not forgotten, in order. This reads their whole mind.
    pub fn memories(&self, npc: NpcId) -> Result<Vec<Subject>, Stale> {
        let subjects = self.character(npc)?.mind.memory().subjects(self.now());
        let mut subjects: Vec<_> =
            subjects.filter(|subject| self.frozen.roster.admits(*subject)).collect();
        subjects.sort_unstable();
        Ok(subjects)
    }

    /// What `npc` takes `thing` to be, which they may know when the thing itself is long gone.
    pub fn believed_kind(&self, npc: NpcId, thing: ThingId) -> Result<Option<Concept>, Stale> {
        Ok(self.character(npc)?.mind.memory().looks(self.now(), thing).map(|looks| looks.kind))
    }

    /// Binds `npc`'s belief that leads `from` one subject `to` another, so that it never fades, or
    /// releases it to fade from full strength. False if they hold no such belief.
    pub fn set_permanent(
        &mut self,
        npc: NpcId,
        from: impl Into<Subject>,
        to: impl Into<Subject>,
        permanent: bool,
    ) -> Result<bool, Stale> {
        let (now, from, to) = (self.now(), from.into(), to.into());
        let memory = self.character_mut(npc)?.mind.memory_mut();
        Ok(if permanent { memory.bind(now, from, to) } else { memory.release(now, from, to) })
    }
}
