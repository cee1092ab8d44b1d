//! Giving a character a task. The news says how it ended.

use std::ffi::c_char;

use townsfolk::{GameTime, GoalError, NewsKind, Order, OrderDef, OrderEnd, OrderId, Stale, World};

use crate::error::{Fault, Result, invalid};
use crate::pointers::{entities, list, out, read_all, text, text_out};
use crate::session::on;
use crate::{TfEntity, TfStatus, TfTime, TfValue, TfWorld};

/// An order that has not ended.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TfOrder {
    /// What to cancel it by. It survives saving and loading.
    pub id: u64,
    /// Who is to carry it out.
    pub npc: TfEntity,
}

/// How an order ended.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfOrderEnd {
    /// It was carried out.
    Done = 1,
    /// They ran out of ways to try. The news has the last action that failed, and its `failure`.
    Failed = 2,
    /// They knew of no way to set about it.
    Impossible = 3,
    /// They could not carry it out, and the news's `other`, who is among its arguments, is dead.
    TargetDead = 4,
    /// Its time ran out.
    TimedOut = 5,
    /// Something else took its place for good, such as a commitment or a change of trade.
    Dropped = 6,
    /// The game cancelled it.
    Cancelled = 7,
    /// They died, or were despawned.
    Died = 8,
}

impl From<&Order> for TfOrder {
    fn from(order: &Order) -> Self {
        Self { id: order.id.to_bits().into(), npc: order.npc.into() }
    }
}

impl From<OrderEnd> for TfOrderEnd {
    fn from(end: OrderEnd) -> Self {
        match end {
            OrderEnd::Done => Self::Done,
            OrderEnd::Failed(..) => Self::Failed,
            OrderEnd::Impossible => Self::Impossible,
            OrderEnd::TargetDead(_) => Self::TargetDead,
            OrderEnd::TimedOut => Self::TimedOut,
            OrderEnd::Cancelled => Self::Cancelled,
            OrderEnd::Died => Self::Died,
            _ => Self::Dropped,
        }
    }
}

fn id_of(order: u64) -> Result<OrderId> {
    let id = order.try_into().ok().and_then(OrderId::from_bits);
    id.ok_or_else(|| Fault(TfStatus::Stale, format!("{order:#x} is no order")))
}

/// An order that is open, or whose end is in the news.
fn find(world: &World, order: u64) -> Result<&Order> {
    let id = id_of(order)?;
    let ended = world.news().iter().filter_map(|news| match &news.kind {
        NewsKind::OrderEnded { order, .. } => Some(order),
        _ => None,
    });
    Ok(world.orders().chain(ended).find(|it| it.id == id).ok_or(Stale::Order(id))?)
}

/// Has a character break off in the next step, do the content's `task` with these `args`, and take up their routine
/// again. They have the time `within`, or if that is 0, a day. With a `count` of 0, `args` may be NULL.
/// However the order ends, that is in the news once, as `TF_NEWS_KIND_ORDER_ENDED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_order(
    world: TfWorld,
    npc: TfEntity,
    task: *const c_char,
    args: *const TfValue,
    size: u32,
    count: u32,
    within: TfTime,
    order: *mut u64,
) -> TfStatus {
    on(world, |world| {
        let (task, order) = (text("task", task)?, out("order", order)?);
        let (mut def, mut takes) =
            (OrderDef::new(npc.npc()?, task), world.task_parameters(task)?.into_iter());
        for argument in read_all("args", args, size, count)? {
            def = def.with(argument.get(takes.next())?);
        }
        def = if within == 0 { def } else { def.within(GameTime::millis(within)) };
        // For `tf_interrupt` this is a task that cannot be found. Here it is too few arguments, like any other count.
        let given = world.order(def).map_err(|error| match error {
            GoalError::TakesParameters(_) => invalid(error),
            _ => error.into(),
        });
        order.set(given?.to_bits())
    })
}

/// Calls an order off. It ends in the next step.
#[unsafe(no_mangle)]
pub extern "C" fn tf_cancel_order(world: TfWorld, order: u64) -> TfStatus {
    on(world, |world| Ok(world.cancel_order(id_of(order)?)?))
}

/// The orders that have not ended, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_orders(
    world: TfWorld,
    items: *mut TfOrder,
    size: u32,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| list(items, size, capacity, count)?.fill(world.orders()))
}

/// The key of the task of an order that is open, or whose end is in the news.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_order_task(
    world: TfWorld,
    order: u64,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| text_out(buffer, capacity, length)?.write(&find(world, order)?.task))
}

/// The arguments of an order that is open, or whose end is in the news.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_order_args(
    world: TfWorld,
    order: u64,
    items: *mut TfValue,
    size: u32,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| {
        list(items, size, capacity, count)?.fill(find(world, order)?.args.iter().copied())
    })
}

/// The types of a `task`'s parameters as content writes them, with a space between each two: `person number`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_task_parameters(
    world: TfWorld,
    task: *const c_char,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        text_out(buffer, capacity, length)?
            .write(&world.task_parameters(text("task", task)?)?.join(" "))
    })
}

/// Those who are at a deed that `follows` a `leader`. A driven follower is for the game to move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_followers(
    world: TfWorld,
    leader: TfEntity,
    items: *mut TfEntity,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| entities(items, capacity, count)?.fill(world.followers(leader.npc()?)?))
}
