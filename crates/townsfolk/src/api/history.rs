//! The history level, at which days or seasons pass at a stride.

use rand::RngExt;
use townsfolk_core::{Action, EventId, GameTime, NpcId, Part, PlaceId, Purpose, Rng};
use townsfolk_memory::{Account, Source};
use townsfolk_mind::{Identity, Percept, Sketch};
use townsfolk_scheduler::Urgency;

use crate::events::TruePart;
use crate::world::step::next_turn;
use crate::{Budget, Control, NewsKind, Stale, StepError, StepReport, World};

/// The longest stride, in days.
const LONGEST: u64 = 365;

impl World {
    /// How much time passes at once at the [history level](Control::History).
    pub fn stride(&self) -> GameTime {
        GameTime::days(self.stride.into())
    }

    /// Sets the [stride](Self::stride) to a whole number of days. It is three at first, which keeps close to living in full. Each stride costs
    /// about the same whatever its length, so a century is baked in strides of half a year. Each character changes over at
    /// their next turn.
    pub fn set_stride(&mut self, stride: GameTime) -> Result<(), StepError> {
        recorded!(self.set_stride(stride));
        if !(1..=LONGEST).contains(&stride.as_days()) || stride.time_of_day() != GameTime::ZERO {
            return Err(StepError::Stride(stride));
        }
        self.stride = stride.as_days() as u16;
        Ok(())
    }

    /// Lives through `span` with all who are off-screen at the history level, and then hands them back. Travellers go home first.
    ///
    /// Two calls that meet at a midnight give the same world as one. To spread the work over frames, use
    /// [`set_settlement_control`](Self::set_settlement_control) and [`skip_towards`](Self::skip_towards).
    pub fn live_as_history(&mut self, span: GameTime) -> Result<StepReport, StepError> {
        // Not recorded: its parts are.
        self.check_step(self.now + span, Budget::UNLIMITED)?;
        let at = |world: &Self, control| {
            Vec::from_iter(
                world.npcs.roster().iter().filter(|npc| world.control(*npc) == Ok(control)),
            )
        };
        let hand_over = |world: &mut Self, to_history, npcs: &[NpcId]| match world
            .hand_over_to_history(to_history, npcs)
        {
            Err(Stale::Paging(error)) => Err(StepError::from(error)),
            _ => Ok(()),
        };
        // A settlement that the game has put at this level stays there, with any who are born in it.
        let settled = at(self, Control::History)
            .into_iter()
            .filter_map(|npc| self.npcs.settlement_of(npc).ok());
        let (settled, away) =
            (std::collections::BTreeSet::from_iter(settled), at(self, Control::OffScreen));
        let lived = hand_over(self, true, &away).and_then(|()| self.live(span));
        let mut back = at(self, Control::History);
        back.retain(|npc| {
            away.binary_search_by_key(&npc.slot(), |it| it.slot()).is_ok()
                || self.npcs.settlement_of(*npc).is_ok_and(|it| !settled.contains(&it))
        });
        hand_over(self, false, &back).and(lived)
    }

    /// Moves `npcs` to the history level together, or back.
    pub(crate) fn hand_over_to_history(
        &mut self,
        to_history: bool,
        npcs: &[NpcId],
    ) -> Result<(), Stale> {
        recorded!(self.hand_over_to_history(to_history, npcs));
        for &npc in npcs {
            let (home, settlement) =
                (self.npcs.state(npc)?.identity().home, self.npcs.settlement_of(npc)?);
            if to_history && home.settlement() != settlement {
                self.move_to(npc, home)?;
            }
            // With every timer gone first, nothing is left to show that time was ever stopped here.
            self.timers.cancel(self.npcs.settlement_of(npc)?.0, npc.slot() as u32);
        }
        npcs.iter().try_for_each(|npc| self.set_in_history(*npc, to_history))
    }

    pub(crate) fn is_in_history(&self, npc: NpcId) -> bool {
        self.npcs.is_awake(npc) && self.body(npc).is_ok_and(|body| body.is_in_history())
    }

