//! Reading all that a step could need before it begins, so that a failed read finds nothing half done.

use townsfolk_core::{Action, GameTime, NpcId, PagingError};

use super::{StepInput, most_reviews, most_turns};
use crate::{Stale, World};

/// Pages are read ahead for those who are due within this time, or within two steps if that is longer.
const AHEAD: GameTime = GameTime::minutes(2);

impl World {
    pub(super) fn fetch_step(
        &mut self,
        &StepInput { to, units, .. }: &StepInput,
    ) -> Result<(), PagingError> {
        if self.paging.is_active() {
            phase!("fetch");
            self.paging.pager_mut().check()?;
            for (_, npc) in self.commitments.due(to).take(most_reviews(units)) {
                read_error(self.fetch_for_review(npc))?;
            }
            self.fetch_due(to, most_turns(units))?;
            self.paging.count_step();
            if self.paging.reads_ahead() {
                self.fetch_ahead(to, most_turns(units));
            }
        }
        Ok(())
    }

    /// Reads all that the next `turns` turns at `time` could need.
    pub(super) fn fetch_due(&self, time: GameTime, turns: usize) -> Result<(), PagingError> {
        self.due_by(time, turns).try_for_each(|npc| read_error(self.fetch_for_turn(npc)))
    }

    /// The slots of those who are to sit out a step to `time`, since their pages are not in RAM.
    pub(super) fn choose_deferred(&mut self, time: GameTime, turns: usize) -> Vec<u32> {
        if !self.paging.defers() {
            return Vec::new();
        }
        // Twice as many as can think, since others move up into the places of those who are put off.
        let due = Vec::from_iter(self.due_by(time, turns.saturating_mul(2)));
        let deferred = due.into_iter().filter(|npc| self.npcs.defer(*npc, &self.paging));
        deferred.map(|npc| npc.slot() as u32).collect()
    }

    /// Reads their pages unless their memory is long, the settlement that they are walking to, and the pages of anyone whom they may kill.
    fn fetch_for_turn(&self, npc: NpcId) -> Result<(), Stale> {
        self.fetch_mind(npc)?;
        match self.body(npc)?.doing().map(|doing| doing.action) {
            Some(Action::Go { place }) => self.fetch_settlement(place.settlement()),
            Some(Action::Cause { event_kind, to: Some(victim) })
                if self.defs.is_fatal(event_kind) && self.npcs.is_awake(victim) =>
            {
                self.mind(victim).map(drop)
            }
            Some(action) if self.has_effect_on_minds(action) => self.mind(npc).map(drop),
            _ => Ok(()),
        }
    }

    /// Whether `action` is a deed whose effects can use its doer's memory. They cannot be undone half way, as a thought can.
    fn has_effect_on_minds(&self, action: Action) -> bool {
        let script = action.deed().and_then(|(deed, _)| self.defs.rules().scripts.get(&deed));
        script.is_some_and(|script| script.uses_memory(self.defs.catalog()))
    }

    /// Has the pager's thread read for the steps that follow one to `time`.
    fn fetch_ahead(&mut self, time: GameTime, turns: usize) {
        let elapsed = time - self.now;
        let horizon = time + AHEAD.max(elapsed + elapsed);
        for npc in Vec::from_iter(self.due_by(horizon, turns.saturating_mul(4))) {
            self.npcs.prefetch_pages(npc, &self.paging);
        }
        self.paging.pager_mut().trim();
    }

    /// All whom the next `turns` turns at `time` could go to.
    fn due_by(&self, time: GameTime, turns: usize) -> impl Iterator<Item = NpcId> {
        let slots = self.timers.due_by(time.as_millis(), turns);
        slots.filter_map(|slot| self.npcs.roster().in_slot(slot))
    }
}

/// The failed read in `outcome`, if there is one. A handle that has gone stale leaves nothing to read.
fn read_error(outcome: Result<(), Stale>) -> Result<(), PagingError> {
    if let Err(Stale::Paging(error)) = outcome { Err(error) } else { Ok(()) }
}
