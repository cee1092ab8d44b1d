//! What really happened, and who holds which account of it until when.
//!
//! Forgetting happens at no particular moment, so no mind reports it. Each says instead when it
//! will forget, and a timer then frees what no one else holds.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use townsfolk_core::{AccountId, EventId, GameTime, NpcId, SettlementId};
use townsfolk_memory::{Account, Source};
use townsfolk_mind::{Mind, Percept, Thinker, Thought};
use townsfolk_scheduler::Urgency;
use townsfolk_stage::Happening;

use crate::character::Tenant;
use crate::world::Ledger;
use crate::{Stale, World};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chronicle {
    /// The events that are not shelved.
    open: BTreeMap<EventId, Record>,
    holds: BTreeMap<(AccountId, NpcId), Hold>,
    /// When to look at a hold, or at an event that has had none yet.
    timers: BTreeSet<(GameTime, AccountId, Option<NpcId>)>,
    recorded: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Record {
    /// Empty for an event that never happened.
    truth: Vec<Happening>,
    /// Where the annals have it, from when it is first held.
    filed: Option<SettlementId>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hold {
    until: GameTime,
    /// When its timer is set for, which is no later.
    look_at: GameTime,
    /// How many copies are in the holder's inbox.
    unread: u16,
}

pub(crate) type Holding = (AccountId, NpcId, Hold);

/// How an account gets into a mind.
#[derive(Clone, Copy)]
pub(crate) enum Delivery {
    /// Before the game's call returns.
    AtOnce,
    /// By the inbox, at this time, so that a step's budget pays for it.
    Posted(GameTime),
}

impl Hold {
    /// When it is over, if its holder does not wake.
    pub(crate) fn end(self) -> GameTime {
        if self.unread > 0 { GameTime::millis(u64::MAX) } else { self.until }
    }

    /// Looks somewhat early, since drink brings all of a mind's holds a little nearer, and should move no timer.
    fn plan_look(&mut self, now: GameTime) -> GameTime {
        let left = self.until - now;
        self.look_at = if left > GameTime::days(1) { now + left.scaled(0.75) } else { self.until };
        self.look_at
    }
}

impl Chronicle {
    /// The id that the next event will have.
    pub(crate) fn next_event(&self) -> EventId {
        EventId(self.recorded)
    }

    /// Records an event. Unless someone comes to hold an account of it, the next step frees it.
    pub(crate) fn record(&mut self, truth: Vec<Happening>, now: GameTime) -> Option<EventId> {
        let event = self.next_event();
        self.recorded = self.recorded.checked_add(1)?;
        self.open.insert(event, Record { truth, filed: None });
        self.timers.insert((now, AccountId { event, number: 0 }, None));
        Some(event)
    }

    /// Takes out `event`, with its true record and its holds.
    pub(crate) fn withdraw(&mut self, event: EventId) -> Option<(Vec<Happening>, Vec<Holding>)> {
        let holds = Vec::from_iter(self.holds_of(event));
        for (account, npc, hold) in &holds {
            self.holds.remove(&(*account, *npc));
            self.timers.remove(&(hold.look_at, *account, Some(*npc)));
        }
        Some((self.open.remove(&event)?.truth, holds))
    }

    /// Puts back what was withdrawn.
    pub(crate) fn restore(
        &mut self,
        event: EventId,
        truth: Vec<Happening>,
        holds: Vec<Holding>,
        now: GameTime,
    ) {
        self.open.insert(event, Record { truth, filed: None });
        for (account, npc, mut hold) in holds {
            self.timers.insert((hold.plan_look(now), account, Some(npc)));
            self.holds.insert((account, npc), hold);
        }
    }

    pub(crate) fn holds_of(&self, event: EventId) -> impl Iterator<Item = Holding> {
        self.holds_in(AccountId { event, number: 0 }, AccountId { event, number: u16::MAX })
    }

    fn holds_in(&self, first: AccountId, last: AccountId) -> impl Iterator<Item = Holding> {
        let from = self.holds.range((first, NpcId::first_in(0))..);
        from.take_while(move |((account, _), _)| *account <= last)
            .map(|((account, npc), hold)| (*account, *npc, *hold))
    }
}

impl World {
    /// Who holds any account of `event`, true or not, in order of id. No mind is read for this.
    ///
    /// It is empty for an event that everyone has forgotten.
    pub fn who_knows(&self, event: EventId) -> Result<Vec<NpcId>, Stale> {
        let chronicle = &self.ledger.chronicle;
        if event.0 >= chronicle.recorded {
            return Err(Stale::Event(event));
        }
        let shelved = self.ledger.annals.story(event)?.into_iter().flat_map(|story| &story.holds);
        let holds = chronicle.holds_of(event).chain(shelved.copied());
        let holders = holds.filter(|(.., hold)| hold.until > self.now()).map(|(_, npc, _)| npc);
        Ok(BTreeSet::from_iter(holders).into_iter().collect())
    }

    /// The events that have not been forgotten by everyone, oldest first.
    pub fn events(&self) -> impl Iterator<Item = EventId> {
        let mut open = self.ledger.chronicle.open.keys().copied().peekable();
        let mut shelved = self.ledger.annals.events().peekable();
        std::iter::from_fn(move || {
            let next = shelved.peek();
            open.next_if(|event| next.is_none_or(|next| event < next)).or_else(|| shelved.next())
        })
    }

    /// What really happened.
    pub(crate) fn truth(&self, event: EventId) -> Result<&[Happening], Stale> {
        match self.ledger.chronicle.open.get(&event) {
            Some(record) => Ok(&record.truth),
            None => Ok(&self.ledger.annals.story(event)?.ok_or(Stale::Event(event))?.truth),
        }
    }

    /// Has the annals take `event`, which is open, for one of `settlement`'s.
    pub(crate) fn refile(&mut self, event: EventId, settlement: SettlementId) {
        let Ledger { chronicle, annals, .. } = &mut self.ledger;
        if let Some(record) = chronicle.open.get_mut(&event) {
            record.filed.replace(settlement).inspect(|old| annals.unfile(event, *old));
            annals.file(event, settlement);
        }
    }

    /// Stores `account`, and has `npc` take it in. If they or the event are gone, nothing happens.
    pub(crate) fn give_account(
        &mut self,
        npc: NpcId,
        account: Account,
        source: Source,
        delivery: Delivery,
    ) {
        let is_there = matches!(delivery, Delivery::AtOnce) || self.is_awake(npc);
        let Some(settlement) = self.settlement_of(npc).ok().filter(|_| is_there) else { return };
        if matches!(delivery, Delivery::AtOnce) {
            // Whoever gives it at once has read the character and the event first.
            let _ = self.reopen(account.event, settlement);
        }
        match self.ledger.chronicle.open.get(&account.event) {
            Some(Record { filed: Some(_), .. }) => {}
            Some(_) => self.refile(account.event, settlement),
            None => return,
        }
        let Some(account) = Arc::make_mut(&mut self.frozen).accounts.intern(account) else {
            return;
        };
        let hold = self.ledger.chronicle.holds.entry((account, npc)).or_default();
        hold.unread = hold.unread.saturating_add(1);
        let until = hold.until;
        match delivery {
            Delivery::AtOnce => _ = self.with_mind(npc, |mind| mind.learn(account, source)),
            Delivery::Posted(due) => {
                if !self.say_in_step(npc, Percept::Account { account, source }, due) {
                    self.note_hold(npc, account, until, true);
                }
            }
        }
    }

    /// Has `npc`'s mind do something outside a step, and commits what comes of it.
    pub(crate) fn with_mind<T>(
        &mut self,
        npc: NpcId,
        work: impl FnOnce(&mut Thinker<'_>) -> T,
    ) -> Result<T, Stale> {
        let (watched, view, mut thought) =
            (self.character_mut(npc)?.watched, self.view(npc)?, Thought::default());
        let tenant = self.residents.slot(npc.slot()).tenant.as_mut();
        let (Some(Tenant::Awake(character)), Ok(mut loan)) = (tenant, self.society.lend(npc))
        else {
            return Err(Stale::Npc(npc));
        };
        let situation = self.frozen.situation(self.society.customs(), self.ledger.now, &view);
        let result = work(&mut Arc::make_mut(character).mind.thinker(
            loan.circle(),
            &situation,
            &mut thought,
        ));
        self.society.take_back(loan);
        if let Some(due) = thought.wake {
            self.wake(npc, due, self.urgency(npc, Urgency::Prompt)?);
        }
        self.commit_thought(npc, &mut thought, watched || view.is_player, Delivery::AtOnce);
        for (listener, percept) in thought.said {
            self.say_to(listener, percept, self.now());
        }
        Ok(result)
    }

    /// Makes a `change` to `npc`'s mind that may alter when its accounts are forgotten.
    pub(crate) fn reindexing<T>(
        &mut self,
        npc: NpcId,
        change: impl FnOnce(&mut Mind) -> T,
    ) -> Result<T, Stale> {
        let now = self.now();
        let mind = &mut self.character_mut(npc)?.mind;
        let mut holds: BTreeMap<AccountId, GameTime> =
            mind.accounts(now).map(|(account, _)| (account, now)).collect();
        let result = change(mind);
        holds.extend(mind.accounts(now));
        holds.into_iter().for_each(|(account, until)| self.note_hold(npc, account, until, false));
        Ok(result)
    }

    /// `npc` is leaving the world.
    pub(crate) fn drop_holds(&mut self, npc: NpcId) -> Result<(), Stale> {
        let (now, mind) = (self.now(), &self.character(npc)?.mind);
        let held = mind.accounts(now).map(|(account, _)| (account, false));
        let all: Vec<_> =
            held.chain(mind.unread_accounts().map(|account| (account, true))).collect();
        all.into_iter().for_each(|(account, read)| self.note_hold(npc, account, now, read));
        Ok(())
    }

    /// `npc` holds `account` until then. `read` is whether a copy has just left their inbox.
    pub(crate) fn note_hold(
        &mut self,
        npc: NpcId,
        account: AccountId,
        until: GameTime,
        read: bool,
    ) {
        let Chronicle { holds, timers, .. } = &mut self.ledger.chronicle;
        if let Some(hold) = holds.get_mut(&(account, npc)) {
            (hold.until, hold.unread) = (until, hold.unread.saturating_sub(read.into()));
            if read || until < hold.look_at {
                timers.remove(&(hold.look_at, account, Some(npc)));
                timers.insert((hold.plan_look(self.ledger.now), account, Some(npc)));
            }
        }
    }

    /// A copy of `account` has left `npc`'s inbox without being taken in.
    pub(crate) fn release_unread(&mut self, npc: NpcId, account: AccountId) {
        if let Some(hold) = self.ledger.chronicle.holds.get(&(account, npc)) {
            self.note_hold(npc, account, hold.until, true);
        }
    }

    /// Frees what has been forgotten, at a unit a hold, and returns the units spent.
    pub(crate) fn sweep(&mut self, units: u64) -> u64 {
        let Ledger { now, chronicle, annals, .. } = &mut self.ledger;
        let (now, mut spent) = (*now, 0);
        while let Some(&(_, account, holder)) =
            chronicle.timers.first().filter(|(due, ..)| *due <= now && spent < units)
        {
            chronicle.timers.pop_first();
            spent += 1;
            if let Some(Entry::Occupied(mut hold)) =
                holder.map(|npc| chronicle.holds.entry((account, npc)))
            {
                if hold.get().until > now {
                    chronicle.timers.insert((hold.get_mut().plan_look(now), account, holder));
                    continue;
                }
                // A hold with a copy still unread gets a new timer when that is read.
                if hold.get().unread == 0 {
                    hold.remove();
                }
            }
            if chronicle.holds_in(account, account).next().is_none() {
                Arc::make_mut(&mut self.frozen).accounts.remove(account);
            }
            if chronicle.holds_of(account.event).next().is_none()
                && let Some(Record { filed: Some(settlement), .. }) =
                    chronicle.open.remove(&account.event)
            {
                annals.unfile(account.event, settlement);
            }
        }
        spent + annals.sweep(now, units - spent)
    }
}
