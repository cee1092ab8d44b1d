//! What the inspector needs beyond a game's calls. None of it changes the world, and none is part of the public interface.

use townsfolk_core::{EventId, GameTime, NpcId, PlaceId, SettlementId, is_vacant};

use crate::{News, Stale, World};

#[doc(hidden)]
impl World {
    /// Has [`overheard`](Self::overheard) report all that `npc` does, or stop. The game's own news stays as it would have been.
    pub fn listen_to(&mut self, npc: NpcId, is_listening: bool) -> Result<(), Stale> {
        // Not recorded: it changes nothing in the world.
        if is_listening {
            self.news.listen_to(npc, self.npcs.state(npc)?.is_watched());
            return self.npcs.set_watched(npc, true);
        }
        let is_watched = self.news.stop_listening_to(npc);
        is_watched.map_or(Ok(()), |is_watched| self.npcs.set_watched(npc, is_watched))
    }

    /// The last step's news of those who are listened to.
    pub fn overheard(&self) -> &[News] {
        self.news.overheard()
    }

    /// Whether `npc` is being listened to. A world that has just been loaded listens to no one.
    pub fn is_listening_to(&self, npc: NpcId) -> bool {
        self.news.is_listening_to(npc)
    }

    /// The id that the next event will have.
    pub fn next_event(&self) -> EventId {
        self.events.next_id()
    }

    /// When the recording that is under way began.
    pub fn recorded_since(&self) -> Option<GameTime> {
        Some(self.recorder.as_ref()?.since())
    }

    /// Every settlement.
    pub fn settlements(&self) -> impl Iterator<Item = SettlementId> + use<> {
        self.places.map().settlements()
    }

    /// The places of one settlement.
    pub fn places_in(&self, settlement: SettlementId) -> impl Iterator<Item = PlaceId> {
        let places = self.places.world_map().places(settlement);
        places.filter(|(_, def)| !is_vacant(&def.key)).map(|(place, _)| place)
    }

    /// Everyone living who is in `settlement` now, with players and animals.
    pub fn everyone_in(&self, settlement: SettlementId) -> impl Iterator<Item = NpcId> {
        self.npcs.all_in(settlement).map(|state| state.identity().id)
    }

    /// The person or the animal with this `key`, living or dead.
    pub fn find_anyone(&self, key: &str) -> Option<NpcId> {
        self.find_npc(key).or_else(|| self.npcs.find_dead(key))
    }

    /// The tasks that `npc` is at, with their goal first. There are none while they are dormant.
    pub fn tasks_under_way(&self, npc: NpcId) -> impl Iterator<Item = &str> {
        let character = self.npcs.state(npc).ok().and_then(|state| state.awake());
        character.into_iter().flat_map(|it| it.mind().tasks(self.defs.rules()))
    }

    /// Whether `npc` is a living animal.
    pub fn is_animal(&self, npc: NpcId) -> bool {
        self.npcs.is_animal(npc)
    }

    /// The events that anyone in `settlement` has an account of, oldest first, each with how many there have one.
    pub fn events_in(&self, settlement: SettlementId) -> Result<Vec<(EventId, usize)>, Stale> {
        let local = self.events.share(settlement).peek()?;
        Ok(local.events().map(|(event, holders)| (event, holders.len())).collect())
    }

    /// When the action of `npc` will end, if the stage carries it out.
    pub fn action_ends(&self, npc: NpcId) -> Option<GameTime> {
        Some(self.npcs.is_awake(npc).then(|| self.body(npc).ok()?.doing())??.ends)
    }

    /// The needs that `npc`'s action will lower when it ends.
    pub fn needs_being_met(&self, npc: NpcId) -> impl Iterator<Item = &str> {
        let defs = &self.defs.rules().affect;
        let deed = self.npc(npc).ok().and_then(|who| who.action?.deed());
        let met = deed.and_then(|(deed, _)| defs.satisfactions.get(&deed)).into_iter().flatten();
        met.filter(|(_, amount)| *amount > 0.0)
            .filter_map(|(need, _)| Some(defs.need(*need)?.key.as_str()))
    }

    /// The name of each task, with the names of those of its methods that have one.
    pub fn tasks(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        let tasks = self.defs.rules().domain.tasks.iter().filter(|task| !is_vacant(&task.name));
        tasks.map(|task| {
            let methods = task.methods.iter().map(|method| method.name.as_str());
            (task.name.as_str(), methods.filter(|name| !name.is_empty()).collect())
        })
    }
}
