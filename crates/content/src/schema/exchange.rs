//! What one character puts to others, who each accept or refuse.

use schemars::JsonSchema;
use serde::Deserialize;

use super::*;

/// Something that one character proposes, and others accept or refuse.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Exchange")]
pub(crate) struct ExchangeToml {
    /// Who proposes it, and then those who are asked. By default, `["$asker", "$other"]`.
    pub(crate) roles: Option<Spanned<Vec<Text>>>,
    /// Its other parameters, such as `$coins: number`.
    pub(crate) takes: Vec<Text>,
    /// What the asker is said to do, such as `asks { $other } for a loan`.
    pub(crate) says: Option<Text>,
    /// How long it takes to propose. Default `2m`.
    pub(crate) lasts: Option<Text>,
    /// Conditions for proposing it.
    pub(crate) when: Vec<Text>,
    /// How long until the very same proposal can be made again. Default `1h`.
    pub(crate) again_after: Option<Text>,
    /// What proposing it does, whatever the answer.
    pub(crate) effects: Vec<Text>,
    /// The reasons for and against. Someone accepts if those that apply add up to more than 0.
    pub(crate) accept: Vec<Spanned<AcceptToml>>,
    /// What happens if all who are asked accept.
    pub(crate) accepted: Vec<Text>,
    /// What happens otherwise.
    pub(crate) refused: Vec<Text>,
    /// What happens if it was promised, and the promise is not kept.
    pub(crate) broken: Vec<Text>,
}

/// One reason to accept an exchange, or to refuse it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Reason")]
pub(crate) struct AcceptToml {
    /// The condition under which it applies. By default, it always does.
    #[serde(rename = "if")]
    pub(crate) condition: Option<Text>,
    /// More conditions, which must hold too.
    #[serde(default)]
    pub(crate) and: Vec<Text>,
    /// What it counts for. A negative weight is a reason to refuse.
    pub(crate) weight: Number,
    /// A measure that the weight is multiplied by, such as `regard($asker)`.
    pub(crate) times: Option<Text>,
    /// The reason in words, such as `is frightened`.
    #[serde(default)]
    pub(crate) because: String,
    /// The one role that weighs it. By default, all who are asked do.
    #[serde(rename = "for")]
    pub(crate) role: Option<Text>,
}

impl FileToml {
    /// Moves each exchange among the deeds, since proposing one is a deed.
    pub(crate) fn with_exchanges_as_deeds(mut self) -> Self {
        for (key, exchange) in std::mem::take(&mut self.exchange) {
            let at_key = |text: &str| Text::new(key.span(), text.to_owned());
            let asked = exchange.roles(&key).into_iter().skip(1);
            let asked = asked.map(|role| Text::new(role.span(), format!("{role}: person")));
            let deed = DeedToml {
                takes: asked.chain(exchange.takes.iter().cloned()).collect(),
                says: exchange.says.clone(),
                lasts: exchange.lasts.clone().or_else(|| Some(at_key("2m"))),
                exchange: Some(Box::new(exchange)),
                ..DeedToml::default()
            };
            self.exchange_deeds.insert(key, deed);
        }
        self
    }
}

impl ExchangeToml {
    /// Its roles, given its `key`.
    pub(crate) fn roles(&self, key: &Text) -> Vec<Text> {
        let usual =
            || ["$asker", "$other"].map(|role| Text::new(key.span(), role.to_owned())).into();
        self.roles.as_ref().map_or_else(usual, |roles| roles.get_ref().clone())
    }
}
