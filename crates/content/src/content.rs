use std::path::{Path, PathBuf};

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
use crate::source::Sources;
use crate::ties::Web;
use crate::tree::Reading;
use crate::{ContentError, Founding, Growth, Problem, advice, behaviour, folder, speech, village};

/// All that a designer wrote, checked and ready to make a world from.
#[derive(Clone, Debug)]
pub struct Content {
    pub(crate) definitions: Definitions,
    pub(crate) renames: Renames,
    /// Kept to be read again in the order that a saved world needs.
    pub(crate) sources: Sources,
    warnings: Vec<Problem>,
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

    /// Reads every `.toml`, `.ftl`, `.csv` and `.tsv` file in and under `folder`, in order of name, except scenarios.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self, ContentError> {
        Self::from_folders([folder])
    }

    /// Reads the base game's folder, and lays each mod's over it in turn.
    ///
    /// What a later folder defines again is changed field by field, and its `[removed]` takes things away.
    pub fn from_folders(
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, ContentError> {
        let folders = Vec::from_iter(folders);
        let layers = folders.iter().map(Self::folder_files).collect::<Result<Vec<_>, _>>()?;
        let origin =
            folders.first().map_or("content".into(), |first| first.as_ref().to_string_lossy());
        let mut content = Self::stack(&origin, layers)?;
        content
            .warnings
            .extend(folders.iter().flat_map(|folder| folder::passed_over(folder.as_ref())));
        Ok(content)
    }

    /// The files that [`from_folder`](Self::from_folder) reads, as pairs of a name and a text.
    pub fn folder_files(folder: impl AsRef<Path>) -> Result<Vec<(String, String)>, ContentError> {
        let mut files = folder::read(folder.as_ref())?;
        files.retain(|(_, text)| !Self::is_scenario(text));
        if files.is_empty() {
            return Err(Problem::in_file(
                folder.as_ref().display(),
                "there is no .toml file in this folder",
            )
            .into());
        }
        Ok(files)
    }

    /// The paths of those files, and of the scenarios among them.
    #[doc(hidden)]
    pub fn paths_in(folder: &Path) -> Result<Vec<PathBuf>, ContentError> {
        Ok(folder::paths_in(folder)?)
    }

    /// One file's text, as a folder's are read.
    #[doc(hidden)]
    pub fn text_of(path: &Path) -> Result<String, ContentError> {
        Ok(folder::text_of(path)?)
    }

    /// Whether this is the text of a scenario, with or without mistakes.
    #[doc(hidden)]
    pub fn is_scenario(text: &str) -> bool {
        let has_scene = || {
            toml::de::DeTable::parse_recoverable(text.trim_start_matches('\u{feff}'))
                .0
                .get_ref()
                .contains_key("scene")
        };
        text.contains("scene") && has_scene()
    }

    /// One of serde's messages about a file's shape, in a designer's words.
    #[doc(hidden)]
    pub fn plainly(message: &str) -> String {
        crate::tree::of_shape(message).0
    }

    /// A JSON Schema of a TOML file of content, for editors.
    pub fn json_schema() -> String {
        let schema = schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<File>();
        format!("{:#}", schema.as_value())
    }

    /// The built-in scenarios and the content that they share, as pairs of a file's name and its text.
    #[doc(hidden)]
    pub fn scene_files() -> impl Iterator<Item = (&'static str, &'static str)> {
        village::SCENES.iter().copied()
    }

    /// Reads pairs of a file's name and its text, in the order given: Fluent if the name ends in
    /// `.ftl`, a spreadsheet if in `.csv` or `.tsv`, and otherwise TOML.
    pub fn from_files(
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self, ContentError> {
        Self::from_layers([files])
    }

    /// The same for a base game's files and then each mod's, as [`from_folders`](Self::from_folders) stacks them.
    pub fn from_layers(
        layers: impl IntoIterator<Item = impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>>,
    ) -> Result<Self, ContentError> {
        Self::stack("content", layers)
    }

    /// What loads, but cannot do what it sets out to: a goal that no action reaches, a place that no route
    /// does, or a tool that no one has or makes.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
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

    fn stack(
        origin: &str,
        layers: impl IntoIterator<Item = impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>>,
    ) -> Result<Self, ContentError> {
        let (mut sources, mut size) = (Sources::default(), 0);
        for (layer, files) in layers.into_iter().enumerate() {
            for (name, text) in files {
                let (name, text) = (name.as_ref(), text.as_ref());
                size += text.len();
                if text.len() > folder::MOST_IN_FILE {
                    return Err(folder::too_large(name).into());
                } else if size > folder::MOST_IN_ALL {
                    return Err(folder::too_much(origin).into());
                }
                sources.push(layer, name, text);
            }
        }
        Self::compile(origin, sources, &Ranks::new())
    }

    pub(crate) fn compile(
        origin: &str,
        texts: Sources,
        ranks: &Ranks,
    ) -> Result<Self, ContentError> {
        let (sources, mut reading) = (&texts, Reading::of(&texts));
        reading.files.iter_mut().for_each(|file| file.person.append(&mut file.animal));
        let check = &mut Checker::new(sources, &reading.files, ranks);
        let lexicon = &Lexicon::gather(check);
        let catalog = lexicon.catalog(check);
        let archetypes = &check.section("archetype", u16::MAX.into(), |file| &file.archetype);
        let rules = behaviour::rules(check, lexicon, &catalog.concepts, archetypes);
        let geography = &Geography::gather(check, lexicon);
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
        check.faults.retain(|fault| !reading.explains(fault));
        let speech = speech::gather(sources, check);
        check.faults.extend_from_slice(&reading.faults);
        let is_nowhere = geography.is_empty() && reading.faults.is_empty();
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
            advice::advise(check, &definitions, geography);
            crate::proofread::proofread(check, sources, &definitions);
            check.warnings.extend(crate::sheets::unread_traits(sources, &definitions.rules.nature));
            check.warnings.extend_from_slice(&reading.warnings);
        }
        let warnings = sources.problems(std::mem::take(&mut check.warnings));
        Ok(Self { definitions, renames, sources: texts, warnings })
    }
}
