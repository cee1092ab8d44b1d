//! Asking and telling.

use std::ffi::c_char;
use townsfolk::{Remark, Utterance, When};

use crate::news::teller;

use crate::error::decode;
use crate::pointers::{list, optional_text, out, text_out};
use crate::session::on;
use crate::{TfEntity, TfStatus, TfWorld};

/// What one character says to another. Each says what its `subject` is.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfRemark {
    /// Good day.
    Greeting = 1,
    /// What they would tell anyone of the event `subject`: their lie, if they have one.
    Event = 2,
    /// What they know of things of the kind `subject`.
    Knowledge = 3,
    /// That they have just seen the thing `subject` at or with `holder`, true or not.
    Whereabouts = 4,
    /// That they will not answer.
    Snub = 5,
}

/// What a statement says, as `docs/speech.md` has it.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfSaying {
    /// They do not know.
    DontKnow = 0,
    /// They cannot remember.
    CantRemember = 1,
    /// There is a `what` at `place`.
    ThingAt = 2,
    /// `who` has a `what`.
    ThingWith = 3,
    /// `place` is where to look for a `what`.
    KindAt = 4,
    /// `what` is made into `concerns`.
    KindNext = 5,
    /// Their `opinion` of `who`.
    PersonOpinion = 6,
    /// Their `opinion` of `place`.
    PlaceOpinion = 7,
    /// `who` is usually at `place`.
    PersonAt = 8,
    /// The `event`, of the kind `what`: `count` of them, by `who`, to `whom`, over `concerns`, at `place`.
    Happened = 9,
    /// `who` has taken back that `whom` did it.
    Retracted = 10,
    /// `who` has a tie to `whom`, of the weight `opinion`.
    Tie = 11,
    /// They used to.
    TiePast = 12,
    /// `place` is locked.
    WayClosed = 13,
    /// `place` is a ruin.
    WayDestroyed = 14,
    /// The route from `place` to the place `whom` is cut.
    WayCut = 15,
    /// `who` was last seen at `place`.
    PersonSeen = 16,
    /// `who` has not been seen for long.
    PersonUnseen = 17,
    /// What their `opinion` was of `who`, whom they take for dead.
    PersonMourned = 18,
    /// `whom` has been met alive, so the story of a `what` is false.
    Disproved = 19,
    /// They live at `place`.
    SelfHome = 20,
    /// They work at `place`.
    SelfWork = 21,
}

/// A past moment as a person would put it.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TfWhen {
    /// They do not say.
    Unsaid = 0,
    /// Within half an hour.
    JustNow = 1,
    /// Earlier today.
    Today = 2,
    /// Yesterday, or last night.
    Yesterday = 3,
    /// Two to six days ago.
    DaysAgo = 4,
    /// Seven to thirteen days ago.
    LastWeek = 5,
    /// Up to two months ago.
    WeeksAgo = 6,
    /// Up to two years ago.
    MonthsAgo = 7,
    /// Longer ago than that.
    YearsAgo = 8,
}

/// One statement, for a game that has its own dialogue. What it does not use is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TfUtterance {
    /// What it says.
    pub saying: TfSaying,
    /// See its saying.
    pub count: u32,
    /// See its saying.
    pub who: TfEntity,
    /// See its saying.
    pub whom: TfEntity,
    /// See its saying.
    pub what: TfEntity,
    /// See its saying.
    pub concerns: TfEntity,
    /// See its saying.
    pub place: TfEntity,
    /// See its saying.
    pub event: TfEntity,
    /// Whom they say that they have it from.
    pub teller: TfEntity,
    /// Whom they say that it began with.
    pub origin: TfEntity,
    /// The kind of tie: see `tf_tie_kind`.
    pub tie: u32,
    /// When it happened, or when they learnt it.
    pub when: TfWhen,
    /// What they think of it, from -1 to 1.
    pub opinion: f32,
    /// How sure they sound, from 0 to 1.
    pub certainty: f32,
    /// The particular thing that the event concerned.
    pub thing: TfEntity,
    /// The game's own number for the event.
    pub payload: u64,
}

