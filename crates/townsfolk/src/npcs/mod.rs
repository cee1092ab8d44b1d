//! Who exists: ids, keys, the living with their minds, and the dead.
//!
//! This set holds no body, tie or account. It may read the definitions, and hand bytes to the pager.

mod character;
mod def;
mod dormant;
mod local;
mod paging;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use townsfolk_mind::Identity;

use serde::{Deserialize, Serialize};
use townsfolk_core::{
    Chunked, Gender, KeyIndex, NpcId, Paged, PagingError, Roster, SettlementId, spelling,
};

pub(crate) use self::character::{Character, stored_page};
pub use self::def::NpcDef;
pub(crate) use self::dormant::{Dormancy, Dormant};
use self::local::NpcSlot;
pub(crate) use self::local::{LocalNpcs, NpcState};
pub(crate) use self::paging::think_or_undo;
use crate::Stale;
use crate::table::Table;

/// Every character, living or dead.
///
/// Each id on the roster has either a grave, or a slot in the list of one settlement. No two have one key.
#[derive(Clone, Debug, Default)]
pub(crate) struct NpcSet {
    roster: Arc<Roster>,
    graves: Arc<Graves>,
    /// The living, by the settlement that they are in. A clone shares each list until one of the two changes it.
    local: Table<Paged<LocalNpcs>>,

    // The rest follows from the above.
    index: NpcIndex,
    dead_keys: Arc<BTreeMap<String, NpcId>>,
    /// Those who are players, and awake.
    players: BTreeSet<NpcId>,
}

pub(crate) type Graves = BTreeMap<NpcId, Grave>;

/// What it takes to find and count the living. It is saved, so that opening a world need not go through the dormant.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct NpcIndex {
    /// Which settlement each is in, by the slot of their id.
    settlements: Chunked<SettlementId, 1_024>,
    keys: KeyIndex,
    animals: u32,
}

/// What is left of someone who has died.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Grave {
    key: String,
    name: String,
    gender: Gender,
    /// Whether the game has called `kill` for them, and not only had an event kill them.
    confirmed: bool,
}

impl NpcSet {
    /// A saved set, whose settlements have yet to be [restored](Self::restore_local).
    pub(crate) fn restore(roster: Arc<Roster>, graves: Arc<Graves>, index: NpcIndex) -> Self {
        let dead_keys =
            Arc::new(graves.iter().map(|(npc, grave)| (grave.key.clone(), *npc)).collect());
        Self { roster, graves, index, dead_keys, ..Self::default() }
    }

    pub(crate) fn restore_local(&mut self, settlement: SettlementId, npcs: Paged<LocalNpcs>) {
        *self.local.slot(settlement.index()) = npcs;
    }

    /// Those who are in `settlement`, whether or not their list has been unpacked.
    pub(crate) fn share(&self, settlement: SettlementId) -> Paged<LocalNpcs> {
        self.local.get(settlement.index()).cloned().unwrap_or_default()
    }

    pub(crate) fn index(&self) -> &NpcIndex {
        &self.index
    }

    /// Whether the roster, the index and the settlements' lists agree. It unpacks every list.
    pub(crate) fn is_sound(&self) -> bool {
        let lists = || self.local.iter().map(Paged::get);
        let listed: usize = lists().flatten().map(|local| local.states().count()).sum();
        let is_found = |npc| self.state(npc).is_ok_and(|it| self.find_exact(it.key()) == Some(npc));
        lists().all(|local| local.is_ok())
            && self.roster.iter().all(is_found)
            && [self.roster.iter().count(), self.index.keys.count()] == [listed; 2]
            && self.roster.iter().filter(|npc| self.is_animal(*npc)).count()
                == self.index.animals as usize
    }

    pub(crate) fn roster(&self) -> &Arc<Roster> {
        &self.roster
    }

    pub(crate) fn graves(&self) -> &Arc<Graves> {
        &self.graves
    }

