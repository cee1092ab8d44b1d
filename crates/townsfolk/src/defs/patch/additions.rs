//! The people, things, groups and settlements that a patch adds.

use std::collections::BTreeSet;

use townsfolk_content::{LevelPlan, PopulationPlan, TiePlan};
use townsfolk_core::{GroupId, Subject, is_vacant};

use super::Patch;
use crate::defs::populate::RealIds;

impl Patch {
    /// The keys of the people, groups and settlements that are added.
    pub(crate) fn new_keys(&self) -> impl Iterator<Item = &str> {
        let is_named = |table: &str| matches!(table, "person" | "group" | "settlement");
        self.added.iter().filter(move |(table, _)| is_named(table)).map(|(_, key)| key.as_str())
    }

    /// A plan for all that is added, and what the rest of the content's stand-in ids are in the world.
    /// `find` looks up a stand-in by its key.
    pub(crate) fn additions(
        &self,
        find: impl Fn(Subject, &str) -> Option<Subject>,
    ) -> (PopulationPlan, RealIds) {
        let PopulationPlan { sites, roads, people, things, groups, ties, events, levels } =
            &self.cast;
        let added =
            BTreeSet::from_iter(self.added.iter().map(|(table, key)| (*table, key.as_str())));
        let named_people =
            people.iter().map(|it| (it.identity.id.into(), "person", it.key.as_str()));
        let named_things =
            things.iter().filter_map(|it| Some((it.id.into(), "thing", it.key.as_deref()?)));
        let named_groups =
            (0..).zip(groups).map(|(id, it)| (GroupId(id).into(), "group", it.key.as_str()));

        let (mut new, mut known) = (BTreeSet::<Subject>::new(), RealIds::new());
        for (stand_in, table, key) in named_people.chain(named_things).chain(named_groups) {
            // A settlement's people are a group with the settlement's key.
            if added.contains(&(table, key))
                || table == "group" && added.contains(&("settlement", key))
            {
                new.insert(stand_in);
            } else {
                known.insert(stand_in, find(stand_in, key));
            }
        }
        let names_the_new = |plan: &&TiePlan| {
            plan.renamed(|subject| (!new.contains(&subject)).then_some(subject)).is_none()
        };
        let is_new_level = |plan: &&LevelPlan| {
            let is_new_place = |place| self.old_map.place(place).is_err();
            self.new
                .catalog
                .var(plan.var)
                .is_some_and(|def| added.contains(&("var", def.key.as_str())))
                || plan
                    .holder
                    .subject()
                    .is_some_and(|it| new.contains(&it) || it.place().is_some_and(is_new_place))
        };
        let new_sites = sites.iter().skip(self.world_map.settlements().len());
        let plan = PopulationPlan {
            sites: new_sites.filter(|site| !is_vacant(&site.key)).cloned().collect(),
            roads: roads.clone(),
            people: people
                .iter()
                .filter(|it| new.contains(&it.identity.id.into()))
                .cloned()
                .collect(),
            things: things.iter().filter(|it| new.contains(&it.id.into())).cloned().collect(),
            groups: groups.clone(),
            ties: ties.iter().filter(names_the_new).copied().collect(),
            levels: levels.iter().filter(is_new_level).copied().collect(),
            events: events.clone(),
        };
        (plan, known)
    }
}