fn utterance(world: &townsfolk::World, said: &Utterance) -> TfUtterance {
    let saying = match said.key {
        "cant-remember" => TfSaying::CantRemember,
        "thing-at" => TfSaying::ThingAt,
        "thing-with" => TfSaying::ThingWith,
        "kind-at" => TfSaying::KindAt,
        "kind-next" => TfSaying::KindNext,
        "person-opinion" => TfSaying::PersonOpinion,
        "place-opinion" => TfSaying::PlaceOpinion,
        "person-at" => TfSaying::PersonAt,
        "happened" => TfSaying::Happened,
        "retracted" => TfSaying::Retracted,
        "tie" => TfSaying::Tie,
        "tie-past" | "tie-was" => TfSaying::TiePast,
        "person-seen" => TfSaying::PersonSeen,
        "person-unseen" => TfSaying::PersonUnseen,
        "person-mourned" => TfSaying::PersonMourned,
        "disproved" => TfSaying::Disproved,
        "self-home" => TfSaying::SelfHome,
        "self-work" => TfSaying::SelfWork,
        "way-closed" => TfSaying::WayClosed,
        "way-destroyed" => TfSaying::WayDestroyed,
        "way-cut" => TfSaying::WayCut,
        _ => TfSaying::DontKnow,
    };
    TfUtterance {
        saying,
        count: said.count.into(),
        who: said.tie.map_or(said.who.into(), |tie| tie.from.into()),
        whom: match (said.tie, said.obstacle) {
            (Some(tie), _) => tie.to.into(),
            (_, Some(townsfolk::Obstacle::Cut(one, other))) => {
                Some(if said.place == Some(one) { other } else { one }).into()
            }
            _ => said.whom.into(),
        },
        what: said.what.into(),
        concerns: said.object.into(),
        place: said.place.into(),
        event: said.event.into(),
        teller: teller(said.source),
        origin: said.tellers.first().copied().into(),
        tie: said.tie.map_or(0, |tie| crate::ties::number_of(world, tie.kind)),
        when: match said.when {
            Some(When::JustNow) => TfWhen::JustNow,
            Some(When::Today(_)) => TfWhen::Today,
            Some(When::Yesterday(_)) => TfWhen::Yesterday,
            Some(When::DaysAgo) => TfWhen::DaysAgo,
            Some(When::LastWeek) => TfWhen::LastWeek,
            Some(When::WeeksAgo) => TfWhen::WeeksAgo,
            Some(When::MonthsAgo) => TfWhen::MonthsAgo,
            Some(When::YearsAgo) => TfWhen::YearsAgo,
            _ => TfWhen::Unsaid,
        },
        opinion: said.opinion,
        certainty: said.certainty,
        thing: said.thing.into(),
        payload: said.payload,
    }
}

/// What a character would say if asked about any entity. The kind `event` asks for their best news.
/// They may be mistaken or lying. Asking changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_ask(
    world: TfWorld,
    npc: TfEntity,
    topic: TfEntity,
    items: *mut TfUtterance,
    size: u32,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| {
        list(items, size, capacity, count)?.fill(
            world.ask(npc.npc()?, topic.subject()?)?.iter().map(|said| utterance(world, said)),
        )
    })
}

/// The same in words, by the Fluent files that the world holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_say(
    world: TfWorld,
    npc: TfEntity,
    topic: TfEntity,
    buffer: *mut c_char,
    capacity: u32,
    length: *mut u32,
) -> TfStatus {
    on(world, |world| {
        text_out(buffer, capacity, length)?
            .write(&world.say(&world.ask(npc.npc()?, topic.subject()?)?))
    })
}

/// Has `tf_say` use this Fluent text in place of the world's own, or if it is NULL, go back to that. It is not saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_set_speech(world: TfWorld, fluent: *const c_char) -> TfStatus {
    on(world, |world| Ok(world.set_speech(optional_text("fluent", fluent)?.as_slice())?))
}

/// `speaker` makes a `TfRemark` to `listener`. `told` is false if they had nothing to tell, or it is a secret.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_tell(
    world: TfWorld,
    speaker: TfEntity,
    listener: TfEntity,
    remark: u32,
    subject: TfEntity,
    holder: TfEntity,
    told: *mut bool,
) -> TfStatus {
    on(world, |world| {
        use TfRemark::*;
        let remark = match decode(
            "TfRemark",
            remark,
            [Greeting, Event, Knowledge, Whereabouts, Snub].map(|it| (it as u32, it)),
        )? {
            Greeting => Remark::Greeting,
            Event => Remark::Event(subject.event()?),
            Knowledge => Remark::Knowledge(subject.concept()?),
            Whereabouts => Remark::Whereabouts(subject.thing()?, holder.holder()?),
            Snub => Remark::Snub,
        };
        out("told", told)?.set(world.tell(speaker.npc()?, listener.npc()?, remark)?)
    })
}
