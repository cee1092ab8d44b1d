//! Choosing who thinks in a wave, and lending their settlements to jobs.

use std::sync::Arc;

use townsfolk_core::{NpcId, SettlementId};
use townsfolk_scheduler::Withheld;

use super::job::{Phase, SettlementJob, SharedState};
use crate::World;

impl World {
    /// Takes up to `room` timers that are due, and returns how many that is.
    pub(super) fn pick(&mut self, room: usize) -> usize {
        phase!("timers");
        let (roster, picked) = (self.npcs.roster(), &mut self.scratch.picked);
        let due = std::iter::from_fn(|| self.timers.pop(self.now.as_millis())).take(room);
        picked.clear();
        picked.extend(
            due.filter_map(|(group, slot)| Some((SettlementId(group), roster.in_slot(slot)?))),
        );
        // The sort is stable, so within a settlement the more urgent still go first.
        picked.sort_by_key(|(settlement, _)| *settlement);
        picked.len()
    }

    /// Makes a job for each settlement in which someone has been picked.
    ///
    /// Nothing that is lent is read here, where a cache miss would hold up every thread.
    pub(super) fn lend(&mut self) {
        phase!("lend");
        let false_recall = self.has_false_recall();
        for group in self.scratch.picked.chunk_by(|a, b| a.0 == b.0) {
            let turns = group.iter().map(|&(_, npc)| {
                let mut turn = self.scratch.spare_turns.pop().unwrap_or_default();
                (turn.npc, turn.circle) = (Some(npc), self.society.lend(npc).ok());
                turn
            });
            let (settlement, turns) = (group[0].0, turns.collect());
            let shared = SharedState {
                defs: Arc::clone(&self.defs),
                map: Arc::clone(self.places.map()),
                roster: Arc::clone(self.npcs.roster()),
                levels: Arc::clone(self.variables.levels()),
                constants: Arc::clone(self.namesakes.constants()),
                common: Arc::clone(self.society.common_knowledge()),
                false_recall,
                stride: self.stride,
                now: self.now,
            };
            self.scratch.jobs.push(SettlementJob {
                shared,
                settlement,
                stage: self.places.lend(settlement),
                events: self.events.lend(settlement),
                npcs: self.npcs.lend(settlement),
                timers: self.timers.lend(settlement.0),
                turns,
                phase: Phase::Sense,
            });
        }
    }

    /// Takes the timers of those in these `slots` out of the queue, so that they are not picked.
    pub(super) fn withhold(&mut self, slots: &[u32]) -> Vec<(NpcId, Withheld)> {
        let withhold = |slot: &u32| {
            let npc = self.npcs.roster().in_slot(*slot)?;
            Some((npc, self.timers.withhold(self.npcs.settlement_of(npc).ok()?.0, *slot)?))
        };
        slots.iter().filter_map(withhold).collect()
    }

    /// Puts back the timers of those who have not been killed meanwhile.
    pub(super) fn restore_withheld(&mut self, withheld: Vec<(NpcId, Withheld)>) {
        let living = withheld.into_iter().filter(|(npc, _)| self.npcs.is_awake(*npc));
        living.for_each(|(_, timer)| self.timers.restore(timer));
    }
}
