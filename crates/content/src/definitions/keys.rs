//! The keys in each table, listed alike for content and for a world, so that a patch can compare the two.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Catalog, Concept};
use townsfolk_mind::MindRules;
use townsfolk_social::Kinds;
use townsfolk_stage::{Layout, SettlementDef};

use super::EventKey;
use crate::{CompiledContent, PopulationPlan};

/// The keys of the people, things and groups that content put into a world, even if they have gone since.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ContentKeys {
    people: Vec<String>,
    things: Vec<String>,
    groups: Vec<String>,
    /// Every event of backstory that the world has been given, even if the content has dropped it since.
    pub(super) events: Vec<EventKey>,
}

/// The definitions that have keys, whether they are some content's or a world's.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is as in `Definitions`")]
pub struct KeyedDefinitions<'a> {
    pub catalog: &'a Catalog,
    pub kinds: &'a Kinds,
    pub rules: &'a MindRules,
    pub layouts: &'a [Layout],
    pub sites: &'a [SettlementDef],
    pub written: &'a ContentKeys,
}

impl ContentKeys {
    /// `people` are the keys of the people, whom `population_plan` may leave out.
    pub(crate) fn of(
        population_plan: &PopulationPlan,
        people: Vec<String>,
        events: Vec<EventKey>,
    ) -> Self {
        Self {
            people,
            events,
            things: population_plan.things.iter().filter_map(|thing| thing.key.clone()).collect(),
            // Each settlement's own group comes first.
            groups: population_plan
                .groups
                .iter()
                .skip(population_plan.sites.len())
                .map(|group| group.key.clone())
                .collect(),
        }
    }
}

impl CompiledContent {
    /// The definitions that have keys.
    pub fn names(&self) -> KeyedDefinitions<'_> {
        let Self { catalog, kinds, rules, layouts, population_plan, written, .. } = self;
        KeyedDefinitions { catalog, kinds, rules, layouts, sites: &population_plan.sites, written }
    }
}

impl<'a> KeyedDefinitions<'a> {
    /// The keys in `table`, in the order of their numbers. Generated settlements are not among them.
    pub fn keys(self, table: &str) -> Vec<&'a str> {
        fn of<'a, T>(defs: impl IntoIterator<Item = &'a T>, key: fn(&T) -> &String) -> Vec<&'a str>
        where
            T: 'a,
        {
            defs.into_iter().map(|def| key(def).as_str()).collect()
        }
        let Self { catalog, kinds, rules, layouts, sites, written } = self;
        match table {
            "concept" => of(
                (0..=u16::MAX).map_while(|number| catalog.concepts.get(Concept(number))),
                |def| &def.key,
            ),
            "deed" => of(&catalog.deeds, |def| &def.key),
            "var" => of(&catalog.vars, |def| &def.key),
            "task" => of(rules.domain.tasks.iter().take(rules.instincts.0.into()), |def| &def.name),
            "archetype" => of(&rules.archetypes, |def| &def.key),
            "tie" => of(kinds.iter().map(|(_, def)| def), |def| &def.key),
            "emotion" => {
                of(rules.affect.emotions.iter().filter(|def| def.role.is_none()), |def| &def.key)
            }
            "trait" => of(&rules.affect.traits, |def| &def.key),
            "need" => of(&rules.affect.needs, |def| &def.key),
            "role" => of(&rules.affect.roles, |def| &def.key),
            "settlement" => of(
                (0..)
                    .zip(sites)
                    .filter(|(number, site)| usize::from(site.layout) == *number)
                    .map(|(_, site)| site),
                |def| &def.key,
            ),
            "place" => of(layouts.iter().flat_map(Layout::places), |def| &def.key),
            "group" => of(&written.groups, |key| key),
            "person" => of(&written.people, |key| key),
            "thing" => of(&written.things, |key| key),
            _ => Vec::new(),
        }
    }
}
