//! Looking into a character's head.

use townsfolk_core::{Concept, EventId, GameTime, NpcId, Part, Subject, SubjectKind, ThingId};
use townsfolk_memory::{Account, Prefer, RecallNoise, Recollection};
use townsfolk_mind::Belief;

use crate::{Stale, World};

/// One version of an event, as it reached a character.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hearing {
    /// When it first reached them. That is unknown for what they knew from the start, or in a file of format 1.
    pub time: Option<GameTime>,
    /// Whom it had passed through, from its first teller to its last. It is empty if they saw it or made it up.
    pub tellers: Vec<NpcId>,
    /// What it says happened, without any mistake that they now make in recalling it.
    pub parts: Vec<Part>,
    /// Whether they made it up themselves.
    pub is_own_lie: bool,
    /// Whether it takes back what its first teller said before.
    pub retracts: bool,
}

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

    /// Each version of `event` that `npc` still remembers, in the order in which they reached them. No mind is read for this.
    pub fn hearings(&self, npc: NpcId, event: EventId) -> Result<Vec<Hearing>, Stale> {
        let hearing = |(time, account): (GameTime, &Account)| Hearing {
            time: (time > GameTime::ZERO).then_some(time),
            tellers: account.tellers.to_vec(),
            parts: account.parts.to_vec(),
            is_own_lie: account.invented,
            retracts: account.retracts,
        };
        let mut all = Vec::from_iter(self.accounts(npc)?.heard(event, self.now).map(hearing));
        all.sort_by_key(|it| (it.time, it.tellers.len()));
        Ok(all)
    }

    /// What `npc` believes about `event`, secrets included, if they know anything of it.
    pub fn belief(&self, npc: NpcId, event: EventId) -> Result<Option<Belief>, Stale> {
        self.question(npc, |mind| mind.belief(event))
    }
}
