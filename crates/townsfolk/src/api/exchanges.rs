//! Proposing an exchange, answering one, and what follows from the answers.

use std::sync::Arc;

use townsfolk_core::{DeedId, Failure, NpcId, PlaceId, Value, is_vacant};
use townsfolk_mind::{Answer, Dealing, DeedEffect, ExchangeScript, Percept, RoleEffect, TaskValue};

use super::effects::EffectCall;
use super::rulings::{Doing, Setting};
use crate::exchanges::Opening;
use crate::{
    Exchange, ExchangeDef, ExchangeEnd, ExchangeError, ExchangeId, ExchangeInfo, NewsKind, Stale,
    World,
};

impl World {
    /// Has a character, who is usually a player, propose an exchange. Whether they are near enough is for the game to judge.
    ///
    /// Each of those who are asked decides in their next thought, and the step after that has the exchange's effects. The
    /// [news](Self::news) then has [`NewsKind::Exchanged`], with each answer and its reasons.
    pub fn propose(&mut self, def: ExchangeDef) -> Result<ExchangeId, ExchangeError> {
        recorded!(self.propose(def));
        let (deed, mut doing) = self.checked_proposal(&def)?;
        self.asked_in(deed, &doing).try_for_each(|npc| self.activate(npc))?;
        self.activate(def.asker)?;
        Ok(self.make_proposal(deed, &mut doing, Opening { asker: def.asker, deed }, 0)?)
    }

    /// What each of those who would be asked would answer, and why, if `def` were proposed now. It changes nothing, and fails
    /// just as [`propose`](Self::propose) would.
    ///
    /// A reason that depends on `chance` can come out otherwise when they are really asked.
    pub fn would_accept(&self, def: &ExchangeDef) -> Result<Vec<Answer>, ExchangeError> {
        let (deed, doing) = self.checked_proposal(def)?;
        let proposal = Dealing { exchange: deed, asker: def.asker, args: doing.args.clone() };
        let answer = |npc| -> Result<Answer, ExchangeError> {
            let view = self.view(npc)?;
            Ok(self.mind(npc)?.answer(self.circle(npc)?, &self.situation(npc, &view)?, &proposal))
        };
        self.asked_in(deed, &doing).map(answer).collect()
    }

    /// Answers an exchange for `npc`, who is usually a player. If that is the last answer, the exchange ends at once.
    ///
    /// A player is told of an exchange by [`NewsKind::Proposed`], and has ten minutes to answer it.
    pub fn answer(
        &mut self,
        exchange: ExchangeId,
        npc: NpcId,
        accepts: bool,
    ) -> Result<(), ExchangeError> {
        recorded!(self.answer(exchange, npc, accepts));
        let open = self.exchanges.exchange(exchange).ok_or(Stale::Exchange(exchange))?;
        if !open.awaits(npc) {
            return Err(ExchangeError::NotAsked(npc));
        }
        open.parties().try_for_each(|party| self.mind(party).map(drop))?;
        self.exchanges.answer(exchange, Answer::given(npc, accepts), self.now);
        if self.exchanges.exchange(exchange).is_some_and(Exchange::is_answered) {
            self.settle_exchange(exchange)?;
        }
        Ok(())
    }

    /// The exchanges that have been proposed and have not ended, oldest first.
    pub fn exchanges(&self) -> impl Iterator<Item = &Exchange> {
        self.exchanges.exchanges()
    }

