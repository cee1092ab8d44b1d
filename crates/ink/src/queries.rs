//! The functions that change nothing.

use townsfolk::{ChronicleQuery, ExchangeError, GameTime, Question, World};

use crate::Result;
use crate::arguments::{Arguments, number_of};

type Query = fn(&World, Arguments<'_>) -> Result;

pub(crate) const ALL: [(&str, Query); 14] = [
    ("name", |world, given| Ok(world.entity_name(given.topic(0)?).unwrap_or_default().into())),
    ("greeting", |world, given| reply(world, given, Question::Greeting)),
    ("answer", |world, given| reply(world, given, given.topic(2)?.into())),
    ("why", |world, given| reply(world, given, Question::Why(given.person(2)?))),
    ("last_seen", |world, given| reply(world, given, Question::LastSeen(given.person(2)?))),
    ("whereabouts", |world, given| {
        let then = world.now() - GameTime::hours(1).scaled(given.number(2)?.max(0.0));
        reply(world, given, Question::Whereabouts(then))
    }),
    ("suspicion", |world, given| reply(world, given, Question::Suspect(given.event(2)?))),
    ("news", |world, given| {
        let said = world.ask_by(given.person(0)?, Question::NEWS, given.person(1)?)?;
        number_of(said.iter().find_map(|it| it.event))
    }),
    ("latest", |world, given| {
        let query = ChronicleQuery::default().believer(given.person(0)?).kind(given.kind(1)?);
        number_of(world.chronicle(query)?.last().map(|it| it.event))
    }),
    ("blames", |world, given| {
        let doer = world.belief(given.person(0)?, given.event(1)?)?.and_then(|it| it.doer());
        Ok(doer.and_then(|it| world.entity_key(it)).as_deref().unwrap_or_default().into())
    }),
    ("regard", |world, given| Ok(world.regard(given.person(0)?, given.person(1)?)?.into())),
    ("mood", |world, given| Ok(world.mood(given.person(0)?, given.text(1)?)?.into())),
    ("carries", |_, given| Ok(given.carried(0, 1)?.is_some().into())),
    ("would_accept", |world, given| match world.would_accept(&given.exchange()?) {
        Err(ExchangeError::Unable(_)) => Ok(false.into()),
        answers => Ok(answers?.iter().all(|it| it.accepts).into()),
    }),
];

/// What the first person says to the second.
fn reply(world: &World, given: Arguments<'_>, question: Question) -> Result {
    Ok(world.say(&world.ask_by(given.person(0)?, question, given.person(1)?)?).as_str().into())
}
