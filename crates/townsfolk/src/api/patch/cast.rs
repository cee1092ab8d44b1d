//! What a patch does to the people, things and groups that content names.

use townsfolk_core::{GroupId, NpcId, Subject, vacancy_for};

use crate::defs::patch::Patch;
use crate::{PatchError, PatchReport, Stale, World};

impl World {
    /// Removes those that the content no longer has, and renames those that it has given new keys.
    pub(super) fn remove_and_rename(
        &mut self,
        patch: &Patch,
        report: &mut PatchReport,
    ) -> Result<(), PatchError> {
        for table in ["person", "thing"] {
            self.namesakes.rename(table, patch.changed(table));
        }
        // Every old key is given up before any new one is taken, since one may be the other.
        let things = patch.changed("thing");
        let things =
            things.filter_map(|(key, fate)| Some((key, fate, self.places.unname_thing(key)?)));
        for (key, fate, thing) in Vec::from_iter(things) {
            match fate {
                Some(new) => self.places.name_thing(new.to_owned(), thing),
                None => match self.remove_thing(thing) {
                    Err(Stale::Thing(_)) => {}
                    removed => removed.map(|()| report.lose("thing", key, 1))?,
                },
            }
        }
        let people = patch.changed("person");
        let people = people.filter_map(|(key, fate)| Some((key, fate, self.npcs.find_exact(key)?)));
        let people = Vec::from_iter(people);
        for &(key, fate, npc) in &people {
            match fate {
                Some(_) => self.rename_person(npc, &vacancy_for(key))?,
                None => self.despawn(npc).map(|()| report.lose("person", key, 1))?,
            }
        }
        let mut groups = Vec::new();
        for (key, fate) in patch.changed("group").chain(patch.changed("settlement")) {
            // Generated settlements have copies, as `settlement/group`.
            let copies =
                patch.world_map().settlements().iter().map(|site| format!("{}/", site.key));
            for prefix in copies.chain([String::new()]) {
                let old = format!("{prefix}{key}");
                match (self.find_group(&old), fate) {
                    (Some(group), Some(new)) => {
                        self.society.rename_group(group, &vacancy_for(&old))?;
                        groups.push((group, format!("{prefix}{new}")));
                    }
                    (Some(group), None) => {
                        self.remove_group(group).map(|()| report.lose("group", key, 1))?
                    }
                    (None, _) => {}
                }
            }
        }
        for (_, fate, npc) in people {
            fate.map(|new| self.rename_person(npc, new)).transpose()?;
        }
        Ok(groups
            .into_iter()
            .try_for_each(|(group, key)| self.society.rename_group(group, &key))?)
    }

    /// Adds those that are new, with their ties, to the settlements that content writes out.
    pub(super) fn add_the_new(
        &mut self,
        patch: &Patch,
        report: &mut PatchReport,
    ) -> Result<(), PatchError> {
        if let Some(key) = patch.new_keys().find(|key| self.is_key_taken(key)) {
            return Err(PatchError::KeyTaken(key.to_owned()));
        }
        let (plan, known) = patch.additions(|stand_in, key| match stand_in {
            Subject::Npc(_) => self.npcs.find_exact(key).map(Subject::from),
            Subject::Thing(_) => self.find_thing(key).map(Subject::from),
            _ => self.find_group(key).map(Subject::from),
        });
        let people = self.npcs.roster().iter().filter(|npc| !self.npcs.is_animal(*npc));
        let settled = Vec::from_iter(people);
        let first_new = GroupId(self.society.groups().last().map_or(0, |group| group.0 + 1));
        let (_, backstory) = self.populator().populate(plan, known)?;
        for &npc in &settled {
            let who = self.npcs.state(npc)?.identity();
            self.membership_rules.enrol(who, first_new, &mut self.society, self.now)?;
        }
        for event in &backstory.events {
            let victim = event.part.victim.filter(|_| event.fatal);
            report.note_event(event.name.clone(), victim.is_some_and(|it| settled.contains(&it)));
        }
        Ok(self.enter_backstory(backstory)?)
    }

    pub(super) fn rename_person(&mut self, npc: NpcId, new: &str) -> Result<(), PatchError> {
        if self.is_key_taken(new) {
            return Err(PatchError::KeyTaken(new.to_owned()));
        }
        Ok(self.npcs.rename(npc, new)?)
    }
}
