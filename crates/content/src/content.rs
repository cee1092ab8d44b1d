use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::compile::checker::KeyOrder;
use crate::compile::renames::Renames;
use crate::compile::{Compilation, Extent};
use crate::read::files::Files;
use crate::read::source::SourceFiles;
use crate::read::{field_names, folder, imports, parsed};
use crate::schema::FileToml;
use crate::{CompiledContent, ContentError, Problem, built_in};

/// With more bytes of sheets than this, the people are not kept until a world asks for them.
const LARGE_SHEETS: usize = 64 << 10;

/// All that a designer wrote, checked and ready to make a world from.
#[derive(Clone, Debug)]
pub struct Content {
    /// Content with large sheets is only checked at first, and makes these when they are asked for.
    definitions: OnceLock<CompiledContent>,
    population: usize,
    pub(crate) renames: Renames,
    /// Kept to be read again in the order that a saved world needs.
    pub(crate) sources: SourceFiles,
    warnings: Vec<Problem>,
}

impl Content {
    /// The built-in village.
    pub fn village() -> Self {
        Self::from_files(Self::village_files())
            .expect("the built-in village is checked by the tests")
    }

    /// The built-in village as pairs of a file's name and its text, to add to or to change.
    pub fn village_files() -> impl Iterator<Item = (&'static str, &'static str)> {
        built_in::FILES.iter().copied()
    }

    /// The modules that content can `import`, as pairs of a module's name and its TOML.
    pub fn library_modules() -> impl Iterator<Item = (&'static str, &'static str)> {
        imports::modules()
    }

    /// Reads every `.toml`, `.ftl`, `.csv`, `.tsv`, `.xlsx` and `.ods` file in and under `folder`, in order of name, except scenarios.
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
        let mut warnings = Vec::new();
        let layers = folders.iter().map(|folder| folder::read(folder.as_ref(), &mut warnings));
        let layers = layers.collect::<Result<Vec<_>, _>>()?;
        let origin =
            folders.first().map_or("content".into(), |first| first.as_ref().to_string_lossy());
        let mut content = Self::stack(&origin, layers)?;
        content.warnings.append(&mut warnings);
        Ok(content)
    }

    /// The files that [`from_folder`](Self::from_folder) reads, as pairs of a name and a text.
    ///
    /// Each tab of a workbook is given as CSV, with a name such as `town/ties.xlsx#Kin`.
    pub fn folder_files(folder: impl AsRef<Path>) -> Result<Vec<(String, String)>, ContentError> {
        folder::read(folder.as_ref(), &mut Vec::new())
    }

    /// The same, for a folder that a game has read itself, as from its own archive. Each of `files` is a path and its bytes.
    /// Give the result to [`from_files`](Self::from_files), or as one layer to [`from_layers`](Self::from_layers).
    pub fn decode_files(
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Result<Vec<(String, String)>, ContentError> {
        let files = Vec::from_iter(files);
        folder::read_given(
            &files.iter().map(|(path, bytes)| (path.as_ref().to_owned(), bytes.as_ref())).collect(),
        )
    }

    /// The paths of those files, and of the scenarios among them.
    #[doc(hidden)]
    pub fn paths_in(folder: &Path) -> Result<Vec<PathBuf>, ContentError> {
        Ok(folder::paths_in(folder)?)
    }

    /// One file's text, as a folder's are read.
    #[doc(hidden)]
    pub fn text_of(path: &Path) -> Result<String, ContentError> {
        Ok(Files::OnDisk.text_of(path)?)
    }

    /// Whether this is the text of a scenario, with or without mistakes.
    #[doc(hidden)]
    pub fn is_scenario(text: &str) -> bool {
        folder::is_scenario(text)
    }

    /// Reads TOML whose fields may be in any letter case, as content's are. An error is the offset of
    /// the byte at fault, and the message for a designer.
    #[doc(hidden)]
    pub fn read_toml<T: DeserializeOwned + JsonSchema>(text: &str) -> Result<T, (usize, String)> {
        let offset = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
        let mut tree = toml::de::DeTable::parse(text).map_err(|error| {
            (offset(&error), parsed::explain_syntax_error(error.message(), text, offset(&error)))
        })?;
        if let Some(clash) = field_names::respell::<T>(tree.get_mut()).into_iter().next() {
            return Err((clash.span.start, clash.message));
        }
        T::deserialize(toml::de::Deserializer::from(tree))
            .map_err(|error| (offset(&error), parsed::explain_shape_error(error.message()).0))
    }

    /// A JSON Schema of a TOML file of content, for editors.
    pub fn json_schema() -> String {
        let schema = schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<FileToml>();
        format!("{:#}", schema.as_value())
    }

    /// The built-in scenarios and the content that they share, as pairs of a file's name and its text.
    #[doc(hidden)]
    pub fn scene_files() -> impl Iterator<Item = (&'static str, &'static str)> {
        built_in::SCENES.iter().copied()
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
        self.population
    }

    /// For the `townsfolk` crate, which makes worlds of it.
    #[doc(hidden)]
    pub fn definitions(&self) -> &CompiledContent {
        self.definitions.get_or_init(|| {
            let compiled =
                Compilation::of("content", &self.sources, &KeyOrder::new(), Extent::Whole);
            compiled.expect("these sources were checked when they were loaded").definitions
        })
    }

    fn stack(
        origin: &str,
        layers: impl IntoIterator<Item = impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>>,
    ) -> Result<Self, ContentError> {
        let (mut sources, mut size) = (SourceFiles::default(), 0);
        for (layer, files) in (imports::LIBRARY_LAYER + 1..).zip(layers) {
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
        let sources = imports::with_modules(sources);
        let sheets = sources.0.iter().filter(|source| source.is_sheet());
        let is_large = sheets.map(|sheet| sheet.text.len()).sum::<usize>() > LARGE_SHEETS;
        let extent = if is_large { Extent::WithoutPeople } else { Extent::Whole };
        let Compilation { definitions, renames, warnings, population } =
            Compilation::of(origin, &sources, &KeyOrder::new(), extent)?;
        let definitions = if is_large { OnceLock::new() } else { definitions.into() };
        Ok(Self { definitions, population, renames, sources, warnings })
    }
}
