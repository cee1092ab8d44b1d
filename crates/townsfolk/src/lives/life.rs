//! One life, as it is kept and as a game sees it.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, Gender, NpcId, PlaceId, Purpose, Rng};
use townsfolk_mind::Identity;

use crate::defs::Definitions;

/// A day, counted from the world's first, which is 0. Those before it are negative.
pub(crate) type Day = i32;

pub(crate) fn day_of(time: GameTime) -> Day {
    time.as_days() as Day
}

/// All that is kept of one person for as long as the world lasts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Life {
    pub(crate) id: NpcId,
    /// `None` if content gave no age, and has no life cycle to draw one from.
    pub(crate) born: Option<Day>,
    /// When they will die of age or illness. It is drawn once, at their first review.
    pub(crate) fated: Option<Day>,
    pub(crate) mother: Option<NpcId>,
    pub(crate) father: Option<NpcId>,
    /// For one of some siblings whose parents were never in the world, the first of them.
    pub(crate) brood: Option<NpcId>,
    /// Eldest first.
    pub(crate) children: Vec<NpcId>,
    /// Each spouse with the day of the wedding, earliest first.
    pub(crate) marriages: Vec<(NpcId, Day)>,
    /// Whom they are courting, and since when.
    pub(crate) courting: Option<(NpcId, Day)>,
    /// When their child is due.
    pub(crate) expecting: Option<Day>,
    /// The position of the stage of life that they were last found in.
    pub(crate) stage: Option<u8>,
    pub(crate) essential: bool,
    pub(crate) end: Option<Box<End>>,
}

/// How someone stood when they died or left.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct End {
    pub(crate) day: Day,
    pub(crate) has_left: bool,
    pub(crate) home: PlaceId,
    pub(crate) work: PlaceId,
    /// The key of their archetype.
    pub(crate) archetype: String,
}

/// One person in the [census](crate::World::census). Times are in years since the world's first midnight, and are
/// negative before it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LifeInfo<'a> {
    /// Their handle.
    pub id: NpcId,
    /// What content and commands call them.
    pub key: &'a str,
    /// What people call them.
    pub name: &'a str,
    /// How they are spoken of.
    pub gender: Gender,
    /// When they were born, unless content has neither an `age` for them nor a life cycle.
    pub born: Option<f64>,
    /// When they died, if they have, and that is on record.
    pub died: Option<f64>,
    /// When they left for good, if they have.
    pub left: Option<f64>,
    /// Their mother, if she was ever in the world.
    pub mother: Option<NpcId>,
    /// Their father, if he was.
    pub father: Option<NpcId>,
    /// Each spouse with the time of the wedding, earliest first.
    pub marriages: Vec<(NpcId, f64)>,
    /// Their children, eldest first.
    pub children: &'a [NpcId],
    /// Where they live, or last lived, if that is on record.
    pub home: Option<PlaceId>,
    /// The key of the archetype that they have, or last had.
    pub archetype: &'a str,
    /// The key of their stage of life, if they are alive and content has a life cycle.
    pub stage: Option<&'a str>,
    /// Whether they are with child.
    pub is_expecting: bool,
    /// Whether the life cycle leaves them as they are.
    pub is_essential: bool,
}

impl Life {
    /// The life of someone who enters the world `now`, and is `age` years old or else of an age that suits their archetype.
    pub(crate) fn begin(
        who: Identity,
        age: Option<f32>,
        defs: &Definitions,
        now: GameTime,
    ) -> Self {
        let draw = Rng::new(defs.seed(), who.id.to_bits(), Purpose::Life, 0).random::<f32>();
        let usual = defs.rules().life.as_ref().map(|rules| rules.usual_ages(who.archetype));
        // Someone who is said to be 30 is anything up to 31.
        let age =
            age.map(|age| age + draw).or(usual.map(|(least, most)| least + draw * (most - least)));
        Self {
            id: who.id,
            born: age.map(|age| day_of(now) - (age * defs.year() as f32) as Day),
            fated: None,
            mother: None,
            father: None,
            brood: None,
            children: Vec::new(),
            marriages: Vec::new(),
            courting: None,
            expecting: None,
            stage: None,
            essential: false,
            end: None,
        }
    }

    pub(crate) fn parents(&self) -> impl Iterator<Item = NpcId> + use<> {
        [self.mother, self.father].into_iter().flatten()
    }
}
