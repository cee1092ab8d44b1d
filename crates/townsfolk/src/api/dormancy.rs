//! Taking characters and settlements out of play, and bringing them back.

use townsfolk_core::{GameTime, NpcId, PlaceId, SettlementId};
use townsfolk_scheduler::Urgency;

use crate::persist::Owner;
use crate::{Budget, Control, Stale, StepError, StepReport, World};

impl World {
    /// Does [`set_control`](Self::set_control) for everyone who is in `settlement` now, visitors and
    /// animals too, but not players: one who is dormant wakes with the rest, as a player. While all there
    /// are dormant, its stage and its events are paged out with them.
    pub fn set_settlement_control(
        &mut self,
        settlement: SettlementId,
        control: Control,
    ) -> Result<(), Stale> {
        recorded!(self.set_settlement_control(settlement, control));
        let mut present = self.places.everyone_in(settlement)?;
        present.retain(|npc| !self.npcs.players().contains(npc));
        if control == Control::Dormant {
            return present.into_iter().try_for_each(|npc| self.make_dormant(npc));
        }
        present.iter().try_for_each(|npc| self.fetch_to_wake(*npc))?;
        present.into_iter().try_for_each(|npc| {
            self.set_control(npc, if self.npcs.is_player(npc) { Control::Player } else { control })
        })
    }

    /// Lets `span` pass with all who are off-screen dormant, and wakes them again. Its cost hardly depends on
    /// the span. Living a day and passing over a month, in turn, bakes decades coarsely.
    ///
    /// If paging fails, time stops where it has got to, and anyone who cannot be read stays dormant.
    pub fn pass_over(&mut self, span: GameTime) -> Result<StepReport, StepError> {
        // Not recorded: its parts are.
        self.check_step(self.now + span, Budget::UNLIMITED)?;
        let all = self.npcs.roster().iter();
        let away = Vec::from_iter(all.filter(|npc| self.control(*npc) == Ok(Control::OffScreen)));
        let hand_all = |world: &mut Self, control| {
            let failures = away.iter().filter_map(|npc| match world.set_control(*npc, control) {
                Err(Stale::Paging(error)) => Some(StepError::from(error)),
                _ => None,
            });
            failures.reduce(|first, _| first).map_or(Ok(()), Err)
        };
        let lived = hand_all(self, Control::Dormant).and_then(|()| self.live(span));
        hand_all(self, Control::OffScreen).and(lived)
    }

    /// If `npc` is dormant, reads all that it would take to hand them to another control.
    pub(super) fn fetch_to_wake(&self, npc: NpcId) -> Result<(), Stale> {
        if !self.npcs.is_awake(npc) {
            self.mind(npc)?;
            self.fetch_for_review(npc)?;
        }
        Ok(())
    }

    /// Makes `npc` dormant, unless they are already. It reads nothing.
    pub(super) fn make_dormant(&mut self, npc: NpcId) -> Result<(), Stale> {
        if self.npcs.is_awake(npc) {
            self.pack_away(npc)?;
            let settlement = self.npcs.settlement_of(npc)?;
            self.archive_if_idle(settlement)?;
            // This call pays for packing an idle settlement. Otherwise the next step would pay for all of them at once.
            if !self.scratch.is_stepping() {
                self.places.put_away(settlement, &mut self.paging);
                self.events.put_away(settlement, &mut self.paging);
            }
            self.paging.pager_mut().trim();
        }
        Ok(())
    }

    /// Makes someone who is awake dormant, and leaves their settlement as it is.
    pub(super) fn pack_away(&mut self, npc: NpcId) -> Result<(), Stale> {
        let (who, settlement) = (self.npcs.state(npc)?.identity(), self.npcs.settlement_of(npc)?);
        let body = self.places.stage(settlement)?.body(npc).ok_or(Stale::Npc(npc))?;
        self.society.set_dormant(self.now, npc, true).map_err(Stale::of_ties(npc))?;
        self.npcs.make_dormant(npc, body, self.now, &mut self.paging)?;
        let (stage, stage_context) = self.stage_mut(settlement)?;
        stage.make_dormant(npc, [who.home, who.work], &stage_context);
        self.timers.cancel(settlement.0, npc.slot() as u32);
        self.commitments.review_by(npc, self.now);
        self.put_away_npc(npc);
        Ok(())
    }

    /// Wakes `npc`, if they are dormant.
    pub(crate) fn activate(&mut self, npc: NpcId) -> Result<(), Stale> {
        let Some(dormancy) = self.npcs.state(npc)?.dormancy() else { return Ok(()) };
        let (now, place) = (self.now, dormancy.place_at(&self.defs, self.now));
        self.mind(npc)?;
        self.events.open(place.settlement())?;
        self.society.set_dormant(now, npc, false).map_err(Stale::of_ties(npc))?;
        let (stage, stage_context) = self.stage_mut(place.settlement())?;
        stage.activate(npc, place, dormancy.haunts(), &stage_context);
        if let Some(body) = stage.body_mut(npc).filter(|_| dormancy.player) {
            body.set_driven(true, &stage_context);
            body.player = true;
        }
        self.npcs.activate(npc)?;
        if self.defs.rules().life.is_some() {
            self.lives.schedule(place.settlement(), now);
        }
        self.commitments.review_by(npc, now);
        self.think_by(npc, now, Urgency::Routine)
    }

    /// Has someone dormant `stay` at a place until a time, or with `None`, be free to leave as of `now`.
    pub(super) fn hold_dormant(
        &mut self,
        npc: NpcId,
        stay: Option<(PlaceId, GameTime)>,
        now: GameTime,
    ) -> Result<(), Stale> {
        let Some(was) = self.npcs.state(npc)?.dormancy() else { return Ok(()) };
        let (place, until) = stay.unwrap_or((was.place, was.held_until.min(now)));
        let mut coins = was.coins;
        if place.settlement() != was.place.settlement() {
            let (stage, stage_context) = self.stage_mut(was.place.settlement())?;
            stage.activate(npc, was.place, was.haunts(), &stage_context);
            let body = stage.withdraw(npc, place).ok_or(Stale::Npc(npc))?;
            self.arrive(npc, body)?;
            let (stage, stage_context) = self.stage_mut(place.settlement())?;
            stage.make_dormant(npc, was.haunts(), &stage_context);
            coins = self.body(npc)?.coins;
            self.archive_if_idle(place.settlement())?;
        }
        self.npcs.hold(npc, place, until, coins);
        Ok(())
    }

    /// Someone has left `settlement`, or play. If no one there is awake any more, its events are archived, and
    /// its stage can leave RAM.
    pub(super) fn archive_if_idle(&mut self, settlement: SettlementId) -> Result<(), Stale> {
        if !self.places.stage(settlement)?.has_anyone_awake() {
            self.events.archive(settlement, &self.paging)?;
        }
        self.paging.note(Owner::Stage(settlement));
        Ok(())
    }
}
