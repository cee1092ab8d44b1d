//! People, and how they stand with one another.

use schemars::JsonSchema;
use serde::Deserialize;

use super::*;

/// A person or an animal.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = allow_partial, rename = "Person")]
pub(crate) struct PersonToml {
    /// What people call them.
    pub(crate) name: Option<String>,
    /// `feminine`, `masculine` or `neuter`, for languages that need it.
    pub(crate) gender: Option<Text>,
    /// How many years old they are on the first morning. By default, an age that suits their archetype.
    pub(crate) age: Option<Number>,
    /// Whether the life cycle never has them die, leave or change their way of life.
    #[serde(default)]
    pub(crate) essential: bool,
    /// Their way of life.
    pub(crate) archetype: Text,
    /// The place where they sleep.
    pub(crate) home: Text,
    /// By default, the first place that suits their archetype.
    pub(crate) work: Option<Text>,
    /// By default, their archetype's.
    pub(crate) coins: Option<u32>,
    /// How their memory works.
    pub(crate) memory: Option<MemoryToml>,
    /// Whether they lack their settlement's knowledge and groups.
    #[serde(default)]
    pub(crate) stranger: bool,
    /// Their liking for others, -1 to 1.
    #[serde(default)]
    pub(crate) likes: TomlMap<Number>,
    /// For each kind of tie, its weight to others.
    #[serde(default)]
    pub(crate) ties: TomlMap<TomlMap<Number>>,
    /// Ties that they believe in, true or not.
    #[serde(default)]
    pub(crate) believes: Vec<ClaimToml>,
    /// Ties that they tell of as lies.
    #[serde(default)]
    pub(crate) lies: Vec<ClaimToml>,
    /// For each role, its importance towards each person, group or thing.
    #[serde(default)]
    pub(crate) roles_to: TomlMap<TomlMap<Number>>,
    /// How they feel and choose.
    #[serde(default)]
    pub(crate) temper: TemperToml,
    /// Levels, 0 to 1.
    #[serde(default)]
    pub(crate) traits: TomlMap<Number>,
    /// Roles towards themselves.
    #[serde(default)]
    pub(crate) roles: Vec<Text>,
    /// Their needs, in place of their archetype's.
    #[serde(default)]
    pub(crate) needs: Option<Vec<Text>>,
    /// The emotions that they start with, 0 to 1.
    #[serde(default)]
    pub(crate) mood: TomlMap<Number>,
    /// How they deal with others.
    pub(crate) social: Option<SocialToml>,
    /// Slots of their own, laid over their archetype's.
    #[serde(default)]
    pub(crate) routine: Vec<SlotToml>,
    /// The values that their variables start with.
    #[serde(default)]
    pub(crate) vars: LevelsToml,
    /// What they remember on the first morning, true or not.
    #[serde(default)]
    pub(crate) remembers: Vec<Spanned<RememberedToml>>,
}

/// A `place`, a `thing`, or a `person` or a `kind` `at` a place.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Remembered")]
pub(crate) struct RememberedToml {
    /// A thing's key.
    pub(crate) thing: Option<Text>,
    /// A person's key.
    pub(crate) person: Option<Text>,
    /// A place's key.
    pub(crate) place: Option<Text>,
    /// A concept's key.
    pub(crate) kind: Option<Text>,
    /// The place where it is.
    pub(crate) at: Option<Text>,
    /// Who has the thing.
    pub(crate) with: Option<Text>,
    /// From -1 to 1. Default 0.5.
    pub(crate) opinion: Option<Number>,
    /// Up to 10. Default 8.
    pub(crate) strength: Option<Number>,
    /// Whether it never fades.
    #[serde(default)]
    pub(crate) permanent: bool,
    /// What they believe its variables to be, of those that are known on sight.
    #[serde(default)]
    pub(crate) vars: LevelsToml,
}

/// More memories for one person.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Memories")]
pub(crate) struct MemoriesToml {
    /// Whose they are.
    pub(crate) who: Text,
    /// What they remember, true or not.
    pub(crate) remembers: Vec<Spanned<RememberedToml>>,
}

