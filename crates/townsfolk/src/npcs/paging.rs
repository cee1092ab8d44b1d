//! Which characters' pages are in RAM. Nothing here can change what happens in the world.

use std::sync::Arc;
use townsfolk_mind::Mind;
use townsfolk_social::{Circle, LentCircle};

use townsfolk_core::{NpcId, PagingError};
use townsfolk_store::Blob;

use super::{Character, NpcSet, NpcState};
use crate::persist::{Owner, Paging};

/// After this many steps in a row, a thought is waited for: under a small budget, its pages may never all be in.
const MOST_DEFERRALS: u8 = 3;

/// Has `character` do some `work` with their `circle`. If that needs a page which cannot be read, both are left as they were.
pub(crate) fn think_or_undo<T>(
    character: &mut Arc<Character>,
    circle: &mut LentCircle,
    work: impl FnOnce(&mut Mind, &mut Circle) -> T,
) -> Result<T, PagingError> {
    // While these are held, the work is done on copies.
    let before = (!character.has_all_pages()).then(|| (Arc::clone(character), circle.clone()));
    let changed = Arc::make_mut(character);
    changed.set_failed_read(false);
    let result = work(changed.mind_mut(), circle.circle());
    if let (Some(before), Err(error)) = (before, changed.mind().memory().check_reads()) {
        (*character, *circle) = before;
        return Err(error);
    }
    Ok(result)
}

impl Character {
    /// Attaches every page. They stay attached until the character is [put away](NpcSet::put_away).
    pub(crate) fn fetch_pages(&self, paging: &Paging) -> Result<(), PagingError> {
        if paging.is_active() && !self.has_all_pages() {
            paging.note(Owner::Npc(self.mind().identity().id));
            self.attach_pages(Blob::fetch)?;
        }
        Ok(())
    }

    fn request_pages(&self, paging: &Paging) {
        self.blobs_in_use(paging.pager()).for_each(|page| paging.pager().prefetch(page));
    }
}

impl NpcSet {
    /// Has the pager's thread read the pages of someone awake who is about to think.
    pub(crate) fn prefetch_pages(&mut self, npc: NpcId, paging: &Paging) {
        if let Ok(slot) = self.slot_mut(npc)
            && let Some(NpcState::Awake(character)) = &slot.state
            && !std::mem::replace(&mut slot.is_prefetched, true)
        {
            character.request_pages(paging);
        }
    }

    /// Has the pager's thread read the mind of someone dormant. False if they are not dormant.
    pub(crate) fn prefetch_dormant(&mut self, npc: NpcId, paging: &Paging) -> bool {
        let state = self.slot_mut(npc).ok().and_then(|slot| slot.state.as_mut());
        let Some(NpcState::Dormant(dormant)) = state else { return false };
        Arc::make_mut(dormant)
            .packed
            .keep_blobs()
            .iter()
            .for_each(|bytes| paging.pager().prefetch(bytes));
        true
    }

    /// Whether `npc` is to sit out a step because their pages are not in RAM. If so, the pages are asked for.
    pub(crate) fn defer(&mut self, npc: NpcId, paging: &Paging) -> bool {
        let Ok(slot) = self.slot_mut(npc) else { return false };
        let Some(NpcState::Awake(character)) = &slot.state else { return false };
        let is_ready = character.blobs_in_use(paging.pager()).all(Blob::is_in_ram);
        let is_deferred = !is_ready && slot.deferrals < MOST_DEFERRALS;
        if is_deferred {
            character.request_pages(paging);
        }
        slot.deferrals = if is_deferred { slot.deferrals + 1 } else { 0 };
        is_deferred
    }

    /// Lets go of what has been read for `npc`. True if they are dormant, so that their ties can go too.
    pub(crate) fn put_away(&mut self, npc: NpcId, paging: &Paging) -> bool {
        let Ok(slot) = self.slot_mut(npc) else { return false };
        slot.is_prefetched = false;
        slot.view.take();
        let Some(NpcState::Awake(character)) = &mut slot.state else { return true };
        if paging.pager().budget().is_some() {
            Arc::make_mut(character).detach_pages(paging.pager());
        } else if character.blobs().next().is_some() {
            // With no budget, pages stay attached for good.
            Arc::make_mut(character).keep_pages();
        }
        false
    }
}
