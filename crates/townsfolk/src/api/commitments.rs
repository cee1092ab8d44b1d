//! Committing characters to be somewhere, and seeing that they are.

use townsfolk_core::{GameTime, NpcId};
use townsfolk_scheduler::Urgency;
use townsfolk_stage::WorldMap;

use crate::commitments::{Position, ReviewOutcome};
use crate::world::step::TICK;
use crate::{CommitError, Commitment, CommitmentDef, CommitmentId, Stale, World};

impl World {
    /// Has a character be somewhere at a time, whether driven, off-screen or dormant.
    ///
    /// They live as usual until it is time to set out, with five minutes to spare. Nothing then turns them
    /// aside, not even panic. Once there, they do what they like but leave or sleep.
    ///
    /// The [news](Self::news) has any [`Risk`](crate::Risk) as soon as it is known, and at the time whether it
    /// was kept. A risk that is plain already is in what this returns.
    pub fn commit(&mut self, def: CommitmentDef) -> Result<Commitment, CommitError> {
        recorded!(self.commit(def));
        let position = self.position(def.npc(), self.now)?;
        self.commitments.add(def, position, self.places.map())
    }

    /// Frees a character from a commitment, before it begins or during it.
    pub fn release(&mut self, commitment: CommitmentId) -> Result<(), Stale> {
        recorded!(self.release(commitment));
        self.commitments.remove(commitment, self.now).map(drop).ok_or(Stale::Commitment(commitment))
    }

    /// The commitments that are not over, by character and then by rank, as of the last step.
    pub fn commitments(&self) -> impl Iterator<Item = Commitment> {
        self.commitments.iter()
    }

    /// Finds the ways to the commitments that are next to be reviewed, as making them did. Those ways are not saved, and
    /// otherwise the first step after loading would search for them all.
    pub(super) fn find_ways_to_commitments(&self) {
        let due =
            self.commitments.due(GameTime::LIMIT).flat_map(|(_, npc)| self.commitments.of(npc));
        for Commitment { npc, place, .. } in due.take(WorldMap::KEPT_GOALS) {
            // A read that fails here fails again when it matters.
            if let Ok(here) = self.place_of(npc) {
                self.places.map().true_time(here, place);
            }
        }
    }

    /// If `npc` is dormant, reads the settlements that a review could move them between.
    pub(crate) fn fetch_for_review(&self, npc: NpcId) -> Result<(), Stale> {
        let dormancy = self.npcs.state(npc).ok().and_then(|state| state.dormancy());
        let Some(own) = dormancy.map(|dormancy| dormancy.place.settlement()) else { return Ok(()) };
        let goals = self.commitments.of(npc).map(|commitment| commitment.place.settlement());
        goals.filter(|goal| *goal != own).try_for_each(|goal| {
            self.fetch_settlement(own)?;
            self.fetch_settlement(goal)
        })
    }

    /// Does the reviews that someone dormant is owed, so that they wake where they should be.
    pub(super) fn catch_up_commitments(&mut self, npc: NpcId) -> Result<(), Stale> {
        while let Some(due) = self.commitments.review_time(npc).filter(|due| *due <= self.now) {
            self.review(due, npc)?;
        }
        Ok(())
    }

    /// Does the review of `npc`'s commitments that fell `due`, and has them go where it says.
    pub(crate) fn review(&mut self, due: GameTime, npc: NpcId) -> Result<(), Stale> {
        // The dormant are reviewed as of when the review fell due, so that no step is too long for them.
        let is_awake = self.npcs.is_awake(npc);
        let time = if is_awake { self.now } else { due };
        let position = self.npcs.roster().is_alive(npc).then(|| self.position(npc, time));
        let review = self.commitments.review((due, npc), position.transpose()?, self.places.map());
        let Some(ReviewOutcome { stay, news }) = review else { return Ok(()) };
        if !is_awake {
            self.hold_dormant(npc, stay, time)?;
        } else if self.npcs.awake_mut(npc)?.mind_mut().set_appointment(stay) {
            self.think_by(npc, time + TICK, Urgency::Pressing)?;
        }
        news.into_iter().for_each(|kind| self.emit(npc, kind));
        Ok(())
    }

    fn position(&self, npc: NpcId, time: GameTime) -> Result<Position, Stale> {
        let here = self.place_of(npc)?;
        Ok(match self.npcs.state(npc)?.dormancy() {
            Some(dormancy) => {
                let near = |haunt: townsfolk_core::PlaceId| {
                    if haunt.settlement() == here.settlement() { haunt } else { here }
                };
                Position::dormant(
                    dormancy.place_at(&self.defs, time),
                    dormancy.haunts().map(near),
                    time,
                )
            }
            None => {
                let doing = self.body(npc)?.doing();
                Position::awake(self.control(npc)?, here, doing, self.places.map(), time)
            }
        })
    }
}
