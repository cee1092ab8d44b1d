//! The ways in which the other calls reach a character's mind and body.

use std::collections::BTreeMap;
use std::sync::Arc;

use townsfolk_core::{AccountId, GameTime, NpcId, View};
use townsfolk_memory::Accounts;
use townsfolk_mind::{Mind, MindView, Percept, Situation, Thinker, Thought, ThoughtNote};
use townsfolk_scheduler::Urgency;
use townsfolk_social::Circle;
use townsfolk_stage::Body;

use crate::npcs::{NpcState, think_or_undo};
use crate::persist::Owner;
use crate::world::step::TICK;
use crate::{ClosedBy, CueError, ExchangeId, NewsKind, Stale, World};

impl World {
    /// The mind of someone living, with all its pages. For someone dormant, it is a copy that has been caught up.
    ///
    /// Once this has succeeded, nothing that is done to them before the next step can fail to be read.
    pub(crate) fn mind(&self, npc: NpcId) -> Result<&Mind, Stale> {
        match self.npcs.state(npc)? {
            NpcState::Awake(character) => {
                character.fetch_pages(&self.paging)?;
                Ok(character.mind())
            }
            NpcState::Dormant(dormant) => {
                self.fetch_settlement(self.npcs.settlement_of(npc)?)?;
                self.circle(npc)?;
                Ok(self.npcs.dormant_view(dormant, &self.defs, self.now, &self.paging)?.mind())
            }
        }
    }

    /// As [`mind`](Self::mind), but a step leaves the pages of a long memory to be read as they are reached. So whoever
    /// goes on to use the memory must [check](townsfolk_memory::Memory::check_reads) that they could be.
    pub(crate) fn mind_on_demand(&self, npc: NpcId) -> Result<&Mind, Stale> {
        match self.npcs.state(npc)?.awake() {
            Some(character)
                if self.scratch.is_stepping() && character.is_read_by_page(self.paging.pager()) =>
            {
                self.paging.note(Owner::Npc(npc));
                Ok(character.mind())
            }
            _ => self.mind(npc),
        }
    }

    /// Reads what it takes to look into `npc`'s mind or to have it think, so that a call can fail before it changes anything.
    pub(crate) fn fetch_mind(&self, npc: NpcId) -> Result<(), Stale> {
        self.mind_on_demand(npc).map(drop)
    }

    /// Has `look` read the mind of someone living.
    pub(super) fn look_into<'a, T>(
        &'a self,
        npc: NpcId,
        look: impl FnOnce(&'a Mind) -> T,
    ) -> Result<T, Stale> {
        let mind = self.mind_on_demand(npc)?;
        let seen = look(mind);
        Ok(mind.memory().check_reads().map(|()| seen)?)
    }

    /// The mind of someone living, for a change that does not touch their memory. If they are dormant, this wakes them.
    pub(super) fn woken_mind(&mut self, npc: NpcId) -> Result<&mut Mind, Stale> {
        self.fetch_mind(npc)?;
        self.paging.note(Owner::Npc(npc));
        self.activate(npc)?;
        Ok(self.npcs.awake_mut(npc)?.mind_mut())
    }

    /// The mind of someone living, with all its pages. If they are dormant, this wakes them.
    pub(super) fn mind_mut(&mut self, npc: NpcId) -> Result<&mut Mind, Stale> {
        self.mind(npc)?;
        self.woken_mind(npc)
    }

    /// The accounts of events that `npc` holds.
    pub(super) fn accounts(&self, npc: NpcId) -> Result<&Accounts, Stale> {
        Ok(self.events.accounts(npc, self.npcs.settlement_of(npc)?)?)
    }

    pub(crate) fn circle(&self, npc: NpcId) -> Result<&Circle, Stale> {
        self.society.circle(npc).map_err(Stale::of_ties(npc))
    }

    pub(crate) fn body(&self, npc: NpcId) -> Result<&Body, Stale> {
        self.places.stage(self.npcs.settlement_of(npc)?)?.body(npc).ok_or(Stale::Npc(npc))
    }

    pub(crate) fn body_mut(&mut self, npc: NpcId) -> Result<&mut Body, Stale> {
        self.stage_mut(self.npcs.settlement_of(npc)?)?.0.body_mut(npc).ok_or(Stale::Npc(npc))
    }

