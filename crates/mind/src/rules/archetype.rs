use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{Catalog, Concept, DeedId, GameTime, Gender, NpcId, PlaceId};
use townsfolk_memory::MemoryParams;
use townsfolk_social::SocialParams;

use super::{Disposition, Goal, Routine, TaskValue};

/// A way of life that many characters share, such as a trade.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Archetype {
    /// What content calls it.
    pub key: String,
    /// Their day.
    pub routine: Routine,
    /// What they do when the routine's goal is over before its time.
    pub pastime: Option<Goal>,
    /// How long after failing a goal is tried again within its slot, doubling with each failure.
    pub retry_after: Option<GameTime>,
    /// What they break off to do when they see an event.
    pub reactions: Vec<Reaction>,
    /// The deeds that they will think of doing to come by things or coins.
    pub knows: Vec<DeedId>,
    /// The minutes that they would spend to save a coin.
    pub thrift: f32,
    /// How much they mind a poor thing. At 2, fetching one that they think worthless is reckoned to cost
    /// three times as much as fetching a perfect one.
    pub fussiness: f32,
    /// The kind of place that they work at, unless given one.
    pub works_at: Option<Concept>,
    /// The coins that they start with, unless given some.
    pub coins: u32,
    /// How their memory works, unless told otherwise.
    pub memory: MemoryParams,
    /// How they deal with others, unless told otherwise.
    pub social: SocialParams,
    /// The temper, traits, roles and needs that they start with, unless told otherwise.
    pub disposition: Disposition,
    /// Whether they are animals, who hold no accounts of events and are not counted as people.
    pub animal: bool,
}

/// An archetype's position in the [`MindRules`](super::MindRules).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArchetypeId(pub u16);

/// What a character can never forget.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Identity {
    /// Who they are.
    pub id: NpcId,
    /// How they live.
    pub archetype: ArchetypeId,
    /// Where they sleep.
    pub home: PlaceId,
    /// Where they work.
    pub work: PlaceId,
    /// How they are spoken of.
    pub gender: Gender,
    /// Which of the rules' personal routines is theirs, if any is.
    pub routine: Option<u16>,
}

/// Who among a settlement's people belongs to a group without being named.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MembershipRule {
    /// Whether they all do.
    pub everyone: bool,
    /// Those of these archetypes do.
    pub archetypes: SmallVec<[ArchetypeId; 8]>,
    /// Those who live at these places do.
    pub homes: SmallVec<[PlaceId; 4]>,
    /// Whether everyone in the settlement knows who belongs.
    pub is_public: bool,
}

/// What someone does on seeing an event, before going back to what they were doing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reaction {
    /// The kind of event.
    pub on: Concept,
    /// What to do.
    pub goal: Goal,
}

impl ArchetypeId {
    /// That of someone who has none, and so no routine.
    pub const NONE: Self = Self(u16::MAX);
}

impl Archetype {
    /// Where someone who lives at `home` works, given the `kinds` of their settlement's places in
    /// order: the first that suits, or else at home.
    pub fn workplace(
        &self,
        home: PlaceId,
        kinds: impl Iterator<Item = Concept>,
        catalog: &Catalog,
    ) -> PlaceId {
        let suits =
            |kind: Concept| self.works_at.is_some_and(|wanted| catalog.concepts.is_a(kind, wanted));
        (0..=u16::MAX)
            .zip(kinds)
            .find(|(_, kind)| suits(*kind))
            .map_or(home, |(index, _)| PlaceId::new(home.settlement(), index))
    }
}

impl MembershipRule {
    /// Whether `who` belongs.
    pub fn admits(&self, who: Identity) -> bool {
        self.everyone || self.archetypes.contains(&who.archetype) || self.homes.contains(&who.home)
    }
}

impl Identity {
    /// The place that `value` stands for, if it is a place, their home or their work.
    pub(crate) fn place(&self, value: TaskValue) -> Option<PlaceId> {
        match value {
            TaskValue::Place(place) => Some(place),
            TaskValue::Home => Some(self.home),
            TaskValue::Work => Some(self.work),
            _ => None,
        }
    }
}
