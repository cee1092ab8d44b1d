//! Things that happen, who sees them, and the stories that are told instead.

use std::collections::BTreeMap;
use townsfolk_mind::Percept;

use townsfolk_core::{EventId, NpcId, Part, Parts};
use townsfolk_memory::{Account, Source};

use crate::events::{TruePart, Truth, onlookers};
use crate::{EventDef, EventError, Glimpse, Stale, World};

impl World {
    /// Records an event, and has the stage work out who sees how much of it.
    ///
    /// That goes by where people are, whether they are awake or indoors, and the reach that content
    /// gives each part's kind. It does not reach into other settlements, or those who are dormant,
    /// but it wakes a settlement in which all are, and a victim who is at the place.
    pub fn happen(&mut self, def: EventDef) -> Result<EventId, EventError> {
        recorded!(self.happen(def));
        let truth = def.resolve(self.context(), &self.places)?;
        let mut woken = Vec::new();
        for TruePart { part, .. } in &truth {
            let Some(place) = part.place else { continue };
            if self.places.stage(place.settlement())?.is_dormant() {
                woken.extend(self.places.everyone_in(place.settlement())?);
            }
            woken.extend(part.victim.filter(|victim| self.place_of(*victim) == Ok(place)));
        }
        let seen = self.onlookers(self.events.next_id(), &truth)?;
        self.fetch_minds(woken.iter().copied().chain(seen.into_iter().map(|(npc, _)| npc)))?;

        let event = self.enter_event(&truth, &woken)?;
        for (npc, parts) in self.onlookers(event, &truth)? {
            self.teach(npc, Account::own(event, parts, self.now), Source::Seen)?;
        }
        Ok(event)
    }

    /// Records an event that so far only its doers know of, for the game to say who
    /// [witnessed](Self::witness) it. It lasts while anyone remembers it, or else to the next step.
    pub fn record(&mut self, def: EventDef) -> Result<EventId, EventError> {
        recorded!(self.record(def));
        self.enter_event(&def.resolve(self.context(), &self.places)?, &[])
    }

    /// Each of `witnesses` saw all of `event`, and knows it from now on. One whom it killed is passed over.
    pub fn witness(&mut self, event: EventId, witnesses: &[NpcId]) -> Result<(), EventError> {
        recorded!(self.witness(event, witnesses));
        witnesses.iter().try_for_each(|npc| self.can_witness(event, *npc).map(drop))?;
        witnesses.iter().try_for_each(|npc| self.glimpse(event, *npc, Glimpse::whole()))
    }

    /// `npc` made out this much of `event`, and knows it from now on.
    pub fn glimpse(
        &mut self,
        event: EventId,
        npc: NpcId,
        glimpse: Glimpse,
    ) -> Result<(), EventError> {
        recorded!(self.glimpse(event, npc, glimpse));
        if self.can_witness(event, npc)?
            && let Some((account, source)) =
                glimpse.of(event, self.events.truth(event)?, self.now)?
        {
            self.teach(npc, account, source)?;
        }
        Ok(())
    }

    /// `liar` makes up that `event` went as `story` says, and tells that in place of what they know.
    ///
    /// It spreads as other gossip does: when they meet someone, and talk.
    pub fn lie(&mut self, liar: NpcId, event: EventId, story: EventDef) -> Result<(), EventError> {
        recorded!(self.lie(liar, event, story));
        // Unless the story says when it happened, it keeps the true time.
        let time = self.events.truth(event)?.first().map(|it| (it.part.time, it.part.earlier));
        let time = time.filter(|_| story.is_now());
        let mut parts = Parts::from_iter(
            story.resolve(self.context(), &self.places)?.into_iter().map(|it| it.part),
        );
        if let Some(time) = time {
            parts.iter_mut().for_each(|part| (part.time, part.earlier) = time);
        }
        Ok(self.with_thinker(liar, |mind| mind.lie(event, parts))?)
    }

    /// `liar` starts telling what they believe of `event`, but with `scapegoat` as the doer of their
    /// own parts in it, or else of its first. False if they believe nothing of it.
    pub fn frame(&mut self, liar: NpcId, event: EventId, scapegoat: NpcId) -> Result<bool, Stale> {
        recorded!(self.frame(liar, event, scapegoat));
        self.npcs.check_exists(scapegoat)?;
        self.with_thinker(liar, |mind| mind.frame(event, scapegoat))
    }

    /// `liar` makes up an event that never happened.
    pub fn invent(&mut self, liar: NpcId, story: EventDef) -> Result<EventId, EventError> {
        recorded!(self.invent(liar, story));
        self.mind(liar)?;
        story.resolve(self.context(), &self.places)?;
        let event = self.events.record(Truth::default()).ok_or(EventError::Full)?;
        self.lie(liar, event, story).map(|()| event)
    }

