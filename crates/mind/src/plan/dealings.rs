//! The exchanges that a character remembers, and the promises that they have made and been made.

use serde::{Deserialize, Serialize};
use townsfolk_core::{DeedId, GameTime, NpcId};
use townsfolk_planner::Values;

use crate::rules::{ExchangeScript, TaskValue, Words};

/// One exchange, as it was proposed or promised.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dealing {
    /// Which exchange.
    pub exchange: DeedId,
    /// Who proposes it.
    pub asker: NpcId,
    /// Those who are asked, and then its other arguments.
    pub args: Vec<TaskValue>,
}

/// What one character knows of their own exchanges and promises.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Dealings {
    /// Oldest first, and at most [`PAST`].
    past: Vec<PastDealing>,
    /// Oldest first. One stays until it is kept or falls due, even if the other party has died.
    promises: Vec<Dealing>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct PastDealing {
    dealing: Dealing,
    time: GameTime,
    is_agreed: bool,
}

/// The most exchanges that are remembered.
const PAST: usize = 96;

impl Dealing {
    /// The variables of its [`ExchangeScript`].
    pub fn variables(&self) -> Vec<TaskValue> {
        [TaskValue::Person(self.asker)].into_iter().chain(self.args.iter().copied()).collect()
    }

    /// The first of those who are asked. That is whom a promise of it is made to.
    pub fn other(&self) -> Option<NpcId> {
        self.args.first()?.subject()?.npc()
    }

    /// A thing is the same whatever kind it is taken to be, since one that is gone has none.
    fn is_same(&self, other: &Self) -> bool {
        let args = |it: &Self| Vec::from_iter(it.args.iter().map(|value| value.argument()));
        (self.exchange, self.asker) == (other.exchange, other.asker) && args(self) == args(other)
    }

    fn involves(&self, value: TaskValue) -> bool {
        value == TaskValue::Person(self.asker)
            || self.args.iter().any(|own| own.argument() == value.argument())
    }
}

impl Dealings {
    /// Remembers that `dealing` has just been proposed, or just been agreed to.
    pub(crate) fn note(&mut self, now: GameTime, dealing: Dealing, is_agreed: bool) {
        // A later agreement says all that an earlier proposal did.
        let is_superseded =
            |it: &PastDealing| it.dealing.is_same(&dealing) && (is_agreed || !it.is_agreed);
        self.past.retain(|it| now - it.time < ExchangeScript::REMEMBERED && !is_superseded(it));
        if self.past.len() >= PAST {
            self.past.remove(0);
        }
        self.past.push(PastDealing { dealing, time: now, is_agreed });
    }

    pub(crate) fn add_promise(&mut self, promise: Dealing) {
        self.promises.push(promise);
    }

    pub(crate) fn remove_promise(&mut self, promise: &Dealing) {
        if let Some(position) = self.promises.iter().position(|it| it.is_same(promise)) {
            self.promises.remove(position);
        }
    }

    pub(crate) fn promises(&self) -> &[Dealing] {
        &self.promises
    }

    /// Whether `me` has proposed the exchange that `args` begin with. The rest of them are as for `Test::Proposed`.
    pub(super) fn has_proposed(&self, now: GameTime, me: NpcId, args: &[TaskValue]) -> bool {
        self.matching(now, args).any(|it| it.dealing.asker == me)
    }

    /// Whether they have been party to such an exchange that was accepted.
    pub(super) fn has_agreed(&self, now: GameTime, args: &[TaskValue]) -> bool {
        self.matching(now, args).any(|it| it.is_agreed)
    }

    /// The arguments of each open promise of `exchange` by `me`.
    pub(super) fn promised(
        &self,
        me: NpcId,
        exchange: DeedId,
    ) -> impl Iterator<Item = Values<Words>> {
        let own = self.promises.iter().filter(move |it| it.exchange == exchange && it.asker == me);
        own.map(|it| it.args.as_slice().into())
    }

    /// The same for each `exchange` that they remember proposing, latest first.
    pub(super) fn proposed(
        &self,
        now: GameTime,
        me: NpcId,
        exchange: DeedId,
    ) -> impl Iterator<Item = Values<Words>> {
        let remembered =
            self.past.iter().rev().filter(move |it| now - it.time < ExchangeScript::REMEMBERED);
        let own =
            remembered.filter(move |it| (it.dealing.exchange, it.dealing.asker) == (exchange, me));
        own.map(|it| it.dealing.args.as_slice().into())
    }

    /// The arguments of each promise that was made to `me`, with the promiser in their own place.
    pub(super) fn owed(&self, me: NpcId, exchange: DeedId) -> impl Iterator<Item = Values<Words>> {
        let owed = self.promises.iter().filter(move |it| it.exchange == exchange && it.asker != me);
        owed.map(|it| {
            [TaskValue::Person(it.asker)]
                .into_iter()
                .chain(it.args.iter().skip(1).copied())
                .collect()
        })
    }

    fn matching(&self, now: GameTime, args: &[TaskValue]) -> impl Iterator<Item = &PastDealing> {
        let (args, within) = match args {
            [rest @ .., TaskValue::Time(within)] => (rest, *within),
            _ => (args, ExchangeScript::REMEMBERED),
        };
        self.past.iter().filter(move |it| {
            args.first() == Some(&TaskValue::Deed(it.dealing.exchange))
                && now - it.time < within
                && args[1..].iter().all(|value| it.dealing.involves(*value))
        })
    }
}
