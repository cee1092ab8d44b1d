use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::spelling;
use townsfolk_core::{Catalog, Concept, DeedId, GameTime, PlaceId, Wakes};
use townsfolk_memory::MemoryParams;
use townsfolk_planner::{Domain, TaskId};

use townsfolk_affect::{Means, Nature, RoleId};
use townsfolk_social::{SocialParams, TieKind};

use crate::{Conduct, Disposition, Identity, Instinct, Judgement, Manners, Routine, Value, Words};

/// How characters behave: the part of content that minds read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rules {
    /// Every task.
    pub domain: Domain<Words>,
    /// The tasks that take no parameters.
    pub plain_tasks: Vec<TaskId>,
    /// Indexed by [`ArchetypeId`].
    pub archetypes: Vec<Archetype>,
    /// How everyday dealings move ties.
    pub manners: Manners,
    /// How each kind of event does, if it does.
    pub judgements: BTreeMap<Concept, Judgement>,
    /// Emotions, traits, roles and needs.
    pub nature: Nature,
    /// Indexed by [`Means`].
    pub conducts: Vec<Conduct>,
    /// The roles that follow from ties. Each kind, or with `None` regard, has the weight that it must
    /// reach: from above if that is under 0.
    pub tie_roles: BTreeMap<RoleId, Vec<(Option<TieKind>, f32)>>,
    /// The task of the first [`Instinct`].
    pub instincts: TaskId,
}

/// An archetype's position in the [`Rules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArchetypeId(pub u16);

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
    /// How many times its base cost is added for getting a thing that they think worthless.
    pub fussiness: f32,
    /// The kind of place that they work at, unless given one.
    pub works_at: Option<Concept>,
    /// The coins that they start with, unless given some.
    pub coins: u32,
    /// How their memory works, unless told otherwise.
    pub memory: MemoryParams,
    /// How they deal with others, unless told otherwise.
    pub social: SocialParams,
    /// The heart that they start with, unless told otherwise.
    pub disposition: Disposition,
    /// Whether they are animals, who hold no accounts of events and are not counted as people.
    pub animal: bool,
}

/// Who among a settlement's people belongs to a group without being named.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Charter {
    /// Whether they all do.
    pub everyone: bool,
    /// Those of these archetypes do.
    pub archetypes: SmallVec<[ArchetypeId; 8]>,
    /// Those who live at these places do.
    pub homes: SmallVec<[PlaceId; 4]>,
}

/// What someone does on seeing an event, before going back to what they were doing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reaction {
    /// The kind of event.
    pub on: Concept,
    /// What to do.
    pub goal: Goal,
}

/// A task with its arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// The task.
    pub task: TaskId,
    /// Its arguments.
    pub args: Vec<Value>,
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

impl Charter {
    /// Whether `who` belongs.
    pub fn admits(&self, who: Identity) -> bool {
        self.everyone || self.archetypes.contains(&who.archetype) || self.homes.contains(&who.home)
    }
}

/// An event that hurts this much is a mortal danger to everyone at the scene.
const MORTAL_PAIN: f32 = 0.5;

impl Rules {
    /// Which sleepers an event of this `kind` wakes.
    pub fn wakes(&self, kind: Concept, catalog: &Catalog) -> Wakes {
        let pain = self.nature.pain(kind);
        if pain >= MORTAL_PAIN || self.judgements.get(&kind).is_some_and(|it| it.fatal) {
            Wakes::Everyone
        } else if pain > 0.0 || catalog.concepts.presence(kind).noticed >= 1.0 {
            Wakes::Victim
        } else {
            Wakes::NoOne
        }
    }

    /// The archetype with this id.
    pub fn archetype(&self, id: ArchetypeId) -> Option<&Archetype> {
        self.archetypes.get(usize::from(id.0))
    }

    /// The task with this name, which may be an instinct's.
    pub fn find_task(&self, name: &str) -> Option<TaskId> {
        spelling::position(name, self.domain.tasks.iter().map(|task| task.name.as_str()))
            .map(|position| TaskId(position as u16))
    }

    pub(crate) fn conduct(&self, means: Means) -> Option<&Conduct> {
        self.conducts.get(usize::from(means.0))
    }

    pub(crate) fn instinct(&self, instinct: Instinct) -> TaskId {
        TaskId(self.instincts.0.saturating_add(instinct as u16))
    }

    /// The goal of doing the task that content calls `name`, if that takes no parameters.
    pub fn plain_goal(&self, name: &str) -> Option<Goal> {
        let task = self.find_task(name).filter(|task| self.plain_tasks.contains(task))?;
        Some(Goal { task, args: Vec::new() })
    }

    /// The archetype that content calls `key`.
    pub fn find_archetype(&self, key: &str) -> Option<(ArchetypeId, &Archetype)> {
        let all = (0..=u16::MAX).map(ArchetypeId).zip(&self.archetypes);
        spelling::find(key, all.map(|found| (found, found.1.key.as_str())))
    }
}
