//! The serial end of a wave. It takes back what was lent, and sees to what no one settlement can: travellers, ties,
//! quests, commitments, rulings on deeds, followers, deaths and news.

use crate::events::TruePart;
use std::mem::take;

use townsfolk_core::{AccountId, Action, Failure, NpcId, Outcome, Payment};
use townsfolk_mind::Percept;
use townsfolk_scheduler::Urgency;
use townsfolk_social::Tie;

use super::turn::{Outbox, Turn};
use super::{StepReport, TICK};
use crate::persist::Owner;
use crate::{Control, NewsKind, Stale, World};

/// What a turn leaves to be done once every turn of its wave has ended, since it can reach into any set.
type Sequel = fn(&mut World, NpcId) -> Result<(), Stale>;

impl World {
    /// Adds to `put_off` the slot of anyone whose thought was put off by a failed read.
    pub(super) fn merge(&mut self, put_off: &mut Vec<u32>) -> StepReport {
        phase!("merge");
        // Every job is gone before any turn ends, so that nothing is shared when it changes.
        let mut turns = take(&mut self.scratch.ended_turns);
        for job in self.scratch.jobs.drain(..) {
            self.places.take_back(job.settlement, job.stage);
            self.events.take_back(job.settlement, job.events);
            self.npcs.take_back(job.settlement, job.npcs);
            self.timers.take_back(job.settlement.0, job.timers);
            turns.extend(job.turns);
        }
        for circle in turns.iter_mut().filter_map(|turn| turn.circle.take()) {
            self.society.take_back(circle);
        }

        let (mut report, mut slain, mut sequels) = (StepReport::default(), Vec::new(), Vec::new());
        let (mut traces, mut sketches) = (Vec::new(), Vec::new());
        // Every traveller has arrived before any turn ends, since another's turn may speak to them or strike them.
        for turn in &mut turns {
            report.thoughts +=
                u64::from(turn.left.is_none() && !turn.is_unruled && !turn.is_put_off);
            if let Some((npc, body)) = turn.npc.zip(turn.left.take()) {
                let arrived = self.arrive(npc, body);
                self.report_later(arrived);
            }
        }
        for turn in &mut turns {
            let Some(npc) = turn.npc else { continue };
            if let Some(fault) = turn.fault.take() {
                put_off.push(npc.slot() as u32);
                self.paging.pager_mut().defer(fault);
            }
            report.units += u64::from(turn.units);
            report.decisions += u64::from(turn.began.is_some());
            traces.extend(
                turn.event
                    .zip(turn.caused())
                    .filter(|(_, it)| self.defs.rules().leaves(it.kind).is_some()),
            );
            slain.extend(self.slain_in(turn).map(|victim| (victim, npc)));
            sequels.extend(self.sequels_of(turn).map(|sequel| (npc, sequel)));
            turn.reads.drain(..).for_each(|read| {
                self.variables.note_reader(npc, read, |it| self.events.contains(it))
            });
            if !turn.thought.sketches.is_empty() {
                sketches.push((npc, take(&mut turn.thought.sketches), turn.view.people.clone()));
            }
            let ended = self.end_turn(npc, turn);
            self.report_later(ended);
            report.unheard += turn.outbox.refused;
            turn.outbox.clear();
        }
        self.scratch.spare_turns.append(&mut turns);
        self.scratch.ended_turns = turns;

        for (victim, by) in slain {
            let slain = self.slay(victim, Some(by));
            self.report_later(slain);
        }
        for (event, part) in traces {
            let left = self.leave_traces(event, &[TruePart { part, masked: false }].into());
            self.report_later(left);
        }
        for (npc, sketches, company) in sketches {
            self.within_step(|world| world.fill_in(npc, &sketches, company));
        }
        self.follow_up(sequels);
        report
    }

    fn sequels_of(&self, turn: &mut Turn) -> impl Iterator<Item = Sequel> + use<> {
        let has_walked =
            turn.report.is_some_and(|report| matches!(report.action, Action::Go { .. }));
        let deed = turn
            .began
            .filter(|began| began.verdict.is_none())
            .and_then(|began| began.action.deed());
        let has_conditions = deed
            .and_then(|(deed, _)| self.defs.rules().scripts.get(&deed))
            .is_some_and(|it| !it.when.is_empty());
        let all: [(bool, Sequel); 3] = [
            (has_walked && turn.is_followed, Self::bring_followers),
            (has_conditions, Self::rule_on_start),
            (take(&mut turn.is_unruled), Self::rule_on_end),
        ];
        all.into_iter().filter_map(|(is_due, sequel)| is_due.then_some(sequel))
    }

    fn follow_up(&mut self, sequels: Vec<(NpcId, Sequel)>) {
        sequels.into_iter().for_each(|(npc, sequel)| self.within_step(|world| sequel(world, npc)));
    }

    /// Does `work` that makes the calls that a game does. A replay makes them again itself, so they are not recorded.
    pub(super) fn within_step(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Stale>) {
        let recorder = self.recorder.take();
        self.scratch.is_merging = true;
        let outcome = work(self);
        (self.recorder, self.scratch.is_merging) = (recorder, false);
        self.report_later(outcome);
    }

