//! What every set may read while it works.

use townsfolk_core::{GameTime, Levels, Roster, View};
use townsfolk_memory::Accounts;
use townsfolk_mind::{Constants, Situation};
use townsfolk_social::CommonKnowledge;
use townsfolk_stage::StageContext;

use crate::defs::Definitions;
use crate::places::MapState;

/// The parts of a world that stay as they are for the length of a call or a job.
#[derive(Clone, Copy)]
pub(crate) struct WorldContext<'a> {
    pub(crate) defs: &'a Definitions,
    pub(crate) roster: &'a Roster,
    pub(crate) levels: &'a Levels,
    pub(crate) constants: &'a Constants,
    /// Whether faint memories can come back wrong.
    pub(crate) false_recall: bool,
    pub(crate) now: GameTime,
}

impl<'a> WorldContext<'a> {
    /// All that a stage is handed.
    pub(crate) fn stage_context(self, map: &'a MapState) -> StageContext<'a> {
        StageContext {
            catalog: self.defs.catalog(),
            map: map.world_map(),
            directives: map.directives(),
            levels: self.levels,
            roster: self.roster,
            seed: self.defs.seed(),
            now: self.now,
        }
    }

    /// All that a mind is handed.
    pub(crate) fn situation(
        self,
        map: &'a MapState,
        common: &'a CommonKnowledge,
        accounts: &'a Accounts,
        view: &'a View,
    ) -> Situation<'a> {
        Situation {
            rules: self.defs.rules(),
            catalog: self.defs.catalog(),
            common_knowledge: common,
            public_levels: self.levels.public(None),
            constants: self.constants,
            travel_times: map.world_map(),
            roster: self.roster.view(),
            accounts,
            false_recall: self.false_recall,
            seed: self.defs.seed(),
            now: self.now,
            pace: 1.0,
            is_stride: false,
            view,
            report: None,
        }
    }
}
