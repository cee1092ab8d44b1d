//! What characters do, and why.

use schemars::JsonSchema;
use serde::Deserialize;

use super::*;

/// Something to get done. It has either `do` or methods.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Task")]
pub(crate) struct TaskToml {
    /// Its parameters, such as `$what: kind`.
    pub(crate) takes: Vec<Text>,
    /// It is done when this holds.
    pub(crate) until: Option<Text>,
    /// It is done again while this holds.
    #[serde(rename = "while")]
    pub(crate) repeat_while: Option<Text>,
    /// Its steps are done for each answer to this, such as `$who in friends()`.
    pub(crate) for_each: Option<Text>,
    /// Conditions for its one method, or for each answer to `for_each`.
    pub(crate) when: Vec<Text>,
    /// The steps of its one method.
    #[serde(rename = "do")]
    pub(crate) steps: Option<Vec<Text>>,
    /// Whether it begins only a method whose subtasks work out.
    pub(crate) look_ahead: bool,
    /// The ways of doing it, best first.
    pub(crate) method: Vec<MethodToml>,
}

/// One way of doing a task.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Method")]
pub(crate) struct MethodToml {
    /// The reason that is shown for its actions.
    pub(crate) name: String,
    /// What to work with, such as `$who in friends()`.
    pub(crate) pick: Option<Text>,
    /// How many picks to try. Default 3.
    pub(crate) tries: Option<Spanned<u8>>,
    /// Conditions for it to begin.
    pub(crate) when: Vec<Text>,
    /// Conditions for it to go on.
    pub(crate) keep: Vec<Text>,
    /// Whether it takes over from a later method on learning something.
    pub(crate) preempts: bool,
    /// Actions and tasks, in order.
    #[serde(rename = "do")]
    pub(crate) steps: Vec<Text>,
}

/// A way of life.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Archetype")]
pub(crate) struct ArchetypeToml {
    /// The kind of place that they work at.
    pub(crate) works_at: Option<Text>,
    /// The coins that they start with.
    pub(crate) coins: u32,
    /// The task for time that is left over.
    pub(crate) pastime: Option<Text>,
    /// How long after failing a goal is tried again.
    pub(crate) retry_after: Option<Text>,
    /// For each kind of event, the task that they break off for.
    pub(crate) reactions: TomlMap<Text>,
    /// The deeds that they think of doing, to come by things or coins.
    pub(crate) knows: Vec<Text>,
    /// The minutes that they would spend to save a coin. Default 2.
    pub(crate) thrift: Option<Number>,
    /// How much they mind a poor thing. Default 1.
    pub(crate) fussiness: Option<Number>,
    /// Their day.
    pub(crate) routine: Vec<SlotToml>,
    /// Whether they are animals.
    pub(crate) animal: bool,
    /// How they feel and choose.
    pub(crate) temper: TemperToml,
    /// Levels, 0 to 1.
    pub(crate) traits: TomlMap<Number>,
    /// Roles towards themselves.
    pub(crate) roles: Vec<Text>,
    /// Their needs, in place of everyone's.
    pub(crate) needs: Option<Vec<Text>>,
    /// The emotions that they start with, 0 to 1.
    pub(crate) mood: TomlMap<Number>,
    /// How they deal with others.
    pub(crate) social: Option<SocialToml>,
    /// How their memory works.
    pub(crate) memory: Option<MemoryToml>,
}

/// One part of a routine. It lasts until the next begins.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Slot")]
pub(crate) struct SlotToml {
    /// The time of day, such as `07:30`.
    pub(crate) at: Text,
    /// How much earlier or later it may begin.
    pub(crate) give_or_take: Option<Text>,
    /// The task.
    pub(crate) goal: Text,
    /// The days of the week on which it is kept, such as `["sun"]`. By default, all.
    pub(crate) days: Option<Spanned<Vec<Text>>>,
    /// The seasons in which it is kept. By default, all.
    pub(crate) seasons: Option<Spanned<Vec<Text>>>,
    /// If it is kept once only, the day, counted from 1.
    pub(crate) on_day: Option<Spanned<u16>>,
    /// What a need or a role must outweigh. By default, their `duty`.
    pub(crate) weight: Option<Number>,
}

/// What all people have.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Everyone")]
pub(crate) struct EveryoneToml {
    /// Levels, 0 to 1.
    pub(crate) traits: TomlMap<Number>,
    /// Roles towards themselves.
    pub(crate) roles: Vec<Text>,
    /// Needs.
    pub(crate) needs: Option<Vec<Text>>,
}

/// An emotion.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Emotion")]
pub(crate) struct EmotionToml {
    /// What each appraisal is multiplied by. Default 1.
    pub(crate) rise: Option<Number>,
    /// How long it takes to halve in mood. Default `4h`.
    pub(crate) half_life: Option<Text>,
    /// How long it takes to halve towards a role's target.
    pub(crate) lingers: Option<Text>,
}