    /// Whom `turn` has killed. Whether a driven or a dormant character dies is for the game to say.
    fn slain_in(&self, turn: &Turn) -> Option<NpcId> {
        let deed = turn.caused().filter(|part| self.defs.is_fatal(part.kind))?;
        deed.victim.filter(|victim| self.control(*victim) == Ok(Control::OffScreen))
    }

    /// Acts on all that is left in `turn`, and leaves it empty.
    fn end_turn(&mut self, npc: NpcId, turn: &mut Turn) -> Result<(), Stale> {
        let caused = turn.event.take().zip(turn.caused());
        let (ended, began) = (turn.report.take(), turn.began.take().map(|doing| doing.action));
        self.paging.note(Owner::Npc(npc));
        self.trade(npc, ended.and_then(|report| report.paid), began)?;
        self.commitments.note_turn(npc, ended.as_ref(), began, self.now + TICK);

        if let Some((event, part)) = caused {
            self.emit(npc, NewsKind::Caused { event, kind: part.kind });
            self.chronicle_part(event, part, None)?;
        }
        for kind in ended.into_iter().flat_map(|report| NewsKind::of_report(report, turn.watched)) {
            self.emit(npc, kind);
        }
        self.empty_outbox(npc, &mut turn.outbox, turn.watched)?;
        if began.is_some() && turn.driven {
            self.news.announce(npc);
        }
        if let Some(action) = began.filter(|_| turn.watched) {
            self.emit(npc, NewsKind::began(action, self.mind_on_demand(npc)?, self.defs.rules()));
        }
        Ok(())
    }

    fn empty_outbox(
        &mut self,
        npc: NpcId,
        outbox: &mut Outbox,
        watched: bool,
    ) -> Result<(), Stale> {
        for listener in outbox.listeners.drain(..).filter(|_| self.paging.reads_ahead()) {
            self.npcs.prefetch_pages(listener, &self.paging);
        }
        outbox
            .found
            .drain(..)
            .for_each(|(event, thing)| self.emit(npc, NewsKind::Found { event, thing }));
        outbox.notes.drain(..).try_for_each(|note| self.act_on(npc, note, watched))?;
        for (listener, account, source) in outbox.accounts.drain(..) {
            let unnumbered = AccountId { event: account.event, number: 0 };
            if self.has_room(
                listener,
                &Percept::Account { account: unnumbered, source },
                &mut outbox.refused,
            ) {
                let account = self.events.give(
                    listener,
                    self.npcs.settlement_of(listener)?,
                    account,
                    self.now,
                )?;
                self.say_to(listener, Percept::Account { account, source }, self.now + TICK)?;
            }
        }
        for (listener, said) in outbox.said.drain(..) {
            if self.has_room(listener, &said, &mut outbox.refused) {
                self.say_to(listener, said, self.now + TICK)?;
            }
        }
        Ok(())
    }

    /// Whether `listener` is awake, and has room for `percept`. A step cannot pay to empty a full inbox, so it
    /// counts the percept as `refused` instead.
    fn has_room(&self, listener: NpcId, percept: &Percept, refused: &mut u64) -> bool {
        let listener = self.npcs.state(listener).ok().and_then(|state| state.awake());
        let has_room = listener.map(|character| character.mind().admits(percept));
        *refused += u64::from(has_room == Some(false));
        has_room == Some(true)
    }

    /// A sale is where two minds meet without talking. The seller's ties set the price of a purchase that `buyer`
    /// has `begun`, or refuse it, and are moved by one that they have `paid` for.
    fn trade(
        &mut self,
        buyer: NpcId,
        paid: Option<Payment>,
        begun: Option<Action>,
    ) -> Result<(), Stale> {
        if let Some(Payment { seller, .. }) = paid.filter(|paid| self.npcs.is_awake(paid.seller)) {
            for &(kind, step) in &self.defs.rules().manners.sale {
                let step = Tie::new(seller, kind, buyer, step);
                self.society.nudge(self.now, step).map_err(Stale::of_ties(seller))?;
            }
        }
        let Some(Action::Buy { thing, .. }) = begun else { return Ok(()) };
        let stock = self.things_at(self.body(buyer)?.place())?.find(|stock| stock.id == thing);
        let is_refused = stock
            .filter(|stock| stock.on_sale)
            .and_then(|stock| self.will_sell(stock.owner?, buyer, stock.kind).ok())
            == Some(false);
        if is_refused {
            let now = self.now;
            self.body_mut(buyer)?.conclude(Outcome::Failed(Failure::Refused), now);
            return self.think_by(buyer, now + TICK, Urgency::Prompt);
        }
        // Stock that is no one's, or whose owner has died, goes at the usual price.
        let price = stock.and_then(|stock| self.price(stock.owner?, buyer, stock.kind).ok());
        price.map_or(Ok(()), |price| self.body_mut(buyer).map(|body| body.quote(price)))
    }
}
