//! What there is to feel: the definitions that every character shares. Nothing here knows of any one character.

mod emotion;
mod need;
mod role;
mod towards;
mod traits;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, Concepts, DeedId, GameTime, spelling};

use crate::ids::{ConsequenceId, EmotionId, NeedId, RoleId, TraitId};

pub use emotion::{EmotionDef, Emotions};
pub use need::{NeedDef, Pull};
pub use role::{
    Aspect, ConcernDef, ConcernKind, EventPattern, GivingWay, IdealLevels, Party, RoleActionDef,
    RoleDef,
};
pub use towards::Towards;
pub use traits::{Motivation, TraitDef};

/// What there is to feel, and what brings it on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AffectDefs {
    /// By [`EmotionId`].
    pub emotions: Vec<EmotionDef>,
    /// By [`TraitId`].
    pub traits: Vec<TraitDef>,
    /// By [`RoleId`].
    pub roles: Vec<RoleDef>,
    /// By [`NeedId`].
    pub needs: Vec<NeedDef>,
    /// For the kinds of event and thing that have any.
    pub effects: BTreeMap<Concept, Effects>,
    /// How far doing each deed meets each need.
    pub satisfactions: BTreeMap<DeedId, Vec<(NeedId, f32)>>,
    /// The emotion that care of consequence falls with.
    pub blinding: EmotionId,
    /// The relevance filter: for each kind of event, the goals and beliefs that have anything to say.
    filter: BTreeMap<Concept, Vec<Trigger>>,
}

/// What one kind of event or thing does to a character.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effects {
    /// Of an event: how much of each consequence it has, 0 to 1.
    pub consequences: Vec<(ConsequenceId, f32)>,
    /// Of an event: how much it hurts its victim, or with none its doer, 0 to 1.
    pub pain: f32,
    /// Of a thing or a place: how well it meets a need, if not 1.
    pub quality: Option<f32>,
}

/// One goal or belief, and how good or bad it finds one kind of event.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Trigger {
    pub(crate) role: RoleId,
    pub(crate) concern: u8,
    pub(crate) value: f32,
}

/// Ekman's six, each with its half-life in mood, in minutes.
const EKMAN: [(&str, u64); 6] = [
    ("anger", 120),
    ("fear", 60),
    ("sadness", 1_440),
    ("disgust", 180),
    ("surprise", 10),
    ("happiness", 240),
];
const BIG_FIVE: [&str; 5] =
    ["openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"];
/// Reiss's sixteen desires.
const REISS: [&str; 16] = [
    "power",
    "curiosity",
    "independence",
    "status",
    "social_contact",
    "vengeance",
    "honour",
    "idealism",
    "exercise",
    "romance",
    "family",
    "order",
    "eating",
    "acceptance",
    "tranquillity",
    "saving",
];

impl AffectDefs {
    /// Builds the relevance filter, once the roles and the effects are all there.
    pub fn index(&mut self, concepts: &Concepts) {
        for &kind in concepts.family(Concept::EVENT) {
            let consequences =
                self.effects.get(&kind).map_or(&[][..], |effects| &effects.consequences);
            let mut triggers = Vec::new();
            for (role, def) in (0..=u16::MAX).map(RoleId).zip(&self.roles) {
                triggers.extend((0..=u8::MAX).zip(&def.concerns).filter_map(
                    |(number, concern)| {
                        let amount = match concern.watch? {
                            EventPattern::Action(wider) => {
                                concepts.is_a(kind, wider).then_some(1.0)?
                            }
                            EventPattern::Consequence(which) => {
                                consequences.iter().find(|(each, _)| *each == which)?.1
                            }
                        };
                        Some(Trigger {
                            role,
                            concern: number,
                            value: concern.weight * (amount - concern.threshold),
                        })
                    },
                ));
            }
            self.filter.extend((!triggers.is_empty()).then_some((kind, triggers)));
        }
    }

    /// The definition of `role`.
    pub fn role(&self, role: RoleId) -> Option<&RoleDef> {
        self.roles.get(usize::from(role.0))
    }

    /// The role that content calls `key`.
    pub fn find_role(&self, key: &str) -> Option<RoleId> {
        spelling::position(key, self.roles.iter().map(|def| def.key.as_str()))
            .map(|position| RoleId(position as u16))
    }

    /// The definition of `emotion`.
    pub fn emotion(&self, emotion: EmotionId) -> Option<&EmotionDef> {
        self.emotions.get(usize::from(emotion.0))
    }

    /// The emotion with this `key` that is `role`'s own, or else the basic one.
    pub fn find_emotion(&self, key: &str, role: Option<RoleId>) -> Option<EmotionId> {
        let of = |role| {
            let emotions =
                self.emotions.iter().enumerate().filter(move |(_, def)| def.role == role);
            spelling::find(key, emotions.map(|(position, def)| (position, def.key.as_str())))
        };
        of(role).or_else(|| of(None)).map(|position| EmotionId(position as u16))
    }

    /// The trait that content calls `key`.
    pub fn find_trait(&self, key: &str) -> Option<TraitId> {
        spelling::position(key, self.traits.iter().map(|def| def.key.as_str()))
            .map(|position| TraitId(position as u16))
    }

    /// The definition of `need`.
    pub fn need(&self, need: NeedId) -> Option<&NeedDef> {
        self.needs.get(usize::from(need.0))
    }

    /// The need that content calls `key`.
    pub fn find_need(&self, key: &str) -> Option<NeedId> {
        spelling::position(key, self.needs.iter().map(|def| def.key.as_str()))
            .map(|position| NeedId(position as u16))
    }

    /// How well a thing or a place of this `kind` meets a need.
    pub fn quality(&self, kind: Concept) -> f32 {
        self.effects.get(&kind).and_then(|effects| effects.quality).unwrap_or(1.0)
    }

    /// How much an event of this `kind` hurts.
    pub fn pain(&self, kind: Concept) -> f32 {
        self.effects.get(&kind).map_or(0.0, |effects| effects.pain)
    }

    /// Whether any role has anything to say of an event of this `kind`.
    pub fn is_watched(&self, kind: Concept) -> bool {
        self.filter.contains_key(&kind)
    }

    pub(crate) fn triggers(&self, kind: Concept) -> &[Trigger] {
        self.filter.get(&kind).map_or(&[], Vec::as_slice)
    }
}

impl Default for AffectDefs {
    /// Ekman's emotions, the Big Five and Reiss's desires, with no roles or needs.
    fn default() -> Self {
        let general = BIG_FIVE.map(|key| TraitDef::new(key, None));
        let motivational = REISS.map(|key| TraitDef::new(key, Some(Motivation::default())));
        Self {
            emotions: EKMAN
                .map(|(key, minutes)| EmotionDef::new(key, GameTime::minutes(minutes)))
                .into(),
            traits: general.into_iter().chain(motivational).collect(),
            roles: Vec::new(),
            needs: Vec::new(),
            effects: BTreeMap::new(),
            satisfactions: BTreeMap::new(),
            blinding: EmotionId::ANGER,
            filter: BTreeMap::new(),
        }
    }
}
