//! The stage, and what is on it at the start.

use schemars::JsonSchema;
use serde::Deserialize;

use super::*;

/// Switches for the whole world.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "World")]
pub(crate) struct WorldToml {
    /// Whether faint memories can come back wrong. Default true.
    pub(crate) false_recall: Option<bool>,
    /// The emotion that makes people careless. Default `anger`.
    pub(crate) blinding: Option<Text>,
}

/// How to make more settlements like the first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = allow_partial, rename = "Growth")]
pub(crate) struct GrowthToml {
    /// The place that roads lead from.
    pub(crate) gate: Text,
    /// The time between gates, such as `70m`.
    pub(crate) road: Text,
    /// Names for anyone.
    pub(crate) given_names: Spanned<Vec<String>>,
    /// Names for copies of the feminine, in place of those.
    #[serde(default)]
    pub(crate) feminine_names: Vec<String>,
    /// Names for copies of the masculine, in place of those.
    #[serde(default)]
    pub(crate) masculine_names: Vec<String>,
    /// Lists of parts. A name is one part from each.
    pub(crate) family_names: Spanned<Vec<Vec<String>>>,
    /// Lists of parts. A name is one part from each.
    pub(crate) settlement_names: Spanned<Vec<Vec<String>>>,
    /// How far a settlement's size can be from the usual, as a share of it, 0 to 0.5. Default 0.
    pub(crate) sizes_vary: Option<Number>,
    /// The archetypes of which a settlement that is larger than the first has more. By default, any.
    #[serde(default)]
    pub(crate) lodgers: Vec<Text>,
    /// For some of the first settlement's places, lists of parts from which its copies are named.
    #[serde(default)]
    pub(crate) place_names: TomlMap<Vec<Vec<String>>>,
    /// The chance that each dislike and each event of the first settlement is copied. Default 1.
    pub(crate) keeps_quarrels: Option<Number>,
    /// How many pairs of neighbours start out at odds, beside those. Default 0.
    #[serde(default)]
    pub(crate) new_quarrels: u8,
}

/// A kind of thing, place or event. It inherits what it does not say.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Concept")]
pub(crate) struct ConceptToml {
    /// What people call one, such as `a hammer`.
    pub(crate) name: Option<String>,
    /// The wider kind. A kind of event is an `event`.
    pub(crate) is_a: Option<Text>,
    /// Coins for one. Default 1.
    pub(crate) price: Option<u32>,
    /// How many are bought at a time. Default 1.
    pub(crate) lot: Option<Spanned<u16>>,
    /// The most that a seller keeps on sale at one place. Default 10.
    pub(crate) stock: Option<u16>,
    /// The favour that a seller must have for a buyer, -1 to 1. By default anyone can buy.
    pub(crate) least_favour: Option<Number>,
    /// Whether those carried make one pile.
    pub(crate) bulk: Option<bool>,
    /// How much likelier it is to catch the eye than a person. Default 1.
    pub(crate) salience: Option<Number>,
    /// Whether a place's walls hide events.
    pub(crate) indoors: Option<bool>,
    /// How long an event is remembered and talked of, 0 to 1. Default 0.3.
    pub(crate) striking: Option<Number>,
    /// What people think of an event, -1 to 1. Under 0, its doer keeps it secret.
    pub(crate) opinion: Option<Number>,
    /// The longest walk from which an event can be made out.
    pub(crate) reach: Option<Text>,
    /// Whether an event is felt, through walls and in sleep.
    pub(crate) felt: Option<bool>,
    /// The chance of noticing an event. Default 1.
    pub(crate) noticed: Option<Number>,
    /// The chance of seeing who did it. Default 1.
    pub(crate) recognised: Option<Number>,
    /// What an event does to each kind of tie to its doer.
    pub(crate) moves: Option<TomlMap<MoveToml>>,
    /// Whether an event kills its victim.
    pub(crate) fatal: Option<bool>,
    /// Who keeps an event secret: `doer`, `victim`, both or neither. By default its doer does, if its `opinion` is under 0.
    pub(crate) secret_to: Option<Vec<Text>>,
    /// The kind of thing that an event leaves at its scene, such as a body. Whoever finds it learns of the event.
    pub(crate) leaves: Option<Text>,
    /// Who can make anything of what it leaves: `anyone` or `victim`. Default `anyone`.
    pub(crate) found_by: Option<Text>,
    /// How much of each consequence an event has, 0 to 1.
    pub(crate) consequences: Option<TomlMap<Number>>,
    /// How much an event hurts, 0 to 1.
    pub(crate) pain: Option<Number>,
    /// How far a thing satisfies a need. Default 1.
    pub(crate) quality: Option<Number>,
    /// How long one takes to rot away, such as `6d`.
    pub(crate) lasts: Option<Text>,
}

