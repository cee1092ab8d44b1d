//! Characters and settlements that are out of play. `docs/saving.md` says what they are taken to do.

use std::sync::Arc;

use townsfolk_core::{GameTime, NpcId, PlaceId, SettlementId};
use townsfolk_mind::Lapse;
use townsfolk_scheduler::Urgency;
use townsfolk_store::Blob;

use crate::annals::held_by;
use crate::character::{Absence, Character, Dormant, Likeness, Tenant};
use crate::paging::Owner;
use crate::{Budget, Control, Stale, StepError, StepReport, World};

impl World {
    /// Does [`set_control`](Self::set_control) for everyone who is in `settlement` now, visitors and
    /// animals too, but not players: one who is dormant wakes with the rest, as a player. While all there are dormant, its stage is paged out with them.
    pub fn set_settlement_control(
        &mut self,
        settlement: SettlementId,
        control: Control,
    ) -> Result<(), Stale> {
        recorded!(self.set_settlement_control(settlement, control));
        let mut present = self.present_in(settlement)?;
        present.retain(|npc| !self.players.contains(npc));
        if control != Control::Dormant {
            present
                .iter()
                .filter(|npc| !self.is_awake(**npc))
                .try_for_each(|npc| self.character(*npc).and(self.fetch_commitments(*npc)))?;
        }
        for npc in present {
            let is_player = self.tenant(npc)?.absence().is_some_and(|absence| absence.player);
            let wakes_as_player = is_player && control != Control::Dormant;
            self.set_control(npc, if wakes_as_player { Control::Player } else { control })?;
        }
        Ok(())
    }

    /// Lets `span` pass with all who are off-screen dormant, and wakes them again. Its cost hardly depends on
    /// the span. Living a day and passing over a month, in turn, bakes decades coarsely.
    ///
    /// If paging fails, time stops where it has got to, and anyone who cannot be read stays dormant.
    pub fn pass_over(&mut self, span: GameTime) -> Result<StepReport, StepError> {
        // Not recorded: its parts are.
        self.check_step(self.now() + span, Budget::UNLIMITED)?;
        let all = self.frozen.roster.iter();
        let away = Vec::from_iter(all.filter(|npc| self.control(*npc) == Ok(Control::OffScreen)));
        let hand_all = |world: &mut Self, control| {
            let failures = away.iter().filter_map(|npc| match world.set_control(*npc, control) {
                Err(Stale::Paging(error)) => Some(StepError::from(error)),
                _ => None,
            });
            failures.reduce(|first, _| first).map_or(Ok(()), Err)
        };
        let lived = hand_all(self, Control::Dormant).and_then(|()| self.live(span));
        hand_all(self, Control::OffScreen).and(lived)
    }

    pub(crate) fn present_in(&self, settlement: SettlementId) -> Result<Vec<NpcId>, Stale> {
        Ok(self.stage(settlement)?.bodies().map(|(npc, _)| npc).collect())
    }

    /// Makes `npc` dormant, unless they are. It reads nothing.
    pub(crate) fn lull(&mut self, npc: NpcId) -> Result<(), Stale> {
        if self.is_awake(npc) {
            self.put_to_sleep(npc)?;
            self.note_leaving(self.settlement_of(npc)?);
            self.paging.pager.trim();
        }
        Ok(())
    }

    /// The part of that which concerns them alone.
    pub(crate) fn put_to_sleep(&mut self, npc: NpcId) -> Result<(), Stale> {
        let Some(character) = self.tenant(npc)?.awake() else { return Ok(()) };
        let (identity, watched) = (character.mind.identity(), character.watched);
        let (since, body) = (self.now(), self.body(npc)?);
        let absence = Absence {
            since,
            identity,
            place: body.place(),
            held_until: GameTime::ZERO,
            coins: body.coins,
            animal: body.animal,
            player: body.player,
            watched,
        };
        self.society.set_dormant(since, npc, true).map_err(Stale::of_ties(npc))?;
        let (stage, setting) = self.stage_mut(absence.place.settlement())?;
        stage.lull(npc, [identity.home, identity.work], &setting);
        self.ledger.timers.cancel(npc.slot() as u32);
        self.players.remove(&npc);
        self.rethink_commitments(npc);

        if let Some(Tenant::Awake(character)) = self.residents.slot(npc.slot()).tenant.take() {
            let mut character = Arc::unwrap_or_clone(character);
            character.mind.engage(None);
            character.mind.break_off();
            self.pack(character, absence);
        }
        Ok(())
    }

