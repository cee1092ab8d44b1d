//! The orders that the game has given, and has yet to hear the end of.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, NpcId, Value};

/// Creates an order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OrderDef {
    pub(crate) npc: NpcId,
    pub(crate) task: String,
    pub(crate) args: Vec<Value>,
    pub(crate) within: GameTime,
}

/// An order. The handle survives saving and loading, and goes stale when the order ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct OrderId(u32);

/// An order that has been given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Order {
    /// Its handle.
    pub id: OrderId,
    /// Who is to carry it out.
    pub npc: NpcId,
    /// The key of the task.
    pub task: String,
    /// The task's arguments.
    pub args: Vec<Value>,
}

/// The orders that have not ended.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct OrderBook {
    open: BTreeMap<OrderId, Order>,
    /// When each runs out of time. An entry can outlast its order.
    deadlines: BTreeSet<(GameTime, OrderId)>,
    given: u32,
}

impl OrderDef {
    /// `npc` is to do the content's `task`.
    pub fn new(npc: NpcId, task: impl Into<String>) -> Self {
        Self { npc, task: task.into(), args: Vec::new(), within: GameTime::days(1) }
    }

    /// Gives the task its next argument.
    pub fn with(mut self, argument: impl Into<Value>) -> Self {
        self.args.push(argument.into());
        self
    }

    /// How long they have. By default, a day. Within the task, `time_up` means that this has run out.
    pub fn within(self, within: GameTime) -> Self {
        Self { within, ..self }
    }
}

impl OrderId {
    /// The handle as a number, to keep in a game's own save. It is never 0.
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// The handle that [`to_bits`](Self::to_bits) made this number from, if one could have.
    pub fn from_bits(bits: u32) -> Option<Self> {
        (bits != 0).then_some(Self(bits))
    }
}

impl OrderBook {
    /// Oldest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Order> {
        self.open.values()
    }

    pub(crate) fn get(&self, id: OrderId) -> Option<&Order> {
        self.open.get(&id)
    }

    /// The handle that the next order will have.
    pub(crate) fn next_id(&self) -> OrderId {
        OrderId(self.given.wrapping_add(1).max(1))
    }

    pub(crate) fn add(
        &mut self,
        npc: NpcId,
        task: String,
        args: Vec<Value>,
        deadline: Option<GameTime>,
    ) -> OrderId {
        let id = self.next_id();
        self.deadlines.extend(deadline.map(|time| (time, id)));
        self.given = id.0;
        self.open.insert(id, Order { id, npc, task, args });
        id
    }

    pub(crate) fn remove(&mut self, id: OrderId) -> Option<Order> {
        self.open.remove(&id)
    }

    /// When the next order runs out of time, or would have.
    pub(crate) fn next_deadline(&self) -> Option<GameTime> {
        self.deadlines.first().map(|(time, _)| *time)
    }

    /// The orders whose time has run out by `now`, and that have not ended.
    pub(crate) fn overdue(&mut self, now: GameTime) -> Vec<(OrderId, NpcId)> {
        let due = ..=(now, OrderId(u32::MAX));
        self.deadlines.extract_if(due, |(_, id)| !self.open.contains_key(id)).for_each(drop);
        self.deadlines
            .range(due)
            .filter_map(|(_, id)| Some((*id, self.open.get(id)?.npc)))
            .collect()
    }

    /// Takes out all of `npc`'s orders.
    pub(crate) fn remove_npc(&mut self, npc: NpcId) -> Vec<Order> {
        self.open.extract_if(.., |_, order| order.npc == npc).map(|(_, order)| order).collect()
    }
}
