//! The serial end of a wave: taking back what was lent, and acting on what the jobs hand back.

use std::mem::take;

use townsfolk_core::{Action, NpcId, Payment};
use townsfolk_mind::Percept;
use townsfolk_scheduler::Urgency;
use townsfolk_social::Tie;

use super::job::Turn;
use super::{StepReport, TICK};
use crate::events::{MOST_BYSTANDERS, TruePart, onlookers};
use crate::persist::Owner;
use crate::{Control, NewsKind, Stale, World};

impl World {
    pub(super) fn merge(&mut self) -> StepReport {
        phase!("commit");
        let mut report = StepReport::default();
        // Every job is gone before any turn ends, so that nothing is shared when it changes.
        let mut turns = take(&mut self.scratch.ended_turns);
        for job in self.scratch.jobs.drain(..) {
            self.places.take_back(job.settlement, job.stage);
            self.npcs.take_back(job.settlement, job.npcs);
            turns.extend(job.turns);
        }
        for turn in &mut turns {
            turn.npc.into_iter().for_each(|npc| self.paging.note(Owner::Npc(npc)));
            turn.circle.take().into_iter().for_each(|circle| self.society.take_back(circle));
        }
        for turn in &mut turns {
            report.units += u64::from(turn.units);
            report.thoughts += u64::from(turn.left.is_none());
            report.decisions += u64::from(turn.began.is_some());
            let ended = turn.npc.map_or(Ok(()), |npc| self.end_turn(npc, turn));
            self.report_later(ended);
        }
        self.scratch.spare_turns.append(&mut turns);
        self.scratch.ended_turns = turns;

        let mut mail = take(&mut self.scratch.mail);
        for (to, percept) in mail.drain(..) {
            let said = self.say_in_step(to, percept).map(drop);
            self.report_later(said);
        }
        self.scratch.mail = mail;
        report.unheard = take(&mut self.scratch.unheard);
        for (victim, by) in take(&mut self.scratch.slain) {
            let slain = self.slay(victim, Some(by));
            self.report_later(slain);
        }
        report
    }

    fn end_turn(&mut self, npc: NpcId, turn: &mut Turn) -> Result<(), Stale> {
        let (report, began, soon) = (turn.report.take(), turn.began.take(), self.now + TICK);
        if let Some(body) = turn.left.take() {
            self.arrive(npc, body)?;
        }
        if let Some(part) = report.and_then(|report| report.caused) {
            self.caused(npc, TruePart { part, masked: false })?;
        }
        for account in turn.unheard.drain(..) {
            self.events.release_unread(npc, account, self.now);
        }
        self.trade(npc, report.and_then(|report| report.paid), began.map(|doing| doing.action))?;
        self.commitments.note_turn(npc, report.as_ref(), began.map(|doing| doing.action), soon);

        for kind in report.into_iter().flat_map(|report| NewsKind::of_report(report, turn.watched))
        {
            self.emit(npc, kind);
        }
        turn.thought.notes.drain(..).try_for_each(|note| self.act_on(npc, note, turn.watched))?;
        for (holder, account, source) in turn.thought.accounts.drain(..) {
            self.post_account(holder, account, source)?;
        }
        if began.is_some() && turn.driven {
            self.news.announce(npc);
        }
        if let Some(doing) = began.filter(|_| turn.watched) {
            self.emit(npc, NewsKind::began(doing.action, self.mind(npc)?, self.defs.rules()));
        }
        self.scratch.mail.append(&mut turn.thought.said);
        match turn.due.into_iter().chain(turn.thought.wake.take()).min() {
            Some(due) => self.wake(npc, due.max(soon), Urgency::Routine),
            None => Ok(()),
        }
    }

    /// The action of `doer`'s that has just ended was an event.
    fn caused(&mut self, doer: NpcId, happening: TruePart) -> Result<(), Stale> {
        let (part, stage) = (happening.part, self.places.stage(self.npcs.settlement_of(doer)?)?);
        let Some(event) = self.events.record(vec![happening], self.now) else { return Ok(()) };
        let seen = onlookers(
            event,
            &[happening],
            |_| Ok(stage),
            &self.setting(),
            self.defs.rules(),
            MOST_BYSTANDERS,
        )?;
        for (npc, parts) in [(doer, [part].into())].into_iter().chain(seen) {
            let account = townsfolk_memory::Account::own(event, parts, self.now);
            self.post_account(npc, account, townsfolk_memory::Source::Seen)?;
        }
        self.emit(doer, NewsKind::Caused { event, kind: part.kind });
        // Whether a driven or a dormant character dies is for the game to say.
        let victim = part.victim.filter(|victim| {
            self.defs.is_fatal(part.kind) && self.control(*victim) == Ok(Control::OffScreen)
        });
        self.scratch.slain.extend(victim.map(|victim| (victim, doer)));
        Ok(())
    }

    /// Stores `account`, and puts it in the inbox of `npc`, if they are awake.
    fn post_account(
        &mut self,
        npc: NpcId,
        account: townsfolk_memory::Account,
        source: townsfolk_memory::Source,
    ) -> Result<(), Stale> {
        if self.npcs.is_awake(npc)
            && let Some(account) = self.events.give(npc, self.npcs.settlement_of(npc)?, account)
            && !self.say_in_step(npc, Percept::Account { account, source })?
        {
            self.events.release_unread(npc, account, self.now);
        }
        Ok(())
    }

    /// False if their inbox has no room, which the step's report counts.
    fn say_in_step(&mut self, npc: NpcId, percept: Percept) -> Result<bool, Stale> {
        let listener = self.npcs.state(npc).ok().and_then(|state| state.awake());
        if listener.is_some_and(|it| !it.mind().admits(&percept)) {
            self.scratch.unheard += 1;
            return Ok(false);
        }
        self.say_to(npc, percept, self.now + TICK).map(|()| true)
    }

    /// A sale is where two minds meet without talking. The seller's ties set the price of a purchase that `buyer`
    /// has `begun`, and are moved by one that they have `paid` for.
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
        // Stock that is no one's, or whose owner has died, goes at the usual price.
        let price = stock.and_then(|stock| self.price(stock.owner?, buyer, stock.kind).ok());
        price.map_or(Ok(()), |price| self.body_mut(buyer).map(|body| body.quote(price)))
    }
}
