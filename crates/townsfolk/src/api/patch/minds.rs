//! What a patch does to stages, minds and ties.

use std::collections::BTreeSet;

use townsfolk_core::{Concept, NpcId, SettlementId, Subject};
use townsfolk_scheduler::Urgency;

use crate::defs::patch::{MindPatch, Patch};
use crate::{ClosedBy, Commitment, NewsKind, PatchError, PatchReport, Risk, Stale, World};

impl World {
    /// Ends the exchanges and promises whose exchange has been removed, or has other parameters.
    pub(super) fn end_outdated_dealings(&mut self, patch: &Patch) -> Result<(), Stale> {
        let defs = [std::sync::Arc::clone(&self.defs), std::sync::Arc::clone(patch.new_defs())];
        let is_outdated = |deed| {
            let [old, new] = defs.each_ref().map(|defs| {
                let rules = defs.rules();
                rules
                    .exchanges
                    .get(&deed)
                    .zip(rules.scripts.get(&deed))
                    .map(|(it, script)| (it.roles, &script.takes))
            });
            old != new
        };
        self.abandon_exchanges(|exchange| is_outdated(exchange.deed))?;
        self.void_promises(|promise| is_outdated(promise.deed))
    }

    pub(super) fn revise_minds(
        &mut self,
        patch: &Patch,
        report: &mut PatchReport,
    ) -> Result<(), PatchError> {
        let minds = MindPatch::new(patch, self.society.kinds());
        for quest in Vec::from_iter(self.quests()) {
            if patch.count_loss(quest.wants.into(), report) {
                self.close_quest(quest.giver, quest.wants, ClosedBy::Patch);
            }
        }
        for Commitment { id, npc, place, .. } in Vec::from_iter(self.commitments()) {
            self.commitments.review_by(npc, self.now);
            if patch.count_loss(place.into(), report)
                && let Some((missed, true)) = self.commitments.remove(id, self.now)
            {
                self.emit(
                    npc,
                    NewsKind::Missed(Commitment { risk: Some(Risk::NoRoute), ..missed }),
                );
            }
        }
        for (entity, is_dead) in Vec::from_iter(self.society.entities()) {
            if patch.count_loss(entity, report) {
                self.society.remove(entity)?;
            } else if is_dead || entity.npc().is_none() {
                minds.revise_ties(entity, &mut self.society, self.now, report)?;
            }
        }
        let mut settlements = self.places.map().settlements();
        settlements
            .try_for_each(|settlement| self.revise_settlement(settlement, patch, &minds, report))
    }

    /// Only one mind at a time has its pages in RAM.
    fn revise_settlement(
        &mut self,
        settlement: SettlementId,
        patch: &Patch,
        minds: &MindPatch<'_>,
        report: &mut PatchReport,
    ) -> Result<(), PatchError> {
        let (stage, stage_context) = self.stage_mut(settlement)?;
        patch.revise_things(stage, &stage_context, report);
        for npc in self.places.everyone_in(settlement)? {
            let was_awake = self.npcs.is_awake(npc);
            self.activate(npc)?;
            // They are copied before any page is attached, or the world that is kept to go back to would hold
            // every page in RAM.
            self.npcs.awake_mut(npc)?;
            if self.revise_mind(npc, patch, minds, report)? && was_awake {
                report.note_replanning();
            }
            if !was_awake {
                self.pack_away(npc)?;
            }
            self.put_away_npc(npc);
            self.paging.pager_mut().trim();
        }
        self.archive_if_idle(settlement)?;
        self.put_away();
        Ok(())
    }

    /// True if they must plan again.
    fn revise_mind(
        &mut self,
        npc: NpcId,
        patch: &Patch,
        minds: &MindPatch<'_>,
        report: &mut PatchReport,
    ) -> Result<bool, PatchError> {
        let (now, state) = (self.now, self.npcs.state(npc)?);
        let (was, me) = (state.identity(), patch.identity(state.key(), state.identity(), report));
        if let Some(params) = minds.social_params(was, me, self.circle(npc)?.params()) {
            self.society.set_params(npc, params)?;
        }
        minds.revise_ties(npc.into(), &mut self.society, now, report)?;

        let (lost, body) = (self.lost_memories(npc, patch, report)?, self.body(npc)?);
        let (place, action, is_animal) =
            (body.place(), body.doing().map(|it| it.action), body.animal);
        let goes_on =
            self.change_memory(npc, |mind| minds.revise(mind, me, is_animal, &lost, now, report))?;
        if goes_on && patch.has_place(place) && action.is_none_or(|action| patch.allows(action)) {
            return Ok(false);
        }
        self.npcs.awake_mut(npc)?.mind_mut().start_afresh();
        self.stage_mut(place.settlement())?.0.reset(npc, patch.place_or(place, me.home));
        self.think_by(npc, now, Urgency::Routine)?;
        Ok(true)
    }

    /// The nodes of `npc`'s memory that are of a kind or a place that has been removed.
    fn lost_memories(
        &self,
        npc: NpcId,
        patch: &Patch,
        report: &mut PatchReport,
    ) -> Result<BTreeSet<Subject>, Stale> {
        let (memory, accounts) = (self.mind(npc)?.memory(), self.accounts(npc)?);
        let is_gone = |kind: &Concept| patch.loss((*kind).into()).is_some();
        let basis = |subject: Subject| match subject {
            Subject::Thing(thing) => Some(memory.looks(self.now, thing)?.kind.into()),
            Subject::Account(account) => accounts
                .get(account)?
                .parts
                .iter()
                .map(|part| part.kind)
                .find(is_gone)
                .map(Subject::from),
            other => Some(other),
        };
        let is_lost =
            |subject: &Subject| basis(*subject).is_some_and(|it| patch.count_loss(it, report));
        Ok(memory.subjects(self.now).filter(is_lost).collect())
    }
}
