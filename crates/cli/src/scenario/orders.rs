//! Giving and cancelling orders, and the condition on how one has ended.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use townsfolk::spelling::{self, same};
use townsfolk::{GameTime, NewsKind, NpcId, OrderDef, OrderEnd, OrderId, Value, suggest};
use townsfolk_narrate::Narrator;

use super::expect::ConditionResult;
use super::scenario_run::ScenarioRun;
use super::schema::{Literal, OrderCheck, OrderState, OrderStep};

impl<'a> ScenarioRun<'a> {
    pub(super) fn order(&mut self, step: &'a OrderStep) -> Result<()> {
        let OrderStep { id, who, task, with, within } = step;
        let (id, npc) = (id.as_ref().unwrap_or(task), self.person(who)?);
        ensure!(
            self.orders.keys().all(|own| !same(own, id)),
            "there is already an order `{id}`; give this one another `id`"
        );
        self.check_key("task", task)?;
        let takes = self.world.task_parameters(task)?;
        ensure!(
            takes.len() == with.len(),
            "`{task}` takes ({}), so `with` must list {} and not {}",
            takes.join(", "),
            takes.len(),
            with.len()
        );
        let mut def = OrderDef::new(npc, task);
        for (sort, given) in takes.into_iter().zip(with) {
            let argument = self.argument(sort, given);
            def = def.with(argument.with_context(|| format!("`{task}` takes a {sort} here"))?);
        }
        let within = within.as_deref().map(str::parse::<GameTime>).transpose()?;
        let order = self.world.order(within.into_iter().fold(def, OrderDef::within))?;
        self.orders.insert(id, (npc, order));
        Ok(())
    }

    pub(super) fn cancel(&mut self, id: &str) -> Result<()> {
        let (_, order) = self.given_order(id)?;
        ensure!(
            self.world.orders().any(|open| open.id == order),
            "this step does nothing: the order `{id}` has ended already"
        );
        Ok(self.world.cancel_order(order)?)
    }

    pub(super) fn order_is(&self, OrderCheck { id, is }: &OrderCheck) -> Result<ConditionResult> {
        let (npc, given) = self.given_order(id)?;
        let ending = self.news_of(npc).find_map(|news| match &news.kind {
            NewsKind::OrderEnded { order, end, .. } if order.id == given => Some((order, *end)),
            _ => None,
        });
        let Some((order, end)) = ending else {
            return Ok((
                *is == OrderState::Open,
                format!("no end of the order `{id}` had been reported"),
            ));
        };
        let state = match end {
            OrderEnd::Done => OrderState::Done,
            OrderEnd::Failed(..) => OrderState::Failed,
            OrderEnd::Impossible => OrderState::Impossible,
            OrderEnd::TargetDead(_) => OrderState::TargetDead,
            OrderEnd::TimedOut => OrderState::TimedOut,
            OrderEnd::Cancelled => OrderState::Cancelled,
            OrderEnd::Died => OrderState::Died,
            _ => OrderState::Dropped,
        };
        let words = Narrator::of_world(&self.world).order_end(order, end);
        Ok((state == *is, format!("it was `{state}`: {words}")))
    }

    fn given_order(&self, id: &str) -> Result<(NpcId, OrderId)> {
        spelling::find(id, self.orders.iter().map(|(own, order)| (*order, *own)))
            .with_context(|| suggest::unknown("earlier order", id, self.orders.keys().copied()))
    }

    /// What is `given` for a parameter of this `sort`.
    pub(super) fn argument(&self, sort: &str, given: &Literal) -> Result<Value> {
        Ok(match (sort, given) {
            ("number", Literal::Number(number)) => (*number).into(),
            ("person", Literal::Text(name)) => self.named(name)?.into(),
            ("place", Literal::Text(key)) => self.place(key)?.into(),
            ("thing", Literal::Text(key)) => self.thing(key)?.into(),
            ("kind", Literal::Text(key)) => self.kind(key)?.into(),
            ("group", Literal::Text(key)) => self.group_id(key)?.into(),
            ("event", Literal::Text(id)) => self.event(id)?.0.into(),
            ("time", Literal::Text(span)) => span.parse::<GameTime>()?.into(),
            ("deed", Literal::Text(key)) => {
                self.world.find_deed(key).with_context(|| self.unknown("deed", key))?.into()
            }
            _ => bail!("`{}` is not one", given.value()),
        })
    }
}

impl fmt::Display for OrderState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Open => "open",
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Impossible => "impossible",
            Self::TargetDead => "target_dead",
            Self::TimedOut => "timed_out",
            Self::Dropped => "dropped",
            Self::Cancelled => "cancelled",
            Self::Died => "died",
        })
    }
}
