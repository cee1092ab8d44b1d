//! From the text of content to its definitions, table by table.

use townsfolk_stage::Layout;

use crate::align::Ranks;
use crate::catalog::Lexicon;
use crate::checker::Checker;
use crate::folk::{Folk, Surroundings};
use crate::geography::Geography;
use crate::names::{Renames, Written};
use crate::source::Sources;
use crate::ties::Web;
use crate::tree::Reading;
use crate::{ContentError, Definitions, Founding, Growth, Problem, advice, behaviour, speech};

/// What content comes to, if it has no faults.
pub(crate) struct Compiled {
    pub(crate) definitions: Definitions,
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

impl Compiled {
    pub(crate) fn of(
        origin: &str,
        sources: &Sources,
        ranks: &Ranks,
        extent: Extent,
    ) -> Result<Self, ContentError> {
        let reading = &Reading::of(sources);
        let check = &mut Checker::new(sources, &reading.files, ranks);
        let lexicon = &Lexicon::gather(check);
        let catalog = lexicon.catalog(check);
        let archetypes = &check.section("archetype", u16::MAX.into(), |file| &file.archetype);
        let rules = behaviour::rules(check, lexicon, &catalog.concepts, archetypes);
        let geography = &Geography::gather(check, lexicon);
        let folk = Folk::gather(
            check,
            Surroundings {
                lexicon,
                catalog: &catalog,
                geography,
                archetypes,
                rules: &rules,
                reading,
            },
        );
        let lore = folk.lore(check);
        let Web { groups, ties, .. } = Web::gather(check, &folk);
        let (people, ties) = match extent {
            Extent::Whole => (folk.people(check, &ties), ties),
            Extent::WithoutPeople => {
                drop(ties);
                folk.check_people(check);
                Default::default()
            }
        };
        let (population, archetypes_in_use) = (folk.population(), folk.archetypes_in_use());
        let keys = folk.people.keys().map(str::to_owned).collect();
        let founding = Founding {
            sites: geography.sites(),
            roads: geography.roads.clone(),
            people,
            things: folk.things(),
            groups,
            ties,
        };
        let growth = Growth::gather(check, geography, &founding, &rules.nature);

        let false_recall = check
            .single("world", |file| &file.world)
            .and_then(|world| world.false_recall)
            .unwrap_or(true);
        check.faults.retain(|fault| !reading.explains(fault));
        let speech = speech::gather(sources, check);
        check.faults.extend_from_slice(&reading.faults);
        reading.cast.check_columns(&rules.nature, &mut check.faults, &mut check.warnings);
        let is_nowhere = geography.is_empty() && reading.faults.is_empty();
        let layouts = geography.layouts.iter().cloned().map(Layout::from).collect();
        let definitions = Definitions {
            written: Written::of(&founding, keys),
            catalog,
            kinds: lexicon.kinds.clone(),
            rules,
            layouts,
            lore,
            founding,
            false_recall,
            speech,
            growth,
        };
        let sound = check.faults.len();
        let renames = Renames::gather(check, definitions.names());
        let of_renames = check.faults.split_off(sound);
        check.faults.extend(of_renames.into_iter().filter(|fault| !reading.explains(fault)));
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
        // Content that is read again for a patch has been advised on, and has vacancies now.
        if ranks.is_empty() {
            advice::advise(check, &definitions, geography, archetypes_in_use);
            crate::proofread::proofread(check, sources, &definitions);
            check.warnings.extend_from_slice(&reading.warnings);
        }
        let warnings = sources.problems(std::mem::take(&mut check.warnings));
        Ok(Self { definitions, renames, warnings, population })
    }
}
