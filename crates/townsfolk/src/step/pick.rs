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
        let (now, picked) = (self.now.as_millis(), &mut self.scratch.picked);
        self.scratch.has_picked_all = self.timers.list_due(now, room, picked);
        if !self.scratch.has_picked_all {
            picked.clear();
            picked.extend(std::iter::from_fn(|| self.timers.pop(now)).take(room));
        }
        // The sort is stable, so within a settlement the more urgent still go first.
        picked.sort_by_key(|(settlement, _)| *settlement);
        picked.len()
    }

    /// Makes a job for each settlement in which someone has been picked. A replay says whose thoughts are to be `put_off`.
    ///
    /// Nothing that is lent is read here, where a cache miss would hold up every thread.
    pub(super) fn lend(&mut self, put_off: &[u32]) {
        phase!("lend");
        let false_recall = self.has_false_recall();
        for group in self.scratch.picked.chunk_by(|a, b| a.0 == b.0) {
            let npcs = group.iter().filter_map(|(_, slot)| self.npcs.roster().in_slot(*slot));
            let turns = npcs.map(|npc| {
                let mut turn = self.scratch.spare_turns.pop().unwrap_or_default();
                (turn.npc, turn.circle) = (Some(npc), self.society.lend(npc).ok());
                turn.is_put_off = put_off.contains(&(npc.slot() as u32));
                turn
            });
            let (settlement, turns) = (SettlementId(group[0].0), turns.collect());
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
                takes_all_due: self.scratch.has_picked_all,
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