/// A trait.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Trait")]
pub(crate) struct TraitToml {
    /// The level of those who are given none. Default 0.5.
    pub(crate) usual: Option<Number>,
    /// How long it takes to sink from 1 to 0. Giving this makes it motivational.
    pub(crate) sinks: Option<Text>,
    /// Whether too much is unwelcome.
    pub(crate) averse: Option<bool>,
}

/// A need.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = allow_partial, rename = "Need")]
pub(crate) struct NeedToml {
    /// How long it takes to rise from 0 to 1.
    pub(crate) rises: Text,
    /// The task that meets it, which may take `$place`.
    pub(crate) goal: Text,
    /// Conditions for setting about it.
    #[serde(default)]
    pub(crate) when: Vec<Text>,
    /// The kind of thing or place that meets it.
    pub(crate) seeks: Option<Text>,
    /// The weight of a whole need. Default 1.
    pub(crate) urgency: Option<Number>,
    /// The weight of quality. Default 0.02.
    pub(crate) taste: Option<Number>,
    /// The weight of exploring for it. Default 0.8.
    pub(crate) curiosity: Option<Number>,
    /// The walk that doubles distance. Default `30m`.
    pub(crate) range: Option<Text>,
}

/// What someone minds and does, by who they are to someone.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Role")]
pub(crate) struct RoleToml {
    /// From 0 to 1. Default 1.
    pub(crate) importance: Option<Number>,
    /// What its target is: a `person`, which is the default, a `group` or a `thing`.
    pub(crate) towards: Option<Text>,
    /// The kind of place that gives it.
    pub(crate) at: Option<Text>,
    /// The kinds of tie, or `regard`, that give it, each with its least weight.
    pub(crate) tied: TomlMap<Number>,
    /// How long it lasts when an appraisal casts it. Default `1d`.
    pub(crate) lasts: Option<Text>,
    /// Its own emotions.
    pub(crate) emotion: TomlMap<EmotionToml>,
    /// What it wants.
    pub(crate) goal: TomlMap<ConcernToml>,
    /// What it minds, when its target has a part.
    pub(crate) value: TomlMap<ConcernToml>,
    /// What it minds, whoever does it.
    pub(crate) norm: TomlMap<ConcernToml>,
    /// What it feels about, with no bearing on its own choices.
    pub(crate) world_view: TomlMap<ConcernToml>,
    /// What it does.
    pub(crate) action: TomlMap<ActionToml>,
}

/// A goal, a value, a norm or a world view.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Concern")]
pub(crate) struct ConcernToml {
    /// The ideal level of some emotions, traits and needs.
    pub(crate) state: TomlMap<Number>,
    /// The kind of event, or the consequence, that it minds.
    pub(crate) against: Option<Text>,
    /// The one that it welcomes.
    #[serde(rename = "for")]
    pub(crate) favours: Option<Text>,
    /// How much of that goes unnoticed.
    pub(crate) threshold: Option<Number>,
    /// From 0 to 1. Default 1.
    pub(crate) weight: Option<Number>,
    /// `self`, `other`, `target` or `anyone`.
    pub(crate) by: Option<Text>,
    /// `self`, `other`, `target` or `anyone`.
    pub(crate) to: Option<Text>,
    /// The emotions for another's bad deed.
    pub(crate) upset: TomlMap<Number>,
    /// Those for one's own.
    pub(crate) remorse: TomlMap<Number>,
    /// Those for a good deed.
    pub(crate) pleased: TomlMap<Number>,
    /// The role that they take on towards the doer.
    pub(crate) casts: Option<Text>,
    /// The task that undoes the harm, which may take `$doer` and `$victim`.
    pub(crate) remedy: Option<Text>,
    /// For a goal: the emotions, traits and needs that must be this strong for it to be an option.
    pub(crate) at_least: TomlMap<Number>,
    /// For a goal: conditions for all of its actions, which may use `$target`.
    pub(crate) when: Vec<Text>,
    /// The share of its importance that goes on coming to terms with a feeling of 1. Default 0.
    pub(crate) gives_way: Option<Number>,
    /// How long half of that takes to come back. Default `30d`.
    pub(crate) recovers: Option<Text>,
}

/// Something that a role does.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = allow_partial, rename = "Action")]
pub(crate) struct ActionToml {
    /// Which of the role's goals it is for.
    pub(crate) goal: Text,
    /// The task, which may take `$target`.
    #[serde(rename = "do")]
    pub(crate) task: Text,
    /// Conditions for it.
    #[serde(default)]
    pub(crate) when: Vec<Text>,
    /// The ideal level of some emotions, traits and needs.
    #[serde(default)]
    pub(crate) state: TomlMap<Number>,
    /// The kind of event that it is weighed as.
    pub(crate) counts_as: Option<Text>,
    /// How far it restores each motivational trait.
    #[serde(default)]
    pub(crate) restores: TomlMap<Number>,
    /// How long until it is done again.
    pub(crate) again_after: Option<Text>,
}