    /// Every exchange that content defines.
    pub fn exchange_kinds(&self) -> impl Iterator<Item = ExchangeInfo<'_>> {
        let (catalog, rules) = (self.defs.catalog(), self.defs.rules());
        rules.exchanges.iter().filter_map(move |(deed, script)| {
            let (def, takes) = (catalog.deed(*deed)?, &rules.scripts.get(deed)?.takes);
            let parameters =
                def.parameters.iter().zip(takes).map(|(name, kind)| (name.as_str(), kind.key()));
            let asked = usize::from(script.roles) - 1;
            Some(ExchangeInfo { key: &def.key, asked, parameters: parameters.collect() })
        })
    }

    /// The deed that `def` is, if it can be done. This reads the mind of everyone in it.
    fn checked_proposal(&self, def: &ExchangeDef) -> Result<(DeedId, Doing), ExchangeError> {
        let rules = self.defs.rules();
        let deed = self
            .find_deed(&def.key)
            .filter(|it| !is_vacant(&def.key) && rules.exchanges.contains_key(it));
        let found = deed.and_then(|deed| Some((deed, rules.scripts.get(&deed)?)));
        let (deed, script) = found.ok_or_else(|| ExchangeError::Unknown(def.key.clone()))?;
        let args = self.checked_arguments(&def.key, &script.takes, &def.args)?;
        self.mind(def.asker)?;
        let doing = self.doing_in(Setting::Exchange, def.asker, self.place_of(def.asker)?, args)?;
        self.asked_in(deed, &doing).try_for_each(|npc| self.mind(npc).map(drop))?;
        self.hindrance_to_proposal(deed, &doing)?
            .map_or(Ok((deed, doing)), |it| Err(ExchangeError::Unable(it)))
    }
}

/// The turns of an exchange.
impl World {
    /// Those who are asked, if `deed` is an exchange.
    pub(super) fn asked_in(
        &self,
        deed: DeedId,
        doing: &Doing,
    ) -> impl Iterator<Item = NpcId> + use<> {
        let roles = self.defs.rules().exchanges.get(&deed).map_or(1, |script| script.roles);
        let asked =
            doing.args.iter().take(usize::from(roles) - 1).filter_map(|it| it.subject()?.npc());
        Vec::from_iter(asked).into_iter()
    }

    /// Why one of those whom `deed` asks cannot answer, if one cannot. Each must be a different person, and awake.
    pub(super) fn hindrance_to_asking(
        &self,
        deed: DeedId,
        doing: &Doing,
    ) -> Result<Option<Failure>, Stale> {
        let mut parties = vec![doing.doer.id];
        for npc in self.asked_in(deed, doing) {
            if !self.npcs.roster().is_alive(npc) {
                return Ok(Some(Failure::NotThere));
            } else if parties.contains(&npc) || self.npcs.is_animal(npc) {
                return Ok(Some(Failure::Unmet));
            }
            let stage = self.places.stage(self.npcs.settlement_of(npc)?)?;
            if stage.is_sleeping(npc, &self.stage_context()) {
                return Ok(Some(Failure::NotThere));
            }
            parties.push(npc);
        }
        Ok(None)
    }

    /// Why the exchange `deed` cannot be proposed without time being spent on it, if it cannot.
    fn hindrance_to_proposal(&self, deed: DeedId, doing: &Doing) -> Result<Option<Failure>, Stale> {
        let Some(script) = self.defs.rules().scripts.get(&deed) else {
            return Ok(Some(Failure::Unmet));
        };
        if let Some(failure) = self.unmet(deed, script, doing)? {
            return Ok(Some(failure));
        }
        self.hindrance(
            script.outcomes.iter().flat_map(|it| &it.effects).map(|effect| (effect, doing)),
        )
    }

    /// Has `asker` propose the exchange `deed` in passing, if they can.
    pub(super) fn propose_in_stride(
        &mut self,
        asker: NpcId,
        deed: DeedId,
        args: Vec<TaskValue>,
    ) -> Result<(), Stale> {
        let mut doing = self.doing_in(Setting::Exchange, asker, self.place_of(asker)?, args)?;
        let is_among_equals = self.asked_in(deed, &doing).all(|npc| self.is_in_history(npc));
        if is_among_equals && self.hindrance_to_proposal(deed, &doing)?.is_none() {
            self.make_proposal(deed, &mut doing, Opening { asker, deed }, 0)?;
        }
        Ok(())
    }

    /// Has the effects of proposing the exchange `deed`, and opens it.
    fn make_proposal(
        &mut self,
        deed: DeedId,
        doing: &mut Doing,
        opening: Opening,
        turn: u8,
    ) -> Result<ExchangeId, Stale> {
        let defs = Arc::clone(&self.defs);
        let outcomes = defs.rules().scripts.get(&deed).into_iter().flat_map(|it| &it.outcomes);
        outcomes
            .flat_map(|it| &it.effects)
            .try_for_each(|effect| self.take_effect(effect, doing))?;
        self.open_exchange(deed, doing, opening, turn)
    }

