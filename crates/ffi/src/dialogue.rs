//! What a game's dialogue tool needs: replies in words, a brief, and starting an exchange.

use std::ffi::c_char;

use townsfolk::{BriefDef, ExchangeDef, GameTime, Question, World};

use crate::error::{Result, decode};
use crate::pointers::{out, read_all, text, text_out};
use crate::session::on;
use crate::{TfEntity, TfStatus, TfTime, TfValue, TfWorld};

/// What a character is asked. Each says what its `subject` is.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfQuestion {
    /// What they can tell of `subject`, which is any entity. The kind `event` asks for their news.
    About = 1,
    /// Good day. It has no subject.
    Greeting = 2,
    /// Why they feel as they do about the person `subject`.
    Why = 3,
    /// Where they last saw the person `subject`.
    LastSeen = 4,
    /// Where they were at `time`. It has no subject.
    Whereabouts = 5,
    /// Who they think did the event `subject`.
    Suspect = 6,
}

/// What a character would reply to a `TfQuestion` from `listener`, who may be 0, in words. Asking changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_reply(
    world: TfWorld,
    npc: TfEntity,
    listener: TfEntity,
    question: u32,
    subject: TfEntity,
    time: TfTime,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        use TfQuestion::*;
        let all = [About, Greeting, Why, LastSeen, Whereabouts, Suspect].map(|it| (it as u32, it));
        let question = match decode("TfQuestion", question, all)? {
            About => Question::About(subject.subject()?),
            Greeting => Question::Greeting,
            Why => Question::Why(subject.npc()?),
            LastSeen => Question::LastSeen(subject.npc()?),
            Whereabouts => Question::Whereabouts(GameTime::millis(time)),
            Suspect => Question::Suspect(subject.event()?),
        };
        let said = match listener.optional(TfEntity::npc)? {
            Some(listener) => world.ask_by(npc.npc()?, question, listener)?,
            None => world.ask(npc.npc()?, question)?,
        };
        text_out(buffer, capacity, length)?.write(&world.say(&said))
    })
}

/// The event that is a character's best news for `listener`, or 0 if they have none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_news_for(
    world: TfWorld,
    npc: TfEntity,
    listener: TfEntity,
    news: *mut TfEntity,
) -> TfStatus {
    on(world, |world| {
        let said = world.ask_by(npc.npc()?, Question::NEWS, listener.npc()?)?;
        out("news", news)?.set(TfEntity::from(said.iter().find_map(|it| it.event)))
    })
}

/// Who a character is and what they would say, as text of at most so many `lines` under headings. `listener` and `about` may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_brief(
    world: TfWorld,
    npc: TfEntity,
    listener: TfEntity,
    about: TfEntity,
    lines: u32,
    secrets: bool,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        let mut def = BriefDef::default().lines(lines as usize);
        (def.to, def.about, def.secrets) =
            (listener.optional(TfEntity::npc)?, about.optional(TfEntity::subject)?, secrets);
        text_out(buffer, capacity, length)?.write(&world.say_brief(&world.brief(npc.npc()?, def)?))
    })
}

/// Whether `other` would accept the content's `exchange` from `asker`, with these further `args`. It changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_would_accept(
    world: TfWorld,
    asker: TfEntity,
    other: TfEntity,
    exchange: *const c_char,
    args: *const TfValue,
    size: u32,
    count: u32,
    accepts: *mut bool,
) -> TfStatus {
    on(world, |world| {
        let def = proposal(
            world,
            [asker, other],
            text("exchange", exchange)?,
            read_all("args", args, size, count)?,
        )?;
        out("accepts", accepts)?.set(world.would_accept(&def)?.iter().all(|it| it.accepts))
    })
}

/// Has `asker` put the content's `exchange` to `other`, with these further `args`. It is settled over the next two steps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_propose(
    world: TfWorld,
    asker: TfEntity,
    other: TfEntity,
    exchange: *const c_char,
    args: *const TfValue,
    size: u32,
    count: u32,
) -> TfStatus {
    on(world, |world| {
        let def = proposal(
            world,
            [asker, other],
            text("exchange", exchange)?,
            read_all("args", args, size, count)?,
        )?;
        Ok(world.propose(def).map(drop)?)
    })
}

fn proposal(
    world: &World,
    [asker, other]: [TfEntity; 2],
    key: &str,
    args: impl IntoIterator<Item = TfValue>,
) -> Result<ExchangeDef> {
    let kind = world.exchange_kinds().find(|it| it.key == key);
    let mut takes = kind.into_iter().flat_map(|it| it.parameters).skip(1).map(|(_, of)| of);
    let def = ExchangeDef::new(key, asker.npc()?, other.npc()?);
    args.into_iter().try_fold(def, |def, argument| Ok(def.with(argument.get(takes.next())?)))
}
