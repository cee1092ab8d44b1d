use std::path::Path;

use serde::{Deserialize, Serialize};
use townsfolk_core::Catalog;
use townsfolk_mind::{Prior, Rules};
use townsfolk_social::Kinds;
use townsfolk_stage::Layout;

use crate::align::Ranks;
use crate::catalog::Lexicon;
use crate::checker::Checker;
use crate::folk::{Folk, Surroundings};
use crate::geography::Geography;
use crate::names::{Renames, Written};
use crate::schema::File;
use crate::source::{Source, read_folder};
use crate::ties::Web;
use crate::{ContentError, Founding, Growth, Problem, behaviour, speech, village};

/// All that a designer wrote, checked and ready to make a world from.
#[derive(Clone, Debug)]
pub struct Content {
    pub(crate) definitions: Definitions,
    pub(crate) renames: Renames,
    /// Kept to be read again in the order that a saved world needs.
    pub(crate) sources: Vec<Source>,
}

/// What is inside [`Content`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Definitions {
    /// The kinds of things, and the deeds.
    pub catalog: Catalog,
    /// The kinds of tie.
    pub kinds: Kinds,
    /// How characters behave.
    pub rules: Rules,
    /// The places of each settlement that was written.
    pub layouts: Vec<Layout>,
    /// For each layout, what everyone who lives in it knows.
    pub lore: Vec<Vec<Prior>>,
    /// The settlements, people and things that were written.
    pub founding: Founding,
    /// The keys of its people, things and groups.
    pub written: Written,
    /// Whether faint memories can come back wrong.
    pub false_recall: bool,
    /// Fluent text. A later message replaces an earlier one.
    pub speech: Vec<String>,
    /// How to make more.
    pub growth: Option<Growth>,
}

impl Content {
    /// The built-in village.
    pub fn village() -> Self {
        Self::from_files(Self::village_files())
            .expect("the built-in village is checked by the tests")
    }

    /// The built-in village as pairs of a file's name and its text, to add to or to change.
    pub fn village_files() -> impl Iterator<Item = (&'static str, &'static str)> {
        village::FILES.iter().copied()
    }

    /// Reads every `.toml`, `.ftl` and `.csv` file in and under `folder`, in order of name, except scenarios.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self, ContentError> {
        Self::compile(
            &folder.as_ref().display().to_string(),
            Self::sources(folder.as_ref())?,
            &Ranks::new(),
        )
    }

    /// The files that [`from_folder`](Self::from_folder) reads, as pairs of a name and a text.
    pub fn folder_files(folder: impl AsRef<Path>) -> Result<Vec<(String, String)>, ContentError> {
        Ok(Self::sources(folder.as_ref())?
            .into_iter()
            .map(|source| (source.name, source.text))
            .collect())
    }

    /// The built-in scenarios and the content that they share, as pairs of a file's name and its text.
    pub fn scene_files() -> impl Iterator<Item = (&'static str, &'static str)> {
        village::SCENES.iter().copied()
    }

    /// Reads pairs of a file's name and its text, in the order given: Fluent if the name ends in
    /// `.ftl`, ties if in `.csv`, and otherwise TOML.
    pub fn from_files(
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self, ContentError> {
        let sources: Vec<_> = files
            .into_iter()
            .map(|(name, text)| Source::new(name.as_ref(), text.as_ref()))
            .collect();
        Self::compile("content", sources, &Ranks::new())
    }

    /// How many people it names, not counting animals.
    pub fn population(&self) -> usize {
        self.definitions.founding.population()
    }

    /// For the `townsfolk` crate, which makes worlds of it.
    #[doc(hidden)]
    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    fn sources(folder: &Path) -> Result<Vec<Source>, Problem> {
        let is_scenario = |source: &Source| {
            source.text.contains("scene")
                && toml::from_str::<File>(&source.text).is_ok_and(|file| file.scene.is_some())
        };
        Ok(read_folder(folder)?.into_iter().filter(|source| !is_scenario(source)).collect())
    }

    pub(crate) fn compile(
        origin: &str,
        texts: Vec<Source>,
        ranks: &Ranks,
    ) -> Result<Self, ContentError> {
        let sources = texts.as_slice();
        let mut files = parse(sources)?;
        files.iter_mut().for_each(|file| file.person.append(&mut file.animal));
        let check = &mut Checker::new(sources, &files, ranks);
        let lexicon = &Lexicon::gather(check);
        let catalog = lexicon.catalog(check);
        let archetypes = &check.section("archetype", u16::MAX.into(), |file| &file.archetype);
        let rules = behaviour::rules(check, lexicon, &catalog.concepts, archetypes);
        let geography = &Geography::gather(check, lexicon);
        if geography.is_empty() {
            check
                .problems
                .push(Problem::in_file(origin, "a world needs at least one `[place.NAME]`"));
        }
        let folk = Folk::gather(
            check,
            Surroundings { lexicon, catalog: &catalog, geography, archetypes, rules: &rules },
        );
        let lore = folk.lore(check);
        let Web { groups, ties, .. } = Web::gather(check, &folk, sources);
        let founding = Founding {
            sites: geography.sites(),
            roads: geography.roads.clone(),
            people: folk.people(check, &ties),
            things: folk.things(),
            groups,
            ties,
        };
        let growth = Growth::gather(check, geography, &founding, &rules.nature);

        let false_recall = check
            .single("world", |file| &file.world)
            .and_then(|world| world.false_recall)
            .unwrap_or(true);
        let speech = speech::gather(sources, &mut check.problems);

        if !check.problems.is_empty() {
            return Err(ContentError::new(std::mem::take(&mut check.problems)));
        }
        let layouts = geography.layouts.iter().cloned().map(Layout::from).collect();
        let definitions = Definitions {
            written: Written::of(&founding),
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
        let renames = Renames::gather(check, definitions.names());
        if !check.problems.is_empty() {
            return Err(ContentError::new(std::mem::take(&mut check.problems)));
        }
        Ok(Self { definitions, renames, sources: texts })
    }
}

/// If a file cannot be parsed nothing is checked, since all that it defines would seem to be missing.
fn parse(sources: &[Source]) -> Result<Vec<File>, ContentError> {
    let mut problems = Vec::new();
    let mut parse = |source: &Source| {
        let problem = |error: toml::de::Error| {
            source.problem(error.span().map_or(0, |span| span.start), error.message().to_owned())
        };
        let text = if source.is_toml() { &source.text } else { "" };
        toml::from_str(text).map_err(|error| problems.push(problem(error))).ok()
    };
    let files = sources.iter().filter_map(&mut parse).collect();
    if problems.is_empty() { Ok(files) } else { Err(ContentError::new(problems)) }
}
