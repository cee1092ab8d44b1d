//! The living characters of one settlement.

use std::sync::{Arc, OnceLock};

use townsfolk_core::{NpcId, PagingError};
use townsfolk_mind::Identity;
use townsfolk_store::Blob;

use super::{Character, Dormancy, Dormant};

/// Those who are in one settlement, in order of id. The settlement's job owns this while it runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct LocalNpcs(Vec<NpcSlot>);

/// One living character.
#[derive(Clone, Debug)]
pub(super) struct NpcSlot {
    id: NpcId,
    /// `None` while they are taking a turn.
    pub(super) state: Option<NpcState>,
    /// If they are dormant and have been looked at since the last step, how they would be if woken now.
    pub(super) view: OnceLock<Arc<Character>>,
    pub(super) is_animal: bool,
    /// Whether their pages have been asked for, ahead of their next thought.
    pub(super) is_prefetched: bool,
    /// How many steps in a row they have sat out for want of a page.
    pub(super) deferrals: u8,
}

/// A character's mind, in RAM or packed away. A snapshot shares it, so it is copied if it changes during a save.
#[derive(Clone, Debug)]
pub(crate) enum NpcState {
    Awake(Arc<Character>),
    Dormant(Arc<Dormant>),
}

impl LocalNpcs {
    /// Everyone here, in order of id.
    pub(crate) fn states(&self) -> impl Iterator<Item = &NpcState> + Clone {
        self.0.iter().filter_map(|slot| slot.state.as_ref())
    }

    /// Takes out `npc` for their turn, if they are here and awake.
    pub(crate) fn check_out(&mut self, npc: NpcId) -> Option<Arc<Character>> {
        match self.get_mut(npc)?.state.take_if(|state| state.awake().is_some())? {
            NpcState::Awake(character) => Some(character),
            NpcState::Dormant(_) => None,
        }
    }

    /// Puts back someone who was [checked out](Self::check_out).
    pub(crate) fn check_in(&mut self, character: Arc<Character>) {
        if let Some(slot) = self.get_mut(character.mind().identity().id) {
            slot.state = Some(NpcState::Awake(character));
        }
    }

    /// Whether `npc` is alive and in this settlement.
    pub(crate) fn contains(&self, npc: NpcId) -> bool {
        self.position(npc).is_ok()
    }

    /// Up to `most` of the others here: those who come after `npc`, and then those who come before.
    pub(crate) fn around(&self, npc: NpcId, most: usize) -> impl Iterator<Item = Identity> {
        let (before, after) = self.0.split_at(self.0.partition_point(|slot| slot.id <= npc));
        let near = after.iter().chain(before).filter(move |slot| slot.id != npc).take(most);
        near.filter_map(|slot| slot.state.as_ref().map(NpcState::identity))
    }

    /// Everyone here but the animals, from the first whose id comes `after` some other.
    pub(crate) fn people(&self, after: Option<NpcId>) -> impl Iterator<Item = &NpcState> {
        let rest = &self.0[self.0.partition_point(|slot| Some(slot.id) <= after)..];
        rest.iter().filter(|slot| !slot.is_animal).filter_map(|slot| slot.state.as_ref())
    }

    /// Someone who is here and awake. Their pages are not fetched, so their memory must not be read.
    pub(crate) fn awake(&self, npc: NpcId) -> Option<&Character> {
        self.get(npc)?.state.as_ref()?.awake()
    }

    /// The same, to be changed.
    pub(crate) fn awake_mut(&mut self, npc: NpcId) -> Option<&mut Character> {
        self.get_mut(npc)?.awake_mut()
    }

    pub(super) fn get(&self, npc: NpcId) -> Option<&NpcSlot> {
        self.position(npc).ok().map(|position| &self.0[position])
    }

    pub(super) fn get_mut(&mut self, npc: NpcId) -> Option<&mut NpcSlot> {
        self.position(npc).ok().map(|position| &mut self.0[position])
    }

    pub(super) fn insert(&mut self, slot: NpcSlot) {
        let (Ok(position) | Err(position)) = self.position(slot.id);
        // A world has many of these lists, so none is doubled.
        if self.0.len() == self.0.capacity() {
            self.0.reserve_exact(self.0.len() / 8 + 1);
        }
        self.0.insert(position, slot);
    }

