//! Ruling on a scripted deed: whether its conditions are true, and which of its outcomes it has.
//!
//! A mind chose the deed on what it believes. Here the truth decides. Only what is in the doer's own head, such as
//! their mood or their ties, is asked of the mind.

use rand::RngExt;
use townsfolk_core::{
    DeedId, Failure, Holder, NpcId, Obstacle, Outcome, PlaceId, Purpose, Rng, TravelTimes,
};
use townsfolk_mind::{DeedScript, Identity, Measure, Resolved, TaskCall, TaskValue, Test};
use townsfolk_scheduler::Urgency;

use crate::exchanges::Opening;
use crate::{Stale, World};

/// One character's deed, as it is being ruled on.
#[derive(Clone)]
pub(super) struct Doing {
    pub(super) doer: Identity,
    pub(super) place: PlaceId,
    /// Its arguments, and then any place that it has built.
    pub(super) args: Vec<TaskValue>,
    /// Whether the game drives the doer. It then knows better who is within reach, and its bans do not bind it.
    pub(super) is_driven: bool,
    pub(super) setting: Setting,
}

/// What has brought a deed's effects about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    /// A deed, which reaches only those who are there.
    Deed,
    /// An exchange. Those in it have met, and it binds them even if one has since walked off.
    Exchange,
    /// A broken promise. It has no scene, and only those in it know.
    Apart,
}

impl World {
    /// Fails the scripted deed that `npc` has just begun, if its conditions are not true. They would otherwise spend
    /// its whole length on someone who is not there.
    pub(crate) fn rule_on_start(&mut self, npc: NpcId) -> Result<(), Stale> {
        let defs = std::sync::Arc::clone(&self.defs);
        if let Some((deed, script, doing)) = self.scripted_deed(npc, &defs)?
            && let Some(failure) = self.unmet(deed, script, &doing)?
        {
            let now = self.now;
            self.body_mut(npc)?.conclude(Outcome::Failed(failure), now);
            self.think_by(npc, now, Urgency::Routine)?;
        }
        Ok(())
    }

    /// Ends the scripted deed that `npc` is at. It has all its effects or none, and they learn which later in this step.
    pub(crate) fn rule_on_end(&mut self, npc: NpcId) -> Result<(), Stale> {
        let (defs, now) = (std::sync::Arc::clone(&self.defs), self.now);
        // Their timer is set first, so that not even a failed read can leave them without one.
        let urgency =
            if self.body(npc)?.is_driven() { Urgency::Pressing } else { Urgency::Routine };
        self.think_by(npc, now, urgency)?;
        if let Some((deed, script, mut doing)) = self.scripted_deed(npc, &defs)? {
            let serial = self.body(npc)?.doing().map_or(0, |it| it.serial);
            let draw =
                Rng::new(self.seed(), npc.to_bits(), Purpose::Outcome, serial.into()).random();
            let effects = script.outcome(draw).map_or(&[][..], |outcome| &outcome.effects);
            let mut failure = self.unmet(deed, script, &doing)?;
            failure = failure.or(self.hindrance(effects.iter().map(|effect| (effect, &doing)))?);
            let (stage, stage_context) = self.stage_mut(doing.place.settlement())?;
            match failure.or_else(|| stage.carry_out(npc, &stage_context).err()) {
                Some(failure) => self.body_mut(npc)?.conclude(Outcome::Failed(failure), now),
                None => {
                    effects.iter().try_for_each(|effect| self.take_effect(effect, &mut doing))?;
                    if defs.rules().exchanges.contains_key(&deed) {
                        self.open_exchange(deed, &doing, Opening { asker: npc, deed }, 0)?;
                    }
                }
            }
        }
        if let Ok(settlement) = self.npcs.settlement_of(npc) {
            self.timers.wake(settlement.0, npc.slot() as u32, now.as_millis(), urgency);
        }
        Ok(())
    }

    /// What `npc` is doing at `place`, with these `args`.
    pub(super) fn doing_in(
        &self,
        setting: Setting,
        npc: NpcId,
        place: PlaceId,
        args: Vec<TaskValue>,
    ) -> Result<Doing, Stale> {
        let (doer, is_driven) = (self.npcs.state(npc)?.identity(), self.body(npc)?.is_driven());
        Ok(Doing { doer, place, args, is_driven, setting })
    }

    /// `args` as they are for the doer. `None` if one stands for nothing.
    pub(super) fn resolve(&self, doing: &Doing, args: &[TaskValue]) -> Option<Resolved> {
        self.namesakes.constants().resolve(doing.doer, doing.place, args)
    }

