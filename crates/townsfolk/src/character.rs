//! A character in RAM or out of it, and the ways of reaching one.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use townsfolk_core::{GameTime, NpcId, PagingError, PlaceId, SettlementId};
use townsfolk_memory::{Accounts, Page, PageError};
use townsfolk_mind::{Identity, Mind};
use townsfolk_store::{Blob, BlobGroup, Bytes, Pager};

use crate::codec::decode;
use crate::paging::Owner;
use crate::{Stale, World};

/// A slot for one character.
#[derive(Debug, Default)]
pub(crate) struct Resident {
    /// Whose stage has their body.
    pub(crate) settlement: SettlementId,
    /// `None` if the slot is vacant, or while they are away in a job.
    pub(crate) tenant: Option<Tenant>,
    /// If they are dormant and have been looked at since the last step, as they would be if woken now.
    pub(crate) copy: OnceLock<Box<Likeness>>,
    /// Whether their pages have been asked for, ahead of their next thought.
    pub(crate) ordered: bool,
    /// How many steps in a row they have sat out for want of a page.
    pub(crate) deferrals: u8,
}

/// Shared with any snapshot that is being saved, and copied if it changes before that is over.
#[derive(Clone, Debug)]
pub(crate) enum Tenant {
    Awake(Arc<Character>),
    Dormant(Arc<Dormant>),
}

#[derive(Clone, Debug)]
pub(crate) struct Character {
    pub(crate) key: SmolStr,
    pub(crate) name: SmolStr,
    pub(crate) mind: Mind,
    pub(crate) watched: bool,
    /// The bytes of their pages, as of when those were last detached. A memory changes only with all
    /// its pages attached, so any page that is detached has its blob at the same position.
    pub(crate) blobs: Vec<Blob>,
}

/// What stays in RAM of a character who is dormant.
#[derive(Clone, Debug)]
pub(crate) struct Dormant {
    pub(crate) key: SmolStr,
    pub(crate) name: SmolStr,
    pub(crate) absence: Absence,
    /// Their mind's record, and then their pages.
    pub(crate) lot: BlobGroup,
}

/// Someone dormant, as they would be if woken now.
#[derive(Debug)]
pub(crate) struct Likeness {
    pub(crate) character: Character,
    /// Those that they hold, since the world's table lacks any that are shelved.
    pub(crate) accounts: Accounts,
}

/// How someone was when they went dormant. It is enough to list them by, with nothing read.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Absence {
    pub(crate) since: GameTime,
    pub(crate) identity: Identity,
    pub(crate) place: PlaceId,
    /// Until when a commitment keeps them at that place, whatever their routine.
    pub(crate) held_until: GameTime,
    pub(crate) coins: u32,
    pub(crate) animal: bool,
    /// Whether they are a player, and so wake as one.
    pub(crate) player: bool,
    #[serde(skip)]
    pub(crate) watched: bool,
}

/// [`Blob::fetch`], or for a pass over everyone, [`Blob::peek`].
pub(crate) type Read = fn(&Blob) -> Result<Bytes, PagingError>;

impl Tenant {
    /// Their key and their name.
    pub(crate) fn names(&self) -> (&str, &str) {
        match self {
            Self::Awake(character) => (&character.key, &character.name),
            Self::Dormant(dormant) => (&dormant.key, &dormant.name),
        }
    }

    pub(crate) fn identity(&self) -> Identity {
        match self {
            Self::Awake(character) => character.mind.identity(),
            Self::Dormant(dormant) => dormant.absence.identity,
        }
    }

    pub(crate) fn awake(&self) -> Option<&Character> {
        if let Self::Awake(character) = self { Some(character) } else { None }
    }

    pub(crate) fn absence(&self) -> Option<Absence> {
        if let Self::Dormant(dormant) = self { Some(dormant.absence) } else { None }
    }

    /// Them as they were last left, with every page attached, and no bearing on what stays in RAM.
    pub(crate) fn peek(&self) -> Result<Arc<Character>, PagingError> {
        match self {
            Self::Awake(character) if character.is_whole() => Ok(Arc::clone(character)),
            Self::Awake(character) => {
                let copy = Character::clone(character);
                copy.attach(Blob::peek).map(|()| Arc::new(copy))
            }
            Self::Dormant(dormant) => dormant.unpack(Blob::peek).map(Arc::new),
        }
    }
}

impl Character {
    /// Whether every page is attached.
    pub(crate) fn is_whole(&self) -> bool {
        self.mind.memory().pages().all(|page| page.attached().is_some())
    }

