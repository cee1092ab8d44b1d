//! Giving a character a task, and hearing how it ended.

use townsfolk_core::{GameTime, NpcId, Value, is_vacant};
use townsfolk_mind::{Goal, OrderEnd, Percept, TaskValue, ValueType};

use crate::{GoalError, NewsKind, Order, OrderDef, OrderId, Stale, World};

impl World {
    /// Has a character break off in the next step, carry out an order, and then take up their routine again.
    ///
    /// They go by what they believe, so someone who is sent to a dead man looks for him first. However the order
    /// ends, that is in the [news](Self::news) once, as [`NewsKind::OrderEnded`]. A later order comes first, and
    /// they then go back to this one.
    pub fn order(&mut self, def: OrderDef) -> Result<OrderId, GoalError> {
        recorded!(self.order(def));
        let OrderDef { npc, task, args, within } = def;
        self.mind(npc)?;
        let goal = self.goal(&task, &args)?;
        if self.npcs.is_player(npc) {
            return Err(GoalError::Player(npc));
        }
        Ok(self.give_order(npc, goal, args, Some(self.now + within))?)
    }

    /// Has `npc` break off what they are doing in the next step, do the content's `task`, and then go
    /// back to where they left off. The task takes no parameters.
    ///
    /// It is dropped if it runs an hour past the end of the routine's slot. Its end is in the news, as an
    /// [order](Self::order)'s is.
    pub fn interrupt(&mut self, npc: NpcId, task: &str) -> Result<(), GoalError> {
        recorded!(self.interrupt(npc, task));
        self.mind(npc)?;
        let goal = self.goal(task, &[])?;
        Ok(self.give_order(npc, goal, Vec::new(), None).map(drop)?)
    }

    /// Calls an order off. It ends in the next step as [`OrderEnd::Cancelled`].
    pub fn cancel_order(&mut self, order: OrderId) -> Result<(), Stale> {
        recorded!(self.cancel_order(order));
        let npc = self.orders.get(order).ok_or(Stale::Order(order))?.npc;
        self.mind(npc)?;
        self.say_for_game(npc, Percept::Cancel(order.to_bits()))
    }

    /// The orders that have not ended, oldest first.
    pub fn orders(&self) -> impl Iterator<Item = &Order> {
        self.orders.iter()
    }

    /// The type of each of a `task`'s parameters as content writes it, such as `person`.
    pub fn task_parameters(&self, task: &str) -> Result<Vec<&'static str>, GoalError> {
        Ok(self.signature(task)?.1.iter().map(|kind| kind.key()).collect())
    }

    /// The goal of doing `task` with these `args`, if they are what it takes.
    pub(super) fn goal(&self, task: &str, args: &[Value]) -> Result<Goal, GoalError> {
        let (id, takes) = self.signature(task)?;
        if args.is_empty() && !takes.is_empty() {
            return Err(GoalError::TakesParameters(task.to_owned()));
        }
        Ok(Goal { task: id, args: self.checked_arguments(task, takes, args)? })
    }

    /// `args` as a mind holds them, if they are what the task or the exchange with this `key` `takes`.
    pub(super) fn checked_arguments(
        &self,
        key: &str,
        takes: &[ValueType],
        args: &[Value],
    ) -> Result<Vec<TaskValue>, GoalError> {
        let list = |kinds: &mut dyn Iterator<Item = ValueType>| {
            Vec::from_iter(kinds.map(ValueType::key)).join(", ")
        };
        if !args.iter().copied().map(type_of).eq(takes.iter().copied()) {
            let (takes, given) =
                (list(&mut takes.iter().copied()), list(&mut args.iter().copied().map(type_of)));
            return Err(GoalError::Arguments { task: key.to_owned(), takes, given });
        }
        let checked = |value: &Value| {
            let is_sound = match *value {
                Value::Number(number) => number.is_finite(),
                Value::Deed(deed) => self.deed_key(deed).is_some_and(|key| !is_vacant(key)),
                _ => true,
            };
            value.subject().map(|subject| self.check_entity(subject)).transpose()?;
            self.task_value(*value).filter(|_| is_sound).ok_or(GoalError::Value(*value))
        };
        args.iter().map(checked).collect()
    }

    /// `value` as a mind holds it. A thing that is gone has no kind worth the name.
    pub(super) fn task_value(&self, value: Value) -> Option<TaskValue> {
        let thing = value.subject().and_then(|subject| self.thing(subject.thing()?).ok());
        TaskValue::of(value, thing.map(|thing| thing.kind).unwrap_or_default())
    }

    pub(super) fn give_order(
        &mut self,
        npc: NpcId,
        goal: Goal,
        args: Vec<Value>,
        deadline: Option<GameTime>,
    ) -> Result<OrderId, Stale> {
        let task = self
            .defs
            .rules()
            .domain
            .task(goal.task)
            .map(|task| task.name.clone())
            .unwrap_or_default();
        let number = self.orders.next_id().to_bits();
        self.say_for_game(npc, Percept::Order(townsfolk_mind::Order { goal, number, deadline }))?;
        Ok(self.orders.add(npc, task, args, deadline))
    }

    /// Ends the overdue orders of those who are dormant. Anyone else sees to that in their own mind.
    pub(crate) fn time_out_dormant_orders(&mut self) {
        for (order, npc) in self.orders.overdue(self.now) {
            if !self.npcs.is_awake(npc) {
                self.end_order(order.to_bits(), OrderEnd::TimedOut);
            }
        }
    }

    /// Tells the game of the `end` that a mind has reported. Only the world knows if that was for want of someone dead.
    pub(super) fn end_order(&mut self, number: u32, end: OrderEnd) {
        let Some(order) = OrderId::from_bits(number).and_then(|id| self.orders.remove(id)) else {
            return;
        };
        let dead = order
            .args
            .iter()
            .filter_map(|value| value.subject()?.npc())
            .find(|who| !self.npcs.roster().is_alive(*who));
        let end = match (end, dead) {
            (OrderEnd::Failed(..) | OrderEnd::Impossible | OrderEnd::TimedOut, Some(dead)) => {
                OrderEnd::TargetDead(dead)
            }
            _ => end,
        };
        self.emit(order.npc, NewsKind::OrderEnded { order, end });
    }

    fn signature(&self, task: &str) -> Result<(townsfolk_mind::TaskId, &[ValueType]), GoalError> {
        let rules = self.defs.rules();
        let id = rules
            .find_task(task)
            .filter(|_| !is_vacant(task))
            .ok_or_else(|| GoalError::UnknownTask(task.to_owned()))?;
        Ok((id, rules.parameters(id).ok_or_else(|| GoalError::TakesParameters(task.to_owned()))?))
    }
}

fn type_of(value: Value) -> ValueType {
    match value {
        Value::Person(_) => ValueType::Person,
        Value::Place(_) => ValueType::Place,
        Value::Thing(_) => ValueType::Thing,
        Value::Kind(_) => ValueType::Kind,
        Value::Group(_) => ValueType::Group,
        Value::Deed(_) => ValueType::Deed,
        Value::Time(_) => ValueType::Time,
        Value::Event(_) => ValueType::Event,
        _ => ValueType::Number,
    }
}
