//! Who was where, what a character says of that, and whom they suspect.

use townsfolk_core::{EventId, GameTime, NpcId};
use townsfolk_memory::{Flaw, Sighting};
use townsfolk_mind::{ClueKind, Percept, Suspect};

use crate::{Remark, Stale, World};

impl World {
    /// Who was where and when, as it comes back to `npc`. That covers their own stays, those whom they saw, and what they
    /// have been told. It goes back some days, and the fainter entries can be wrong.
    pub fn sightings(&self, npc: NpcId) -> Result<Vec<Sighting>, Stale> {
        self.question(npc, |mind| mind.sightings().collect())
    }

    /// The last sighting of `who` that `npc` would tell of.
    pub fn last_seen(&self, npc: NpcId, who: NpcId) -> Result<Option<Sighting>, Stale> {
        self.npcs.check_exists(who)?;
        self.question(npc, |mind| mind.last_sighting_told(who))
    }

    /// What `npc` would say of who was where, within half an hour of when `event` is said to have `happened`. Their own
    /// whereabouts come first. Someone who has a secret to keep lies.
    pub fn testimony(
        &self,
        npc: NpcId,
        event: EventId,
        happened: GameTime,
    ) -> Result<Vec<Sighting>, Stale> {
        let home = self.npcs.state(npc)?.identity().home;
        self.question(npc, |mind| mind.testimony(Some(event), happened, home))
    }

    /// Whom `npc` suspects of `event` and why, the most suspected first. Those whom the clues clear come last.
    ///
    /// Each clue that rests on a lie or a false memory says whose, which `npc` does not know.
    pub fn suspects(&self, npc: NpcId, event: EventId) -> Result<Vec<Suspect>, Stale> {
        let mut suspects = self.question(npc, |mind| mind.suspects_of(event))?;
        self.trace_names(npc, event, &mut suspects)?;
        Ok(suspects)
    }

    /// Finds the flaw in each account that names someone who did not do `event`. Only the world knows that there is one.
    pub(super) fn trace_names(
        &self,
        npc: NpcId,
        event: EventId,
        suspects: &mut [Suspect],
    ) -> Result<(), Stale> {
        for Suspect { who, clues, .. } in suspects {
            for clue in clues.iter_mut().filter(|clue| clue.kind == ClueKind::Named) {
                let (truth, origin) = (self.event(event)?, clue.tellers.first().copied());
                let has_lied =
                    |origin| match self.question(origin, |mind| mind.has_lied_about(event, *who)) {
                        Err(Stale::Dead(_) | Stale::Npc(_)) => {
                            Ok(truth.iter().all(|it| it.doer == Some(origin)))
                        }
                        other => other,
                    };
                clue.flaw = match origin {
                    _ if truth.iter().any(|part| part.doer == Some(*who)) => None,
                    Some(origin) if has_lied(origin)? => Some(Flaw::Lie(origin)),
                    _ => Some(Flaw::FalseMemory(
                        self.first_to_name(*who, event, &clue.tellers)?.unwrap_or(npc),
                    )),
                };
            }
        }
        Ok(())
    }

    /// The first of `tellers` who now believes that `who` did `event`.
    fn first_to_name(
        &self,
        who: NpcId,
        event: EventId,
        tellers: &[NpcId],
    ) -> Result<Option<NpcId>, Stale> {
        for &teller in tellers.iter().filter(|it| self.npcs.roster().is_alive(**it)) {
            if self
                .question(teller, |mind| mind.belief(event))?
                .is_some_and(|it| it.doer() == Some(who))
            {
                return Ok(Some(teller));
            }
        }
        Ok(None)
    }

    /// Has `witness` tell `asker` of `event`, of who was where when the asker takes it to have happened, and of who has what was taken.
    pub(super) fn testify(
        &mut self,
        witness: NpcId,
        asker: NpcId,
        event: EventId,
    ) -> Result<(), Stale> {
        self.tell(witness, asker, Remark::Event(event))?;
        let belief = self.question(asker, |mind| mind.belief(event))?;
        let Some(part) = belief.and_then(|it| it.parts.first().copied()) else { return Ok(()) };
        let sightings = self.testimony(witness, event, part.time)?;
        self.tell_sightings(witness, asker, sightings)?;
        let telling = self.question(witness, |mind| mind.word_of_loot(&part))?;
        telling.map_or(Ok(()), |telling| {
            self.say_to(asker, Percept::Mention { from: witness, telling }, self.now)
        })
    }

    pub(super) fn tell_sightings(
        &mut self,
        from: NpcId,
        to: NpcId,
        sightings: Vec<Sighting>,
    ) -> Result<(), Stale> {
        self.say_to(to, Percept::Sightings { from, sightings }, self.now)
    }
}
