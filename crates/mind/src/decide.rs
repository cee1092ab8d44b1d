//! The routine proposes a goal, and the plan turns it into the next action.

use townsfolk_core::{Action, GameTime, Meter, Part};
use townsfolk_planner::{Domain, Next, Plan, Review};

use crate::beliefs::Outlook;
use crate::mind::{Pursuit, Stance};
use crate::motive::WEIGHING_UNITS;
use crate::routine::Timetable;
use crate::think::Thinker;
use crate::verbs::Meaning;
use crate::{Archetype, Goal, Reaction, Slot, Words};

/// How long past its slot a goal may run, so that a late breakfast still gets eaten.
const GRACE: GameTime = GameTime::hours(1);
/// How long someone with nothing at all to do waits before thinking again.
const IDLE: GameTime = GameTime::minutes(20);
/// How long someone who has been woken stays up, if nothing else calls them.
const WAKEFUL: GameTime = GameTime::minutes(20);

impl<'a> Thinker<'a> {
    /// Works towards the next action, as far as `meter` allows.
    pub(crate) fn decide(&mut self, meter: &mut Meter) {
        let Some(archetype) = self.archetype() else {
            return self.act(Action::Wait { lasts: IDLE });
        };
        let now = self.at.now;
        let overrun = if self.state.pursuit == Pursuit::Routine || self.state.aside {
            GRACE
        } else {
            GameTime::ZERO
        };
        if self.state.slot.is_none() || now >= self.state.slot_ends + overrun {
            self.begin_next_slot(archetype);
        } else if archetype.retry_after.is_some()
            && self.slot_goal().is_some_and(|goal| self.state.setbacks.allows(goal, now))
        {
            self.try_again();
        }

        // Paid here as well as in the planner, so that a run of empty goals cannot go on for free.
        while meter.pay(1) {
            match self.with_plan(|plan, domain, outlook| plan.advance(domain, outlook, meter)) {
                Next::Paused => return,
                Next::Act(..) if self.is_vetoed() => self.state.plan.give_up(),
                Next::Act(verb, args) => match self.meaning(verb, &args) {
                    Meaning::Do(action) => {
                        if self.act_unless_outweighed(action, true, meter) {
                            return;
                        }
                    }
                    Meaning::AlreadySo => {}
                    Meaning::Impossible => self.state.plan.fail(),
                    Meaning::GiveUp => self.state.plan.give_up(),
                },
                end => {
                    if let Some(lasts) = self.move_on(archetype, end == Next::Done)
                        && self.act_unless_outweighed(Action::Wait { lasts }, false, meter)
                    {
                        return;
                    }
                }
            }
        }
    }

    /// Begins `action`, unless something else outweighs it. False if they must decide again.
    fn act_unless_outweighed(
        &mut self,
        action: Action,
        is_planned: bool,
        meter: &mut Meter,
    ) -> bool {
        if self.has_a_choice() {
            if !meter.pay(WEIGHING_UNITS) {
                self.state.plan.break_off();
                return true;
            }
            if self.choose(is_planned, is_long(action)) {
                return false;
            }
        }
        self.act(action);
        true
    }

    /// Goes back to what was set aside, if anything was. If an urge has taken them elsewhere, the steps
    /// that were left no longer follow, so that goal is begun again.
    pub(crate) fn come_back(&mut self) -> bool {
        if !(self.state.aside && self.state.plan.resume()) {
            return false;
        }
        self.state.aside = self.state.plan.is_interruption();
        let here = self.at.view.here.id;
        if !self.state.aside && self.state.will.strayed_from.take().is_some_and(|from| from != here)
        {
            let goal = if self.state.pursuit == Pursuit::Routine {
                self.slot_goal()
            } else {
                self.archetype().and_then(|archetype| archetype.pastime.as_ref())
            };
            self.begin(goal, self.state.pursuit);
        }
        true
    }

    /// A goal is over, so another is taken up. Says how long to wait first, if there is nothing to do.
    fn move_on(&mut self, archetype: &'a Archetype, done: bool) -> Option<GameTime> {
        let now = self.at.now;
        self.conclude_urge(done);
        if self.come_back() {
            return None;
        }
        let (thwarted, fruitful) = match (self.state.pursuit, self.slot_goal()) {
            (Pursuit::Routine, Some(goal)) if !self.state.aside => {
                match archetype.retry_after.filter(|_| !done) {
                    Some(first) => _ = self.state.setbacks.fail(goal.clone(), now, first),
                    None => self.state.setbacks.forget(goal),
                }
                (!done, true)
            }
            (Pursuit::Routine, _) => (false, true),
            (Pursuit::Pastime { thwarted, acted }, _) => (thwarted, acted && done),
        };
        if now >= self.state.slot_ends {
            self.begin_next_slot(archetype);
            return None;
        }
        self.begin(archetype.pastime.as_ref(), Pursuit::Pastime { thwarted, acted: false });
        (!fruitful).then(|| IDLE.min(self.state.slot_ends - now))
    }

