//! A scenario as written. Its other tables are content.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::exchanges::{AnswerStep, CoinsCheck, CoinsStep, ExchangeCheck, ProposeStep};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Scenario {
    pub(crate) scene: Scene,
    #[serde(default)]
    #[schemars(with = "Vec<ScenarioStep>")]
    pub(crate) step: Vec<Spanned<ScenarioStep>>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Scene {
    pub(crate) name: Option<String>,
    pub(crate) content: OneOrMany,
    pub(crate) speech: Option<String>,
    pub(crate) npcs: Option<usize>,
    pub(crate) seeds: Option<NonZeroU16>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ScenarioStep {
    Live(String),
    Happen(HappenStep),
    Invent(Invention),
    Witness(WitnessStep),
    Lie(LieStep),
    Retract(AboutStep),
    Pin(AboutStep),
    MakeExact(AboutStep),
    ForbidTelling(AboutStep),
    Erase(AboutStep),
    Move(MoveStep),
    Dies(OneOrMany),
    Despawn(OneOrMany),
    Tie(TieSpec),
    Pretend(PretendStep),
    Send(SendStep),
    Stir(StirStep),
    GiveRole(GiveRoleStep),
    Veto(VetoStep),
    Set(SetStep),
    Close(String),
    Open(String),
    Destroy(String),
    Cut(OneOrMany),
    Restore(OneOrMany),
    Build(BuildStep),
    Rename(RenameStep),
    Spawn(SpawnStep),
    SetHome(LifeStep),
    SetWork(LifeStep),
    SetArchetype(LifeStep),
    Order(OrderStep),
    Cancel(String),
    /// Has someone propose an exchange.
    Propose(ProposeStep),
    /// Answers the oldest exchange that waits for someone.
    Answer(AnswerStep),
    /// Sets the coins in some purses.
    SetCoins(CoinsStep),
    Count(CountStep),
    Expect(Box<Expectation>),
    ExpectRising(Vec<String>),
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HappenStep {
    pub(crate) id: Option<String>,
    pub(crate) kind: String,
    pub(crate) at: String,
    pub(crate) by: Option<String>,
    pub(crate) to: Option<String>,
    pub(crate) object: Option<String>,
    pub(crate) thing: Option<String>,
    pub(crate) payload: Option<u64>,
    pub(crate) count: Option<u16>,
    #[serde(default)]
    pub(crate) masked: bool,
    pub(crate) witnesses: Option<OneOrMany>,
    #[serde(default)]
    pub(crate) parts: Vec<HappenStep>,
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
    pub(crate) thing: Option<String>,
    pub(crate) payload: Option<u64>,
    pub(crate) count: Option<u16>,
    #[serde(default)]
    pub(crate) parts: Vec<HappenStep>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WitnessStep {
    pub(crate) who: OneOrMany,
    pub(crate) about: String,
    pub(crate) parts: Option<Vec<u8>>,
    pub(crate) recognised: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LieStep {
    pub(crate) who: String,
    pub(crate) about: String,
    pub(crate) blames: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AboutStep {
    pub(crate) who: OneOrMany,
    pub(crate) about: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MoveStep {
    pub(crate) thing: Option<String>,
    pub(crate) who: Option<OneOrMany>,
    pub(crate) to: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CountStep {
    pub(crate) id: String,
    pub(crate) who: OneOrMany,
    pub(crate) did: OneOrMany,
    pub(crate) times: Option<NonZeroU16>,
    pub(crate) in_last: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Expectation {
    #[serde(default)]
    pub(crate) who: OneOrMany,
    #[serde(default)]
    pub(crate) except: OneOrMany,
    pub(crate) about: Option<String>,
    #[serde(default)]
    pub(crate) if_known: bool,

    pub(crate) knows: Option<bool>,
    pub(crate) blames: Option<String>,
    pub(crate) heard_via: Option<String>,
    pub(crate) says: Option<String>,
    pub(crate) does_not_say: Option<String>,
    pub(crate) thinks: Option<String>,
    pub(crate) payload: Option<u64>,
    pub(crate) tie: Option<String>,
    pub(crate) believes: Option<TieSpec>,
    pub(crate) pays: Option<PriceCheck>,
    pub(crate) feels: Option<FeelingCheck>,
    pub(crate) role: Option<String>,
    pub(crate) outlives: Option<String>,
    pub(crate) because: Option<OneOrMany>,
    pub(crate) opinion_below: Option<f32>,
    pub(crate) opinion_above: Option<f32>,
    pub(crate) holds: Option<String>,
    pub(crate) at: Option<String>,
    pub(crate) did: Option<OneOrMany>,
    pub(crate) failures: Option<FailureCheck>,
    pub(crate) in_last: Option<String>,
    pub(crate) with: Option<String>,
    pub(crate) lives_at: Option<String>,
    pub(crate) works_at: Option<String>,
    pub(crate) var: Option<VarCheck>,
    pub(crate) believes_var: Option<VarCheck>,
    pub(crate) believes_barred: Option<OneOrMany>,
    pub(crate) believes_open: Option<OneOrMany>,
    pub(crate) order: Option<OrderCheck>,
    /// They have proposed this exchange, and it has ended.
    pub(crate) proposed: Option<ExchangeCheck>,
    /// They have a promise open to this person, or to `no one`.
    pub(crate) owes: Option<String>,
    /// The coins in their purse.
    pub(crate) coins: Option<CoinsCheck>,
    /// Whom they most suspect of the event, or `no one`.
    pub(crate) suspects: Option<String>,
    pub(crate) different_answers: Option<usize>,

    pub(crate) at_least: Option<usize>,
    pub(crate) at_most: Option<usize>,
    pub(crate) share: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TieSpec {
    pub(crate) from: String,
    pub(crate) kind: String,
    pub(crate) to: String,
    pub(crate) weight: Option<f32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PretendStep {
    pub(crate) who: OneOrMany,
    pub(crate) claim: TieSpec,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SendStep {
    pub(crate) by: Option<String>,
    pub(crate) to: OneOrMany,
    pub(crate) claim: Option<TieSpec>,
    pub(crate) order: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PriceCheck {
    pub(crate) to: String,
    #[serde(rename = "for")]
    pub(crate) kind: String,
    pub(crate) at_least: Option<u32>,
    pub(crate) at_most: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StirStep {
    pub(crate) who: OneOrMany,
    pub(crate) what: String,
    pub(crate) amount: f32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GiveRoleStep {
    pub(crate) who: OneOrMany,
    pub(crate) role: String,
    pub(crate) to: Option<String>,
    pub(crate) importance: Option<f32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct VetoStep {
    pub(crate) who: OneOrMany,
    pub(crate) task: String,
    #[serde(rename = "for")]
    pub(crate) lasts: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FeelingCheck {
    pub(crate) what: String,
    pub(crate) above: Option<f32>,
    pub(crate) below: Option<f32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetStep {
    pub(crate) var: String,
    pub(crate) of: Option<String>,
    pub(crate) to: Literal,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BuildStep {
    pub(crate) key: String,
    pub(crate) kind: String,
    pub(crate) name: Option<String>,
    pub(crate) position: Option<[f32; 2]>,
    pub(crate) routes: BTreeMap<String, String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RenameStep {
    pub(crate) place: String,
    pub(crate) to: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SpawnStep {
    pub(crate) key: String,
    pub(crate) name: Option<String>,
    pub(crate) archetype: Option<String>,
    pub(crate) at: String,
    pub(crate) coins: Option<u32>,
    #[serde(default)]
    pub(crate) stranger: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LifeStep {
    pub(crate) who: OneOrMany,
    pub(crate) to: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct OrderStep {
    pub(crate) id: Option<String>,
    pub(crate) who: String,
    pub(crate) task: String,
    #[serde(default)]
    pub(crate) with: Vec<Literal>,
    pub(crate) within: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct OrderCheck {
    pub(crate) id: String,
    pub(crate) is: OrderState,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct VarCheck {
    pub(crate) name: String,
    pub(crate) of: Option<String>,
    pub(crate) is: Option<Literal>,
    pub(crate) above: Option<f32>,
    pub(crate) below: Option<f32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FailureCheck {
    pub(crate) doing: Option<String>,
    pub(crate) at_least: Option<usize>,
    pub(crate) at_most: Option<usize>,
}

/// How an order has ended, or that it has not.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OrderState {
    Open,
    Done,
    Failed,
    Impossible,
    TargetDead,
    TimedOut,
    Dropped,
    Cancelled,
    Died,
}

/// A variable's value, or an order's argument.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected `true`, `false`, a number or a text")]
pub(crate) enum Literal {
    Bool(bool),
    Number(f32),
    Text(String),
}

/// One text or several.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a text, or a list of texts")]
pub(crate) enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl OneOrMany {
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

impl Default for OneOrMany {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}
