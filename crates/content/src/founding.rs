use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, Holder, PlaceId, ThingId};
use townsfolk_memory::MemoryParams;
use townsfolk_mind::{Identity, Prior};
use townsfolk_stage::{Site, ThingSpec};

/// Settlements, people and things to add to a world.
///
/// Its character and thing ids are stand-ins, which the world replaces. Whatever refers to someone
/// who is not among `people` is left out, so the list can simply be cut short.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Founding {
    /// The settlements, numbered on from those that the world has.
    pub sites: Vec<Site>,
    /// Routes between settlements.
    pub roads: Vec<(PlaceId, PlaceId, GameTime)>,
    /// The people.
    pub people: Vec<PersonPlan>,
    /// The things.
    pub things: Vec<ThingPlan>,
}

/// One person of a [`Founding`].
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
    /// Whether they lack what everyone else in their settlement knows.
    pub stranger: bool,
    /// Their own memories.
    pub priors: Vec<Prior>,
}

/// One thing of a [`Founding`].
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