    /// An id for someone who is about to be [added](Self::add), if there is room.
    pub(crate) fn new_id(&mut self) -> Option<NpcId> {
        Arc::make_mut(&mut self.roster).enrol()
    }

    /// Adds someone new, who is awake and at home.
    pub(crate) fn add(&mut self, character: Character, is_animal: bool) {
        let Identity { id, home, .. } = character.mind().identity();
        self.index.keys.insert(&character.key, id.slot() as u32);
        self.index.animals += u32::from(is_animal);
        self.put(
            id,
            NpcSlot::new(NpcState::Awake(Arc::new(character)), is_animal),
            home.settlement(),
        );
    }

    /// Moves `npc` to the list of another `settlement`.
    pub(crate) fn move_to(&mut self, npc: NpcId, settlement: SettlementId) {
        if let Some(slot) = self.local_mut(npc).ok().and_then(|local| local.remove(npc)) {
            self.put(npc, slot, settlement);
        }
    }

    fn put(&mut self, npc: NpcId, slot: NpcSlot, settlement: SettlementId) {
        *self.index.settlements.slot(npc.slot()) = settlement;
        if let Ok(local) = self.local.slot(settlement.index()).get_mut() {
            local.insert(slot);
        }
    }

    /// Drops `npc`'s mind, and gives them a grave. Their id and their key stay theirs.
    pub(crate) fn bury(&mut self, npc: NpcId, confirmed: bool) -> Result<(), Stale> {
        let state = self.state(npc)?;
        let (key, name) = (state.key().to_owned(), state.name().to_owned());
        let grave = Grave { key, name, gender: state.identity().gender, confirmed };
        let is_animal = self.local_mut(npc)?.remove(npc).is_some_and(|slot| slot.is_animal);
        self.index.animals = self.index.animals.saturating_sub(is_animal.into());
        self.players.remove(&npc);
        self.index.keys.remove(&grave.key, npc.slot() as u32);
        Arc::make_mut(&mut self.dead_keys).insert(grave.key.clone(), npc);
        Arc::make_mut(&mut self.graves).insert(npc, grave);
        Arc::make_mut(&mut self.roster).bury(npc);
        Ok(())
    }

    /// Notes that the game has killed someone whom an event had killed already. False for anyone else.
    pub(crate) fn confirm_death(&mut self, npc: NpcId) -> bool {
        Arc::make_mut(&mut self.graves)
            .get_mut(&npc)
            .is_some_and(|it| !std::mem::replace(&mut it.confirmed, true))
    }

    /// Frees the key of someone dead, and makes their id stale.
    pub(crate) fn remove_grave(&mut self, npc: NpcId) {
        if let Some(grave) = Arc::make_mut(&mut self.graves).remove(&npc) {
            Arc::make_mut(&mut self.dead_keys).remove(&grave.key);
            Arc::make_mut(&mut self.roster).strike_off(npc);
        }
    }

    /// Gives someone living or dead a `new` key, which no one else has.
    #[cfg(feature = "content")]
    pub(crate) fn rename(&mut self, npc: NpcId, new: &str) -> Result<(), Stale> {
        if let Some(grave) = Arc::make_mut(&mut self.graves).get_mut(&npc) {
            Arc::make_mut(&mut self.dead_keys)
                .remove(&std::mem::replace(&mut grave.key, new.to_owned()));
            Arc::make_mut(&mut self.dead_keys).insert(new.to_owned(), npc);
        } else {
            let old = self.slot_mut(npc)?.rename(new);
            self.index.keys.remove(&old, npc.slot() as u32);
            self.index.keys.insert(new, npc.slot() as u32);
        }
        Ok(())
    }

    pub(crate) fn set_player(&mut self, npc: NpcId, is_player: bool) {
        if is_player {
            self.players.insert(npc);
        } else {
            self.players.remove(&npc);
        }
    }

