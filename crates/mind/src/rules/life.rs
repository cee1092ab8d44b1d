//! The life cycle, as content has it. Ages are in years.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, GameTime, Gender};
use townsfolk_social::TieKind;

use super::ArchetypeId;

/// How people are born, marry, take up trades and die.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LifeRules {
    /// Until this long after the world began, no one is born, marries, moves on a stage or dies of age.
    pub begins_after: GameTime,
    /// The stages of life, in order. The first is from birth.
    pub stages: Vec<LifeStage>,
    /// The share of people who are still alive at each age, in order of age. The last share is 0.
    pub survival: Vec<(f32, f32)>,
    /// How many births a wife has a year from each age on, in order of age. The last rate is 0.
    pub fertility: Vec<(f32, f32)>,
    /// How many people a settlement has room for, for each that it began with.
    pub room: f32,
    /// How long a pregnancy lasts.
    pub pregnancy: GameTime,
    /// Who marries, and when.
    pub marriage: MarriageRules,
    /// The kind of thing that someone is given on taking up each trade.
    pub tools: Vec<(ArchetypeId, Concept)>,
    /// The kind of event that each turn of life is, by [`LifeEvent`]. One that has none goes unremarked.
    pub events: Vec<Option<Concept>>,
    /// The kinds of tie that go with kinship.
    pub kin: KinTies,
    /// Given names: for anyone, for the feminine, and for the masculine.
    pub given_names: [Vec<String>; 3],
    /// An incomer's family name is one part from each of these lists.
    pub family_names: Vec<Vec<String>>,
}

/// One stage of life.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LifeStage {
    /// What content calls it.
    pub key: String,
    /// The age at which it begins.
    pub from: f32,
    /// How people live in it. With none, they ply a trade.
    pub archetype: Option<ArchetypeId>,
    /// The kind of event that reaching it is.
    pub event: Option<Concept>,
}

/// Who marries, and when. Each pair of ages is for women, and then for men.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MarriageRules {
    /// The age at which people begin to court.
    pub from: [f32; 2],
    /// The age at which someone who wants to marry, and has not, leaves.
    pub leave_at: [f32; 2],
    /// The share of people who never want to.
    pub never: f32,
}

/// The kinds of tie that go with kinship. Each is named for what the other is to its holder.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is the kind of tie with its name")]
pub struct KinTies {
    pub spouse: TieKind,
    pub parent: TieKind,
    pub child: TieKind,
    pub sibling: TieKind,
    pub relative: TieKind,
}

/// A turn of life that can be an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LifeEvent {
    /// A mother, who is its doer, has a child.
    Birth,
    /// Its victim dies of age or illness.
    Death,
    /// Its doer begins to court someone.
    Courtship,
    /// Its doer marries another, and so turns down a suitor.
    Jilting,
    /// Its doer marries someone.
    Wedding,
    /// Its doer takes up a trade that no one was left in.
    Succession,
    /// Its doer comes into what someone has left.
    Inheritance,
    /// Its doer comes to live in a settlement.
    Arrival,
    /// Its doer leaves for good.
    Departure,
}

impl LifeEvent {
    /// What content calls each, in order.
    pub const KEYS: [&str; 9] = [
        "birth",
        "death",
        "courtship",
        "jilting",
        "wedding",
        "succession",
        "inheritance",
        "arrival",
        "departure",
    ];
}

impl LifeRules {
    /// The kind of event that `turn` is, if it is one.
    pub fn event(&self, turn: LifeEvent) -> Option<Concept> {
        *self.events.get(turn as usize)?
    }

    /// The position of the stage that someone of this `age` is in.
    pub fn stage_at(&self, age: f32) -> usize {
        self.stages.iter().rposition(|stage| stage.from <= age).unwrap_or(0)
    }

    /// Whether someone of this `age` has yet to reach the first stage in which people ply a trade.
    pub fn is_child(&self, age: f32) -> bool {
        self.stages
            .iter()
            .find(|stage| stage.archetype.is_none())
            .is_some_and(|first| age < first.from)
    }

    /// The ages from which one is drawn for someone who is known only to live as `archetype` does.
    pub fn usual_ages(&self, archetype: ArchetypeId) -> (f32, f32) {
        match self.stages.iter().position(|stage| stage.archetype == Some(archetype)) {
            Some(own) => {
                let from = self.stages[own].from;
                (from, self.stages.get(own + 1).map_or(from + 10.0, |next| next.from))
            }
            None => (self.marriage.from[1], 2.0 * self.marriage.from[1]),
        }
    }

    /// The age at which someone dies who has reached `age`, for a `draw` from 0 up to 1.
    pub fn age_at_death(&self, age: f32, draw: f32) -> f32 {
        let points = || [(0.0, 1.0)].into_iter().chain(self.survival.iter().copied());
        let spans = || points().zip(points().skip(1));
        let alive = spans().find(|(_, (end, _))| age < *end).map_or(
            0.0,
            |((start, before), (end, after))| {
                before + (after - before) * (age - start) / (end - start)
            },
        );
        let left = alive * (1.0 - draw);
        let span = spans()
            .find(|((_, before), (_, after))| *after <= left && left > 0.0 && after < before);
        let death = span.map(|((start, before), (end, after))| {
            start + (end - start) * (before - left) / (before - after)
        });
        // Someone who is older than anyone gets has a year at most.
        death.unwrap_or(age + draw).max(age)
    }

    /// How many births a wife of this `age` has a year.
    pub fn births_at(&self, age: f32) -> f32 {
        self.fertility.iter().rfind(|(from, _)| *from <= age).map_or(0.0, |(_, rate)| *rate)
    }

    /// The given names for someone of this `gender`.
    pub fn names_for(&self, gender: Gender) -> &[String] {
        let [plain, feminine, masculine] = &self.given_names;
        match gender {
            Gender::Feminine if !feminine.is_empty() => feminine,
            Gender::Masculine if !masculine.is_empty() => masculine,
            _ => plain,
        }
    }
}
