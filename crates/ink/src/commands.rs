//! The functions that change the world. Each gives false if there was nothing that it could do.

use bladeink::value_type::ValueType;
use townsfolk::{ExchangeError, Remark, World};

use crate::Result;
use crate::arguments::Arguments;

type Command = fn(&mut World, &[ValueType]) -> Result;

pub(crate) const ALL: [(&str, Command); 4] =
    [("tell", tell), ("lie", lie), ("give", give), ("propose", propose)];

fn tell(world: &mut World, given: &[ValueType]) -> Result {
    let given = Arguments::new(world, given);
    let (speaker, listener, event) = (given.person(0)?, given.person(1)?, given.event(2)?);
    Ok(world.tell(speaker, listener, Remark::Event(event))?.into())
}

fn lie(world: &mut World, given: &[ValueType]) -> Result {
    let given = Arguments::new(world, given);
    let (liar, listener, event, scapegoat) =
        (given.person(0)?, given.person(1)?, given.event(2)?, given.person(3)?);
    Ok((world.frame(liar, event, scapegoat)?
        && world.tell(liar, listener, Remark::Event(event))?)
    .into())
}

fn give(world: &mut World, given: &[ValueType]) -> Result {
    let given = Arguments::new(world, given);
    let (giver, taker, thing) = (given.person(0)?, given.person(1)?, given.carried(0, 2)?);
    Ok(thing.map(|thing| world.give(giver, taker, thing)).transpose()?.is_some().into())
}

fn propose(world: &mut World, given: &[ValueType]) -> Result {
    match world.propose(Arguments::new(world, given).exchange()?) {
        Err(ExchangeError::Unable(_)) => Ok(false.into()),
        proposed => Ok(proposed.map(|_| true)?.into()),
    }
}