    /// Leaves `character` and their ties with the pager.
    pub(crate) fn pack(&mut self, mut character: Character, absence: Absence) {
        self.paging.is_active = true;
        character.detach(&self.paging.pager);
        character.blobs.iter().for_each(Blob::demote);
        let Character { key, name, mind, blobs, .. } = character;
        let (npc, mind) = (absence.identity.id, self.paging.blob(&mind.record()));
        let lot = [mind].into_iter().chain(blobs).collect();
        let dormant = Dormant { key, name, absence, lot };
        self.residents.slot(npc.slot()).tenant = Some(Tenant::Dormant(Arc::new(dormant)));
        self.put_away_npc(npc);
    }

    /// Someone who is awake, or who is now woken. Unless they were dormant, their pages are not fetched.
    pub(crate) fn rouse(&mut self, npc: NpcId) -> Result<&mut Character, Stale> {
        if let Some(absence) = self.tenant(npc)?.absence() {
            let held = Vec::from_iter(held_by(&self.character(npc)?.mind, self.now()));
            for account in held {
                self.reopen(account.event, absence.place.settlement())?;
            }
            let (now, place, who) =
                (self.now(), self.assumed_place(absence, self.now()), absence.identity);
            self.society.set_dormant(now, npc, false).map_err(Stale::of_ties(npc))?;
            let (stage, setting) = self.stage_mut(place.settlement())?;
            stage.rouse(npc, place, [who.home, who.work], &setting);
            if let Some(body) = stage.body_mut(npc).filter(|_| absence.player) {
                body.set_driven(true, &setting);
                body.player = true;
                self.players.insert(npc);
            }
            let resident = self.residents.slot(npc.slot());
            resident.tenant = resident.copy.take().map(|copy| Tenant::Awake(copy.character.into()));
            if absence.held_until > absence.since {
                self.awake_mut(npc)?.mind.start_afresh();
            }
            self.wake(npc, now, Urgency::Routine);
            self.rethink_commitments(npc);
        }
        self.awake_mut(npc)
    }

    /// `dormant` as they would be if woken now. Their ties, their events and their stage are read too.
    pub(crate) fn caught_up(&self, dormant: &Dormant) -> Result<Likeness, Stale> {
        let npc = dormant.absence.identity.id;
        self.paging.note(Owner::Npc(npc));
        self.body(npc)?;
        self.society.circle(npc).map_err(Stale::of_ties(npc))?;
        let mut character = dormant.unpack(Blob::fetch)?;
        character.mind.catch_up(self.lapse(dormant.absence), &self.frozen.catalog);
        Ok(Likeness { accounts: self.gather_accounts(&character.mind)?, character })
    }

    /// Has someone dormant stay at a place until a time, or as of `now`, be free to leave.
    /// If that is another settlement, both stages have been read.
    pub(crate) fn hold_dormant(
        &mut self,
        npc: NpcId,
        stay: Option<(PlaceId, GameTime)>,
        now: GameTime,
    ) -> Result<(), Stale> {
        let Some(mut absence) = self.tenant(npc)?.absence() else { return Ok(()) };
        let (left, haunts) = (absence.place, [absence.identity.home, absence.identity.work]);
        (absence.place, absence.held_until) = stay.unwrap_or((left, absence.held_until.min(now)));
        if absence.place.settlement() != left.settlement() {
            let (stage, setting) = self.stage_mut(left.settlement())?;
            stage.rouse(npc, left, haunts, &setting);
            if let Some(body) = stage.withdraw(npc, absence.place) {
                self.land(npc, body);
            }
            let (stage, setting) = self.stage_mut(absence.place.settlement())?;
            stage.lull(npc, haunts, &setting);
            absence.coins = self.body(npc)?.coins;
        }
        if let Some(Tenant::Dormant(dormant)) = &mut self.residents.slot(npc.slot()).tenant {
            Arc::make_mut(dormant).absence = absence;
        }
        Ok(())
    }

    /// Where someone dormant is taken to be at a `time`.
    pub(crate) fn assumed_place(&self, absence: Absence, time: GameTime) -> PlaceId {
        let lapse = Lapse { now: time, ..self.lapse(absence) };
        // Until the very end, so that the review which frees them still finds them there.
        if time <= absence.held_until { absence.place } else { lapse.place(absence.place) }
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
