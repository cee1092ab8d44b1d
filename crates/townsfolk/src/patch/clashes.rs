//! Keys that new content wants, and that the world has generated for a person or a settlement.
//!
//! Which keys are generated depends on each player's seed, so a studio cannot avoid them. The content gets the key.

use std::collections::BTreeSet;

use townsfolk_content::Growth;
use townsfolk_core::NpcId;

use super::{Change, How, Patch, PatchError, PatchReport};
use crate::World;

impl World {
    /// Gives a new key to each generated person and settlement whose key the content now has.
    pub(super) fn give_way(
        &mut self,
        patch: &mut Patch,
        report: &mut PatchReport,
    ) -> Result<(), PatchError> {
        let founding = &patch.new.founding;
        let people = founding.people.iter().map(|person| person.key.clone());
        let written =
            BTreeSet::from_iter(people.chain(founding.groups.iter().map(|it| it.key.clone())));
        let was_written = |key: &str| {
            ["person", "group", "settlement"]
                .iter()
                .any(|table| patch.fates[table].contains_key(key))
        };
        for key in Vec::from_iter(written.iter().filter(|key| !was_written(key))) {
            let mut spare = (2..).map(|number| format!("{key}_{number}"));
            let Some(spare) = spare.find(|it| !self.is_key_taken(it) && !written.contains(it))
            else {
                continue;
            };
            let (table, from) = if let Some((npc, old)) = self.generated_person(key) {
                self.rename_person(npc, &old, &spare)?;
                ("person", old)
            } else if let Some(old) = self.rename_generated_settlement(patch, key, &spare)? {
                ("settlement", old)
            } else {
                continue;
            };
            report
                .changes
                .insert(0, Change { table, key: spare, how: How::Renamed { from }, dropped: 0 });
        }
        Ok(())
    }

    /// Whoever has `key`, and how they spell it, unless it was the game that chose it.
    fn generated_person(&self, key: &str) -> Option<(NpcId, String)> {
        let npc = self.find_npc(key).or_else(|| self.find_dead(key))?;
        let (key, name) = self.names(npc)?;
        let lives_there =
            |home: townsfolk_core::PlaceId| self.frozen.atlas.is_generated(home.settlement());
        let is_generated = Growth::is_generated_key(key, name)
            && (self.is_dead(npc) || self.npc(npc).is_ok_and(|info| lives_there(info.home)));
        is_generated.then(|| (npc, key.to_owned()))
    }

    /// If a generated settlement has `key`, renames it with its groups and its animals, and gives its old key.
    fn rename_generated_settlement(
        &mut self,
        patch: &mut Patch,
        key: &str,
        new: &str,
    ) -> Result<Option<String>, PatchError> {
        let Some(old) = self.find_group(key).and_then(|group| self.entity_key(group)) else {
            return Ok(None);
        };
        let mut sites = patch.settlements().zip(patch.atlas.sites());
        let found = sites.find(|(id, site)| site.key == old && patch.atlas.is_generated(*id));
        let Some((settlement, _)) = found else { return Ok(None) };
        patch.atlas.set_key(settlement, new);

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
        let animals =
            self.animals().filter_map(|it| Some((it.id, it.key.to_owned(), renamed(it.key)?)));
        for (npc, from, to) in Vec::from_iter(animals) {
            self.rename_person(npc, &from, &to)?;
        }
        Ok(Some(old))
    }
}
