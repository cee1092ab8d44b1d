//! What happened before the world began.

use schemars::JsonSchema;
use serde::Deserialize;

use super::*;

/// Something that happened before the world began.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Event")]
pub(crate) struct EventToml {
    /// A name by which a patch knows it again, and a mod can remove it.
    pub(crate) id: Option<Text>,
    /// The kind of event.
    pub(crate) kind: Text,
    /// How long ago it happened, such as `3d`.
    pub(crate) ago: Text,
    /// Who did it. They know of it.
    pub(crate) by: Option<Text>,
    /// Whom it was done to. They know of it, unless its kind is fatal, and then they start dead.
    pub(crate) to: Option<Text>,
    /// The place where it happened.
    pub(crate) at: Option<Text>,
    /// The particular thing that it concerned.
    pub(crate) thing: Option<Text>,
    /// The kind of thing that it concerned, in place of a `thing`.
    pub(crate) object: Option<Text>,
    /// The game's own number for it.
    #[serde(default)]
    pub(crate) payload: u64,
    /// The other people and groups who know of it.
    #[serde(default)]
    pub(crate) known_to: Vec<Text>,
    /// Whether only the doer knows who did it.
    #[serde(default)]
    pub(crate) masked: bool,
    /// Whether those who start out knowing it never forget it.
    #[serde(default)]
    pub(crate) permanent: bool,
    /// Whether all who start out knowing it keep it to themselves.
    #[serde(default)]
    pub(crate) secret: bool,
}
