//! Things, and the quests that ask for them.

use townsfolk::{Holder, Quest, ThingDef, ThingInfo};

use crate::error::{Fault, Result, invalid};
use crate::pointers::{list, out, read, sized};
use crate::session::on;
use crate::{TfEntity, TfStatus, TfTime, TfWorld};

/// Creates a thing, or a pile of like things.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TfThingDef {
    /// What it is. It must be given.
    pub kind: TfEntity,
    /// The place that it lies at, or who carries it. It must be given.
    pub holder: TfEntity,
    /// Whose it is. By default, no one's.
    pub owner: TfEntity,
    /// How many are in the pile. By default, 1.
    pub count: u32,
    /// The share of its life left. By default, 1.
    pub condition: f32,
    /// Whether it is stock that must be bought.
    pub is_on_sale: u64,
}

/// A thing, as it really is.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TfThingInfo {
    /// Its handle.
    pub id: TfEntity,
    /// What it is.
    pub kind: TfEntity,
    /// The place that it lies at, or who carries it.
    pub holder: TfEntity,
    /// Whose it is, if anyone's.
    pub owner: TfEntity,
    /// How many are in the pile.
    pub count: u32,
    /// The share of its life left.
    pub condition: f32,
    /// Whether it is stock that must be bought.
    pub is_on_sale: u64,
}

/// A notice put up by a character who has tried everything else.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TfQuest {
    /// What to fulfil it by. It survives saving and loading.
    pub id: u64,
    /// Who is asking.
    pub giver: TfEntity,
    /// The kind of thing that they ask for.
    pub wants: TfEntity,
    /// Where it was posted.
    pub place: TfEntity,
    /// When.
    pub posted: TfTime,
    /// The coins offered.
    pub reward: u64,
}

impl From<ThingInfo> for TfThingInfo {
    fn from(
        ThingInfo { id, kind, holder, owner, count, condition, on_sale, .. }: ThingInfo,
    ) -> Self {
        Self {
            id: id.into(),
            kind: kind.into(),
            holder: holder.into(),
            owner: owner.into(),
            count: count.into(),
            condition,
            is_on_sale: on_sale.into(),
        }
    }
}

impl From<Quest> for TfQuest {
    fn from(Quest { id, giver, wants, place, posted, reward, .. }: Quest) -> Self {
        Self {
            id: id.number(),
            giver: giver.into(),
            wants: wants.into(),
            place: place.into(),
            posted: posted.as_millis(),
            reward: reward.into(),
        }
    }
}

/// A `count` of things or doers, for which 0 is 1.
pub(crate) fn count_of(count: u32) -> Result<u16> {
    u16::try_from(count.max(1))
        .map_err(|_| invalid(format!("`count` can be at most {}, not {count}", u16::MAX)))
}

/// Adds a thing. No one knows of it until they see it, or are handed it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_add_thing(
    world: TfWorld,
    def: *const TfThingDef,
    size: u32,
    thing: *mut TfEntity,
) -> TfStatus {
    on(world, |world| {
        let given = read("def", def, size)?;
        let mut def = ThingDef::new(given.kind.kind_key(world)?, given.holder.holder()?)
            .count(count_of(given.count)?);
        def = given.owner.optional(TfEntity::npc)?.into_iter().fold(def, ThingDef::owner);
        def = if given.condition == 0.0 { def } else { def.condition(given.condition) };
        out("thing", thing)?.set(world.add_thing(if given.is_on_sale == 0 {
            def
        } else {
            def.on_sale()
        })?)
    })
}

/// Moves a thing to a place or into someone's hands. Its handle is then `moved`, which differs only if it joins a pile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_move_thing(
    world: TfWorld,
    thing: TfEntity,
    to: TfEntity,
    moved: *mut TfEntity,
) -> TfStatus {
    on(world, |world| out("moved", moved)?.set(world.move_thing(thing.thing()?, to.holder()?)?))
}

/// Moves `count` from a pile, or from stock, which keeps its handle. That of what was moved is `moved`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_move_some(
    world: TfWorld,
    pile: TfEntity,
    count: u32,
    to: TfEntity,
    moved: *mut TfEntity,
) -> TfStatus {
    on(world, |world| {
        out("moved", moved)?.set(world.move_some(
            pile.thing()?,
            if count == 0 { 0 } else { count_of(count)? },
            to.holder()?,
        )?)
    })
}

/// `giver` makes `taker` a present of a thing that they carry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_give(
    world: TfWorld,
    giver: TfEntity,
    taker: TfEntity,
    thing: TfEntity,
    moved: *mut TfEntity,
) -> TfStatus {
    on(world, |world| {
        out("moved", moved)?.set(world.give(giver.npc()?, taker.npc()?, thing.thing()?)?)
    })
}

/// Takes a thing out of the world.
#[unsafe(no_mangle)]
pub extern "C" fn tf_remove_thing(world: TfWorld, thing: TfEntity) -> TfStatus {
    on(world, |world| Ok(world.remove_thing(thing.thing()?)?))
}

/// One thing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_thing(
    world: TfWorld,
    thing: TfEntity,
    info: *mut TfThingInfo,
    size: u32,
) -> TfStatus {
    on(world, |world| sized("info", info, size)?.set(world.thing(thing.thing()?)?))
}

/// What lies at a place, or what a character carries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_things_with(
    world: TfWorld,
    holder: TfEntity,
    items: *mut TfThingInfo,
    size: u32,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| match holder.holder()? {
        Holder::Npc(npc) => list(items, size, capacity, count)?.fill(world.carried_by(npc)?),
        _ => list(items, size, capacity, count)?.fill(world.things_at(holder.place()?)?),
    })
}

/// What `seller` asks of `buyer` for one thing of a `kind`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_price(
    world: TfWorld,
    seller: TfEntity,
    buyer: TfEntity,
    kind: TfEntity,
    coins: *mut u32,
) -> TfStatus {
    on(world, |world| {
        kind.kind_key(world)?;
        out("coins", coins)?.set(world.price(seller.npc()?, buyer.npc()?, kind.concept()?)?)
    })
}

/// Whether `seller` would sell things of a `kind` to `buyer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_will_sell(
    world: TfWorld,
    seller: TfEntity,
    buyer: TfEntity,
    kind: TfEntity,
    answer: *mut bool,
) -> TfStatus {
    on(world, |world| {
        kind.kind_key(world)?;
        out("answer", answer)?.set(world.will_sell(seller.npc()?, buyer.npc()?, kind.concept()?)?)
    })
}

/// The open quests.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_quests(
    world: TfWorld,
    items: *mut TfQuest,
    size: u32,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| list(items, size, capacity, count)?.fill(world.quests()))
}

/// The player hands in a thing for a quest. `coins` are taken from the giver, for the game to hand on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_fulfil_quest(
    world: TfWorld,
    quest: u64,
    thing: TfEntity,
    coins: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let open = world.quests().find(|open| open.id.number() == quest);
        let open = open.ok_or_else(|| {
            Fault(TfStatus::Stale, format!("quest {quest} has been closed, or never was one"))
        })?;
        out("coins", coins)?.set(world.fulfil_quest(open.id, thing.thing()?)?)
    })
}