    /// Puts the exchange `deed` to each of those who are asked.
    pub(super) fn open_exchange(
        &mut self,
        deed: DeedId,
        doing: &Doing,
        opening: Opening,
        turn: u8,
    ) -> Result<ExchangeId, Stale> {
        let (now, asker, id) = (self.now, doing.doer.id, ExchangeId(self.exchanges.issue()));
        let exchange = Exchange {
            id,
            deed,
            asker,
            asked: self.asked_in(deed, doing).collect(),
            args: doing.args.iter().filter_map(|value| value.argument()).collect(),
            answers: Vec::new(),
            place: doing.place,
            until: now + ExchangeScript::PATIENCE,
            turn,
            opening,
        };
        self.exchanges.add_exchange(exchange.clone());
        if !exchange.parties().all(|npc| self.npcs.is_awake(npc)) {
            return self.settle_exchange(id).map(|()| id);
        }
        let dealing = Dealing { exchange: deed, asker, args: doing.args.clone() };
        self.woken_mind(asker)?.note_dealing(now, dealing, false);
        for &npc in &exchange.asked {
            self.emit(npc, NewsKind::Proposed(exchange.clone()));
            self.put_to(npc, &exchange)?;
        }
        Ok(id)
    }

    /// Has `npc` think over each exchange that waits for them, now that a player no longer decides for them.
    pub(super) fn put_again_to(&mut self, npc: NpcId) -> Result<(), Stale> {
        let waiting =
            Vec::from_iter(self.exchanges.exchanges().filter(|it| it.awaits(npc)).cloned());
        waiting.iter().try_for_each(|exchange| self.put_to(npc, exchange))
    }

    fn put_to(&mut self, npc: NpcId, exchange: &Exchange) -> Result<(), Stale> {
        let Dealing { exchange: deed, asker, args } =
            self.dealing(exchange.deed, exchange.asker, &exchange.args);
        if self.is_in_history(npc) {
            // Their next turn may be months away.
            let (view, proposal) = (self.view(npc)?, Dealing { exchange: deed, asker, args });
            let (circle, at) = (self.circle(npc)?, self.situation(npc, &view)?);
            let answer = self.look_into(npc, |mind| mind.answer(circle, &at, &proposal))?;
            self.exchanges.answer(exchange.id, answer, self.now);
            return Ok(());
        }
        self.say_to(
            npc,
            Percept::Proposal { number: exchange.id.0, from: asker, exchange: deed, args },
            self.now,
        )
    }

    /// Ends an exchange by the answers that it has, and proposes any that it leads to.
    pub(crate) fn settle_exchange(&mut self, id: ExchangeId) -> Result<(), Stale> {
        let (Some(exchange), defs) = (self.exchanges.remove_exchange(id), Arc::clone(&self.defs))
        else {
            return Ok(());
        };
        let script = defs.rules().exchanges.get(&exchange.deed);
        let Some(script) = script.filter(|_| exchange.parties().all(|npc| self.npcs.is_awake(npc)))
        else {
            return self.abandon(exchange);
        };
        let dealing = self.dealing(exchange.deed, exchange.asker, &exchange.args);
        let roles = self.roles_in(Setting::Exchange, script, &dealing, exchange.place)?;
        let end = match exchange.answers.iter().any(|answer| !answer.accepts) {
            true => ExchangeEnd::Refused,
            false if !exchange.is_answered() => ExchangeEnd::Unanswered,
            false => self
                .hindrance(cast(&script.accepted, &roles))?
                .map_or(ExchangeEnd::Accepted, ExchangeEnd::Unable),
        };
        let is_agreed = end == ExchangeEnd::Accepted;
        self.emit(exchange.asker, NewsKind::Exchanged { exchange: exchange.clone(), end });
        if is_agreed {
            for npc in exchange.parties() {
                let (now, dealing) = (self.now, dealing.clone());
                self.woken_mind(npc)?.note_dealing(now, dealing, true);
            }
            self.keep_promise(&exchange)?;
        }
        let effects = if is_agreed { &script.accepted } else { &script.refused };
        self.take_role_effects(effects, &roles)?;
        let next = cast(effects, &roles).find(|(effect, _)| effect.word == DeedEffect::Propose);
        match next.filter(|_| exchange.turn + 1 < ExchangeScript::TURNS) {
            Some((call, doing)) if self.lead_on(call, doing, &exchange)? => Ok(()),
            _ => self.release_asker(exchange.opening, is_agreed),
        }
    }