    /// What `npc` senses now.
    pub(super) fn view(&self, npc: NpcId) -> Result<View, Stale> {
        let (capacity, mut view) =
            (self.mind_on_demand(npc)?.memory().params().sensory_capacity, View::default());
        let stage = self.places.stage(self.npcs.settlement_of(npc)?)?;
        stage.look(npc, capacity, &self.stage_context(), &mut view);
        Ok(view)
    }

    /// What `npc`'s mind is handed for a look into it.
    pub(super) fn situation<'a>(
        &'a self,
        npc: NpcId,
        view: &'a View,
    ) -> Result<Situation<'a>, Stale> {
        let (map, common) = (self.places.map(), self.society.common_knowledge());
        Ok(self.context().situation(map, common, self.accounts(npc)?, view))
    }

    /// Puts a `question` to `npc`'s mind, which changes nothing.
    pub(super) fn question<T>(
        &self,
        npc: NpcId,
        question: impl FnOnce(MindView<'_>) -> T,
    ) -> Result<T, Stale> {
        self.fetch_mind(npc)?;
        let view = View { is_player: self.npcs.players().contains(&npc), ..View::default() };
        let (circle, situation) = (self.circle(npc)?, self.situation(npc, &view)?);
        self.look_into(npc, |mind| question(mind.view(circle, &situation)))
    }

    /// Has `npc`'s mind do some `work` outside a step, and acts at once on what comes of it.
    pub(crate) fn with_thinker<T>(
        &mut self,
        npc: NpcId,
        work: impl FnOnce(&mut Thinker<'_>) -> T,
    ) -> Result<T, Stale> {
        self.woken_mind(npc)?;
        let (view, mut thought) = (self.view(npc)?, Thought::default());
        let accounts = self.events.accounts(npc, self.npcs.settlement_of(npc)?)?;
        let mut circle = self.society.lend(npc).map_err(Stale::of_ties(npc))?;
        let mut character = self.npcs.check_out(npc)?;
        let situation = self.context().situation(
            self.places.map(),
            self.society.common_knowledge(),
            accounts,
            &view,
        );
        let result = think_or_undo(&mut character, &mut circle, |mind, circle| {
            work(&mut mind.thinker(circle, &situation, &mut thought))
        });
        let watched = character.is_watched() || view.is_player;
        self.npcs.check_in(character);
        self.society.take_back(circle);
        let result = result?;

        if let Some(due) = thought.wake {
            self.think_by(npc, due, Urgency::Prompt)?;
        }
        thought.notes.into_iter().try_for_each(|note| self.act_on(npc, note, watched))?;
        for (holder, account, source) in thought.accounts {
            self.teach(holder, account, source)?;
        }
        for (listener, percept) in thought.said {
            self.say_to(listener, percept, self.now)?;
        }
        Ok(result)
    }

    /// Acts on one thing that has happened in `npc`'s mind.
    pub(crate) fn act_on(
        &mut self,
        npc: NpcId,
        note: ThoughtNote,
        watched: bool,
    ) -> Result<(), Stale> {
        match note {
            ThoughtNote::Posted(kind) => self.post_quest(npc, kind)?,
            ThoughtNote::Solved(kind) => self.close_quest(npc, kind, ClosedBy::Giver),
            ThoughtNote::Holds { account, until, read } => {
                let settlement = self.npcs.settlement_of(npc)?;
                self.events
                    .change_accounts(npc, settlement, |it| it.note_hold(account, until, read))?;
            }
            ThoughtNote::Answered { number, answer } => {
                self.exchanges.answer(ExchangeId(number), answer, self.now)
            }
            ThoughtNote::OrderEnded { number, end } => self.end_order(number, end),
            ThoughtNote::Noticed { holder, property, source } if watched => {
                NewsKind::noticed(holder, property, source, self.defs.catalog())
                    .into_iter()
                    .for_each(|it| self.emit(npc, it));
            }
            note => {
                let failure = std::cell::Cell::new(None);
                let said = |event| {
                    self.ask(npc, event).map_err(|it| failure.set(Some(it))).unwrap_or_default()
                };
                NewsKind::of_note(note, watched, said)
                    .into_iter()
                    .for_each(|it| self.emit(npc, it));
                if let Some(Stale::Paging(error)) = failure.take() {
                    self.paging.pager_mut().defer(error);
                }
            }
        }
        Ok(())
    }

    /// Makes a `change` to `npc`'s mind that may alter when it forgets its accounts of events.
    pub(crate) fn change_memory<T>(
        &mut self,
        npc: NpcId,
        change: impl FnOnce(&mut Mind) -> T,
    ) -> Result<T, Stale> {
        let now = self.now;
        let mind = self.mind_mut(npc)?;
        let mut expiries: BTreeMap<AccountId, GameTime> =
            mind.accounts(now).map(|(account, _)| (account, now)).collect();
        let result = change(mind);
        expiries.extend(mind.accounts(now));
        self.events.change_accounts(npc, self.npcs.settlement_of(npc)?, |accounts| {
            expiries.into_iter().for_each(|(id, until)| accounts.note_hold(id, until, false));
        })?;
        Ok(result)
    }

    /// Has someone awake think by `due`. That is `usually` so urgent, but always pressing if the game drives them.
    /// At the history level it does nothing, since all waits for their next stride.
    pub(crate) fn think_by(
        &mut self,
        npc: NpcId,
        due: GameTime,
        usually: Urgency,
    ) -> Result<(), Stale> {
        let body = self.body(npc)?;
        if body.is_in_history() {
            return Ok(());
        }
        let urgency = if body.is_driven() { Urgency::Pressing } else { usually };
        let due = if self.scratch.is_merging() { due.max(self.now + TICK) } else { due };
        self.timers.wake(
            self.npcs.settlement_of(npc)?.0,
            npc.slot() as u32,
            due.as_millis(),
            urgency,
        );
        Ok(())
    }

    /// Puts `percept` in `npc`'s inbox, and has them think by `due`. If they are dormant, this wakes them.
    pub(super) fn deliver(
        &mut self,
        npc: NpcId,
        percept: Percept,
        due: GameTime,
    ) -> Result<(), CueError> {
        if !percept.is_cue() {
            // Only a cue is ever refused. For anything else, they first take in all that is waiting, if need be.
            self.activate(npc)?;
            if !self.npcs.awake_mut(npc)?.mind().admits(&percept) {
                self.read_all_talk(npc)?;
            }
        } else if !self.npcs.is_awake(npc) && !self.mind(npc)?.admits(&percept) {
            // The dormant are tried by their copy, since a call that fails must not have woken them.
            return Err(CueError::Overloaded(npc));
        }
        self.activate(npc)?;
        let mind = self.npcs.awake_mut(npc)?.mind_mut();
        mind.post(percept).map_err(|_| CueError::Overloaded(npc))?;
        if self.paging.is_active() {
            self.npcs.prefetch_pages(npc, &self.paging);
        }
        Ok(self.think_by(npc, due, Urgency::Prompt)?)
    }

    /// Has `npc` take in all the talk that is waiting, except what the dead have said.
    fn read_all_talk(&mut self, npc: NpcId) -> Result<(), Stale> {
        let roster = Arc::clone(self.npcs.roster());
        let unheard = self.mind_mut(npc)?.drop_mail_from(|speaker| !roster.is_alive(speaker));
        self.events.change_accounts(npc, self.npcs.settlement_of(npc)?, |accounts| {
            unheard.into_iter().for_each(|id| accounts.release_unread(id));
        })?;
        self.with_thinker(npc, |mind| mind.read_all_talk())
    }

    /// As [`deliver`](Self::deliver), for what one character says to another. The dead and the dormant
    /// do not hear it.
    pub(crate) fn say_to(
        &mut self,
        npc: NpcId,
        percept: Percept,
        due: GameTime,
    ) -> Result<(), Stale> {
        if self.npcs.is_awake(npc) {
            never_refused(self.deliver(npc, percept, due))
        } else {
            Ok(())
        }
    }

    /// As [`deliver`](Self::deliver), for what the game says and is not a cue.
    pub(super) fn say_for_game(&mut self, npc: NpcId, percept: Percept) -> Result<(), Stale> {
        never_refused(self.deliver(npc, percept, self.now))
    }

    /// If `npc` is waiting for `who` to answer, has them get on.
    pub(super) fn stop_listening(&mut self, npc: NpcId, who: NpcId) -> Result<(), Stale> {
        if self.npcs.state(npc)?.awake().is_some_and(|it| it.mind().is_listening_to(who)) {
            self.npcs.awake_mut(npc)?.mind_mut().break_off();
            self.think_by(npc, self.now + TICK, Urgency::Prompt)?;
        }
        Ok(())
    }
}

/// How the delivery of something other than a cue went. Only a cue can be refused.
fn never_refused(delivered: Result<(), CueError>) -> Result<(), Stale> {
    if let Err(CueError::Stale(error)) = delivered { Err(error) } else { Ok(()) }
}