/// How a memory works.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Memory")]
pub(crate) struct MemoryToml {
    /// `good`, `medium` or `poor`.
    pub(crate) preset: Option<Text>,
    /// The most attention that one sighting gets. Default `60s`.
    pub(crate) attention_span: Option<Text>,
    /// The strength under which a thing may be recalled wrongly, 0 to 10. Default 5.
    pub(crate) fuzzy_nodes: Option<Number>,
    /// The same for an association.
    pub(crate) fuzzy_edges: Option<Number>,
    /// How long a memory takes to fall to half its strength. Default `36h`.
    pub(crate) half_life: Option<Text>,
    /// The strength under which it is gone. Default 0.1.
    pub(crate) forget_threshold: Option<Number>,
    /// How much sticks, 0 to 10. Default 7.
    pub(crate) scale: Option<Number>,
    /// How far a teller's opinions are taken on, -1 to 1. Default 0.3.
    pub(crate) influence_rate: Option<Number>,
    /// How much is taken in at a glance, 1 to 10. Default 7.
    pub(crate) sensory_capacity: Option<Spanned<u8>>,
}

/// A kind of tie.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Tie")]
pub(crate) struct TieToml {
    /// How long it takes to fade by half. By default it never does.
    pub(crate) half_life: Option<Text>,
    /// How far it counts towards regard, -1 to 1.
    pub(crate) warmth: Option<Number>,
    /// How far it rubs off on those who hear of it.
    pub(crate) catching: Option<Number>,
    /// Whether it is never spoken of.
    pub(crate) secret: Option<bool>,
    /// The kinds that it ends.
    pub(crate) excludes: Vec<Text>,
}

/// What a sheet of ties does not say for itself.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SheetSettings")]
pub(crate) struct SheetSettingsToml {
    /// The kind of every tie, if the sheet has no column `kind`.
    pub(crate) kind: Option<String>,
    /// What each weight is divided by. With a scale of 5, a weight of 4 becomes 0.8.
    pub(crate) scale: Option<Number>,
}

/// A household, a trade or a faction.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Group")]
pub(crate) struct GroupToml {
    /// What people call it.
    pub(crate) name: Option<String>,
    /// Whose people it is for.
    pub(crate) settlement: Option<Text>,
    /// Those who belong by name.
    pub(crate) members: Vec<Text>,
    /// All of these belong.
    pub(crate) archetypes: Vec<Text>,
    /// All who live at these places belong.
    pub(crate) homes: Vec<Text>,
    /// The groups that it is part of.
    pub(crate) within: Vec<Text>,
    /// What its members feel for one another, -1 to 1.
    pub(crate) bond: Option<Number>,
    /// For each kind of tie, its weight to others. Members inherit them.
    pub(crate) ties: TomlMap<TomlMap<Number>>,
    /// Whether outsiders start out not knowing who is in it.
    pub(crate) hidden: bool,
    /// Whether everyone in its settlement knows who is in it.
    pub(crate) public: bool,
    /// Whether generated settlements share it.
    pub(crate) shared: bool,
}

/// A tie, as it is believed or told.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Claim")]
pub(crate) struct ClaimToml {
    /// Whose it is.
    pub(crate) from: Text,
    /// What sort it is.
    pub(crate) kind: Text,
    /// Whom it is to.
    pub(crate) to: Text,
    /// From -1 to 1. Default 1.
    pub(crate) weight: Option<Number>,
}

/// How someone deals with others.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Social")]
pub(crate) struct SocialToml {
    /// `weighed` or `plain`.
    pub(crate) policy: Option<Text>,
    /// From 0 to 1. Default 0.5.
    pub(crate) gullibility: Option<Number>,
    /// The most that regard moves a price, 0 to 1. Default 0.2.
    pub(crate) discount: Option<Number>,
    /// The trust that a liar loses, 0 to 1. Default 0.6.
    pub(crate) lie_cost: Option<Number>,
    /// How many beliefs at second hand are kept. Default 64.
    pub(crate) hearsay: Option<u16>,
}

/// The step that each dealing gives each kind of tie.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Manners")]
pub(crate) struct MannersToml {
    /// Greeting, or being greeted.
    pub(crate) greeting: Option<TomlMap<Number>>,
    /// A chat.
    pub(crate) chat: Option<TomlMap<Number>>,
    /// Being lent or given a thing.
    pub(crate) loan: Option<TomlMap<Number>>,
    /// Being refused an answer.
    pub(crate) snub: Option<TomlMap<Number>>,
    /// Selling to someone.
    pub(crate) sale: Option<TomlMap<Number>>,
    /// Catching someone in a lie.
    pub(crate) lie: Option<TomlMap<Number>>,
    /// Finding out that someone has given away one's secret.
    pub(crate) betrayal: Option<TomlMap<Number>>,
    /// The step in liking for feeling alike about a third party. Default 0.1.
    pub(crate) common_ground: Option<Number>,
    /// The step in liking for being liked. Default 0.2.
    pub(crate) reciprocity: Option<Number>,
}