    /// Checks the plan against what has been learnt in the middle of an action, which may be cut short.
    pub(crate) fn review(&mut self, meter: &mut Meter) {
        let is_acting = matches!(self.state.stance, Stance::Acting { .. });
        let review = is_acting
            .then(|| self.with_plan(|plan, domain, outlook| plan.review(domain, outlook, meter)));
        self.state.doubtful = review == Some(Review::Paused);
        if review == Some(Review::Changed) {
            self.state.stance = Stance::Deciding;
        }
    }

    /// Breaks off for the first of their reactions that any of `parts` calls for, if it is happening now.
    pub(crate) fn react(&mut self, parts: &[Part]) {
        let at = self.at;
        let calls_for = |reaction: &&Reaction| {
            parts.iter().any(|part| {
                at.now - part.time < IDLE && at.catalog.concepts.is_a(part.kind, reaction.on)
            })
        };
        if let Some(reaction) =
            self.archetype().and_then(|archetype| archetype.reactions.iter().find(calls_for))
        {
            self.obey(&reaction.goal);
            self.thought.wake = Some(at.now);
        }
    }

    /// Sets what they are doing aside for `goal`.
    pub(crate) fn turn_aside(&mut self, goal: &Goal) {
        if let Some(archetype) = self
            .archetype()
            .filter(|_| self.state.slot.is_none() || self.at.now >= self.state.slot_ends + GRACE)
        {
            self.begin_next_slot(archetype);
        }
        self.state.break_off();
        self.state.plan.interrupt(goal.task, goal.args.as_slice().into());
        self.state.aside = true;
    }

    fn with_plan<T>(
        &mut self,
        work: impl FnOnce(&mut Plan<Words>, &Domain<Words>, &mut Outlook<'_>) -> T,
    ) -> T {
        let mut plan = std::mem::take(&mut self.state.plan);
        let result = work(&mut plan, &self.at.rules.domain, &mut self.outlook());
        self.state.plan = plan;
        result
    }

    fn slot_goal(&self) -> Option<&'a Goal> {
        Some(&self.slot()?.goal)
    }

    pub(crate) fn slot(&self) -> Option<&'a Slot> {
        self.timetable(self.archetype()?).slot(self.state.slot?)
    }

    /// Something has turned up, so a goal that failed in this slot gets another try.
    pub(crate) fn try_again(&mut self) {
        if self.state.aside
            || !matches!(self.state.pursuit, Pursuit::Pastime { thwarted: true, .. })
        {
            return;
        }
        self.begin(self.slot_goal(), Pursuit::Routine);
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
        (self.state.will.urge, self.state.will.strayed_from) = (None, None);
        match goal.filter(|goal| self.state.will.allows(goal.task, self.at.now)) {
            Some(goal) => self.state.plan.begin(goal.task, goal.args.as_slice().into()),
            None => self.state.plan.clear(),
        }
        (self.state.pursuit, self.state.aside) = (pursuit, false);
        self.state.in_hand = None;
        self.state.enquiries.clear();
    }

    fn act(&mut self, action: Action) {
        let action = self.within_engagement(action);
        let detour = self.lie_awake_before(action).or_else(|| self.make_room_for(action));
        if detour.is_some() {
            // The plan hands out its action again afterwards.
            self.state.plan.break_off();
        }
        let action = detour.unwrap_or(action);
        if self.at.is_sleep(action) {
            self.state.consolidate_by = self.at.now;
            self.memory.focus([]);
        }
        if let Pursuit::Pastime { acted, .. } = &mut self.state.pursuit {
            *acted = true;
        }
        if let Some(urge) = &mut self.state.will.urge {
            urge.acted = true;
        }
        // Someone who has just been woken weighs things up again once their eyes are open.
        self.state.will.stirred = matches!(detour, Some(Action::Wait { .. }));
        self.state.stance = Stance::Acting { can_break_off: is_long(action) };
        self.thought.action = Some(action);
    }

    /// A spell awake, if `action` would go straight back to a sleep that has been broken off.
    fn lie_awake_before(&self, action: Action) -> Option<Action> {
        let is_resumed = matches!(
            (self.at.view.doing?, action),
            (Action::Perform { deed: was, .. }, Action::Perform { deed, .. }) if was == deed
        );
        (is_resumed && self.at.is_sleep(action)).then_some(Action::Wait { lasts: WAKEFUL })
    }

    pub(crate) fn archetype(&self) -> Option<&'a Archetype> {
        self.at.rules.archetype(self.state.me.archetype)
    }

    fn timetable(&self, archetype: &'a Archetype) -> Timetable<'a> {
        Timetable { routine: &archetype.routine, seed: self.at.seed, npc: self.state.me.id }
    }
}

/// Whether `action` takes long enough to be worth breaking off.
fn is_long(action: Action) -> bool {
    matches!(action, Action::Wait { .. } | Action::Perform { .. })
}
