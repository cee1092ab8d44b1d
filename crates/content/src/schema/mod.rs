//! The files as written. Whatever can turn out to be wrong later keeps its position.
//!
//! The JSON Schema is made from these types, and an editor shows their docs to designers.

mod conduct;
mod folk;
mod spanned;
mod world;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

pub(crate) use self::spanned::{Anything, Spanned};
pub(crate) use self::{conduct::*, folk::*, world::*};

pub(crate) type Text = Spanned<String>;
pub(crate) type Number = Spanned<f32>;
pub(crate) type Table<T> = BTreeMap<Text, T>;
pub(crate) type Temper = Table<Spanned<Anything>>;

/// Makes every field of a table optional in the JSON Schema, since a mod gives only those that it changes.
fn allow_partial(schema: &mut schemars::Schema) {
    schema.remove("required");
}

/// A TOML file of townsfolk content. Any table can go in any file.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct File {
    /// How everyone's memory works.
    pub(crate) memory: Option<Spanned<Memory>>,
    /// How to make more settlements like the first.
    pub(crate) growth: Option<Spanned<Growth>>,
    /// Switches for the whole world.
    pub(crate) world: Option<Spanned<World>>,
    /// How everyone deals with others.
    pub(crate) social: Option<Spanned<Social>>,
    /// How everyday dealings move ties.
    pub(crate) manners: Option<Spanned<Manners>>,
    /// This makes the file a scenario, which `townsfolk test` runs.
    #[serde(rename = "scene")]
    #[schemars(with = "Option<Anything>")]
    _scene: Option<IgnoredAny>,
    /// A scenario's steps.
    #[serde(rename = "step")]
    #[schemars(with = "Option<Anything>")]
    _steps: Option<IgnoredAny>,
    /// Kinds of thing, place and event.
    pub(crate) concept: Table<Concept>,
    /// Things to spend time on.
    pub(crate) deed: Table<Deed>,
    /// Things to get done, and the ways of doing them.
    pub(crate) task: Table<Task>,
    /// Ways of life.
    pub(crate) archetype: Table<Archetype>,
    /// Settlements.
    pub(crate) settlement: Table<Settlement>,
    /// Places.
    pub(crate) place: Table<Place>,
    /// The things that the world starts with.
    pub(crate) thing: Table<Thing>,
    /// People.
    pub(crate) person: Table<Person>,
    /// Kinds of tie.
    pub(crate) tie: Table<Tie>,
    /// Animals, which are written as people are.
    pub(crate) animal: Table<Person>,
    /// Basic emotions.
    pub(crate) emotion: Table<Emotion>,
    /// Traits.
    #[serde(rename = "trait")]
    pub(crate) traits: Table<Trait>,
    /// Needs.
    pub(crate) need: Table<Need>,
    /// Roles.
    pub(crate) role: Table<Role>,
    /// How everyone feels and chooses.
    pub(crate) temper: Option<Spanned<Temper>>,
    /// The traits, roles and needs of all people.
    pub(crate) everyone: Option<Spanned<Everyone>>,
    /// Groups.
    pub(crate) group: Table<Group>,
    /// For each table, the old keys with their new ones.
    pub(crate) renamed: Table<Table<Text>>,
    /// For each table, the keys of earlier folders that this mod takes away.
    #[serde(rename = "removed")]
    _removed: Table<Vec<Text>>,
    /// For sheets of ties, by their file's name, what their columns do not say.
    pub(crate) sheet: Table<SheetSettings>,
    /// More memories, for people who are defined elsewhere.
    pub(crate) memories: Vec<Memories>,
}
