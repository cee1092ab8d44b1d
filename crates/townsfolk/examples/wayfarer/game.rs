//! The game's state, which is nothing but a world and the player in it.

use std::collections::BTreeSet;
use std::error::Error;

use townsfolk::{
    Action, Concept, Content, GameTime, NpcDef, NpcId, PlaceId, Subject, World, WorldDef,
};

/// An error is a refusal, in words for the player.
pub(crate) type Result<T = String> = std::result::Result<T, Box<dyn Error>>;

pub(crate) struct Game {
    pub(crate) world: World,
    pub(crate) you: NpcId,
}

impl Game {
    pub(crate) fn begin() -> Result<Self> {
        Self::seeded(1)
    }

    pub(crate) fn seeded(seed: u64) -> Result<Self> {
        let mut world = World::new(&Content::village(), WorldDef::seeded(seed))?;
        world.live(GameTime::days(5) + GameTime::hours(19))?;
        let inn = world.find_place("inn").ok_or("no inn")?;
        let you = world.spawn(NpcDef::player("you").name("the stranger").home(inn))?;
        world.set_coins(you, 30)?;
        Ok(Self { world, you })
    }

    pub(crate) fn load(&mut self, file: &str) -> Result {
        let world = World::load(file)?;
        self.you = world.players().next().ok_or("That world has no player in it.")?.id;
        self.world = world;
        self.look()
    }

    pub(crate) fn here(&self) -> Result<PlaceId> {
        Ok(self.world.npc(self.you)?.place)
    }

    pub(crate) fn coins(&self) -> Result<u32> {
        Ok(self.world.npc(self.you)?.coins)
    }

    /// Everyone else who is here. That includes sleepers, whom `present_at` leaves out.
    pub(crate) fn company(&self) -> Result<Vec<NpcId>> {
        let here = self.here()?;
        let awake = self.world.present_at(here)?.iter().copied().filter(|npc| *npc != self.you);
        let asleep = self.world.npcs().filter(|npc| npc.place == here && self.is_asleep(npc.id));
        Ok(BTreeSet::from_iter(awake.chain(asleep.map(|npc| npc.id))).into_iter().collect())
    }

    pub(crate) fn is_asleep(&self, npc: NpcId) -> bool {
        let action = self.world.npc(npc).ok().and_then(|npc| npc.action);
        matches!(action, Some(Action::Perform { deed, .. }) if matches!(self.world.deed_key(deed), Some("sleep" | "nap")))
    }

    /// Whether `kind` is the concept with this `key`, or a narrower one.
    pub(crate) fn is(&self, kind: Concept, key: &str) -> bool {
        self.world.find_concept(key).is_some_and(|wider| self.world.is_a(kind, wider))
    }

    /// What the narrator calls `entity`.
    pub(crate) fn name(&self, entity: impl Into<Subject>) -> &str {
        match entity.into() {
            entity if entity == self.you.into() => "you",
            entity => self.world.entity_name(entity).unwrap_or("someone"),
        }
    }

    pub(crate) fn key(&self, entity: impl Into<Subject>) -> String {
        self.world.entity_key(entity).unwrap_or_default()
    }
}
