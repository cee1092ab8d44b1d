//! From parsed content to its definitions. Each file compiles a few tables, and names them in its first line.
//!
//! A mistake is reported to the [`Checker`] and compiling goes on, so that one run finds every problem. The
//! `warn_` files run last, and only on content that has no mistakes.

mod affect;
mod backstory;
mod behaviour;
mod calendar;
mod calls;
mod catalog;
pub(crate) mod checker;
mod deeds;
mod disposition;
mod exchanges;
mod growth;
mod history;
mod levels;
mod life;
mod people;
mod places;
pub(crate) mod renames;
mod role_targets;
mod roles;
mod routines;
mod social;
mod speech;
mod stories;
mod ties;
mod variables;
mod warn_speech;
mod warn_unreachable;

use crate::compile::calls::ConstantKeys;
use townsfolk_stage::Layout;

use crate::compile::catalog::CatalogKeys;
use crate::compile::checker::{Checker, KeyOrder};
use crate::compile::people::{CastContext, PeopleAndThings};
use crate::compile::places::Geography;
use crate::compile::renames::Renames;
use crate::compile::ties::TieBuilder;
use crate::read::library_diagnostics;
use crate::read::parsed::ParsedContent;
use crate::read::source::SourceFiles;
use crate::{
    CompiledContent, ContentError, ContentKeys, EventPlan, Growth, PopulationPlan, Problem,
};

/// What content comes to, if it has no faults.
pub(crate) struct Compilation {
    pub(crate) definitions: CompiledContent,
    pub(crate) renames: Renames,
    pub(crate) warnings: Vec<Problem>,
    pub(crate) population: usize,
}

/// How much of the definitions is made. Everything is checked either way.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Whole,
    /// Without the people and their ties, which take far more memory than the rows that they come from.
    WithoutPeople,
}

impl Compilation {
    pub(crate) fn of(
        origin: &str,
        sources: &SourceFiles,
        key_order: &KeyOrder,
        extent: Extent,
    ) -> Result<Self, ContentError> {
        let parsed = &ParsedContent::of(sources);
        let check = &mut Checker::new(sources, &parsed.files, key_order);
        let catalog_keys = &CatalogKeys::compile(check);
        let mut catalog = catalog_keys.catalog(check);
        let archetypes = &check.section("archetype", u16::MAX.into(), |file| &file.archetype);
        let geography = &Geography::compile(check, catalog_keys, &catalog.calendar);
        let people = check.section_of(
            "person",
            1 << 20,
            parsed.cast.people.iter().map(|(key, def)| (key, def)),
        );
        let things = check.section("thing", 1 << 24, |file| &file.thing);
        let keys = ConstantKeys {
            geography,
            archetypes,
            people: &people,
            things: &things,
            groups: &check.section("group", 1 << 20, |file| &file.group),
            needs: &check.section("need", affect::MOST, |file| &file.need),
            feelings: Default::default(),
        };
        let rules = behaviour::rules(check, catalog_keys, &mut catalog, &keys);
        let mut people_and_things = PeopleAndThings::compile(
            check,
            CastContext {
                catalog_keys,
                catalog: &catalog,
                geography,
                archetypes,
                rules: &rules,
                parsed,
            },
            people,
            things,
        );
        let lore = people_and_things.lore(check);
        let TieBuilder { groups, ties, .. } = TieBuilder::compile(check, &people_and_things);
        people_and_things.group_keys = groups.iter().map(|group| group.key.clone()).collect();
        let (events, event_keys) = backstory::compile(check, &people_and_things);
        let (people, ties) = match extent {
            Extent::Whole => (people_and_things.people(check, &ties), ties),
            Extent::WithoutPeople => {
                drop(ties);
                people_and_things.check_people(check);
                Default::default()
            }
        };
        let (population, archetypes_in_use) = (
            people_and_things.population(&EventPlan::dead(&events)),
            people_and_things.archetypes_in_use(),
        );
        let keys = people_and_things.people.keys().map(str::to_owned).collect();
        let population_plan = PopulationPlan {
            sites: geography.sites(),
            roads: geography.roads.clone(),
            people,
            things: people_and_things.things(),
            groups,
            ties,
            levels: people_and_things.levels(check),
            events,
        };
        let growth = Growth::compile(check, geography, &population_plan, &rules);

        let false_recall = check
            .single("world", |file| &file.world)
            .and_then(|world| world.false_recall)
            .unwrap_or(true);
        check.faults.retain(|fault| !parsed.may_follow_from_unread(fault));
        let speech = speech::compile(sources, check);
        check.faults.extend_from_slice(&parsed.faults);
        parsed.cast.check_columns(&rules.affect, &mut check.faults, &mut check.warnings);
        let is_nowhere = geography.is_empty() && parsed.faults.is_empty();
        let layouts = geography.layouts.iter().cloned().map(Layout::from).collect();
        let definitions = CompiledContent {
            written: ContentKeys::of(&population_plan, keys, event_keys),
            catalog,
            kinds: catalog_keys.kinds.clone(),
            rules,
            layouts,
            lore,
            population_plan,
            false_recall,
            speech,
            growth,
        };
        let sound = check.faults.len();
        let renames = Renames::compile(check, definitions.names());
        let of_renames = check.faults.split_off(sound);
        check
            .faults
            .extend(of_renames.into_iter().filter(|fault| !parsed.may_follow_from_unread(fault)));
        if is_nowhere || !check.faults.is_empty() {
            let nowhere = is_nowhere
                .then(|| Problem::in_file(origin, "a world needs at least one `[place.NAME]`"));
            return Err(ContentError::new(
                nowhere
                    .into_iter()
                    .chain(sources.problems(std::mem::take(&mut check.faults)))
                    .collect(),
            ));
        }
        // A key order is given only for a patch. That content was warned about when it was loaded, and its
        // vacancies would cause false warnings.
        if key_order.is_empty() {
            warn_unreachable::warn(check, &definitions, geography, archetypes_in_use);
            warn_speech::warn(check, sources, &definitions);
            check.warnings.extend_from_slice(&parsed.warnings);
        }
        library_diagnostics::drop_unused(sources, &mut check.warnings);
        let warnings = sources.problems(std::mem::take(&mut check.warnings));
        Ok(Self { definitions, renames, warnings, population })
    }
}