    /// Puts someone who is awake at the history level, or takes them off it. What they were doing is dropped.
    pub(crate) fn set_in_history(&mut self, npc: NpcId, in_history: bool) -> Result<(), Stale> {
        let (now, settlement) = (self.now, self.npcs.settlement_of(npc)?);
        let Identity { home, work, .. } = self.npcs.state(npc)?.identity();
        if in_history {
            self.mind_mut(npc)?.begin_strides(now);
            self.npcs.set_player(npc, false);
        }
        let (stage, stage_context) = self.stage_mut(settlement)?;
        stage.set_in_history(npc, in_history, [home, work], &stage_context);
        self.timers.cancel(settlement.0, npc.slot() as u32);
        let due = if in_history { next_turn(npc, self.stride, now) } else { now };
        if !(in_history && self.npcs.is_animal(npc)) {
            self.timers.wake(settlement.0, npc.slot() as u32, due.as_millis(), Urgency::Routine);
        }
        self.commitments.review_by(npc, now);
        Ok(())
    }

    /// Has what `npc` has sketched in a stride happen. The onlookers are drawn from their `company`.
    pub(crate) fn fill_in(
        &mut self,
        npc: NpcId,
        sketches: &[Sketch],
        mut company: Vec<NpcId>,
    ) -> Result<(), Stale> {
        let mut rng = Rng::new(self.seed(), npc.to_bits(), Purpose::Witness, self.now.as_millis());
        for sketch in sketches {
            match sketch.action {
                Action::Cause { event_kind, to } if to.is_none_or(|it| self.is_in_history(it)) => {
                    let mut part = Part::new(event_kind, self.now);
                    (part.doer, part.victim, part.place) =
                        (Some(npc), to, Some(self.scene_of(npc, sketch, &mut rng)?));
                    if self.is_a(event_kind, townsfolk_core::Concept::EVENT)
                        && !self.places.map().directives().forbids(&part, self.defs.catalog())
                    {
                        self.enact(part, rng.draw(&mut company, sketch.onlookers.into(), |_| 1.0))?;
                    }
                }
                Action::PerformWith { deed, args, .. } => {
                    let args = args.iter().filter_map(|it| self.task_value(it)).collect();
                    self.propose_in_stride(npc, deed, args)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Records an event that no stage has seen. Those in it know of it, and each of the `onlookers` notices what its kind allows.
    pub(crate) fn enact(
        &mut self,
        part: Part,
        onlookers: &[NpcId],
    ) -> Result<Option<EventId>, Stale> {
        let Some(event) = self.events.record([TruePart { part, masked: false }].into()) else {
            return Ok(None);
        };
        part.doer
            .into_iter()
            .for_each(|doer| self.emit(doer, NewsKind::Caused { event, kind: part.kind }));
        self.chronicle_part(event, part, None)?;
        if let Some(victim) = part.victim.filter(|_| self.defs.is_fatal(part.kind)) {
            self.slay(victim, part.doer)?;
        }
        let (presence, parties) =
            (self.defs.catalog().concepts.presence(part.kind), [part.doer, part.victim]);
        let (noticed, recognised) = (presence.noticed, presence.recognised);
        let mut rng = Rng::new(self.seed(), 0, Purpose::Witness, event.0.into());
        let others = onlookers.iter().copied().filter(|npc| !parties.contains(&Some(*npc)));
        for npc in parties.into_iter().flatten().chain(others) {
            let notices = parties.contains(&Some(npc)) || rng.random::<f32>() < noticed;
            let mut made_out = part;
            made_out.doer =
                part.doer.filter(|doer| *doer == npc || rng.random::<f32>() < recognised);
            if notices && self.npcs.is_awake(npc) {
                let account = Account::own(event, [made_out].into(), self.now);
                let account =
                    self.events.give(npc, self.npcs.settlement_of(npc)?, account, self.now)?;
                self.say_to(npc, Percept::Account { account, source: Source::Seen }, self.now)?;
            }
        }
        Ok(Some(event))
    }

    /// A place of the kind that `sketch` names, in the settlement that `npc` is in, or else where they work.
    fn scene_of(&self, npc: NpcId, sketch: &Sketch, rng: &mut Rng) -> Result<PlaceId, Stale> {
        let (work, here) = (self.npcs.state(npc)?.identity().work, self.place_of(npc)?);
        let fitting = sketch.at.into_iter().flat_map(|kind| {
            self.places
                .world_map()
                .places(here.settlement())
                .filter(move |(_, it)| self.is_a(it.kind, kind))
        });
        let fitting = Vec::from_iter(fitting.map(|(place, _)| place));
        Ok(rng.choose(&fitting).copied().unwrap_or(if work.settlement() == here.settlement() {
            work
        } else {
            here
        }))
    }
}
