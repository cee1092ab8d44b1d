//! A scenario as written. Its other tables are content.

use std::num::NonZeroU16;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Scenario {
    pub(crate) scene: Scene,
    #[serde(default)]
    #[schemars(with = "Vec<Step>")]
    pub(crate) step: Vec<Spanned<Step>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Scene {
    pub(crate) name: Option<String>,
    pub(crate) content: Names,
    pub(crate) speech: Option<String>,
    pub(crate) npcs: Option<usize>,
    pub(crate) seeds: Option<NonZeroU16>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    Live(String),
    Happen(Happening),
    Invent(Invention),
    Witness(Sighting),
    Lie(Lie),
    Retract(About),
    Pin(About),
    MakeExact(About),
    ForbidTelling(About),
    Erase(About),
    Move(Move),
    Dies(Names),
    Despawn(Names),
    Tie(Tie),
    Pretend(Pretence),
    Send(Sending),
    Stir(Stirring),
    GiveRole(Casting),
    Veto(Veto),
    Count(Count),
    Expect(Box<Expectation>),
    ExpectRising(Vec<String>),
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Happening {
    pub(crate) id: Option<String>,
    pub(crate) kind: String,
    pub(crate) at: String,
    pub(crate) by: Option<String>,
    pub(crate) to: Option<String>,
    pub(crate) object: Option<String>,
    pub(crate) count: Option<u16>,
    #[serde(default)]
    pub(crate) masked: bool,
    pub(crate) witnesses: Option<Names>,
    #[serde(default)]
    pub(crate) parts: Vec<Happening>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Invention {
    pub(crate) who: String,
    pub(crate) id: Option<String>,
    pub(crate) kind: String,
    pub(crate) at: String,
    pub(crate) by: Option<String>,
    pub(crate) to: Option<String>,
    pub(crate) object: Option<String>,
    pub(crate) count: Option<u16>,
    #[serde(default)]
    pub(crate) parts: Vec<Happening>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sighting {
    pub(crate) who: Names,
    pub(crate) about: String,
    pub(crate) parts: Option<Vec<u8>>,
    pub(crate) recognised: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lie {
    pub(crate) who: String,
    pub(crate) about: String,
    pub(crate) blames: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct About {
    pub(crate) who: Names,
    pub(crate) about: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Move {
    pub(crate) thing: String,
    pub(crate) to: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Count {
    pub(crate) id: String,
    pub(crate) who: Names,
    pub(crate) did: Names,
    pub(crate) times: Option<NonZeroU16>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Expectation {
    pub(crate) who: Names,
    #[serde(default)]
    pub(crate) except: Names,
    pub(crate) about: Option<String>,
    #[serde(default)]
    pub(crate) if_known: bool,

    pub(crate) knows: Option<bool>,
    pub(crate) blames: Option<String>,
    pub(crate) heard_via: Option<String>,
    pub(crate) says: Option<String>,
    pub(crate) does_not_say: Option<String>,
    pub(crate) tie: Option<String>,
    pub(crate) believes: Option<Tie>,
    pub(crate) pays: Option<Price>,
    pub(crate) feels: Option<Feeling>,
    pub(crate) role: Option<String>,
    pub(crate) outlives: Option<String>,
    pub(crate) because: Option<Names>,
    pub(crate) opinion_below: Option<f32>,
    pub(crate) opinion_above: Option<f32>,
    pub(crate) holds: Option<String>,
    pub(crate) at: Option<String>,
    pub(crate) did: Option<Names>,
    pub(crate) different_answers: Option<usize>,

    pub(crate) at_least: Option<usize>,
    pub(crate) at_most: Option<usize>,
    pub(crate) share: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tie {
    pub(crate) from: String,
    pub(crate) kind: String,
    pub(crate) to: String,
    pub(crate) weight: Option<f32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pretence {
    pub(crate) who: Names,
    pub(crate) claim: Tie,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sending {
    pub(crate) by: Option<String>,
    pub(crate) to: Names,
    pub(crate) claim: Option<Tie>,
    pub(crate) order: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Price {
    pub(crate) to: String,
    #[serde(rename = "for")]
    pub(crate) kind: String,
    pub(crate) at_least: Option<u32>,
    pub(crate) at_most: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stirring {
    pub(crate) who: Names,
    pub(crate) what: String,
    pub(crate) amount: f32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Casting {
    pub(crate) who: Names,
    pub(crate) role: String,
    pub(crate) to: Option<String>,
    pub(crate) importance: Option<f32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Veto {
    pub(crate) who: Names,
    pub(crate) task: String,
    #[serde(rename = "for")]
    pub(crate) lasts: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Feeling {
    pub(crate) what: String,
    pub(crate) above: Option<f32>,
    pub(crate) below: Option<f32>,
}

/// One text or several.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a text, or a list of texts")]
pub(crate) enum Names {
    One(String),
    Many(Vec<String>),
}

impl Names {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        match self {
            Self::One(name) => std::slice::from_ref(name).iter(),
            Self::Many(names) => names.iter(),
        }
        .map(String::as_str)
    }

    pub(crate) fn join(&self, separator: &str) -> String {
        Vec::from_iter(self.iter()).join(separator)
    }
}

impl Default for Names {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}
