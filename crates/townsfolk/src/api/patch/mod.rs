//! Carrying a world over to a new version of its content. `docs/saving.md` says what is kept.
//!
//! `defs/patch/` works out what has changed. This folder applies that to each set in turn.

mod cast;
mod clashes;
mod minds;

use std::sync::Arc;

use townsfolk_content::Content;

use crate::defs::patch::Patch;
use crate::persist::Paging;
use crate::{PatchError, PatchMode, PatchReport, World};

impl World {
    /// Has this world go on under `content`, a later version of what it was made from.
    ///
    /// Definitions are matched by key, or through the content's `[renamed]`. All that still applies is
    /// kept, and so are the game's handles to it. People, things and groups that are new are added.
    /// It reads every mind, and keeps the old world until it has succeeded, so what the memory budget does
    /// not cover is held twice. Do it on loading rather than in a frame.
    pub fn patch(&mut self, content: &Content, mode: PatchMode) -> Result<PatchReport, PatchError> {
        // Not recorded: it starts a recording afresh, so that replaying never needs content.
        if self.is_made_from(content) {
            return Ok(PatchReport::default());
        }
        let mut patch = Patch::new(content, &self.defs, self.places.map(), self.society.kinds())?;
        let mut before = Self::from_sets(self.sets().cloned(), Paging::default());
        before.news.clone_from(&self.news);
        let recorder = self.recorder.take();

        let outcome = self.apply(&mut patch).and_then(|report| mode.judge(report));
        if outcome.is_err() {
            std::mem::swap(self, &mut before);
            (self.scratch, self.paging) = (before.scratch, before.paging);
            (self.saves, self.phrasebook) = (before.saves, before.phrasebook);
        }
        self.put_away_all();
        self.recorder = recorder;
        outcome.inspect(|_| {
            self.forget_phrasebook();
            self.restart_recording();
        })
    }

    fn apply(&mut self, patch: &mut Patch) -> Result<PatchReport, PatchError> {
        let mut report = patch.blank_report();
        self.free_clashing_keys(patch, &mut report)?;
        self.end_outdated_dealings(patch)?;
        self.remove_and_rename(patch, &mut report)?;
        // The old definitions are still in force, since the dormant are caught up by those.
        self.revise_minds(patch, &mut report)?;

        self.defs = Arc::clone(patch.new_defs());
        self.places.map_mut().set_world_map(patch.world_map().clone());
        self.membership_rules.renumber(|archetype| patch.archetype(archetype));
        self.society.set_kinds(patch.tie_kinds().clone());

        self.variables.revise(|holder, var, level| patch.level(holder, var, level, &mut report));
        self.add_the_new(patch, &mut report)?;
        self.resolve_constants()?;
        self.revise_lives(patch);
        Ok(report)
    }

    fn revise_lives(&mut self, patch: &Patch) {
        if self.defs.rules().life.is_some() {
            self.places.map().settlements().for_each(|it| self.lives.schedule(it, self.now));
        }
        if patch.changes_survival() {
            self.lives.forget_fates();
        }
        for npc in patch.essential().filter_map(|key| self.npcs.find_exact(key)) {
            self.lives.change(npc, |life| life.essential = true);
        }
    }
}