    /// Has the doer of `doing` propose the exchange in `call`, which follows from `last`. False if they cannot.
    fn lead_on(
        &mut self,
        call: &EffectCall,
        doing: &Doing,
        last: &Exchange,
    ) -> Result<bool, Stale> {
        let args = self.bound(call, doing).filter(|_| self.npcs.is_awake(doing.doer.id));
        let Some([TaskValue::Deed(deed), args @ ..]) = args.as_deref() else { return Ok(false) };
        let mut doing = Doing { args: args.to_vec(), ..doing.clone() };
        if self.hindrance_to_proposal(*deed, &doing)?.is_some() {
            return Ok(false);
        }
        self.make_proposal(*deed, &mut doing, last.opening, last.turn + 1).map(|_| true)
    }

    /// Ends each exchange that `is_lost`, with no effects.
    pub(super) fn abandon_exchanges(
        &mut self,
        is_lost: impl Fn(&Exchange) -> bool,
    ) -> Result<(), Stale> {
        let lost =
            Vec::from_iter(self.exchanges.exchanges().filter(|it| is_lost(it)).map(|it| it.id));
        lost.into_iter().try_for_each(|id| {
            self.exchanges.remove_exchange(id).map_or(Ok(()), |it| self.abandon(it))
        })
    }

    fn abandon(&mut self, exchange: Exchange) -> Result<(), Stale> {
        let opening = exchange.opening;
        let living = exchange.parties().find(|npc| self.npcs.roster().is_alive(*npc));
        if let Some(npc) = living {
            self.emit(npc, NewsKind::Exchanged { exchange, end: ExchangeEnd::Abandoned });
        }
        self.release_asker(opening, false)
    }

    /// Lets whoever began a run of exchanges get on, now that the last has ended.
    fn release_asker(
        &mut self,
        Opening { asker, deed }: Opening,
        is_agreed: bool,
    ) -> Result<(), Stale> {
        if self.is_in_history(asker) {
            return Ok(());
        }
        self.say_to(asker, Percept::ExchangeEnded { exchange: deed, is_agreed }, self.now)
    }

    /// An exchange as a mind holds it.
    pub(super) fn dealing(&self, exchange: DeedId, asker: NpcId, args: &[Value]) -> Dealing {
        Dealing {
            exchange,
            asker,
            args: args.iter().filter_map(|it| self.task_value(*it)).collect(),
        }
    }

    /// Each role of an exchange, as the doer of effects.
    pub(super) fn roles_in(
        &self,
        setting: Setting,
        script: &ExchangeScript,
        dealing: &Dealing,
        place: PlaceId,
    ) -> Result<Vec<Doing>, Stale> {
        let variables = dealing.variables();
        let parties =
            variables.iter().take(script.roles.into()).filter_map(|it| it.subject()?.npc());
        parties.map(|npc| self.doing_in(setting, npc, place, variables.clone())).collect()
    }

    /// Has each of `effects` that can be had.
    pub(super) fn take_role_effects(
        &mut self,
        effects: &[RoleEffect],
        roles: &[Doing],
    ) -> Result<(), Stale> {
        for (effect, doing) in cast(effects, roles) {
            if self.npcs.roster().is_alive(doing.doer.id)
                && self.hindrance([(effect, doing)].into_iter())?.is_none()
            {
                self.take_effect(effect, &mut doing.clone())?;
            }
        }
        Ok(())
    }
}

/// Each of `effects` with its doer.
fn cast<'a>(
    effects: &'a [RoleEffect],
    roles: &'a [Doing],
) -> impl Iterator<Item = (&'a EffectCall, &'a Doing)> {
    effects.iter().filter_map(|it| Some((&it.effect, roles.get(usize::from(it.role))?)))
}
