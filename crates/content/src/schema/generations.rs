//! The history level, the life cycle, the chronicle and its stories.

use schemars::JsonSchema;
use serde::Deserialize;

use super::*;

/// How life goes at the history level.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "History")]
pub(crate) struct HistoryToml {
    /// How many chats someone has in a day, if all whom they meet are friends. Default 6.
    pub(crate) chats: Option<Number>,
    /// The archetypes that take no part, such as that of infants.
    #[serde(default)]
    pub(crate) leaves_out: Vec<Text>,
    /// What people do now and then.
    #[serde(default)]
    pub(crate) habit: Vec<HabitToml>,
}

/// Something that people do now and then at the history level.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Habit")]
pub(crate) struct HabitToml {
    /// How many times a year it comes into someone's head.
    pub(crate) a_year: Number,
    /// The archetypes that have it. By default, all.
    #[serde(default)]
    pub(crate) archetypes: Vec<Text>,
    /// The archetypes that do not.
    #[serde(default)]
    pub(crate) leaves_out: Vec<Text>,
    /// Picks, such as `$who in enemies()`. A later one can use the variables of an earlier one.
    #[serde(default)]
    pub(crate) picks: Vec<Text>,
    /// Conditions.
    #[serde(default)]
    pub(crate) when: Vec<Text>,
    /// An exchange, or one of the steps `cause`, `confront`, `blame`, `slander` and `confess`.
    #[serde(rename = "do")]
    pub(crate) step: Text,
    /// The kind of place where an event happens. By default, where they work.
    pub(crate) at: Option<Text>,
    /// How many others are there to see an event. Default 0.
    #[serde(default)]
    pub(crate) onlookers: u8,
}

/// How people are born, marry, take up trades and die. Ages are in years.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = allow_partial, rename = "Life")]
pub(crate) struct LifeToml {
    /// Until this long after the world began, no one is born, marries, moves on a stage or dies of age.
    pub(crate) begins_after: Option<Text>,
    /// The stages of life, in order.
    pub(crate) stages: Spanned<Vec<StageToml>>,
    /// Ages, each with the share of people who are still alive then. The last share is 0.
    pub(crate) survival: Spanned<Vec<[f32; 2]>>,
    /// Ages, each with how many births a wife has a year from then on. The last rate is 0.
    pub(crate) fertility: Spanned<Vec<[f32; 2]>>,
    /// How many people a settlement has room for, for each that it began with. Default 1.25.
    pub(crate) room: Option<Number>,
    /// How long a pregnancy lasts. By default, three quarters of a year.
    pub(crate) pregnancy: Option<Text>,
    /// Who marries, and when.
    pub(crate) marriage: MarriageToml,
    /// For each archetype, the kind of thing that someone is given on taking it up.
    #[serde(default)]
    pub(crate) tools: TomlMap<Text>,
    /// The kind of event that each turn of life is, such as `birth` or `wedding`.
    #[serde(default)]
    pub(crate) events: TomlMap<Text>,
}

/// One stage of life.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Stage")]
pub(crate) struct StageToml {
    /// What it is called.
    pub(crate) key: Text,
    /// The age at which it begins.
    pub(crate) from: Number,
    /// How people live in it. By default they ply a trade.
    pub(crate) archetype: Option<Text>,
    /// The kind of event that reaching it is.
    pub(crate) event: Option<Text>,
}

/// Who marries, and when. Each pair of ages is for women, and then for men.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = allow_partial, rename = "Marriage")]
pub(crate) struct MarriageToml {
    /// The ages at which people begin to court.
    pub(crate) from: Spanned<[f32; 2]>,
    /// The ages at which those who want to marry, and have not, leave.
    pub(crate) leave_at: Spanned<[f32; 2]>,
    /// The share of people who never want to marry. Default 0.1.
    pub(crate) never: Option<Number>,
}

/// What each settlement's chronicle keeps.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Chronicle")]
pub(crate) struct ChronicleToml {
    /// How `striking` a kind of event must be to go in. Default 0.
    pub(crate) least: Option<Number>,
    /// The most entries. Default 1,000.
    pub(crate) most: Option<Spanned<u32>>,
}

/// A run of events that makes a story.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = allow_partial, rename = "Story")]
pub(crate) struct StoryToml {
    /// The events, in order.
    pub(crate) beats: Spanned<Vec<BeatToml>>,
    /// After how many of them the game is told that it may be under way. By default, all but the last.
    pub(crate) hook_after: Option<Spanned<u8>>,
}

/// One event of a story.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Beat")]
pub(crate) struct BeatToml {
    /// The kinds of event that will do.
    pub(crate) kinds: Spanned<Vec<Text>>,
    /// Its doer, such as `$thief`. Each such name is one person throughout, and no two are the same person.
    pub(crate) by: Option<Text>,
    /// Its victim, in the same way.
    pub(crate) to: Option<Text>,
    /// Someone from an earlier beat, whose child its doer must be.
    pub(crate) by_child_of: Option<Text>,
    /// The same for its victim.
    pub(crate) to_child_of: Option<Text>,
    /// Whether the two can be the other way round.
    #[serde(default)]
    pub(crate) either_way: bool,
    /// The number of an earlier beat, counted from 1, that it must have been about.
    pub(crate) about: Option<Spanned<u8>>,
    /// How soon after the last it must come. Default `3650d`.
    pub(crate) within: Option<Text>,
}