    /// `npc` takes back what they have said of `event`, and says no more of it. The retraction spreads
    /// as gossip, and whoever hears it drops the accounts that began with `npc`.
    ///
    /// False if they know nothing of it, or have kept it all secret.
    pub fn retract(&mut self, npc: NpcId, event: EventId) -> Result<bool, Stale> {
        recorded!(self.retract(npc, event));
        self.with_thinker(npc, |mind| mind.retract(event))
    }

    /// What really happened, part by part. It is empty for an event that was invented.
    pub fn event(&self, event: EventId) -> Result<Vec<Part>, Stale> {
        Ok(self.events.truth(event)?.iter().map(|true_part| true_part.part).collect())
    }

    /// The events that have not been forgotten by everyone, oldest first.
    pub fn events(&self) -> impl Iterator<Item = EventId> {
        self.events.ids()
    }

    /// Who holds any account of `event`, true or not, in order of id. No mind is read for this.
    ///
    /// It is empty for an event that everyone has forgotten.
    pub fn who_knows(&self, event: EventId) -> Result<Vec<NpcId>, Stale> {
        self.events.who_knows(event, self.now)
    }

    /// Has `npc` take in `account` at once. The dead learn nothing.
    pub(super) fn teach(
        &mut self,
        npc: NpcId,
        account: Account,
        source: Source,
    ) -> Result<(), Stale> {
        if self.is_dead(npc) {
            return Ok(());
        }
        self.woken_mind(npc)?;
        let settlement = self.npcs.settlement_of(npc)?;
        let account = self.events.give(npc, settlement, account, self.now)?;

        let learnt = self.with_thinker(npc, |mind| mind.learn(account, source));
        if let Err(Stale::Paging(_)) = learnt {
            // Only a step reads a page this late. The account waits in their inbox, and is taken in at their next thought.
            self.say_to(npc, Percept::Account { account, source }, self.now)?;
        }
        learnt
    }

    /// Wakes the `woken`, records `truth`, gives each doer the parts that they did, and kills those whom it kills.
    fn enter_event(&mut self, truth: &[TruePart], woken: &[NpcId]) -> Result<EventId, EventError> {
        let mut deeds = BTreeMap::<NpcId, Parts>::new();
        for TruePart { part, .. } in truth {
            part.doer.into_iter().for_each(|doer| deeds.entry(doer).or_default().push(*part));
        }
        let slain = Vec::from_iter(self.slain_by(truth));
        self.fetch_minds(deeds.keys().copied().chain(slain.iter().map(|(victim, _)| *victim)))?;

        let scenes = truth.iter().filter_map(|it| it.part.place);
        scenes.into_iter().try_for_each(|scene| self.fetch_settlement(scene.settlement()))?;
        let truth = Truth::from(truth);
        let event = self.events.record(truth.clone()).ok_or(EventError::Full)?;
        woken.iter().try_for_each(|npc| self.activate(*npc))?;
        for (doer, parts) in deeds {
            self.teach(doer, Account::own(event, parts, self.now), Source::Seen)?;
        }
        truth.iter().try_for_each(|it| self.chronicle_part(event, it.part, None))?;
        slain.into_iter().try_for_each(|(victim, by)| self.slay(victim, by))?;
        self.leave_traces(event, &truth)?;
        Ok(event)
    }

    /// The victim of each fatal part of `truth`, with its doer.
    fn slain_by(&self, truth: &[TruePart]) -> impl Iterator<Item = (NpcId, Option<NpcId>)> {
        let fatal = truth.iter().filter(|true_part| self.defs.is_fatal(true_part.part.kind));
        fatal.filter_map(|true_part| Some((true_part.part.victim?, true_part.part.doer)))
    }

    /// Reads the mind of `npc`, who is to witness `event`. False if the event has killed them.
    fn can_witness(&self, event: EventId, npc: NpcId) -> Result<bool, Stale> {
        let is_slain = |truth| self.slain_by(truth).any(|(victim, _)| victim == npc);
        match self.fetch_mind(npc) {
            Err(Stale::Dead(_)) if is_slain(self.events.truth(event)?) => Ok(false),
            other => other.map(|()| true),
        }
    }

    /// Reads the minds of those of `npcs` who are alive.
    fn fetch_minds(&self, npcs: impl Iterator<Item = NpcId>) -> Result<(), Stale> {
        npcs.filter(|npc| !self.is_dead(*npc)).try_for_each(|npc| self.fetch_mind(npc))
    }

    fn onlookers(&self, event: EventId, truth: &[TruePart]) -> Result<Vec<(NpcId, Parts)>, Stale> {
        let places = truth.iter().filter_map(|true_part| true_part.part.place);
        let stages: Vec<_> =
            places.map(|it| self.places.stage(it.settlement())).collect::<Result<_, _>>()?;
        Ok(onlookers(event, truth, &stages, &self.stage_context(), self.defs.rules(), usize::MAX))
    }
}
