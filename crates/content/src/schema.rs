//! The files as written. Whatever can turn out to be wrong later keeps its position.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

pub(crate) type Text = Spanned<String>;
pub(crate) type Number = Spanned<f32>;
pub(crate) type Table<T> = BTreeMap<Text, T>;
pub(crate) type Temper = Table<Spanned<toml::Value>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct File {
    pub(crate) memory: Option<Spanned<Memory>>,
    pub(crate) growth: Option<Spanned<Growth>>,
    pub(crate) world: Option<Spanned<World>>,
    pub(crate) social: Option<Spanned<Social>>,
    pub(crate) manners: Option<Spanned<Manners>>,
    /// These two make the file a scenario, which `townsfolk test` reads.
    pub(crate) scene: Option<IgnoredAny>,
    #[serde(rename = "step")]
    _steps: Option<IgnoredAny>,
    pub(crate) concept: Table<Concept>,
    pub(crate) deed: Table<Deed>,
    pub(crate) task: Table<Task>,
    pub(crate) archetype: Table<Archetype>,
    pub(crate) settlement: Table<Settlement>,
    pub(crate) place: Table<Place>,
    pub(crate) thing: Table<Thing>,
    pub(crate) person: Table<Person>,
    pub(crate) tie: Table<Tie>,
    /// Read as more of `person`.
    pub(crate) animal: Table<Person>,
    pub(crate) emotion: Table<Emotion>,
    #[serde(rename = "trait")]
    pub(crate) traits: Table<Trait>,
    pub(crate) need: Table<Need>,
    pub(crate) role: Table<Role>,
    pub(crate) temper: Option<Spanned<Temper>>,
    pub(crate) everyone: Option<Spanned<Everyone>>,
    pub(crate) group: Table<Group>,
    /// For each table, the old keys with their new ones.
    pub(crate) renamed: Table<Table<Text>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct World {
    pub(crate) false_recall: Option<bool>,
    pub(crate) blinding: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Memory {
    pub(crate) preset: Option<Text>,
    pub(crate) attention_span: Option<Text>,
    pub(crate) fuzzy_nodes: Option<Number>,
    pub(crate) fuzzy_edges: Option<Number>,
    pub(crate) half_life: Option<Text>,
    pub(crate) forget_threshold: Option<Number>,
    pub(crate) scale: Option<Number>,
    pub(crate) influence_rate: Option<Number>,
    pub(crate) sensory_capacity: Option<Spanned<u8>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Growth {
    pub(crate) gate: Text,
    pub(crate) road: Text,
    pub(crate) given_names: Spanned<Vec<String>>,
    pub(crate) family_names: Spanned<Vec<Vec<String>>>,
    pub(crate) settlement_names: Spanned<Vec<Vec<String>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Concept {
    pub(crate) name: Option<String>,
    pub(crate) is_a: Option<Text>,
    pub(crate) price: Option<u32>,
    pub(crate) lot: Option<Spanned<u16>>,
    pub(crate) stock: Option<u16>,
    pub(crate) bulk: Option<bool>,
    pub(crate) salience: Option<Number>,
    pub(crate) indoors: Option<bool>,
    pub(crate) striking: Option<Number>,
    pub(crate) opinion: Option<Number>,
    pub(crate) reach: Option<Text>,
    pub(crate) felt: Option<bool>,
    pub(crate) noticed: Option<Number>,
    pub(crate) recognised: Option<Number>,
    pub(crate) moves: Option<Table<Move>>,
    pub(crate) fatal: Option<bool>,
    pub(crate) consequences: Option<Table<Number>>,
    pub(crate) pain: Option<Number>,
    pub(crate) quality: Option<Number>,
    pub(crate) lasts: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Deed {
    pub(crate) name: Option<String>,
    pub(crate) lasts: Option<Text>,
    pub(crate) sleep: bool,
    pub(crate) at: Option<Text>,
    pub(crate) tool: Option<Text>,
    pub(crate) wear: Option<Number>,
    pub(crate) uses: Table<Spanned<u16>>,
    pub(crate) makes: Table<Spanned<u16>>,
    pub(crate) for_sale: bool,
    pub(crate) earns: u32,
    pub(crate) fogs: Option<Fog>,
    pub(crate) satisfies: Table<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fog {
    pub(crate) times: Number,
    pub(crate) lasts: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Task {
    pub(crate) takes: Vec<Text>,
    pub(crate) until: Option<Text>,
    #[serde(rename = "while")]
    pub(crate) repeat_while: Option<Text>,
    /// Short for a single method with no name and no conditions.
    #[serde(rename = "do")]
    pub(crate) steps: Option<Vec<Text>>,
    pub(crate) look_ahead: bool,
    pub(crate) method: Vec<Method>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Method {
    pub(crate) name: String,
    pub(crate) pick: Option<Text>,
    pub(crate) tries: Option<Spanned<u8>>,
    pub(crate) when: Vec<Text>,
    pub(crate) keep: Vec<Text>,
    pub(crate) preempts: bool,
    #[serde(rename = "do")]
    pub(crate) steps: Vec<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Archetype {
    pub(crate) works_at: Option<Text>,
    pub(crate) coins: u32,
    pub(crate) pastime: Option<Text>,
    pub(crate) retry_after: Option<Text>,
    pub(crate) reactions: Table<Text>,
    pub(crate) knows: Vec<Text>,
    pub(crate) thrift: Option<Number>,
    pub(crate) fussiness: Option<Number>,
    pub(crate) routine: Vec<Slot>,
    pub(crate) animal: bool,
    pub(crate) temper: Temper,
    pub(crate) traits: Table<Number>,
    pub(crate) roles: Vec<Text>,
    pub(crate) needs: Option<Vec<Text>>,
    pub(crate) mood: Table<Number>,
    pub(crate) social: Option<Social>,
    pub(crate) memory: Option<Memory>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Slot {
    pub(crate) at: Text,
    pub(crate) give_or_take: Option<Text>,
    pub(crate) goal: Text,
    pub(crate) weight: Option<Number>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settlement {
    pub(crate) name: Option<String>,
    pub(crate) remembers: Vec<Spanned<Remembered>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Place {
    pub(crate) name: Option<String>,
    pub(crate) kind: Text,
    pub(crate) settlement: Option<Text>,
    pub(crate) position: Option<Spanned<[f32; 2]>>,
    #[serde(default)]
    pub(crate) routes: Table<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Thing {
    pub(crate) kind: Text,
    pub(crate) at: Option<Text>,
    pub(crate) carried_by: Option<Text>,
    pub(crate) owner: Option<Text>,
    pub(crate) count: Option<Spanned<u16>>,
    pub(crate) condition: Option<Number>,
    #[serde(default)]
    pub(crate) on_sale: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Person {
    pub(crate) name: Option<String>,
    pub(crate) archetype: Text,
    pub(crate) home: Text,
    pub(crate) work: Option<Text>,
    pub(crate) coins: Option<u32>,
    pub(crate) memory: Option<Memory>,
    #[serde(default)]
    pub(crate) stranger: bool,
    #[serde(default)]
    pub(crate) likes: Table<Number>,
    #[serde(default)]
    pub(crate) ties: Table<Table<Number>>,
    #[serde(default)]
    pub(crate) believes: Vec<Claim>,
    #[serde(default)]
    pub(crate) lies: Vec<Claim>,
    #[serde(default)]
    pub(crate) roles_to: Table<Table<Number>>,
    #[serde(default)]
    pub(crate) temper: Temper,
    #[serde(default)]
    pub(crate) traits: Table<Number>,
    #[serde(default)]
    pub(crate) roles: Vec<Text>,
    #[serde(default)]
    pub(crate) needs: Option<Vec<Text>>,
    #[serde(default)]
    pub(crate) mood: Table<Number>,
    pub(crate) social: Option<Social>,
    #[serde(default)]
    pub(crate) remembers: Vec<Spanned<Remembered>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Remembered {
    pub(crate) thing: Option<Text>,
    pub(crate) person: Option<Text>,
    pub(crate) place: Option<Text>,
    pub(crate) kind: Option<Text>,
    pub(crate) at: Option<Text>,
    pub(crate) with: Option<Text>,
    pub(crate) opinion: Option<Number>,
    pub(crate) strength: Option<Number>,
    #[serde(default)]
    pub(crate) permanent: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tie {
    pub(crate) half_life: Option<Text>,
    pub(crate) warmth: Option<Number>,
    pub(crate) catching: Option<Number>,
    pub(crate) secret: Option<bool>,
    pub(crate) excludes: Vec<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Group {
    pub(crate) name: Option<String>,
    pub(crate) settlement: Option<Text>,
    pub(crate) members: Vec<Text>,
    pub(crate) archetypes: Vec<Text>,
    pub(crate) homes: Vec<Text>,
    pub(crate) within: Vec<Text>,
    pub(crate) bond: Option<Number>,
    pub(crate) ties: Table<Table<Number>>,
    pub(crate) hidden: bool,
    pub(crate) shared: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Claim {
    pub(crate) from: Text,
    pub(crate) kind: Text,
    pub(crate) to: Text,
    pub(crate) weight: Option<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Social {
    pub(crate) policy: Option<Text>,
    pub(crate) gullibility: Option<Number>,
    pub(crate) discount: Option<Number>,
    pub(crate) lie_cost: Option<Number>,
    pub(crate) hearsay: Option<u16>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manners {
    pub(crate) greeting: Option<Table<Number>>,
    pub(crate) chat: Option<Table<Number>>,
    pub(crate) loan: Option<Table<Number>>,
    pub(crate) snub: Option<Table<Number>>,
    pub(crate) sale: Option<Table<Number>>,
    pub(crate) lie: Option<Table<Number>>,
    pub(crate) common_ground: Option<Number>,
    pub(crate) reciprocity: Option<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Move {
    pub(crate) anyone: Option<Number>,
    pub(crate) by_victim: Option<Number>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Everyone {
    pub(crate) traits: Table<Number>,
    pub(crate) roles: Vec<Text>,
    pub(crate) needs: Option<Vec<Text>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Emotion {
    pub(crate) rise: Option<Number>,
    pub(crate) half_life: Option<Text>,
    pub(crate) lingers: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Trait {
    pub(crate) usual: Option<Number>,
    pub(crate) sinks: Option<Text>,
    pub(crate) averse: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Need {
    pub(crate) rises: Text,
    pub(crate) goal: Text,
    #[serde(default)]
    pub(crate) when: Vec<Text>,
    pub(crate) seeks: Option<Text>,
    pub(crate) urgency: Option<Number>,
    pub(crate) taste: Option<Number>,
    pub(crate) curiosity: Option<Number>,
    pub(crate) range: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Role {
    pub(crate) importance: Option<Number>,
    pub(crate) at: Option<Text>,
    pub(crate) tied: Table<Number>,
    pub(crate) lasts: Option<Text>,
    pub(crate) emotion: Table<Emotion>,
    pub(crate) goal: Table<Concern>,
    pub(crate) value: Table<Concern>,
    pub(crate) norm: Table<Concern>,
    pub(crate) world_view: Table<Concern>,
    pub(crate) action: Table<Action>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Concern {
    pub(crate) state: Table<Number>,
    pub(crate) against: Option<Text>,
    #[serde(rename = "for")]
    pub(crate) favours: Option<Text>,
    pub(crate) threshold: Option<Number>,
    pub(crate) weight: Option<Number>,
    pub(crate) by: Option<Text>,
    pub(crate) to: Option<Text>,
    pub(crate) upset: Table<Number>,
    pub(crate) remorse: Table<Number>,
    pub(crate) pleased: Table<Number>,
    pub(crate) casts: Option<Text>,
    pub(crate) remedy: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Action {
    pub(crate) goal: Text,
    #[serde(rename = "do")]
    pub(crate) task: Text,
    #[serde(default)]
    pub(crate) when: Vec<Text>,
    #[serde(default)]
    pub(crate) state: Table<Number>,
    pub(crate) counts_as: Option<Text>,
    #[serde(default)]
    pub(crate) restores: Table<Number>,
    pub(crate) again_after: Option<Text>,
}
