//! Characters and settlements that are out of play. `docs/saving.md` says what they are taken to do.

use std::sync::Arc;

use townsfolk_core::{NpcId, SettlementId};
use townsfolk_mind::Lapse;
use townsfolk_scheduler::Urgency;
use townsfolk_store::Parcel;

use crate::character::{Absence, Character, Dormant, Tenant};
use crate::paging::Owner;
use crate::{Control, Stale, World};

impl World {
    /// Does [`set_control`](Self::set_control) for everyone who is in `settlement` now, visitors and
    /// animals too. While all there are dormant, its stage is paged out with them.
    pub fn set_settlement_control(
        &mut self,
        settlement: SettlementId,
        control: Control,
    ) -> Result<(), Stale> {
        let present = self.present_in(settlement)?;
        if control != Control::Dormant {
            present
                .iter()
                .filter(|npc| !self.is_awake(**npc))
                .try_for_each(|npc| self.character(*npc).map(drop))?;
        }
        present.into_iter().try_for_each(|npc| self.set_control(npc, control))
    }

    pub(crate) fn present_in(&self, settlement: SettlementId) -> Result<Vec<NpcId>, Stale> {
        Ok(self.stage(settlement)?.bodies().map(|(npc, _)| npc).collect())
    }

    /// Makes `npc` dormant, unless they are. It reads nothing.
    pub(crate) fn lull(&mut self, npc: NpcId) -> Result<(), Stale> {
        let Some(identity) = self.tenant(npc)?.awake().map(|character| character.mind.identity())
        else {
            return Ok(());
        };
        let (since, body) = (self.now(), self.body(npc)?);
        let absence = Absence {
            since,
            identity,
            place: body.place(),
            coins: body.coins,
            animal: body.animal,
        };
        self.society.set_dormant(since, npc, true).map_err(Stale::of_ties(npc))?;
        let (stage, setting) = self.stage_mut(absence.place.settlement())?;
        stage.lull(npc, [identity.home, identity.work], &setting);
        self.ledger.timers.cancel(npc.slot() as u32);

        if let Some(Tenant::Awake(character)) = self.residents.slot(npc.slot()).tenant.take() {
            let mut character = Arc::unwrap_or_clone(character);
            character.mind.break_off();
            self.pack(character, absence);
        }
        self.paging.note(Owner::Stage(absence.place.settlement()));
        self.paging.pager.trim();
        Ok(())
    }

    /// Leaves `character` and their ties with the pager.
    pub(crate) fn pack(&mut self, mut character: Character, absence: Absence) {
        self.paging.is_active = true;
        character.detach(&self.paging.pager);
        character.parcels.iter().for_each(Parcel::demote);
        let Character { key, name, mind, watched, parcels } = character;
        let (npc, mind) = (absence.identity.id, self.paging.parcel(&mind.record()));
        let dormant = Dormant { key, name, watched, absence, mind, parcels };
        self.residents.slot(npc.slot()).tenant = Some(Tenant::Dormant(Arc::new(dormant)));
        self.put_away_npc(npc);
    }

    /// Someone who is awake, or who is now woken. Unless they were dormant, their pages are not fetched.
    pub(crate) fn rouse(&mut self, npc: NpcId) -> Result<&mut Character, Stale> {
        if let Some(absence) = self.tenant(npc)?.absence() {
            self.character(npc)?;
            let (now, place, who) =
                (self.now(), self.lapse(absence).place(absence.place), absence.identity);
            self.society.set_dormant(now, npc, false).map_err(Stale::of_ties(npc))?;
            let (stage, setting) = self.stage_mut(place.settlement())?;
            stage.rouse(npc, place, [who.home, who.work], &setting);
            let resident = self.residents.slot(npc.slot());
            resident.tenant = resident.copy.take().map(|character| Tenant::Awake(character.into()));
            self.wake(npc, now, Urgency::Routine);
        }
        self.awake_mut(npc)
    }

    /// `dormant` as they would be if woken now. Their ties and their stage are read too.
    pub(crate) fn caught_up(&self, dormant: &Dormant) -> Result<Character, Stale> {
        let npc = dormant.absence.identity.id;
        self.paging.note(Owner::Npc(npc));
        self.body(npc)?;
        self.society.circle(npc).map_err(Stale::of_ties(npc))?;
        let mut character = dormant.unpack(Parcel::fetch)?;
        character.mind.catch_up(self.lapse(dormant.absence), &self.frozen.catalog);
        Ok(character)
    }

    pub(crate) fn lapse(&self, Absence { since, identity, .. }: Absence) -> Lapse<'_> {
        Lapse {
            rules: &self.frozen.rules,
            seed: self.seed(),
            who: identity,
            since,
            now: self.now(),
        }
    }
}
