//! The files as written. Whatever can turn out to be wrong later keeps its position.
//!
//! The JSON Schema is made from these types, and an editor shows their docs to designers.

mod backstory;
mod behaviour;
mod exchange;
mod facts;
mod generations;
mod people;
mod spanned;
mod world;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

pub(crate) use self::spanned::{Anything, Spanned};
pub(crate) use self::{
    backstory::*, behaviour::*, exchange::*, facts::*, generations::*, people::*, world::*,
};

pub(crate) type Text = Spanned<String>;
pub(crate) type Number = Spanned<f32>;
pub(crate) type TomlMap<T> = BTreeMap<Text, T>;
pub(crate) type TemperToml = TomlMap<Spanned<Anything>>;
pub(crate) type LevelsToml = TomlMap<Spanned<Anything>>;

/// Makes every field of a table optional in the JSON Schema, since a mod gives only those that it changes.
fn allow_partial(schema: &mut schemars::Schema) {
    schema.remove("required");
}

fn module_list(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let names = Vec::from_iter(crate::read::imports::importable());
    schemars::json_schema!({ "type": "array", "items": { "enum": names } })
}

/// A TOML file of townsfolk content. Any table can go in any file.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "File")]
pub(crate) struct FileToml {
    /// The modules of the library to build on. `common` is all of them.
    #[serde(rename = "import")]
    #[schemars(schema_with = "module_list")]
    _import: Vec<Text>,
    /// How everyone's memory works.
    pub(crate) memory: Option<Spanned<MemoryToml>>,
    /// How to make more settlements like the first.
    pub(crate) growth: Option<Spanned<GrowthToml>>,
    /// Switches for the whole world.
    pub(crate) world: Option<Spanned<WorldToml>>,
    /// How everyone deals with others.
    pub(crate) social: Option<Spanned<SocialToml>>,
    /// How everyday dealings move ties.
    pub(crate) manners: Option<Spanned<MannersToml>>,
    /// This makes the file a scenario, which `townsfolk test` runs.
    #[serde(rename = "scene")]
    #[schemars(with = "Option<Anything>")]
    _scene: Option<IgnoredAny>,
    /// A scenario's steps.
    #[serde(rename = "step")]
    #[schemars(with = "Option<Anything>")]
    _steps: Option<IgnoredAny>,
    /// The week and the year.
    pub(crate) calendar: Option<Spanned<CalendarToml>>,
    /// How life goes at the history level.
    pub(crate) history: Option<Spanned<HistoryToml>>,
    /// How people are born, marry, take up trades and die.
    pub(crate) life: Option<Spanned<LifeToml>>,
    /// What each settlement's chronicle keeps.
    pub(crate) chronicle: Option<Spanned<ChronicleToml>>,
    /// Runs of events that make stories.
    pub(crate) story: TomlMap<StoryToml>,
    /// The game's own variables.
    pub(crate) var: TomlMap<VarToml>,
    /// Kinds of thing, place and event.
    pub(crate) concept: TomlMap<ConceptToml>,
    /// Things to spend time on.
    pub(crate) deed: TomlMap<DeedToml>,
    /// Things that one character proposes, and others accept or refuse.
    pub(crate) exchange: TomlMap<ExchangeToml>,
    /// The exchanges, once they have been made into deeds.
    #[serde(skip)]
    pub(crate) exchange_deeds: TomlMap<DeedToml>,
    /// Things to get done, and the ways of doing them.
    pub(crate) task: TomlMap<TaskToml>,
    /// Ways of life.
    pub(crate) archetype: TomlMap<ArchetypeToml>,
    /// Settlements.
    pub(crate) settlement: TomlMap<SettlementToml>,
    /// Places.
    pub(crate) place: TomlMap<PlaceToml>,
    /// The things that the world starts with.
    pub(crate) thing: TomlMap<ThingToml>,
    /// People.
    pub(crate) person: TomlMap<PersonToml>,
    /// Kinds of tie.
    pub(crate) tie: TomlMap<TieToml>,
    /// Animals, which are written as people are.
    pub(crate) animal: TomlMap<PersonToml>,
    /// Basic emotions.
    pub(crate) emotion: TomlMap<EmotionToml>,
    /// Traits.
    #[serde(rename = "trait")]
    pub(crate) traits: TomlMap<TraitToml>,
    /// Needs.
    pub(crate) need: TomlMap<NeedToml>,
    /// Roles.
    pub(crate) role: TomlMap<RoleToml>,
    /// How everyone feels and chooses.
    pub(crate) temper: Option<Spanned<TemperToml>>,
    /// The traits, roles and needs of all people.
    pub(crate) everyone: Option<Spanned<EveryoneToml>>,
    /// Groups.
    pub(crate) group: TomlMap<GroupToml>,
    /// For each table, the old keys with their new ones.
    pub(crate) renamed: TomlMap<TomlMap<Text>>,
    /// For each table, the keys of earlier folders that this mod takes away.
    #[serde(rename = "removed")]
    _removed: TomlMap<Vec<Text>>,
    /// For sheets of ties, by their file's name, what their columns do not say.
    pub(crate) sheet: TomlMap<SheetSettingsToml>,
    /// More memories, for people who are defined elsewhere.
    pub(crate) memories: Vec<MemoriesToml>,
    /// What happened before the world began.
    pub(crate) event: Vec<EventToml>,
}