    pub(crate) fn attach(&self, read: Read) -> Result<(), PagingError> {
        let mut missing = self
            .mind
            .memory()
            .pages()
            .zip(&self.blobs)
            .filter(|(page, _)| page.attached().is_none());
        // Only a page from a file has yet to be validated.
        let unsound = |error| {
            if error == PageError::Layout { PagingError::Layout } else { PagingError::FileDamaged }
        };
        missing.try_for_each(|(page, blob)| page.attach(read(blob)?).map_err(unsound))
    }

    /// Leaves every page with `pager`. It has those that have not changed already.
    pub(crate) fn detach(&mut self, pager: &Pager) {
        let old = &self.blobs;
        if !self.mind.memory().pages().map(Page::digest).eq(old.iter().map(Blob::digest)) {
            let blob = |page: &Page| {
                let known = old.iter().find(|blob| blob.digest() == page.digest()).cloned();
                known.or_else(|| Some(pager.admit(page.digest(), Arc::clone(page.attached()?))))
            };
            self.blobs = self.mind.memory().pages().filter_map(blob).collect();
        }
        self.mind.memory_mut().detach_pages();
    }
}

impl Dormant {
    /// The character as they were when they went dormant.
    pub(crate) fn unpack(&self, read: Read) -> Result<Character, PagingError> {
        let lot = self.lot.blobs();
        let (record, blobs) = lot.split_first().ok_or(PagingError::FileDamaged)?;
        let record = decode(&read(record)?).ok_or(PagingError::FileDamaged)?;
        let pages = blobs.iter().map(|blob| Page::detached(blob.digest(), blob.size()));
        let mind = Mind::restore(record, pages.collect())
            .ok()
            .filter(|mind| mind.identity().id == self.absence.identity.id);
        let (key, name, watched, blobs) =
            (self.key.clone(), self.name.clone(), self.absence.watched, blobs.to_vec());
        let mut character =
            Character { key, name, mind: mind.ok_or(PagingError::FileDamaged)?, watched, blobs };
        character.mind.keep_notes(watched);
        character.attach(read).map(|()| character)
    }
}

impl World {
    /// Someone living. Nothing is read for this, so their memory must not be either.
    pub(crate) fn tenant(&self, npc: NpcId) -> Result<&Tenant, Stale> {
        let tenant = self.residents.get(npc.slot()).and_then(|resident| resident.tenant.as_ref());
        tenant.filter(|_| self.frozen.roster.contains(npc)).ok_or_else(|| self.frozen.absence(npc))
    }

    pub(crate) fn is_awake(&self, npc: NpcId) -> bool {
        self.tenant(npc).is_ok_and(|tenant| tenant.awake().is_some())
    }

    /// Someone with all their pages, or if they are dormant, a copy that has been caught up.
    ///
    /// Once this has succeeded, nothing that is done to them before the next step can fail to be read.
    pub(crate) fn character(&self, npc: NpcId) -> Result<&Character, Stale> {
        match self.tenant(npc)? {
            Tenant::Awake(character) => {
                if self.paging.is_active && !character.is_whole() {
                    self.paging.note(Owner::Npc(npc));
                    character.attach(Blob::fetch)?;
                }
                Ok(character)
            }
            Tenant::Dormant(dormant) => Ok(&self.likeness(dormant)?.character),
        }
    }

    /// A table that has every account that `npc` holds.
    pub(crate) fn accounts_for(&self, npc: NpcId) -> Result<&Accounts, Stale> {
        match self.tenant(npc)? {
            Tenant::Awake(_) => Ok(&self.frozen.accounts),
            Tenant::Dormant(dormant) => Ok(&self.likeness(dormant)?.accounts),
        }
    }

    fn likeness(&self, dormant: &Dormant) -> Result<&Likeness, Stale> {
        let npc = dormant.absence.identity.id;
        let copy = &self.residents.get(npc.slot()).ok_or(Stale::Npc(npc))?.copy;
        copy.get().map_or_else(
            || self.caught_up(dormant).map(|made| &**copy.get_or_init(|| Box::new(made))),
            |copy| Ok(copy),
        )
    }

    /// Someone with all their pages. If they are dormant, this wakes them.
    pub(crate) fn character_mut(&mut self, npc: NpcId) -> Result<&mut Character, Stale> {
        self.character(npc)?;
        self.paging.note(Owner::Npc(npc));
        self.rouse(npc)
    }

    /// As [`tenant`](Self::tenant), for someone who is awake.
    pub(crate) fn awake_mut(&mut self, npc: NpcId) -> Result<&mut Character, Stale> {
        match self.residents.get_mut(npc.slot()).and_then(|resident| resident.tenant.as_mut()) {
            Some(Tenant::Awake(character)) if self.frozen.roster.contains(npc) => {
                Ok(Arc::make_mut(character))
            }
            _ => Err(self.frozen.absence(npc)),
        }
    }
}
