//! The last phase of a settlement's job: what its characters have thought takes effect within the settlement.
//!
//! Whatever crosses to another settlement, or to a set that is the whole world's, goes in the turn's outbox.

use std::sync::Arc;

use townsfolk_core::{AccountId, EventId, GameTime, Holder, NpcId, Part, ThingId};
use townsfolk_memory::{Account, Source};
use townsfolk_mind::{MindRules, Observation, Percept};
use townsfolk_scheduler::{Timers, Urgency};
use townsfolk_stage::{Body, Stage, StageContext};

use super::TICK;
use super::turn::{Outbox, Turn};
use crate::events::{LocalEvents, MOST_BYSTANDERS, TruePart, Truth, onlookers};
use crate::npcs::LocalNpcs;

/// One settlement's share of each set.
pub(super) struct LocalCommit<'a> {
    pub(super) stage_context: StageContext<'a>,
    pub(super) rules: &'a MindRules,
    pub(super) stage: &'a mut Stage,
    pub(super) npcs: &'a mut LocalNpcs,
    pub(super) events: &'a mut LocalEvents,
    pub(super) timers: &'a mut Timers,
}

impl LocalCommit<'_> {
    /// Has the stage hand over what `npc` lends, and begin their next action.
    pub(super) fn act(&mut self, npc: NpcId, turn: &mut Turn) {
        let (stage, stage_context) = (&mut *self.stage, self.stage_context);
        for (borrower, thing) in turn.thought.loans.drain(..) {
            if let Some(thing) = stage.hand_over(npc, borrower, thing, &stage_context) {
                let sight = Observation::Thing(thing, Holder::Npc(borrower));
                turn.thought.said.push((
                    npc,
                    Percept::Saw { sight, attention: GameTime::seconds(20), opinion: None },
                ));
                let gained = if thing.looks.owner == Some(borrower) { 0 } else { thing.count };
                turn.thought
                    .said
                    .push((borrower, Percept::Received { from: Some(npc), thing, gained }));
            }
        }
        let action = turn.thought.action.take();
        turn.began = action
            .and_then(|action| stage.begin(npc, action, &turn.thought.detours, &stage_context));
        turn.thought.detours.clear();
        let body = turn.left.as_ref().or_else(|| stage.body(npc));
        turn.due = body.and_then(Body::due);
        turn.driven = body.is_some_and(|body| body.is_driven());
        turn.is_followed = body.is_some_and(|body| !body.followers.is_empty());
    }

    /// Records the event that `npc` has caused, the accounts that they have told, and their next timer.
    pub(super) fn record(&mut self, npc: NpcId, turn: &mut Turn) {
        if let Some((event, part)) = turn.event.zip(turn.caused()) {
            self.witness(event, npc, part, &mut turn.outbox);
        }
        turn.view.traces.iter().for_each(|thing| self.find_trace(npc, *thing, &mut turn.outbox));
        turn.outbox.notes.append(&mut turn.thought.notes);
        for (listener, account, source) in turn.thought.accounts.drain(..) {
            // A teller holds an account of the event, so its truth is here.
            match self.events.truth(account.event).filter(|_| self.npcs.contains(listener)).cloned()
            {
                Some(truth) => {
                    self.post_account(listener, account, source, &truth, &mut turn.outbox)
                }
                None => turn.outbox.accounts.push((listener, account, source)),
            }
        }
        if let Some(due) = turn.due.into_iter().chain(turn.thought.wake.take()).min() {
            self.think_by(npc, due, if turn.driven { Urgency::Pressing } else { Urgency::Routine });
        }
    }

    /// Posts all else that was said in `turn`.
    pub(super) fn speak(&mut self, turn: &mut Turn) {
        for (listener, percept) in turn.thought.said.drain(..) {
            if !self.npcs.contains(listener) {
                turn.outbox.said.push((listener, percept));
            } else if self.can_hear(listener, &percept, &mut turn.outbox) {
                self.post(listener, percept, &mut turn.outbox);
            }
        }
    }

    /// Gives the `doer` of a new `event`, and each who notices it, their own account of it.
    fn witness(&mut self, event: EventId, doer: NpcId, part: Part, outbox: &mut Outbox) {
        let truth: Truth = Arc::new([TruePart { part, masked: false }]);
        let seen = onlookers(
            event,
            &truth,
            &[self.stage],
            &self.stage_context,
            self.rules,
            MOST_BYSTANDERS,
        );
        for (npc, parts) in [(doer, [part].into())].into_iter().chain(seen) {
            self.post_account(
                npc,
                Account::own(event, parts, self.stage_context.now),
                Source::Seen,
                &truth,
                outbox,
            );
        }
    }

    /// Gives `finder` an account of the event that left `thing`, unless they know of it for themselves already.
    fn find_trace(&mut self, finder: NpcId, thing: ThingId, outbox: &mut Outbox) {
        let has_own = |events: &LocalEvents, event| {
            events.accounts(finder).is_some_and(|it| it.has_own(event))
        };
        if let Some((trace, part)) = self.stage.read_trace(finder, thing)
            && !has_own(self.events, trace.event)
        {
            let (event, truth) = (trace.event, Arc::clone(&trace.truth));
            let account = Account::own(event, [part].into(), self.stage_context.now);
            self.post_account(finder, account, Source::Seen, &truth, outbox);
            outbox.found.extend(has_own(self.events, event).then_some((event, thing)));
        }
    }

    /// Stores `account` for `listener`, and has them take it in at their next thought.
    fn post_account(
        &mut self,
        listener: NpcId,
        account: Account,
        source: Source,
        truth: &Truth,
        outbox: &mut Outbox,
    ) {
        // Whether there is room does not depend on which account it is.
        let any = AccountId { event: account.event, number: 0 };
        if self.can_hear(listener, &Percept::Account { account: any, source }, outbox) {
            let account = self.events.give(listener, account, truth, self.stage_context.now);
            self.post(listener, Percept::Account { account, source }, outbox);
        }
    }

    /// Whether `listener` is awake, and has room in their inbox. If there is no room, `outbox` counts that.
    fn can_hear(&self, listener: NpcId, percept: &Percept, outbox: &mut Outbox) -> bool {
        let has_room = self.npcs.awake(listener).map(|it| it.mind().admits(percept));
        outbox.refused += u64::from(has_room == Some(false));
        has_room == Some(true)
    }

    /// Puts `percept` in the inbox of a `listener` who [can hear](Self::can_hear) it.
    fn post(&mut self, listener: NpcId, percept: Percept, outbox: &mut Outbox) {
        if self.npcs.awake_mut(listener).is_some_and(|it| it.mind_mut().post(percept).is_ok()) {
            // At the history level, it waits for their next stride.
            if let Some(body) = self.stage.body(listener).filter(|body| !body.is_in_history()) {
                let urgency = if body.is_driven() { Urgency::Pressing } else { Urgency::Prompt };
                self.think_by(listener, self.stage_context.now, urgency);
            }
            outbox.listeners.push(listener);
        }
    }

    /// Has `npc` think by `due`, but not in this step.
    fn think_by(&mut self, npc: NpcId, due: GameTime, urgency: Urgency) {
        self.timers.wake(
            npc.slot() as u32,
            due.max(self.stage_context.now + TICK).as_millis(),
            urgency,
        );
    }
}
