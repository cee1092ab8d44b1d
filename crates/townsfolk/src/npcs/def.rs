//! A game's description of a new character.

use serde::{Deserialize, Serialize};
use townsfolk_core::{Gender, PlaceId};
use townsfolk_memory::Memory;
use townsfolk_mind::{ArchetypeId, Identity};

use super::NpcSet;
use crate::defs::Definitions;
use crate::defs::populate::Newcomer;
use crate::events::EventLog;
use crate::places::PlaceSet;
use crate::{SpawnError, Stale};

/// Creates a character.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NpcDef {
    key: String,
    /// `None` for a player.
    archetype: Option<String>,
    name: Option<String>,
    home: PlaceId,
    work: Option<PlaceId>,
    coins: Option<u32>,
    stranger: bool,
    gender: Gender,
}

impl NpcDef {
    /// A character who is known by the unique `key`, and lives as the content's `archetype` does.
    pub fn new(key: impl Into<String>, archetype: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            archetype: Some(archetype.into()),
            name: None,
            home: PlaceId::default(),
            work: None,
            coins: None,
            stranger: false,
            gender: Gender::Unspecified,
        }
    }

    /// A player, who is known by the unique `key`: a [stranger](Self::stranger) with no routine, needs
    /// or roles, under [`Control::Player`](crate::Control::Player).
    pub fn player(key: impl Into<String>) -> Self {
        Self { archetype: None, ..Self::new(key, "").stranger() }
    }

    /// What people call them. By default, their key.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// How a language that has grammatical gender speaks of them.
    pub fn gender(self, gender: Gender) -> Self {
        Self { gender, ..self }
    }

    /// Where they sleep, and where they appear. By default, the world's first place.
    pub fn home(self, home: PlaceId) -> Self {
        Self { home, ..self }
    }

    /// Where they work. By default, the first place in their settlement that suits their archetype.
    pub fn work(self, work: PlaceId) -> Self {
        Self { work: Some(work), ..self }
    }

    /// The coins in their purse. By default, their archetype's.
    pub fn coins(self, coins: u32) -> Self {
        Self { coins: Some(coins), ..self }
    }

    /// Starts them with no memories and in no group, rather than with what everyone in their
    /// settlement knows, and in the groups of their settlement, trade and home.
    pub fn stranger(self) -> Self {
        Self { stranger: true, ..self }
    }

    pub(crate) fn key(&self) -> &str {
        &self.key
    }

    pub(crate) fn is_player(&self) -> bool {
        self.archetype.is_none()
    }

    /// Fills in the defaults, checks them, and reads the settlement that they will enter. Only then does it take an id from `npcs`.
    pub(crate) fn into_newcomer(
        self,
        defs: &Definitions,
        places: &PlaceSet,
        events: &EventLog,
        npcs: &mut NpcSet,
    ) -> Result<Newcomer, SpawnError> {
        let Self { key, archetype, name, home, work, coins, stranger, gender } = self;
        let find = |key: String| {
            defs.rules().find_archetype(&key).ok_or(SpawnError::UnknownArchetype(key))
        };
        let (archetype, usual) = archetype.map(find).transpose()?.unzip();
        let archetype = archetype.unwrap_or(ArchetypeId::NONE);
        // Content has checked its parameters.
        let memory = usual.and_then(|usual| Memory::new(usual.memory).ok()).unwrap_or_default();
        let kinds = places.world_map().places(home.settlement()).map(|(_, place)| place.kind);
        let work =
            work.or_else(|| Some(usual?.workplace(home, kinds, defs.catalog()))).unwrap_or(home);
        let coins = coins.or(usual.map(|usual| usual.coins)).unwrap_or(0);
        let (social, disposition) =
            usual.map(|usual| (usual.social, usual.disposition.clone())).unwrap_or_default();
        places.map().place(home).and(places.map().place(work))?;
        places.stage(home.settlement())?;
        events.fetch(home.settlement()).map_err(Stale::from)?;

        let id = npcs.new_id().ok_or(SpawnError::Full)?;
        let (name, identity) = (
            name.unwrap_or_else(|| key.clone()),
            Identity { id, archetype, home, work, gender, routine: None },
        );
        Ok(Newcomer {
            key,
            name,
            identity,
            coins,
            memory,
            social,
            disposition,
            stranger,
            age: None,
        })
    }
}
