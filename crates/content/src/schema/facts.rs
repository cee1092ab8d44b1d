//! A game's own variables, and its calendar.

use schemars::JsonSchema;
use serde::Deserialize;

use super::*;

/// A variable, which the game or a deed sets.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = allow_partial, rename = "Var")]
pub(crate) struct VarToml {
    /// What has one: `world`, `settlement`, `place`, `thing`, `person` or `event`.
    pub(crate) of: Text,
    /// `bool`, `number`, or a list of the words that it can be.
    #[serde(rename = "type")]
    pub(crate) kind: Spanned<Anything>,
    /// `by_all`, `on_sight`, `by_holder` or `by_no_one`. By default the world's and an event's are known by all, and the rest on sight.
    pub(crate) known: Option<Text>,
    /// Its value until it is set. By default `false`, 0, or the first word.
    pub(crate) default: Option<Spanned<Anything>>,
    /// The least and the most that a number can be.
    pub(crate) range: Option<Spanned<[f32; 2]>>,
    /// How long a value that has been seen is remembered, 0 to 1. Default 0.5.
    pub(crate) striking: Option<Number>,
}

/// The week and the year. A world begins on the first day of each.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Calendar")]
pub(crate) struct CalendarToml {
    /// The days of the week. By default `mon` to `sun`.
    pub(crate) week: Option<Spanned<Vec<Text>>>,
    /// The seasons, which make up a year. By default `spring`, `summer`, `autumn` and `winter`, in 365 days.
    pub(crate) seasons: Option<Spanned<Vec<SeasonToml>>>,
}

/// A season.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Season")]
pub(crate) struct SeasonToml {
    /// What content calls it.
    pub(crate) key: Text,
    /// How many days it has.
    pub(crate) days: Spanned<u16>,
}

/// A time at which a place is open for trade.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Hours")]
pub(crate) struct HoursToml {
    /// The time of day at which it opens, such as `08:00`.
    pub(crate) from: Text,
    /// The time of day at which it shuts, which can be past midnight.
    pub(crate) to: Text,
    /// The days of the week on which it opens. By default, all.
    pub(crate) days: Option<Spanned<Vec<Text>>>,
    /// The seasons in which it opens. By default, all.
    pub(crate) seasons: Option<Spanned<Vec<Text>>>,
}
