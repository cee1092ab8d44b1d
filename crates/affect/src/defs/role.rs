use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, GameTime};

use super::emotion::Emotions;
use super::towards::Towards;
use crate::ids::{ConsequenceId, EmotionId, MeansId, NeedId, RoleId, TraitId};

/// Creates a role.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoleDef {
    /// What content calls it.
    pub key: String,
    /// How much it matters, for those who are given it with no importance of their own.
    pub importance: f32,
    /// The kind of place that gives it to whoever is there.
    pub at: Option<Concept>,
    /// What sort of target it has, unless a place gives it.
    pub towards: Towards,
    /// How long it is held when an appraisal gives it.
    pub lasts: GameTime,
    /// Its goals and beliefs.
    pub concerns: Vec<ConcernDef>,
    /// Its ways of reaching its goals.
    pub actions: Vec<RoleActionDef>,
}

/// A goal or a belief.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConcernDef {
    /// What content calls it.
    pub key: String,
    /// Whether it is a goal, or which kind of belief.
    pub sort: ConcernKind,
    /// The state in which it matters most.
    pub state: IdealLevels,
    /// What it looks for in an event, if anything.
    pub watch: Option<EventPattern>,
    /// Who must have done it.
    pub by: Party,
    /// Whom it must have been done to.
    pub to: Party,
    /// An event is worth `weight * (amount - threshold)` to it.
    pub weight: f32,
    /// See `weight`.
    pub threshold: f32,
    /// What is felt about another's deed that is worth -1.
    pub upset: Emotions,
    /// What is felt about one's own, on reflection.
    pub remorse: Emotions,
    /// What is felt about a deed that is worth 1.
    pub pleased: Emotions,
    /// The role that they take towards whoever upsets them.
    pub casts: Option<RoleId>,
    /// How the harm can be undone.
    pub remedy: Option<MeansId>,
    /// For a goal, the levels that must all be reached before any of its actions is an option.
    pub at_least: Vec<(Aspect, f32)>,
    /// How coming to terms with a bad feeling lowers its importance, if it does.
    pub gives_way: Option<GivingWay>,
}

/// How a goal or a belief loses importance when it is hurt and nothing can be done about it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GivingWay {
    /// The share of its importance that goes on coming to terms with a feeling of 1.
    pub share: f32,
    /// How long half of what has gone takes to come back.
    pub recovers: GameTime,
}

/// The kinds of [`ConcernDef`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConcernKind {
    /// Something to bring about. It minds only the events that its role's target has a part in.
    Goal,
    /// It counts when they weigh their own actions. Unless `by` or `to` is given, it minds only the events
    /// that its role's target has a part in.
    Value,
    /// It counts when they weigh their own actions, and minds anyone's events.
    Norm,
    /// It minds anyone's events, but does not count when they weigh their own actions.
    WorldView,
}

/// What a [`ConcernDef`] looks for in an event.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum EventPattern {
    /// That it is of this kind, which is an amount of 1.
    Action(Concept),
    /// How much of this it has.
    Consequence(ConsequenceId),
}

/// Who fits one end of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Party {
    /// Anyone, or no one.
    Anyone,
    /// The one who holds the role.
    Me,
    /// Anyone but them.
    Other,
    /// The role's target.
    Target,
}

/// One way of reaching a role's goal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoleActionDef {
    /// What content calls it.
    pub key: String,
    /// Its goal's position among the role's concerns.
    pub goal: u8,
    /// How it is done.
    pub means: MeansId,
    /// The state that it suits best.
    pub state: IdealLevels,
    /// The kind of event that it would be, by them to the role's target.
    pub counts_as: Option<Concept>,
    /// The motivational traits that it restores.
    pub restores: Vec<(TraitId, f32)>,
    /// How long after doing it they will not do it again.
    pub again_after: GameTime,
}

/// The ideal level of each of some aspects of a character.
pub type IdealLevels = Vec<(Aspect, f32)>;

/// Something about a character that has a level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aspect {
    /// Of a basic emotion, the mean of mood and what is felt towards the role's target.
    Emotion(EmotionId),
    /// A general trait's value, or a motivational one's desire.
    Trait(TraitId),
    /// How pressing a need is.
    Need(NeedId),
}

impl ConcernDef {
    /// Whether it minds only the events that its role's target has a part in.
    pub fn is_about_target(&self) -> bool {
        match (self.sort, self.by, self.to) {
            (_, Party::Target, _) | (_, _, Party::Target) => true,
            (sort, Party::Anyone, Party::Anyone) => {
                matches!(sort, ConcernKind::Goal | ConcernKind::Value)
            }
            _ => false,
        }
    }
}
