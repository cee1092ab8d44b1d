use bladeink::value_type::ValueType;
use townsfolk::{Concept, EventId, ExchangeDef, NpcId, Subject, ThingId, Value, World};

use crate::Result;

/// What a story has passed to a function. Each is read by its position, from 0.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a> {
    world: &'a World,
    given: &'a [ValueType],
}

/// What a story has in place of an event's number when there is no such event.
pub(crate) const NO_EVENT: i32 = 0;

/// The number that a story knows `event` by. It is never 0, so that a story can test it.
pub(crate) fn number_of(event: Option<EventId>) -> Result {
    Ok(event.map_or(Ok(NO_EVENT), |it| i32::try_from(u64::from(it.0) + 1))?.into())
}

impl<'a> Arguments<'a> {
    pub(crate) fn new(world: &'a World, given: &'a [ValueType]) -> Self {
        Self { world, given }
    }

    pub(crate) fn text(self, position: usize) -> Result<&'a str> {
        Ok(self
            .get(position)?
            .get()
            .ok_or(format!("argument {} must be a key in quotes", position + 1))?)
    }

    pub(crate) fn number(self, position: usize) -> Result<f32> {
        match self.get(position)? {
            ValueType::Int(whole) => Ok(*whole as f32),
            ValueType::Float(number) => Ok(*number),
            _ => Err(format!("argument {} must be a number", position + 1).into()),
        }
    }

    /// Someone with this key, who may be dead.
    pub(crate) fn person(self, position: usize) -> Result<NpcId> {
        let key = self.text(position)?;
        let found = self.world.find_npc(key).or_else(|| self.world.find_entity(key)?.npc());
        Ok(found.ok_or(format!("there is no one called `{key}`"))?)
    }

    pub(crate) fn kind(self, position: usize) -> Result<Concept> {
        let key = self.text(position)?;
        Ok(self.world.find_concept(key).ok_or(format!("there is no kind `{key}`"))?)
    }

    pub(crate) fn event(self, position: usize) -> Result<EventId> {
        let number =
            self.get(position)?.get::<i32>().and_then(|it| u32::try_from(it).ok()?.checked_sub(1));
        Ok(EventId(number.ok_or(format!(
            "argument {} must be an event that `news` or `latest` has given",
            position + 1
        ))?))
    }

    /// An event, or the key of anything else.
    pub(crate) fn topic(self, position: usize) -> Result<Subject> {
        let Ok(key) = self.text(position) else { return Ok(self.event(position)?.into()) };
        let (world, person) = (self.world, self.person(position).ok().map(Subject::from));
        let found = person
            .or_else(|| world.find_place(key).map(Subject::from))
            .or_else(|| world.find_concept(key).map(Subject::from))
            .or_else(|| world.find_entity(key));
        Ok(found.ok_or(format!("nothing has the key `{key}`"))?)
    }

    /// A thing that the person at `carrier` carries, of the kind at `kind`.
    pub(crate) fn carried(self, carrier: usize, kind: usize) -> Result<Option<ThingId>> {
        let (mut things, kind) = (self.world.carried_by(self.person(carrier)?)?, self.kind(kind)?);
        Ok(things.find(|it| self.world.is_a(it.kind, kind)).map(|it| it.id))
    }

    /// The exchange that an asker, another, a key and one more argument stand for. That is ignored if it takes no more.
    pub(crate) fn exchange(self) -> Result<ExchangeDef> {
        let (def, key) =
            (ExchangeDef::new(self.text(2)?, self.person(0)?, self.person(1)?), self.text(2)?);
        let takes = self
            .world
            .exchange_kinds()
            .find(|it| it.key == key)
            .and_then(|it| Some(it.parameters.get(1)?.1));
        Ok(match takes {
            None => def,
            Some("number") => def.with(self.number(3)?),
            Some("kind") => def.with(self.kind(3)?),
            Some(_) => def.with(match self.topic(3)? {
                Subject::Npc(who) => Value::Person(who),
                Subject::Place(place) => Value::Place(place),
                Subject::Thing(thing) => Value::Thing(thing),
                Subject::Group(group) => Value::Group(group),
                _ => Value::Event(self.event(3)?),
            }),
        })
    }

    fn get(self, position: usize) -> Result<&'a ValueType> {
        Ok(self
            .given
            .get(position)
            .ok_or(format!("it needs at least {} arguments", position + 1))?)
    }
}