    pub(crate) fn set_watched(&mut self, npc: NpcId, watched: bool) -> Result<(), Stale> {
        self.slot_mut(npc).map(|slot| slot.set_watched(watched))
    }

    /// Someone who is awake. Their pages are not fetched, so their memory must not be read.
    pub(crate) fn awake_mut(&mut self, npc: NpcId) -> Result<&mut Character, Stale> {
        self.slot_mut(npc)?.awake_mut().ok_or(Stale::Npc(npc))
    }

    /// Takes out someone who is awake, so that they can think while this set is read.
    pub(crate) fn check_out(&mut self, npc: NpcId) -> Result<Arc<Character>, Stale> {
        self.local_mut(npc)?.check_out(npc).ok_or(Stale::Npc(npc))
    }

    /// Puts back someone who was [checked out](Self::check_out).
    pub(crate) fn check_in(&mut self, character: Arc<Character>) {
        if let Ok(local) = self.local_mut(character.mind().identity().id) {
            local.check_in(character);
        }
    }

    /// Hands the list of a `settlement` to its job. No one on it can be reached until it is taken back.
    pub(crate) fn lend(&mut self, settlement: SettlementId) -> Paged<LocalNpcs> {
        std::mem::replace(self.local.slot(settlement.index()), Paged::placeholder())
    }

    pub(crate) fn take_back(&mut self, settlement: SettlementId, npcs: Paged<LocalNpcs>) {
        *self.local.slot(settlement.index()) = npcs;
    }
}

/// Questions. None of them reads a page.
impl NpcSet {
    /// Whether `npc` can be spoken of, as the dead can.
    pub(crate) fn check_exists(&self, npc: NpcId) -> Result<(), Stale> {
        if self.roster.contains(npc) { Ok(()) } else { Err(Stale::Npc(npc)) }
    }

    /// Someone living.
    pub(crate) fn state(&self, npc: NpcId) -> Result<&NpcState, Stale> {
        self.slot(npc)?.state.as_ref().ok_or(Stale::Npc(npc))
    }

    /// Everyone living, by the slot of their id.
    pub(crate) fn states(&self) -> impl Iterator<Item = &NpcState> {
        self.roster.iter().filter_map(|npc| self.state(npc).ok())
    }

    /// Everyone living, but for those whose list is still packed as it was loaded.
    pub(crate) fn unpacked(&self) -> impl Iterator<Item = NpcId> {
        let lists = self.local.iter().filter(|local| local.is_open()).flat_map(Paged::get);
        lists.flat_map(LocalNpcs::states).map(|state| state.identity().id)
    }

    /// Everyone in `settlement` but the animals, in order of id, from the first who comes `after` some other.
    pub(crate) fn people_in(
        &self,
        settlement: SettlementId,
        after: Option<NpcId>,
    ) -> impl Iterator<Item = &NpcState> {
        self.local(settlement).into_iter().flatten().flat_map(move |local| local.people(after))
    }

    /// Everyone in `settlement`, animals too, in order of id.
    pub(crate) fn all_in(&self, settlement: SettlementId) -> impl Iterator<Item = &NpcState> {
        self.local(settlement).into_iter().flatten().flat_map(LocalNpcs::states)
    }

    pub(crate) fn settlement_of(&self, npc: NpcId) -> Result<SettlementId, Stale> {
        match self.index.settlements.get(npc.slot()) {
            Some(settlement) if self.roster.is_alive(npc) => Ok(*settlement),
            _ if self.is_dead(npc) => Err(Stale::Dead(npc)),
            _ => Err(Stale::Npc(npc)),
        }
    }

    pub(crate) fn is_awake(&self, npc: NpcId) -> bool {
        self.state(npc).is_ok_and(|state| state.awake().is_some())
    }

    pub(crate) fn is_dead(&self, npc: NpcId) -> bool {
        self.graves.contains_key(&npc)
    }

    pub(crate) fn is_animal(&self, npc: NpcId) -> bool {
        self.slot(npc).is_ok_and(|slot| slot.is_animal)
    }

