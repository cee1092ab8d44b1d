//! Choosing who thinks in a wave, and lending their settlements to jobs.

use std::sync::Arc;

use townsfolk_scheduler::Withheld;

use super::job::{Phase, SettlementJob, SharedState};
use crate::World;

impl World {
    /// Takes up to `room` timers that are due, and makes a job for each settlement that has any. Returns how many
    /// turns that is.
    pub(super) fn pick(&mut self, room: usize) -> usize {
        {
            phase!("timers");
            let due = std::iter::from_fn(|| self.timers.pop(self.now.as_millis())).take(room);
            let npcs = due.filter_map(|slot| self.npcs.roster().in_slot(slot));
            let awake = npcs.filter(|npc| self.npcs.is_awake(*npc));
            let picked = &mut self.scratch.picked;
            picked.clear();
            picked.extend(awake.filter_map(|npc| Some((self.npcs.settlement_of(npc).ok()?, npc))));
            // The sort is stable, so within a settlement the more urgent still go first.
            picked.sort_by_key(|(settlement, _)| *settlement);
        }
        phase!("lend");
        let false_recall = self.has_false_recall();
        for group in self.scratch.picked.chunk_by(|a, b| a.0 == b.0) {
            // Nothing that is lent is read here, where a cache miss would hold up every thread.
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
                customs: Arc::clone(self.society.common_knowledge()),
                accounts: Arc::clone(self.events.accounts()),
                false_recall,
                now: self.now,
            };
            self.scratch.jobs.push(SettlementJob {
                shared,
                settlement,
                stage: self.places.lend(settlement),
                npcs: self.npcs.lend(settlement),
                turns,
                phase: Phase::first_for(group.len()),
            });
        }
        self.scratch.picked.len()
    }

    /// Takes the timers of those in these `slots` out of the queue, so that they are not picked.
    pub(super) fn withhold(&mut self, slots: &[u32]) -> Vec<Withheld> {
        slots.iter().filter_map(|slot| self.timers.withhold(*slot)).collect()
    }

    pub(super) fn restore_withheld(&mut self, withheld: Vec<Withheld>) {
        withheld.into_iter().for_each(|timer| self.timers.restore(timer));
    }
}
