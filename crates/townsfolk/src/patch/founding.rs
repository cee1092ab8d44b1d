//! What a patch does to the people, things and groups that content names.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use townsfolk_content::{Founding, TiePlan};
use townsfolk_core::{GroupId, NpcId, Subject, is_vacant, vacancy_for};

use super::{Patch, PatchError, PatchReport};
use crate::character::Tenant;
use crate::{Stale, World};

impl World {
    /// Removes and renames them.
    pub(super) fn unfound(
        &mut self,
        patch: &Patch,
        report: &mut PatchReport,
    ) -> Result<(), PatchError> {
        let things = Vec::from_iter(patch.changed("thing").filter_map(|(key, fate)| {
            Some((key, fate, Arc::make_mut(&mut self.frozen).things.remove(key)?))
        }));
        for (key, fate, thing) in things {
            match fate {
                Some(new) => {
                    _ = Arc::make_mut(&mut self.frozen).things.insert(new.to_owned(), thing)
                }
                None => match self.remove_thing(thing) {
                    Err(Stale::Thing(_)) => {}
                    removed => removed.map(|()| report.lose("thing", key, 1))?,
                },
            }
        }
        // Every old key is given up before any new one is taken, since one may be the other.
        let people = patch
            .changed("person")
            .filter_map(|(key, fate)| Some((key, fate, self.find_person(key)?)));
        let people = Vec::from_iter(people);
        for &(key, fate, npc) in &people {
            match fate {
                Some(_) => self.rename_person(npc, key, &vacancy_for(key))?,
                None => self.despawn(npc).map(|()| report.lose("person", key, 1))?,
            }
        }
        let mut groups = Vec::new();
        for (key, fate) in patch.changed("group").chain(patch.changed("settlement")) {
            // Generated settlements have copies, as `settlement/group`.
            let copies = patch.atlas.sites().iter().map(|site| format!("{}/", site.key));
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
        for (key, fate, npc) in people {
            fate.map(|new| self.rename_person(npc, &vacancy_for(key), new)).transpose()?;
        }
        Ok(groups
            .into_iter()
            .try_for_each(|(group, key)| self.society.rename_group(group, &key))?)
    }

    /// Founds those that are new, with their ties, in the written settlements.
    pub(super) fn found_additions(&mut self, patch: &Patch) -> Result<(), PatchError> {
        let (written, added) = (
            &patch.new.founding,
            BTreeSet::from_iter(patch.added.iter().map(|(table, key)| (*table, key.as_str()))),
        );
        if let Some((_, key)) = added.iter().find(|(table, key)| {
            matches!(*table, "person" | "group" | "settlement") && self.is_key_taken(key)
        }) {
            return Err(PatchError::KeyTaken((*key).to_owned()));
        }
        let is_new = |table: &'static str, key: &str| added.contains(&(table, key));
        let people = written.people.iter().map(|it| {
            (
                it.identity.id.into(),
                is_new("person", &it.key),
                self.find_person(&it.key).map(Subject::from),
            )
        });
        let things = written.things.iter().filter_map(|it| {
            let key = it.key.as_deref()?;
            Some((it.id.into(), is_new("thing", key), self.find_thing(key).map(Subject::from)))
        });
        let groups = (0..).map(GroupId).zip(&written.groups).map(|(id, it)| {
            (
                id.into(),
                is_new("group", &it.key) || is_new("settlement", &it.key),
                self.find_group(&it.key).map(Subject::from),
            )
        });
        let (mut new, mut known) = (BTreeSet::<Subject>::new(), BTreeMap::new());
        for (stand_in, is_new, real) in people.chain(things).chain(groups) {
            if is_new {
                new.insert(stand_in);
            } else {
                known.insert(stand_in, real);
            }
        }

        let names_the_new = |plan: &&TiePlan| {
            plan.renamed(|subject| (!new.contains(&subject)).then_some(subject)).is_none()
        };
        let founding = Founding {
            sites: written
                .sites
                .iter()
                .skip(patch.old.atlas.sites().len())
                .filter(|site| !is_vacant(&site.key))
                .cloned()
                .collect(),
            roads: written.roads.clone(),
            people: written
                .people
                .iter()
                .filter(|it| new.contains(&it.identity.id.into()))
                .cloned()
                .collect(),
            things: written
                .things
                .iter()
                .filter(|it| new.contains(&it.id.into()))
                .cloned()
                .collect(),
            groups: written.groups.clone(),
            ties: written.ties.iter().filter(names_the_new).copied().collect(),
        };
        // All that founding could read, since it cannot fail half way.
        for settlement in patch.settlements().take(patch.new.layouts.len()) {
            self.stage(settlement)?;
        }
        for npc in known.values().flatten().filter_map(|real| real.npc()) {
            self.society.circle(npc)?;
            if !self.is_dead(npc) {
                self.body(npc)?;
            }
        }
        let settled = Vec::from_iter(self.frozen.roster.iter());
        let first_new = self.society.groups().last().map_or(0, |group| group.0 + 1);
        self.found(founding, known);
        settled.into_iter().try_for_each(|npc| self.join_new_groups(npc, GroupId(first_new)))
    }

    fn join_new_groups(&mut self, npc: NpcId, first: GroupId) -> Result<(), PatchError> {
        let who = self.tenant(npc)?.identity();
        if !self.frozen.rules.archetype(who.archetype).is_some_and(|def| def.animal) {
            self.join_groups(who, first)?;
        }
        Ok(())
    }

    pub(super) fn rename_person(
        &mut self,
        npc: NpcId,
        old: &str,
        new: &str,
    ) -> Result<(), PatchError> {
        if self.is_key_taken(new) {
            return Err(PatchError::KeyTaken(new.to_owned()));
        }
        let slot = npc.slot() as u32;
        match (&mut self.residents.slot(npc.slot()).tenant, self.ledger.graves.get_mut(&npc)) {
            (Some(Tenant::Awake(character)), _) => Arc::make_mut(character).key = new.into(),
            (Some(Tenant::Dormant(dormant)), _) => Arc::make_mut(dormant).key = new.into(),
            (None, grave) => grave.ok_or(Stale::Npc(npc))?.key = new.into(),
        }
        self.residents.slot(npc.slot()).copy.take();
        if self.buried.remove(old).is_some() {
            self.buried.insert(new.to_owned(), npc);
        } else {
            self.keys.remove(old, slot);
            self.keys.insert(new, slot);
        }
        Ok(())
    }
}
