//! Making a promise, keeping it, and breaking it.

use std::sync::Arc;

use townsfolk_core::{DeedId, GameTime, NpcId};
use townsfolk_mind::TaskValue;

use super::rulings::Setting;
use crate::{Exchange, NewsKind, Promise, PromiseEnd, PromiseId, Stale, World};

/// How much longer a promise has, when it falls due while one of the two is dormant.
const RESPITE: GameTime = GameTime::days(7);

impl World {
    /// The open promises between the living, by promiser and then oldest first.
    pub fn promises(&self) -> impl Iterator<Item = &Promise> {
        self.exchanges
            .promises()
            .filter(|it| [it.by, it.to].iter().all(|npc| self.npcs.roster().is_alive(*npc)))
    }

    /// Whether `npc` can make one more promise.
    pub(super) fn can_promise(&self, npc: NpcId) -> bool {
        self.exchanges.promises_by(npc).count() < Promise::MOST
    }

    /// Has `by` promise to have the exchange `deed` accepted with these `args`, `within` so long.
    pub(super) fn make_promise(
        &mut self,
        by: NpcId,
        deed: DeedId,
        args: &[TaskValue],
        within: GameTime,
    ) -> Result<(), Stale> {
        let Some(to) = args.first().and_then(|it| it.subject()?.npc()).filter(|to| *to != by)
        else {
            return Ok(());
        };
        let (id, args) =
            (PromiseId(self.exchanges.issue()), args.iter().filter_map(|it| it.argument()));
        // At the history level it takes one turn to hear of a promise, and another to keep it.
        let least = if self.is_in_history(by) { self.stride().scaled(3.0) } else { GameTime::ZERO };
        let promise = Promise {
            id,
            by,
            to,
            deed,
            args: args.collect(),
            made: self.now,
            due: self.now + within.max(least),
        };
        self.tell_parties(&promise, true)?;
        self.emit(by, NewsKind::Promised(promise.clone()));
        self.exchanges.add_promise(promise);
        Ok(())
    }

    /// Ends the promise that `accepted` keeps, if there is one.
    pub(super) fn keep_promise(&mut self, accepted: &Exchange) -> Result<(), Stale> {
        let kept = self.exchanges.promise_of(accepted.asker, accepted.deed, &accepted.args);
        let kept = kept.and_then(|id| self.exchanges.remove_promise(accepted.asker, id));
        kept.map_or(Ok(()), |promise| self.end_promise(promise, PromiseEnd::Kept))
    }

    /// Settles a promise that has fallen due.
    pub(crate) fn settle_promise(&mut self, by: NpcId, id: PromiseId) -> Result<(), Stale> {
        let (Some(promise), defs) = (self.exchanges.remove_promise(by, id), Arc::clone(&self.defs))
        else {
            return Ok(());
        };
        let (parties, roster) = ([by, promise.to], self.npcs.roster());
        if parties.iter().any(|npc| roster.is_alive(*npc) && !self.npcs.is_awake(*npc)) {
            self.exchanges.add_promise(Promise { due: self.now + RESPITE, ..promise });
            return Ok(());
        }
        let script = defs.rules().exchanges.get(&promise.deed);
        let Some(script) = script.filter(|_| parties.iter().all(|npc| roster.is_alive(*npc)))
        else {
            return self.end_promise(promise, PromiseEnd::Void);
        };
        let dealing = self.dealing(promise.deed, by, &promise.args);
        self.end_promise(promise, PromiseEnd::Broken)?;
        // A further role can have died, and then there is no one to have its effects.
        match self.roles_in(Setting::Apart, script, &dealing, self.place_of(by)?) {
            Err(Stale::Dead(_) | Stale::Npc(_)) => Ok(()),
            roles => self.take_role_effects(&script.broken, &roles?),
        }
    }

    /// Ends each promise that `is_lost`, as void.
    #[cfg(feature = "content")]
    pub(super) fn void_promises(
        &mut self,
        is_lost: impl Fn(&Promise) -> bool,
    ) -> Result<(), Stale> {
        for promise in Vec::from_iter(self.exchanges.promises().filter(|it| is_lost(it)).cloned()) {
            self.exchanges.remove_promise(promise.by, promise.id);
            let dormant = [promise.by, promise.to].map(|npc| {
                self.npcs.state(npc).is_ok_and(|it| it.awake().is_none()).then_some(npc)
            });
            self.end_promise(promise, PromiseEnd::Void)?;
            dormant.into_iter().flatten().try_for_each(|npc| self.make_dormant(npc))?;
        }
        Ok(())
    }

    fn end_promise(&mut self, promise: Promise, end: PromiseEnd) -> Result<(), Stale> {
        self.tell_parties(&promise, false)?;
        let living =
            [promise.by, promise.to].into_iter().find(|npc| self.npcs.roster().is_alive(*npc));
        if let Some(npc) = living {
            self.emit(npc, NewsKind::PromiseEnded { promise, end });
        }
        Ok(())
    }

    /// Has those of the two who are alive know whether `promise` `is_open`.
    fn tell_parties(&mut self, promise: &Promise, is_open: bool) -> Result<(), Stale> {
        let dealing = self.dealing(promise.deed, promise.by, &promise.args);
        for npc in [promise.by, promise.to] {
            if self.npcs.roster().is_alive(npc) {
                self.woken_mind(npc)?.note_promise(&dealing, is_open);
            }
        }
        Ok(())
    }
}
