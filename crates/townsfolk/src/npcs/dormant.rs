//! Characters who are out of play. `docs/saving.md` says what they are taken to do meanwhile.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use townsfolk_core::{GameTime, NpcId, PagingError, PlaceId};

use townsfolk_mind::{DormantSpan, Identity, Mind};
use townsfolk_stage::Body;
use townsfolk_store::{Blob, BlobGroup};

use super::character::{PageRead, stored_page};
use super::{Character, NpcSet, NpcState};
use crate::Stale;
use crate::defs::Definitions;
use crate::persist::codec::decode;
use crate::persist::{Owner, Paging};

/// What stays in RAM of a character who is dormant.
#[derive(Clone, Debug)]
pub(crate) struct Dormant {
    pub(super) key: SmolStr,
    pub(super) name: SmolStr,
    pub(super) dormancy: Dormancy,
    /// Their mind's record, and then its pages.
    pub(super) packed: BlobGroup,
}

/// How someone was when they went dormant. It is enough to list them by, with nothing read from disk.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Dormancy {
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
    pub(super) watched: bool,
}

impl Dormant {
    pub(crate) fn new(key: SmolStr, name: SmolStr, dormancy: Dormancy, packed: BlobGroup) -> Self {
        Self { key, name, dormancy, packed }
    }

    pub(crate) fn dormancy(&self) -> Dormancy {
        self.dormancy
    }

    /// Their mind's record, and then its pages.
    pub(crate) fn packed(&self) -> &BlobGroup {
        &self.packed
    }

    /// The character as they were when they went dormant.
    pub(super) fn unpack(&self, read: PageRead) -> Result<Character, PagingError> {
        let packed = self.packed.blobs();
        let (record, pages) = packed.split_first().ok_or(PagingError::FileDamaged)?;
        let record = decode(&read(record)?).ok_or(PagingError::FileDamaged)?;
        let detached = pages.iter().map(stored_page);
        let mind = Mind::restore(record, detached.collect())
            .ok()
            .filter(|mind| mind.identity().id == self.dormancy.identity.id)
            .ok_or(PagingError::FileDamaged)?;
        let mut character = Character::new(self.key.clone(), self.name.clone(), mind);
        character.set_watched(self.dormancy.watched);
        character.attach_pages(read).map(|()| character)
    }
}

impl Dormancy {
    /// The places where they are taken to keep up what is theirs.
    pub(crate) fn haunts(self) -> [PlaceId; 2] {
        [self.identity.home, self.identity.work]
    }

    /// The time from when they went dormant until `now`.
    pub(crate) fn span(self, defs: &Definitions, now: GameTime) -> DormantSpan<'_> {
        DormantSpan {
            rules: defs.rules(),
            calendar: &defs.catalog().calendar,
            seed: defs.seed(),
            who: self.identity,
            since: self.since,
            now,
        }
    }

    /// Where they are taken to be at a `time`.
    pub(crate) fn place_at(self, defs: &Definitions, time: GameTime) -> PlaceId {
        // A commitment holds them to its very end, so that the review which frees them still finds them there.
        if time <= self.held_until { self.place } else { self.span(defs, time).place(self.place) }
    }
}

impl NpcSet {
    /// Packs away the mind of `npc`, who is awake and has this `body`, and leaves it with the pager.
    pub(crate) fn make_dormant(
        &mut self,
        npc: NpcId,
        body: &Body,
        now: GameTime,
        paging: &mut Paging,
    ) -> Result<(), Stale> {
        let player = self.players.remove(&npc);
        let slot = self.slot_mut(npc)?;
        let character = slot.awake_mut().ok_or(Stale::Npc(npc))?;
        character.mind_mut().set_appointment(None);
        character.mind_mut().break_off();

        paging.set_active();
        character.detach_pages(paging.pager());
        character.blobs().for_each(Blob::demote);
        let record = paging.admit(&character.mind().record());
        let packed = [record].into_iter().chain(character.blobs().cloned()).collect();
        let dormancy = Dormancy {
            since: now,
            identity: character.mind().identity(),
            place: body.place(),
            held_until: GameTime::ZERO,
            coins: body.coins,
            animal: body.animal,
            player,
            watched: character.is_watched(),
        };
        let dormant = Dormant::new(character.key.clone(), character.name.clone(), dormancy, packed);
        slot.state = Some(NpcState::Dormant(Arc::new(dormant)));
        Ok(())
    }

    /// Someone `dormant`, caught up to `now`. The view is kept until the next step, and only its making can fail.
    pub(crate) fn dormant_view(
        &self,
        dormant: &Dormant,
        defs: &Definitions,
        now: GameTime,
        paging: &Paging,
    ) -> Result<&Character, Stale> {
        let npc = dormant.dormancy.identity.id;
        let view = &self.slot(npc)?.view;
        if let Some(view) = view.get() {
            return Ok(view);
        }
        paging.note(Owner::Npc(npc));
        let mut character = dormant.unpack(Blob::fetch)?;
        character.mind_mut().catch_up(dormant.dormancy.span(defs, now), defs.catalog());
        Ok(view.get_or_init(|| Arc::new(character)))
    }

    /// Has `npc` go on from the [view](Self::dormant_view) that has been made of them.
    pub(crate) fn activate(&mut self, npc: NpcId) -> Result<(), Stale> {
        let slot = self.slot_mut(npc)?;
        let dormancy = slot.state.as_ref().and_then(NpcState::dormancy);
        let (dormancy, view) = dormancy.zip(slot.view.take()).ok_or(Stale::Npc(npc))?;
        let mut character = Arc::unwrap_or_clone(view);
        if dormancy.held_until > dormancy.since {
            character.mind_mut().start_afresh();
        }
        slot.state = Some(NpcState::Awake(Arc::new(character)));
        self.set_player(npc, dormancy.player);
        Ok(())
    }

    /// Has someone dormant stay at `place` until a time, with these `coins` in their purse.
    pub(crate) fn hold(&mut self, npc: NpcId, place: PlaceId, until: GameTime, coins: u32) {
        // Their view stays, since none of this is in their mind.
        if let Ok(slot) = self.slot_mut(npc)
            && let Some(NpcState::Dormant(dormant)) = &mut slot.state
        {
            let dormancy = &mut Arc::make_mut(dormant).dormancy;
            (dormancy.place, dormancy.held_until, dormancy.coins) = (place, until, coins);
        }
    }
}
