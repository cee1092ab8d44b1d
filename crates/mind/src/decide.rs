//! The routine proposes a goal, and the plan turns it into the next action.

use townsfolk_core::{Action, GameTime, Meter};
use townsfolk_planner::{Next, Plan};

use crate::beliefs::Outlook;
use crate::mind::{Pursuit, Stance};
use crate::routine::Timetable;
use crate::think::Thinker;
use crate::verbs::Meaning;
use crate::{Archetype, Goal};

/// How long past its slot a goal may run, so that a late breakfast still gets eaten.
const GRACE: GameTime = GameTime::hours(1);
/// How long someone with nothing at all to do waits before thinking again.
const IDLE: GameTime = GameTime::minutes(20);

impl<'a> Thinker<'a> {
    /// Works towards the next action, as far as `meter` allows.
    pub(crate) fn decide(&mut self, meter: &mut Meter) {
        let Some(archetype) = self.archetype() else {
            return self.act(Action::Wait { lasts: IDLE });
        };
        let now = self.at.now;
        let overrun = if self.state.pursuit == Pursuit::Routine { GRACE } else { GameTime::ZERO };
        if self.state.slot.is_none() || now >= self.state.slot_ends + overrun {
            self.begin_next_slot(archetype);
        }

        // Paid here as well as in the planner, so that a run of empty goals cannot go on for free.
        while meter.pay(1) {
            let mut plan = std::mem::take(&mut self.state.plan);
            let mut outlook =
                Outlook { memory: self.memory, state: self.state, at: self.at, rng: &mut self.rng };
            let next = plan.advance(&self.at.rules.domain, &mut outlook, meter);
            self.state.plan = plan;
            match next {
                Next::Paused => return,
                Next::Act(verb, args) => match self.meaning(verb, &args) {
                    Meaning::Do(action) => return self.act(action),
                    Meaning::AlreadySo => {}
                    Meaning::Impossible => self.state.plan.fail(),
                    Meaning::GiveUp => self.state.plan.give_up(),
                },
                _ if now >= self.state.slot_ends => self.begin_next_slot(archetype),
                end => {
                    let (thwarted, fruitful) = match self.state.pursuit {
                        Pursuit::Routine => (end != Next::Done, true),
                        Pursuit::Pastime { thwarted, acted } => {
                            (thwarted, acted && end == Next::Done)
                        }
                    };
                    self.begin(
                        archetype.pastime.as_ref(),
                        Pursuit::Pastime { thwarted, acted: false },
                    );
                    if !fruitful {
                        return self
                            .act(Action::Wait { lasts: IDLE.min(self.state.slot_ends - now) });
                    }
                }
            }
        }
    }

    /// Something has turned up, so a goal that failed in this slot gets another try.
    pub(crate) fn try_again(&mut self) {
        let Pursuit::Pastime { thwarted: true, .. } = self.state.pursuit else { return };
        let slot = self
            .archetype()
            .zip(self.state.slot)
            .and_then(|(archetype, slot)| self.timetable(archetype).slot(slot));
        self.begin(slot.map(|slot| &slot.goal), Pursuit::Routine);
        if self.state.stance == (Stance::Acting { can_break_off: true }) {
            self.state.stance = Stance::Deciding;
        }
    }

    /// Slots are taken in turn, however late, and skipped only once their grace has run out too.
    fn begin_next_slot(&mut self, archetype: &'a Archetype) {
        let (timetable, now) = (self.timetable(archetype), self.at.now);
        let number = match self.state.slot.map(|last| last.saturating_add(1)) {
            Some(next) if now < timetable.start(next.saturating_add(1)) + GRACE => next,
            Some(next) => timetable.number_at(now - GRACE).max(next),
            None => timetable.number_at(now),
        };
        self.state.slot = Some(number);
        self.state.slot_ends = timetable.start(number.saturating_add(1));
        self.begin(timetable.slot(number).map(|slot| &slot.goal), Pursuit::Routine);
    }

    fn begin(&mut self, goal: Option<&Goal>, pursuit: Pursuit) {
        match goal {
            Some(goal) => self.state.plan.begin(goal.task, goal.args.as_slice().into()),
            None => self.state.plan = Plan::default(),
        }
        self.state.pursuit = pursuit;
        self.state.in_hand = None;
        self.state.enquiries.clear();
    }

    fn act(&mut self, action: Action) {
        if let Action::Perform { deed, .. } = action
            && self.at.catalog.deed(deed).is_some_and(|deed| deed.sleep)
        {
            self.state.consolidate_by = self.at.now;
            self.memory.focus([]);
        }
        if let Pursuit::Pastime { acted, .. } = &mut self.state.pursuit {
            *acted = true;
        }
        let can_break_off = matches!(action, Action::Wait { .. } | Action::Perform { .. });
        self.state.stance = Stance::Acting { can_break_off };
        self.thought.action = Some(action);
    }

    fn archetype(&self) -> Option<&'a Archetype> {
        self.at.rules.archetype(self.state.me.archetype)
    }

    fn timetable(&self, archetype: &'a Archetype) -> Timetable<'a> {
        Timetable { routine: &archetype.routine, seed: self.at.seed, npc: self.state.me.id }
    }
}