    /// The players who are awake.
    pub(crate) fn players(&self) -> &BTreeSet<NpcId> {
        &self.players
    }

    /// Whether `npc` is a player, awake or dormant.
    pub(crate) fn is_player(&self, npc: NpcId) -> bool {
        let dormancy = self.state(npc).ok().and_then(NpcState::dormancy);
        dormancy.map_or_else(|| self.players.contains(&npc), |dormancy| dormancy.player)
    }

    /// How many people are alive. Animals are not counted.
    pub(crate) fn population(&self) -> usize {
        self.index.keys.count().saturating_sub(self.index.animals as usize)
    }

    /// The living character with this key, however it is spelt.
    pub(crate) fn find(&self, key: &str) -> Option<NpcId> {
        let found = spelling::find(key, self.living_with(key))?;
        // An exact match among the dead is not to be taken for someone else.
        (!self.dead_keys.contains_key(key)).then_some(found)
    }

    /// The dead character with this key, however it is spelt.
    pub(crate) fn find_dead(&self, key: &str) -> Option<NpcId> {
        let alike =
            || spelling::find(key, self.dead_keys.iter().map(|(own, npc)| (npc, own.as_str())));
        self.dead_keys.get(key).or_else(alike).copied()
    }

    /// The character, living or dead, with exactly this key.
    pub(crate) fn find_exact(&self, key: &str) -> Option<NpcId> {
        let living = self.living_with(key).find(|(_, own)| *own == key).map(|(npc, _)| npc);
        living.or_else(|| self.dead_keys.get(key).copied())
    }

    /// Each of the living whose key may be a spelling of `key`.
    fn living_with(&self, key: &str) -> impl Iterator<Item = (NpcId, &str)> + Clone + use<'_> {
        let npcs = self.index.keys.candidates(key).filter_map(|slot| self.roster.in_slot(slot));
        npcs.filter_map(|npc| Some((npc, self.state(npc).ok()?.key())))
    }

    /// The key of everyone, living or dead.
    #[cfg(feature = "content")]
    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.states().map(NpcState::key).chain(self.graves.values().map(|grave| &*grave.key))
    }

    /// The key and the name of someone living or dead.
    pub(crate) fn names(&self, npc: NpcId) -> Option<(&str, &str)> {
        let living = self.state(npc).ok().map(|state| (state.key(), state.name()));
        living.or_else(|| self.graves.get(&npc).map(|grave| (&*grave.key, &*grave.name)))
    }

    /// The gender of someone living or dead.
    pub(crate) fn gender(&self, npc: NpcId) -> Result<Gender, Stale> {
        match self.graves.get(&npc) {
            Some(grave) => Ok(grave.gender),
            None => Ok(self.state(npc)?.identity().gender),
        }
    }

    /// The list of a `settlement`, if it has ever had one. It is unpacked if need be.
    pub(crate) fn local(
        &self,
        settlement: SettlementId,
    ) -> Result<Option<&LocalNpcs>, PagingError> {
        self.local.get(settlement.index()).map(Paged::get).transpose()
    }

    /// The list that `npc` is on.
    fn local_mut(&mut self, npc: NpcId) -> Result<&mut LocalNpcs, Stale> {
        Ok(self
            .local
            .get_mut(self.settlement_of(npc)?.index())
            .ok_or(Stale::Npc(npc))?
            .get_mut()?)
    }

    fn slot(&self, npc: NpcId) -> Result<&NpcSlot, Stale> {
        let local = self.local(self.settlement_of(npc)?)?;
        local.and_then(|local| local.get(npc)).ok_or(Stale::Npc(npc))
    }

    fn slot_mut(&mut self, npc: NpcId) -> Result<&mut NpcSlot, Stale> {
        self.local_mut(npc)?.get_mut(npc).ok_or(Stale::Npc(npc))
    }
}