/// Something to spend time on.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Deed")]
pub(crate) struct DeedToml {
    /// What its doer is said to do, such as `bakes bread`.
    pub(crate) name: Option<String>,
    /// How long it takes. By default, until the routine moves on.
    pub(crate) lasts: Option<Text>,
    /// Whether the doer is unseen, and consolidates memory.
    pub(crate) sleep: bool,
    /// The kind of place that it must be done at.
    pub(crate) at: Option<Text>,
    /// The kind of thing that must be carried.
    pub(crate) tool: Option<Text>,
    /// The mean share of the tool's life that each use takes.
    pub(crate) wear: Option<Number>,
    /// How many of each kind it uses up.
    pub(crate) uses: TomlMap<Spanned<u16>>,
    /// How many of each kind it makes.
    pub(crate) makes: TomlMap<Spanned<u16>>,
    /// Whether what it makes goes on sale there.
    pub(crate) for_sale: bool,
    /// Coins.
    pub(crate) earns: u32,
    /// Makes the doer forget faster for a time.
    pub(crate) fogs: Option<FogToml>,
    /// How far it meets each need, -1 to 1.
    pub(crate) satisfies: TomlMap<Number>,
    /// Its parameters, such as `$who: person`.
    pub(crate) takes: Vec<Text>,
    /// What its doer is said to do, with its parameters, such as `tends to { $who }`. It replaces `name`.
    pub(crate) says: Option<Text>,
    /// Conditions. A character plans by what they believe of them, and the deed succeeds only if they are true.
    pub(crate) when: Vec<Text>,
    /// What it does whenever it succeeds, such as `add(wounds($who), -1)`.
    pub(crate) effects: Vec<Text>,
    /// What else it may do. One of these is drawn.
    pub(crate) outcome: Vec<Spanned<OutcomeToml>>,
    /// The ideal level of some emotions, traits and needs. A search avoids a deed that does not suit the doer.
    pub(crate) state: TomlMap<Number>,
    /// Whether the doer goes wherever its first person goes, for as long as it lasts.
    pub(crate) follows: bool,
    /// The exchange that it proposes, if it was made from one.
    #[serde(skip)]
    pub(crate) exchange: Option<Box<ExchangeToml>>,
}

/// One way in which a deed can turn out.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Outcome")]
pub(crate) struct OutcomeToml {
    /// From 0 to 1. The last outcome can leave it out, and has what is left.
    pub(crate) chance: Option<Number>,
    /// What happens.
    pub(crate) effects: Vec<Text>,
}

/// Forgetting faster for a time.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = allow_partial, rename = "Fog")]
pub(crate) struct FogToml {
    /// How much faster.
    pub(crate) times: Number,
    /// For how long.
    pub(crate) lasts: Text,
}

/// A settlement.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Settlement")]
pub(crate) struct SettlementToml {
    /// What people call it.
    pub(crate) name: Option<String>,
    /// The places and kinds that all who live there know.
    pub(crate) remembers: Vec<Spanned<RememberedToml>>,
    /// The values that its variables start with.
    pub(crate) vars: LevelsToml,
}

/// A place.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = allow_partial, rename = "Place")]
pub(crate) struct PlaceToml {
    /// What people call it.
    pub(crate) name: Option<String>,
    /// What kind of place it is.
    pub(crate) kind: Text,
    /// By default, the first.
    pub(crate) settlement: Option<Text>,
    /// Where it lies on a map.
    pub(crate) position: Option<Spanned<[f32; 2]>>,
    /// The time to each neighbour, such as `4m`. A route runs both ways.
    #[serde(default)]
    pub(crate) routes: TomlMap<Text>,
    /// When things are sold there. By default, whenever the seller is awake.
    #[serde(default)]
    pub(crate) open: Vec<HoursToml>,
    /// The values that its variables start with.
    #[serde(default)]
    pub(crate) vars: LevelsToml,
}

/// A thing, or a pile. It is either `at` a place or `carried_by` someone.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = allow_partial, rename = "Thing")]
pub(crate) struct ThingToml {
    /// What it is.
    pub(crate) kind: Text,
    /// The place that it lies at.
    pub(crate) at: Option<Text>,
    /// Who carries it.
    pub(crate) carried_by: Option<Text>,
    /// Whose it is. By default, its carrier's.
    pub(crate) owner: Option<Text>,
    /// How many. Default 1.
    pub(crate) count: Option<Spanned<u16>>,
    /// The share of its life left, 0.01 to 1.
    pub(crate) condition: Option<Number>,
    /// Whether it must be bought.
    #[serde(default)]
    pub(crate) on_sale: bool,
    /// The values that its variables start with.
    #[serde(default)]
    pub(crate) vars: LevelsToml,
}

/// What an event does to one kind of tie to its doer.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Move")]
pub(crate) struct MoveToml {
    /// The step for anyone who believes it.
    pub(crate) anyone: Option<Number>,
    /// A further step, times their regard for the victim.
    pub(crate) by_victim: Option<Number>,
}
