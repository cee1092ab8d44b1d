//! The settlements, people, things, groups and ties to put into a world.

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, Holder, PlaceId, SettlementId, Subject, ThingId, VarHolder, VarId};
use townsfolk_memory::MemoryParams;
use townsfolk_mind::{Disposition, Identity, InitialMemory, MembershipRule};
use townsfolk_social::{SocialParams, Society, Tie, TieError};
use townsfolk_stage::{SettlementDef, ThingSpec};

use super::EventPlan;

/// Settlements, people and things to add to a world.
///
/// Its character, thing and group ids are stand-ins, which the world replaces. Whatever refers to someone
/// who is not among `people` is left out, so the list can simply be cut short.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PopulationPlan {
    /// The settlements, numbered on from those that the world has.
    pub sites: Vec<SettlementDef>,
    /// Routes between settlements.
    pub roads: Vec<(PlaceId, PlaceId, GameTime)>,
    /// The people.
    pub people: Vec<PersonPlan>,
    /// The things.
    pub things: Vec<ThingPlan>,
    /// The groups. The stand-in id of each is its position.
    pub groups: Vec<GroupPlan>,
    /// The ties, in the order in which they take effect.
    pub ties: Vec<TiePlan>,
    /// What has happened before, oldest first.
    pub events: Vec<EventPlan>,
    /// The variables that are set from the start.
    pub levels: Vec<LevelPlan>,
}

/// One variable of a [`PopulationPlan`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LevelPlan {
    /// Whose it is.
    pub holder: VarHolder,
    /// Which it is.
    pub var: VarId,
    /// Its level.
    pub level: f32,
}

/// One person of a [`PopulationPlan`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PersonPlan {
    /// What content and commands call them.
    pub key: String,
    /// What people call them.
    pub name: String,
    /// Who they are.
    pub identity: Identity,
    /// The coins in their purse.
    pub coins: u32,
    /// How their memory works.
    pub memory: MemoryParams,
    /// How they deal with others.
    pub social: SocialParams,
    /// The temper, traits, roles, needs and mood that they start with.
    pub disposition: Disposition,
    /// Whether they are an animal, and so are not counted.
    pub animal: bool,
    /// Whether they lack what everyone else in their settlement knows.
    pub stranger: bool,
    /// How many years old they are, if content says.
    pub age: Option<f32>,
    /// Whether the life cycle leaves them as they are.
    pub essential: bool,
    /// Their own memories.
    pub priors: Vec<InitialMemory>,
}

/// One thing of a [`PopulationPlan`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ThingPlan {
    /// What content calls it, unless it is a copy.
    pub key: Option<String>,
    /// What memories call it.
    pub id: ThingId,
    /// What it is.
    pub spec: ThingSpec,
    /// Where it is.
    pub holder: Holder,
}

/// One group of a [`PopulationPlan`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupPlan {
    /// What content and commands call it. If the world has a group with this key, it is that one.
    pub key: String,
    /// What people call it.
    pub name: String,
    /// The settlement whose people can join by `charter`.
    pub settlement: SettlementId,
    /// Who belongs without being named.
    pub charter: MembershipRule,
    /// Whether outsiders with a tie to it start out not knowing who is in it.
    pub hidden: bool,
    /// Whether generated settlements share it, rather than each having a copy.
    pub shared: bool,
}

/// One tie of a [`PopulationPlan`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum TiePlan {
    /// A true tie.
    True(Tie),
    /// A tie that this entity believes in.
    Believed(Subject, Tie),
    /// A tie that this entity tells of as a lie.
    Pretended(Subject, Tie),
}

impl PopulationPlan {
    /// How many of its `people` are not animals, and do not start dead.
    pub fn population(&self) -> usize {
        let dead = EventPlan::dead(&self.events);
        self.people
            .iter()
            .filter(|person| !person.animal && !dead.contains(&person.identity.id))
            .count()
    }

    /// The first `count` living people, with every animal and everyone who starts dead.
    pub fn first(&self, mut count: usize) -> impl Iterator<Item = &PersonPlan> {
        let dead = EventPlan::dead(&self.events);
        self.people.iter().filter(move |person| {
            person.animal
                || dead.contains(&person.identity.id)
                || count.checked_sub(1).inspect(|left| count = *left).is_some()
        })
    }
}

impl GroupPlan {
    pub(crate) fn new(
        key: String,
        name: String,
        settlement: SettlementId,
        charter: MembershipRule,
    ) -> Self {
        Self { key, name, settlement, charter, hidden: false, shared: false }
    }
}

impl LevelPlan {
    /// The same plan with its holder replaced, or `None` if `rename` drops that.
    pub fn renamed(self, rename: impl Fn(Subject) -> Option<Subject>) -> Option<Self> {
        let holder = VarHolder::under(rename(self.holder.subject()?)?, self.holder.sort())?;
        Some(Self { holder, ..self })
    }
}

impl TiePlan {
    /// The same plan with its entities replaced, or `None` if `rename` drops any.
    pub fn renamed(self, rename: impl Fn(Subject) -> Option<Subject>) -> Option<Self> {
        Some(match self {
            Self::True(tie) => Self::True(tie.renamed(rename)?),
            Self::Believed(who, tie) => Self::Believed(rename(who)?, tie.renamed(rename)?),
            Self::Pretended(who, tie) => Self::Pretended(rename(who)?, tie.renamed(rename)?),
        })
    }

    /// Sets the tie, belief or lie in `society`, and adds any of its entities that are not there yet.
    pub fn apply(self, society: &mut Society, now: GameTime) -> Result<(), TieError> {
        let (Self::True(tie) | Self::Believed(_, tie) | Self::Pretended(_, tie)) = self;
        [self.holder(), tie.from, tie.to].into_iter().try_for_each(|entity| society.add(entity))?;
        match self {
            Self::True(tie) => society.set(now, tie),
            Self::Believed(who, tie) => society.believe(now, who, tie),
            Self::Pretended(who, tie) => society.lie(now, who, tie),
        }
    }

    /// Whose tie, belief or lie it is.
    pub(crate) fn holder(self) -> Subject {
        match self {
            Self::True(tie) => tie.from,
            Self::Believed(who, _) | Self::Pretended(who, _) => who,
        }
    }
}