    pub(super) fn remove(&mut self, npc: NpcId) -> Option<NpcSlot> {
        self.position(npc).ok().map(|position| self.0.remove(position))
    }

    fn position(&self, npc: NpcId) -> Result<usize, usize> {
        crate::table::visit();
        self.0.binary_search_by_key(&npc, |slot| slot.id)
    }
}

/// From each character with whether they are an animal.
impl FromIterator<(NpcState, bool)> for LocalNpcs {
    fn from_iter<I: IntoIterator<Item = (NpcState, bool)>>(all: I) -> Self {
        let mut slots = Vec::from_iter(
            all.into_iter().map(|(state, is_animal)| NpcSlot::new(state, is_animal)),
        );
        slots.sort_by_key(|slot| slot.id);
        slots.shrink_to_fit();
        Self(slots)
    }
}

impl NpcSlot {
    pub(super) fn new(state: NpcState, is_animal: bool) -> Self {
        let (id, state) = (state.identity().id, Some(state));
        Self { id, state, view: OnceLock::new(), is_animal, is_prefetched: false, deferrals: 0 }
    }

    pub(super) fn awake_mut(&mut self) -> Option<&mut Character> {
        match &mut self.state {
            Some(NpcState::Awake(character)) => Some(Arc::make_mut(character)),
            _ => None,
        }
    }

    /// Someone dormant, to be changed. Any view of them is dropped, since it would be out of date.
    pub(super) fn dormant_mut(&mut self) -> Option<&mut Dormant> {
        self.view.take();
        match &mut self.state {
            Some(NpcState::Dormant(dormant)) => Some(Arc::make_mut(dormant)),
            _ => None,
        }
    }

    pub(super) fn set_watched(&mut self, watched: bool) {
        if let Some(character) = self.awake_mut() {
            character.set_watched(watched);
        } else if let Some(dormant) = self.dormant_mut() {
            dormant.dormancy.watched = watched;
        }
    }

    /// Gives them a `new` key, and returns the old one.
    #[cfg(feature = "content")]
    pub(super) fn rename(&mut self, new: &str) -> smol_str::SmolStr {
        self.view.take();
        match &mut self.state {
            Some(NpcState::Awake(it)) => std::mem::replace(&mut Arc::make_mut(it).key, new.into()),
            Some(NpcState::Dormant(it)) => {
                std::mem::replace(&mut Arc::make_mut(it).key, new.into())
            }
            None => new.into(),
        }
    }
}

impl NpcState {
    pub(crate) fn key(&self) -> &str {
        match self {
            Self::Awake(character) => &character.key,
            Self::Dormant(dormant) => &dormant.key,
        }
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Awake(character) => &character.name,
            Self::Dormant(dormant) => &dormant.name,
        }
    }

    pub(crate) fn identity(&self) -> Identity {
        match self {
            Self::Awake(character) => character.mind().identity(),
            Self::Dormant(dormant) => dormant.dormancy.identity,
        }
    }

    pub(crate) fn awake(&self) -> Option<&Character> {
        if let Self::Awake(character) = self { Some(character) } else { None }
    }

    pub(crate) fn is_watched(&self) -> bool {
        match self {
            Self::Awake(character) => character.is_watched(),
            Self::Dormant(dormant) => dormant.dormancy.watched,
        }
    }

    pub(crate) fn dormancy(&self) -> Option<Dormancy> {
        if let Self::Dormant(dormant) = self { Some(dormant.dormancy) } else { None }
    }

    /// The character as they were last left, with every page attached. What this reads does not stay in RAM.
    pub(crate) fn peek(&self) -> Result<Arc<Character>, PagingError> {
        match self {
            Self::Awake(character) if character.has_all_pages() => Ok(Arc::clone(character)),
            Self::Awake(character) => {
                let copy = Character::clone(character);
                copy.attach_pages(Blob::peek).map(|()| Arc::new(copy))
            }
            Self::Dormant(dormant) => dormant.unpack(Blob::peek).map(Arc::new),
        }
    }
}