    /// The arguments of `call` as they are for the doer. `None` if one stands for nothing.
    pub(super) fn bound<W>(&self, call: &TaskCall<W>, doing: &Doing) -> Option<Resolved> {
        self.resolve(doing, &call.bind(&doing.args)?)
    }

    /// Whether `who` is alive, and up and about where the deed is done.
    pub(super) fn is_at_hand(&self, doing: &Doing, who: NpcId) -> bool {
        let is_there = || self.present_at(doing.place).is_ok_and(|present| present.contains(&who));
        self.npcs.roster().is_alive(who)
            && (doing.is_driven || doing.setting != Setting::Deed || is_there())
    }

    /// The scripted deed that `npc` is at, unless it has failed.
    fn scripted_deed<'d>(
        &self,
        npc: NpcId,
        defs: &'d crate::defs::Definitions,
    ) -> Result<Option<(DeedId, &'d DeedScript, Doing)>, Stale> {
        let body = self.body(npc)?;
        let under_way =
            body.doing().filter(|it| it.verdict.is_none_or(|verdict| verdict == Outcome::Done));
        let Some((deed, args)) = under_way.and_then(|it| it.action.deed()) else { return Ok(None) };
        let args = args.iter().filter_map(|value| self.task_value(value)).collect();
        let doing = self.doing_in(Setting::Deed, npc, body.place(), args)?;
        Ok(defs.rules().scripts.get(&deed).map(|script| (deed, script, doing)))
    }

    /// How the first of a deed's conditions that is not true makes it fail.
    pub(super) fn unmet(
        &self,
        deed: DeedId,
        script: &DeedScript,
        doing: &Doing,
    ) -> Result<Option<Failure>, Stale> {
        if let Some(failure) = self.hindrance_to_asking(deed, doing)? {
            return Ok(Some(failure));
        }
        for condition in &script.when {
            let test = condition.test.word;
            let args = self.bound(&condition.test, doing);
            if args
                .map_or(Ok(false), |args| self.is_true(doing, test, &args, condition.expected))?
                != condition.expected
            {
                return Ok(Some(match test {
                    Test::Proposed if !condition.expected => Failure::TooSoon,
                    _ if !condition.expected => Failure::Unmet,
                    Test::Sees | Test::SeesThing => Failure::NotThere,
                    Test::Holds | Test::HoldsThing => Failure::Lacking,
                    Test::HasCoins => Failure::TooDear,
                    _ => Failure::Unmet,
                }));
            }
        }
        Ok(None)
    }

    /// The game is taken at its word that someone is at hand only if that is `hoped` for.
    fn is_true(
        &self,
        doing: &Doing,
        test: Test,
        args: &[TaskValue],
        hoped: bool,
    ) -> Result<bool, Stale> {
        use TaskValue::{Person, Place, Thing};
        let (npc, map, view) = (doing.doer.id, self.places.world_map(), self.view(doing.doer.id)?);
        let (mind, circle, at) =
            (self.mind_on_demand(npc)?, self.circle(npc)?, self.situation(npc, &view)?);
        let company = self
            .present_at(doing.place)?
            .iter()
            .copied()
            .filter(|who| *who != npc && !self.npcs.is_animal(*who));
        let is_closed = |place| {
            [Obstacle::Closed(place), Obstacle::Destroyed(place)]
                .iter()
                .any(|it| self.obstacles().contains(it))
        };
        let is_closed_or_shut = |place| {
            is_closed(place)
                || map.is_within_hours(place, self.now, &at.catalog.calendar) == Some(false)
        };
        let is_true = match (test, args) {
            (Test::Sees, &[Person(who)]) if hoped => self.is_at_hand(doing, who),
            (Test::Sees, &[Person(who)]) => self.present_at(doing.place)?.contains(&who),
            (Test::SeesThing, &[Thing(thing, _)]) => {
                self.thing(thing).is_ok_and(|it| it.holder == Holder::Place(doing.place))
            }
            (Test::Alone, []) => company.eq([]),
            (Test::AloneWith, &[Person(who)]) => company.eq([who]),
            (Test::Closed, &[Place(place)]) => is_closed(place),
            (Test::Open, &[Place(place)]) => !is_closed_or_shut(place),
            (Test::CanReach, &[Place(place)]) => {
                map.time_around(doing.place, place, self.obstacles()).is_some()
            }
            (Test::Compare(comparison), _) => {
                comparison.holds(args, |measure, args| match measure {
                    Measure::Var => at
                        .variable(args)
                        .and_then(|(holder, var)| self.true_level(holder, var).ok()),
                    _ => mind.measure(circle, &at, measure, args),
                })
            }
            _ => mind.holds(circle, &at, test, args),
        };
        Ok(mind.memory().check_reads().map(|()| is_true)?)
    }
}
