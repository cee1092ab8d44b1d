//! Keys that new content wants, and that the world has generated for a person or a settlement.
//!
//! Which keys are generated depends on each player's seed, so a studio cannot avoid them. The content gets the key.

use townsfolk_content::Growth;
use townsfolk_core::NpcId;

use crate::defs::patch::Patch;
use crate::{PatchError, PatchReport, World};

impl World {
    /// Gives another key to each generated person and settlement whose key the content now has.
    pub(super) fn free_clashing_keys(
        &mut self,
        patch: &mut Patch,
        report: &mut PatchReport,
    ) -> Result<(), PatchError> {
        let wanted = patch.wanted_keys();
        for key in &wanted {
            let mut spares = (2..).map(|number| format!("{key}_{number}"));
            let is_free = |spare: &String| !self.is_key_taken(spare) && !wanted.contains(spare);
            let Some(spare) = spares.find(is_free) else { continue };
            if let Some((npc, old)) = self.generated_person(key) {
                self.rename_person(npc, &spare)?;
                report.note_rename("person", old, spare);
            } else if let Some(old) = self.rename_generated_settlement(patch, key, &spare)? {
                report.note_rename("settlement", old, spare);
            }
        }
        Ok(())
    }

    /// Whoever has `key`, and how they spell it, unless it was the game that chose it.
    fn generated_person(&self, key: &str) -> Option<(NpcId, String)> {
        let npc = self.npcs.find(key).or_else(|| self.npcs.find_dead(key))?;
        let (key, name) = self.npcs.names(npc)?;
        // The dead have no home to go by.
        let home = self.npcs.state(npc).ok().map(|state| state.identity().home.settlement());
        let is_generated = Growth::is_generated_key(key, name)
            && home.is_none_or(|home| self.places.world_map().is_generated(home));
        is_generated.then(|| (npc, key.to_owned()))
    }

    /// If a generated settlement has `key`, renames it with its groups and its animals, and returns its old key.
    fn rename_generated_settlement(
        &mut self,
        patch: &mut Patch,
        key: &str,
        new: &str,
    ) -> Result<Option<String>, PatchError> {
        let old = self.find_group(key).and_then(|group| self.entity_key(group));
        let Some(old) = old.filter(|old| patch.rename_generated_settlement(old, new)) else {
            return Ok(None);
        };
        let renamed = |key: &str| {
            let rest =
                key.strip_prefix(&old).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some(format!("{new}{rest}"))
        };
        for group in Vec::from_iter(self.groups()) {
            if let Some(key) = self.society.group_names(group).and_then(|(key, _)| renamed(key)) {
                self.society.rename_group(group, &key)?;
            }
        }
        let animals = self.animals().filter_map(|animal| Some((animal.id, renamed(animal.key)?)));
        for (npc, key) in Vec::from_iter(animals) {
            self.rename_person(npc, &key)?;
        }
        Ok(Some(old))
    }
}
