//! The exchanges that are waiting for an answer, and the promises that have yet to fall due.
//!
//! This set reads no other. Each mind keeps its own memory of both.

mod exchange;
mod promise;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use townsfolk_core::{DeedId, GameTime, NpcId, Value};
use townsfolk_mind::Answer;

pub(crate) use self::exchange::Opening;
pub use self::exchange::{Exchange, ExchangeDef, ExchangeEnd, ExchangeId, ExchangeInfo};
pub use self::promise::{Promise, PromiseEnd, PromiseId};

/// Every open exchange and promise.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ExchangeBook {
    open: BTreeMap<ExchangeId, Exchange>,
    /// By promiser, and then oldest first.
    promises: BTreeMap<(NpcId, PromiseId), Promise>,
    /// When each of those is to be settled.
    dues: BTreeSet<(GameTime, Due)>,
    /// How many handles have been given out.
    issued: u32,
}

/// Something that is to be settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Due {
    Exchange(ExchangeId),
    Promise(NpcId, PromiseId),
}

impl ExchangeBook {
    /// A number for a new exchange or promise. It is never 0.
    pub(crate) fn issue(&mut self) -> u32 {
        self.issued = self.issued.wrapping_add(1).max(1);
        self.issued
    }

    /// The first of all that is to be settled by `now`, and when it fell due.
    pub(crate) fn due(&self, now: GameTime) -> Option<(GameTime, Due)> {
        self.dues.first().copied().filter(|(time, _)| *time <= now)
    }

    /// Oldest first.
    pub(crate) fn exchanges(&self) -> impl Iterator<Item = &Exchange> {
        self.open.values()
    }

    pub(crate) fn exchange(&self, id: ExchangeId) -> Option<&Exchange> {
        self.open.get(&id)
    }

    pub(crate) fn add_exchange(&mut self, exchange: Exchange) {
        self.dues.insert((exchange.until, Due::Exchange(exchange.id)));
        self.open.insert(exchange.id, exchange);
    }

    pub(crate) fn remove_exchange(&mut self, id: ExchangeId) -> Option<Exchange> {
        self.open.remove(&id).inspect(|it| _ = self.dues.remove(&(it.until, Due::Exchange(id))))
    }

    /// Takes an `answer`, if one is awaited. The exchange falls due `now` if that was the last.
    pub(crate) fn answer(&mut self, id: ExchangeId, answer: Answer, now: GameTime) {
        let Some(mut exchange) = self.remove_exchange(id) else { return };
        if exchange.awaits(answer.npc) {
            exchange.answers.push(answer);
        }
        if exchange.is_answered() {
            exchange.until = now;
        }
        self.add_exchange(exchange);
    }

    /// By promiser, and then oldest first.
    pub(crate) fn promises(&self) -> impl Iterator<Item = &Promise> {
        self.promises.values()
    }

    /// Oldest first.
    pub(crate) fn promises_by(&self, by: NpcId) -> impl Iterator<Item = &Promise> {
        self.promises.range((by, PromiseId(0))..=(by, PromiseId(u32::MAX))).map(|(_, it)| it)
    }

    /// The oldest promise that is kept when `by` has this `exchange` accepted with these `args`.
    pub(crate) fn promise_of(
        &self,
        by: NpcId,
        exchange: DeedId,
        args: &[Value],
    ) -> Option<PromiseId> {
        self.promises_by(by).find(|it| it.deed == exchange && it.args == args).map(|it| it.id)
    }

    pub(crate) fn add_promise(&mut self, promise: Promise) {
        self.dues.insert((promise.due, Due::Promise(promise.by, promise.id)));
        self.promises.insert((promise.by, promise.id), promise);
    }

    pub(crate) fn remove_promise(&mut self, by: NpcId, id: PromiseId) -> Option<Promise> {
        self.promises
            .remove(&(by, id))
            .inspect(|it| _ = self.dues.remove(&(it.due, Due::Promise(by, id))))
    }
}
